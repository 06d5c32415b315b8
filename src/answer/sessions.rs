//! `list_sessions` and `collect_project_sessions`.

use serde::{Deserialize, Serialize};

use super::{SessionInfo, Table};
use crate::extract::changes::ByKind;
use crate::extract::ending::Status;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionList {
    pub sessions: Vec<SessionInfo>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collection {
    pub source_counts: Table<usize>,
    pub sessions: Vec<Collected>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collected {
    #[serde(flatten)]
    pub session: SessionInfo,
    pub status: Status,
    pub requests: Vec<String>,
    pub files: ByKind,
    pub tool_stats: Table<usize>,
}
