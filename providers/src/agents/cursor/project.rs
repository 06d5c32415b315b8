//! The folder that a slug stands for. No line of a transcript names it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::paths;

/// A path's letters and digits, with one `-` for each run of anything else.
fn slug(path: &str) -> String {
    path.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The folder above a file that has this slug.
pub fn above(file: &str, wanted: &str) -> Option<String> {
    paths::ancestors(file).find(|folder| slug(folder).eq_ignore_ascii_case(wanted.trim_matches('-'))).map(str::to_owned)
}

/// The folder on this machine that has the slug or, failing that, the likeliest spelling.
pub fn guess(wanted: &str) -> String {
    let wanted = slug(wanted);
    let (root, rest) = match wanted.split_once('-') {
        Some((drive, rest)) if drive.len() == 1 && cfg!(windows) => (format!("{drive}:/"), rest),
        _ => ("/".to_owned(), &*wanted),
    };
    match below(Path::new(&root), rest) {
        Some(folder) => folder.to_string_lossy().into_owned(),
        None => root + &rest.replace('-', "/"),
    }
}

fn below(folder: &Path, rest: &str) -> Option<PathBuf> {
    if rest.is_empty() {
        return Some(folder.to_owned());
    }
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let name = slug(&entry.file_name().to_string_lossy());
        let after = rest.strip_prefix(&name).filter(|after| after.is_empty() || after.starts_with('-'))?;
        if entry.path().is_dir() { below(&entry.path(), after.trim_start_matches('-')) } else { None }
    })
}
