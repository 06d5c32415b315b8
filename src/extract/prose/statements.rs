//! The sentences of a reply that say, without what is around them, what is different now or what was wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    capitalized, has_any, has_content_words, has_opening, outcome, pattern, plain, prose_lines, sentences,
    without_openings, words,
};
use crate::shell::is_among;
use crate::text::is_ideograph;

const MAX_LINES_READ: usize = 200;
const MIN_WORDS: usize = 7;
const MIN_CONTENT_WORDS: usize = 4;
const MAX_CHARS: usize = 300;
const INTERJECTIONS: &str = "done|perfect|great|i've successfully|i've|i have|i|successfully";
pub(super) const CHANGE_VERBS: &str = "added built changed consolidated converted created deleted extracted fixed implemented \
    increased introduced made moved raised reduced refactored removed renamed replaced restored rewrote simplified split switched updated";
/// With one of these a sentence is meant for the one who asked, points elsewhere, or tells how the checks or git stood then.
const CHAT_WORDS: &str = "this you your you're you'll me my i let should would could here's pass passes passing passed summary \
    ready complete successfully perfectly following above below committed staged pushed feedback";
/// One that opens so leans on the sentence before it.
const LEANING_WORDS: &str = "it it's its that these those both they also but so if all no yes and then since for";
/// After a verb, one of these shows that the thing was named in a heading.
const MISSING_OBJECTS: &str = "to by from with it them";
const CAUSE_LABELS: &str = "root cause|problem|the problem|the bug|the issue";
const CAUSE_SENTENCES: &str = "the root cause was|the problem was|the bug was|the issue was";
/// A label that adds nothing to its sentence.
const EMPTY_LABELS: &str =
    "fix|the fix|bug fix|solution|result|after|now|change|changes|changed behavior|new behavior|key change";
const PAST_LABELS: &str = "before|previously|old|was";
const SIDE_WORDS: &str = "test tests import imports comment comments lint linter nolint documentation docs";
const REASONS: &[&str] = &["instead of", " so ", "rather than", "because", "when ", " where "];
const CHINESE_CHANGES: &[&str] = &["现在", "不再", "改为", "改成", "新增", "添加了", "修复了", "删除了"];
const CHINESE_CHAT: &[&str] = &["你", "您", "通过", "提交", "如下"];
/// Its words are not weighed, so it counts as much as a change with its reason.
const CHINESE_WEIGHT: i32 = 3;

pub struct Statement {
    pub text: String,
    /// How much it tells of behaviour, and not of lines of code.
    pub weight: i32,
    /// It is about tests, comments or the like.
    pub is_aside: bool,
    /// It stands under the name of a file or a function.
    pub is_a_part: bool,
}

/// Where in a reply a sentence stands.
#[derive(Clone, Copy)]
struct Place<'r> {
    heading: &'r str,
    /// As in `**label**: sentence`.
    label: &'r str,
    /// 0 in a paragraph, 1 in a list, 2 in a list below it.
    depth: i32,
}

/// In the reply's order.
pub fn of_reply(reply: &str) -> Vec<Statement> {
    let mut found = Vec::new();
    let mut heading = String::new();
    let mut is_in_code = false;
    for raw in reply.lines().take(MAX_LINES_READ) {
        let line = raw.trim();
        is_in_code ^= line.starts_with("```");
        if is_in_code || line.is_empty() || line.starts_with(['|', '>', '{', '<']) || line.starts_with("```") {
            continue;
        }
        let (label, text) = split_label(line);
        if line.starts_with('#') || text.is_empty() {
            heading = plain(line);
            continue;
        }
        let depth = i32::from(outcome::is_list_item(line)) + i32::from(raw.starts_with([' ', '\t']));
        for (count, sentence) in sentences(&text).into_iter().enumerate() {
            let label = if count == 0 || has_opening(&label, PAST_LABELS) { &label } else { "" };
            found.extend(match sentence.contains(is_ideograph) {
                true => in_chinese(sentence, depth),
                false => statement(sentence, Place { heading: &heading, label, depth }),
            });
        }
    }
    found
}

/// The headings and labels of a reply that each say what was done, such as "Removed the retry on a refused card".
pub fn parts(reply: &str) -> Vec<String> {
    let part = |line: &str| {
        let (label, text) = split_label(line.trim_end());
        let title = if line.starts_with('#') { plain(&text) } else { plain(&label) };
        let title = title.split(" (").next()?.trim_end_matches([':', '.']);
        let (verb, rest) = title.split_once(' ')?;
        // "Updated `cart.py`" says only where.
        let names_a_change =
            is_among(&verb.to_lowercase(), CHANGE_VERBS) && has_content_words(&without_code(rest), "code", 2);
        (names_a_change && !is_about_a_side_matter(title)).then(|| title.to_owned())
    };
    prose_lines(reply).take(MAX_LINES_READ).filter_map(part).collect()
}

/// Both as plain words. A line that is all bold is all label.
pub(super) fn split_label(line: &str) -> (String, String) {
    static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:[-*] |[0-9]+\. )?\*\*([^*]+?)(?::\*\*|\*\*(?: \([^)]*\))?(?::| - | — |$))(.*)$")
    });
    match LABELLED.captures(line) {
        Some(parts) => (plain(&parts[1]), plain(&parts[2])),
        None => (String::new(), plain(line)),
    }
}

fn statement(sentence: &str, Place { heading, label, depth }: Place) -> Option<Statement> {
    let sentence = without_openings(sentence.trim_matches(['✅', '✓', ' ']), INTERJECTIONS);
    let prose = without_code(sentence);
    let all: Vec<String> = words(&prose).collect();
    let [first, second, ..] = &all[..] else { return None };
    let has_any = |wanted| all.iter().any(|word| is_among(word, wanted));
    let is_a_change = is_among(first, CHANGE_VERBS);
    let is_a_state = has_any("now") || prose.contains("no longer");
    let is_a_cause = has_opening(label, CAUSE_LABELS) || has_opening(sentence, CAUSE_SENTENCES);
    let lacks_its_subject =
        (is_a_change && is_among(second, MISSING_OBJECTS)) || (first == "now" && second.ends_with('s'));
    let label = if without_openings(label, EMPTY_LABELS).is_empty() { "" } else { label };
    let stands_alone = all.len() >= MIN_WORDS
        && has_content_words(sentence, "", MIN_CONTENT_WORDS)
        && !is_among(first, LEANING_WORDS)
        && !has_any(CHAT_WORDS)
        && !has_opening(label, PAST_LABELS)
        && (!lacks_its_subject || !label.is_empty());
    let is_whole = !sentence.ends_with(['?', '!', ':']) && sentence.matches('"').count().is_multiple_of(2);
    if !(is_a_change || is_a_state || is_a_cause) || !stands_alone || !is_whole || sentence.len() > MAX_CHARS {
        return None;
    }
    let signs = [
        (is_a_change, 1),
        (is_a_state || is_a_cause, 2),
        (REASONS.iter().any(|reason| prose.contains(reason)), 2),
        (has_any("line lines"), -1),
    ];
    let weight = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<i32>() - depth;
    let text = format!("{}.", capitalized(sentence.trim_end_matches('.')));
    let is_aside = [sentence, label, heading].into_iter().any(is_about_a_side_matter);
    let is_a_part = label.starts_with('`') || (depth > 0 && heading.contains('`'));
    let needs_its_label = !label.is_empty() && (lacks_its_subject || is_a_cause || label.starts_with('`'));
    Some(Statement {
        text: if needs_its_label { format!("{label}: {text}") } else { text },
        weight,
        is_aside,
        is_a_part,
    })
}

fn in_chinese(sentence: &str, depth: i32) -> Option<Statement> {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| sentence.contains(mark));
    let is_whole = sentence.ends_with('。') && sentence.chars().count() <= MAX_CHARS;
    let tells =
        has_any(CHINESE_CHANGES) && !has_any(CHINESE_CHAT) && has_content_words(sentence, "", MIN_CONTENT_WORDS);
    let is_aside = has_any(&["测试", "注释"]);
    (is_whole && tells).then(|| Statement {
        text: sentence.to_owned(),
        weight: CHINESE_WEIGHT - depth,
        is_aside,
        is_a_part: false,
    })
}

/// In lower case, with one word for each piece of code.
fn without_code(sentence: &str) -> String {
    sentence.split('`').step_by(2).collect::<Vec<_>>().join("code").to_lowercase()
}

fn is_about_a_side_matter(text: &str) -> bool {
    has_any(&without_code(text), SIDE_WORDS)
        || ["`Test", "_test.", ".test.", "test_"].iter().any(|mark| text.contains(mark))
}
