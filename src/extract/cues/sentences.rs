//! The sentences of a Markdown text, without code blocks, quotations and tables.

/// Longer than this, it is data and not a sentence.
const MAX_SENTENCE_BYTES: usize = 1200;
const MAX_TYPED_BYTES: usize = 1200;
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", " vs", " cf", "approx"];
const WIDE_STOPS: &[&str] = &["。", "！", "？"];

pub(super) struct Line<'a> {
    /// Without its list or heading marker.
    pub text: &'a str,
    pub kind: Kind,
    pub is_indented: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Paragraph,
    Item,
    Heading,
}

pub(super) fn prose_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut open_fence: Option<&str> = None;
    text.lines().filter_map(move |raw| {
        let (text, kind) = without_marker(raw.trim());
        let fence = fence_of(text);
        if let Some(open) = open_fence {
            if fence == Some(text) && text.starts_with(open) {
                open_fence = None;
            }
            return None;
        }
        open_fence = fence;
        let is_indented_code = kind == Kind::Paragraph && (raw.starts_with("    ") || raw.starts_with('\t'));
        let is_prose = !(text.is_empty() || fence.is_some() || is_indented_code || text.starts_with(['>', '|']));
        is_prose.then_some(Line { text, kind, is_indented: raw.starts_with("  ") })
    })
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !rest.contains('`')).then_some(fence)
}

fn without_marker(line: &str) -> (&str, Kind) {
    if let Some(title) = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' ')) {
        return (title.trim_start(), Kind::Heading);
    }
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let (rest, markers) = if after_number.len() < line.len() {
        (after_number, [". ", ") ", "、", "）"])
    } else {
        (line, ["- ", "* ", "+ ", "• "])
    };
    let Some(item) = markers.iter().find_map(|marker| rest.strip_prefix(marker)) else {
        return (line, Kind::Paragraph);
    };
    (["[ ] ", "[x] "].iter().find_map(|checkbox| item.strip_prefix(checkbox)).unwrap_or(item).trim_start(), Kind::Item)
}

pub(super) fn sentences(mut line: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        let (sentence, rest) = line.split_at(first_sentence_end(line));
        line = rest.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    });
    all.filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES)
}

fn first_sentence_end(line: &str) -> usize {
    let bytes = line.as_bytes();
    let mut in_code = false;
    // The last two are the first bytes of the wide stops.
    let is_notable = |byte: &u8| matches!(byte, b'.' | b'!' | b'?' | b'`' | 0xE3 | 0xEF);
    let mut from = 0;
    while let Some(at) = bytes[from..].iter().position(is_notable).map(|offset| from + offset) {
        from = at + 1;
        match bytes[at] {
            b'`' => in_code = !in_code,
            _ if in_code => {}
            b'.' | b'!' | b'?' => {
                let end = from + bytes[from..].iter().take(4).take_while(|byte| b"*_)\"'".contains(byte)).count();
                if bytes.get(end) == Some(&b' ') && !ABBREVIATIONS.iter().any(|short| line[..at].ends_with(short)) {
                    return end;
                }
            }
            _ => {
                if let Some(stop) = WIDE_STOPS.iter().find(|&stop| line[at..].starts_with(stop)) {
                    return at + stop.len();
                }
            }
        }
    }
    line.len()
}

pub(super) fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches(['*', '_', ')', '"', '。']).ends_with(['?', '？', '吗', '呢'])
}

/// The statements of a request, without its headings, questions and pasted lines.
pub(super) fn own_sentences(request: &str) -> impl Iterator<Item = &str> {
    prose_lines(request)
        .filter(|line| line.kind != Kind::Heading && !looks_pasted(line.text))
        .flat_map(|line| sentences(line.text))
        .filter(|sentence| !is_question(sentence) && !sentence.ends_with([':', '：']))
}

/// As [`own_sentences`], but none of a request that is too long to have been typed.
pub(super) fn typed_sentences(request: &str) -> impl Iterator<Item = &str> {
    own_sentences(if is_pasted_prompt(request) { "" } else { request })
}

/// A template, a review or a specification.
pub(super) fn is_pasted_prompt(request: &str) -> bool {
    request.len() > MAX_TYPED_BYTES
}

/// Code, a comment or a line of a log.
fn looks_pasted(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or(line);
    let is_place_or_time =
        first_word.is_ascii() && first_word.contains(':') && first_word.contains(|c: char| c.is_ascii_digit());
    is_place_or_time
        || line.starts_with(['/', '#', '[', '{', '<', '$', '=', '@', '+', '⎿'])
        || line.ends_with([';', '{', '}'])
}
