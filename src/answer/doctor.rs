//! `doctor`.

use serde::{Deserialize, Serialize};

use super::Table;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Examination {
    pub version: String,
    pub sources: Vec<Findings>,
    pub advice: Vec<String>,
}

/// What was found for one agent.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub source: String,
    pub label: String,
    pub roots: Vec<Root>,
    pub sessions: usize,
    pub subagents: usize,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oldest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub newest: Option<String>,
    pub skipped_lines: u64,
    pub unknown_kinds: Table<usize>,
    pub problems: Vec<String>,
    pub registered: bool,
    /// `None` for an agent that has no hooks of ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<bool>,
    /// `None` if the transcripts hold none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints: Option<HintCounts>,
    pub advice: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HintCounts {
    pub at_start: usize,
    pub after_failure: usize,
    /// Those after which the command that had failed passed, in the same session.
    pub then_passed: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Root {
    pub path: String,
    pub exists: bool,
}
