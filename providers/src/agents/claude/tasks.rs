//! The list that `TaskCreate` and `TaskUpdate` build up.

use rustc_hash::FxHashMap;

use crate::kit::out::{Out, Place};
use crate::{Kind, Todo, TodoStatus};

/// Each change is told with the whole list. Past this length that would take quadratic time, so changes are gathered.
const MAX_TOLD_AT_ONCE: usize = 100;

#[derive(Default)]
pub struct Tasks {
    /// `None` for one that was deleted.
    todos: Vec<Option<Todo>>,
    by_id: FxHashMap<String, usize>,
    untold: usize,
    last_change: Place<'static>,
}

impl Tasks {
    pub fn create(&mut self, id: String, subject: String) {
        self.by_id.insert(id, self.todos.len());
        self.todos.push(Some(Todo { content: subject, status: TodoStatus::Pending }));
    }

    /// False if there is no such task.
    pub fn update(&mut self, id: &str, subject: Option<String>, status: Option<&str>) -> bool {
        let Some(slot) = self.by_id.get(id).map(|index| &mut self.todos[*index]) else { return false };
        let Some(todo) = slot else { return false };
        if let Some(subject) = subject {
            todo.content = subject;
        }
        match status {
            Some("deleted") => *slot = None,
            Some(status) => todo.status = TodoStatus::named(status),
            None => {}
        }
        true
    }

    pub fn changed(&mut self, place: &Place, out: &mut Out) {
        self.last_change = place.kept();
        self.untold += 1;
        if self.untold > self.todos.len().saturating_sub(MAX_TOLD_AT_ONCE) / 2 {
            self.tell(out);
        }
    }

    pub fn tell(&mut self, out: &mut Out) {
        if std::mem::take(&mut self.untold) > 0 {
            let todos: Vec<Todo> = self.todos.iter().flatten().cloned().collect();
            out.emit(&self.last_change, Kind::Todos(&todos));
        }
    }
}
