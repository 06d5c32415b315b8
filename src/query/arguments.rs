//! A tool's parameters, and the arguments of one call checked against them.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::extract::notes::{self, Separators};
use crate::sentences::{BadArgument, BadValue, Expected, Language, Phrase};

/// A parameter's name and shape, with the type that its value is read as.
pub struct Key<T> {
    pub name: &'static str,
    shape: Shape,
    value: PhantomData<T>,
}

impl<T> Key<T> {
    const fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, value: PhantomData }
    }

    /// `T` is an enum that deserializes from each of the choices.
    pub const fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self::new(name, Shape::Choice(choices))
    }

    /// The key as one tool's parameter, whose name says enough.
    pub const fn bare(&self) -> Parameter {
        self.with_help("", "")
    }

    /// The key as one tool's parameter. A model reads only the English.
    pub const fn with_help(&self, english: &'static str, chinese: &'static str) -> Parameter {
        let help = Phrase::new(english, chinese);
        Parameter { name: self.name, shape: self.shape, help, is_required: false, is_main: false }
    }
}

impl Key<String> {
    pub const fn text(name: &'static str) -> Self {
        Self::new(name, Shape::Text)
    }
}

impl Key<usize> {
    pub const fn count_from(name: &'static str, least: usize) -> Self {
        Self::new(name, Shape::Count(least))
    }
}

impl Key<bool> {
    pub const fn flag(name: &'static str) -> Self {
        Self::new(name, Shape::Flag)
    }
}

impl Key<Vec<String>> {
    pub const fn list(name: &'static str) -> Self {
        Self::new(name, Shape::List)
    }
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    /// Some clients drop a schema's `enum` and `default`, so both belong here.
    help: Phrase,
    pub is_required: bool,
    /// Given without a flag on the command line.
    pub is_main: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    /// A whole number that is at least this.
    Count(usize),
    Flag,
    List,
    Choice(&'static [&'static str]),
}

impl Parameter {
    /// `{sources}` stands for the names of all agents.
    pub fn help(&self, language: Language) -> String {
        self.help.text(language).replace("{sources}", &providers::names())
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// The value in its plain form, or the forms that are accepted.
    fn accept(&self, value: &Value) -> Result<Value, Expected> {
        let text = match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
            _ => None,
        };
        let word = text.as_deref().unwrap_or("").trim().to_lowercase();
        match self.shape {
            Shape::Text => text.map(Value::from).ok_or(Expected::Text),
            Shape::Count(least) => {
                let count = word.trim_end_matches(".0").parse::<usize>().ok().filter(|count| *count >= least);
                count.map(Value::from).ok_or(Expected::CountFrom(least))
            }
            Shape::Flag => match &*word {
                "true" | "1" | "yes" => Ok(true.into()),
                "false" | "0" | "no" => Ok(false.into()),
                _ => Err(Expected::Flag),
            },
            Shape::List if value.is_object() => Err(Expected::List),
            Shape::List => Ok(notes::list(value, Separators::LinesAndCommas).into()),
            Shape::Choice(choices) => {
                let word = word.replace(['-', ' '], "_");
                if choices.contains(&&*word) { Ok(word.into()) } else { Err(Expected::OneOf(choices.into())) }
            }
        }
    }
}

pub struct Arguments {
    checked: Map<String, Value>,
    /// As the caller wrote them, which is how a transcript will hold them.
    pub given: Value,
}

impl Arguments {
    pub fn check(parameters: &[Parameter], given: Map<String, Value>, language: Language) -> Result<Self, BadArgument> {
        let mut checked = Map::new();
        for (name, value) in &given {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                let known = parameters.iter().map(|parameter| parameter.name).collect();
                return Err(BadArgument::Unknown { name: name.clone(), known });
            };
            if !value.is_null() && !value.as_str().is_some_and(|text| text.trim().is_empty()) {
                let refusal = |expected| BadValue::Unexpected { expected, given: value.to_string() }.of(parameter.name);
                checked.insert(name.clone(), parameter.accept(value).map_err(refusal)?);
            }
        }
        match parameters.iter().find(|parameter| parameter.is_required && !checked.contains_key(parameter.name)) {
            Some(missing) => Err(BadArgument::Missing { name: missing.name, help: missing.help(language) }),
            None => Ok(Self { checked, given: given.into() }),
        }
    }

    /// `None` if it was not given.
    pub fn get<T: DeserializeOwned>(&self, key: &Key<T>) -> Option<T> {
        T::deserialize(self.checked.get(key.name)?).ok()
    }

    pub fn has<T>(&self, key: &Key<T>) -> bool {
        self.checked.contains_key(key.name)
    }
}
