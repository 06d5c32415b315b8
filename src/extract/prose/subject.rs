//! What the subjects of commits say, and which of them are worth a line.

use std::sync::LazyLock;

use providers::Order;
use regex::Regex;

use super::{content_words, is_talk, pattern, words};

/// A subject made only of these tidies up after the real work.
const UPKEEP_WORDS: &str = "add address addressed addressing apply based better bot bugbot build change changelog changes \
    checkpoint chore ci clean cleanup code coderabbit comment comments commit compilation conflict conflicts copilot cursor doc docs \
    error errors everything failing failure failures feedback finding findings fix fixed fixes fixing fixup fmt follow-up format \
    formatting go gofmt handle improve improvements issue issues lint linter linting lints make merge minor misc nit nits pr prettier \
    rebase refactor remaining remove resolve review reviews round second simplify small style suggestion suggestions test \
    tests tidy tweak tweaks typo typos update updated updates various warning warnings wip work working works";

/// A subject that opens so thinks aloud.
const MUSINGS: &[&str] = &["broken", "how ", "what if", "why "];
/// One that opens so saves work that is under way.
const HALF_DONE: &[&str] = &["not working", "trying ", "temp ", "tmp ", "wip ", "wip:"];
const MIN_TITLE_WORDS: usize = 5;
/// Words that begin with the same letters are taken for forms of one word.
const STEM_CHARS: usize = 5;

/// Without `fix(api):` or `PROJECT:` before it.
pub fn without_label(subject: &str) -> &str {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:(?:feat|fix|docs|chore|test|refactor|perf|style|ci|build|wip)(?:\([^)]*\))?!?|[A-Z]{3,}): +")
    });
    LABEL.find(subject).map_or(subject, |label| &subject[label.end()..])
}

/// Also without the part of the code that it names first, as in `auth: `.
pub fn without_scope(subject: &str) -> &str {
    static SCOPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[a-z0-9_/.-]+(?:, [a-z0-9_/.-]+)*: +"));
    let subject = without_label(subject);
    SCOPE.find(subject).map_or(subject, |scope| &subject[scope.end()..])
}

/// False for "fix lint", "address review comments" and "wip", and for a prompt that a tool made the subject.
pub fn is_telling(subject: &str) -> bool {
    let is_temporary = is_half_done(subject)
        || ["fixup!", "squash!", "Merge "].iter().any(|start| subject.starts_with(start))
        || MUSINGS.iter().any(|start| subject.to_lowercase().starts_with(start));
    let is_one_word = subject.is_ascii() && !subject.contains(' ');
    // What a forge's editor proposes.
    let is_default = subject.strip_prefix("Update ").is_some_and(|file| file.contains('.') && !file.contains(' '));
    let says_something = content_words(without_scope(subject), UPKEEP_WORDS) >= 1;
    !is_temporary && !is_one_word && !is_default && !is_talk(subject) && says_something
}

pub fn is_half_done(subject: &str) -> bool {
    subject.starts_with("WIP") || HALF_DONE.iter().any(|start| subject.to_lowercase().starts_with(start))
}

/// Whether a subject only follows other work up: a review's comments, the changelog.
pub fn follows_up(subject: &str) -> bool {
    let subject = without_scope(subject).to_lowercase();
    let starts =
        ["address ", "apply review", "apply suggestion", "fix lint", "fix merge", "fixing merge", "revert", "verify "];
    starts.iter().any(|start| subject.starts_with(start))
        || subject.contains("changelog")
        || subject.contains("review feedback")
}

/// Whether a subject could stand for a piece of work.
pub fn names_work(subject: &str) -> bool {
    is_telling(subject) && !follows_up(subject)
}

/// Of a session's only commit, even "Address the review of the cart" says more than a guess would.
pub fn can_be_a_title(subject: &str) -> bool {
    is_telling(subject) || (words(subject).count() >= MIN_TITLE_WORDS && !is_talk(subject))
}

/// Whether a subject says little that a title does not.
pub fn repeats(subject: &str, title: &str) -> bool {
    let known: Vec<String> = words(title).collect();
    let new: Vec<String> = words(subject).filter(|word| !known.contains(word)).collect();
    content_words(&new.join(" "), UPKEEP_WORDS) * 2 <= content_words(subject, UPKEEP_WORDS)
}

/// Whether a subject has all that a title of several words names.
pub fn restates(subject: &str, title: &str) -> bool {
    let known: Vec<String> = words(subject).collect();
    content_words(title, UPKEEP_WORDS) >= 3 && words(title).all(|word| known.contains(&word))
}

/// Whether two texts name any one thing in common.
pub fn overlap(first: &str, second: &str) -> bool {
    let stem = |word: String| word.trim_end_matches('s').chars().take(STEM_CHARS).collect::<String>();
    let known: Vec<String> = words(first).map(stem).collect();
    words(second).filter(|word| content_words(word, UPKEEP_WORDS) > 0).any(|word| known.contains(&stem(word)))
}

/// What kind of change a subject or a title tells of, the most notable first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Feature,
    Other,
    Upkeep,
    FollowUp,
}

pub fn kind(subject: &str) -> Kind {
    let lower = subject.to_lowercase();
    let opens_with = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
    let is_upkeep = opens_with(&["docs", "test", "chore", "style", "ci:", "ci(", "fix(ci)", "wip", "bump "]);
    let version =
        lower.strip_prefix("release ").map(|rest| rest.trim_start_matches("version ").trim_start_matches('v'));
    let is_a_release = version.is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()));
    if follows_up(subject) {
        Kind::FollowUp
    } else if opens_with(&["feat"]) || is_a_release {
        Kind::Feature
    } else if is_upkeep || (words(subject).any(|word| word == "tests") && !lower.contains(" and ")) {
        Kind::Upkeep
    } else {
        Kind::Other
    }
}

/// The telling subjects, each once: features and fixes first, then tests, documents and chores.
pub fn ranked<'s>(subjects: impl IntoIterator<Item = &'s str>) -> Vec<&'s str> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut telling: Vec<&str> =
        subjects.into_iter().filter(|subject| seen.insert(*subject) && is_telling(subject)).collect();
    telling.order_by_key(|subject| kind(subject));
    telling
}
