//! session-forge: JSON files in one folder of the user's.

use std::path::PathBuf;

use serde_json::Value;

use super::{labelled, lesson, read, text, texts, time};
use crate::extract::notes::LessonKind;
use crate::history::History;
use crate::memory::Lesson;

struct Shelf {
    file: &'static str,
    /// The list of records; empty where the file is one record.
    list: &'static str,
    kind: LessonKind,
    title: &'static str,
    body: &'static [&'static str],
}

const SHELVES: &[Shelf] = &[
    Shelf {
        file: "decisions.json",
        list: "decisions",
        kind: LessonKind::Decision,
        title: "choice",
        body: &["reasoning", "alternatives", "outcome"],
    },
    Shelf {
        file: "dead-ends.json",
        list: "dead_ends",
        kind: LessonKind::DeadEnd,
        title: "attempted",
        body: &["why_failed", "lesson", "files_involved"],
    },
    Shelf {
        file: "journal.json",
        list: "sessions",
        kind: LessonKind::Journal,
        title: "session_summary",
        body: &["key_moments", "breakthroughs", "frustrations"],
    },
    Shelf { file: "profile.json", list: "notes", kind: LessonKind::Journal, title: "content", body: &[] },
    Shelf {
        file: "sessions/active.json",
        list: "",
        kind: LessonKind::Checkpoint,
        title: "task",
        body: &["intent", "status", "files_touched"],
    },
];

fn folders(history: &History) -> Vec<PathBuf> {
    let settings = &history.settings;
    let on_windows = || {
        settings.variable("APPDATA").filter(|_| cfg!(windows)).map(|folder| PathBuf::from(folder).join("session-forge"))
    };
    match settings.variable("SESSION_FORGE_DIR").map(PathBuf::from).or_else(on_windows) {
        Some(folder) => vec![folder],
        None => settings.homes.iter().map(|home| home.join(".session-forge")).collect(),
    }
}

pub fn lessons(history: &History) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    for (folder, shelf) in folders(history).iter().flat_map(|folder| SHELVES.iter().map(move |shelf| (folder, shelf))) {
        let path = folder.join(shelf.file);
        let parse = |text: String| {
            serde_json::from_str::<Value>(&text).map_err(|error| history.scan.unreadable(&path, error)).ok()
        };
        let Some(file) = read(&path, history).and_then(parse) else { continue };
        let records = if shelf.list.is_empty() {
            std::slice::from_ref(&file)
        } else {
            file[shelf.list].as_array().map_or(&[][..], Vec::as_slice)
        };
        for (record, title) in records.iter().filter_map(|record| Some((record, text(&record[shelf.title])?))) {
            let stamp = text(&record["timestamp"]).unwrap_or_default();
            lessons.push(Lesson {
                body: labelled(record, shelf.body),
                tags: texts(&record["tags"]),
                next_steps: texts(&record["next_steps"]),
                project: text(&record["project"]),
                ..lesson(
                    &["session-forge", shelf.file, &stamp, &title],
                    shelf.kind,
                    title.clone(),
                    time(&record["timestamp"], &path),
                )
            });
        }
        for (name, value) in
            file["preferences"].as_object().into_iter().flatten().filter_map(|(name, value)| Some((name, text(value)?)))
        {
            lessons.push(lesson(
                &["session-forge", "preference", name],
                LessonKind::Preference,
                format!("{name}: {value}"),
                time(&Value::Null, &path),
            ));
        }
    }
    lessons
}
