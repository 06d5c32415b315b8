//! How a session ends.

use jiff::{SignedDuration, Timestamp};
use providers::{Action, Call, Event, Kind, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::own;
use crate::text::{Redactor, clip, one_line};

pub const ACTIVE_WITHIN: SignedDuration = SignedDuration::from_mins(10);
const MAX_MESSAGE_CHARS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Completed,
    Waiting,
    Failed,
    Active,
    Interrupted,
}

#[derive(Default)]
pub struct Ending {
    /// The place of the last event that tells.
    index: u64,
    state: State,
    pub last_message: Option<String>,
    /// It ends on a call to us that has no answer yet, so it is the one that is asking.
    pub is_calling_us: bool,
    /// The command or tool that was under way.
    pub unfinished_call: Option<String>,
    /// It ends on a plan that was put to the person at this time, and not approved here.
    pub plan_refused_at: Option<Timestamp>,
}

#[derive(Default, PartialEq)]
enum State {
    #[default]
    MidTurn,
    Answered,
    Asked(String),
    Failed,
    Stopped,
}

impl Ending {
    pub fn take(&mut self, event: &Event, redactor: Redactor) {
        if event.index < self.index {
            return;
        }
        let mut unfinished = None;
        self.state = match &event.kind {
            Kind::Request(_) | Kind::Brief(_) | Kind::Answer { .. } | Kind::Plan(_) | Kind::Reasoning(_) => {
                State::MidTurn
            }
            Kind::Message { text, interim } => {
                let text = text.get();
                let text = redactor.apply(text.trim());
                if text.is_empty() {
                    return;
                }
                self.last_message = Some(clip(&text, MAX_MESSAGE_CHARS).into_owned());
                if *interim { State::MidTurn } else { closing_question(&text).map_or(State::Answered, State::Asked) }
            }
            Kind::Call(call) => {
                unfinished = Some(call).filter(|call| matches!(call.outcome, Outcome::Unanswered | Outcome::Stopped));
                match (&call.action, call.outcome) {
                    (Action::Question { arguments }, Outcome::Unanswered) => {
                        State::Asked(one_line(&redactor.apply(&question_in(arguments)), 300))
                    }
                    _ => State::MidTurn,
                }
            }
            Kind::ApiError(_) => State::Failed,
            Kind::Interrupt => {
                self.index = event.index;
                self.state = State::Stopped;
                self.is_calling_us = false;
                return;
            }
            Kind::TurnEnd if self.state == State::MidTurn => State::Answered,
            _ => return,
        };
        self.index = event.index;
        self.plan_refused_at = is_refused_plan(&event.kind).then_some(event.at);
        self.is_calling_us = unfinished.is_some_and(|call| call.outcome == Outcome::Unanswered && own::is_call(call));
        self.unfinished_call = unfinished.map(|call| one_line(&redactor.apply(call_name(call)), 200));
    }

    pub fn status(&self, last_active: Option<Timestamp>, now: Timestamp) -> Status {
        match self.state {
            State::Answered => Status::Completed,
            State::Asked(_) => Status::Waiting,
            State::Failed => Status::Failed,
            State::MidTurn if last_active.is_some_and(|last| now.duration_since(last) <= ACTIVE_WITHIN) => {
                Status::Active
            }
            State::MidTurn | State::Stopped => Status::Interrupted,
        }
    }

    pub fn question(&self) -> Option<&str> {
        if let State::Asked(question) = &self.state { Some(question) } else { None }
    }

    /// Whether any event told of it.
    pub fn is_known(&self) -> bool {
        self.index > 0
    }
}

fn is_refused_plan(kind: &Kind) -> bool {
    let Kind::Call(Call { action: Action::Question { arguments }, outcome, .. }) = kind else { return false };
    matches!(outcome, Outcome::Refused | Outcome::Stopped) && !arguments.contains("\"questions\"")
}

fn call_name<'c>(call: &'c Call) -> &'c str {
    if let Action::Shell { command, .. } = &call.action { command } else { call.tool }
}

/// The last sentence, if it is a question.
fn closing_question(message: &str) -> Option<String> {
    let line = message.lines().next_back()?.trim_end_matches(['*', '_', ')', '）', ' ']);
    let body = line.strip_suffix(['?', '？'])?;
    let start = [". ", "! ", "。", "！"].iter().filter_map(|end| Some(body.rfind(end)? + end.len())).max().unwrap_or(0);
    Some(one_line(line[start..].trim_start_matches(['*', '-', ' ']), 300))
}

fn question_in(arguments: &str) -> String {
    let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
    let first = arguments.pointer("/questions/0").unwrap_or(&arguments);
    first
        .get("question")
        .or(first.get("title"))
        .and_then(Value::as_str)
        .unwrap_or("Do you approve the plan?")
        .to_owned()
}
