//! Secrets that a statement or a pipeline gives away, with no name beside them.

use super::files::is_secret_file;
use super::value::{Value, is_in_identifier};
use super::{Span, run_end, run_start, starts_with};

/// Later in a pipeline, these read a secret from what comes before.
const READERS: &[&str] = &[
    "--password-stdin",
    "--with-token",
    "--with-api-key",
    "sudo -S",
    "chpasswd",
    "secret set ",
    "secret put ",
    "secret create ",
];

/// SQL's `IDENTIFIED [WITH plugin] BY 'secret'`.
pub(super) fn identified_by(text: &[u8], word: Span) -> Option<Span> {
    let mut at = word.end;
    if starts_with(&text[at..], "with ") {
        at = run_end(text, at + "with ".len(), 40, is_in_identifier);
        at = run_end(text, at, 1, |byte| byte == b' ');
    }
    if !starts_with(&text[at..], "by ") {
        return None;
    }
    let value = Value::at(text, at + "by ".len(), b"")?;
    let is_statement = text[word.start] == b'I' || matches!(value.following(), [_, b';', ..]);
    (is_statement && value.is_quoted() && !value.is_placeholder()).then(|| value.span())
}

/// `echo secret | docker login --password-stdin`.
pub(super) fn piped(text: &[u8], echo: Span) -> Option<Span> {
    let options = ["-n ", "'%s' ", "\"%s\" "].into_iter().find(|options| starts_with(&text[echo.end..], options));
    let value = Value::at(text, echo.end + options.map_or(0, str::len), b"|")?;
    let pipe = run_end(value.following(), 0, 4, |byte| b"\"'\\ ".contains(&byte));
    let rest = value.following()[pipe..].strip_prefix(b"|")?;
    let reader = &rest[..run_end(rest, 0, 200, |byte| !b"\n|;&".contains(&byte))];
    let reads_secret = READERS.iter().any(|words| memchr::memmem::find(reader, words.as_bytes()).is_some());
    (reads_secret && !value.is_placeholder()).then(|| value.span())
}

/// The value in a line that a search printed from an environment file: `.env:3:NAME=value`.
pub(super) fn found_in_file(text: &[u8], hit: Span) -> Option<Span> {
    let in_name = |byte| is_in_identifier(byte) || b".-".contains(&byte);
    let file = run_start(text, hit.start, 64, in_name)..run_end(text, hit.end, 32, in_name);
    if text.get(file.end) != Some(&b':') || !is_secret_file(str::from_utf8(&text[file.clone()]).ok()?) {
        return None;
    }
    let name = run_end(text, file.end, 8, |byte| byte.is_ascii_digit() || byte == b':');
    let equals = run_end(text, name, 64, is_in_identifier);
    if equals == name || text.get(equals) != Some(&b'=') {
        return None;
    }
    Value::at(text, equals + 1, b"").filter(|value| !value.is_placeholder()).map(|value| value.span())
}
