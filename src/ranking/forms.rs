//! English word forms, and the words that say nothing about a topic.

use crate::shell::is_among;

/// Longer endings first, each with the shortest stem that it may leave.
#[rustfmt::skip]
const ENDINGS: &[(&str, usize)] = &[
    ("ations", 4), ("ation", 4), ("ating", 4), ("ated", 4), ("ates", 4), ("ings", 4), ("ions", 4), ("ies", 3), ("ied", 3),
    ("ing", 3), ("ion", 4), ("ate", 4), ("ed", 3), ("es", 4), ("ly", 4), ("s", 3), ("e", 4), ("y", 4),
];
/// Letters that are doubled before an ending.
const DOUBLED: &str = "bdgmnprt";
const STOP_WORDS: &str = "a about after an and are as at be been but by can could did do does for from had has have how \
    i in into is it its me my of on or our over should so than that the their then there these this those to us was we \
    were what when where which who why will with would you your";

pub fn is_stop_word(word: &str) -> bool {
    is_among(word, STOP_WORDS)
}

/// The start that the forms of a lower-case word share: `dropp-ing` and `drop-s` give `drop`.
pub fn stem(word: &str) -> &str {
    let leaves_a_stem = |&(ending, shortest): &(&str, usize)| {
        let stem = word.strip_suffix(ending).filter(|_| word.is_ascii() && !word.ends_with("ss"))?;
        (stem.len() >= shortest && stem.contains(['a', 'e', 'i', 'o', 'u', 'y'])).then_some(stem)
    };
    let Some(stem) = ENDINGS.iter().find_map(leaves_a_stem) else { return word };
    match stem.as_bytes() {
        [_, _, .., before, last] if before == last && DOUBLED.as_bytes().contains(last) => &stem[..stem.len() - 1],
        // `fixe-s`, `boxe-s`
        [_, _, b'x', b'e'] => &stem[..3],
        _ => stem,
    }
}

/// Whether `stem` followed by `rest` is a form of the same word.
pub fn is_form(stem: &str, rest: &str) -> bool {
    let rest = rest.to_ascii_lowercase();
    let is_ending = |rest: &str| rest.is_empty() || ENDINGS.iter().any(|(ending, _)| *ending == rest);
    let after_doubled =
        stem.chars().next_back().filter(|last| DOUBLED.contains(*last)).and_then(|last| rest.strip_prefix(last));
    is_ending(&rest) || after_doubled.is_some_and(is_ending) || (stem.ends_with('e') && rest == "d")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(typed: &str, stored: &str) -> bool {
        stored.strip_prefix(stem(typed)).is_some_and(|rest| is_form(stem(typed), rest))
    }

    #[test]
    fn forms_of_one_word_find_each_other() {
        for forms in [
            "drop drops dropped dropping",
            "cache cached caches caching",
            "fix fixes fixed",
            "retry retries retried",
            "migrate migration migrating",
        ] {
            for typed in forms.split(' ') {
                assert!(forms.split(' ').all(|stored| finds(typed, stored)), "{typed}");
            }
        }
    }

    #[test]
    fn other_words_do_not() {
        for (typed, stored) in [
            ("string", "str"),
            ("testing", "testament"),
            ("class", "clash"),
            ("rate", "rat"),
            ("go", "good"),
            ("car", "card"),
        ] {
            assert!(!finds(typed, stored), "{typed}");
        }
    }
}
