//! A random word soon after a word for a secret. It catches the many syntaxes that have no rule of their own, such as
//! `setPassword("…")`, a table's row or "the password for staging is …".

use super::value::has_digit;
use super::{MASK, Span, ends_with, run_end, run_start};

#[rustfmt::skip]
pub(super) const WORDS: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "token", "credential", "api_key", "apikey", "api-key", "api key",
    "access_key", "login", "auth ", "auth=", "identified by", "pw:", "psk", "密码", "密钥",
];
const REACH_BYTES: usize = 64;
const MIN_WORD_BYTES: usize = 10;
/// A longer run is encoded data.
const MAX_WORD_BYTES: usize = 128;

pub(super) fn random_word(text: &[u8], hit: Span) -> Option<Span> {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-!#$%&".contains(&byte);
    let mut at = run_end(text, hit.end, REACH_BYTES, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !text[hit.end - 1].is_ascii_alphabetic() {
        at = hit.end;
    }
    while at < text.len().min(hit.end + REACH_BYTES) && !text[at..].starts_with(MASK.as_bytes()) {
        let end = run_end(text, at, MAX_WORD_BYTES, in_word);
        let word = &text[at..end];
        if (MIN_WORD_BYTES..MAX_WORD_BYTES).contains(&word.len()) && is_random(word) && !names_something(text, at..end)
        {
            return Some(at..end);
        }
        at = end + 1;
    }
    None
}

/// Part of a path, a file's name or a digest, or an id.
fn names_something(text: &[u8], word: Span) -> bool {
    let label_end = run_start(text, word.start, 6, |byte| b"\"':= \\".contains(&byte));
    b"/+".contains(&text[word.start - 1])
        || matches!(text[word.end..], [b'/' | b'+', ..] | [b'.', b'a'..=b'z', ..])
        || ["\"id", "_id", " id"].iter().any(|label| ends_with(&text[..label_end], label))
        || text[word.clone()].starts_with(b"0x")
        // With a prefix such as `msg_` it is an id, or else a key whose shape is known.
        || text[word].iter().take(8).any(|byte| b"_-".contains(byte))
}

/// Capitals, small letters and digits take turns in it, and less than half of it could be syllables.
fn is_random(word: &[u8]) -> bool {
    let is_mixed =
        word.iter().any(u8::is_ascii_lowercase) && word.iter().any(u8::is_ascii_uppercase) && has_digit(word);
    let parts = word.chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_lowercase());
    let is_syllable = |part: &&[u8]| part.len() >= 3 && part.iter().any(|byte| b"aeiouAEIOU".contains(byte));
    is_mixed && parts.filter(is_syllable).map(<[u8]>::len).sum::<usize>() * 2 < word.len()
}
