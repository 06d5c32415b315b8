//! `get_git_logs`.

use providers::Window;
use rayon::prelude::*;
use serde::Serialize;

use super::commits::{self, Witnesses};
use super::context::Page;
use super::{Answer, Context};
use crate::git::{Commit, Repository};
use crate::history::Project;
use crate::reply::Paging;

const MIN_COMMIT_BYTES: usize = 120;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Log<'p> {
    project: &'p str,
    project_name: &'p str,
    commits: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    hash: String,
    message: String,
    author: String,
    date: String,
    files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<String>,
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    let (filter, page) =
        (context.filter(context.window_or_today()?)?, context.affordable_page(usize::MAX, MIN_COMMIT_BYTES));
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
        let made = witnesses.attribute(commits, log.project);
        log.commits
            .iter_mut()
            .for_each(|entry| entry.session_id = made.get(&*entry.hash).map(|(witness, _)| witness.session.id.clone()));
    }
    logs.sort_by_key(|(_, commits)| std::cmp::Reverse(commits.first().map(|commit| commit.authored)));
    let repositories = projects.iter().filter(|project| project.location.is_some()).count();
    let hint = || {
        context.nothing_found(&format!(
            "No commit matches in the {repositories} repositories of the projects that have sessions."
        ))
    };
    let answer = Answer::new(logs.iter().map(|(log, _)| log).collect::<Vec<_>>());
    Ok(answer
        .paged(Paging { readable_level: 2.0, ..Paging::of(&["commits"], page.offset) }, None)
        .hint_if(logs.is_empty(), hint))
}

/// The page, and all the commits that match. `None` when there is nothing to say of the project.
fn log<'p>(context: &Context, project: &'p Project, window: Window, page: Page) -> Option<(Log<'p>, Vec<Commit>)> {
    let mut log = Log {
        project: &project.root,
        project_name: &project.name,
        commits: Vec::new(),
        next_offset: None,
        warnings: Vec::new(),
    };
    let read = Repository::open(project.location.as_ref()?)
        .and_then(|repository| Ok((repository.commits(window.since, window.until)?, repository)));
    let (mut all, repository) = match read {
        Ok(read) => read,
        Err(cause) => {
            return Some((
                Log { warnings: vec![format!("Could not read the repository: {cause}")], ..log },
                Vec::new(),
            ));
        }
    };
    all.retain(|commit| context.arguments.text("author").is_none_or(|author| commits::is_by(commit, author)));
    let (shown, next_offset) = page.cut(&all);
    for commit in shown.into_iter().take_while(|_| !context.history().scan.is_stopped()) {
        let files = repository.files(&commit.hash).unwrap_or_else(|cause| {
            log.warnings
                .extend(log.warnings.is_empty().then(|| format!("Could not list the files of some commits: {cause}")));
            Vec::new()
        });
        let (hash, message, author) = (commit.hash.clone(), commit.subject.clone(), commit.author.clone());
        log.commits.push(Entry { hash, message, author, date: context.time(commit.authored), files, session_id: None });
    }
    (!log.commits.is_empty()).then_some((Log { next_offset, ..log }, all))
}
