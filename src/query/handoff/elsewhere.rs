//! What a session committed in other repositories than its own.

use providers::paths;

use crate::answer::handoff::CommitElsewhere;
use crate::extract::prose::{plain, subject};
use crate::extract::steps::Step;
use crate::extract::{Work, commits};
use crate::git::Commit;
use crate::query::Context;

/// Oldest first. A worktree that is gone looks like another repository, but its commits are among `own`.
pub fn commits(context: &Context, work: &Work, own: &[Commit]) -> Vec<CommitElsewhere> {
    let runs = || work.steps.iter().filter_map(Step::run).filter(|run| !run.is_in_a_scratch_folder());
    let standing = commits::standing_subjects(runs());
    let mut found: Vec<CommitElsewhere> = Vec::new();
    for run in runs().filter(|run| run.is_elsewhere && !run.commits.is_empty()) {
        let Some(holder) = run.folder.as_deref().map(|folder| context.history().project_at(folder)) else { continue };
        if context.settings.excludes(&holder) {
            continue;
        }
        for told in run.commits.iter().filter_map(|claim| claim.subject.as_deref()) {
            let commit = CommitElsewhere { repository: paths::name(&holder.root).to_owned(), message: plain(told) };
            let is_new = !found.contains(&commit) && !own.iter().any(|commit| commit.subject == told);
            if is_new && standing.contains(&told) && subject::is_telling(told) {
                found.push(commit);
            }
        }
    }
    found
}
