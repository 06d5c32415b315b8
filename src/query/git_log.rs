//! `get_git_logs`.

use std::cmp::Reverse;

use providers::Window;
use rayon::prelude::*;

use super::commits::{self, Witnesses};
use super::page::Page;
use super::{Context, Draft, keys};
use crate::answer::git_log::{self, Log};
use crate::answer::{Answer, Remainder, SessionId};
use crate::git::{Commit, Repository};
use crate::history::Project;
use crate::reply::Paging;
use crate::sentences::{Empty, Warning};

const MIN_COMMIT_BYTES: usize = 120;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let filter = context.filter(context.window_or_today()?)?;
    let page = context.affordable_page(usize::MAX, MIN_COMMIT_BYTES);
    let projects = context.history().projects(filter.project.as_ref());
    let mut logs: Vec<(Log, Vec<Commit>)> =
        projects.par_iter().filter_map(|project| log(context, project, filter.window, page)).collect();
    // Sessions are read only for the time that the commits on this page cover.
    let shown = || logs.iter().flat_map(|(log, commits)| commits.iter().skip(page.offset).take(log.commits.len()));
    let covered = Window {
        since: shown().map(|commit| commit.authored).min(),
        until: shown().map(|commit| commit.committed.max(commit.authored)).max(),
    };
    let witnesses = if covered.is_open() { Witnesses::default() } else { Witnesses::find(context, covered) };
    for (log, commits) in &mut logs {
        let made = witnesses.attribute(commits, &log.project);
        for commit in &mut log.commits {
            commit.session = made.get(&*commit.hash).map(|(witness, _)| SessionId::new(&witness.session.id));
        }
    }
    logs.sort_by_key(|(_, commits)| Reverse(commits.first().map(|commit| commit.authored)));
    let repositories = projects.iter().filter(|project| project.location.is_some()).count();
    let is_empty = logs.is_empty();
    Ok(Draft::new(Answer::GitLog(logs.into_iter().map(|(log, _)| log).collect()))
        .paged(Paging { readable_level: 2.0, ..Paging::of(&["commits"], page.offset) }, None)
        .hint_if(is_empty, || context.nothing_found(Empty::Commits { repositories })))
}

/// The page, and all the commits that match. `None` when there is nothing to say of the project.
fn log(context: &Context, project: &Project, window: Window, page: Page) -> Option<(Log, Vec<Commit>)> {
    let mut log = Log {
        project: project.root.clone(),
        project_name: project.name.clone(),
        commits: Vec::new(),
        remainder: Remainder::default(),
        warnings: Vec::new(),
    };
    let read = Repository::open(project.location.as_ref()?)
        .and_then(|repository| Ok((repository.commits(window.since, window.until)?, repository)));
    let (mut all, repository) = match read {
        Ok(read) => read,
        Err(cause) => {
            log.warnings.push(context.say(&Warning::RepositoryUnreadable { cause }));
            return Some((log, Vec::new()));
        }
    };
    if let Some(author) = context.arguments.get(&keys::AUTHOR) {
        all.retain(|commit| commits::is_by(commit, &author));
    }
    let (shown, next_offset) = page.cut(&all);
    log.remainder.next_offset = next_offset;
    for commit in shown.into_iter().take_while(|_| !context.history().scan.is_stopped()) {
        let files = repository.files(&commit.hash).unwrap_or_else(|cause| {
            if log.warnings.is_empty() {
                log.warnings.push(context.say(&Warning::CommitFilesUnreadable { cause }));
            }
            Vec::new()
        });
        log.commits.push(git_log::Commit {
            hash: commit.hash.clone(),
            message: commit.subject.clone(),
            author: commit.author.clone(),
            date: context.time(commit.authored),
            files,
            session: None,
        });
    }
    if log.commits.is_empty() { None } else { Some((log, all)) }
}
