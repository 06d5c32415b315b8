//! Finds decisions and standing instructions by their wording, in English and Chinese.
//!
//! `sentences` cuts the prose out of Markdown, a `Matcher` says which cues a sentence holds, and the tables in
//! `decisions` and `preferences` say which combinations count.

mod decisions;
mod matcher;
mod preferences;
mod sentences;
#[cfg(test)]
mod tests;

pub use decisions::decisions_in;
pub use preferences::preferences_in;
