//! A test on stored bytes that is cheap enough to run before any parsing.

use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

/// Longer runs would select no better, and would only make the pattern larger.
const MAX_RUN_CHARS: usize = 24;
/// How far a whole word can reach beyond a half of it.
const REACH: usize = MAX_RUN_CHARS;
/// No needle matches more bytes than this, so a stream can be tested in pieces that overlap by it.
pub(crate) const MAX_MATCH_BYTES: usize = 1024;

/// Finds text in JSON however it was escaped, in any letter case.
pub struct Needle {
    /// `None` when the text has nothing that is sure to be stored as it reads; then everything may hold it.
    finder: Option<Regex>,
    /// Checks the surroundings of a find.
    whole: Option<Regex>,
}

impl Needle {
    /// The longest word that [`Self::nearly`] forgives a slip in.
    pub const MAX_NEAR_CHARS: usize = MAX_RUN_CHARS;

    /// Matches wherever one of the texts may be stored.
    pub fn any_of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let patterns: Option<Vec<String>> = texts.into_iter().map(stored_pattern).collect();
        Self { finder: patterns.and_then(|patterns| compile(&patterns.join("|"))), whole: None }
    }

    /// Matches a plain ASCII word in its own letter case, such as a JSON key. That is several times faster.
    pub fn exactly(word: &str) -> Self {
        Self { finder: Regex::new(&regex::escape(word)).ok(), whole: None }
    }

    /// Matches an ASCII word with at most one slip of the keyboard: a letter wrong, missing, extra or swapped.
    pub fn nearly(word: &str) -> Self {
        if !(4..=MAX_RUN_CHARS).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Self::any_of([word]);
        }
        let swapped =
            |at: usize| format!("{}{}{}{}", &word[..at], &word[at + 1..at + 2], &word[at..=at], &word[at + 2..]);
        // One slip leaves a half whole, unless it swaps the two letters where the halves meet.
        let middle = word.len() / 2;
        let halves = format!("{}|{}|{}", &word[..middle], &word[middle..], swapped(middle - 1));
        let replaced = (0..word.len()).map(|at| format!("{}[a-z0-9]?{}", &word[..at], &word[at + 1..]));
        let inserted = (1..word.len()).map(|at| format!("{}[a-z0-9]{}", &word[..at], &word[at..]));
        let slips: Vec<String> = replaced.chain(inserted).chain((0..word.len() - 1).map(swapped)).collect();
        Self { finder: compile(&halves), whole: compile(&slips.join("|")) }
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        let Some(finder) = &self.finder else { return true };
        let Some(whole) = &self.whole else { return finder.is_match(bytes) };
        finder
            .find_iter(bytes)
            .any(|half| whole.is_match(&bytes[half.start().saturating_sub(REACH)..bytes.len().min(half.end() + REACH)]))
    }

    /// Marks the needles that the bytes hold, and says whether all are now marked.
    pub(crate) fn mark(needles: &[&Self], bytes: &[u8], found: &mut [bool]) -> bool {
        for (needle, found) in needles.iter().zip(found.iter_mut()) {
            *found = *found || needle.is_in(bytes);
        }
        found.iter().all(|found| *found)
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).unicode(false).case_insensitive(true).build().ok()
}

/// A pattern for the best part of `text` that no JSON writer would change, apart from `\u` escapes.
fn stored_pattern(text: &str) -> Option<String> {
    let longest = |belongs: fn(char) -> bool| text.split(|c| !belongs(c)).max_by_key(|run| run.len()).unwrap_or("");
    // Spaces are left out because a phrase also matches across a line break.
    let ascii = longest(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    // Paths store accents composed or decomposed, so only letters without them are certain.
    let wide = longest(|c| !c.is_ascii() && !c.is_whitespace() && c != '\u{fffd}' && std::iter::once(c).nfd().eq([c]));
    if wide.len() > ascii.len() {
        return Some(wide.chars().take(MAX_RUN_CHARS).map(wide_pattern).collect());
    }
    if ascii.is_empty() { None } else { Some(regex::escape(&ascii[..ascii.len().min(MAX_RUN_CHARS)])) }
}

/// A character in either case: as it is, or escaped as many times as JSON is nested in JSON.
fn wide_pattern(character: char) -> String {
    let mut forms = vec![format!("(?u:{character})")];
    let cases = [character.to_string(), character.to_lowercase().to_string(), character.to_uppercase().to_string()];
    forms.extend(cases.map(|case| case.encode_utf16().map(|unit| format!(r"\\{{1,4}}u{unit:04x}")).collect()));
    forms.dedup();
    format!("(?:{})", forms.join("|"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_found_however_it_was_escaped() {
        for (text, stored) in [
            ("say \"Hello\"", r#"say \"HELLO\""#),
            ("src/cart", r"src\/cart"),
            ("税率", r"\u7A0E\u7387"),
            ("税率", r"\\u7a0e\\u7387"),
            ("税率", "的税率是"),
            ("привет", r"\u041f\u0440\u0438\u0432\u0435\u0442"),
        ] {
            assert!(Needle::any_of([text]).is_in(stored.as_bytes()), "{text} in {stored}");
        }
        assert!(!Needle::any_of(["税率"]).is_in("税费".as_bytes()));
    }

    #[test]
    fn one_slip_is_forgiven_and_two_are_not() {
        let needle = Needle::nearly("decimal");
        for stored in ["Decimal", "decmal", "deicmal", "decimol", "deccimal"] {
            assert!(needle.is_in(stored.as_bytes()), "{stored}");
        }
        assert!(!needle.is_in(b"decide on an animal"));
    }
}
