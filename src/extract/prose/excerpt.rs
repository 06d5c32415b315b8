//! An agent's long reply cut to its opening, with its lists still lists and its sentences whole.

use super::digest::is_filler;
use super::{content_words, joined, next, plain, sentences, shortened, words};

const MAX_LINES_READ: usize = 200;
const MAX_LINES: usize = 10;
const MAX_EXTRA_ITEMS: usize = 4;
const MAX_ITEM_BYTES: usize = 240;
const MIN_ITEM_WORDS: usize = 3;
const MIN_PARTS: usize = 3;
/// A block of code that is this short, and one line, is a part of the sentence before it.
const MAX_INLINE_CODE_CHARS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Heading,
    Paragraph,
    Item,
}

struct Line {
    kind: Kind,
    text: String,
}

/// In about `max` characters of Markdown. It keeps the closing question, and no code.
pub fn excerpt(message: &str, max: usize) -> String {
    let mut lines = lines_of(message);
    let question = lines.pop_if(|last| last.kind == Kind::Paragraph && last.text.ends_with(['?', '？']));
    let question = question.map(|line| shortened(&line.text, max / 2));
    let mut room = max.saturating_sub(question.as_ref().map_or(0, |question| question.chars().count()));
    let length = |lines: &[Line]| lines.iter().map(|line| line.text.chars().count()).sum::<usize>();
    if length(&lines) > room {
        outline(&mut lines);
    }
    if length(&lines) > room || lines.len() > MAX_LINES {
        one_line_for_each_part(&mut lines);
    }
    let mut kept: Vec<Line> = Vec::new();
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next_if(|line| kept.len() < MAX_LINES && line.text.chars().count() < room) {
        room -= line.text.chars().count();
        kept.push(line);
    }
    let listed = kept.iter().rev().take_while(|line| line.kind == Kind::Item).count();
    match lines.peek() {
        Some(next) if kept.is_empty() => kept.push(Line { kind: next.kind, text: opening(&next.text, room.max(1)) }),
        // A list is whole, or absent; but it may be all that there is.
        Some(next) if next.kind == Kind::Item => {
            let rest: Vec<Line> = lines.take_while(|line| line.kind == Kind::Item).collect();
            if rest.len() <= MAX_EXTRA_ITEMS {
                kept.extend(rest.into_iter().map(|line| Line { text: item_opening(&line.text, max), ..line }));
            } else if kept[..kept.len() - listed].iter().any(|line| !leads_in(line)) {
                kept.truncate(kept.len() - listed);
            } else {
                kept.push(Line { kind: Kind::Item, text: "…".to_owned() });
            }
        }
        _ => {}
    }
    while kept.len() > 1 && kept.pop_if(|last| leads_in(last)).is_some() {}
    kept.extend(question.map(|text| Line { kind: Kind::Paragraph, text }));
    written(&kept)
}

/// A long text in many parts is told by the headings that say what was done, and not by the first two parts.
fn outline(lines: &mut Vec<Line>) {
    let opens_in_the_past = |text: &str| {
        words(text).find(|word| word.contains(char::is_alphabetic)).is_some_and(|first| first.ends_with("ed"))
    };
    let names_a_part = |line: &Line| {
        line.kind == Kind::Heading && opens_in_the_past(&line.text) && content_words(&line.text, "") >= MIN_ITEM_WORDS
    };
    if lines.iter().filter(|line| names_a_part(line)).count() < MIN_PARTS {
        return;
    }
    let opening = lines.iter().take_while(|line| line.kind == Kind::Paragraph).count().min(1);
    let parts = lines.split_off(opening).into_iter().filter(names_a_part);
    lines.extend(parts.map(|line| Line { kind: Kind::Item, text: line.text.trim_end_matches([':', '：']).to_owned() }));
}

/// Where its parts are numbered, the first two would be taken for all.
fn one_line_for_each_part(lines: &mut Vec<Line>) {
    let mut starts: Vec<usize> = Vec::new();
    for (place, line) in
        lines.iter().enumerate().filter(|(_, line)| line.kind != Kind::Item && !line.text.ends_with('.'))
    {
        if words(&line.text).take(2).any(|word| word.parse() == Ok(starts.len() + 1)) {
            starts.push(place);
        }
    }
    if starts.len() < 2 {
        return;
    }
    let told = |start: &usize| {
        let label = lines[*start].text.trim_end_matches([':', '：']);
        let first = lines
            .get(start + 1)
            .filter(|line| !leads_in(line) && !starts.contains(&(start + 1)))
            .and_then(|line| sentences(&line.text).first().copied());
        Line { kind: Kind::Item, text: first.map_or(label.to_owned(), |first| format!("{label}: {first}")) }
    };
    let parts: Vec<Line> = starts.iter().map(told).collect();
    lines.truncate(starts[0]);
    lines.extend(parts);
}

fn lines_of(message: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut source = message.lines().take(MAX_LINES_READ).peekable();
    while let Some(raw) = source.next() {
        let line = raw.trim();
        if line.starts_with("```") {
            let code: Vec<&str> = source.by_ref().take_while(|line| !line.trim().starts_with("```")).collect();
            // A sentence that breaks off runs on into the code.
            if let Some(last) = lines.last_mut().filter(|last| breaks_off(last)) {
                last.text.push(':');
            }
            match (inline_code(&code), lines.last_mut()) {
                (Some(code), Some(last)) if leads_in(last) => last.text = format!("{} {code}", last.text),
                // It is the answer itself.
                (Some(text), None) => lines.push(Line { kind: Kind::Paragraph, text }),
                _ => {
                    drop_lead_in(&mut lines);
                    // With nothing left before it, "This runs on every call" is about nothing.
                    while source.next_if(|next| next.trim().is_empty()).is_some() {}
                    source.next_if(|next| next.starts_with("This ") && lines.iter().all(leads_in));
                }
            }
        } else if line.starts_with('|') {
            let is_head = source.peek().is_some_and(|next| next.contains("---"));
            lines.extend(table_row(line).filter(|_| !is_head));
        } else if line.starts_with(['{', '<', ':']) {
            drop_lead_in(&mut lines);
        } else if let Some(item) = lines.last_mut().filter(|last| last.kind == Kind::Item && is_indented(raw)) {
            let mut details = vec![plain(line)];
            while let Some(detail) = source.next_if(|next| is_indented(next) && !next.trim().starts_with("```")) {
                details.push(plain(detail));
            }
            item.text = with_details(&item.text, &details);
        } else if let Some(last) = lines.last_mut().filter(|last| is_wrapped(last, line)) {
            last.text = format!("{} {}", last.text, plain(line));
        } else if line.contains(char::is_alphanumeric) {
            let Some(line) = prose_line(line) else { continue };
            if line.kind == Kind::Heading {
                drop_lead_in(&mut lines);
            }
            lines.push(line);
        }
    }
    lines
}

/// In backticks, if the block is one short line.
fn inline_code(block: &[&str]) -> Option<String> {
    let [only] = block else { return None };
    (only.len() <= MAX_INLINE_CODE_CHARS && !only.contains('`')).then(|| format!("`{}`", only.trim()))
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

fn table_row(line: &str) -> Option<Line> {
    let cells = line.split('|').map(plain).filter(|cell| cell.contains(char::is_alphabetic));
    let text = cells.collect::<Vec<_>>().join(" — ");
    (!text.is_empty()).then_some(Line { kind: Kind::Item, text })
}

/// An item takes in the list below it, without the explanations, if all of it fits. One that cannot stand alone gets more
/// room, and takes at least the first.
fn with_details(item: &str, details: &[String]) -> String {
    let label = item.trim_end_matches([':', '：', '.']);
    let brief = |detail: &String| {
        let end = [" - ", " — "].iter().filter_map(|dash| detail.find(dash)).min();
        detail[..end.unwrap_or(detail.len())].trim_end_matches([':', '：', '.']).to_owned()
    };
    let details: Vec<String> = details.iter().map(brief).filter(|detail| !detail.is_empty()).collect();
    let whole = format!("{label}: {}", details.join("; "));
    let names_nothing = label.rsplit(' ').next().is_some_and(|last| content_words(last, "") == 0);
    let ends_in_a_verb = [", ", " - "]
        .iter()
        .filter_map(|mark| label.rsplit_once(mark))
        .any(|(_, clause)| item.ends_with("s:") && clause.bytes().all(|byte| byte.is_ascii_lowercase()));
    let dangles = names_nothing || ends_in_a_verb;
    match details.first() {
        Some(_) if whole.len() < MAX_ITEM_BYTES * if dangles { 2 } else { 1 } => whole,
        Some(first) if dangles || content_words(label, "") < MIN_ITEM_WORDS => format!("{label}: {first}"),
        // Its last sentence only led in to the list.
        _ => match sentences(item).split_last() {
            Some((last, before)) if last.ends_with(':') && !before.is_empty() => joined(before),
            _ => label.to_owned(),
        },
    }
}

/// Whether a line goes on with the sentence before it.
fn is_wrapped(before: &Line, line: &str) -> bool {
    before.kind == Kind::Paragraph
        && !before.text.ends_with(['.', '!', '?'])
        && line.starts_with(|first: char| first.is_lowercase() || first == '`')
}

/// `None` if it only announces what follows, is politeness, or was pasted from a log.
fn prose_line(line: &str) -> Option<Line> {
    let marker = line.split(' ').next().unwrap_or("");
    let is_numbered = marker.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
    let is_bold =
        line.starts_with("**") && line.trim_end_matches(':').ends_with("**") && line.matches("**").count() == 2;
    let kind = match marker {
        "-" | "*" | "•" => Kind::Item,
        _ if is_numbered => Kind::Item,
        _ if is_bold || marker.chars().all(|mark| mark == '#') => Kind::Heading,
        _ => Kind::Paragraph,
    };
    let text = plain(line);
    let mut told = sentences(&text);
    let is_log = |sentence: &str| sentence.starts_with('[');
    told.retain(|sentence| {
        kind == Kind::Item || !(is_filler(sentence) || is_log(sentence) || next::is_small_talk(sentence))
    });
    (!told.is_empty()).then(|| Line { kind, text: joined(&told) })
}

fn breaks_off(line: &Line) -> bool {
    line.kind == Kind::Paragraph && line.text.ends_with(|last: char| last.is_ascii_alphabetic())
}

fn leads_in(line: &Line) -> bool {
    line.kind == Kind::Heading || line.text.ends_with([':', '：'])
}

/// What a sentence introduces is left out, so the sentence goes too. An item still says what was done.
fn drop_lead_in(lines: &mut Vec<Line>) {
    let Some(mut last) = lines.pop_if(|last| leads_in(last)) else { return };
    last.text = match (last.kind, sentences(&last.text).split_last()) {
        // Its last clause is what led in.
        (Kind::Item, _) => match last.text.rsplit_once(", ") {
            Some((before, clause)) if !clause.contains(' ') => before.to_owned(),
            _ => last.text.trim_end_matches([':', '：']).to_owned(),
        },
        (Kind::Paragraph, Some((_, before))) => joined(before),
        _ => String::new(),
    };
    lines.extend(Some(last).filter(|last| !last.text.is_empty()));
}

/// An item that is cut at a clause may lose its verb, so its first sentence gets more room than the others.
fn item_opening(item: &str, max: usize) -> String {
    let first = sentences(item).first().map_or(0, |first| first.chars().count() + 1);
    opening(item, first.clamp(max / 4, max / 2))
}

/// Whole sentences, unless the first is too long.
fn opening(text: &str, max: usize) -> String {
    let mut length = 0;
    let fits = |sentence: &&str| {
        length += sentence.chars().count() + 1;
        length <= max
    };
    let whole: Vec<&str> = sentences(text).into_iter().take_while(fits).collect();
    if whole.is_empty() { shortened(text, max) } else { joined(&whole) }
}

fn written(lines: &[Line]) -> String {
    let mut text = String::new();
    let mut is_after_an_item = false;
    for line in lines {
        if !text.is_empty() {
            text.push_str(if is_after_an_item && line.kind != Kind::Item { "\n\n" } else { "\n" });
        }
        is_after_an_item = line.kind == Kind::Item;
        text.push_str(if is_after_an_item { "- " } else { "" });
        text.push_str(&line.text);
        if line.kind == Kind::Heading
            && line.text.ends_with(|last: char| !last.is_ascii_punctuation() || "`)".contains(last))
        {
            text.push(':');
        }
    }
    text
}
