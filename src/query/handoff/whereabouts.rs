//! What became of a session's lines, where no one commit holds its edits.

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::marks::{self, Mark};
use crate::git::{Commit, Repository};
use crate::query::edit_evidence::MAX_WAIT;

const MAX_COMMITS_OPENED: usize = 150;
/// An amended or rebased commit keeps a date from before the edits that it took in.
const MAX_AMENDED_AGE: SignedDuration = SignedDuration::from_hours(24);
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

/// `written` has the session's lines for each file of the repository; `edited` is when it first and last edited.
pub fn of(
    repository: &Repository,
    written: &FxHashMap<&str, FxHashSet<Mark>>,
    edited: (Timestamp, Timestamp),
) -> Whereabouts {
    let total: usize = written.values().map(FxHashSet::len).sum();
    let Some(mut candidates) = candidates(repository, edited).filter(|_| total > 0) else {
        return Whereabouts::Unknown;
    };
    let identity = repository.identity();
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
    let count_in_checkout = |(path, lines): (&&str, &FxHashSet<Mark>)| {
        marks::of_versions(&[], &repository.working_file(path).unwrap_or_default()).intersection(lines).count()
    };
    let in_checkout: usize = written.iter().map(count_in_checkout).sum();
    let is_missing = total > FEW_LINES && found.len() * SHARE_BY_CHANCE <= total && in_checkout * 2 < total;
    if is_missing && candidates.len() <= MAX_COMMITS_OPENED { Whereabouts::NotFound } else { Whereabouts::Unknown }
}

/// Oldest first.
fn candidates(repository: &Repository, (first_edit, last_edit): (Timestamp, Timestamp)) -> Option<Vec<Commit>> {
    let (since, until) = (first_edit.checked_sub(MAX_AMENDED_AGE).ok()?, last_edit.checked_add(MAX_WAIT).ok()?);
    let mut commits = repository.commits(Some(since), Some(until)).ok()?;
    commits.retain(|commit| commit.committed >= first_edit && !commit.is_merge());
    commits.reverse();
    Some(commits)
}
