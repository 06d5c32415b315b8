//! Scores a lesson against a query, forgiving a slip or another word ending.

use providers::Needle;

use super::Lesson;
use crate::ranking::{is_form, is_stop_word, stem};
use crate::text::is_ideograph;

/// A shorter stem begins too many other words.
const MIN_STEM_CHARS: usize = 4;
/// In a shorter word, one wrong letter makes another word.
const MIN_FORGIVEN_CHARS: usize = 5;
const MAX_TERMS: usize = 16;
const NEAR_MISS: f64 = 0.6;
const IN_BODY: f64 = 0.7;

/// How many of a query's words a lesson must hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    All,
    Any,
}

pub struct Words {
    terms: Vec<Term>,
    mode: Mode,
}

struct Term {
    word: String,
    stem: String,
    /// For Chinese, which has no spaces to say where a query's words end: each two characters in a row.
    pairs: Vec<String>,
    needle: Needle,
}

impl Words {
    pub fn parse(query: &str, mode: Mode) -> Self {
        let spaced: Vec<char> = query.to_lowercase().chars().collect();
        let runs = spaced.chunk_by(|a, b| is_ideograph(*a) == is_ideograph(*b)).map(String::from_iter);
        let mut words: Vec<String> = runs.flat_map(|run| split(&run).map(str::to_owned).collect::<Vec<_>>()).collect();
        if !words.iter().all(|word| is_stop_word(word)) {
            words.retain(|word| !is_stop_word(word));
        }
        words.truncate(MAX_TERMS);
        Self { terms: words.into_iter().map(Term::new).collect(), mode }
    }

    /// One for each word. A lesson that matches a word was made from bytes that hold its needle.
    pub fn needles(&self) -> Vec<&Needle> {
        self.terms.iter().map(|term| &term.needle).collect()
    }

    /// Whether enough of the words are there, given for each whether it is.
    pub fn are_enough(&self, present: &[bool]) -> bool {
        if self.mode == Mode::All || present.is_empty() { !present.contains(&false) } else { present.contains(&true) }
    }

    /// Up to 1, for every word in the title or the tags. `None` if the lesson does not match.
    ///
    /// A word that `held` denies does not count. Otherwise it could match our own wording or a mask in a session that
    /// was read only for another word's sake, and so confirm a guess at a secret.
    pub fn score(&self, lesson: &Lesson, held: &[bool]) -> Option<f64> {
        if self.terms.is_empty() {
            return Some(1.0);
        }
        let mut scores = self.qualities(lesson);
        for (score, is_held) in scores.iter_mut().zip(held) {
            if !is_held {
                *score = 0.0;
            }
        }
        let present: Vec<bool> = scores.iter().map(|score| *score > 0.0).collect();
        if !self.are_enough(&present) {
            return None;
        }
        Some(scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// Whether a lesson could hold some of the words and lack others.
    pub fn can_match_partly(&self) -> bool {
        self.mode == Mode::All && self.terms.len() > 1
    }

    pub fn missing(&self, lesson: &Lesson) -> Vec<String> {
        let terms = self.terms.iter().zip(self.qualities(lesson));
        terms.filter(|(_, quality)| *quality == 0.0).map(|(term, _)| term.word.clone()).collect()
    }

    /// For each word, how well the lesson holds it.
    fn qualities(&self, lesson: &Lesson) -> Vec<f64> {
        let fields = [
            (lesson.title.clone(), 1.0),
            (lesson.tags.join(" "), 1.0),
            (format!("{} {}", lesson.body, lesson.next_steps.join(" ")), IN_BODY),
        ];
        let fields = fields.map(|(text, weight)| (text.to_lowercase(), weight));
        let best = |term: &Term| fields.iter().map(|(text, weight)| term.quality(text) * weight).fold(0.0, f64::max);
        self.terms.iter().map(best).collect()
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

impl Term {
    fn new(word: String) -> Self {
        let stem = stem(&word).to_owned();
        let characters: Vec<char> = word.chars().filter(|c| is_ideograph(*c)).collect();
        let pairs: Vec<String> =
            characters.windows(2).filter(|_| characters.len() > 2).map(String::from_iter).collect();
        let needle = if !pairs.is_empty() {
            Needle::any_of(pairs.iter().map(String::as_str))
        } else if Self::forgives(&word) {
            Needle::nearly(if stem.len() >= MIN_FORGIVEN_CHARS { &stem } else { &word[..MIN_FORGIVEN_CHARS] })
        } else {
            Needle::any_of([stem.as_str()])
        };
        Self { word, stem, pairs, needle }
    }

    fn forgives(word: &str) -> bool {
        (MIN_FORGIVEN_CHARS..=Needle::MAX_NEAR_CHARS).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && stem(word).len() >= MIN_STEM_CHARS
    }

    fn quality(&self, text: &str) -> f64 {
        let starts_word = |word: &str| {
            word.strip_prefix(&self.stem)
                .is_some_and(|rest| self.stem.len() >= MIN_STEM_CHARS || is_form(&self.stem, rest))
        };
        let is_near = |a: &str, b: &str| a.len().abs_diff(b.len()) <= 1 && strsim::osa_distance(a, b) <= 1;
        let is_slip = |word: &str| {
            is_near(word, &self.word) || (self.stem.len() >= MIN_FORGIVEN_CHARS && is_near(stem(word), &self.stem))
        };
        let words = || text.split(|c: char| !c.is_alphanumeric() || is_ideograph(c));
        let shared_pairs = self.pairs.iter().filter(|pair| text.contains(&**pair)).count();
        if (!self.word.is_ascii() && text.contains(&self.word)) || words().any(starts_word) {
            1.0
        } else if (shared_pairs > 0 && shared_pairs * 2 >= self.pairs.len())
            || (self.word.len() >= MIN_STEM_CHARS && text.contains(&self.word))
            || (Self::forgives(&self.word) && words().any(is_slip))
        {
            NEAR_MISS
        } else {
            0.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::notes::LessonKind;
    use crate::memory::Origin;

    fn matches(query: &str, title: &str) -> bool {
        let words = Words::parse(query, Mode::All);
        let is_match = words
            .score(&Lesson::new(String::new(), LessonKind::Fix, Origin::Noted, title.into(), jiff::Timestamp::MIN), &[])
            .is_some();
        assert!(
            !is_match || words.needles().iter().all(|needle| needle.is_in(title.as_bytes())),
            "{query} would be filtered out of {title}"
        );
        is_match
    }

    #[test]
    fn endings_slips_and_chinese_are_forgiven() {
        assert!(matches("migrating", "Never edit old migrations"));
        assert!(matches("postgers", "Chose Postgres for the queue"));
        assert!(matches("税率计算", "计算时先乘税率"));
        assert!(matches("pnpm依赖", "用pnpm安装依赖"));
        assert!(matches("fixing", "Fix the totals first"));
        assert!(!matches("go", "A good google result"));
        assert!(!matches("cart", "Print the card"));
    }

    #[test]
    fn whatever_matches_passes_the_prefilter() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word =
            || (0..random.usize(4..8)).map(|_| ["a", "t", "e", "s", "ing"][random.usize(..5)]).collect::<String>();
        let found = (0..400)
            .map(|_| (word(), (0..30).map(|_| word()).collect::<Vec<_>>().join(" ")))
            .filter(|(query, title)| matches(query, title))
            .count();
        assert!(found > 50);
    }
}
