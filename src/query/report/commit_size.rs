//! How much a commit did, by which it is ranked among its neighbours.

use rustc_hash::FxHashSet;

use crate::extract::marks;
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::{Commit, Repository};

const MAX_FILES_READ: usize = 20;
/// So many lines of a document or a setting count as one of code.
const OTHER_LINES_PER_LINE: usize = 4;
/// A lock file or a table of data is long, and little work.
const MAX_OTHER_LINES: usize = 200;

/// In lines of code. Tests count only where it has nothing else, and then as a document does.
/// A line that many files gain, as in a rename or a licence's header, counts once.
pub fn lines(repository: &Repository, commit: &Commit, files: &[String]) -> usize {
    let has_only_tests = files.iter().all(|file| is_test_file(file));
    let counted = files.iter().filter(|file| has_only_tests || !is_test_file(file));
    let is_code = |file: &str| is_source(file) && !has_only_tests;
    let (code, others): (Vec<&String>, Vec<&String>) = counted.partition(|file| is_code(file));
    let (mut added, mut removed) = (0, 0);
    let mut seen = FxHashSet::default();
    for file in code.into_iter().chain(others).take(MAX_FILES_READ) {
        let Ok((old, new)) = repository.versions(commit, file) else { continue };
        let mut changed = marks::of_versions(&old, &new);
        changed.retain(|mark| seen.insert(*mark));
        let gained = changed.iter().filter(|mark| mark.is_added()).count();
        let weighed = |count: usize| {
            if is_code(file) { count } else { count.min(MAX_OTHER_LINES).div_ceil(OTHER_LINES_PER_LINE) }
        };
        added += weighed(gained);
        removed += weighed(changed.len() - gained);
    }
    added.max(removed)
}
