//! What each tool answers. These structs, and not the event model, are the contract: a field is never renamed or dropped.
//!
//! A query fills one in. It is redacted and fitted to its budget as JSON, and typed again for the renderers.

mod cost;
pub mod doctor;
pub mod git_log;
pub mod handoff;
pub mod lessons;
pub mod recall;
pub mod report;
#[cfg(test)]
pub mod samples;
pub mod search;
pub mod session;
pub mod sessions;
mod shared;
mod table;
pub mod trace;
pub mod usage;
pub mod work;

use std::mem::take;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use cost::Cost;
pub use shared::{Error, OpenItem, OpenKind, Remainder, Remarks, SessionId, SessionInfo, TestResult, Tests};
pub use table::Table;

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Report(report::Report),
    Handoff(Box<handoff::Handoff>),
    NoHandoff(handoff::NoHandoff),
    Trace(trace::Trace),
    Recall(recall::Recalled),
    Lessons(lessons::LessonList),
    Note(lessons::Receipt),
    Usage(usage::Usage),
    GitLog(Vec<git_log::Log>),
    List(sessions::SessionList),
    Search(search::Matches),
    Collect(sessions::Collection),
    Show(session::Overview),
    Summary(Box<session::Summary>),
    Changes(session::ChangedFiles),
    Requests(session::Requests),
    Todos(session::Todos),
    Errors(session::Errors),
    Decisions(session::Decisions),
    Conversation(session::Conversation),
    Doctor(doctor::Examination),
}

/// An answer as the JSON that MCP returns.
#[derive(Clone)]
pub struct Json {
    /// Which [`Answer`] it is.
    variant: String,
    pub value: Value,
}

impl From<Answer> for Json {
    fn from(mut answer: Answer) -> Self {
        // A long report is most of a call's memory, so each project is let go as soon as it is JSON.
        let projects = if let Answer::Report(report) = &mut answer { take(&mut report.projects) } else { Vec::new() };
        let projects: Vec<Value> = projects.into_par_iter().map(|project| json!(project)).collect();
        let tagged = match serde_json::to_value(answer) {
            Ok(Value::Object(tagged)) => tagged.into_iter().next(),
            _ => None,
        };
        let (variant, mut value) = tagged.expect("an answer is one variant, whose keys are all strings");
        if !projects.is_empty() {
            value["projects"] = projects.into();
        }
        Self { variant, value }
    }
}

impl Json {
    /// Fails if not even the outline of the answer fitted its budget.
    pub fn typed(self) -> serde_json::Result<Answer> {
        serde_json::from_value(Value::from_iter([(self.variant, self.value)]))
    }

    pub fn remainder(&self) -> Remainder {
        self.beside_the_answer()
    }

    pub fn remarks(&self) -> Remarks {
        self.beside_the_answer()
    }

    /// Members that any answer can gain, unless it is an array.
    fn beside_the_answer<T: DeserializeOwned + Default>(&self) -> T {
        self.value.as_object().and_then(|members| T::deserialize(members).ok()).unwrap_or_default()
    }
}
