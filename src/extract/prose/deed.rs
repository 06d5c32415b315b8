//! What one turn did, in the length of a title: from its request, or else from its reply.

use super::asked::after_an_ask;
use super::outcome::{STATUS_WORDS, is_list_item};
use super::statements::{self, CHANGE_VERBS};
use super::{
    capitalized, has_any, has_content_words, has_opening, is_talk, opens_with, plain, prose_lines, request, sentences,
    subject, without_openings, words,
};
use crate::shell::is_among;

const MAX_CHARS: usize = 100;
/// A sentence that is cut shorter has lost what it was about.
const MIN_CLAUSE_CHARS: usize = 26;
/// Further down, a request has what was pasted, and a reply its details.
const MAX_LINES: usize = 6;
const MAX_REPLY_SENTENCES: usize = 2;
/// A wish in the middle of a request is what was done, if the reply names this many of its things.
const MIN_THINGS_IN_THE_REPLY: usize = 3;
const INTERJECTIONS: &str =
    "done|fixed.|perfect|great|i've successfully|i have successfully|i've|i have|i|successfully";
/// With one of these, a line leans on the conversation.
const POINTING_WORDS: &str = "above both here i it me my same something that their them there these this those we you \
    you'll";
/// These say how the work was done, or who asked for it, and not what it was.
const EMPTY_WORDS: &str = "address behavior behaviour bug bugbot comment comments feedback finding findings least \
    problem remove removed suggestion";
/// A sentence that opens so has "now", and is about the checks or about how things were.
const OTHER_NOWS: &str = "all|everything|tests|right now|for now|until now|by now";
const CLAUSE_ENDS: &[&str] = &[", ", "; ", " — ", " - ", " (", " and ", " so ", " since ", " because ", " which "];

/// A request that opens with its task says it best, and the reply next best.
pub fn title(request: Option<&str>, reply: Option<&str>) -> Option<String> {
    let typed = request.filter(|asked| !request::is_template(asked) && !request::is_plan(asked));
    let lines: Vec<String> = prose_lines(typed.unwrap_or("")).take(MAX_LINES).map(plain).collect();
    let asked: Vec<&str> = lines.iter().flat_map(|line| sentences(line)).collect();
    let opening = || match asked[..] {
        [] => None,
        [only] => as_task(request::without_lead_in(only)).or_else(|| as_task(after_an_ask(only)?)),
        [first, ..] => as_task(first),
    };
    let was_done = |task: &String| subject::things_in_common(reply.unwrap_or(""), task) >= MIN_THINGS_IN_THE_REPLY;
    let wished = || asked.iter().filter_map(|sentence| as_task(after_an_ask(sentence)?)).find(was_done);
    opening().or_else(|| reported(reply?)).or_else(wished)
}

/// A reply's first heading that says what was done. It may stand for only a part.
pub fn first_part(reply: &str) -> Option<String> {
    statements::parts(reply).first().and_then(|part| as_title(part, |_| true))
}

/// "Done. Raised the timeout to 45 minutes."
fn reported(reply: &str) -> Option<String> {
    let opening = prose_lines(reply).take(MAX_LINES).take_while(|line| !is_list_item(line));
    let lines: Vec<String> = opening.filter(|line| !line.starts_with(['#', '*'])).map(plain).collect();
    let told = lines.iter().flat_map(|line| sentences(line)).map(|sentence| without_openings(sentence, INTERJECTIONS));
    let mut told = told.filter(|sentence| has_content_words(sentence, STATUS_WORDS, 1)).take(MAX_REPLY_SENTENCES);
    let stated = |sentence: &str| as_title(sentence, tells_of_a_change).filter(|_| !sentence.ends_with('?'));
    told.find_map(stated).or_else(|| labelled(reply))
}

/// "**Behaviour**: an empty cart now costs nothing."
fn labelled(reply: &str) -> Option<String> {
    let line = prose_lines(reply).take(MAX_LINES).find(|line| line.starts_with("**") && line.contains(" now "))?;
    let (label, text) = statements::split_label(line);
    as_title(sentences(&text).first().filter(|_| !label.contains('`'))?, tells_of_a_change)
}

fn tells_of_a_change(sentence: &str) -> bool {
    let opens_with_one = opens_with(sentence, CHANGE_VERBS);
    let tells_a_state = sentence.contains(" now ") && !has_opening(sentence, OTHER_NOWS) && !has_any(sentence, "still");
    (opens_with_one && !words(sentence).nth(1).is_some_and(|second| is_among(&second, "no nothing"))) || tells_a_state
}

fn as_task(order: &str) -> Option<String> {
    let is_a_task = |title: &str| request::opens_with_a_task(title) && !is_talk(title);
    as_title(without_openings(order, "completely|entirely|simply"), is_a_task)
}

/// As many whole clauses as fit, are of the wanted kind, and could be followed by someone who was not there.
fn as_title(sentence: &str, is_of_the_kind: fn(&str) -> bool) -> Option<String> {
    let sentence = sentence.trim_end_matches(['.', '!', '?', ' ', '✅']).trim_end_matches(" please");
    let head = &sentence[..sentence.floor_char_boundary(MAX_CHARS)];
    let ends = CLAUSE_ENDS.iter().flat_map(|mark| head.match_indices(mark)).map(|(end, _)| end);
    let ends = ends.filter(|end| *end >= MIN_CLAUSE_CHARS).chain((head == sentence).then_some(head.len()));
    let titles = ends.map(|end| sentence[..end].trim_end_matches(','));
    let best = titles.filter(|title| is_of_the_kind(title) && stands_alone(title)).max_by_key(|title| title.len());
    best.map(capitalized)
}

fn stands_alone(title: &str) -> bool {
    let count = |mark| title.matches(mark).count();
    let is_closed = count('`').is_multiple_of(2) && count('"').is_multiple_of(2) && count('(') == count(')');
    let is_whole = is_closed && !title.ends_with([':', '…']) && !title.contains("://");
    let unquoted = title.split(['`', '"']).step_by(2).collect::<Vec<_>>().join(" ");
    let points_elsewhere = has_any(&unquoted, POINTING_WORDS);
    let named: Vec<String> = words(title).skip(1).filter(|word| !is_among(word, EMPTY_WORDS)).collect();
    is_whole && !points_elsewhere && has_content_words(&named.join(" "), STATUS_WORDS, 2)
}
