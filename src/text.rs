//! Small things done to text everywhere.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::redact::redact;

/// At most `max` characters, ending in `…` if some were cut.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return Cow::Borrowed(text);
    }
    let mut starts = text.char_indices().map(|(start, _)| start).skip(max.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(end), Some(_)) => Cow::Owned([text[..end].trim_end(), "…"].concat()),
        _ => Cow::Borrowed(text),
    }
}

/// As [`clip`], by bytes.
pub fn clip_bytes(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{}…", text[..text.floor_char_boundary(max.saturating_sub('…'.len_utf8()))].trim_end()))
}

/// The text's opening on one line.
pub fn one_line(text: &str, max: usize) -> String {
    let mut characters = 0;
    let is_needed = |word: &&str| {
        let had = characters;
        characters += word.chars().count() + 1;
        had <= max.saturating_add(1)
    };
    let words: Vec<&str> = text.split_whitespace().take(max).take_while(is_needed).collect();
    clip(&words.join(" "), max).into_owned()
}

/// Hex digits that stand for the parts. Lesson ids are made of these, so the result must never change.
pub fn digest(parts: &[&str], digits: usize) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let halves = hasher.finalize().into_iter().take(digits / 2).flat_map(|byte| [byte >> 4, byte & 0xf]);
    halves.filter_map(|half| char::from_digit(half.into(), 16)).collect()
}

/// Scripts that are written without spaces between words.
pub fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Whether secrets are hidden. Text passes through here before it is cut, as half a secret is not recognised.
#[derive(Clone, Copy)]
pub struct Redactor {
    pub is_on: bool,
}

impl Redactor {
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        if !self.is_on {
            return Cow::Borrowed(text);
        }
        // Colour codes can stand in the middle of a secret or its name, and a terminal would join the pieces.
        if memchr::memchr(0x1b, text.as_bytes()).is_some() {
            let plain = anstream::adapter::strip_str(text).to_string();
            let hidden = redact(&plain);
            if hidden != plain {
                return Cow::Owned(hidden.into_owned());
            }
        }
        redact(text)
    }

    /// The text with its secrets hidden, if it has any.
    pub fn changed(self, text: &str) -> Option<String> {
        let redacted = self.apply(text);
        if let Cow::Owned(redacted) = redacted { Some(redacted).filter(|redacted| redacted != text) } else { None }
    }
}

/// One line of JSON that a terminal cannot take for a command.
pub fn write_json_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, InertJson))?;
    out.write_all(b"\n")
}

/// Also escapes the control characters that JSON allows as they are.
struct InertJson;

impl serde_json::ser::Formatter for InertJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        if memchr::memchr2(0x7f, 0xc2, text.as_bytes()).is_none() {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|character| match character {
            '\u{7f}'..='\u{9f}' => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "{character}"),
        })
    }
}
