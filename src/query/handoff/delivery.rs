//! The commits that hold a session's work, whoever made them, and what to call that work.

use jiff::{SignedDuration, Timestamp};

use crate::extract::Work;
use crate::extract::prose::{plain, request, shortened, subject};
use crate::git::{Commit, Repository};
use crate::history::{Project, Session};
use crate::query::Context;
use crate::query::commits::Witnesses;
use crate::query::edit_evidence::{Edits, MAX_WAIT, Unclaimed};

const MAX_TITLE_CHARS: usize = 110;
/// How many commits are opened to look for the session's edits.
const MAX_COMMITS_OPENED: usize = 150;
/// A person may split the last edits into several commits. A later one with the same lines is a squash or a move.
const ONE_SITTING: SignedDuration = SignedDuration::from_mins(15);

/// Oldest first, without merges.
pub fn commits(context: &Context, session: &Session, project: &Project, work: &Work, edits: &Edits) -> Vec<Commit> {
    let Some((began, ended)) = work.activity.bounds() else { return Vec::new() };
    let last_edit = work.steps.iter().rfind(|step| step.touch().is_some()).map(|step| step.at);
    let first_edit = work.steps.iter().find(|step| step.touch().is_some()).map(|step| step.at);
    let said = work.requests.iter().chain(&work.closings).map(|said| said.text.as_str()).chain(work.plan.as_deref());
    let said = said.collect::<Vec<_>>().join("\n");
    let read = |repository: &Repository| {
        let mut all = repository.commits(began.checked_sub(ONE_SITTING).ok(), ended.checked_add(MAX_WAIT).ok())?;
        all.retain(|commit| !commit.is_merge());
        all.reverse();
        let identity = repository.identity();
        let mut own = Vec::new();
        let mut all_committed: Option<Timestamp> = None;
        for (place, made) in
            Witnesses::of(context, session, &work.steps).attribute(all, &project.root).into_iter().enumerate()
        {
            let commit = made.commit;
            let is_in_reach = place < MAX_COMMITS_OPENED
                && first_edit.is_some_and(|at| commit.authored >= at)
                && all_committed.is_none_or(|at| commit.authored.duration_since(at) <= ONE_SITTING);
            let holds_edits = || {
                let files = repository.files(&commit.hash).unwrap_or_default();
                let unclaimed = Unclaimed { commit: &commit, files, is_users: identity.owns(&commit) };
                edits.authors(context, project, &[&unclaimed]).iter().any(Option::is_some)
            };
            if made.author.is_some() || (is_in_reach && holds_edits()) {
                all_committed = all_committed.or(Some(commit.authored).filter(|at| Some(*at) >= last_edit));
                // A commit by hand may only have swept the edits up with other work, which its subject tells of.
                if made.author.is_some() || subject::repeats(&commit.subject, &said) {
                    own.push(commit);
                }
            }
        }
        Ok(own)
    };
    context.ask_git(project, read).unwrap_or_default()
}

/// A session is called after how it began, which is often a chore. `None` if nothing says more than that name.
pub fn title(work: &Work, commits: &[Commit], pull_request_title: Option<&str>, name: &str) -> Option<String> {
    let last_branch = work.landmarks.branches.last().map(|(_, branch)| branch.as_str());
    let opened = || work.landmarks.own_pull_requests().filter(|told| told.is_opened);
    let left_branch = opened().next_back().is_some_and(|told| work.landmarks.branch_at(told.at) != last_branch);
    let opened: Vec<&str> = opened().filter_map(|told| told.title.as_deref()).collect();
    let opening = work.requests.first().map(|request| request.text.as_str()).filter(|text| request::is_plan(text));
    let plan = work.landmarks.plans.last().map(|(_, heading)| heading.clone()).or_else(|| request::title(opening?));
    let mut subjects = subject::ranked(commits.iter().map(|commit| commit.subject.as_str()));
    subjects.retain(|subject| !subject::follows_up(subject));
    let best_subject = subjects.first().map(|subject| (*subject).to_owned());
    let candidates = [
        last_branch.filter(|_| left_branch && pull_request_title.is_none()).and_then(request::branch_title),
        pull_request_title.filter(|_| left_branch).map(str::to_owned),
        opened.first().filter(|_| opened.len() == 1).map(|title| (*title).to_owned()),
        best_subject.clone().filter(|_| commits.len() == 1),
        plan,
        pull_request_title.filter(|_| commits.len() > 1).map(str::to_owned),
        request::task_title(name).filter(|name| subjects.iter().any(|subject| subject::overlap(name, subject))),
        best_subject,
    ];
    candidates.into_iter().flatten().next().map(|title| shortened(&plain(&title), MAX_TITLE_CHARS))
}
