//! What the subjects of commits say, and which of them are worth a line.

use std::sync::LazyLock;

use providers::Order;
use regex::Regex;

use super::{content_words, has_any, is_talk, opens_with, pattern, request, words};
use crate::shell::is_among;

/// A subject made only of these tidies up after the real work.
const UPKEEP_WORDS: &str = "add address addressed addressing apply based better bot bugbot build change changelog changes \
    checkpoint chore ci clean cleanup code coderabbit comment comments commit compilation conflict conflicts copilot cursor doc docs \
    error errors everything everywhere failing failure failures feedback finding findings fix fixed fixes fixing fixup fmt follow-up format \
    formatting function go gofmt handle helper improve improvements integration issue issues lint linter linting lints make merge minor misc name nit nits places pr prettier \
    readme rebase refactor remaining remove resolve review reviews round second simplify small spots style suggestion suggestions test \
    tests tidy tweak tweaks typo typos unit update updated updates use various warning warnings wip work working works";

/// A subject that opens so thinks aloud.
const MUSINGS: &[&str] = &["broken", "how ", "what if", "why ", "thinking "];
/// One that opens with such a word goes on from the commit before it, and says nothing alone.
const LEANING_WORDS: &str = "actually also and another but even just more need needs none now slightly still";
const VAGUE_WORDS: &str = "better bug bugs cleanup handling improve improved improvements issues more various";
const REVIEW_PHRASES: &[&str] = &[
    "after review",
    "per review",
    "pr feedback",
    "request feedback",
    "review comments",
    "review feedback",
    "review follow-up",
];
/// Beside a version's number, these make a release.
const RELEASE_WORDS: &str = "bump changelog chore for go main prepare release to update updates version";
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
    let is_by_a_tool = is_default || is_generated(subject);
    is_release(subject)
        || (!is_temporary && !is_one_word && !is_by_a_tool && !is_talk(subject) && stands_alone(subject))
}

/// "Better coupon handling" names a topic, and not what is different.
pub fn is_vague(subject: &str) -> bool {
    has_any(subject, VAGUE_WORDS)
}

/// It is vague, or names no more than one or two things.
pub fn says_little(subject: &str) -> bool {
    is_vague(subject) || !is_telling(subject) || content_words(without_scope(subject), UPKEEP_WORDS) <= 2
}

/// Tools that commit for an agent give the id of its call, or the opening of a command's template.
pub fn is_generated(subject: &str) -> bool {
    subject.contains("(toolu_") || subject.starts_with('<') || subject.starts_with("This session is being continued")
}

/// "Add coupons" does; "Coupon improvements" and "Even more coupons" do not.
fn stands_alone(subject: &str) -> bool {
    let told = without_scope(subject);
    let leans = opens_with(told, LEANING_WORDS) || told.trim_end_matches('.').ends_with(" too");
    let is_a_label = subject.is_ascii() && words(subject).count() <= 2 && !request::opens_with_a_task(told);
    !leans && content_words(told, UPKEEP_WORDS) >= if is_a_label { 2 } else { 1 }
}

/// "v1.2.0", "Release 1.2" or "Changelog for 1.2.0".
fn is_release(subject: &str) -> bool {
    let is_version = |word: &str| {
        word.contains('.') && word.trim_start_matches('v').split('.').all(|part| part.parse::<u32>().is_ok())
    };
    let mut others = words(subject).filter(|word| !is_among(word, RELEASE_WORDS));
    others.next().is_some_and(|word| is_version(&word)) && others.next().is_none()
}

/// "Initial commit" and "first version" do not say of what.
pub fn only_begins(subject: &str) -> bool {
    let told: Vec<String> = words(without_scope(subject)).collect();
    matches!(&told[..], [first, second] if is_among(first, "initial first") && is_among(second, "commit version implementation import draft"))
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
        || (subject.contains("changelog") && !is_release(&subject))
        || REVIEW_PHRASES.iter().any(|phrase| subject.contains(phrase))
}

/// Whether a subject could stand for a piece of work.
pub fn names_work(subject: &str) -> bool {
    is_telling(subject) && !follows_up(subject)
}

/// Of a session's only commit, even "Address the review of the cart" says more than a guess would.
pub fn can_be_a_title(subject: &str) -> bool {
    let is_written_for_others = !is_talk(subject) && !is_half_done(subject) && !is_generated(subject);
    is_telling(subject) || (words(subject).count() >= MIN_TITLE_WORDS && is_written_for_others)
}

/// Whether a subject says little that a title does not.
pub fn repeats(subject: &str, title: &str) -> bool {
    let known: Vec<String> = words(title).collect();
    let new: Vec<String> = words(subject).filter(|word| !known.contains(word)).collect();
    content_words(&new.join(" "), UPKEEP_WORDS) * 2 <= content_words(subject, UPKEEP_WORDS)
}

/// Whether a subject has nearly all that a title of several words names.
pub fn restates(subject: &str, title: &str) -> bool {
    let title = without_label(title);
    let named = content_words(title, UPKEEP_WORDS);
    named >= 3 && things_in_common(subject, title) * 4 >= named * 3
}

/// Whether two texts name any one thing in common.
pub fn overlap(first: &str, second: &str) -> bool {
    things_in_common(first, second) > 0
}

pub fn things_in_common(first: &str, second: &str) -> usize {
    let known: Vec<String> = words(first).map(stem).collect();
    words(second).filter_map(thing).filter(|stem| known.contains(stem)).count()
}

/// The stem of a word that names something.
pub(super) fn thing(word: String) -> Option<String> {
    (content_words(&word, UPKEEP_WORDS) > 0).then(|| stem(word))
}

fn stem(word: String) -> String {
    word.trim_end_matches(['s', '\'']).chars().take(STEM_CHARS).collect()
}

pub fn is_about_documents(subject: &str) -> bool {
    opens_with(subject, "docs document readme")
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
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
    let is_upkeep = is_about_documents(subject)
        || starts_with_any(&["test", "chore", "style", "ci:", "ci(", "fix(ci)", "wip", "bump "]);
    if follows_up(subject) {
        Kind::FollowUp
    } else if starts_with_any(&["feat", "initial version"]) || is_release(subject) {
        Kind::Feature
    } else if is_upkeep
        || !is_telling(subject)
        || (words(subject).any(|word| word == "tests") && !lower.contains(" and "))
    {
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

/// The places of those that best tell of a run of commits, in order. The last two are kept, as they say how it ended.
pub fn selection(subjects: &[&str], most: usize) -> Vec<usize> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut places: Vec<usize> = (0..subjects.len()).filter(|place| seen.insert(subjects[*place])).collect();
    if places.len() > most && subjects.iter().any(|subject| names_work(subject)) {
        places.retain(|place| names_work(subjects[*place]));
    }
    if places.len() > most {
        let last = places.split_off(places.len() - most.min(2));
        places.order_by_key(|place| kind(subjects[*place]));
        places.truncate(most - last.len());
        places.sort_unstable();
        places.extend(last);
    }
    places
}
