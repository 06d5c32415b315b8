//! The few passages that show best why a session was found.

use providers::Order;

use super::query::{Fit, Query};
use crate::text::one_line;

const MAX_SNIPPETS: usize = 3;
const SNIPPET_CHARS: usize = 180;
const BYTES_BEFORE: usize = 50;
/// Terms within this of the first are shown with it.
const PASSAGE_BYTES: usize = 120;
const INSIDE_ANOTHER_WORD: f64 = 0.2;

pub struct Passage {
    /// Not yet put on one line, as most passages are never shown.
    text: String,
    worth: f64,
}

impl Passage {
    pub(super) fn new(text: &str, start: usize, worth: f64) -> Self {
        let from = text.floor_char_boundary(start.saturating_sub(BYTES_BEFORE));
        let from = if from == 0 { 0 } else { text[from..start].find(' ').map_or(from, |space| from + space + 1) };
        let shown = &text[from..text.floor_char_boundary(start + 8 * SNIPPET_CHARS)];
        Self { text: if from > 0 { format!("…{shown}") } else { shown.to_owned() }, worth }
    }
}

/// Where the passage with the largest share of the query starts, and that share. An occurrence is a start and a term.
pub(super) fn best_passage(query: &Query, mut occurrences: Vec<(usize, usize, Fit)>) -> Option<(usize, f64)> {
    occurrences.order_by_key(|&(start, ..)| start);
    let mut best: Option<(usize, f64)> = None;
    let mut worths = vec![0.0; query.terms.len()];
    for (first, &(start, ..)) in occurrences.iter().enumerate() {
        worths.fill(0.0);
        for &(_, term, fit) in occurrences[first..].iter().take_while(|(later, ..)| *later <= start + PASSAGE_BYTES) {
            worths[term] = f64::max(worths[term], if fit == Fit::Word { 1.0 } else { INSIDE_ANOTHER_WORD });
        }
        let share = query.mean(|term| worths[term]);
        if best.is_none_or(|(_, best)| share > best) {
            best = Some((start, share));
        }
    }
    best
}

/// The best passages so far, best first, each with where it stands.
pub struct Snippets<Place>(Vec<(f64, String, Place)>);

impl<Place> Default for Snippets<Place> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Place> Snippets<Place> {
    pub fn offer(&mut self, passage: Passage, place: impl FnOnce() -> Place) {
        let rank = self.0.partition_point(|(worth, ..)| *worth >= passage.worth);
        if rank >= MAX_SNIPPETS {
            return;
        }
        let snippet = one_line(&passage.text, SNIPPET_CHARS);
        if self.0.iter().all(|(_, known, _)| *known != snippet) {
            self.0.insert(rank, (passage.worth, snippet, place()));
            self.0.truncate(MAX_SNIPPETS);
        }
    }

    pub fn best_first(self) -> impl Iterator<Item = (String, Place)> {
        self.0.into_iter().map(|(_, snippet, place)| (snippet, place))
    }
}
