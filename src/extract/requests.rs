//! Which of the person's messages are requests, and which are the same request again.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::text::is_ideograph;

/// A message made only of these asks for nothing new.
const ACKNOWLEDGEMENTS: &[&str] = &[
    "ok",
    "okay",
    "k",
    "kk",
    "yes",
    "y",
    "yep",
    "yeah",
    "yup",
    "sure",
    "fine",
    "good",
    "great",
    "nice",
    "cool",
    "perfect",
    "thanks",
    "thank you",
    "thx",
    "ty",
    "go",
    "go on",
    "go ahead",
    "continue",
    "proceed",
    "carry on",
    "keep going",
    "do it",
    "please",
    "lgtm",
    "sounds good",
    "looks good",
    "got it",
    "好",
    "好的",
    "好吧",
    "行",
    "可以",
    "嗯",
    "嗯嗯",
    "对",
    "是",
    "是的",
    "继续",
    "继续吧",
    "请继续",
    "谢谢",
    "收到",
    "没问题",
    "明白",
    "确认",
];
const MAX_ACKNOWLEDGEMENT_BYTES: usize = 40;
/// Words whose presence does not make another request.
const FILLERS: &[&str] = &[
    "a", "an", "the", "please", "pls", "now", "again", "just", "can", "could", "would", "you", "also", "too", "this",
    "that", "it", "for", "me", "so", "and", "thanks", "really", "still", "请", "吧", "了", "的", "再", "一", "下",
    "帮", "我", "你", "呢", "啊", "把",
];
const NEGATIONS: &[&str] = &["no", "not", "never", "don't", "dont", "without", "不", "别", "没"];
const MAX_NEW_WORDS: usize = 8;
const MIN_SIMILARITY: f64 = 0.6;
/// A near-repeat is looked for this far back; an exact one, anywhere.
const LOOK_BACK: usize = 12;
/// A longer text repeats only its equal.
const MAX_COMPARED_BYTES: usize = 2_000;

pub fn is_acknowledgement(text: &str) -> bool {
    if text.len() > MAX_ACKNOWLEDGEMENT_BYTES {
        return false;
    }
    let lower = text.to_lowercase();
    let mut phrases =
        lower.split(|c: char| !c.is_alphanumeric() && c != ' ').map(str::trim).filter(|phrase| !phrase.is_empty());
    phrases.all(|phrase| {
        ACKNOWLEDGEMENTS.contains(&phrase) || phrase.split(' ').all(|word| ACKNOWLEDGEMENTS.contains(&word))
    })
}

/// The items without those that repeat an earlier one.
pub fn distinct<T>(items: impl IntoIterator<Item = T>, text_of: impl Fn(&T) -> &str) -> Vec<T> {
    let mut kept = Vec::new();
    let mut wordings = VecDeque::<Wording>::new();
    let mut seen = FxHashSet::default();
    for item in items {
        let text = text_of(&item);
        let wording = Wording::of(text);
        if seen.insert(text.to_owned()) && !wordings.iter().any(|earlier| wording.repeats(earlier)) {
            wordings.truncate(LOOK_BACK);
            wordings.push_front(wording);
            kept.push(item);
        }
    }
    kept
}

struct Wording {
    /// In lower case, with one space between words.
    text: String,
    /// A sorted hash of each word, to rule out most pairs at once.
    hashes: Vec<u64>,
}

impl Wording {
    fn of(text: &str) -> Self {
        let mut spaced = String::with_capacity(text.len());
        for character in text.chars().filter(|_| text.len() <= MAX_COMPARED_BYTES) {
            match character {
                'a'..='z' | ' ' => spaced.push(character),
                _ if is_ideograph(character) => spaced.extend([' ', character, ' ']),
                _ if character.is_alphanumeric() || "._/-'".contains(character) => {
                    spaced.extend(character.to_lowercase())
                }
                _ => spaced.push(' '),
            }
        }
        let words: Vec<&str> =
            spaced.split(' ').map(|word| word.trim_matches(['.', '-', '\''])).filter(|word| !word.is_empty()).collect();
        let mut hashes: Vec<u64> = words.iter().map(|word| FxBuildHasher.hash_one(word)).collect();
        hashes.sort_unstable();
        Self { hashes, text: words.join(" ") }
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let mut strangers = self.hashes.iter().filter(|hash| earlier.hashes.binary_search(hash).is_err());
        if self.hashes.is_empty() || strangers.nth(MAX_NEW_WORDS).is_some() {
            return false;
        }
        let added = self.words_not_in(earlier);
        let removed = earlier.words_not_in(self);
        let is_slip_of = |word: &str, others: &[&str]| {
            let is_near = |other: &str| word.chars().count().abs_diff(other.chars().count()) <= 1;
            word.len() > 4 && others.iter().any(|other| is_near(other) && strsim::osa_distance(word, other) == 1)
        };
        // A plain word that replaces another is a name, unless it mends a slip.
        let matters = |word: &&str, others: &[&str]| {
            let is_name = word.contains(|c: char| c.is_ascii_digit() || "._/".contains(c)) || NEGATIONS.contains(word);
            is_name || !(others.is_empty() || is_slip_of(word, others))
        };
        let differs =
            added.iter().any(|word| matters(word, &removed)) || removed.iter().any(|word| matters(word, &added));
        let is_reordered = added.is_empty() && removed.is_empty() && !self.plain_words().eq(earlier.plain_words());
        !differs && !is_reordered && jaccard(&self.text, &earlier.text) >= MIN_SIMILARITY
    }

    fn plain_words(&self) -> impl Iterator<Item = &str> {
        self.text.split(' ').filter(|word| !FILLERS.contains(word))
    }

    fn words_not_in(&self, other: &Self) -> Vec<&str> {
        let others: FxHashSet<&str> = other.text.split(' ').collect();
        self.plain_words().filter(|word| !others.contains(word)).collect()
    }
}

fn jaccard(a: &str, b: &str) -> f64 {
    let trigrams = |text: &str| {
        text.chars()
            .collect::<Vec<_>>()
            .windows(3)
            .map(|three| [three[0], three[1], three[2]])
            .collect::<FxHashSet<_>>()
    };
    let a = trigrams(a);
    let b = trigrams(b);
    a.intersection(&b).count() as f64 / a.union(&b).count().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_one(first: &str, second: &str) -> bool {
        distinct([first, second], |text| text).len() == 1
    }

    #[test]
    fn near_repeats_merge() {
        assert!(are_one("Fix the rounding in the invoice total", "Please fix the rounding in the invoice total!"));
        assert!(are_one("Make the importer skip empty recrods", "Make the importer skip empty records"));
        assert!(are_one("给发票加上到期提醒功能", "请给发票加上到期提醒功能吧"));
    }

    #[test]
    fn another_file_name_or_number_is_another_request() {
        let long =
            |part: &str| format!("Go through the billing service and then rewrite {part} with clear error messages");
        for (first, second) in [
            ("a.py", "b.py"),
            ("step 1", "step 2"),
            ("refunds", "coupons"),
            ("all", "not all"),
            ("old as new", "new as old"),
        ] {
            assert!(!are_one(&long(first), &long(second)), "{first} and {second}");
        }
    }

    #[test]
    fn only_bare_assent_is_an_acknowledgement() {
        assert!(["ok", "OK, thanks!", "好的，继续", "yes please"].into_iter().all(is_acknowledgement));
        assert!(!["ok, now deploy", "no", "2", "继续写测试"].into_iter().any(is_acknowledgement));
    }
}
