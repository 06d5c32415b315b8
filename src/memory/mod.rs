//! Lessons: what is worth remembering, derived from sessions, noted in them, or imported from other tools' files.

mod derived;
pub mod imported;
mod words;

use jiff::Timestamp;

pub use derived::{fix_id, lessons_in, may_hold};
pub use words::{Mode, Words};

use crate::extract::notes::LessonKind;
use crate::sentences::Point;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Derived,
    Noted,
    Imported,
}

#[derive(Clone)]
pub struct Lesson {
    pub id: String,
    pub kind: LessonKind,
    pub title: String,
    pub body: String,
    /// What a derived decision, preference or dead end says, for wording in any language.
    pub points: Vec<Point>,
    pub tags: Vec<String>,
    pub related: Vec<String>,
    pub next_steps: Vec<String>,
    /// A folder, or a name where another tool stores no more.
    pub project: Option<String>,
    pub at: Timestamp,
    pub session_id: Option<String>,
    pub origin: Origin,
    /// It came from content outside the team, so it is never put in a hint.
    pub is_tainted: bool,
}

impl Lesson {
    fn new(id: String, kind: LessonKind, origin: Origin, title: String, at: Timestamp) -> Self {
        Self {
            id,
            kind,
            title,
            body: String::new(),
            points: Vec::new(),
            tags: Vec::new(),
            related: Vec::new(),
            next_steps: Vec::new(),
            project: None,
            at,
            session_id: None,
            origin,
            is_tainted: false,
        }
    }
}
