//! What the agent's task list still had when a session ended.

use providers::{Todo, TodoStatus};

use crate::extract::Work;
use crate::extract::prose::{next, plain, shortened, subject};
use crate::git::Commit;

const MAX_DONE: usize = 12;
const MAX_TASK_CHARS: usize = 120;

/// A later merge shows that the branch went on, and not what this session left, so it strikes off nothing here.
/// Empty where the list was not kept up: work followed its last change that none of its tasks accounts for.
pub fn not_begun(work: &Work, own: &[Commit]) -> Vec<String> {
    let Some((listed, todos)) = work.todos.last() else { return Vec::new() };
    let later: Vec<&Commit> = own.iter().filter(|commit| commit.authored >= *listed).collect();
    let has_gone_on = !later.is_empty() || work.has_changes_after(*listed);
    let is_under_way = |todo: &Todo| todo.status == TodoStatus::InProgress;
    let is_done_by = |todo: &Todo, commit: &Commit| {
        subject::repeats(&todo.content, &commit.subject)
            || (is_under_way(todo) && subject::overlap(&todo.content, &commit.subject))
    };
    let is_accounted_for = |commit: &&Commit| todos.iter().any(|todo| is_done_by(todo, commit));
    let is_kept_up = match todos.iter().any(is_under_way) {
        true => later.iter().all(is_accounted_for),
        // A record may end while the agent is striking off what it has done.
        false => !has_gone_on && work.closings.last().is_some_and(|reply| reply.at >= *listed),
    };
    if !is_kept_up {
        return Vec::new();
    }
    let is_left = |todo: &&Todo| {
        (todo.status == TodoStatus::Pending || (is_under_way(todo) && !has_gone_on))
            && !todo.content.is_empty()
            && !next::is_delivery(&todo.content)
            && !later.iter().any(|commit| is_done_by(todo, commit))
    };
    todos.iter().filter(is_left).map(|todo| plain(&todo.content)).collect()
}

pub fn done(work: &Work) -> Vec<String> {
    let done = work.final_todos().iter().filter(|todo| todo.status == TodoStatus::Completed);
    done.take(MAX_DONE).map(|todo| shortened(&plain(&todo.content), MAX_TASK_CHARS)).collect()
}
