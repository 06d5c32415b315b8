//! Hides secrets in text.
//!
//! One automaton finds the literals that can announce a secret, and the rule of each looks at its surroundings. A rule
//! either looks a bounded distance or hides what it has read, which keeps the whole linear. Spans never split a
//! character.

mod assignments;
mod blocks;
mod commands;
mod events;
mod files;
mod keys;
mod names;
mod nearby;
mod separators;
#[cfg(test)]
mod tests;
mod transport;
mod value;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub use events::withhold;

const MASK: &str = "[REDACTED]";
/// Hiding one secret can bring the next into a rule's reach. Real text settles in the first pass.
const MAX_PASSES: usize = 8;

type Span = Range<usize>;
/// Given the text and the place of its literal, says what to hide.
type Rule = fn(&[u8], Span) -> Option<Span>;

const BLOCKS: &[(&str, Rule)] = &[("<private>", blocks::private_tag), ("private key", blocks::private_key)];

const RULES: &[(&[&str], Rule)] = &[
    (&["://"], transport::url),
    (&["authorization"], transport::authorization),
    (&["bearer "], transport::bearer),
    (&["cookie"], transport::cookie),
    (&[" -u", " -p", " -a", " -b", " -k", " -n", " -w", "--user", "-user "], transport::short_flag),
    (&["@tcp(", "@unix("], transport::data_source),
    (&["identified "], commands::identified_by),
    (&["echo ", "printf "], commands::piped),
    (&[".env"], commands::found_in_file),
    (nearby::WORDS, nearby::random_word),
];

struct Scanner {
    literals: AhoCorasick,
    rules: Vec<Rule>,
}

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| {
    let general = RULES.iter().flat_map(|&(literals, rule)| literals.iter().map(move |&literal| (literal, rule)));
    let names = names::stems().map(|stem| (stem, assignments::named_value as Rule));
    let keys = keys::literals().map(|literal| (literal, keys::provider_key as Rule));
    let (literals, rules): (Vec<_>, _) = BLOCKS.iter().copied().chain(general).chain(names).chain(keys).unzip();
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).prefilter(false);
    Scanner { literals: builder.build(literals).expect("a few short literals fit an automaton"), rules }
});

/// Replaces each secret with `[REDACTED]`.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        let spans = secrets(text.as_bytes());
        if spans.is_empty() {
            break;
        }
        text = Cow::Owned(mask(&text, &spans));
    }
    text
}

/// An edit may replace only a value, and so leave out the name that would give it away. Hides both lines of such a diff
/// if one is nothing but a random word.
pub fn lone_values(diff: String) -> String {
    let is_random = |line: &str| {
        let word = line.get(1..).unwrap_or("").trim_matches(['"', '\'']).as_bytes();
        let is_mixed = word.iter().any(u8::is_ascii_lowercase) && word.iter().any(u8::is_ascii_uppercase);
        let is_word = word.iter().all(|byte| byte.is_ascii_graphic() && !b"()[]{}<>.,:;".contains(byte));
        is_word && (value::is_generated(word) || is_mixed && word.len() >= 8 && value::switches(word) >= 3)
    };
    if diff.lines().nth(2).is_some() || !diff.lines().any(is_random) {
        return diff;
    }
    diff.lines().flat_map(|line| [line.get(..1).unwrap_or(""), MASK, "\n"]).collect()
}

/// In order, and apart from each other.
fn secrets(text: &[u8]) -> Vec<Span> {
    let scanner = &*SCANNER;
    let mut spans: Vec<Span> = Vec::new();
    let mut block_end = 0;
    for hit in scanner.literals.find_overlapping_iter(text) {
        // A block can open inside another kind of secret and outlast it.
        let is_block = hit.pattern().as_usize() < BLOCKS.len();
        if hit.start() < block_end || !is_block && spans.last().is_some_and(|last| last.contains(&hit.start())) {
            continue;
        }
        let Some(mut span) = scanner.rules[hit.pattern()](text, hit.range()) else { continue };
        if is_block {
            block_end = span.end;
        }
        if span.is_empty() || &text[span.clone()] == MASK.as_bytes() {
            continue;
        }
        // Spans almost always arrive in order; one that does not is merged with those it passes.
        while let Some(last) = spans.pop_if(|last| last.end >= span.start) {
            span = last.start.min(span.start)..last.end.max(span.end);
        }
        spans.push(span);
    }
    spans
}

fn mask(text: &str, spans: &[Span]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        masked.push_str(&text[copied..span.start]);
        masked.push_str(MASK);
        copied = span.end;
    }
    masked + &text[copied..]
}

/// Where the run of matching bytes that begins at `start` ends, at most `limit` bytes on.
fn run_end(text: &[u8], start: usize, limit: usize, matches: impl Fn(u8) -> bool) -> usize {
    start + text[start..].iter().take(limit).take_while(|&&byte| matches(byte)).count()
}

/// Where the run of matching bytes that ends at `end` begins, at most `limit` bytes back.
fn run_start(text: &[u8], end: usize, limit: usize, matches: impl Fn(u8) -> bool) -> usize {
    end - text[..end].iter().rev().take(limit).take_while(|&&byte| matches(byte)).count()
}

fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|entry| word.eq_ignore_ascii_case(entry.as_bytes()))
}

fn starts_with(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
}

fn ends_with(text: &[u8], suffix: &str) -> bool {
    text.len().checked_sub(suffix.len()).is_some_and(|start| starts_with(&text[start..], suffix))
}
