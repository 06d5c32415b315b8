//! What an agent's last words say came of the work.

use serde_json::Value;

use super::{
    capitalized, has_any, has_content_words, has_opening, plain, prose_lines, sentences, shortened, without_openings,
    words,
};
use crate::shell::is_among;

pub const MAX_OUTCOME_CHARS: usize = 200;
/// Further down, a reply is into its details.
const MAX_LINES: usize = 5;
const INTERJECTIONS: &str = "done|all done|perfect|great|excellent|good|ok|okay|yes|yep|sure|summary:|the fix:|fix:|result:|\
    i've successfully|i have successfully|successfully|i've|i have|完成|好的";
/// A sentence made only of these says that the work went well, and not what it was.
pub(super) const STATUS_WORDS: &str = "add added addressed agents applied apply approved branch build builds change changed changes check checks ci \
    clean cleanly code commit commits committed complete completed confirmed correct created deletions detection done \
    errors failures file files final fix fixed fixes fmt format formatted formatting full good green hook hooks implementation \
    implemented including insertions integration issue issues lint linted linter linting made main merge merged origin overview \
    pass passed passes passing plan pr pre-commit properly push pushed race ready refactoring remote requested resolved review right state status steps \
    succeeded succeeds successfully suite summary task tasks test tests tree typecheck unit update updated verified vet \
    work working";
/// A sentence that opens so is about the conversation, or leans on the one before it.
const ASIDE_OPENINGS: &str = "let me|let's|here's|here is|here are|i'll|i will|i'm|i am|now i|now let|you're|you were|you are|\
    you can|waiting|want me|would you|should i|if you|because|that|this|these|it|it's|they|also|but|note|sorry|next|ready";
const LEANING_OPENINGS: &str = "that|that's|it|it's|both|also|and|but|so|yes|no|you|you're";
const ANSWER_OPENINGS: &str = "no,|yes,|that|you're right|good catch|good point|right,";

/// The first sentence of a reply that says something. A reviewer's JSON is not read here.
pub fn of_reply(reply: &str) -> Option<String> {
    if reply.starts_with(['{', '[']) && !reply.contains("](") {
        return None;
    }
    // Once a list starts, what follows is a part of the work and not the whole.
    let lines = prose_lines(reply).take(MAX_LINES).take_while(|line| !is_list_item(line));
    let lines: Vec<String> = lines.filter(|line| !line.starts_with('#')).map(plain).collect();
    let all = lines.iter().flat_map(|line| sentences(line)).take(MAX_LINES);
    let told =
        all.map(|sentence| without_openings(sentence, INTERJECTIONS)).find(|sentence| says_something(sentence))?;
    Some(capitalized(&shortened(told, MAX_OUTCOME_CHARS)))
}

/// A reply from where it stops answering a question that its reader has not seen, and without its closing offer.
pub fn account(reply: &str) -> String {
    let leans = |paragraph: &&str| has_opening(paragraph, ANSWER_OPENINGS);
    let mut paragraphs: Vec<&str> = reply.trim().split("\n\n").collect();
    paragraphs.pop_if(|last| last.ends_with(['?', '？']));
    if paragraphs.len() > 1 && paragraphs.first().is_some_and(leans) {
        paragraphs.remove(0);
    }
    paragraphs.join("\n\n")
}

/// What an agent says that it is about to do: the last line of a message, if that names something.
pub fn announcement(message: &str) -> Option<String> {
    let line = plain(prose_lines(message).last()?);
    has_content_words(&line, STATUS_WORDS, 2).then(|| shortened(line.trim_end_matches([':', '：']), MAX_OUTCOME_CHARS))
}

pub(super) fn is_list_item(line: &str) -> bool {
    let is_number = |marker: &str| marker.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
    line.split_once(' ').is_some_and(|(marker, _)| marker == "-" || marker == "*" || is_number(marker))
}

/// Whether a sentence only says that the checks or the commit went well.
pub(super) fn is_status(sentence: &str) -> bool {
    let went_well = has_any(sentence, "pass passes passing passed green clean");
    let is_a_commit = has_opening(sentence, "committed|pushed");
    let names_something = has_content_words(sentence, STATUS_WORDS, if went_well { 3 } else { 1 });
    !sentence.ends_with([':', '：']) && (is_a_commit || !names_something)
}

/// Whether a passage says what was done, and does not open by leaning on what came before it.
pub fn tells_of_work(passage: &str) -> bool {
    let leans = has_opening(passage, LEANING_OPENINGS);
    !leans && has_content_words(passage, STATUS_WORDS, 3)
}

fn says_something(sentence: &str) -> bool {
    let is_aside = has_opening(sentence, ASIDE_OPENINGS);
    let is_about_checks = words(sentence).take(6).any(|word| is_among(&word, "pass passes passing passed"));
    let is_whole = !sentence.ends_with([':', '：', '?', '？']) && !sentence.starts_with(['`', '"', '(', '[']);
    is_whole && !is_aside && !is_about_checks && has_content_words(sentence, STATUS_WORDS, 2)
}

/// The titles of the findings in a reviewer's JSON.
pub fn findings(reply: &str) -> Option<Vec<String>> {
    let review: Value = serde_json::from_str(reply.starts_with('{').then_some(reply)?).ok()?;
    let title = |finding: &Value| {
        let title = finding.get("title").and_then(Value::as_str).unwrap_or("");
        // Without its priority, as in `[P1] …`.
        plain(title.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(title, |(_, rest)| rest))
    };
    Some(review.get("findings")?.as_array()?.iter().map(title).collect())
}

/// An agent's recap is its goal and its state, and then what comes next.
pub fn split_recap(recap: &str) -> (&str, Option<&str>) {
    let marks =
        ["Next: ", "Next action: ", "Next step: ", "Next action is to ", "Next step is to ", "; next is ", "Next is "];
    let found = marks.iter().find_map(|mark| recap.rsplit_once(mark));
    found.map_or((recap, None), |(state, next)| (state.trim_end(), Some(next)))
}
