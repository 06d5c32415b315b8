//! Notes: calls of `record_note`, read back from the transcripts that hold them.

use providers::{Action, Call};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::own;
use crate::text::{Redactor, digest};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonKind {
    Decision,
    DeadEnd,
    Fix,
    Preference,
    Journal,
    Checkpoint,
}

impl LessonKind {
    pub const NAMES: &[&str] = &["decision", "dead_end", "fix", "preference", "journal", "checkpoint"];
    const ALL: [Self; 6] =
        [Self::Decision, Self::DeadEnd, Self::Fix, Self::Preference, Self::Journal, Self::Checkpoint];

    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace(['-', ' '], "_");
        Self::NAMES.iter().position(|known| *known == name).map(|place| Self::ALL[place])
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone)]
pub struct Note {
    pub id: String,
    pub kind: LessonKind,
    pub title: String,
    pub body: String,
    pub tags: Vec<String>,
    pub next_steps: Vec<String>,
    pub related: Vec<String>,
    pub retracts: Option<String>,
}

impl Note {
    /// Both the tool and the reader of transcripts come through here, so they agree on what a note is and on its id.
    pub fn from_arguments(arguments: &Value) -> Option<Self> {
        let text = |name: &str| scalar(&arguments[name]);
        let note = Self {
            id: String::new(),
            kind: LessonKind::named(&text("kind")?)?,
            title: text("title")?,
            body: text("body").unwrap_or_default(),
            tags: list(&arguments["tags"], Separators::LinesAndCommas),
            next_steps: list(&arguments["next_steps"], Separators::Lines),
            related: list(&arguments["related"], Separators::LinesAndCommas),
            retracts: text("retracts"),
        };
        Some(Self { id: note.hash(), ..note })
    }

    /// A call that we refused, or that the person did not allow, recorded nothing.
    pub fn recorded_by(call: &Call) -> Option<Self> {
        let Action::Other { arguments } = call.action else { return None };
        let is_recorded = own::is_tool(call.tool, own::NOTE_TOOL) && call.may_have_succeeded();
        // Some versions of Codex drop the error flag, and then only the reply tells.
        if !is_recorded || call.output.get().contains(REFUSAL) {
            return None;
        }
        Self::from_arguments(&serde_json::from_str(arguments).ok()?)
    }

    pub fn redacted(mut self, redactor: Redactor) -> Self {
        for text in [&mut self.title, &mut self.body].into_iter().chain(&mut self.tags).chain(&mut self.next_steps) {
            *text = redactor.apply(text).into_owned();
        }
        self
    }

    /// Ids live on in transcripts: this must give the same for the same arguments in every release.
    fn hash(&self) -> String {
        let lists = [&self.tags, &self.next_steps, &self.related].map(|list| list.join("\0"));
        let retracts = self.retracts.as_deref().unwrap_or("");
        format!(
            "n-{}",
            digest(&[self.kind.name(), &self.title, &self.body, &lists[0], &lists[1], &lists[2], retracts], 12)
        )
    }
}

/// Opens our reply to a note with bad arguments.
pub const REFUSAL: &str = "The note was not recorded.";

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// What stands between the items of a list that comes as one string.
#[derive(Clone, Copy)]
pub enum Separators {
    Lines,
    LinesAndCommas,
}

/// A list, also when a client sends it as JSON in a string, or as one string.
pub fn list(value: &Value, separators: Separators) -> Vec<String> {
    let separators: &[char] = match separators {
        Separators::Lines => &['\n'],
        Separators::LinesAndCommas => &['\n', ','],
    };
    let items = match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => {
            serde_json::from_str(text).unwrap_or_else(|_| text.split(separators).map(Value::from).collect())
        }
        other => vec![other.clone()],
    };
    items.iter().filter_map(scalar).collect()
}
