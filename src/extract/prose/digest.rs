//! A long message as one short paragraph.

use super::{
    capitalized, content_words, excerpt, fitting, has_any, outcome, plain, prose_lines, sentences, shortened,
    without_openings,
};
use crate::text::one_line;

const MAX_LINES: usize = 200;
/// With this much room left, a part of the next sentence is better than none of it.
const MIN_PART_CHARS: usize = 100;
/// A sentence that opens so only announces what follows, or is politeness.
const FILLERS: &str = "here's a summary|here is a summary|here's the summary|here's what|here is what|here's a quick|let me|\
    great question|good question|good catch|you're right|you're absolutely right|now let me|ready for your|you can test it|you can try it|\
    i think i understand|now i understand|now i have";
const LIST_VERBS: &str = "deleted dropped left remains removed skipped";
/// A short line made only of these is a heading.
const HEADING_WORDS: &str =
    "changed changes completed context details done excellent files great made notes perfect summary";

/// Under a heading with one of these, a plan says how the work will be done.
const APPROACH_WORDS: &str = "approach change changes decision decisions design fix implementation solution steps 方案";
const MAX_GIST_CHARS: usize = 440;
const MAX_PURPOSE_CHARS: usize = 560;
const MAX_OPENING_BYTES: usize = 160;
/// A date, a note and a heading may stand before the paragraph with which a document opens.
const MAX_OPENING_PARAGRAPHS: usize = 4;

/// Its opening sentences, and its closing question, in about `max` characters.
pub fn digest(message: &str, max: usize) -> String {
    let lines = prose_lines(message).filter(|line| !line.starts_with('#')).take(MAX_LINES);
    let lines: Vec<String> = lines.map(plain).collect();
    let mut all: Vec<&str> = lines.iter().flat_map(|line| sentences(line)).collect();
    if !all.iter().all(|sentence| is_filler(sentence)) {
        all.retain(|sentence| !is_filler(sentence));
    }
    if all.is_empty() {
        return one_line(message, max);
    }
    let question = if all.len() > 1 { all.pop_if(|last| last.ends_with(['?', '？'])) } else { None };
    let question = question.map(|question| shortened(question, max / 2));
    let mut room = max - question.as_ref().map_or(0, |question| question.chars().count());
    let mut kept = String::new();
    for sentence in all {
        let length = sentence.chars().count();
        if length <= room {
            append(&mut kept, sentence);
            room = room.saturating_sub(length + 1);
            continue;
        }
        if room >= MIN_PART_CHARS || kept.is_empty() {
            append(&mut kept, &shortened(sentence, room));
        }
        kept = format!("{} …", kept.trim_end_matches([':', '…']));
        break;
    }
    if let Some(question) = question {
        append(&mut kept, &question);
    }
    capitalized(kept.trim_end_matches(':'))
}

/// Why a plan was made, and how it goes about it.
pub fn plan_gist(plan: &str) -> String {
    let told = |part: &str| {
        let names_a_file = |line: &&str| line.trim_start_matches(['*', '#', ' ']).starts_with("File");
        excerpt(&part.lines().filter(|line| !names_a_file(line)).collect::<Vec<_>>().join("\n"), MAX_GIST_CHARS)
    };
    why_and_how(plan).map(told).join("\n\n").trim().to_owned()
}

/// The sentences with which a plan opens, as many as make a few lines.
pub fn plan_purpose(plan: &str) -> Option<String> {
    let [why, _] = why_and_how(plan);
    let lines =
        why.lines().map(str::trim).filter(|line| !line.is_empty()).skip_while(|line| line.starts_with(['#', '>']));
    let is_prose = |line: &&str| {
        !outcome::is_list_item(line) && !line.starts_with(['#', '|', '<', '-']) && !line.starts_with("```")
    };
    let lines: Vec<String> = lines.take_while(is_prose).take(MAX_LINES).map(plain).collect();
    let all: Vec<&str> = lines.iter().flat_map(|line| sentences(line)).collect();
    let mut kept = fitting(&all, MAX_PURPOSE_CHARS, &['.', '。']);
    // The first of several only sets the scene.
    if kept.len() == 1 && all.len() > 1 {
        return None;
    }
    // The reader is that user.
    kept.retain(|sentence| !sentence.starts_with("The user ") && !sentence.starts_with("User "));
    Some(kept.join(" ")).filter(|told| outcome::tells_of_work(told))
}

/// The paragraph below a Markdown document's title, or as much of it as makes a few lines.
pub fn document_purpose(document: &str) -> Option<String> {
    let (_, body) = document.trim_start().strip_prefix("# ")?.split_once('\n')?;
    let is_prose = |paragraph: &&str| {
        let is_a_label =
            paragraph.split(' ').next().is_some_and(|first| first.contains(':') && !first.contains("Goal"));
        paragraph.starts_with(|first: char| first.is_alphabetic() || "`*".contains(first))
            && !paragraph.starts_with("```")
            && !outcome::is_list_item(paragraph)
            && !is_a_label
    };
    let body = body.replace("\r\n", "\n");
    let paragraph = body.split("\n\n").map(str::trim).take(MAX_OPENING_PARAGRAPHS).find(is_prose)?;
    let text = plain(&paragraph.lines().take_while(|line| !outcome::is_list_item(line)).collect::<Vec<_>>().join(" "));
    let told = fitting(&sentences(&text), MAX_GIST_CHARS, &['.', '。']).join(" ");
    Some(told).filter(|told| outcome::tells_of_work(told))
}

/// The sentence in which a README says what its project is. Pictures may stand above its title.
pub fn readme_opening(readme: &str) -> Option<String> {
    let title = if readme.starts_with("# ") { 0 } else { readme.find("\n# ")? };
    let purpose = document_purpose(&readme[title..])?;
    Some(sentences(&purpose).first()?.trim_end_matches(['.', '。']).to_owned())
        .filter(|first| first.len() <= MAX_OPENING_BYTES)
}

fn why_and_how(plan: &str) -> [&str; 2] {
    let body = plan.trim_start().split_once('\n').map_or("", |(_, body)| body);
    let is_approach = |(start, _): &(usize, &str)| {
        let heading = body[start + 1..].lines().next().unwrap_or("");
        has_any(heading, APPROACH_WORDS)
    };
    body.split_at(body.match_indices("\n#").find(is_approach).map_or(body.len(), |(start, _)| start)).into()
}

pub(super) fn is_filler(sentence: &str) -> bool {
    let is_contrast = matches!(sentence, "Before:" | "After:" | "Now:");
    let is_heading =
        !is_contrast && sentence.is_ascii() && sentence.len() < 30 && content_words(sentence, HEADING_WORDS) == 0;
    let rest = without_openings(sentence, FILLERS);
    // After "Here's what was removed:", a list means the opposite of what it would alone.
    let gives_its_list_a_meaning = rest.ends_with(':') && has_any(rest, LIST_VERBS);
    is_heading || (rest.len() < sentence.len() && !gives_its_list_a_meaning)
}

/// List items have no full stops, so a semicolon keeps them apart.
fn append(paragraph: &mut String, sentence: &str) {
    match paragraph.chars().next_back() {
        None | Some('。' | '！' | '？') => {}
        Some(last) if last.is_alphanumeric() || "`)".contains(last) => paragraph.push_str("; "),
        Some(_) => paragraph.push(' '),
    }
    paragraph.push_str(sentence);
}
