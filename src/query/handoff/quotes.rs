//! What a commit without a message says of itself, in the comments and the documents that it added.
//!
//! Unlike a reply, these are from the work as it was committed, and not from a turn that was later undone.

use providers::Order;
use rustc_hash::FxHashSet;

use crate::answer::handoff::Quote;
use crate::extract::prose::{self, comments};
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::{Commit, Repository};
use crate::text::Redactor;

const MAX_FILES_READ: usize = 20;
/// A larger file was generated.
const MAX_FILE_BYTES: usize = 300_000;
/// For the first quote, and for the second and last.
const MIN_WEIGHTS: [f64; 2] = [4.5, 7.0];
/// The opening of a new file tells of the whole.
const WEIGHT_OF_AN_OPENING: f64 = 4.0;

struct Version<'f> {
    path: &'f str,
    old: String,
    new: String,
}

/// The most telling first. `files` are those that the session edited; `asked` is what its requests name.
pub fn of(
    repository: &Repository,
    commit: &Commit,
    files: &[&str],
    asked: &FxHashSet<String>,
    redactor: Redactor,
) -> Vec<Quote> {
    let read = |path| {
        let (old, new) = repository.versions(commit, path).ok().filter(|(_, new)| new.len() <= MAX_FILE_BYTES)?;
        let text = |bytes: &[u8]| redactor.apply(&providers::decode(bytes)).into_owned();
        Some(Version { path, old: text(&old), new: text(&new) })
    };
    let readable =
        files.iter().copied().filter(|path| (is_source(path) || path.ends_with(".md")) && !is_test_file(path));
    let versions: Vec<Version> = readable.take(MAX_FILES_READ).filter_map(read).collect();
    let old_lines: FxHashSet<&str> = versions.iter().flat_map(|version| version.old.lines()).map(str::trim).collect();
    let mut weighed: Vec<(f64, Quote)> = Vec::new();
    for version in &versions {
        for comment in passages(version, &old_lines) {
            let weight = comments::weight(&comment.text, &commit.subject, asked)
                + if comment.opens_its_file && version.old.is_empty() { WEIGHT_OF_AN_OPENING } else { 0.0 };
            weighed.push((weight, Quote { path: version.path.to_owned(), text: comment.text }));
        }
    }
    weighed.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<Quote> = Vec::new();
    for (weight, quote) in weighed {
        let is_telling = MIN_WEIGHTS.get(chosen.len()).is_some_and(|least| weight >= *least);
        if is_telling && !chosen.iter().any(|better| comments::repeats(&quote.text, &better.text)) {
            chosen.push(quote);
        }
    }
    chosen
}

fn passages(version: &Version, old_lines: &FxHashSet<&str>) -> Vec<comments::Comment> {
    if is_source(version.path) {
        return comments::added(version.path, &version.new, old_lines);
    }
    let is_new = version.old.is_empty() && !version.new.lines().next().is_some_and(|first| old_lines.contains(first));
    let opening = prose::document_purpose(&version.new).filter(|_| is_new);
    Vec::from_iter(opening.map(|text| comments::Comment { text, opens_its_file: true }))
}
