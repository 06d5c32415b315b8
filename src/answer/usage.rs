//! `get_usage`.

use providers::Tokens;
use serde::{Deserialize, Serialize};

use super::{Cost, SessionId, Table};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub since: String,
    pub until: String,
    pub by: Grouping,
    pub prices_as_of: String,
    pub totals: Row,
    pub rows: Vec<Row>,
    /// By model, the tokens that the estimates leave out.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub unpriced: Table<Tokens>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    Day,
    Week,
    Month,
    Model,
    Project,
    Source,
    Session,
    Work,
    Subagent,
}

impl Grouping {
    pub const NAMES: &[&str] = &["day", "week", "month", "model", "project", "source", "session", "work", "subagent"];

    pub fn is_time(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Month)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// For a person, when the key is a session's id.
    #[serde(flatten)]
    pub session: Option<SessionId>,
    pub sessions: usize,
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
}
