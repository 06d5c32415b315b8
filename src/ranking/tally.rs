//! What one session holds of a query, and its score: BM25 over what was said, without the rarity of words.

use providers::Needle;

use super::query::{Fit, Query};
use super::snippets::{Passage, best_passage};
use crate::text::Redactor;

/// BM25's usual constants: how soon repeats stop counting, and how much length counts against a text.
const SATURATION: f64 = 1.2;
const LENGTH_SHARE: f64 = 0.75;
/// What is said in a typical session. It is fixed, so that a session's score does not depend on the others.
const TYPICAL_BYTES: f64 = 16_000.0;
/// The share of a word's worth that tools can give it, and the number of calls that give all of that.
const TOOL_SHARE: f64 = 0.1;
const ENOUGH_CALLS: u32 = 2;
/// The share of the score for having the words close together.
const NEARNESS_SHARE: f64 = 0.15;
/// The least score of a session that holds the whole keyword as it was given.
const VERBATIM_FLOOR: f64 = 0.7;
/// One word cannot tell apart the sessions that score more than this. With a page of those, older ones need not be read.
const FULL_FOR_ONE_WORD: f64 = 0.9;
const INSIDE_ANOTHER_WORD: f64 = 0.05;
/// More of one term in one text adds nothing but time.
const MAX_OCCURRENCES: usize = 32;

/// Where a text stands, which says how much it tells of what a session is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Id,
    Title,
    Person,
    Agent,
    Tool,
}

impl Voice {
    /// How many of the agent's mentions one mention here is worth.
    fn weight(self) -> f64 {
        match self {
            Self::Id => 1_000.0,
            Self::Title => 3.0,
            Self::Person => 2.0,
            Self::Agent => 1.0,
            Self::Tool => 0.0,
        }
    }
}

pub struct Tally<'q> {
    query: &'q Query,
    redactor: Redactor,
    /// By term.
    counts: Vec<Count>,
    /// In the transcripts that held a term. The others need not be read at all.
    said_bytes: usize,
    transcript: Transcript,
    /// The largest share of the query that one passage holds.
    nearness: f64,
    may_be_verbatim: bool,
    is_verbatim: bool,
}

/// The one that is being read.
#[derive(Default)]
struct Transcript {
    said_bytes: usize,
    holds_a_term: bool,
}

#[derive(Clone)]
struct Count {
    is_stored: bool,
    is_found: bool,
    said: f64,
    calls: u32,
}

impl<'q> Tally<'q> {
    /// `stored` says for each term whether the session's bytes may hold it.
    pub fn new(query: &'q Query, stored: &[bool], redactor: Redactor) -> Self {
        let counts =
            stored.iter().map(|&is_stored| Count { is_stored, is_found: false, said: 0.0, calls: 0 }).collect();
        let may_be_verbatim = query.verbatim.is_some() && !stored.contains(&false);
        Self {
            query,
            redactor,
            counts,
            said_bytes: 0,
            transcript: Transcript::default(),
            nearness: 0.0,
            may_be_verbatim,
            is_verbatim: false,
        }
    }

    /// What a tool's text must hold to change the score. Most output is then never decoded.
    pub fn sought_in_tools(&self) -> impl Iterator<Item = &Needle> {
        let terms = self.query.terms.iter().zip(&self.counts).filter(|(_, count)| count.is_sought(Voice::Tool));
        let verbatim = self.query.verbatim.iter().filter(|_| self.may_be_verbatim && !self.is_verbatim);
        terms.map(|(term, _)| term).chain(verbatim).map(|term| &term.needle)
    }

    /// Counts the terms in a text, and gives its best passage if it holds any that still matter.
    pub fn take(&mut self, stored: &str, voice: Voice) -> Option<Passage> {
        if matches!(voice, Voice::Person | Voice::Agent) {
            self.transcript.said_bytes += stored.len();
        }
        let terms = &self.query.terms;
        let verbatim = self
            .query
            .verbatim
            .as_ref()
            .filter(|whole| self.may_be_verbatim && !self.is_verbatim && whole.may_be_in(stored));
        let is_sought = |place: usize| self.counts[place].is_sought(voice) && terms[place].may_be_in(stored);
        if verbatim.is_none() && !(0..terms.len()).any(is_sought) {
            return None;
        }
        // Only what may be shown counts, or a search could confirm a guess at a secret.
        let text = self.redactor.apply(stored);
        let mut occurrences = Vec::new();
        for (place, (term, count)) in terms.iter().zip(&mut self.counts).enumerate() {
            if count.is_stored && (text == stored || term.may_be_in(stored)) {
                let found: Vec<(usize, Fit)> = term.find_in(&text).take(MAX_OCCURRENCES).collect();
                count.add(&found, voice);
                occurrences.extend(found.into_iter().map(|(start, fit)| (start, place, fit)));
            }
        }
        let verbatim_at = verbatim.and_then(|whole| whole.find_in(&text).next()).map(|(start, _)| start);
        self.is_verbatim |= verbatim_at.is_some();
        let (start, share) = match verbatim_at {
            Some(start) => (start, 1.0),
            None => best_passage(self.query, occurrences)?,
        };
        self.transcript.holds_a_term |= voice != Voice::Title;
        if voice != Voice::Tool {
            self.nearness = self.nearness.max(share);
        }
        let worth = share * (1.0 + voice.weight().min(2.0) / 2.0) + f64::from(verbatim_at.is_some());
        Some(Passage::new(&text, start, worth))
    }

    pub fn end_transcript(&mut self) {
        let transcript = std::mem::take(&mut self.transcript);
        if transcript.holds_a_term {
            self.said_bytes += transcript.said_bytes;
        }
    }

    /// For each term, whether it was found.
    pub fn present(&self) -> Vec<bool> {
        self.counts.iter().map(|count| count.is_found).collect()
    }

    /// From 0 to 1.
    pub fn score(&self) -> f64 {
        let length = 1.0 - LENGTH_SHARE + LENGTH_SHARE * self.said_bytes as f64 / TYPICAL_BYTES;
        let counted = self.query.mean(|term| {
            let Count { said, calls, .. } = self.counts[term];
            let by_tools = f64::from(calls.min(ENOUGH_CALLS)) / f64::from(ENOUGH_CALLS);
            (1.0 - TOOL_SHARE) * said / (said + SATURATION * length) + TOOL_SHARE * by_tools
        });
        let mut score = (1.0 - NEARNESS_SHARE) * counted + NEARNESS_SHARE * self.nearness;
        if self.query.words.len() == 1 {
            score = (score / FULL_FOR_ONE_WORD).min(1.0);
        }
        if self.is_verbatim { VERBATIM_FLOOR + (1.0 - VERBATIM_FLOOR) * score } else { score }
    }
}

impl Query {
    /// No session that holds only these terms scores higher.
    pub fn ceiling(&self, present: &[bool]) -> f64 {
        if self.words.len() == 1 { 1.0 } else { self.mean(|term| f64::from(present[term])) }
    }
}

impl Count {
    fn is_sought(&self, voice: Voice) -> bool {
        self.is_stored && (voice != Voice::Tool || self.calls < ENOUGH_CALLS)
    }

    fn add(&mut self, found: &[(usize, Fit)], voice: Voice) {
        self.is_found |= !found.is_empty();
        self.calls += u32::from(voice == Voice::Tool && !found.is_empty());
        for (_, fit) in found {
            self.said += voice.weight() * if *fit == Fit::Word { 1.0 } else { INSIDE_ANOTHER_WORD };
        }
    }
}
