//! The person's own choices, which they word differently from an agent.

use std::sync::LazyLock;

use super::matcher::{Classes, Cues, Matcher, Phrases, Rule, any_holds};
use super::sentences::typed_sentences;

/// Picks one thing where another was possible.
const PICKS: Cues = 1;
/// Asks for a change, which is a choice only beside an alternative or a reason.
const ASKS: Cues = 1 << 1;
const CONTRAST: Cues = 1 << 2;
/// Rules something out for the product.
const REFUSES: Cues = 1 << 3;
/// Its object is "that" or "option 2".
const POINTING: Cues = 1 << 4;
const UNSURE: Cues = 1 << 5;
/// About the session, and not the product.
const CHORE: Cues = 1 << 6;
/// Turns down what the agent has just done.
const OBJECTS: Cues = 1 << 7;

const RULES: &[Rule] = &[
    Rule(PICKS, POINTING | UNSURE | CHORE),
    Rule(ASKS | CONTRAST, POINTING | UNSURE | CHORE),
    Rule(REFUSES, UNSURE | CHORE),
];

const CLASSES: Classes = &[
    ("we", "i we"),
    (
        "change",
        "use keep drop remove replace move make store put rename return show call treat split merge add change \
         support allow default",
    ),
    ("pointer", "it that this them those these your option approach 1 2 3 4 b c"),
];

const ENGLISH: Phrases = &[
    (
        PICKS,
        "let is instead? use|adopt _; lets instead? use|adopt _; let is go|stick|stay with _; lets go|stick|stay with _;
         let is switch|migrate|stick|standardize|default to|on|from _; lets switch|migrate|stick|default to|from _;
         @we will|would|should go|stick with _; we will|should use|adopt _; we will|should switch|migrate to _;
         @we have? decided|chose|settled|agreed to|on|against _; we are going|sticking with _; ^|, go|stick with _",
    ),
    (ASKS, "let is instead? @change _; lets instead? @change _; we should|will @change _; ^|,|: use _; i want _ _"),
    (CONTRAST, "instead of; rather than; ,|and not _; because; in favor|favour of"),
    (REFUSES, "we do not want to? _ _ _; we will not support|use|add|store|allow _; we are not going to _ _"),
    (
        POINTING,
        "is|lets|will|would|should instead? @change|adopt|go|stick|stay|switch with|to? @pointer; ^|, use|go|stick with? @pointer;
         i want @pointer; you suggested|proposed|said|mentioned|recommended; the same|first|second|latter;
         go|stick with a ,|:|and|but|for|then|please",
    ),
    (UNSURE, "maybe|perhaps|might|wondering|whether|either; not sure; ^|, if _; can|could|should|do we|you"),
    (
        CHORE,
        "pr|prs|commit|rebase|worktree|subagent|subagents|skill|plan|review|playwright|browser; for now;
         to main|master; a|this|that|new|separate|the|another _? branch; to test|check|debug|verify|see|find;
         as a|an test|example",
    ),
    (OBJECTS, "^ no|nope|wrong|revert|undo|stop; ^ that is wrong|not; ^ not like that; let is revert|undo; ^ i do not like"),
];

const CHINESE: Phrases = &[
    (PICKS, "改用; 换成; 就用; 我们用; 我们采用; 还是用; 决定用; 我决定; 我们决定; 迁移到; 统一改成"),
    (REFUSES, "我们不打算; 我们不想; 不再支持"),
    (POINTING, "这个; 那个; 方案一; 方案二; 第一个; 第二个; 你说的"),
    (UNSURE, "也许; 或许; 要不要; 是不是; 能不能; ^如果; 试试"),
    (CHORE, "分支; 提交; 暂时; 先用"),
    (OBJECTS, "^不对; ^不是这样; ^错了; ^撤销; ^回滚; ^改回"),
];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(CLASSES, ENGLISH, CHINESE));

/// The sentences of a request that choose something by its name.
pub fn choices_in(request: &str) -> Vec<String> {
    let mut words = Vec::new();
    typed_sentences(request)
        .filter(|sentence| any_holds(RULES, MATCHER.cues(sentence, &mut words)) && !ends_in_a_label(sentence))
        .map(str::to_owned)
        .collect()
}

/// A single letter or digit stands for one of the options that were offered.
fn ends_in_a_label(sentence: &str) -> bool {
    let mut words = sentence.rsplit(|c: char| " ().!".contains(c)).filter(|word| !word.is_empty());
    words.next().is_some_and(|last| last.len() == 1) && words.next() == Some("with")
}

/// Whether a request begins by turning down the turn before it.
pub fn objects(request: &str) -> bool {
    typed_sentences(request).next().is_some_and(|sentence| MATCHER.cues(sentence, &mut Vec::new()) & OBJECTS != 0)
}
