//! session-forge: JSON files in one folder of the user's.

use std::path::PathBuf;

use serde_json::Value;

use super::{labelled, lesson, read, text, texts, time};
use crate::extract::notes::LessonKind;
use crate::history::History;
use crate::memory::Lesson;

struct RecordFile {
    name: &'static str,
    /// The list of records; empty where the file is one record.
    list: &'static str,
    kind: LessonKind,
    title: &'static str,
    body: &'static [&'static str],
}

const RECORD_FILES: &[RecordFile] = &[
    RecordFile {
        name: "decisions.json",
        list: "decisions",
        kind: LessonKind::Decision,
        title: "choice",
        body: &["reasoning", "alternatives", "outcome"],
    },
    RecordFile {
        name: "dead-ends.json",
        list: "dead_ends",
        kind: LessonKind::DeadEnd,
        title: "attempted",
        body: &["why_failed", "lesson", "files_involved"],
    },
    RecordFile {
        name: "journal.json",
        list: "sessions",
        kind: LessonKind::Journal,
        title: "session_summary",
        body: &["key_moments", "breakthroughs", "frustrations"],
    },
    RecordFile { name: "profile.json", list: "notes", kind: LessonKind::Journal, title: "content", body: &[] },
    RecordFile {
        name: "sessions/active.json",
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
    for (folder, layout) in
        folders(history).iter().flat_map(|folder| RECORD_FILES.iter().map(move |layout| (folder, layout)))
    {
        let path = folder.join(layout.name);
        let parse = |text: String| {
            serde_json::from_str::<Value>(&text).map_err(|error| history.scan.unreadable(&path, error)).ok()
        };
        let Some(file) = read(&path, history).and_then(parse) else { continue };
        let records = if layout.list.is_empty() {
            std::slice::from_ref(&file)
        } else {
            file[layout.list].as_array().map_or(&[][..], Vec::as_slice)
        };
        for (record, title) in records.iter().filter_map(|record| Some((record, text(&record[layout.title])?))) {
            let stamp = text(&record["timestamp"]).unwrap_or_default();
            lessons.push(Lesson {
                body: labelled(record, layout.body),
                tags: texts(&record["tags"]),
                next_steps: texts(&record["next_steps"]),
                project: text(&record["project"]),
                ..lesson(
                    &["session-forge", layout.name, &stamp, &title],
                    layout.kind,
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
