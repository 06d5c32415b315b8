//! Claude Desktop's Cowork, which runs Claude Code with a store of its own for each task:
//! `ACCOUNT/ORGANISATION/local_ID/.claude/`, with the task's record beside it in `local_ID.json`.

use std::path::{Path, PathBuf};

use crate::kit::files;
use crate::kit::json::{self, record};
use crate::{Scan, Variables};

const ROOT_NAME: &str = "local-agent-mode-sessions";

record!(TaskRecord in camelCase { title, user_selected_folders });

pub struct Task {
    pub title: Option<String>,
    /// The first folder that the person gave it. Its transcript names only a folder of Cowork's own.
    pub folder: Option<String>,
}

/// Those that exist.
pub fn roots(home: &Path, variables: Variables) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = files::application_folders(home, variables).into_iter();
    folders.map(|folder| folder.join("Claude").join(ROOT_NAME)).filter(|root| root.is_dir())
}

/// The folders that hold a `projects/`: each task's below a root of Cowork's, and otherwise the root itself.
pub fn stores(root: &Path, scan: &Scan) -> Vec<PathBuf> {
    if !root.ends_with(ROOT_NAME) {
        return vec![root.to_owned()];
    }
    let inside = |folder: PathBuf| files::list_folders(&folder, scan);
    let tasks = inside(root.to_owned()).into_iter().flat_map(inside).flat_map(inside);
    tasks.filter(|folder| files::stem(folder).starts_with("local_")).map(|task| task.join(".claude")).collect()
}

/// The task's folder, for a transcript of Cowork's.
pub fn task_folder(transcript: &Path) -> Option<&Path> {
    transcript.ancestors().find(|folder| folder.ancestors().nth(3).is_some_and(|root| root.ends_with(ROOT_NAME)))
}

pub fn task(transcript: &Path) -> Option<Task> {
    let text = files::read_small(&task_folder(transcript)?.with_extension("json")).unwrap_or_default();
    let record: TaskRecord = json::object(&text).unwrap_or_default();
    let folder = record.user_selected_folders.items().first().and_then(|folder| folder.non_empty());
    Some(Task { title: record.title.non_empty(), folder })
}
