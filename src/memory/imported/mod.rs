//! Other tools' memory, read as lessons.

mod agent_memory;
mod ledgers;
mod session_forge;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

pub use ledgers::phase;

use super::{Lesson, MAX_TITLE_CHARS, Origin};
use crate::extract::notes::{self, LessonKind, Separators};
use crate::history::{History, Project};
use crate::text::{digest, one_line};

/// What is kept in a project's repository or for it.
pub fn of_project(history: &History, project: &Project, hidden: &[Arc<Project>]) -> Vec<Lesson> {
    let lessons = ledgers::lessons(history, project).into_iter().chain(agent_memory::lessons(history, project, hidden));
    lessons.map(|lesson| finished(Lesson { project: Some(project.root.clone()), ..lesson }, history)).collect()
}

/// What is kept in the user's home. A lesson's project, if it has one, is only a name.
pub fn of_user(history: &History) -> Vec<Lesson> {
    session_forge::lessons(history).into_iter().map(|lesson| finished(lesson, history)).collect()
}

fn finished(mut lesson: Lesson, history: &History) -> Lesson {
    for text in [&mut lesson.title, &mut lesson.body].into_iter().chain(&mut lesson.next_steps).chain(&mut lesson.tags)
    {
        *text = history.settings.redactor.apply(text).into_owned();
    }
    Lesson { title: one_line(&lesson.title, MAX_TITLE_CHARS), ..lesson }
}

/// `identity` is the store's name and whatever it has that will not change about the record.
fn lesson(identity: &[&str], kind: LessonKind, title: String, at: Timestamp) -> Lesson {
    Lesson::new(id(identity), kind, Origin::Imported, title, at)
}

fn id(identity: &[&str]) -> String {
    format!("i-{}", digest(identity, 12))
}

/// A missing file is normal; any other failure is a warning.
fn read(path: &Path, history: &History) -> Option<String> {
    let is_missing = |error: &std::io::Error| {
        matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory)
    };
    match providers::read_small(path) {
        Ok(text) => Some(text),
        Err(error) if is_missing(&error) => None,
        Err(error) => {
            history.scan.unreadable(path, error);
            None
        }
    }
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()).into_iter().collect(),
        _ => notes::list(value, Separators::Lines),
    }
}

fn text(value: &Value) -> Option<String> {
    Some(texts(value).join("; ")).filter(|text| !text.is_empty())
}

/// The fields that are there, one a line, each after its name.
fn labelled(record: &Value, fields: &[&str]) -> String {
    let line = |field: &&str| Some(format!("{}: {}", field.replace('_', " "), text(&record[*field])?));
    fields.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// The record's own time, else the file's.
fn time(value: &Value, file: &Path) -> Timestamp {
    let written = value.as_str().unwrap_or("");
    let without_zone = || {
        Some(
            written.parse::<jiff::civil::DateTime>().ok()?.to_zoned_datetime(jiff::tz::TimeZone::UTC).ok()?.timestamp(),
        )
    };
    let modified = || file.metadata().ok()?.modified().ok()?.try_into().ok();
    written.parse().ok().or_else(without_zone).or_else(modified).unwrap_or_default()
}
