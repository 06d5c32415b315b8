//! Fields that are read in the same pass as their record, and are empty if the value has another shape.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Raw, Reader};

/// Filled in place, as some records are a kilobyte of fields.
pub trait Shape<'a>: Default {
    /// Takes the next value, whatever it is. `None` if the JSON is malformed.
    fn fill(&mut self, reader: &mut Reader<'a>) -> Option<()>;
}

/// Declares a struct of borrowed fields, all of them optional.
///
/// A field is [`Raw`] unless it has a type, and its key is its name unless it has `= "key"`. Fields after a `;` are not read.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident in camelCase $fields:tt) => {
        $crate::kit::json::record!(@declare true $(#[$doc])* $name $fields);
    };
    ($(#[$doc:meta])* $name:ident $fields:tt) => {
        $crate::kit::json::record!(@declare false $(#[$doc])* $name $fields);
    };
    (@declare $is_camel:literal $(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident $(= $key:literal)? $(: $kind:ty)?),* $(,)?
        $(; $($(#[$own_doc:meta])* $own:ident: $own_kind:ty),* $(,)?)?
    }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a> {
            $($(#[$field_doc])* pub $field: $crate::kit::json::record!(@kind 'a $($kind)?),)*
            $($($(#[$own_doc])* pub $own: $own_kind,)*)?
        }

        impl<'a> $crate::kit::json::Shape<'a> for $name<'a> {
            #[allow(non_upper_case_globals)]
            fn fill(&mut self, reader: &mut $crate::kit::json::Reader<'a>) -> Option<()> {
                $(const $field: &str = $crate::kit::json::record!(@key $is_camel $field $($key)?);)*
                reader.members(|found_key, reader| match found_key {
                    $($field => self.$field.fill(reader),)*
                    _ => reader.pass(),
                })
            }
        }
    };
    (@kind $life:lifetime) => { $crate::kit::json::Raw<$life> };
    (@kind $life:lifetime $kind:ty) => { $kind };
    (@key $is_camel:literal $field:ident $key:literal) => { $key };
    (@key $is_camel:literal $field:ident) => {
        const { &$crate::kit::json::Key::new(stringify!($field), $is_camel) }.as_str()
    };
}
pub(crate) use record;

/// A field's name as a store spells it, worked out while compiling.
pub struct Key {
    bytes: [u8; 48],
    length: usize,
}

impl Key {
    pub const fn new(field: &str, is_camel: bool) -> Self {
        let mut key = Self { bytes: [0; 48], length: 0 };
        let mut rest = field.as_bytes();
        loop {
            (key.bytes[key.length], rest) = match rest {
                [b'_', letter, after @ ..] if is_camel => (letter.to_ascii_uppercase(), after),
                [byte, after @ ..] => (*byte, after),
                [] => return key,
            };
            key.length += 1;
        }
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(key) => key,
            Err(_) => panic!("a field's name is ASCII"),
        }
    }
}

impl<'a> Shape<'a> for Raw<'a> {
    #[inline]
    fn fill(&mut self, reader: &mut Reader<'a>) -> Option<()> {
        let json = reader.value()?;
        self.0 = if json == "null" { "" } else { json };
        Some(())
    }
}

impl<'a, T: Shape<'a>> Shape<'a> for Vec<T> {
    fn fill(&mut self, reader: &mut Reader<'a>) -> Option<()> {
        reader.items(|reader| self.push_mut(T::default()).fill(reader))
    }
}

impl<'a> Shape<'a> for BTreeMap<String, Raw<'a>> {
    fn fill(&mut self, reader: &mut Reader<'a>) -> Option<()> {
        reader.members(|key, reader| self.entry(key.to_owned()).or_default().fill(reader))
    }
}

/// A string, or a list of objects.
#[derive(Default)]
pub struct StringOrList<'a, T> {
    pub list: Vec<T>,
    pub string: Option<Cow<'a, str>>,
    /// It was one of the two.
    pub is_readable: bool,
}

impl<'a, T: Shape<'a>> Shape<'a> for StringOrList<'a, T> {
    fn fill(&mut self, reader: &mut Reader<'a>) -> Option<()> {
        let first = reader.peek()?;
        self.is_readable = matches!(first, b'"' | b'[');
        if first != b'"' {
            return self.list.fill(reader);
        }
        self.string = Raw(reader.value()?).string();
        Some(())
    }
}
