//! The tools that give one fact about one session in full: changes, requests, todos, errors and decisions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use providers::{Todo, Window};
use serde::Serialize;

use super::shapes::{Error, Timed};
use super::{Answer, Context};
use crate::extract::Work;
use crate::extract::changes::{ByKind, Changes, Net};
use crate::extract::errors::histories;
use crate::extract::steps::Diffs;
use crate::history::Project;
use crate::reply::Paging;

#[derive(Serialize)]
struct Changed<'w> {
    #[serde(flatten)]
    files: ByKind,
    read: &'w BTreeSet<String>,
    lines: BTreeMap<&'w str, Lines>,
}

#[derive(Serialize)]
struct Lines {
    added: u32,
    removed: u32,
}

#[derive(Serialize)]
struct Todos<'w> {
    snapshots: Vec<Snapshot<'w>>,
    r#final: &'w [Todo],
}

#[derive(Serialize)]
struct Snapshot<'w> {
    at: String,
    todos: &'w [Todo],
}

#[derive(Serialize)]
struct ErrorInContext<'w> {
    #[serde(flatten)]
    error: Error,
    context: &'w str,
}

fn read(context: &Context, diffs: Diffs) -> Result<(Work, Arc<Project>), String> {
    let session = context.session()?;
    Ok((context.work_of(&session, Window::default(), diffs), context.history().project_of(&session)))
}

pub fn changes(context: &Context) -> Result<Answer, String> {
    let ((work, project), page) = (read(context, Diffs::Brief)?, context.page(usize::MAX));
    let changes = Changes::of(&work.steps, |path| project.in_folder(path));
    let mut all: Vec<_> = changes.net().collect();
    all.sort_by_key(|(_, net, _)| *net as u8);
    let is_empty = all.is_empty();
    let (shown, next) = page.cut(all);
    // Lines that were added to a new file and removed again were never there.
    let lines_of = |net, (added, removed): (u32, u32)| match net {
        Net::Created => Lines { added: added.saturating_sub(removed), removed: 0 },
        _ => Lines { added, removed },
    };
    let lines = shown.iter().filter_map(|(path, net, file)| Some((*path, lines_of(*net, file.lines?)))).collect();
    let changed =
        Changed { files: shown.iter().map(|(path, net, _)| (*path, *net)).collect(), read: &changes.read, lines };
    let paging = Paging {
        keyed: Some("lines"),
        readable_level: 3.0,
        ..Paging::of(&["created", "modified", "deleted"], page.offset)
    };
    Ok(Answer::new(changed).paged(paging, next).hint_if(is_empty, || "This session changed no file.".into()))
}

pub fn requests(context: &Context) -> Result<Answer, String> {
    let (work, _) = read(context, Diffs::None)?;
    let requests =
        work.distinct_requests().into_iter().map(|request| Timed { text: &request.text, at: context.time(request.at) });
    Ok(context.page(usize::MAX).answer(&["requests"], requests, || "The person asked nothing in this session.".into()))
}

pub fn todos(context: &Context) -> Result<Answer, String> {
    let ((work, _), page) = (read(context, Diffs::None)?, context.page(usize::MAX));
    let (snapshots, next) = page.cut(work.todos.iter().map(|(at, todos)| Snapshot { at: context.time(*at), todos }));
    let answer = Answer::new(Todos { snapshots, r#final: work.final_todos() })
        .paged(Paging::of(&["snapshots"], page.offset), next);
    Ok(answer.hint_if(work.todos.is_empty(), || "This session kept no todo list.".into()))
}

pub fn errors(context: &Context) -> Result<Answer, String> {
    let (work, project) = read(context, Diffs::Brief)?;
    let steps = work.step_list();
    let histories = histories(&steps);
    let errors = histories.iter().map(|error| ErrorInContext {
        error: context.error(error, &steps, &|path| project.in_folder(path)),
        context: &error.diagnosis.context,
    });
    Ok(context.page(usize::MAX).answer(&["errors"], errors, || "Nothing failed in this session.".into()))
}

pub fn decisions(context: &Context) -> Result<Answer, String> {
    let (work, _) = read(context, Diffs::None)?;
    let decisions = work.distinct_decisions().into_iter().map(|(text, at)| Timed { text, at: context.time(at) });
    Ok(context.page(usize::MAX).answer(&["decisions"], decisions, || "No decision was found in this session.".into()))
}
