//! Forgelore and AppLedger: Markdown records with YAML front matter, committed in a repository.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{id, labelled, lesson, read, text, texts, time};
use crate::extract::notes::LessonKind;
use crate::history::{History, Project};
use crate::memory::Lesson;

const FORGELORE_FOLDERS: &[&str] = &[".forgelore/records", ".forgelore/local"];
const FORGELORE_KINDS: &[(&str, LessonKind)] = &[
    ("fix", LessonKind::Fix),
    ("dead_end", LessonKind::DeadEnd),
    ("decision", LessonKind::Decision),
    ("command", LessonKind::Journal),
    ("note", LessonKind::Journal),
];
/// With the fields of `data` that make the body.
const APPLEDGER_KINDS: &[(&str, LessonKind, &[&str])] = &[
    ("decision", LessonKind::Decision, &["choice", "rationale", "alternatives"]),
    ("session", LessonKind::Checkpoint, &["accomplished", "left_off"]),
    ("lesson", LessonKind::Fix, &["problem", "resolution"]),
];

struct Record {
    path: PathBuf,
    front: Value,
    body: String,
}

/// `None` for a folder that is on another machine or on a network share.
fn checkout(project: &Project) -> Option<&Path> {
    [&project.checkout, &project.root]
        .into_iter()
        .filter(|folder| !folder.starts_with("//"))
        .map(Path::new)
        .find(|folder| folder.is_absolute() && folder.is_dir())
}

pub fn lessons(history: &History, project: &Project) -> Vec<Lesson> {
    let Some(checkout) = checkout(project) else { return Vec::new() };
    let forgelore = FORGELORE_FOLDERS.iter().flat_map(|folder| records(checkout, folder, 1, history));
    let appledger = records(checkout, "appledger/records", 2, history);
    let forgelore = forgelore.filter_map(|record| of_forgelore(record, &project.name));
    forgelore.chain(appledger.into_iter().filter_map(|record| of_appledger(record, &project.name))).collect()
}

/// AppLedger's name for the stage that the project is in.
pub fn phase(history: &History, project: &Project) -> Option<String> {
    let checkout = checkout(project)?;
    let path = checkout.join("appledger/profiles/forgetrail.yaml");
    let profile = yaml(&read_inside(checkout, &path, history)?, &path, history)?;
    let fields = [&profile, &profile["data"]].into_iter().find(|fields| !fields["phase"].is_null())?;
    let phase = text(&fields["phase"])?;
    Some(text(&fields["status"]).map_or_else(|| phase.clone(), |status| format!("{phase} ({status})")))
}

/// A repository is foreign too: a link in it must not lead us to a file outside it.
fn read_inside(checkout: &Path, path: &Path, history: &History) -> Option<String> {
    if !path.canonicalize().ok()?.starts_with(checkout.canonicalize().ok()?) {
        return None;
    }
    read(path, history)
}

fn yaml(text: &str, path: &Path, history: &History) -> Option<Value> {
    // The parser's own message quotes the file, which may hold anything.
    let parsed = serde_saphyr::from_str::<Value>(text).ok().filter(Value::is_object);
    if parsed.is_none() {
        history.scan.unreadable(path, "its YAML is missing or cannot be parsed");
    }
    parsed
}

fn records(checkout: &Path, folder: &str, depth: usize, history: &History) -> Vec<Record> {
    let mut paths = providers::list_files(&checkout.join(folder), depth, ".md", &history.scan);
    paths.retain(|path| path.file_name().is_some_and(|name| !name.eq_ignore_ascii_case("README.md")));
    let record = |path: PathBuf| {
        let whole = read_inside(checkout, &path, history)?.replace("\r\n", "\n");
        let (front, body) =
            whole.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---")).unwrap_or_default();
        Some(Record { front: yaml(front, &path, history)?, body: body.trim().to_owned(), path })
    };
    paths.into_iter().filter_map(record).collect()
}

impl Record {
    fn own_id(&self) -> String {
        text(&self.front["id"])
            .unwrap_or_else(|| self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
    }
}

fn of_forgelore(record: Record, project: &str) -> Option<Lesson> {
    let front = &record.front;
    let (_, kind) = FORGELORE_KINDS
        .iter()
        .find(|(name, _)| front["type"] == *name)
        .filter(|_| text(&front["superseded_by"]).is_none())?;
    Some(Lesson {
        body: record.body.clone(),
        tags: texts(&front["tags"]),
        related: texts(&front["related"]).iter().map(|other| id(&["forgelore", project, other])).collect(),
        is_tainted: !front["tainted"].is_null() && front["tainted"] != false,
        ..lesson(
            &["forgelore", project, &record.own_id()],
            *kind,
            text(&front["title"])?,
            time(&front["created"], &record.path),
        )
    })
}

fn of_appledger(record: Record, project: &str) -> Option<Lesson> {
    let front = &record.front;
    let is_active = text(&front["record_status"]).is_none_or(|status| status == "active");
    let (_, kind, fields) = APPLEDGER_KINDS.iter().find(|(name, ..)| front["kind"] == *name).filter(|_| is_active)?;
    Some(Lesson {
        body: [labelled(&front["data"], fields), labelled(front, fields), record.body.clone()]
            .join("\n")
            .trim()
            .to_owned(),
        tags: texts(&front["tags"]),
        next_steps: texts(&front["data"]["next_steps"]),
        ..lesson(
            &["appledger", project, &record.own_id()],
            *kind,
            text(&front["title"])?,
            time(&front["created_at"], &record.path),
        )
    })
}
