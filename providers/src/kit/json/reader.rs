//! A JSON reader that passes over what is not asked for.
//!
//! Most of a transcript is long strings that nobody reads. `serde_json` checks every escape in them, which was the
//! largest cost of a full read; this looks only for the closing quote. Objects and lists that are read are checked in
//! full, and those passed over only for balance, which is enough to tell a line that was cut or torn.

use std::borrow::Cow;

use super::escapes::unescaped;
use super::{Shape, quotes};

/// `None` unless the text is one whole value.
#[inline]
pub fn read<'a, T: Shape<'a>>(json: &'a str) -> Option<T> {
    let mut reader = Reader::new(json);
    let mut value = T::default();
    (value.fill(&mut reader).is_some() && reader.peek().is_none()).then_some(value)
}

/// Each step gives `None` for malformed JSON. A bad line is only counted, so there is no reason to carry.
pub struct Reader<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(json: &'a str) -> Self {
        Self { json, at: 0 }
    }

    /// The next byte that is not a space.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.json.as_bytes().get(self.at)? {
                byte if byte > b' ' => return Some(byte),
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    /// The next value, still encoded.
    pub fn value(&mut self) -> Option<&'a str> {
        let first = self.peek()?;
        let start = self.at;
        let json = self.json.as_bytes();
        self.at = match first {
            b'"' => quotes::closing(json, start + 1)? + 1,
            b'{' | b'[' => container_end(json, start)?,
            _ => start + scalar_length(&json[start..])?,
        };
        self.json.get(start..self.at)
    }

    pub fn pass(&mut self) -> Option<()> {
        self.value().map(drop)
    }

    /// Has `read` take the value of each key. Anything but an object is passed over.
    #[inline]
    pub fn members(&mut self, mut read: impl FnMut(&str, &mut Self) -> Option<()>) -> Option<()> {
        self.entries(b'{', b'}', |reader| read(&reader.key()?, reader))
    }

    /// Has `read` take each item. Anything but a list is passed over.
    #[inline]
    pub fn items(&mut self, read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.entries(b'[', b']', read)
    }

    #[inline]
    fn entries(&mut self, opening: u8, closing: u8, mut read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        if !self.eat(opening) {
            return self.pass();
        }
        if self.eat(closing) {
            return Some(());
        }
        loop {
            read(self)?;
            if !self.eat(b',') {
                return self.eat(closing).then_some(());
            }
        }
    }

    #[inline]
    fn eat(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        if is_there {
            self.at += 1;
        }
        is_there
    }

    /// Also takes the colon after it.
    #[inline]
    fn key(&mut self) -> Option<Cow<'a, str>> {
        if !self.eat(b'"') {
            return None;
        }
        let start = self.at;
        let plain_end = quotes::closing_if_plain(self.json.as_bytes(), start);
        let end = plain_end.or_else(|| quotes::closing(self.json.as_bytes(), start))?;
        let key = self.json.get(start..end)?;
        self.at = end + 1;
        self.eat(b':').then(|| if plain_end.is_some() { Cow::Borrowed(key) } else { unescaped(key) })
    }
}

/// Counts brackets and does not recurse, so no nesting is too deep.
fn container_end(json: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match *json.get(at)? {
            b'"' => at = quotes::closing(json, at + 1)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

fn scalar_length(json: &[u8]) -> Option<usize> {
    match json {
        [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
        [b'-' | b'0'..=b'9', ..] => {
            Some(json.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count())
        }
        _ => None,
    }
}
