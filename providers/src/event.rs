//! The event model that every provider translates into.

use std::borrow::Cow;
use std::ops::AddAssign;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::kit::json::{Raw, record};
use crate::{Diff, Text};

/// Past this many calls without a result, the oldest is given up, which bounds time and memory on a damaged file.
pub(crate) const MAX_PENDING_CALLS: usize = 256;

/// One thing that happened in a session.
///
/// A call is emitted when it settles but carries the place and time of its start, so events can arrive out of order.
pub struct Event<'a> {
    /// The place in the session. It never changes while the session grows.
    pub index: u64,
    pub at: Timestamp,
    /// The store's own id of the record, or the most stable thing that it has instead.
    pub record: &'a str,
    /// Set when the event belongs to a subagent that is stored inside its parent's transcript.
    pub inline_agent: Option<&'a str>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    /// What the person typed.
    Request(&'a str),
    /// The task that a parent gave to a subagent.
    Brief(&'a str),
    /// The assistant's words; `interim` when the store says that the turn went on after them.
    Message {
        text: Text<'a>,
        interim: bool,
    },
    Reasoning(Text<'a>),
    Call(Call<'a>),
    /// The whole list after a change.
    Todos(&'a [Todo]),
    /// The person's answer to a question that the agent asked through a tool.
    Answer {
        question: &'a str,
        answer: &'a str,
    },
    /// A plan that the person approved.
    Plan(&'a str),
    Compaction,
    /// The tokens of one model response.
    Usage {
        model: &'a str,
        tokens: Tokens,
    },
    /// US dollars that the agent recorded since the previous such event.
    Cost(f64),
    /// A request to the model that failed for good.
    ApiError(&'a str),
    TurnEnd,
    Interrupt,
}

impl Kind<'_> {
    /// False for the marks and totals that an agent can write long after the work, as when it exits.
    pub fn is_activity(&self) -> bool {
        !matches!(self, Self::Cost(_) | Self::TurnEnd | Self::Interrupt | Self::Compaction)
    }
}

/// A tool call, joined to its outcome.
pub struct Call<'a> {
    /// The agent's own name for the tool.
    pub tool: &'a str,
    pub action: Action<'a>,
    pub outcome: Outcome,
    pub output: Text<'a>,
    /// For an edit, what it set out to change; for a command, the changes that the store itself recorded.
    pub changes: Vec<Change<'a>>,
}

pub enum Action<'a> {
    Shell {
        command: Cow<'a, str>,
        folder: Cow<'a, str>,
    },
    Read {
        path: String,
    },
    Edit,
    /// Asks the person something, or asks them to approve a plan.
    Question {
        arguments: &'a str,
    },
    /// Any other tool, MCP tools included, with its arguments as JSON or as the source of a script.
    Other {
        arguments: &'a str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A tool other than the shell did its work.
    Succeeded,
    Exited(i32),
    /// It failed, and the store has no exit code.
    Failed,
    /// It ended, and the store does not say how.
    Unknown,
    TimedOut,
    /// The person or a rule said no, so it never ran.
    Refused,
    /// It started, and was stopped or left running.
    Stopped,
    /// The transcript ends before its result.
    Unanswered,
}

pub struct Change<'a> {
    /// Absolute, in the form of [`crate::paths::normalize`].
    pub path: String,
    pub kind: ChangeKind,
    pub diff: Diff<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Todo {
    pub content: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
            "completed" => Self::Completed,
            "cancelled" => Self::Cancelled,
            _ => Self::Pending,
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::InProgress)
    }
}

record!(StoredTodo { content, step, status });

/// A todo list as the agents' tools take it.
pub(crate) fn todos(list: Raw) -> Vec<Todo> {
    let todo = |item: StoredTodo| {
        Some(Todo {
            content: item.content.non_empty().or(item.step.non_empty())?,
            status: TodoStatus::named(&item.status.str()),
        })
    };
    list.list().into_iter().filter_map(todo).collect()
}

/// Token counts; a member that the store does not hold is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Without cached tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<u64>,
    /// With reasoning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<u64>,
}

impl Tokens {
    pub const ZERO: Self = Self { input: Some(0), cache_read: Some(0), cache_write: Some(0), output: Some(0) };

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    pub fn total(&self) -> u64 {
        [self.input, self.cache_read, self.cache_write, self.output].into_iter().flatten().fold(0, u64::saturating_add)
    }

    pub(crate) fn combine(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        let member = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(join);
        Self {
            input: member(self.input, other.input),
            cache_read: member(self.cache_read, other.cache_read),
            cache_write: member(self.cache_write, other.cache_write),
            output: member(self.output, other.output),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_add);
    }
}

/// Where an event stands, kept while its call waits for a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place<'a> {
    pub index: u64,
    pub at: Timestamp,
    pub record: Cow<'a, str>,
    pub inline_agent: Option<String>,
}

impl Place<'_> {
    pub fn kept(&self) -> Place<'static> {
        let record = Cow::Owned(self.record.to_string());
        Place { index: self.index, at: self.at, record, inline_agent: self.inline_agent.clone() }
    }
}

/// Hands events to a sink until it has had enough.
pub(crate) struct Emitter<'s> {
    sink: crate::Sink<'s>,
    pub is_done: bool,
}

impl<'s> Emitter<'s> {
    pub fn new(sink: crate::Sink<'s>) -> Self {
        Self { sink, is_done: false }
    }

    pub fn emit(&mut self, place: &Place, kind: Kind) {
        if !self.is_done {
            let inline_agent = place.inline_agent.as_deref();
            let event = Event { index: place.index, at: place.at, record: &place.record, inline_agent, kind };
            self.is_done = (self.sink)(&event).is_break();
        }
    }
}
