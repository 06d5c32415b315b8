//! Text that others wrote, made safe and short.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// A first sentence shorter than this ("Done.") says too little alone.
const TELLING_BYTES: usize = 24;
const MAX_GIST_CHARS: usize = 200;

/// The fields whose texts keep their line breaks. Where one is shown on one line, its renderer calls [`one_line`].
pub const MULTILINE: &[&str] = &[
    "body",
    "command",
    "context",
    "dedupedSummaries",
    "description",
    "diff",
    "goal",
    "lastRequest",
    "leftOff",
    "note",
    "outcome",
    "plan",
    "reply",
    "resumeCommand",
    "text",
];

/// Makes every string of an answer [`plain`], keys included, and puts it on one line unless its field is multiline.
pub fn clean(value: &mut Value, field: &str) {
    match value {
        Value::String(text) if MULTILINE.contains(&field) => {
            *text = plain(text).trim_start_matches('\n').trim_end().to_owned();
        }
        Value::String(text) => *text = one_line(text),
        Value::Array(items) => items.iter_mut().for_each(|item| clean(item, field)),
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                clean(&mut member, &key);
                members.insert(one_line(&key), member);
            }
        }
        _ => {}
    }
}

/// Removes whole escape sequences, controls other than `\n` and `\t`, and marks that reorder text.
pub fn plain(text: &str) -> String {
    static UNSAFE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?x)
              (?: \x1b\[ | \x9b ) [0-?]* [\x20-/]* [@-~]                         # colours, cursor movement
            | (?: \x1b[\]PX^_] | [\x90\x98\x9d-\x9f] ) [^\x07\x1b\x9c\n]* (?: \x07 | \x1b\\ | \x9c )  # titles, links
            | \x1b [\x20-/]* [0-~]
            | [\p{Cc}\p{Bidi_Control}--\n\t]",
        )
        .expect("the pattern is valid")
    });
    UNSAFE.replace_all(text, "").into_owned()
}

pub fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The opening sentence of a Markdown message, without its decoration.
pub fn gist(message: &str) -> String {
    let mut gist = String::new();
    for sentence in prose_lines(message).flat_map(sentences) {
        if gist.ends_with(|last: char| last.is_ascii()) {
            gist.push(' ');
        }
        gist.push_str(one_line(sentence).replace("**", "").as_str());
        if gist.len() >= TELLING_BYTES {
            break;
        }
    }
    shorten(gist.trim_end_matches([':', '：', ' ']), MAX_GIST_CHARS)
}

fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

fn prose_lines(message: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    message.lines().map(str::trim).filter_map(move |line| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        let is_prose = !in_code && !is_fence && !line.starts_with(['#', '|']) && line.contains(char::is_alphanumeric);
        is_prose.then(|| ["- ", "* ", "> "].iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line))
    })
}

fn sentences(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut in_code = false;
    for (at, mark) in line.char_indices() {
        in_code ^= mark == '`';
        let end = at + mark.len_utf8();
        let is_abbreviation = || ["e.g.", "i.e.", "vs."].iter().any(|short| line[..end].ends_with(short));
        let closes =
            "。！？".contains(mark) || ".!?".contains(mark) && line[end..].starts_with(' ') && !is_abbreviation();
        if closes && !in_code {
            found.push(&line[start..end]);
            start = end;
        }
    }
    found.extend(Some(&line[start..]).filter(|rest| !rest.is_empty()));
    found
}
