//! The agent's own account of why a command failed.

use std::sync::LazyLock;

use super::matcher::{Classes, Cues, Matcher, Phrases};
use super::sentences::{Kind, is_question, prose_lines, sentences};

const EXPLAINS: Cues = 1;
/// Announces the repair, so the sentence before it has said what is wrong.
const REPAIRS: Cues = 1 << 1;
/// A guess, a next step, or something that only happened in this session.
const NO_CAUSE: Cues = 1 << 2;

const SENTENCE_BYTES: std::ops::RangeInclusive<usize> = 36..=400;

const CLASSES: Classes = &[("mend", "fix correct change update adjust make")];

const ENGLISH: Phrases = &[
    (
        EXPLAINS,
        "because; due to; caused|triggered|blocked|rejected|shadowed by; root cause; issue|problem|cause|bug|reason is|was|:;
         does|do not _; can not _; requires|expects|assumes _; no longer",
    ),
    (REPAIRS, "let me @mend; i will @mend; i need to @mend; i am? fixing"),
    (
        NO_CAUSE,
        "i|my|me; let is; might|maybe|perhaps|probably|likely|seems|possibly; pre-existing|unrelated|flaky;
         ^ now|good|great|only|still|almost",
    ),
];

const CHINESE: Phrases = &[
    (EXPLAINS, "因为; 原因是; 导致; 问题在于; 问题是; 根因"),
    (REPAIRS, "我来修; 让我修"),
    (NO_CAUSE, "我; 可能; 也许; 似乎; 无关"),
];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(CLASSES, ENGLISH, CHINESE));

/// The first sentence that gives a cause, in a message that came between a failure and its fix.
pub fn cause_in(message: &str) -> Option<&str> {
    let mut words = Vec::new();
    let paragraphs = prose_lines(message).filter(|line| line.kind == Kind::Paragraph);
    let read: Vec<(&str, Cues)> = paragraphs
        .flat_map(|line| sentences(line.text))
        .map(|sentence| (sentence, MATCHER.cues(sentence, &mut words)))
        .collect();
    read.iter().enumerate().find_map(|(at, &(sentence, cues))| {
        let is_whole =
            SENTENCE_BYTES.contains(&sentence.len()) && !sentence.ends_with([':', '：']) && !is_question(sentence);
        let explains = cues & EXPLAINS != 0 || read.get(at + 1).is_some_and(|(_, next)| next & REPAIRS != 0);
        (is_whole && explains && cues & NO_CAUSE == 0).then_some(sentence)
    })
}
