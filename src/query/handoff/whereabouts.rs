//! What became of a session's lines, where no one commit holds its edits.

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::MAX_AMENDED_AGE;
use crate::extract::marks::{self, Mark};
use crate::git::{Commit, Identity, Repository};
use crate::query::edit_evidence::MAX_WAIT;

const MAX_COMMITS_OPENED: usize = 150;
const MAX_FILES_READ: usize = 200;
/// So few lines may be the same in another's work by chance, or all be wrapped anew by a formatter.
const FEW_LINES: usize = 3;
/// One line in this many may turn up in other work, though the session's was dropped.
const SHARE_BY_CHANCE: usize = 4;

pub enum Whereabouts {
    /// With this commit, git had most of them.
    Committed(Box<Commit>),
    /// No commit of the next days has them, nor has the checkout.
    NotFound,
    Unknown,
}

/// `written` has the session's lines for each file that it touched; `edited` is when it first and last edited.
pub fn of(
    repository: &Repository,
    identity: &Identity,
    written: &FxHashMap<&str, FxHashSet<Mark>>,
    edited: (Timestamp, Timestamp),
) -> Whereabouts {
    let total: usize = written.values().map(FxHashSet::len).sum();
    if total == 0 {
        return Whereabouts::Unknown;
    }
    let Some(mut candidates) = candidates(repository, edited) else { return Whereabouts::Unknown };
    if candidates.len() > MAX_COMMITS_OPENED {
        candidates.retain(|commit| identity.owns(commit));
    }
    let mut found: FxHashSet<(&str, Mark)> = FxHashSet::default();
    for commit in candidates.iter().take(MAX_COMMITS_OPENED) {
        for file in repository.files(&commit.hash).unwrap_or_default() {
            let Some((path, lines)) = written.get_key_value(file.as_str()) else { continue };
            // A partial clone may not hold the file.
            let Ok((old, new)) = repository.versions(commit, path) else { return Whereabouts::Unknown };
            found.extend(marks::of_versions(&old, &new).intersection(lines).map(|line| (*path, *line)));
        }
        if found.len() * 2 > total {
            let is_sure = total > FEW_LINES || identity.owns(commit);
            return if is_sure { Whereabouts::Committed(Box::new(commit.clone())) } else { Whereabouts::Unknown };
        }
    }
    let lines: FxHashSet<Mark> = written.values().flatten().copied().collect();
    let on_disk = written.keys().filter_map(|path| repository.working_file(path));
    let in_checkout: FxHashSet<Mark> =
        on_disk.flat_map(|content| &marks::of_versions(&[], &content) & &lines).collect();
    let is_missing = total > FEW_LINES
        && found.len() * SHARE_BY_CHANCE <= total
        && in_checkout.len() * 2 < lines.len()
        && candidates.len() <= MAX_COMMITS_OPENED
        && !are_in_a_renamed_file(repository, identity, &candidates, &lines);
    if is_missing { Whereabouts::NotFound } else { Whereabouts::Unknown }
}

/// Whether the new files of the person's next commits have many of these lines.
fn are_in_a_renamed_file(
    repository: &Repository,
    identity: &Identity,
    commits: &[Commit],
    lines: &FxHashSet<Mark>,
) -> bool {
    let files = commits.iter().filter(|commit| identity.owns(commit)).flat_map(|commit| {
        repository.files(&commit.hash).unwrap_or_default().into_iter().map(move |file| (commit, file))
    });
    let versions = files.take(MAX_FILES_READ).filter_map(|(commit, file)| repository.versions(commit, &file).ok());
    let new_files = versions.filter(|(old, _)| old.is_empty());
    let found: FxHashSet<Mark> = new_files.flat_map(|(_, new)| &marks::of_versions(&[], &new) & lines).collect();
    found.len() * 2 > lines.len()
}

/// Oldest first.
fn candidates(repository: &Repository, (first_edit, last_edit): (Timestamp, Timestamp)) -> Option<Vec<Commit>> {
    let (since, until) = (first_edit.checked_sub(MAX_AMENDED_AGE).ok()?, last_edit.checked_add(MAX_WAIT).ok()?);
    let mut commits = repository.commits(Some(since), Some(until)).ok()?;
    commits.retain(|commit| commit.committed >= first_edit && !commit.is_merge());
    commits.reverse();
    Some(commits)
}
