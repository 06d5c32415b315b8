//! What went wrong while the history was read, as warnings.

use providers::Tally;

use crate::sentences::Warning;

const MAX_WARNINGS: usize = 20;

/// For an answer: a few, and a pointer to `doctor` for the rest.
pub fn of(tally: &Tally) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if tally.is_stale {
        warnings.push(Warning::DatabaseKeptChanging);
    }
    warnings.extend(unread(tally));
    if !tally.unknown_kinds.is_empty() {
        warnings.push(Warning::UnknownKinds);
    }
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(Warning::More(more));
    }
    warnings
}

/// One for each file that was not read, or not all of it.
pub fn unread(tally: &Tally) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, reason) in &tally.unreadable {
        warnings.push(Warning::Unreadable { path: path.display().to_string(), reason: reason.clone() });
    }
    for ((path, session), &count) in &tally.skipped {
        let path = path.display().to_string();
        if session.is_empty() {
            warnings.push(Warning::SkippedLines { count, path });
        } else {
            warnings.push(Warning::SkippedRows { count, path, session: session.clone() });
        }
    }
    warnings
}
