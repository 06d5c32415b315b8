//! The folders that Claude Code's settings can move.

use std::path::{Path, PathBuf};

use crate::kit::files;
use crate::kit::json::{self, Raw, record};
use crate::paths;

record!(Folders in camelCase { auto_memory_directory, plans_directory });

pub fn memory_folder(root: &Path, project: &str) -> Option<PathBuf> {
    // A repository's shared settings may not choose what is read as memory.
    let folder = first_set(root, project, &["settings.local.json"], |folders| folders.auto_memory_directory)?;
    match folder.strip_prefix("~/") {
        Some(rest) => Some(root.parent()?.join(rest)),
        None => Some(PathBuf::from(folder)).filter(|folder| folder.is_absolute()),
    }
}

/// Normalized.
pub fn plans_folder(root: &Path, project: &str) -> Option<String> {
    let folder =
        first_set(root, project, &["settings.local.json", "settings.json"], |folders| folders.plans_directory)?;
    Some(paths::resolve(project, &folder)).filter(|folder| *folder != paths::normalize(project))
}

/// The project's files come before the person's own.
fn first_set(root: &Path, project: &str, names: &[&str], pick: for<'a> fn(Folders<'a>) -> Raw<'a>) -> Option<String> {
    let is_local = Path::new(project).is_absolute() && !project.starts_with("//") && !project.starts_with(r"\\");
    let in_project = names.iter().filter(|_| is_local).map(|name| Path::new(project).join(".claude").join(name));
    let mut files = in_project.chain([root.join("settings.json")]);
    files.find_map(|file| pick(json::object(&files::read_small(&file).ok()?)?).non_empty())
}
