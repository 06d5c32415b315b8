//! The shapes that several answers share.

use serde::{Deserialize, Serialize};

use super::Table;
use crate::extract::fixes::Fix;
use crate::extract::stage::Stage;

/// What is said about an answer. On the command line it goes to stderr.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remarks {
    /// Why the answer is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// What an answer leaves out.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remainder {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// By field, how many items did not fit the budget.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub omitted: Table<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionId {
    pub session_id: String,
    /// Added for a person, once the answer is whole: only the history knows how short an id can be and stay unique.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short_id: Option<String>,
}

impl SessionId {
    pub fn new(id: &str) -> Self {
        Self { session_id: id.to_owned(), short_id: None }
    }

    pub fn short(&self) -> &str {
        self.short_id.as_ref().unwrap_or(&self.session_id)
    }
}

impl PartialEq for SessionId {
    fn eq(&self, other: &Self) -> bool {
        self.session_id == other.session_id
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionInfo {
    #[serde(flatten)]
    pub id: SessionId,
    pub source: String,
    pub project: String,
    pub project_name: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub started_at: String,
    pub ended_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forked_from: Option<String>,
    /// A program started it, or fed it a template.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub automated: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Error {
    pub message: String,
    pub trigger: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    pub at: String,
    pub count: usize,
    pub fingerprint: String,
    pub resolved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// The last test run.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tests {
    pub command: String,
    pub result: TestResult,
    pub at: String,
    pub edited_since: Vec<String>,
    /// Beside a pass: the command of another run that failed on the same code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub still_failing: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestResult {
    Passed,
    Failed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenItem {
    pub kind: OpenKind,
    pub text: String,
    /// For an error: what failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    /// How many paths or commits the text stands for, as it may be cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(flatten)]
    pub session: Option<SessionId>,
}

/// In the order of urgency.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpenKind {
    Question,
    Error,
    Interrupted,
    Todo,
    Uncommitted,
    Untested,
    Unpushed,
}
