//! Borrowed, forgiving JSON fields: nothing is decoded until it is asked for, and a field of the wrong type is absent.

mod escapes;
mod quotes;
mod reader;
mod shapes;
#[cfg(test)]
mod tests;
pub mod time;

use std::borrow::Cow;

use jiff::Timestamp;

pub use reader::Reader;
pub(crate) use shapes::record;
pub use shapes::{Key, Shape, StringOrList};

/// A JSON value of any type, still encoded. `null` and a missing field are both absent.
#[derive(Clone, Copy, Default)]
pub struct Raw<'a>(&'a str);

record!(TextPart { text });

impl<'a> Raw<'a> {
    pub fn may_hold(self, needle: &crate::Needle) -> bool {
        needle.is_in(self.0.as_bytes())
    }
    pub fn of(json: &'a str) -> Self {
        Self(json)
    }

    pub fn is_present(self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_string(self) -> bool {
        self.json().starts_with('"')
    }

    /// Whether it is a string that is not empty, without decoding it.
    pub fn has_text(self) -> bool {
        self.is_string() && self.json() != "\"\""
    }

    pub fn json(self) -> &'a str {
        self.0
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        Some(escapes::unescaped(self.json().strip_prefix('"')?.strip_suffix('"')?))
    }

    /// The string, or nothing.
    pub fn str(self) -> Cow<'a, str> {
        self.string().unwrap_or_default()
    }

    pub fn non_empty(self) -> Option<String> {
        self.string().filter(|text| !text.trim().is_empty()).map(Cow::into_owned)
    }

    /// A string, or each `text` in a list of parts.
    pub fn texts(self) -> Vec<Cow<'a, str>> {
        match self.string() {
            Some(text) => vec![text],
            None => self.list::<TextPart>().into_iter().filter_map(|part| part.text.string()).collect(),
        }
    }

    /// [`Self::texts`], joined by line breaks.
    pub fn text(self) -> Cow<'a, str> {
        self.string().unwrap_or_else(|| {
            let mut texts = self.texts();
            if texts.len() == 1 { texts.remove(0) } else { Cow::Owned(texts.join("\n")) }
        })
    }

    pub fn is_true(self) -> bool {
        self.json() == "true"
    }

    /// A number, also when it is written as a string, or a whole one as `5.0`.
    pub fn number<N: std::str::FromStr>(self) -> Option<N> {
        let json = self.json();
        let digits = if self.is_string() { json.trim_matches('"') } else { json };
        digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
    }

    /// A string or a number that serves as an id.
    pub fn key(self) -> Cow<'a, str> {
        self.string().unwrap_or(Cow::Borrowed(self.json()))
    }

    /// RFC 3339, or Unix milliseconds.
    pub fn time(self) -> Option<Timestamp> {
        match self.string() {
            Some(text) => time::parse(&text),
            None => Timestamp::from_millisecond(self.number()?).ok(),
        }
    }

    pub fn object<T: Shape<'a>>(self) -> T {
        object(self.json()).unwrap_or_default()
    }

    pub fn items(self) -> Vec<Raw<'a>> {
        reader::read(self.json()).unwrap_or_default()
    }

    /// The objects of a list.
    pub fn list<T: Shape<'a>>(self) -> Vec<T> {
        if !self.json().starts_with('[') {
            return Vec::new();
        }
        let mut objects = Vec::new();
        let read = Reader::new(self.json()).items(|reader| match reader.peek()? {
            b'{' => objects.push_mut(T::default()).fill(reader),
            _ => reader.pass(),
        });
        // One malformed object does not cost the others.
        if read.is_some() { objects } else { self.items().into_iter().filter_map(|item| object(item.json())).collect() }
    }

    /// The members of an object, by key.
    pub fn members(self) -> std::collections::BTreeMap<String, Raw<'a>> {
        self.object()
    }
}

pub fn object<'a, T: Shape<'a>>(json: &'a str) -> Option<T> {
    let json = json.trim_start();
    if json.starts_with('{') { reader::read(json) } else { None }
}
