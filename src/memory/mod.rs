//! Lessons: what is worth remembering, derived from sessions, noted in them, or imported from other tools' files.

mod causes;
mod derived;
mod habits;
pub mod imported;
mod words;

use jiff::Timestamp;

pub use causes::Causes;
pub use derived::{fix_id, lessons_in, may_hold};
pub use habits::Habits;
pub use words::{Mode, Words};

use crate::extract::fixes::Worth;
use crate::extract::notes::LessonKind;
use crate::sentences::{Point, Sentence};
use crate::text::one_line;

const MAX_TITLE_CHARS: usize = 240;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Derived,
    Noted,
    Imported,
}

/// Whether a lesson is listed. Its id finds it in any case, as ids live on in transcripts.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Listed,
    /// An instruction that is listed only if another session has it too.
    IfRepeated,
    Unlisted,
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
    pub standing: Standing,
    /// A handoff also has what does not last.
    pub worth: Worth,
    /// Of a fix, when its cause may have been told.
    repair: Option<causes::Repair>,
    /// Derived lessons of one topic repeat each other, whatever their titles: fixes of one error, for example.
    pub topic: Option<String>,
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
            standing: Standing::Listed,
            worth: Worth::Lasting,
            repair: None,
            topic: None,
            is_tainted: false,
        }
    }

    pub fn is_worth_listing(&self) -> bool {
        self.standing != Standing::Unlisted && self.worth == Worth::Lasting
    }

    fn set_points(&mut self, points: Vec<Point>) {
        let texts: Vec<String> = points.iter().map(Sentence::english).collect();
        self.title = one_line(&texts.join(" · "), MAX_TITLE_CHARS);
        self.body = texts.join("\n");
        self.points = points;
    }
}
