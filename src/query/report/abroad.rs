//! Work that a project's sessions did in a repository that is not on this machine. Only their commands tell of it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use providers::{Order, paths};

use super::part::Part;
use super::repository::GitFacts;
use super::work::highlights;
use crate::answer::work::{Piece, PieceState, PullRequest};
use crate::extract::prose::{plain, subject};
use crate::extract::{Work, landmarks};
use crate::query::Context;

/// A command that committed there, or opened a pull request.
pub struct Delivery {
    at: Timestamp,
    folder: String,
    subjects: Vec<String>,
    opened: Option<landmarks::PullRequest>,
}

pub fn deliveries(context: &Context, work: &Work) -> Vec<Delivery> {
    let mut deliveries = Vec::new();
    for (step, run) in work.steps.iter().filter_map(|step| Some((step, step.run()?))) {
        let Some(folder) = run.folder.as_deref().filter(|_| run.is_elsewhere) else { continue };
        let mut told = work.landmarks.pull_requests.iter();
        let opened = told.find(|told| told.at == step.at && told.is_opened && told.is_elsewhere).cloned();
        let claims = run.commits.iter().filter(|_| !run.is_in_a_scratch_folder());
        let subjects: Vec<String> = claims.filter_map(|claim| claim.subject.clone()).collect();
        if opened.is_none() && subjects.is_empty() {
            continue;
        }
        let project = context.history().project_at(folder);
        if project.location.is_none() && !context.settings.excludes(&project) {
            deliveries.push(Delivery { at: step.at, folder: folder.to_owned(), subjects, opened });
        }
    }
    deliveries
}

/// One for each folder.
pub fn pieces(context: &Context, parts: &[Part], git: &GitFacts) -> Vec<Piece> {
    let mut by_folder: BTreeMap<&str, Vec<(&Part, &Delivery)>> = BTreeMap::new();
    for part in parts {
        for delivery in &part.abroad {
            by_folder.entry(&delivery.folder).or_default().push((part, delivery));
        }
    }
    by_folder.into_iter().filter_map(|(folder, made)| piece(context, folder, made, git)).collect()
}

fn piece(context: &Context, folder: &str, mut made: Vec<(&Part, &Delivery)>, git: &GitFacts) -> Option<Piece> {
    made.order_by_key(|(_, delivery)| delivery.at);
    let subjects: Vec<&str> = made.iter().flat_map(|(_, delivery)| &delivery.subjects).map(String::as_str).collect();
    // Then the folder was a worktree of the project's own, and git has told of the work.
    if git.commits.iter().any(|authored| subjects.contains(&authored.commit.subject.as_str())) {
        return None;
    }
    let opened = made.iter().rev().find_map(|(_, delivery)| delivery.opened.as_ref());
    let best_subject = subject::ranked(subjects.iter().copied()).into_iter().next();
    let title = plain(opened.and_then(|opened| opened.title.as_deref()).or(best_subject)?);
    let mut session_ids: Vec<String> = made.iter().map(|(part, _)| part.member.session.id.clone()).collect();
    session_ids.sort_unstable();
    session_ids.dedup();
    Some(Piece {
        state: PieceState::Committed,
        repository: Some(opened.and_then(|opened| opened.repository()).unwrap_or(paths::name(folder)).to_owned()),
        pull_request: opened
            .and_then(|opened| Some(PullRequest { number: opened.number?, url: opened.url.clone(), opened: true })),
        first_at: context.time(made.first()?.1.at),
        last_at: context.time(made.last()?.1.at),
        highlights: highlights(subjects, &title),
        session_count: session_ids.len(),
        session_ids,
        title,
        ..Piece::default()
    })
}
