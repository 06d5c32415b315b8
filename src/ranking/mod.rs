//! How well a session's text answers a search. There is no index, so each session is scored by itself.

mod forms;
mod query;
mod snippets;
mod tally;

pub use forms::{is_form, is_stop_word, stem};
pub use query::{Query, Syntax};
pub use snippets::Snippets;
pub use tally::{Tally, Voice};

/// The most that age takes from a score.
const RECENCY_SHARE: f64 = 0.1;

/// Of two that score alike the newer ranks higher. `recency` runs from 1 for the present towards 0.
pub fn with_recency(score: f64, recency: f64) -> f64 {
    score * (1.0 - RECENCY_SHARE * (1.0 - recency))
}
