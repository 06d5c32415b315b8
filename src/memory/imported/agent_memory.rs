//! The Markdown list in which an agent keeps its own memory of a repository. Each item is a lesson.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{lesson, read, time};
use crate::extract::cues;
use crate::extract::notes::LessonKind;
use crate::history::{History, Project};
use crate::memory::Lesson;

fn files_of(history: &History, project: &Project) -> Vec<PathBuf> {
    history
        .settings
        .sources
        .iter()
        .flat_map(|source| source.provider.memory_files(&source.roots, &project.root))
        .collect()
}

pub fn lessons(history: &History, project: &Project, hidden: &[Arc<Project>]) -> Vec<Lesson> {
    // Two projects can share one file, and then it is as private as the more private of them.
    let is_shared = |path: &PathBuf| hidden.iter().any(|hidden| files_of(history, hidden).contains(path));
    let files = files_of(history, project).into_iter().filter(|path| !is_shared(path));
    let mut lessons = Vec::new();
    for (list, path) in files.filter_map(|path| Some((read(&path, history)?, path))) {
        let list = history.settings.redactor.apply(&list);
        let at = time(&Value::Null, &path);
        for item in list.lines().filter_map(item_text) {
            let (title, topic) = without_link(item);
            let body = topic.and_then(|topic| topic_text(&path, topic, history)).unwrap_or_default();
            let kind = if !cues::preferences_in(&title).is_empty() || body.contains("type: feedback") {
                LessonKind::Preference
            } else if !cues::decisions_in(&title).is_empty() {
                LessonKind::Decision
            } else {
                LessonKind::Journal
            };
            lessons.push(Lesson { body, ..lesson(&["memory", &project.name, item], kind, title, at) });
        }
    }
    lessons
}

fn item_text(line: &str) -> Option<&str> {
    let (marker, text) = line.trim().split_once(' ')?;
    let is_number = marker.strip_suffix('.').is_some_and(|number| number.parse::<u32>().is_ok());
    (is_number || matches!(marker, "-" | "*" | "+")).then_some(text.trim())
}

/// The item as plain words, and the file that it links to.
fn without_link(item: &str) -> (String, Option<&str>) {
    let parts = || {
        let (before, rest) = item.split_once('[')?;
        let (label, rest) = rest.split_once("](")?;
        rest.split_once(')').map(|(target, after)| (format!("{before}{label}{after}"), Some(target)))
    };
    parts().unwrap_or_else(|| (item.to_owned(), None))
}

/// Only a Markdown file beside the list is followed.
fn topic_text(list: &Path, topic: &str, history: &History) -> Option<String> {
    let name = topic.trim_start_matches("./");
    let path = list.with_file_name(name);
    if !name.ends_with(".md") || name.contains(['/', '\\', ':']) || path.is_symlink() {
        return None;
    }
    read(&path, history)
}
