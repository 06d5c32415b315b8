//! Secrets that span lines. One whose end is missing runs to the end of the text.

use memchr::{memchr_iter, memmem};

use super::{Span, run_end, run_start, starts_with};

pub(super) fn private_tag(text: &[u8], tag: Span) -> Option<Span> {
    let is_type_argument =
        text[tag.start + 1] == b'P' && text[..tag.start].last().is_some_and(u8::is_ascii_alphanumeric);
    if is_type_argument {
        return None;
    }
    let mut depth = 1;
    for at in memchr_iter(b'<', &text[tag.end..]).map(|offset| tag.end + offset) {
        if starts_with(&text[at..], "<private>") {
            depth += 1;
        } else if starts_with(&text[at..], "</private>") {
            depth -= 1;
        }
        if depth == 0 {
            return Some(tag.start..at + "</private>".len());
        }
    }
    Some(tag.start..text.len())
}

/// A PEM, OpenSSH or PGP block, from the words in its first line or, if that was cut off, in its last.
pub(super) fn private_key(text: &[u8], words: Span) -> Option<Span> {
    let is_label = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let label = run_start(text, words.start, 32, is_label)..run_end(text, words.end, 16, is_label);
    let line = run_start(text, label.start, 5, |byte| byte == b'-')..run_end(text, label.end, 5, |byte| byte == b'-');
    if label.start - line.start < 4 || line.end - label.end < 4 {
        return None;
    }
    match text[label].trim_ascii_start() {
        label if label.starts_with(b"BEGIN") => from_first_line(text, line),
        label if label.starts_with(b"END") => to_last_line(text, line),
        _ => None,
    }
}

fn from_first_line(text: &[u8], line: Span) -> Option<Span> {
    let rest = &text[line.end..];
    let has_body = || rest[..rest.len().min(200)].split(|&byte| !is_base64(byte)).any(|run| run.len() >= 40);
    let is_only_quoted = matches!(rest.first(), Some(b'"' | b'\'' | b'`')) && !has_body();
    if is_only_quoted {
        return None;
    }
    let last_line = memmem::find(rest, if text[line.start + 4] == b' ' { "-- END" } else { "--END" }.as_bytes());
    let end = last_line.map_or(text.len(), |offset| {
        let label_end = run_end(text, line.end + offset + 2, 48, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        run_end(text, label_end, 5, |byte| byte == b'-')
    });
    Some(line.start..end)
}

fn to_last_line(text: &[u8], line: Span) -> Option<Span> {
    let start = run_start(text, line.start, usize::MAX, |byte| is_base64(byte) || b"\r\n\\".contains(&byte));
    (line.start - start >= 16).then_some(start..line.end)
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}
