//! Work that was never merged, because other work took its place.

use std::sync::LazyLock;

use providers::Order;
use regex::Regex;

use crate::answer::work::{self, PieceState};
use crate::extract::prose::subject;
use crate::git::Repository;
use crate::query::pieces::Piece;

/// How many messages are read, the latest first, to see which pull requests they supersede.
const MAX_BODIES_READ: usize = 200;

/// `answers` are those of `pieces`, in their order.
pub fn mark(answers: &mut [work::Piece], pieces: &[Piece], repository: Option<&Repository>) {
    let is_open = |answer: &work::Piece| answer.is_own() && answer.state != PieceState::Merged;
    let has_open_pull_request = answers.iter().any(|answer| is_open(answer) && answer.pull_request.is_some());
    let superseded = repository.filter(|_| has_open_pull_request).map(|repository| superseded(pieces, repository));
    let superseded = superseded.unwrap_or_default();
    for (place, piece) in pieces.iter().enumerate() {
        let answer = &answers[place];
        answers[place].replaced = is_open(answer)
            && (piece.pull_request.is_some_and(|number| superseded.contains(&number))
                || answers.iter().any(|later| later.is_own() && is_another_try(later, answer))
                || has_lost_its_commits(piece, pieces)
                || pieces
                    .iter()
                    .zip(&*answers)
                    .any(|(other, told)| told.state == PieceState::Merged && redoes(other, piece)));
    }
}

/// It has the same title, or is on a branch such as `cart-v2` after `cart`.
fn is_another_try(later: &work::Piece, earlier: &work::Piece) -> bool {
    let suffix =
        later.branch.as_ref().zip(earlier.branch.as_ref()).and_then(|(new, old)| new.strip_prefix(old.as_str()));
    let is_next_version = suffix.is_some_and(|suffix| {
        suffix.trim_start_matches(['-', '_', 'v']).parse::<u8>().is_ok() && suffix.starts_with(['-', '_'])
    });
    let number = |piece: &work::Piece| piece.pull_request.as_ref().map(|pull_request| pull_request.number);
    // Work that goes on after a pull request was merged may have its title.
    let goes_on =
        later.state == PieceState::Merged && earlier.pull_request.is_none() && later.last_at < earlier.last_at;
    let is_opened_again = later.title == earlier.title && number(later) > number(earlier) && !goes_on;
    is_opened_again || (is_next_version && later.last_at > earlier.last_at)
}

/// After the last commit on a branch without a pull request, other work made one of its main commits anew. A commit
/// that was only picked from it keeps its date.
fn redoes(later: &Piece, earlier: &Piece) -> bool {
    let Some(last) = earlier.commits.last().filter(|_| earlier.branch.is_some() && earlier.pull_request.is_none())
    else {
        return false;
    };
    let anew = later.commits.iter().map(|made| &made.commit).filter(|commit| commit.authored > last.commit.authored);
    anew.filter(|commit| subject::kind(&commit.subject) < subject::Kind::Upkeep)
        .any(|commit| earlier.commits.iter().any(|made| made.commit.subject == commit.subject))
}

/// A session committed on one branch, and git has those commits only on another.
fn has_lost_its_commits(piece: &Piece, all: &[Piece]) -> bool {
    if piece.branch.is_none() || piece.pull_request.is_some() || !piece.commits.is_empty() {
        return false;
    }
    let subjects = piece.subjects();
    let has_them =
        |other: &Piece| subjects.iter().all(|subject| other.commits.iter().any(|made| made.commit.subject == *subject));
    !subjects.is_empty() && all.iter().any(has_them)
}

/// The pull requests of which a commit says "Supersedes #12", or "Supersedes the first fix (#12)".
fn superseded(pieces: &[Piece], repository: &Repository) -> Vec<u32> {
    let mut commits: Vec<_> = pieces.iter().flat_map(|piece| &piece.commits).map(|made| &made.commit).collect();
    commits.order_by_key(|commit| std::cmp::Reverse(commit.authored));
    let bodies = commits.iter().take(MAX_BODIES_READ).filter_map(|commit| repository.body(&commit.hash).ok());
    bodies.flat_map(|body| superseded_by(&body)).collect()
}

fn superseded_by(message: &str) -> Vec<u32> {
    static CLAIM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[Ss]upersedes[^.;]*|[Rr]eplaces (?:PR )?#[0-9]+").expect("it is a constant"));
    let after_marks = CLAIM.find_iter(message).flat_map(|claim| claim.as_str().split('#').skip(1));
    after_marks.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).collect()
}
