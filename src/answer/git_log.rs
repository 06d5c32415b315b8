//! `get_git_logs`.

use serde::{Deserialize, Serialize};

use super::trace::Evidence;
use super::{Remainder, SessionId};

/// One project's commits.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    pub project: String,
    pub project_name: String,
    pub commits: Vec<Commit>,
    #[serde(flatten)]
    pub remainder: Remainder,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Commit {
    pub hash: String,
    pub message: String,
    pub author: String,
    pub date: String,
    pub files: Vec<String>,
    #[serde(flatten)]
    pub session: Option<SessionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}
