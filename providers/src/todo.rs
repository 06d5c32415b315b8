//! The items of an agent's todo list.

use serde::{Deserialize, Serialize};

use crate::kit::json::{Raw, record};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Todo {
    pub content: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    Pending,
    InProgress,
    Completed,
    Cancelled,
}

impl TodoStatus {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "in_progress" => Self::InProgress,
            "completed" | "done" => Self::Completed,
            "cancelled" => Self::Cancelled,
            _ => Self::Pending,
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::InProgress)
    }
}

record!(Item { content, step, description, status });

/// A todo list as the agents' tools take it.
pub(crate) fn list(stored: Raw) -> Vec<Todo> {
    let todo = |item: Item| {
        Some(Todo {
            content: item.content.non_empty().or(item.step.non_empty()).or(item.description.non_empty())?,
            status: TodoStatus::named(&item.status.str()),
        })
    };
    stored.list().into_iter().filter_map(todo).collect()
}
