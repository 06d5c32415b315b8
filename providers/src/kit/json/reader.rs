//! A JSON reader for serde that passes over what is not asked for.
//!
//! Most of a transcript is long strings that nobody reads. `serde_json` checks every escape in them, which was the
//! largest cost of a full read; this looks only for the closing quote. Objects and lists that are read are checked in
//! full, and those passed over only for balance, which is enough to tell a line that was cut or torn.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::escapes::unescaped;
use super::quotes;

/// `None` unless the text is one whole value.
pub fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    let mut reader = Reader { json, at: 0 };
    T::deserialize(&mut reader).ok().filter(|_| reader.peek().is_err())
}

/// A bad line is only counted, so there is no reason to carry.
#[derive(Debug)]
struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("malformed JSON")
    }
}

impl std::error::Error for Malformed {}

impl de::Error for Malformed {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, Malformed>;

struct Reader<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// The next byte that is not a space.
    #[inline]
    fn peek(&mut self) -> Result<u8> {
        loop {
            match *self.json.as_bytes().get(self.at).ok_or(Malformed)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Ok(byte),
            }
        }
    }

    #[inline]
    fn take(&mut self, wanted: u8) -> Result<()> {
        if self.peek()? != wanted {
            return Err(Malformed);
        }
        self.at += 1;
        Ok(())
    }

    /// From an opening quote to just after the closing one.
    #[inline]
    fn pass_string(&mut self) -> Result<()> {
        self.at = quotes::closing(self.json.as_bytes(), self.at + 1).ok_or(Malformed)? + 1;
        Ok(())
    }

    /// Counts brackets and does not recurse, so no nesting is too deep.
    fn pass_container(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match *self.json.as_bytes().get(self.at).ok_or(Malformed)? {
                b'"' => {
                    self.pass_string()?;
                    continue;
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn pass_scalar(&mut self) -> Result<()> {
        let rest = &self.json.as_bytes()[self.at..];
        let length = match rest {
            [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            [b'-' | b'0'..=b'9', ..] => {
                rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count()
            }
            _ => return Err(Malformed),
        };
        self.at += length;
        Ok(())
    }

    /// The next value, still encoded.
    #[inline]
    fn value(&mut self) -> Result<&'a str> {
        let first = self.peek()?;
        let start = self.at;
        match first {
            b'"' => self.pass_string(),
            b'{' | b'[' => self.pass_container(),
            _ => self.pass_scalar(),
        }?;
        Ok(&self.json[start..self.at])
    }

    #[inline]
    fn string(&mut self) -> Result<Cow<'a, str>> {
        self.take(b'"')?;
        let start = self.at;
        let end = quotes::closing(self.json.as_bytes(), start).ok_or(Malformed)?;
        self.at = end + 1;
        Ok(unescaped(&self.json[start..end]))
    }

    fn enter(&mut self) -> Entries<'_, 'a> {
        self.at += 1;
        Entries { reader: self, is_first: true }
    }
}

impl<'a> de::Deserializer<'a> for &mut Reader<'a> {
    type Error = Malformed;

    /// Numbers and booleans are read only through `Raw`, so here they are all a unit.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            b'{' => visitor.visit_map(self.enter()),
            b'[' => visitor.visit_seq(self.enter()),
            b'"' => match self.string()? {
                Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
                Cow::Owned(text) => visitor.visit_string(text),
            },
            _ => self.deserialize_ignored_any(visitor),
        }
    }

    /// Any other value than an object is a unit.
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek()? == b'{' { visitor.visit_map(self.enter()) } else { self.deserialize_ignored_any(visitor) }
    }

    /// How `Raw` asks for a value's text.
    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.value()?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.value()?;
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct struct enum identifier
    }
}

/// The inside of an object or a list.
struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    is_first: bool,
}

impl Entries<'_, '_> {
    #[inline]
    fn has_next(&mut self, closing: u8) -> Result<bool> {
        if self.reader.take(closing).is_ok() {
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_first) {
            self.reader.take(b',')?;
        }
        Ok(true)
    }
}

impl<'a> de::SeqAccess<'a> for Entries<'_, 'a> {
    type Error = Malformed;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.has_next(b']')? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }
}

impl<'a> de::MapAccess<'a> for Entries<'_, 'a> {
    type Error = Malformed;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_next(b'}')? {
            return Ok(None);
        }
        match self.reader.string()? {
            Cow::Borrowed(key) => seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some),
            Cow::Owned(key) => seed.deserialize(StringDeserializer::new(key)).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.take(b':')?;
        seed.deserialize(&mut *self.reader)
    }
}
