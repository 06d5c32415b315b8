//! The tools that take one session: `show_session`, `get_session_summary`, and those that give one fact in full.

use std::collections::BTreeMap;

use providers::{Todo, Tokens};
use serde::{Deserialize, Serialize};

use super::{Cost, Error, SessionInfo, Table, Tests};
use crate::extract::changes::ByKind;
use crate::extract::ending::Status;
use crate::shell::Category;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    #[serde(flatten)]
    pub session: SessionInfo,
    pub status: Status,
    pub message_count: usize,
    pub models: Vec<String>,
    #[serde(default, skip_serializing_if = "Tokens::is_unknown")]
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub unpriced: Table<Tokens>,
    pub subagents: Vec<String>,
    pub path: String,
    pub resume_command: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    #[serde(flatten)]
    pub session: SessionInfo,
    pub status: Status,
    pub session_duration: String,
    pub active_minutes: u64,
    pub message_density: Density,
    pub deduped_requests: Vec<String>,
    pub deduped_summaries: Vec<String>,
    pub decisions: Vec<String>,
    pub classified_bash: Vec<Command>,
    pub git_actions: Vec<String>,
    pub errors_with_context: Vec<Error>,
    pub file_change_groups: Vec<FileGroup>,
    pub tool_stats: Table<usize>,
    pub todo_final_state: Vec<Todo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    #[serde(default, skip_serializing_if = "Tokens::is_unknown")]
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub unpriced: Table<Tokens>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Density {
    Low,
    Medium,
    High,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub cmd: String,
    pub category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileGroup {
    pub directory: String,
    pub created: Vec<String>,
    pub modified: Vec<ModifiedFile>,
    pub deleted: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModifiedFile {
    pub file: String,
    pub count: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFiles {
    #[serde(flatten)]
    pub files: ByKind,
    pub read: Vec<String>,
    /// By path, for the files whose every change has a diff.
    pub lines: BTreeMap<String, LineCounts>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Requests {
    pub requests: Vec<TimedText>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decisions {
    pub decisions: Vec<TimedText>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TimedText {
    pub text: String,
    pub at: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Todos {
    pub snapshots: Vec<TodoSnapshot>,
    pub r#final: Vec<Todo>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TodoSnapshot {
    pub at: String,
    pub todos: Vec<Todo>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Errors {
    pub errors: Vec<ErrorInContext>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorInContext {
    #[serde(flatten)]
    pub error: Error,
    /// The output around the message.
    pub context: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    pub title: String,
    pub messages: Vec<Message>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub index: u64,
    pub role: Role,
    pub text: String,
    pub at: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
    Tool,
}
