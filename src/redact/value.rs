//! Reads the value after a name, and tells literals from placeholders and code.

use super::{MASK, Span, ends_with, is_one_of, run_end, run_start};

/// A value is judged by this many bytes, and read to its end only once it is to be hidden.
const JUDGED_BYTES: usize = 128;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "empty", "required", "optional",
    "string", "str", "bytes", "text", "int", "number", "bool", "boolean", "any", "unknown", "object", "await", "new",
    "missing", "invalid", "expired", "incorrect", "include", "omit", "same-origin", "inherit", "read", "write",
    "redacted", "hidden", "bearer", "basic",
];
const TYPE_ENDINGS: &[&str] = &["String", "Str", "Array", "Bytes", "Token", "Key", "Credentials", "Type"];

pub(super) struct Value<'a> {
    text: &'a [u8],
    start: usize,
    /// What opened it: a quote, an escaped quote, or nothing.
    quote: &'a [u8],
    /// Ends an unquoted value, besides spaces and quotes.
    stops: &'static [u8],
    pub head: &'a [u8],
}

impl<'a> Value<'a> {
    pub fn at(text: &'a [u8], at: usize, stops: &'static [u8]) -> Option<Value<'a>> {
        // Each level of JSON around a string adds backslashes to its quotes.
        let escapes = run_end(text, at, 7, |byte| byte == b'\\') - at;
        let (skipped, length) = match text[at..] {
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => (2, 1),
            // A quote within a shell's single quotes.
            [b'\'', b'\\', b'\'', b'\'', ..] => (3, 1),
            [b'\'', b'"', b'\'', b'"', b'\'', ..] => (4, 1),
            [b'$', b'\'', ..] => (1, 1),
            [b'\\', ..] if matches!(text.get(at + escapes), Some(b'"' | b'\'')) => (0, escapes + 1),
            [b'b' | b'r' | b'N', b'"' | b'\'', next, ..] if next.is_ascii_alphanumeric() => (1, 1),
            [b'"' | b'\'' | b'`', ..] => (0, 1),
            _ => (0, 0),
        };
        let start = at + skipped + length;
        let mut value = Value { text, start, quote: &text[at + skipped..start], stops, head: &[] };
        value.head = &text[start..value.end(JUDGED_BYTES)];
        (!value.head.is_empty()).then_some(value)
    }

    fn end(&self, limit: usize) -> usize {
        let text = self.text;
        let last = self.text.len().min(self.start.saturating_add(limit));
        let mut at = self.start;
        while at < last {
            let is_end = match text[at..] {
                [b'\n' | b'\r', ..] => true,
                _ if self.is_quoted() => text[at..].starts_with(self.quote),
                [b'\\', b'n' | b'r' | b'"' | b'\'', ..] => true,
                // Accented, Greek and Cyrillic letters take two bytes. Chinese, which needs no space, ends a value.
                [0xc3..=0xdf | 0x80..=0xbf, ..] => false,
                [byte, ..] => !byte.is_ascii_graphic() || b"\"'`".contains(&byte) || self.stops.contains(&byte),
                [] => true,
            };
            if is_end {
                break;
            }
            let is_escape = matches!(text[at..], [b'\\', b'\\' | b'"' | b'\'' | b'`', ..]);
            at += 1 + usize::from(is_escape);
        }
        // Closing punctuation belongs to the code or sentence around the value.
        if self.is_quoted() { at } else { run_start(text, at, at - self.start, |byte| b",;:.)]}".contains(&byte)) }
    }

    pub fn span(&self) -> Span {
        self.start..self.end(usize::MAX)
    }

    pub fn is_quoted(&self) -> bool {
        !self.quote.is_empty()
    }

    pub fn following(&self) -> &'a [u8] {
        &self.text[self.start + self.head.len()..]
    }

    /// Stands for a secret, or points at one, without being it.
    pub fn is_placeholder(&self) -> bool {
        let head = self.head;
        let is_reference = match head {
            [b'$', b'{' | b'(', ..] => true,
            // Unlike the hash `$2b$…` or the password `$up3r!`.
            [b'$', name @ ..] => is_variable(name),
            [b'<' | b'{' | b'[' | b'(', ..] if self.is_quoted() && has_digit(head) && !head.contains(&b' ') => {
                head.len() == JUDGED_BYTES || head.iter().any(|byte| b">}])".contains(byte))
            }
            [b'<' | b'{' | b'[' | b'(', ..] | [b'%', b's' | b'v' | b'(', ..] | [b'%', .., b'%'] => true,
            [b'#', b'{', ..] | [b'\\', b'$', ..] | [b' ', ..] => true,
            [b'/', ..] | [b'.' | b'~', b'/', ..] | [b'.', b'.', ..] => !is_generated(head),
            _ => false,
        };
        let is_variable_name =
            head.contains(&b'_') && head.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
        is_reference
            || is_variable_name
            || is_one_of(head, KEYWORDS)
            || head.iter().all(|byte| byte.is_ascii_punctuation() || *byte == b' ')
            || head == "…".as_bytes()
            || self.text[self.start..].starts_with(MASK.as_bytes())
    }

    /// An unquoted call, index, member, reference or type.
    pub fn is_expression(&self) -> bool {
        let head = self.head;
        let start = run_end(head, 0, 2, |byte| b"&*!@:".contains(&byte));
        let end = run_end(head, start, usize::MAX, is_in_identifier);
        let name = &head[start..end];
        if self.is_quoted() || name.first().is_none_or(u8::is_ascii_digit) || is_generated(name) {
            return false;
        }
        let is_member = |part: &[u8]| !part.first().is_some_and(u8::is_ascii_digit) && !is_generated(part);
        match head[end..] {
            [b'(' | b'[' | b'<' | b'{', ..] | [b':', b':', ..] | [b'-', b'>', ..] => true,
            [b'?' | b'!', b'.' | b'(' | b'[', ..] => true,
            [b'.', ..] => head[end..].split(|&byte| byte == b'.').all(is_member),
            [] => start > 0 && !has_digit(name) || TYPE_ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes())),
            _ => false,
        }
    }

    /// An expression that could not be a password with a bracket or a dot in it.
    pub fn is_call(&self) -> bool {
        let opens = self.head.iter().any(|byte| b"([".contains(byte));
        let closes = self.following().first().is_some_and(|byte| b"\"')]".contains(byte)) || self.head.contains(&b')');
        self.is_expression() && (opens && closes || self.mentions(".env."))
    }

    pub fn mentions(&self, word: &str) -> bool {
        (1..=self.head.len()).any(|end| ends_with(&self.head[..end], word))
    }
}

pub(super) fn is_in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

/// Whether this, after a `$`, names a variable.
pub(super) fn is_variable(name: &[u8]) -> bool {
    let is_mixed = name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_uppercase);
    name.iter().all(|&byte| is_in_identifier(byte) || b":/.-".contains(&byte)) && !(is_mixed && switches(name) >= 3)
}

/// Long, and changes between letters and digits more often than a name does.
pub(super) fn is_generated(value: &[u8]) -> bool {
    value.len() >= 16
        && value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-%".contains(byte))
        && switches(value) >= 4
}

/// How often letters and digits take turns.
pub(super) fn switches(value: &[u8]) -> usize {
    let is_switch = |pair: &&[u8]| {
        pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic()
            || pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit()
    };
    value.windows(2).filter(is_switch).count()
}
