//! `search_sessions`.

use serde::{Deserialize, Serialize};

use super::{SessionId, SessionInfo};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matches {
    pub matches: Vec<Match>,
    /// The best sessions that lack a word, where the matches leave room on the page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<Match>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    #[serde(flatten)]
    pub session: SessionInfo,
    /// Best first.
    pub hits: Vec<Hit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub index: u64,
    pub role: HitRole,
    pub snippet: String,
    /// The subagent in which it was found.
    #[serde(flatten)]
    pub subagent: Option<SessionId>,
}

/// Where in a session the words were found.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HitRole {
    Id,
    Title,
    User,
    Assistant,
    Tool,
}
