//! The comments that a change added to a source file, and how much each explains.

use rustc_hash::FxHashSet;

use super::{SMALL_WORDS, has_opening, outcome, sentences, subject, words};
use crate::shell::is_among;

const MAX_CHARS: usize = 400;
const MIN_WORDS: usize = 10;
/// Where `#` opens a comment. Elsewhere `//` and `/*` do.
const HASH_ENDINGS: &str = "bash ex exs jl nim pl ps1 py r rb sh";
/// The longest first.
const SLASH_MARKS: &[&str] = &["//!", "///", "//", "/**", "/*", "*/", "* "];
const DOCSTRING_MARK: &str = "\"\"\"";
/// From a line that opens so, a comment is for a tool or a lawyer, or lists a function's parts.
const NOT_PROSE: &[&str] =
    &["@", "Args:", "Copyright", "FIXME", "Licensed", "SPDX", "TODO", "eslint", "go:", "nolint", "noqa", "```", ":"];
const LEANING_OPENINGS: &str = "it|this|these|they|also|but|otherwise|and|or|then";
const WHOLE_FILE_OPENINGS: &str = "this file|this module|this package|this script";
const REASONS: &[&str] = &[
    " so ",
    "avoid",
    "because",
    "can happen",
    "case where",
    "don't",
    "even if",
    "even when",
    "instead of",
    "never",
    "no longer",
    "otherwise",
    "prevent",
    "rather than",
    "without",
];
/// What a comment gains for each word that it shares with the commit's subject, and for each reason that it gives.
const WEIGHT_OF_A_SIGN: f64 = 1.5;
const MAX_SHARED_WORDS: usize = 3;
const MAX_REASONS: usize = 2;
/// It gains one for this many words from the requests, and one for this many characters; each up to twice.
const ASKED_WORDS_PER_WEIGHT: f64 = 4.0;
const CHARS_PER_WEIGHT: f64 = 125.0;

pub struct Comment {
    pub text: String,
    /// Nothing but comments stands before it, so it tells of the whole file.
    pub opens_its_file: bool,
}

/// `old_lines` are trimmed. They are from all files of the change, so that code which only moved adds nothing.
pub fn added(path: &str, content: &str, old_lines: &FxHashSet<&str>) -> Vec<Comment> {
    let has_hashes = path.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, HASH_ENDINGS));
    let mut hashes = HashReader { may_open_a_docstring: true, is_in_docstring: false };
    let lines = content.lines().map(str::trim);
    let lines: Vec<(&str, Option<&str>)> =
        lines.map(|line| (line, if has_hashes { hashes.comment(line) } else { after_slashes(line) })).collect();
    let mut found = Vec::new();
    let mut opens_its_file = true;
    for block in lines.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
        let told: Vec<&str> = block.iter().filter_map(|(_, told)| *told).collect();
        if told.is_empty() {
            opens_its_file &= block.iter().all(|(line, _)| line.is_empty());
            continue;
        }
        let is_new = |(line, told): &(&str, Option<&str>)| *told != Some("") && !old_lines.contains(line);
        let Some(start) = block.iter().position(is_new) else { continue };
        let opens_a_sentence = told[..start].last().is_none_or(|before| before.is_empty() || before.ends_with('.'));
        let text = opening(&told[start..]).filter(|_| opens_a_sentence);
        found.extend(text.map(|text| Comment { text, opens_its_file }));
    }
    found
}

fn after_slashes(line: &str) -> Option<&str> {
    let told = SLASH_MARKS.iter().find_map(|mark| line.strip_prefix(mark)).or((line == "*").then_some(""))?;
    Some(told.trim_end_matches("*/").trim())
}

/// Reads comments after `#`, and docstrings, line by line.
struct HashReader {
    /// It is at the start of a file or of a block. Elsewhere the same marks hold data.
    may_open_a_docstring: bool,
    is_in_docstring: bool,
}

impl HashReader {
    fn comment<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        let opens = !self.is_in_docstring && self.may_open_a_docstring && line.starts_with(DOCSTRING_MARK);
        if opens || self.is_in_docstring {
            self.may_open_a_docstring = false;
            self.is_in_docstring = line.matches(DOCSTRING_MARK).count() == usize::from(opens);
            return Some(line.trim_matches('"').trim());
        }
        if !line.is_empty() && !line.starts_with('#') {
            self.may_open_a_docstring = line.ends_with(':');
        }
        line.strip_prefix("# ").or((line == "#").then_some(""))
    }
}

/// Its first sentences, if they stand alone.
fn opening(lines: &[&str]) -> Option<String> {
    let is_prose =
        |line: &&&str| !outcome::is_list_item(line) && !NOT_PROSE.iter().any(|start| line.starts_with(start));
    let text = unwrapped(lines.iter().take_while(is_prose).copied());
    let mut length = 0;
    let fits = |sentence: &&str| {
        length += sentence.chars().count();
        length <= MAX_CHARS && !sentence.ends_with([':', ',', ';', '{'])
    };
    let told = sentences(&text).into_iter().filter(|sentence| !sentence.starts_with("Returns ")).take_while(fits);
    let told = told.collect::<Vec<_>>().join(" ");
    let leans = has_opening(&told, LEANING_OPENINGS) && !has_opening(&told, WHOLE_FILE_OPENINGS);
    (told.split(' ').count() >= MIN_WORDS && !leans).then_some(told)
}

/// Comments often lack their full stops, so a capital at the start of a line opens a sentence.
fn unwrapped<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let mut text = String::new();
    for line in lines.filter(|line| line.contains(char::is_alphanumeric)) {
        let first_word = line.split(' ').next().unwrap_or("");
        let is_capitalized =
            first_word.starts_with(char::is_uppercase) && first_word.matches(char::is_uppercase).count() == 1;
        let may_end = text.ends_with(|last: char| last.is_alphanumeric() || ")`\"".contains(last))
            && !text.rsplit(' ').next().is_some_and(|last| is_among(last, SMALL_WORDS));
        text.push_str(if is_capitalized && may_end { ". " } else { " " });
        text.push_str(line);
    }
    text.trim().to_owned()
}

/// How much a comment explains of a commit with this subject, in a session that was asked for this.
pub fn weight(comment: &str, subject: &str, asked: &FxHashSet<String>) -> f64 {
    let things = things(comment);
    let shared = things.intersection(&self::things(subject)).count().min(MAX_SHARED_WORDS);
    let lower = comment.to_lowercase();
    let reasons = REASONS.iter().filter(|reason| lower.contains(*reason)).count().min(MAX_REASONS);
    let by_requests = things.intersection(asked).count() as f64 / ASKED_WORDS_PER_WEIGHT;
    let by_length = comment.len() as f64 / CHARS_PER_WEIGHT;
    (shared + reasons) as f64 * WEIGHT_OF_A_SIGN + by_requests.min(2.0) + by_length.min(2.0)
}

/// At least half of what the shorter names, the other names too.
pub fn repeats(first: &str, second: &str) -> bool {
    let (first, second) = (things(first), things(second));
    !second.is_empty() && first.intersection(&second).count() * 2 >= first.len().min(second.len())
}

/// What a text names, with each part of an identifier or a path for itself.
pub fn things(text: &str) -> FxHashSet<String> {
    let mut spaced = String::new();
    for character in text.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if "._/-".contains(character) { ' ' } else { character });
    }
    words(&spaced).filter_map(subject::thing).collect()
}
