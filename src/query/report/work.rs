//! A project's pieces of work as the report gives them, the most significant first.

use providers::{Order, Starter};

use super::repository::GitFacts;
use super::standing::{Standing, Standings};
use super::{new_project, replaced};
use crate::answer::Cost;
use crate::answer::work::{self, Lines, PieceState, PullRequest};
use crate::extract::prose::subject::{self, Kind};
use crate::extract::prose::{plain, shortened};
use crate::git::Repository;
use crate::query::Context;
use crate::query::pieces::{Member, Piece};
use crate::sentences::{Automated, ChangedFiles};

const MAX_HIGHLIGHTS: usize = 6;
/// Two subjects with this many words in common are on one topic.
const SAME_TOPIC_WORDS: usize = 2;
const MAX_HIGHLIGHT_CHARS: usize = 120;
/// Changes that nothing names are worth a line in a note from this long on.
const MIN_UNNAMED_MINUTES: u64 = 15;
const MIN_SIDE_LINES: u32 = 5;
const MIN_SIDE_MINUTES: u64 = 5;
const SHORT_HASH_CHARS: usize = 10;

pub fn answers(
    context: &Context,
    members: &[&Member],
    pieces: &[Piece],
    standings: &Standings,
    git: &GitFacts,
    repository: Option<&Repository>,
) -> Vec<work::Piece> {
    let mut piece_counts = vec![0; members.len()];
    for member in pieces.iter().flat_map(Piece::members) {
        piece_counts[member] += 1;
    }
    let describer = Describer { context, members, git, piece_counts };
    let mut answers: Vec<work::Piece> =
        pieces.iter().zip(&standings.0).map(|(piece, standing)| describer.describe(piece, standing)).collect();
    replaced::mark(&mut answers, pieces, repository);
    let mut answers: Vec<(f64, work::Piece)> =
        pieces.iter().zip(answers).map(|(piece, answer)| (significance(piece, &answer), answer)).collect();
    if let Some(repository) = repository {
        for (piece, (_, answer)) in pieces.iter().zip(&mut answers) {
            new_project::explain(answer, piece, repository, context.settings.redactor);
        }
    }
    answers.order_by(|(a, first), (b, second)| b.total_cmp(a).then_with(|| first.first_at.cmp(&second.first_at)));
    answers.into_iter().map(|(_, answer)| answer).collect()
}

/// What was delivered comes before what was begun, and that before what was only looked at. Then kind and size decide.
fn significance(piece: &Piece, answer: &work::Piece) -> f64 {
    let subjects = subject::ranked(piece.subjects()).len();
    let rank = match answer.state {
        _ if answer.automated => -100.0,
        _ if answer.by_others || answer.replaced => -50.0,
        PieceState::Explored => -20.0,
        _ if answer.helped => -10.0,
        PieceState::Blocked => 3.0,
        PieceState::Merged => 2.0,
        PieceState::Committed if subjects == 0 => -1.0,
        PieceState::Committed => 1.0,
        PieceState::InProgress => 0.0,
    };
    let lines = answer.lines.as_ref().map_or(0.0, |lines| f64::from(lines.added) + f64::from(lines.removed));
    let kind = match subject::kind(&answer.title) {
        Kind::Feature => 3.0,
        Kind::Other => 0.0,
        Kind::Upkeep | Kind::FollowUp => -3.0,
    };
    let by_sessions = (answer.active_minutes as f64).ln_1p() / 2.0 + (subjects as f64).ln_1p() + lines.ln_1p() / 3.0;
    // Of a squash or a commit by hand, the sessions may have seen little or nothing.
    let by_git = (piece.commit_sizes.iter().copied().max().unwrap_or(0) as f64).ln_1p() * 2.0;
    rank + kind + by_sessions.max(by_git)
}

struct Describer<'a> {
    context: &'a Context<'a>,
    members: &'a [&'a Member],
    git: &'a GitFacts,
    /// For each member, how many pieces it served.
    piece_counts: Vec<usize>,
}

impl Describer<'_> {
    fn describe(&self, piece: &Piece, standing: &Standing) -> work::Piece {
        let context = self.context;
        let is_whole = |member: usize| self.piece_counts[member] == 1;
        let activity = piece.activity(self.members);
        let mut moments: Vec<_> = piece.commits.iter().map(|authored| authored.commit.authored).collect();
        moments.extend(activity.bounds().into_iter().flat_map(|(first, last)| [first, last]));
        moments.extend(standing.merged);
        moments.extend(piece.stints.first().map(|(_, stint)| stint.start).filter(|_| moments.is_empty()));
        let time = |at: Option<&_>| at.map(|at| context.time(*at)).unwrap_or_default();
        let named =
            if piece.is_automated { Some(self.automated_title(piece)) } else { piece.title(self.members, is_whole) };
        let is_unnamed = named.is_none();
        let is_minor = is_unnamed && piece.pull_request.is_none() && activity.minutes() < MIN_UNNAMED_MINUTES;
        // A plan that was carried out by scripts shows no change, but was no look around.
        let is_unclear = (is_unnamed || (piece.carries_out_a_plan() && !piece.is_committed()))
            && !piece.has_changes()
            && piece.pull_request.is_none();
        let is_routine = piece.is_automated && !self.are_reviews(piece);
        let only_follows_up = piece.pull_request.is_none() && named.as_deref().is_some_and(subject::follows_up);
        let is_a_setting = piece.only_sets_up_tools
            && piece.stints.is_empty()
            && piece.branch.is_none()
            && piece.pull_request.is_none();
        let files = piece.file_names();
        // That is enough for a title, and not to make a few minutes' work news.
        let named = named.or_else(|| Some(piece.main_change()?.title));
        let has_a_last_resort_title = named.is_none();
        let title = match named {
            Some(title) => title,
            None if !files.is_empty() => context.say(&ChangedFiles(files.into_iter().map(str::to_owned).collect())),
            None => piece.last_resort_title(self.members),
        };
        let told = piece.told_pull_request();
        let session_ids = self.session_ids(piece);
        let spans = if context.wants_document() { activity.stretches() } else { Vec::new() };
        let spend = piece.spend();
        let by_others = self.is_by_others(piece);
        let state = standing.state(piece);
        // Under the number that its branch got later, a plan would read as a look at someone's pull request.
        let began = piece.route.and_then(|route| Some(route.first_commit.as_ref()?.authored));
        let is_still_to_come = state == PieceState::Explored && began.as_ref() > moments.iter().max();
        work::Piece {
            state,
            repository: None,
            branch: piece.branch.map(str::to_owned),
            pull_request: piece.pull_request.filter(|_| !is_still_to_come).map(|number| PullRequest {
                number,
                url: told.and_then(|told| told.url.clone()),
                opened: told.is_some_and(|told| told.is_opened),
            }),
            issues: piece.issues(),
            first_at: time(moments.iter().min()),
            last_at: time(moments.iter().max()),
            active_minutes: activity.minutes(),
            cost: Cost::from(&spend),
            spend,
            lines: lines(piece),
            outcome: if piece.is_automated { None } else { piece.outcome(self.members, is_whole) },
            highlights: highlights(piece.main_subjects(), &title),
            next: standing.next(piece),
            blocker: standing.blocker(piece).map(|blocker| context.say(&blocker)),
            session_count: session_ids.len(),
            commit_count: piece.commits.len(),
            session_ids,
            commits: piece
                .commits
                .iter()
                .map(|authored| authored.commit.hash.chars().take(SHORT_HASH_CHARS).collect())
                .collect(),
            minor: is_minor
                || is_unclear
                || is_routine
                || only_follows_up
                || is_a_setting
                || self.is_leftover(piece, standing),
            automated: piece.is_automated,
            by_others,
            helped: !by_others && self.is_a_colleagues(piece),
            replaced: false,
            unnamed: has_a_last_resort_title,
            planned: state == PieceState::Explored
                && !is_unnamed
                && (is_still_to_come || piece.has_a_plan(self.members)),
            goes_on: state == PieceState::Committed && piece.has_gone_on_since_its_last_commit(),
            only_file: piece.only_file_beside(&title),
            spans: spans.iter().map(|(start, end)| vec![context.time(*start), context.time(*end)]).collect(),
            title,
        }
    }

    /// Little that was left uncommitted on the side of other work, or commits that have since moved to another branch.
    fn is_leftover(&self, piece: &Piece, standing: &Standing) -> bool {
        let is_on_the_side = piece.members().iter().all(|member| self.piece_counts[*member] > 1);
        let is_little = lines(piece).is_some_and(|lines| lines.added.max(lines.removed) < MIN_SIDE_LINES)
            || piece.activity(self.members).minutes() < MIN_SIDE_MINUTES;
        // Git keeps the commits of a branch that was not squashed.
        let is_merged_whole = piece
            .route
            .and_then(|route| route.last_commit.as_ref().zip(route.merged))
            .is_some_and(|(last, merged)| last.committed != merged);
        let is_opened = piece.told_pull_request().is_some_and(|told| told.is_opened);
        // One quick commit with no code or settings, on a branch that has gone nowhere or whose work is still to come.
        let says_nothing = !is_opened && !piece.subjects().into_iter().any(subject::is_telling);
        let is_a_trial = piece.branch.is_some()
            && (says_nothing || (piece.pull_request.is_none() && piece.only_file.is_none()))
            && piece.commit_sizes == [0]
            && !piece.commits[0].commit.is_merge()
            && piece.activity(self.members).minutes()
                < if says_nothing { MIN_UNNAMED_MINUTES } else { MIN_SIDE_MINUTES };
        match standing.state(piece) {
            PieceState::InProgress => is_on_the_side && is_little,
            PieceState::Committed if is_a_trial => true,
            PieceState::Committed => is_on_the_side && piece.commits.is_empty() && is_merged_whole && !is_opened,
            _ => false,
        }
    }

    /// With those that wrote its commits before the window, or from another project.
    fn session_ids(&self, piece: &Piece) -> Vec<String> {
        let mut ids: Vec<String> =
            piece.members().into_iter().map(|member| self.members[member].session.id.clone()).collect();
        for author in piece.commits.iter().filter_map(|authored| authored.writer()) {
            if !ids.contains(&author.session.id) {
                ids.push(author.session.id.clone());
            }
        }
        ids
    }

    fn automated_title(&self, piece: &Piece) -> String {
        let count = piece.members().len();
        self.context.say(&if self.are_reviews(piece) { Automated::Reviews(count) } else { Automated::Sessions(count) })
    }

    fn are_reviews(&self, piece: &Piece) -> bool {
        piece.members().iter().all(|member| self.members[*member].session.starter() == Starter::Reviewer)
    }

    /// All that the person did was to merge another's branch, or to bring a trunk up to date.
    fn is_by_others(&self, piece: &Piece) -> bool {
        let is_own_route =
            |place: &usize| piece.route.is_some_and(|route| std::ptr::eq(route, &self.git.routes.all[*place]));
        let only_merges = !piece.commits.is_empty() && piece.commits.iter().all(|authored| authored.commit.is_merge());
        // Whoever catches their own branch up and then talks it over is at work on it.
        let is_talked_over = !piece.stints.is_empty() && piece.nearest_route.is_some() && !self.is_a_colleagues(piece);
        only_merges && !is_talked_over && !piece.has_changes() && !self.git.own_merged_routes.iter().any(is_own_route)
    }

    fn is_a_colleagues(&self, piece: &Piece) -> bool {
        let routes = &self.git.routes;
        let Some(route) = piece.nearest_route else { return false };
        let is_opened = piece.told_pull_request().is_some_and(|told| told.is_opened);
        !is_opened && self.git.colleagues_routes.iter().any(|place| std::ptr::eq(route, &routes.all[*place]))
    }
}

fn lines(piece: &Piece) -> Option<Lines> {
    let mut lines = Lines { added: 0, removed: 0 };
    for (_, stint) in &piece.stints {
        lines.added = lines.added.saturating_add(stint.lines_added);
        lines.removed = lines.removed.saturating_add(stint.lines_removed);
    }
    (lines.added > 0 || lines.removed > 0).then_some(lines)
}

/// The subjects that add most to a title. Of many, those on different topics come first.
pub fn highlights(subjects: Vec<&str>, title: &str) -> Vec<String> {
    let mut subjects = subject::ranked(subjects);
    subjects.retain(|subject| !subject::follows_up(subject));
    // Documents go without saying beside the work that they are for, and so do tests unless there was much work.
    let is_much = subjects.len() > MAX_HIGHLIGHTS;
    let is_beside =
        |subject: &&str| subject::is_about_documents(subject) || (!is_much && subject::kind(subject) == Kind::Upkeep);
    if !subjects.iter().all(is_beside) {
        subjects.retain(|subject| !is_beside(subject));
    }
    let told = subjects.into_iter().map(|subject| plain(subject::without_scope(subject)));
    let others: Vec<String> =
        told.filter(|subject| !subject::repeats(subject, title) && !subject::restates(subject, title)).collect();
    let mut spare = others.len().saturating_sub(MAX_HIGHLIGHTS);
    let mut chosen: Vec<String> = Vec::new();
    for subject in others {
        if spare > 0 && chosen.iter().any(|earlier| subject::things_in_common(earlier, &subject) >= SAME_TOPIC_WORDS) {
            spare -= 1;
        } else if chosen.len() < MAX_HIGHLIGHTS {
            let whole = shortened(subject.trim_end_matches('.'), MAX_HIGHLIGHT_CHARS);
            chosen.extend(Some(whole).filter(|whole| !whole.ends_with('…')));
        }
    }
    chosen
}
