//! Files on disk, set against HEAD.

use std::io;
use std::path::{Component, Path};

use git2::{DiffOptions, Patch};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::{FileState, lossy};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// What a reader found out about the paths it was asked for.
#[derive(Default)]
pub(super) struct Comparison {
    pub in_head: FxHashSet<String>,
    /// What `git status` would list: modified, staged, deleted and untracked files, but no ignored ones.
    pub changed: FxHashSet<String>,
    /// Files of which the other two may be wrong.
    pub unknown: FxHashSet<String>,
}

impl Comparison {
    pub fn state(&self, worktree: &Path, path: &str) -> FileState {
        let on_disk = match worktree.join(path).symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return FileState::Unknown,
            Ok(_) if self.unknown.contains(path) => return FileState::Unknown,
            found => found.is_ok(),
        };
        let is_below = |file: &String| file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
        let changed = self.changed.contains(path) || self.changed.iter().any(is_below);
        match (self.in_head.contains(path), on_disk, changed) {
            (true, _, false) => FileState::Clean,
            (true, false, true) => FileState::Removed,
            (_, _, true) => FileState::Dirty,
            (false, true, false) => FileState::Ignored,
            (false, false, false) => FileState::Absent,
        }
    }
}

/// The path as git spells it, or `None` if it does not name something below the worktree.
pub(super) fn normalize(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for component in Path::new(path).components() {
        match component {
            Component::Normal(name) => names.push(name.to_str()?),
            Component::CurDir => {}
            Component::ParentDir => _ = names.pop()?,
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    (!names.is_empty() && !path.contains('\0')).then(|| names.join("/"))
}

/// Recorded paths have their accents composed, and Linux takes the other spelling for another name.
pub(super) fn as_spelled(worktree: &Path, path: String) -> String {
    if path.is_ascii() || worktree.join(&path).exists() {
        return path;
    }
    let decomposed: String = path.nfd().collect();
    if worktree.join(&decomposed).exists() { decomposed } else { path }
}

/// Reads only regular files of a sane size: a pipe or a device would never end.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("not a regular file of at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    std::fs::read(path)
}

pub(super) fn read_text(path: &Path) -> Option<String> {
    read(path).ok().map(|bytes| lossy(&bytes))
}

/// The number that a line of `working` has in `committed`, or `None` if it is new or edited.
pub(super) fn line_before_edits(committed: &[u8], working: &[u8], line: usize) -> Result<Option<usize>, String> {
    let describe = |error: git2::Error| error.message().to_owned();
    let mut options = DiffOptions::new();
    // A checkout may have converted the line ends.
    options.context_lines(0).force_text(true).ignore_whitespace_eol(true);
    let patch = Patch::from_buffers(committed, None, working, None, Some(&mut options)).map_err(describe)?;
    let mut added = 0;
    let mut removed = 0;
    for index in 0..patch.num_hunks() {
        let (hunk, _) = patch.hunk(index).map_err(describe)?;
        let length = hunk.new_lines() as usize;
        // A pure deletion is numbered by the line before it.
        let start = hunk.new_start() as usize + usize::from(length == 0);
        if line < start {
            break;
        }
        if line < start + length {
            return Ok(None);
        }
        added += length;
        removed += hunk.old_lines() as usize;
    }
    Ok(Some(line + removed - added))
}
