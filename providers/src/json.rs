//! Borrowed, forgiving JSON fields: nothing is decoded until it is asked for, and a field of the wrong type is absent.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use jiff::Timestamp;
use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Declares a struct of borrowed fields, all of them optional.
macro_rules! record {
    ($(#[$attribute:meta])* $name:ident { $($(#[$field_attribute:meta])* $field:ident $(: $kind:ty)?),* $(,)? }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, bound(deserialize = "'de: 'a"))]
        $(#[$attribute])*
        pub struct $name<'a> {
            $($(#[$field_attribute])* pub $field: $crate::json::record!(@kind 'a $($kind)?),)*
        }
    };
    (@kind $life:lifetime) => { $crate::json::Raw<$life> };
    (@kind $life:lifetime $kind:ty) => { $kind };
}
pub(crate) use record;

/// A JSON value of any type, still encoded. `null` and a missing field are both absent.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Raw<'a>(#[serde(borrow)] Option<&'a RawValue>);

record!(TextPart { text });

impl<'a> Raw<'a> {
    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    pub fn is_string(self) -> bool {
        self.json().starts_with('"')
    }

    pub fn json(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        let json = self.json();
        let inner = json.strip_prefix('"')?.strip_suffix('"')?;
        if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
            return Some(Cow::Borrowed(inner));
        }
        serde_json::from_str(json)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
            .ok()
            .map(Cow::Owned)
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
        let mut texts = self.texts();
        if texts.len() == 1 { texts.remove(0) } else { Cow::Owned(texts.join("\n")) }
    }

    pub fn is_true(self) -> bool {
        self.json() == "true"
    }

    /// A number, also when it is written as a string.
    pub fn number<N: std::str::FromStr>(self) -> Option<N> {
        self.json().trim_matches('"').parse().ok()
    }

    /// A string or a number that serves as an id.
    pub fn key(self) -> Cow<'a, str> {
        self.string().unwrap_or(Cow::Borrowed(self.json()))
    }

    /// RFC 3339, or Unix milliseconds.
    pub fn time(self) -> Option<Timestamp> {
        match self.string() {
            Some(text) => text.parse().ok(),
            None => Timestamp::from_millisecond(self.number()?).ok(),
        }
    }

    pub fn object<T: Deserialize<'a> + Default>(self) -> T {
        object(self.json()).unwrap_or_default()
    }

    pub fn items(self) -> Vec<Raw<'a>> {
        if self.json().starts_with('[') { serde_json::from_str(self.json()).unwrap_or_default() } else { Vec::new() }
    }

    /// The objects of a list.
    pub fn list<T: Deserialize<'a>>(self) -> Vec<T> {
        if !self.json().starts_with('[') {
            return Vec::new();
        }
        serde_json::from_str(self.json())
            .unwrap_or_else(|_| self.items().into_iter().filter_map(|item| object(item.json())).collect())
    }

    /// The members of an object, by key.
    pub fn members(self) -> std::collections::BTreeMap<String, Raw<'a>> {
        self.object()
    }
}

pub fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    let json = json.trim_start_matches('\u{feff}').trim_start();
    json.starts_with('{').then(|| serde_json::from_str(json).ok()).flatten()
}

/// The JSON with U+FFFD for each half of a surrogate pair that has lost its partner, as when an emoji is cut.
pub fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| json.get(at..at + 6)?.strip_prefix("\\u").and_then(|hex| u16::from_str_radix(hex, 16).ok());
    let mut mended = String::with_capacity(json.len());
    let (mut copied, mut at) = (0, 0);
    while let Some(found) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.push_str(&json[copied..at]);
                mended.push('\u{fffd}');
                at += 6;
                copied = at;
            }
            _ => at += 2,
        }
    }
    mended + &json[copied..]
}

/// A string or a list of objects, read in the same pass as its record. Any other value leaves it empty.
#[derive(Default)]
pub struct StringOrList<'a, T> {
    pub list: Vec<T>,
    pub string: Option<Cow<'a, str>>,
    /// It was one of the two.
    pub is_readable: bool,
}

impl<'de: 'a, 'a, T: Deserialize<'de> + Default> Deserialize<'de> for StringOrList<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<'a, T>(PhantomData<(&'a (), T)>);

macro_rules! ignore_scalars {
    ($($visit:ident: $kind:ty),*) => {
        $(fn $visit<E>(self, _: $kind) -> Result<Self::Value, E> {
            Ok(Self::Value::default())
        })*
        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Self::Value::default())
        }
        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("any value")
        }
    };
}

impl<'de: 'a, 'a, T: Deserialize<'de> + Default> Visitor<'de> for ShapeVisitor<'a, T> {
    type Value = StringOrList<'a, T>;

    ignore_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(StringOrList { string: Some(Cow::Borrowed(text)), list: Vec::new(), is_readable: true })
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(StringOrList { string: Some(Cow::Owned(text.to_owned())), list: Vec::new(), is_readable: true })
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Self::Value, S::Error> {
        let mut list = Vec::new();
        while let Some(Object(item)) = items.next_element()? {
            list.push(item);
        }
        Ok(StringOrList { list, string: None, is_readable: true })
    }

    fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<Self::Value, M::Error> {
        IgnoredAny.visit_map(members).map(|_| StringOrList::default())
    }
}

/// A nested object, read in the same pass as its record. Any other value leaves it empty.
#[derive(Default)]
pub struct Object<T>(pub T);

impl<T> std::ops::Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    ignore_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Self::Value, S::Error> {
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Object::default())
    }

    fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<Self::Value, M::Error> {
        T::deserialize(MapAccessDeserializer::new(members)).map(Object)
    }
}

/// Runs `take` on a record's text, and once more with its surrogates mended if it could not be parsed.
pub fn with_mending<T>(bytes: &[u8], mut take: impl FnMut(&str) -> Option<T>) -> Option<T> {
    let text = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    take(&text).or_else(|| text.contains("\\u").then(|| take(&without_lone_surrogates(&text))).flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    record!(Sample { name, inner: Object<TextPart<'a>> });

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let sample: Sample = object(r#"{"name":"a\ud83d b\ud83d\ude00 \\ud83d \ude00"}"#).unwrap();
        assert_eq!(sample.name.str(), "a\u{fffd} b😀 \\ud83d \u{fffd}");
    }

    #[test]
    fn a_field_of_the_wrong_type_is_absent() {
        let sample: Sample = object(r#"{"name":[1],"inner":"words"}"#).unwrap();
        assert_eq!(sample.name.string(), None);
        assert!(!sample.inner.text.is_present());
    }
}
