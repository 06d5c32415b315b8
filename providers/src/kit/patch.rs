//! The `*** Begin Patch` format that GPT models write, in whichever agent.

use crate::{Change, ChangeKind, Diff, Text, paths};

const HEADERS: &[(&str, ChangeKind)] = &[
    ("*** Add File: ", ChangeKind::Created),
    ("*** Update File: ", ChangeKind::Modified),
    ("*** Delete File: ", ChangeKind::Deleted),
];

/// The changes that a patch asks for. A move is a deletion and a creation.
pub fn changes<'a>(patch: &'a str, folder: &str) -> Vec<Change<'a>> {
    let mut changes: Vec<Change> = Vec::new();
    let starts: Vec<usize> = memchr::memmem::find_iter(patch.as_bytes(), "\n*** ").map(|at| at + 1).collect();
    for (number, &start) in starts.iter().enumerate() {
        let section = &patch[start..starts.get(number + 1).copied().unwrap_or(patch.len())];
        let (header, body) = section.split_once('\n').unwrap_or((section, ""));
        let change = |path: &str, kind| {
            let diff = if kind == ChangeKind::Deleted { Diff::default() } else { Diff::unified(Text::plain(body)) };
            Change { path: paths::resolve(folder, path.trim()), kind, diff }
        };
        if let Some((path, kind)) = HEADERS.iter().find_map(|(start, kind)| Some((header.strip_prefix(start)?, *kind)))
        {
            changes.push(change(path, kind));
        } else if let Some(target) = header.strip_prefix("*** Move to: ")
            && let Some(source) = changes.last_mut()
        {
            source.kind = ChangeKind::Deleted;
            source.diff = Diff::default();
            changes.push(change(target, ChangeKind::Created));
        }
    }
    changes
}
