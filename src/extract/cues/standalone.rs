//! Whether a choice means something to a reader who was not there: it names its subject, and is about the product.

use std::sync::LazyLock;

use super::matcher::{Classes, Cues, Matcher, Phrases};

/// Says what the speaker is about to do.
const NARRATION: Cues = 1;
/// Points at something that was said before.
const POINTING: Cues = 1 << 1;
/// About commits, reviews and tidying up.
const HOUSEKEEPING: Cues = 1 << 2;
/// Asks how the session should go on.
const PROCEDURE: Cues = 1 << 3;
/// Opens a list of things that could be done.
const OPTIONS: Cues = 1 << 4;
/// Thinks aloud, or puts the choice off.
const UNDECIDED: Cues = 1 << 5;
/// Says what the speaker is doing.
const COMMENTARY: Cues = 1 << 6;

/// In bytes, which gives a Chinese sentence about the same weight as an English one.
const SENTENCE_BYTES: std::ops::RangeInclusive<usize> = 40..=360;
/// A longer answer is a discussion.
const MAX_ANSWER_BYTES: usize = 160;
/// These leave the choice to the agent, or mean nothing without the options.
const EMPTY_ANSWERS: &str = "option |you decide|your call|up to you|both|all of|neither|done|你决定|都要|都可以";

const CLASSES: Classes = &[
    ("we", "i we"),
    ("handle", "add build keep leave put make fix move remove use change update do thread skip drop treat"),
    (
        "chore",
        "import imports unused lint linter nolint conflict conflicts rebase stash commit commits committing pr prs \
         push pushed hunk hunks patch checkbox playbook review reviewer comment comments docstring typo wording \
         uncommitted untracked formatter formatting changelog compile compiles rerun rerunning reply",
    ),
];

const ENGLISH: Phrases = &[
    (
        NARRATION,
        "let me; ^ now|next|then|first|good|ok|okay|great|wait|looking|actually|continuing|hmm; @we need|needs|should|can|would|see|think;
         @we will|am|are add|adding|update|updating|fix|fixing|remove|removing|put|write|create|start|starting;
         you|your; was|were being|defined|not; was simple|easy|trivial; ^ fix :; now i am; ^ i have a|an|the; the next step; or just; i am going to; since|because i removed|added|changed|moved;
         @we am|are refreshing|reading|checking|running|rechecking|inspecting",
    ),
    (
        POINTING,
        "^ it|this|that|they|these|those|so|but|and|both|same|still|instead|only; those _;
         @handle|@handle+ing|@handle+ed|left it|them|those|these; @handle|@handle+ing this|that as|to|in|so|by|for|,;
         this|that|the approach|option|change|one|pass|run|turn|step|slice|task|fix|piece ,|so|is|as|because|since|and;
         this pass|run|turn|step|slice|task|session; with that|this; traded|trade|tightening that|this|it; the same _;
         the|a simplest|simpler|easiest|easier|cleanest|cleaner fix|approach|solution|way|option;
         option|approach|finding|point|thread|item|step|phase a|b|c|1|2|3|4|5",
    ),
    (HOUSEKEEPING, "@chore; add|added|adding|update|updated|updating|editing|extending the|a|an? _? _? test|tests|docs; the right place;
         in the test; test file|suite"),
    (
        PROCEDURE,
        "proceed|continue|next|ready|wait|pr|prs|commit|push|review|todo|todos|plan|clarify|mean|discuss|anything;
         like to do; want to do; should i; like me; want me; look good|right; does this; are there; skip _? :;
         which branch; which areas|issues|findings; do you believe|see|observe; when|where|what|how did; can|may i; are we done; more questions; this work",
    ),
    (OPTIONS, "options|alternatives|approaches|possibilities|suggestions|recommendations|ideas; could; next steps"),
    (COMMENTARY, "i am _"),
    (
        UNDECIDED,
        "maybe|perhaps|unsure|undecided|tbd|dunno; not sure; do not know|mind|care; no idea|preference;
         it|this|that would|will? depend|depends; ^ depends; decide|discuss later",
    ),
];

const CHINESE: Phrases = &[
    (NARRATION, "让我; 接下来; 现在我; 我先; 我来; 下一步"),
    (POINTING, "^这个; ^那个; ^这样; ^它; 方案一; 方案二; 方案三; 这个方案"),
    (HOUSEKEEPING, "提交; 推送; 冲突; 注释; 格式化"),
    (PROCEDURE, "继续; 下一步; 提交; 推送; 计划; 开始; 可以吗"),
    (OPTIONS, "可选; 备选; 选项; 几种; 两种; 建议"),
    (COMMENTARY, "正在"),
    (UNDECIDED, "不确定; 不知道; 看情况; 再说; 随便"),
];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(CLASSES, ENGLISH, CHINESE));

fn has(text: &str, cues: Cues) -> bool {
    MATCHER.cues(text, &mut Vec::new()) & cues != 0
}

/// `sentence` is the choice, without a reason that follows it.
pub(super) fn stands_alone(sentence: &str) -> bool {
    SENTENCE_BYTES.contains(&sentence.len())
        && !sentence.trim_end_matches('*').ends_with([':', '：'])
        // It does not say instead of what.
        && !sentence.trim_end_matches('.').ends_with(" instead")
        && !has(sentence, NARRATION | POINTING | HOUSEKEEPING)
}

pub fn is_commentary(sentence: &str) -> bool {
    has(sentence, COMMENTARY)
}

pub(super) fn opens_options(line: &str) -> bool {
    has(line, OPTIONS)
}

/// Whether the person's answer settles something about the product, and not how the session goes on.
pub fn settles(question: &str, answer: &str) -> bool {
    let is_empty = EMPTY_ANSWERS.split('|').any(|opening| answer.to_lowercase().starts_with(opening));
    !is_empty
        && (1..=MAX_ANSWER_BYTES).contains(&answer.len())
        && !answer.contains(['?', '？'])
        && !has(answer, UNDECIDED)
        && !has(question, PROCEDURE)
}
