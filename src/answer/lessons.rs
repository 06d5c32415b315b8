//! `search_lessons` and `record_note`.

use serde::{Deserialize, Serialize};

use super::SessionId;
use crate::extract::notes::LessonKind;
use crate::memory::Origin;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LessonList {
    pub lessons: Vec<Entry>,
    /// The best lessons that lack a word, where the others leave room on the page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub kind: LessonKind,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    pub at: String,
    #[serde(flatten)]
    pub session: Option<SessionId>,
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// For a lesson that was asked for by id, and in a document.
    #[serde(flatten)]
    pub details: Option<Details>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub body: String,
    pub tags: Vec<String>,
    pub related: Vec<String>,
    pub next_steps: Vec<String>,
}

/// The reply to a note.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub id: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}
