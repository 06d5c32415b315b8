//! Reduces an error to the words that are the same wherever and whenever it happens.

use std::cmp::Reverse;

use sha2::{Digest, Sha256};

use super::pattern;
use crate::shell::is_among;

const QUOTES: [char; 5] = ['\'', '"', '`', '‘', '’'];
const FINGERPRINT_BYTES: usize = 6;
const MIN_LITERAL_BYTES: usize = 4;

/// A number after one of these words is a place or a measure of one run.
const BEFORE_PASSING_NUMBER: &str = "line Line lines column col char character position offset byte row pid PID \
    process thread goroutine attempt after";
/// A path after one of these words says where the error happened, not what it is about.
const BEFORE_PLACE: &str = "in at from by of";
const UNITS_OF_TIME: &str = "ns us µs ms s sec secs seconds milliseconds";
/// Advice that depends on the version of the tool or on the names nearby.
const ADVICE: &[&str] = &[
    "Did you mean",
    "did you mean",
    "(first use in this function)",
    "(os error ",
    "Note: your current",
    "Current working directory",
    "Perhaps you meant",
    "Maybe you meant",
    "Some candidates are",
];
const ABOUT_CONTENT: &[&str] = &["in line ", "yntax error", "arse error", "formatted"];
/// Too frequent in transcripts to narrow a search.
const COMMON_WORDS: &str = "error failed cannot found expected undefined module named directory assertion assert \
    called \
    value result unwrap command function variable property properties reading object attribute defined unexpected \
    equality strictly imported missing target syntax runtime current statement requirement uncaught";

/// The stable words of `parts`. Each is a slice of the output, so that any of them can serve as the literal.
pub(super) fn stable_words<'a>(parts: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    for part in parts {
        let end = ADVICE.iter().filter_map(|advice| part.find(advice)).min().unwrap_or(part.len());
        let words: Vec<&str> =
            part[..end].split_whitespace().filter(|word| !word.starts_with("(/")).map(bare).collect();
        let starts_with_place = part.split_once(' ').is_some_and(|(first, rest)| is_leading_place(first, rest));
        for (index, &word) in words.iter().enumerate().skip(usize::from(starts_with_place)) {
            let before = index.checked_sub(1).map_or("", |before| words[before]);
            let after = words.get(index + 1).copied().unwrap_or("");
            let is_project = before == "project" && index >= 2 && words[index - 2] == "root";
            if !is_passing(before, word, after) && !is_place(before, word, after) && !is_project {
                kept.extend(without_folder(word).split(QUOTES).filter(|piece| !piece.is_empty()));
            }
        }
    }
    kept
}

/// A word without the punctuation around it, unless it is nothing else: `expected ';'` is not `expected ')'`.
fn bare(word: &str) -> &str {
    if !word.contains(char::is_alphanumeric) {
        return word;
    }
    word.trim_start_matches(['\'', '"', '`', '‘', '(']).trim_end_matches(['\'', '"', '`', '’', ')', ':', ',', '.', ';'])
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && word.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// Whether the word is a time, an address, an id or a position.
fn is_passing(before: &str, word: &str, after: &str) -> bool {
    if !word.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    if is_number(word) {
        return word.len() > 8 || is_among(before, BEFORE_PASSING_NUMBER) || is_among(after, UNITS_OF_TIME);
    }
    let is_id = |piece: &str| {
        let digits = piece.bytes().filter(u8::is_ascii_digit).count();
        let is_hex = piece.len() >= 7 && digits > 0 && piece.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hex || (piece.len() >= 20 && digits >= 3) || (piece.starts_with("0x") && piece.len() > 6)
    };
    let last_part = without_folder(word);
    last_part.split(|c: char| !c.is_ascii_alphanumeric()).any(is_id)
        || pattern::matches(
            "#ms || #s || #.#s || #.#ms || #m#s || *#-#-#T#* || #-#-# || [#-#-# || #/#/# || #:#:#* || [#:#:#*",
            word,
        )
}

fn is_place(before: &str, word: &str, after: &str) -> bool {
    let has_position = split_position(word).is_some() || (after == "line" && word.contains('.'));
    let is_absolute = word.starts_with('/') || word.starts_with("file://");
    let is_path = is_absolute || is_source_file(word);
    has_position || (is_path && is_among(before, BEFORE_PLACE))
}

const SOURCE_EXTENSIONS: &str = "rs go py pyi js jsx mjs cjs ts tsx mts vue svelte c h cc cpp hpp m java kt kts scala \
    cs fs swift rb php pl pm t ex exs dart lua zig sh sql tf css scss html json toml yaml yml xml txt md o s asm \
    proto gradle cmake ps1 bash zsh bats rake less erl hs ml clj jl nim R tcl awk m4 tex f90 cxx mm mk ini cfg conf";

fn is_source_file(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && is_among(extension, SOURCE_EXTENSIONS))
}

/// The file of `file:3`, `file:3:7`, `file(3,7)` or `file:[3,7]`.
pub(super) fn split_position(word: &str) -> Option<&str> {
    word.match_indices([':', '(']).find_map(|(at, _)| {
        let has_number = word[at + 1..].trim_start_matches('[').starts_with(|c: char| c.is_ascii_digit());
        let (file, numbers) = word.split_at(at);
        (has_number && (is_source_file(file) || is_unlisted_file(file, numbers))).then_some(file)
    })
}

/// A file in front is the place of a fault in its content, and the subject of any other error.
fn is_leading_place(first: &str, rest: &str) -> bool {
    let is_file = is_source_file(first) || pattern::matches("%.%:", first);
    is_leading_position(first) || (is_file && ABOUT_CONTENT.iter().any(|words| rest.contains(words)))
}

/// Only at the start of a line is `name.ext:3:` sure not to be a host and its port.
pub(super) fn is_leading_position(word: &str) -> bool {
    let is_named = |parts: Vec<&str>| parts.iter().all(|extension| extension.starts_with(char::is_alphabetic));
    pattern::captures("%.{%}:#:", word).is_some_and(is_named)
        || (pattern::matches("%# || %#: || %):", word) && split_position(word).is_some())
}

/// `host.example:80` looks like a position too, so another kind of file needs a folder or a column to count.
fn is_unlisted_file(file: &str, numbers: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    let has_extension = name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let is_path = file.starts_with('/') || file.starts_with("./");
    let has_column = || pattern::matches(":#:#* || :#.#* || (#,#)*", numbers);
    !file.contains(':') && (pattern::matches("@%file", name) || (has_extension && (is_path || has_column())))
}

/// The last part of a path. Package names and addresses stay whole, as their first part sets them apart.
fn without_folder(word: &str) -> &str {
    let Some((first, _)) = word.split_once(['/', '\\']) else {
        return word;
    };
    let is_package = first.starts_with('@') || first.trim_start_matches('.').contains('.');
    let is_function_with_arity = pattern::matches("%/#", word) && word.matches('/').count() == 1;
    if is_package || is_function_with_arity || first.starts_with("http") {
        return word;
    }
    word.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(word)
}

/// A test's own name, without its file, module, class or suite.
pub(super) fn test_name(full: &str) -> &str {
    let name = [" > ", " › "].iter().fold(full, |name, separator| name.rsplit(separator).next().unwrap_or(name));
    let before_parameters = name.split(['[', '(']).next().unwrap_or(name);
    if before_parameters.contains(' ') {
        return name;
    }
    &name[before_parameters.rfind([':', '.']).map_or(0, |separator| separator + 1)..]
}

/// An assertion without the class of its exception, which only some of a runner's reports print.
pub(super) fn assertion(text: &str) -> &str {
    let captures = pattern::captures("%Error: {*} || %Error [%]: {*} || Error: {*}", text);
    captures.and_then(|captures| captures.first().copied()).unwrap_or(text)
}

pub(super) fn hash(tool: &str, words: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for word in [tool].iter().chain(words) {
        hasher.update(word);
        hasher.update([0]);
    }
    hasher.finalize()[..FINGERPRINT_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The rarest-looking name among `words`. It is a single one because colour codes can stand between any two.
pub(super) fn literal(words: &[&str], identity: &[&str], raw_output: &str) -> Option<String> {
    let names = words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    let mut names: Vec<&str> = names.filter(|name| name.len() >= MIN_LITERAL_BYTES).collect();
    let is_quoted = |name: &str| {
        let follows_quote = |part: &&str| part.match_indices(name).any(|(at, _)| part[..at].ends_with(QUOTES));
        identity.iter().any(follows_quote)
    };
    names.sort_by_cached_key(|name| Reverse(rarity(name, is_quoted(name))));
    names.into_iter().find(|name| raw_output.contains(name)).map(str::to_owned)
}

fn rarity(name: &str, is_quoted: bool) -> usize {
    if is_among(&name.to_ascii_lowercase(), COMMON_WORDS) {
        0
    } else if name.ends_with("Error") || name.ends_with("Exception") {
        name.len() / 4
    } else {
        let is_identifier = name.chars().skip(1).any(|c| !c.is_ascii_lowercase());
        // What a message quotes or spells like code is the project's own, and the rest is the tool's.
        name.len() + 8 * usize::from(is_identifier) + 24 * usize::from(is_quoted)
    }
}
