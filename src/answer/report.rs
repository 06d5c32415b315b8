//! `get_activity_report`.

use jiff::Timestamp;
use providers::Tokens;
use serde::{Deserialize, Serialize};

use super::trace::Evidence;
use super::work::Piece;
use super::{Cost, OpenItem, SessionId, Table, Tests};
use crate::extract::changes::ByKind;
use crate::extract::ending::Status;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub since: String,
    pub until: String,
    pub timezone: String,
    /// For a document: `until`, or now if that is still to come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub as_of: Option<String>,
    pub totals: Totals,
    /// For a document about a week or a month: the one before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<Totals>,
    /// For a window of more than one day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<Vec<Day>>,
    /// The days on which a transcript is gone. Sessions, time and tokens leave those out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial_days: Vec<String>,
    pub models: Table<Tokens>,
    /// By model, the tokens that the estimates leave out.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub unpriced: Table<Tokens>,
    /// For a document: the estimates, the dearest first.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub cost_by_model: Table<f64>,
    pub projects: Vec<ProjectReport>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub projects: usize,
    pub sessions: usize,
    pub requests: usize,
    pub commits: usize,
    /// Pull requests of the person's.
    pub merged: usize,
    pub files_changed: usize,
    pub active_minutes: u64,
    #[serde(default, skip_serializing_if = "Tokens::is_unknown")]
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Day {
    pub date: String,
    pub sessions: usize,
    pub commits: usize,
    pub active_minutes: u64,
    #[serde(default, skip_serializing_if = "Tokens::is_unknown")]
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
    /// For a document.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub cost_by_model: Table<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectReport {
    pub project: String,
    pub project_name: String,
    pub active_minutes: u64,
    #[serde(default, skip_serializing_if = "Tokens::is_unknown")]
    pub tokens: Tokens,
    #[serde(flatten)]
    pub cost: Cost,
    /// The most significant first.
    pub work: Vec<Piece>,
    pub sessions: Vec<SessionLine>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<PartialSession>,
    pub files: ByKind,
    pub commits: Vec<Commit>,
    /// How many commits in the window were left out as other people's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_commits: Option<usize>,
    pub decisions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    pub open_items: Vec<OpenItem>,
}

impl ProjectReport {
    pub fn files_changed(&self) -> usize {
        self.files.created.len() + self.files.modified.len() + self.files.deleted.len()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionLine {
    #[serde(flatten)]
    pub id: SessionId,
    pub source: String,
    pub title: String,
    pub status: Status,
    pub started_at: String,
    pub ended_at: String,
    pub requests: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub automated: bool,
    /// The session whose plan it carries out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continues: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pull_requests: Vec<u32>,
}

/// One day of a session whose transcript is gone.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PartialSession {
    pub source: String,
    pub started_at: String,
    pub requests: Vec<String>,
}

impl SessionLine {
    /// Whether a commit or an open item with this session is this one's.
    pub fn owns(&self, session: &Option<SessionId>) -> bool {
        session.as_ref() == Some(&self.id)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Commit {
    pub hash: String,
    pub message: String,
    pub date: String,
    #[serde(flatten)]
    pub session: Option<SessionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    #[serde(skip)]
    pub authored: Timestamp,
}
