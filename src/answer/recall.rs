//! `recall_error`.

use serde::{Deserialize, Serialize};

use super::SessionId;
use crate::extract::fixes::Fix;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recalled {
    pub fingerprint: String,
    pub headline: String,
    pub matches: Vec<Match>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    #[serde(flatten)]
    pub session: Option<SessionId>,
    pub source: String,
    pub project: String,
    pub at: String,
    pub resolved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    pub dead_ends: Vec<String>,
}
