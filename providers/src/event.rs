//! The event model that every provider translates into.

use std::borrow::Cow;

use jiff::Timestamp;

use crate::{Billing, Diff, Text, Todo, Tokens};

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
    /// The git branch, as far as the store has told.
    pub branch: Option<&'a str>,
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
    /// The store ties the session to a pull request. It may say so many times.
    PullRequest {
        number: u32,
        url: &'a str,
    },
    /// The agent's own account of the goal, the state and the next step, for a person who comes back to it.
    Recap(&'a str),
    /// What our own hook added, as stored, from after its mark to the end of the record's text.
    Hint(&'a str),
    Compaction,
    /// The tokens of one model response.
    Usage {
        model: &'a str,
        tokens: Tokens,
        billing: Billing,
    },
    /// US dollars that the agent recorded since the previous such event.
    Cost {
        usd: f64,
        /// No response before this is in it, such as those of a run that crashed.
        since: Timestamp,
    },
    /// A request to the model that failed for good.
    ApiError(&'a str),
    TurnEnd,
    Interrupt,
}

impl Kind<'_> {
    /// False for the marks and totals that an agent can write long after the work, as when it exits.
    pub fn is_activity(&self) -> bool {
        !matches!(
            self,
            Self::Cost { .. }
                | Self::PullRequest { .. }
                | Self::Recap(_)
                | Self::Hint(_)
                | Self::TurnEnd
                | Self::Interrupt
                | Self::Compaction
        )
    }
}

/// A tool call, joined to its outcome.
#[derive(Clone)]
pub struct Call<'a> {
    /// The agent's own name for the tool.
    pub tool: &'a str,
    pub action: Action<'a>,
    pub outcome: Outcome,
    pub output: Text<'a>,
    /// For an edit, what it set out to change; for a command, the changes that the store itself recorded.
    pub changes: Vec<Change<'a>>,
}

impl Call<'_> {
    /// For a tool other than the shell. In a store that keeps no results, what was attempted is taken as done.
    pub fn may_have_succeeded(&self) -> bool {
        matches!(self.outcome, Outcome::Succeeded | Outcome::Unknown)
    }
}

#[derive(Clone)]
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

#[derive(Clone)]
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
