//! The tools that give one fact about one session in full: changes, requests, todos, errors and decisions.

use std::sync::Arc;

use providers::{Order, Window};

use super::{Context, Draft};
use crate::answer::Answer;
use crate::answer::session::{
    ChangedFiles, Decisions, ErrorInContext, Errors, LineCounts, Requests, TimedText, TodoSnapshot, Todos,
};
use crate::extract::Work;
use crate::extract::changes::{Changes, Net};
use crate::extract::errors::histories;
use crate::extract::steps::Diffs;
use crate::history::Project;
use crate::reply::Paging;
use crate::sentences::Empty;

fn read(context: &Context, diffs: Diffs) -> Result<(Work, Arc<Project>), String> {
    let session = context.session()?;
    let work = context.work_of(&session, context.subagents_of_session(), Window::default(), diffs);
    Ok((work, context.history().project_of(&session)))
}

pub fn changes(context: &Context) -> Result<Draft, String> {
    let (work, project) = read(context, Diffs::Brief)?;
    let page = context.page(usize::MAX);
    let changes = Changes::of(&work.steps, |path| project.in_folder(path));
    let mut all: Vec<_> = changes.net().collect();
    all.order_by_key(|(_, net, _)| *net as u8);
    let is_empty = all.is_empty();
    // The files that were read follow the changed ones, so that paging reaches them too.
    let read_offset = page.offset.saturating_sub(all.len());
    let (shown, next_offset) = page.cut(all);
    let lists: &[&str] = if next_offset.is_some() {
        &["created", "modified", "deleted"]
    } else {
        &["created", "modified", "deleted", "read"]
    };
    // Lines that were added to a new file and removed again were never there.
    let counts = |net, (added, removed): (u32, u32)| match net {
        Net::Created => LineCounts { added: added.saturating_sub(removed), removed: 0 },
        Net::Modified | Net::Deleted => LineCounts { added, removed },
    };
    let changed = ChangedFiles {
        files: shown.iter().map(|(path, net, _)| (*path, *net)).collect(),
        read: changes.read.iter().skip(read_offset).cloned().collect(),
        lines: shown
            .iter()
            .filter_map(|(path, net, file)| Some((path.to_string(), counts(*net, file.lines?))))
            .collect(),
    };
    let paging = Paging { keyed: Some("lines"), readable_level: 3.0, ..Paging::of(lists, page.offset) };
    Ok(Draft::new(Answer::Changes(changed)).paged(paging, next_offset).hint_if(is_empty, || Empty::Changes))
}

pub fn requests(context: &Context) -> Result<Draft, String> {
    let (work, _) = read(context, Diffs::None)?;
    let requests = work
        .distinct_requests()
        .into_iter()
        .map(|request| TimedText { text: request.text.clone(), at: context.time(request.at) });
    let answer = |requests| Answer::Requests(Requests { requests });
    Ok(context.page(usize::MAX).draft(&["requests"], requests, answer, || Empty::Requests))
}

pub fn todos(context: &Context) -> Result<Draft, String> {
    let (work, _) = read(context, Diffs::None)?;
    let page = context.page(usize::MAX);
    let all = work.todos.iter().map(|(at, todos)| TodoSnapshot { at: context.time(*at), todos: todos.clone() });
    let (snapshots, next_offset) = page.cut(all);
    Ok(Draft::new(Answer::Todos(Todos { snapshots, r#final: work.final_todos().to_vec() }))
        .paged(Paging::of(&["snapshots"], page.offset), next_offset)
        .hint_if(work.todos.is_empty(), || Empty::Todos))
}

pub fn errors(context: &Context) -> Result<Draft, String> {
    let (work, project) = read(context, Diffs::Brief)?;
    let steps = work.step_list();
    let errors = histories(&steps).into_iter().map(|error| ErrorInContext {
        error: context.error(&error, &steps, &|path| project.in_folder(path)),
        context: error.diagnosis.context.clone(),
    });
    let answer = |errors| Answer::Errors(Errors { errors });
    let why_empty = if context.session()?.has_results() { Empty::Errors } else { Empty::ResultsNotStored };
    Ok(context.page(usize::MAX).draft(&["errors"], errors, answer, || why_empty))
}

pub fn decisions(context: &Context) -> Result<Draft, String> {
    let (work, _) = read(context, Diffs::None)?;
    let decisions = work
        .distinct_decisions()
        .into_iter()
        .map(|(decision, at)| TimedText { text: context.say(decision), at: context.time(at) });
    let answer = |decisions| Answer::Decisions(Decisions { decisions });
    Ok(context.page(usize::MAX).draft(&["decisions"], decisions, answer, || Empty::Decisions))
}
