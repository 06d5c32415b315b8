//! Our own sentences inside an answer. They are values until the reader's language is known, so a transcript's text
//! is never translated, and a missing translation does not compile. Each topic is one enum in one file.

mod arguments;
pub mod command_line;
mod doctor;
mod empty;
mod handoff;
mod lessons;
mod warnings;
mod work;

pub use arguments::{BadArgument, BadValue, Expected};
pub use doctor::Advice;
pub use empty::{Empty, NewestActivity, NothingFound, UnknownProject};
pub use handoff::{Headline, LeftOff, NextStep, Stop, Underway};
pub use lessons::{Decision, Point};
pub use warnings::Warning;
pub use work::{Automated, Blocker, ChangedFiles, Outcome};

/// JSON, which models and programs read, is always in English.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

pub trait Sentence {
    fn english(&self) -> String;
    fn chinese(&self) -> String;

    fn worded(&self, language: Language) -> String {
        match language {
            Language::English => self.english(),
            Language::Chinese => self.chinese(),
        }
    }
}

/// Fixed words, which can stand in a table.
#[derive(Clone, Copy)]
pub struct Phrase {
    english: &'static str,
    chinese: &'static str,
}

impl Phrase {
    pub const fn new(english: &'static str, chinese: &'static str) -> Self {
        Self { english, chinese }
    }

    pub fn text(self, language: Language) -> &'static str {
        match language {
            Language::English => self.english,
            Language::Chinese => self.chinese,
        }
    }

    /// With each `{}` filled in order.
    pub fn filled(self, language: Language, values: &[&str]) -> String {
        values.iter().fold(self.text(language).to_owned(), |text, value| text.replacen("{}", value, 1))
    }
}
