//! What a change is, from a text that was written about it: a pull request's, a commit's or a reply.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    capitalized, excerpt, fitting, has_any, has_opening, next, outcome, pattern, plain, sentences, unmarked,
    without_openings, words,
};
use crate::git::message::is_trailer;
use crate::text::is_ideograph;

const MAX_CHARS: usize = 860;
const MAX_BRIEF_CHARS: usize = 300;
const MAX_BRIEF_ITEMS: usize = 6;
/// A paragraph that opens so signs a message.
const SIGNATURES: &[&str] = &["🤖", "Generated with", "Made with", "(cherry picked"];
const PROBLEM_HEADINGS: &str =
    "the problem|problem|the bug|bug|issue|symptom|root cause|background|context|motivation|why";
const CHANGE_HEADINGS: &str = "the fix|fix|solution|the change|change|changes|what changed|what this does|summary";
const CHANGE_WORDS: &str = "added addressed adds built changed changes converted created deleted documented dropped extracted fix fixed \
    implemented made merged moved new now refactored removed renamed replaced rewrote simplified split switched updated wrote";
const ADVICE_OPENINGS: &str = "if you|you can|you could|you may|to test|to verify|to try";
const MAX_PARAGRAPHS_BEFORE_CHANGE: usize = 2;
const CHECKS: &[&str] =
    &["Verification:", "I verified ", "I also verified ", "Let me know ", "Everything's green", "All green"];
const CHECKLIST_HEADINGS: &str = "verification|verified|test results";
const CHORE_ITEMS: &str = "added import|added imports|all tests pass|all tests passing";
const EMPTY_OPENINGS: &str = "summary:|i've successfully|i have successfully|successfully";
const GOOD_NEWS: &str = "clean complete done fixed green pass passed passes passing resolved updated";
const QUALIFIERS: &str = "but except fail failed failing fails failure failures no none not only some still yet";
/// A reply tells how git stood then.
const PASSING_STATES: &[&str] = &[
    "git status",
    "untracked",
    "uncommitted",
    "unstaged",
    "not committed",
    "before committing",
    "ready to commit",
    "Ready to commit",
    "is staged",
];

/// The opening of a commit's body, or the section of a pull request's text that tells of the change.
pub fn of_message(body: &str) -> Option<String> {
    let body = body.trim();
    let section = if body.starts_with('#') { section_on_the_change(body)? } else { body.split("\n#").next()? };
    let paragraphs = section.split("\n\n").filter(|paragraph| !is_signature(paragraph.trim()));
    // Agents escape backticks for the shell even where it takes the text as it is.
    let text = paragraphs.map(unwrapped).collect::<Vec<_>>().join("\n\n");
    let text = text.split('`').map(|part| part.trim_end_matches('\\')).collect::<Vec<_>>().join("`");
    Some(excerpt(&text, MAX_CHARS)).filter(|told| outcome::tells_of_work(told))
}

/// Of what [`of_message`] gave: the first paragraph, or as many of its sentences as make a few lines. Else the items of
/// its list, one on each line, if they are few, or the sentence before it.
pub fn in_brief(told: &str) -> Option<String> {
    let first = told.lines().next()?;
    let whole = fitting(&sentences(first), MAX_BRIEF_CHARS, &['.', '。', ')', '`']);
    if !whole.is_empty() && !outcome::is_list_item(first) {
        return Some(whole.join(" "));
    }
    let list = told.lines().skip(usize::from(!outcome::is_list_item(first))).map_while(|line| line.strip_prefix("- "));
    let items: Vec<&str> = list.collect();
    if (1..=MAX_BRIEF_ITEMS).contains(&items.len()) && !items.contains(&"…") {
        return Some(items.join("\n"));
    }
    // A long list is told by the sentence that leads in to it.
    let lead_in = first.strip_suffix(':').filter(|lead_in| lead_in.len() <= MAX_BRIEF_CHARS && !items.is_empty());
    lead_in.filter(|lead_in| outcome::tells_of_work(lead_in)).map(|lead_in| format!("{lead_in}."))
}

/// The first, unless that only states the problem.
fn section_on_the_change(body: &str) -> Option<&str> {
    let is_headed = |heading: &str, names| {
        let heading = heading.trim_start_matches('#').trim();
        has_opening(heading, names)
    };
    let mut sections = body.split("\n#").map(|section| section.split_once('\n').unwrap_or((section, "")));
    let (heading, first) = sections.next()?;
    let change = sections.find(|(later, _)| is_headed(heading, PROBLEM_HEADINGS) && is_headed(later, CHANGE_HEADINGS));
    Some(change.map_or(first, |(_, text)| text))
}

/// A reply without what was only meant for the one who asked: how the checks went, and what else could be done.
pub fn of_reply(reply: &str) -> Option<String> {
    let is_for_the_asker = |sentence: &str| {
        is_about_checks(sentence)
            || PASSING_STATES.iter().any(|state| sentence.contains(state))
            || next::is_offer(sentence)
            || has_any(sentence, "you you'd you'll you're your")
    };
    let text = without_sentences(&without_bookkeeping(&outcome::account(reply)), is_for_the_asker);
    // The paragraphs before the first word of a change are the agent's thinking aloud.
    let mut paragraphs: Vec<&str> = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()).collect();
    let first =
        paragraphs.iter().take(MAX_PARAGRAPHS_BEFORE_CHANGE).position(|paragraph| tells_of_a_change(paragraph))?;
    paragraphs.drain(..first);
    let is_advice = |paragraph: &&str| has_opening(paragraph, ADVICE_OPENINGS);
    paragraphs.truncate(paragraphs.iter().position(is_advice).unwrap_or(usize::MAX));
    let told = excerpt(&paragraphs.join("\n\n"), MAX_CHARS);
    Some(capitalized(without_openings(&told, EMPTY_OPENINGS).trim_start())).filter(|told| outcome::tells_of_work(told))
}

/// Without the numbers of lines, which soon shift, the items on imports and passed checks, and the closing checklist.
pub(super) fn without_bookkeeping(reply: &str) -> String {
    static LINE_NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r" \(~?lines? ~?[0-9][-0-9, ]*\)"));
    let opens_the_checklist = |line: &&str| has_opening(&plain(line), CHECKLIST_HEADINGS) && words(line).count() <= 2;
    let is_a_chore = |line: &&str| outcome::is_list_item(line) && has_opening(&plain(line), CHORE_ITEMS);
    let told: Vec<&str> =
        reply.lines().take_while(|line| !opens_the_checklist(line)).filter(|line| !is_a_chore(line)).collect();
    LINE_NUMBERS.replace_all(&told.join("\n"), "").into_owned()
}

/// Without "All tests pass." and "Done.", which say nothing of the work. Bad news stays.
pub fn without_good_news(reply: &str) -> String {
    without_sentences(reply, |sentence| {
        is_about_checks(sentence) && has_any(sentence, GOOD_NEWS) && !is_qualified(sentence)
    })
}

/// Whether it may hold bad news.
pub fn is_qualified(text: &str) -> bool {
    has_any(text, QUALIFIERS) || text.contains("n't ")
}

fn is_about_checks(sentence: &str) -> bool {
    // The number of a heading is no sentence.
    let is_status = sentence.contains(char::is_alphabetic) && outcome::is_status(sentence);
    is_status || CHECKS.iter().any(|start| sentence.starts_with(start))
}

/// Lists and code stay whole.
fn without_sentences(text: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    let told = |line: &str| {
        let is_paragraph = line.starts_with(char::is_alphabetic) || line.starts_with("**");
        let text = unmarked(line);
        let mut kept = sentences(&text);
        if !is_paragraph || !kept.iter().any(|sentence| is_unwanted(sentence)) {
            return line.to_owned();
        }
        kept.retain(|sentence| !is_unwanted(sentence));
        kept.join(" ")
    };
    text.lines().map(told).collect::<Vec<_>>().join("\n")
}

/// In Chinese it cannot tell, and assumes so.
fn tells_of_a_change(paragraph: &str) -> bool {
    let opens_in_the_past = words(paragraph).next().is_some_and(|first| first.ends_with("ed"));
    opens_in_the_past || paragraph.contains(is_ideograph) || has_any(paragraph, CHANGE_WORDS)
}

/// An automated session opens its reply with what it did, and then goes through its template's checklist.
pub fn of_automated_reply(reply: &str) -> Option<String> {
    // As in "…, with 0 files skipped."
    static COUNTS_NOTHING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:,? with|[;,]) (?:[a-z]+ )?0 [a-z ]+\.$"));
    let line = plain(reply.lines().next()?);
    let opening = COUNTS_NOTHING.replace(sentences(&line).first()?, ".").into_owned();
    Some(opening).filter(|opening| !opening.ends_with([':', '：']) && outcome::tells_of_work(opening))
}

/// Trailers, such as `Reviewed-by: …`, or a tool's mark.
fn is_signature(paragraph: &str) -> bool {
    paragraph.lines().all(is_trailer) || SIGNATURES.iter().any(|start| paragraph.starts_with(start))
}

/// Commit messages are wrapped by hand, so only a list's mark starts a new line.
fn unwrapped(paragraph: &str) -> String {
    let first_item = paragraph.lines().find(|line| outcome::is_list_item(line.trim_start())).unwrap_or("");
    let margin = &first_item[..first_item.len() - first_item.trim_start().len()];
    let mut text = String::new();
    for line in paragraph.lines() {
        let starts_a_line = outcome::is_list_item(line.trim_start()) || line.starts_with(['|', '`']);
        if starts_a_line || paragraph.contains("```") {
            text = format!("{text}\n{}", line.strip_prefix(margin).unwrap_or(line));
        } else {
            text = format!("{text} {}", line.trim());
        }
    }
    text.trim().to_owned()
}
