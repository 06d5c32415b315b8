//! `get_git_logs`.

use std::cmp::Reverse;

use jiff::Timestamp;
use providers::{Order, Window};

use super::commits::{self, Authored, Witnesses};
use super::page::Page;
use super::{Context, Draft, keys};
use crate::answer::git_log::{self, Log};
use crate::answer::{Answer, Remainder, SessionId};
use crate::git::Repository;
use crate::history::Project;
use crate::parallel;
use crate::reply::Paging;
use crate::sentences::{Empty, Warning};

const MIN_COMMIT_BYTES: usize = 120;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let filter = context.filter(context.window_or_today()?)?;
    let page = context.affordable_page(usize::MAX, MIN_COMMIT_BYTES);
    let history = context.history();
    let mut projects = history.projects(filter.project.as_ref());
    let witnesses = Witnesses::find(context, filter.window);
    for visited in witnesses.projects().filter(|project| context.may_show(project, &filter)) {
        if !projects.iter().any(|known| known.root == visited.root) {
            projects.push(visited.clone());
        }
    }
    let mut logs = parallel::filter_map(&projects, |project| log(context, project, &witnesses, filter.window, page));
    logs.order_by_key(|(_, newest)| Reverse(*newest));
    let repositories = projects.iter().filter(|project| project.location.is_some()).count();
    let is_empty = logs.is_empty();
    Ok(Draft::new(Answer::GitLog(logs.into_iter().map(|(log, _)| log).collect()))
        .paged(Paging { readable_level: 2.0, ..Paging::of(&["commits"], page.offset) }, None)
        .hint_if(is_empty, || context.nothing_found(Empty::Commits { repositories })))
}

/// The page, and the time of the newest commit that matches. `None` when there is nothing to say of the project.
fn log(
    context: &Context,
    project: &Project,
    witnesses: &Witnesses,
    window: Window,
    page: Page,
) -> Option<(Log, Option<Timestamp>)> {
    let mut log = Log {
        project: project.root.clone(),
        project_name: project.name.clone(),
        commits: Vec::new(),
        remainder: Remainder::default(),
        warnings: Vec::new(),
    };
    let read = Repository::open(project.location.as_ref()?)
        .and_then(|repository| Ok((repository.commits(window.since, window.until)?, repository)));
    let (all, repository) = match read {
        Ok(read) => read,
        Err(cause) => {
            log.warnings.push(context.say(&Warning::RepositoryUnreadable { cause }));
            return Some((log, None));
        }
    };
    let mut all = witnesses.attribute(all, &project.root);
    if let Some(author) = context.arguments.get(&keys::AUTHOR) {
        all.retain(|authored| commits::is_by(&authored.commit, &author));
    }
    let newest = all.first().map(|authored| authored.commit.authored);
    let (mut shown, next_offset) = page.cut(all);
    log.remainder.next_offset = next_offset;
    context.attribute_by_edits(project, &repository, &mut shown, None);
    for Authored { commit, author } in shown.into_iter().take_while(|_| !context.history().scan.is_stopped()) {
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
            session: author.as_ref().map(|author| SessionId::new(&author.session.id)),
            evidence: author.map(|author| author.evidence),
        });
    }
    if log.commits.is_empty() { None } else { Some((log, newest)) }
}
