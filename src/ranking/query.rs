//! A keyword as the terms to look for.

use std::ops::Range;

use providers::Needle;
use regex::{Regex, RegexBuilder};

use super::forms::{is_form, is_stop_word, stem};
use crate::sentences::BadValue;
use crate::text::is_ideograph;

const MAX_KEYWORD_CHARS: usize = 1_000;
const MAX_REGEX_BYTES: usize = 4 << 20;
/// A longer run of Chinese is a quotation.
const MAX_SPLIT_CHARS: usize = 16;
/// Chinese particles, which are left out or put in as freely as English stop words.
const PARTICLES: [char; 4] = ['的', '了', '吗', '呢'];
/// `auth` stands for `authenticate`, but `go` not for `good`.
const MIN_ABBREVIATION_BYTES: usize = 4;
/// So many words in the order given are no coincidence.
const MIN_VERBATIM_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Words,
    Regex,
}

pub struct Query {
    pub(super) terms: Vec<Term>,
    pub(super) words: Vec<Word>,
    /// The whole keyword, which may be a pasted error.
    pub(super) verbatim: Option<Term>,
}

/// A word or a quoted phrase. Chinese has no spaces, so there each two characters in a row are a term.
pub(super) struct Word {
    pub text: String,
    pub terms: Range<usize>,
}

pub(super) struct Term {
    pattern: Regex,
    pub needle: Needle,
    matching: Matching,
}

enum Matching {
    Exact,
    Pattern,
    /// Any form of this lower-case word.
    Forms(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Word,
    /// `ci` in `decision`.
    InsideAnother,
}

impl Query {
    pub fn parse(keyword: &str, syntax: Syntax) -> Result<Self, BadValue> {
        if keyword.chars().count() > MAX_KEYWORD_CHARS {
            return Err(BadValue::TooLong { most: MAX_KEYWORD_CHARS });
        }
        let mut query = Self { terms: Vec::new(), words: Vec::new(), verbatim: None };
        if syntax == Syntax::Regex {
            let term = if regex::escape(keyword) == keyword {
                Term::new(keyword, keyword, Matching::Exact)
            } else {
                Term::new(keyword, "", Matching::Pattern)
            };
            query.push(keyword, vec![term?]);
            return Ok(query);
        }
        let parts: Vec<&str> = keyword.split(['"', '“', '”']).collect();
        let is_telling = |word: &str| !is_stop_word(&word.to_lowercase());
        let keeps_stop_words = !keyword.split_whitespace().any(is_telling);
        for (place, part) in parts.iter().enumerate() {
            if place % 2 == 1 && !part.trim().is_empty() {
                query.push(part.trim(), vec![Term::exact(part.trim())?]);
                continue;
            }
            for word in part.split_whitespace().filter(|word| keeps_stop_words || is_telling(word)) {
                query.push_word(word)?;
            }
        }
        if query.words.is_empty() {
            return Err(BadValue::NoWords);
        }
        if query.words.len() > 1 && keyword.split_whitespace().count() >= MIN_VERBATIM_WORDS {
            query.verbatim = Some(Term::exact(keyword.trim())?);
        }
        Ok(query)
    }

    fn push_word(&mut self, typed: &str) -> Result<(), BadValue> {
        if typed.contains(is_ideograph) && typed.chars().count() <= MAX_SPLIT_CHARS {
            return self.push_chinese(typed);
        }
        let bare = typed.trim_end_matches(['?', '!', ',', '.']);
        let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_camel_case = bare.chars().skip(1).any(char::is_uppercase) && bare.contains(char::is_lowercase);
        let term = if is_plain(bare) && !is_camel_case {
            let word = bare.to_ascii_lowercase();
            Term::new(stem(&word), stem(&word), Matching::Forms(word.clone()))
        } else {
            Term::exact(if is_plain(bare) { bare } else { typed })
        };
        self.push(typed, vec![term?]);
        Ok(())
    }

    fn push_chinese(&mut self, typed: &str) -> Result<(), BadValue> {
        let characters: Vec<char> = typed.chars().collect();
        let is_particle = |character: &char| PARTICLES.contains(character) && characters.len() > 3;
        for run in
            characters.split(is_particle).flat_map(|part| part.chunk_by(|a, b| is_ideograph(*a) == is_ideograph(*b)))
        {
            let text = String::from_iter(run);
            if is_ideograph(run[0]) {
                let pairs = run.windows(run.len().min(2)).map(|pair| Term::exact(&String::from_iter(pair)));
                self.push(&text, pairs.collect::<Result<_, _>>()?);
            } else if text.contains(char::is_alphanumeric) {
                self.push_word(&text)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, text: &str, terms: Vec<Term>) {
        if self.words.iter().all(|word| word.text != text) {
            let first = self.terms.len();
            self.terms.extend(terms);
            self.words.push(Word { text: text.to_owned(), terms: first..self.terms.len() });
        }
    }

    /// One for each term. Text that holds a term was stored as bytes that hold its needle.
    pub fn needles(&self) -> Vec<&Needle> {
        self.terms.iter().map(|term| &term.needle).collect()
    }

    /// The words that are not there, given for each term whether it is.
    pub fn missing(&self, present: &[bool]) -> Vec<&str> {
        let lacks = |word: &&Word| {
            // Each character must be in some pair that is there.
            let pairs = &present[word.terms.clone()];
            !pairs[0] || !pairs[pairs.len() - 1] || pairs.windows(2).any(|two| two == [false, false])
        };
        self.words.iter().filter(lacks).map(|word| word.text.as_str()).collect()
    }

    pub fn has_a_word(&self, present: &[bool]) -> bool {
        // One word of Chinese is often several, so half of its pairs will do.
        let is_there =
            |word: &Word| 2 * present[word.terms.clone()].iter().filter(|is| **is).count() >= word.terms.len();
        self.words.iter().any(is_there)
    }

    /// The mean over the words of what their terms are worth.
    pub(super) fn mean(&self, worth: impl Fn(usize) -> f64) -> f64 {
        let of_word = |word: &Word| word.terms.clone().map(&worth).sum::<f64>() / word.terms.len() as f64;
        self.words.iter().map(of_word).sum::<f64>() / self.words.len() as f64
    }

    /// For each term, whether it is a part of this id. A short word is in some id by chance.
    pub fn terms_in_id(&self, id: &str) -> Vec<bool> {
        let id = id.to_lowercase();
        let mut named = vec![false; self.terms.len()];
        for word in self.words.iter().filter(|word| word.text.len() >= 6 && id.contains(&word.text.to_lowercase())) {
            named[word.terms.start] = !matches!(self.terms[word.terms.start].matching, Matching::Pattern);
        }
        named
    }
}

impl Term {
    fn new(pattern: &str, literal: &str, matching: Matching) -> Result<Self, BadValue> {
        let pattern =
            RegexBuilder::new(pattern).case_insensitive(true).multi_line(true).size_limit(MAX_REGEX_BYTES).build();
        let pattern = pattern.map_err(|error| BadValue::NotARegex { cause: error.to_string() })?;
        Ok(Self { pattern, needle: Needle::any_of([literal]), matching })
    }

    fn exact(text: &str) -> Result<Self, BadValue> {
        let pattern = text.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
        Self::new(&pattern, text, Matching::Exact)
    }

    /// Whether the text is worth redacting. A pattern could match before that by one branch, and after it by another.
    pub fn may_be_in(&self, stored: &str) -> bool {
        matches!(self.matching, Matching::Pattern) || self.find_in(stored).next().is_some()
    }

    /// Where each occurrence starts.
    pub fn find_in(&self, text: &str) -> impl Iterator<Item = (usize, Fit)> {
        self.pattern.find_iter(text).filter_map(move |found| match &self.matching {
            Matching::Forms(word) => Some((found.start(), fit(word, text, found.range())?)),
            Matching::Exact | Matching::Pattern => Some((found.start(), Fit::Word)),
        })
    }
}

/// How the stem that was found stands for `word`, if it does. A capital begins a word too, as in `getToken`.
fn fit(word: &str, text: &str, stem: Range<usize>) -> Option<Fit> {
    let before =
        text[..stem.start].chars().next_back().filter(|before| before.is_alphabetic() && !is_ideograph(*before));
    let starts_word =
        before.is_none_or(|before| before.is_lowercase() && text[stem.start..].starts_with(char::is_uppercase));
    let is_shouted = text[stem.clone()].ends_with(char::is_uppercase);
    let rest = text[stem.end..]
        .bytes()
        .take(16)
        .take_while(|byte| byte.is_ascii_lowercase() || (is_shouted && byte.is_ascii_uppercase()));
    let rest = &text[stem.end..stem.end + rest.count()];
    let is_as_typed =
        text.get(stem.start..stem.start + word.len()).is_some_and(|there| there.eq_ignore_ascii_case(word));
    if starts_word && (is_form(super::stem(word), rest) || (is_as_typed && word.len() >= MIN_ABBREVIATION_BYTES)) {
        Some(Fit::Word)
    } else if is_as_typed {
        Some(Fit::InsideAnother)
    } else {
        None
    }
}
