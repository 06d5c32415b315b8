//! Decodes the inside of a JSON string.

use std::borrow::Cow;

/// Up to here a plain loop is faster than a call to `memchr`.
const SHORT_BYTES: usize = 16;

/// Never fails: half a surrogate pair, as when an emoji is cut, becomes U+FFFD, and an unknown escape stays as it is.
#[inline]
pub fn unescaped(inner: &str) -> Cow<'_, str> {
    let bytes = inner.as_bytes();
    let has_escape = if bytes.len() <= SHORT_BYTES {
        bytes.iter().fold(false, |found, byte| found | (*byte == b'\\'))
    } else {
        memchr::memchr(b'\\', bytes).is_some()
    };
    if has_escape { Cow::Owned(decoded(inner)) } else { Cow::Borrowed(inner) }
}

fn decoded(inner: &str) -> String {
    let mut text = String::with_capacity(inner.len());
    let mut rest = inner;
    while let Some(at) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..at]);
        let (character, length) = escape(&rest[at..]).unwrap_or(('\\', 1));
        text.push(character);
        rest = &rest[at + length..];
    }
    text + rest
}

/// The character that the escape at the start stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = match *text.as_bytes().get(1)? {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        byte @ (b'"' | b'\\' | b'/') => char::from(byte),
        _ => {
            let units = std::iter::once(code_unit(text)?).chain(text.get(6..).and_then(code_unit));
            let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}
