//! `trace_change`.

use serde::{Deserialize, Serialize};

use super::SessionId;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub matches: Vec<Match>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    #[serde(flatten)]
    pub session: SessionId,
    pub source: String,
    pub project: String,
    pub at: String,
    pub request: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The commit's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Of the commit's pull request, else of the session.
    pub title: String,
    /// What the agent said just before the edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said: Option<String>,
    pub evidence: Evidence,
}

/// What ties a change to a session.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Hash,
    Message,
    Edit,
    /// The commit goes on from the session's own, on the same files. Who wrote its lines is not known.
    FollowUp,
}
