//! A reply made shorter all through, so that it keeps its shape and its later parts still show.
//!
//! An excerpt keeps only the opening, which is enough beside a commit. Work that is not committed has no other account.

use super::description::{is_qualified, without_bookkeeping, without_good_news};
use super::digest::is_filler;
use super::{
    content_words, has_any, has_opening, joined, next, outcome, sentences, shortened, unmarked, without_marker, words,
};
use crate::shell::is_among;
use crate::text::is_ideograph;

const MAX_SENTENCE_CHARS: usize = 420;
const MAX_QUESTION_CHARS: usize = 300;
const MAX_CODE_LINE_BYTES: usize = 120;
/// A short line takes as much of the screen as one of this length.
const MIN_LINE_CHARS: usize = 60;
/// With fewer, a sentence that led in to code says nothing without it.
const MIN_LEAD_IN_WORDS: usize = 4;
/// Findings are named, though there is no room, until a reply has this many lines.
const MAX_PARTS_WITH_FINDINGS: usize = 24;
/// A sentence that ends in one of these goes on in the code below it, and one with one of those is about that code.
const TRAILING_WORDS: &str = "are as becomes by contains do does from has if includes is like now of prints returns run runs \
    shows that to use with";
const POINTING_WORDS: &str = "below example following here see these this will would";
/// So short an item is the name of a file or a topic.
const MAX_LABEL_WORDS: usize = 2;
const MAX_FOLDED_BYTES: usize = 260;
/// Under one of these stands what needs nothing done about it.
const PRAISING_HEADINGS: &str =
    "benefits|positives|sources|strengths|well-covered|what it does well|what's good|what went well|what works well";
const PRAISE: &str = "good|great|excellent|perfect|nice";
const MORE_PRAISE: &[&str] = &["All good.", "Everything looks good."];
const COLONS: [char; 2] = [':', '：'];
const CUT: &str = "…";
/// Under a heading with one of these stands what the reader has to act on.
const LEADING_WORDS: &str = "action blocking bug bugs concern concerns conclusion correction critical fix gaps issue issues \
    next open problem proposal proposed recommendation recommendations recommended remaining result summary todo verdict";

/// How much is kept of each part. The first that fits is taken.
struct Level {
    sentences: usize,
    item_chars: usize,
    code_lines: usize,
    has_nested_items: bool,
}

const LEVELS: [Level; 5] = [
    Level { sentences: usize::MAX, item_chars: usize::MAX, code_lines: 8, has_nested_items: true },
    Level { sentences: 3, item_chars: 320, code_lines: 4, has_nested_items: true },
    Level { sentences: 2, item_chars: 220, code_lines: 2, has_nested_items: true },
    Level { sentences: 1, item_chars: 160, code_lines: 1, has_nested_items: true },
    Level { sentences: 1, item_chars: 110, code_lines: 0, has_nested_items: true },
];
const SHORTEST: Level = Level { sentences: 1, item_chars: 110, code_lines: 0, has_nested_items: false };

#[derive(Clone, PartialEq)]
enum Kind {
    Heading,
    Paragraph,
    Item { marker: String, is_nested: bool },
    Code,
}

#[derive(Clone)]
struct Part {
    kind: Kind,
    text: String,
    /// The items below it are being put on its line.
    is_folded: bool,
}

impl Part {
    fn new(kind: Kind, text: String) -> Self {
        Self { kind, text, is_folded: false }
    }

    fn paragraph(text: String) -> Self {
        Self::new(Kind::Paragraph, text)
    }

    fn is_heading(&self) -> bool {
        self.kind == Kind::Heading
    }

    fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item { .. })
    }

    fn ends_in_a_colon(&self) -> bool {
        self.kind != Kind::Code && self.text.ends_with(COLONS)
    }

    fn leads_in(&self) -> bool {
        self.is_heading() || self.ends_in_a_colon()
    }
}

/// In about `max` characters of Markdown. A closing question is kept, unless it has been answered.
pub fn abridged(reply: &str, max: usize, is_answered: bool) -> String {
    let mut parts = parts_of(&without_good_news(&without_bookkeeping(reply)));
    let question = take_the_closing_question(&mut parts).filter(|_| !is_answered);
    let room = max.saturating_sub(size(question.as_slice()));
    let mut kept = at_level(&parts, &LEVELS[0]);
    if size(&kept) > room {
        let parts = without_praise(&parts);
        let fitting = LEVELS.iter().map(|level| at_level(&parts, level)).find(|kept| size(kept) <= room);
        kept = fitting.unwrap_or_else(|| main_sections(&at_level(&parts, &SHORTEST), room));
    }
    kept.extend(question);
    written(&kept)
}

fn parts_of(reply: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut source = reply.lines().peekable();
    while let Some(raw) = source.next() {
        let line = raw.trim();
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
            let code: Vec<&str> = source.by_ref().take_while(|line| !line.trim().starts_with(fence)).collect();
            parts.push(Part::new(Kind::Code, code.join("\n")));
        } else if line.starts_with('|') {
            parts.extend(row(line, source.peek().is_some_and(|next| next.contains("---"))));
        } else if line.contains(char::is_alphanumeric) {
            parts.extend(prose(raw));
        }
    }
    parts
}

/// A table becomes a list below the names of its columns.
fn row(line: &str, is_head: bool) -> Option<Part> {
    if !line.contains(char::is_alphanumeric) {
        return None;
    }
    // An empty cell keeps the others in their columns.
    let cell = |cell: &str| {
        Some(unmarked(&cell.replace("<br/>", " ").replace("<br>", " ")))
            .filter(|text| !text.is_empty() && text != "#")
            .unwrap_or("–".to_owned())
    };
    let text = line.trim_matches('|').split('|').map(cell).collect::<Vec<_>>().join(" | ");
    let item = Kind::Item { marker: "-".to_owned(), is_nested: false };
    Some(if is_head { Part::paragraph(format!("{text}:")) } else { Part::new(item, text) })
}

/// `None` if it only announces what follows, or is politeness.
fn prose(raw: &str) -> Option<Part> {
    let line = raw.trim();
    let text = unmarked(line);
    if outcome::is_list_item(line) {
        let marker = line.split(' ').next().filter(|marker| marker.ends_with('.')).unwrap_or("-").to_owned();
        return Some(Part::new(Kind::Item { marker, is_nested: raw.starts_with([' ', '\t']) }, text));
    }
    let is_bold =
        line.starts_with("**") && line.trim_end_matches(':').ends_with("**") && line.matches("**").count() == 2;
    if (is_bold || (line.starts_with('#') && without_marker(line) != line)) && !text.ends_with(['?', '？']) {
        return Some(Part::new(Kind::Heading, text.trim_end_matches(COLONS).to_owned()));
    }
    let mut told = sentences(&text);
    told.retain(|sentence| (next::is_offer(sentence) || !is_filler(sentence)) && !next::is_small_talk(sentence));
    told.retain(|sentence| !(has_opening(sentence, PRAISE) && words(sentence).count() <= 2));
    told.retain(|sentence| !MORE_PRAISE.contains(sentence));
    (!told.is_empty()).then(|| Part::paragraph(joined(&told)))
}

fn take_the_closing_question(parts: &mut Vec<Part>) -> Option<Part> {
    let last = parts.last_mut().filter(|last| last.kind == Kind::Paragraph)?;
    let told = sentences(&last.text);
    let (before, asked) = told.split_at(told.iter().position(|sentence| sentence.ends_with(['?', '？']))?);
    let question = Part::paragraph(shortened(&joined(asked), MAX_QUESTION_CHARS));
    last.text = joined(before);
    parts.pop_if(|last| last.text.is_empty());
    Some(question)
}

fn without_praise(parts: &[Part]) -> Vec<Part> {
    let is_praise = |section: &[Part]| {
        let heading = words(&section[0].text).collect::<Vec<_>>().join(" ");
        let has_passed = |part: &Part| part.text.contains("pass") && !is_qualified(&part.text);
        PRAISING_HEADINGS.split('|').any(|praising| praising == heading)
            || (heading == "test results" && section[1..].iter().all(has_passed))
    };
    let sections = parts.chunk_by(|_, next| !next.is_heading());
    sections.filter(|section| !is_praise(section)).flatten().cloned().collect()
}

fn at_level(parts: &[Part], level: &Level) -> Vec<Part> {
    let mut kept: Vec<Part> = Vec::new();
    for part in parts {
        let cut_to = |max_chars| Part::new(part.kind.clone(), opening(&part.text, level.sentences, max_chars));
        match part.kind {
            Kind::Heading => {
                kept.pop_if(|last| last.ends_in_a_colon());
                kept.push(Part::new(Kind::Heading, shortened(&part.text, MAX_SENTENCE_CHARS)));
            }
            Kind::Paragraph => kept.push(cut_to(usize::MAX)),
            Kind::Item { is_nested: true, .. } if !level.has_nested_items => {
                fold_in(&mut kept, &cut_to(level.item_chars))
            }
            Kind::Item { .. } => kept.push(cut_to(level.item_chars)),
            Kind::Code => add_code(&mut kept, part, level),
        }
    }
    while kept.pop_if(|last| last.leads_in()).is_some() {}
    kept
}

/// An item that leads in to others says nothing without them, so the first few go on its line.
fn fold_in(kept: &mut [Part], nested: &Part) {
    let Some(last) = kept.last_mut().filter(|last| last.is_item() || last.leads_in()) else { return };
    let text = nested.text.trim_end_matches(COLONS).trim_end_matches('.');
    let is_a_label = !last.is_folded && last.text.is_ascii() && words(&last.text).count() <= MAX_LABEL_WORDS;
    if last.leads_in() || is_a_label {
        if last.is_heading() {
            last.kind = Kind::Paragraph;
        }
        last.text = format!("{}: {text}", last.text.trim_end_matches(COLONS));
        last.is_folded = true;
    } else if last.is_folded && last.text.len() + text.len() <= MAX_FOLDED_BYTES {
        last.text = format!("{}; {text}", last.text);
    } else if std::mem::take(&mut last.is_folded) {
        last.text = format!("{}; {CUT}", last.text);
    }
}

fn add_code(kept: &mut Vec<Part>, code: &Part, level: &Level) {
    let is_short = |line: &str| line.len() <= MAX_CODE_LINE_BYTES && !line.contains("```");
    if (1..=level.code_lines).contains(&code.text.lines().count()) && code.text.lines().all(is_short) {
        return kept.push(code.clone());
    }
    let Some(last) = kept.pop_if(|last| last.leads_in()) else { return };
    if last.is_heading() && !outcome::is_list_item(&last.text) {
        return;
    }
    let mut told = sentences(last.text.trim_end_matches(COLONS));
    let text = match told.last().is_some_and(|lead_in| stands_without_its_code(lead_in)) {
        true => format!("{}.", joined(&told).trim_end_matches('.')),
        // Its number would else be missing from the list.
        false if last.is_item() || last.is_heading() => format!("{} {CUT}", joined(&told)),
        false => {
            told.pop();
            joined(&told)
        }
    };
    let kind = if last.is_heading() { Kind::Paragraph } else { last.kind };
    kept.extend((!text.is_empty()).then(|| Part::new(kind, text)));
}

/// "Added a check for empty carts" does, and "The output now looks like" does not. Of Chinese it cannot tell.
fn stands_without_its_code(lead_in: &str) -> bool {
    let trails_off = words(lead_in).last().is_some_and(|last| is_among(&last, TRAILING_WORDS));
    let without_its_aside = lead_in.split(" (").next().unwrap_or(lead_in);
    let says_enough = content_words(without_its_aside, "") >= MIN_LEAD_IN_WORDS && !lead_in.contains(is_ideograph);
    says_enough && !trails_off && !has_any(lead_in, POINTING_WORDS)
}

/// As much of the opening as fits, and then whole sections: first those to act on.
fn main_sections(parts: &[Part], mut room: usize) -> Vec<Part> {
    let sections: Vec<&[Part]> = parts.chunk_by(|last, next| last.is_heading() || !next.is_heading()).collect();
    let Some(opening) = sections.first() else { return Vec::new() };
    let mut endings = (1..=opening.len()).filter(|count| !opening[count - 1].leads_in());
    let fitting = endings.clone().rfind(|count| size(&opening[..*count]) <= room);
    let mut counts = vec![0; sections.len()];
    counts[0] = fitting.or(endings.next()).unwrap_or(0);
    room = room.saturating_sub(size(&opening[..counts[0]]));
    let is_leading = |place: &usize| has_any(&sections[*place][0].text, LEADING_WORDS);
    let (leading, others): (Vec<usize>, Vec<usize>) = (1..sections.len()).partition(is_leading);
    for place in leading.into_iter().chain(others) {
        if let Some(left) = room.checked_sub(size(sections[place])) {
            (counts[place], room) = (sections[place].len(), left);
        }
    }
    let mut kept: Vec<Part> = Vec::new();
    for (section, count) in sections.iter().zip(counts) {
        kept.extend_from_slice(&section[..count]);
        // A numbered heading names a finding, and the numbers would else have gaps.
        let finding = section.iter().find(|part| part.is_heading() && outcome::is_list_item(&part.text));
        if let Some(finding) = finding.filter(|_| count == 0 && kept.len() < MAX_PARTS_WITH_FINDINGS) {
            kept.push(Part::paragraph(finding.text.clone()));
        } else if count < section.len() && kept.last().is_some_and(|last| last.text != CUT) {
            kept.push(Part::paragraph(CUT.to_owned()));
        }
    }
    kept
}

/// Whole sentences: the first, and as many more as are allowed. One that leads in to a list stays, to give it a meaning.
fn opening(text: &str, most: usize, max_chars: usize) -> String {
    let all: Vec<String> = sentences(text).into_iter().map(|told| shortened(told, MAX_SENTENCE_CHARS)).collect();
    let mut length = 0;
    let fits = |sentence: &&String| {
        length += sentence.chars().count();
        length <= max_chars
    };
    let count = all.iter().take(most).take_while(fits).count().max(1);
    let lead_in = all.last().filter(|last| count < all.len() && last.ends_with(COLONS));
    joined(&all.iter().take(count).chain(lead_in).map(String::as_str).collect::<Vec<_>>())
}

fn size(parts: &[Part]) -> usize {
    parts.iter().flat_map(|part| part.text.lines()).map(|line| line.chars().count().max(MIN_LINE_CHARS)).sum()
}

fn written(parts: &[Part]) -> String {
    let mut lines = Vec::new();
    for (place, Part { kind, text, .. }) in parts.iter().enumerate() {
        // A blank line ends a list, or what follows would join its last item.
        if place > 0 && parts[place - 1].is_item() && !parts[place].is_item() {
            lines.push(String::new());
        }
        lines.push(match kind {
            Kind::Heading if text.ends_with(['.', '!', '。', '！']) => text.clone(),
            Kind::Heading => format!("{text}:"),
            Kind::Paragraph => text.clone(),
            Kind::Item { marker, is_nested } => format!("{}{marker} {text}", if *is_nested { "   " } else { "" }),
            Kind::Code => format!("```\n{text}\n```"),
        });
    }
    lines.join("\n")
}
