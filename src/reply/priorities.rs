//! What matters most when an answer must shrink. A field has one name in every tool, so one table serves them all.

use super::Keep;

/// A list keeps `weight` items for each level of detail. Those not named here have weight 1 and keep their first.
const LISTS: &[(&str, f64, Keep)] = &[
    ("work", 20.0, Keep::First),
    ("nextSteps", 4.0, Keep::First),
    ("openItems", 2.0, Keep::First),
    ("preferences", 2.0, Keep::First),
    ("todoFinalState", 3.0, Keep::First),
    ("final", 4.0, Keep::First),
    ("todos", 3.0, Keep::First),
    ("sessions", 2.0, Keep::First),
    ("partial", 4.0, Keep::First),
    ("partialDays", 20.0, Keep::Ends),
    ("commits", 1.5, Keep::First),
    ("course", 1.0, Keep::Last),
    ("quotes", 0.25, Keep::First),
    ("followedBy", 0.5, Keep::First),
    ("dedupedRequests", 2.0, Keep::Ends),
    ("requests", 0.75, Keep::Ends),
    ("dedupedSummaries", 0.5, Keep::Last),
    ("decisions", 1.0, Keep::Last),
    ("deadEnds", 0.75, Keep::Last),
    ("errorsWithContext", 0.5, Keep::Last),
    ("openErrors", 0.5, Keep::Last),
    ("classifiedBash", 1.5, Keep::Last),
    ("gitActions", 0.75, Keep::Last),
    ("earlier", 0.5, Keep::First),
    ("created", 1.5, Keep::First),
    ("modified", 1.5, Keep::First),
    ("files", 2.0, Keep::First),
    ("read", 2.0, Keep::First),
    ("subagents", 4.0, Keep::First),
    ("warnings", 2.0, Keep::First),
    ("toolStats", 3.0, Keep::First),
    ("models", 3.0, Keep::First),
    ("unpriced", 3.0, Keep::First),
    ("costByModel", 3.0, Keep::First),
    ("days", 20.0, Keep::Last),
];

/// Objects whose keys are data, and which shrink as lists do.
pub const TABLES: &[&str] = &["toolStats", "models", "unpriced", "costByModel"];

/// Text that gets more or less than the usual room.
const TEXTS: &[(&str, f64)] = &[
    ("plan", 4.0),
    ("body", 4.0),
    ("leftOff", 3.0),
    ("reply", 3.0),
    ("description", 2.0),
    ("purpose", 2.0),
    ("goal", 2.0),
    ("lastRequest", 2.0),
    ("hint", 4.0),
    ("warnings", 3.0),
    ("cmd", 0.4),
    ("gitActions", 0.4),
];

/// Text that is useless once it is cut.
const EXACT: &[&str] = &[
    "sessionId",
    "parentId",
    "forkedFrom",
    "subagents",
    "id",
    "key",
    "related",
    "hash",
    "commit",
    "fingerprint",
    "resumeCommand",
    "project",
    "path",
    "file",
    "directory",
    "created",
    "modified",
    "deleted",
    "read",
    "files",
    "editedSince",
    "editedAfterCommit",
    "resolvedConflicts",
    "relatedFile",
];

const CHARS_PER_LEVEL: f64 = 50.0;
const MIN_TEXT_CHARS: usize = 60;
const MAX_EXACT_CHARS: usize = 400;

/// How many items of a list to keep, and which.
pub fn items(field: &str, level: f64) -> (usize, Keep) {
    let (weight, keep) =
        LISTS.iter().find(|(name, ..)| *name == field).map_or((1.0, Keep::First), |(_, weight, keep)| (*weight, *keep));
    ((weight * level).round() as usize, keep)
}

/// How many characters of a text to keep. Below level 0, nothing is spared.
pub fn characters(field: &str, level: f64) -> usize {
    let weight = TEXTS.iter().find(|(name, _)| *name == field).map_or(1.0, |(_, weight)| *weight);
    let least = if EXACT.contains(&field) && level >= 0.0 { MAX_EXACT_CHARS } else { MIN_TEXT_CHARS };
    least.max((weight * level * CHARS_PER_LEVEL) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_a_field() {
        let lists = LISTS.iter().map(|(name, ..)| name);
        let texts = TEXTS.iter().map(|(name, _)| name);
        for name in lists.chain(texts).chain(TABLES).chain(EXACT) {
            assert!(crate::answer::samples::is_field(name), "{name}");
        }
    }
}
