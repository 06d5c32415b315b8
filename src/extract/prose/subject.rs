//! What the subjects of commits say, and which of them are worth a line.

use std::sync::LazyLock;

use regex::Regex;

use super::{content_words, is_talk, pattern, words};

/// A subject made only of these tidies up after the real work.
const UPKEEP_WORDS: &str = "add address addressed addressing apply based better bot bugbot build change changelog changes \
    checkpoint chore ci clean cleanup code coderabbit comment comments commit conflict conflicts copilot cursor doc docs \
    error errors failing failure failures feedback finding findings fix fixed fixes fixing fixup fmt follow-up format \
    formatting go gofmt handle improve improvements issue issues lint linter linting merge minor misc nit nits pr prettier \
    rebase refactor remaining remove resolve review reviews round second simplify small style suggestion suggestions test \
    tests tidy tweak tweaks typo typos update updated updates various warning warnings wip";

/// Without `fix(api):` or `PROJECT:` before it.
pub fn without_label(subject: &str) -> &str {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:(?:feat|fix|docs|chore|test|refactor|perf|style|ci|build|wip)(?:\([^)]*\))?!?|[A-Z]{3,}): +")
    });
    LABEL.find(subject).map_or(subject, |label| &subject[label.end()..])
}

/// False for "fix lint", "address review comments" and "wip", and for a prompt that a tool made the subject.
pub fn is_telling(subject: &str) -> bool {
    let is_temporary = ["fixup!", "squash!", "Merge ", "WIP"].iter().any(|start| subject.starts_with(start));
    let is_one_word = subject.is_ascii() && !subject.contains(' ');
    !is_temporary && !is_one_word && !is_talk(subject) && content_words(without_label(subject), UPKEEP_WORDS) >= 1
}

/// Whether a subject only follows other work up: a review's comments, the changelog.
pub fn follows_up(subject: &str) -> bool {
    let subject = without_label(subject).to_lowercase();
    let starts =
        ["address ", "apply review", "apply suggestion", "fix lint", "fix merge", "fixing merge", "revert", "verify "];
    starts.iter().any(|start| subject.starts_with(start))
        || subject.contains("changelog")
        || subject.contains("review feedback")
}

/// Whether a subject says little that a title does not.
pub fn repeats(subject: &str, title: &str) -> bool {
    let known: Vec<String> = words(title).collect();
    let new: Vec<String> = words(subject).filter(|word| !known.contains(word)).collect();
    content_words(&new.join(" "), UPKEEP_WORDS) * 2 <= content_words(subject, UPKEEP_WORDS)
}

/// The telling subjects, each once: features and fixes first, then tests, documents and chores.
pub fn ranked<'s>(subjects: impl IntoIterator<Item = &'s str>) -> Vec<&'s str> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut telling: Vec<&str> =
        subjects.into_iter().filter(|subject| seen.insert(*subject) && is_telling(subject)).collect();
    telling.sort_by_key(|subject| rank(subject));
    telling
}

fn rank(subject: &str) -> u8 {
    let opens_with = |starts: &[&str]| starts.iter().any(|start| subject.to_lowercase().starts_with(start));
    if follows_up(subject) {
        3
    } else if opens_with(&["docs", "test", "chore", "style", "ci:", "ci(", "wip", "bump "])
        || words(subject).any(|word| word == "tests")
    {
        2
    } else {
        u8::from(!opens_with(&["feat"]))
    }
}
