//! Finds decisions, standing instructions and causes by their wording, in English and Chinese.
//!
//! `sentences` cuts the prose out of Markdown, a `Matcher` says which cues a sentence holds, and the tables in the other
//! files say which combinations count.

mod causes;
mod choices;
mod decisions;
mod matcher;
mod preferences;
mod sentences;
mod standalone;
#[cfg(test)]
mod tests;

pub use causes::cause_in;
pub use choices::{choices_in, objects};
pub use decisions::{decisions_in, is_argued, names_the_alternative, names_what_it_replaces};
pub use preferences::preferences_in;
pub use standalone::{is_commentary, settles};

#[derive(Debug)]
pub struct Statement {
    pub text: String,
    pub firmness: Firmness,
}

/// What the wording alone says about showing a statement to someone who was not there.
#[derive(Clone, Copy, PartialEq, PartialOrd, Debug)]
pub enum Firmness {
    Loose,
    /// It would do, if what happened next bears it out.
    Firm,
    /// It says itself that it is settled, or meant to last.
    Outright,
}
