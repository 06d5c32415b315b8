//! A program's output as plain lines: bounded in size, without colours and without the prefixes of log multiplexers.

use std::ops::Range;
use std::sync::LazyLock;

use providers::Order;

use super::pattern::Anchored;
use crate::shell::is_among;

/// Causes stand near the start or near the end; the middle of a longer output is not read.
const EDGE_BYTES: usize = 48 * 1024;
const MAX_LINE_BYTES: usize = 600;

/// What BuildKit, Compose, turbo, pnpm and concurrently put before each line of the program that they run.
/// The blank after it is matched with `?`, which leaves the line its indentation.
const PREFIXED: &str = "?# #.#?{*} || %-# |?{*} || %:build:?{*} || %:test:?{*} || %:lint:?{*} || %:typecheck:?{*} || \
    %/% build:?{*} || %/% test:?{*} || %/% lint:?{*} || %/% typecheck:?{*} || [#] {%Error*}";

const TASK_NAMES: &str = "build check ci compile e2e fmt format lint test tests typecheck types vet";

pub(super) struct Output {
    text: String,
    lines: Vec<Range<usize>>,
    trigrams: Trigrams,
}

/// One bit for the hash of each three bytes in a text. It rules out most of the hundreds of anchors without a search.
struct Trigrams([u64; 256]);

impl Trigrams {
    fn places(text: &[u8]) -> impl Iterator<Item = (usize, u64)> {
        text.array_windows().map(|&[a, b, c]| {
            let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1);
            ((hash >> 24) as usize, 1 << (hash >> 18 & 63))
        })
    }

    fn add(&mut self, text: &[u8]) {
        Self::places(text).for_each(|(word, bit)| self.0[word] |= bit);
    }

    fn may_hold(&self, text: &[u8]) -> bool {
        Self::places(text).all(|(word, bit)| self.0[word] & bit != 0)
    }
}

impl Output {
    pub fn new(raw: &str) -> Output {
        let text = String::with_capacity(raw.len().min(2 * EDGE_BYTES) + 1);
        let mut output = Output { text, lines: Vec::new(), trigrams: Trigrams([0; _]) };
        for line in edges(raw).into_iter().flat_map(providers::lines) {
            let start = output.text.len();
            // A progress bar redraws its line; the last drawing is what stays on screen.
            let line = line.trim_end_matches('\r');
            push_plain(&mut output.text, &line[memchr::memrchr(b'\r', line.as_bytes()).map_or(0, |at| at + 1)..]);
            output.text.truncate(output.text.floor_char_boundary(start + MAX_LINE_BYTES));
            output.lines.push(start + task_label_length(&output.text[start..])..output.text.len());
            output.text.push('\n');
        }
        output.trigrams.add(output.text.as_bytes());
        output.drop_prefixes();
        output
    }

    fn drop_prefixes(&mut self) {
        static PREFIXES: LazyLock<Vec<Anchored>> = LazyLock::new(|| Anchored::all(PREFIXED));
        let found: Vec<_> =
            self.find(&PREFIXES).into_iter().map(|(index, rest)| (index, rest.concat().len())).collect();
        for (index, kept) in found {
            let length = self.line(index).trim_ascii_end().len();
            self.lines[index].start += length - kept;
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Empty beyond the end.
    pub fn line(&self, index: usize) -> &str {
        self.lines.get(index).and_then(|range| self.text.get(range.clone())).unwrap_or("")
    }

    /// The lines that match one of `patterns`, in order, with their captures.
    pub fn find(&self, patterns: &[Anchored]) -> Vec<(usize, Vec<&str>)> {
        let mut found = Vec::new();
        for pattern in patterns.iter().filter(|pattern| self.trigrams.may_hold(pattern.anchor.needle())) {
            let mut from = 0;
            while let Some(offset) = self.text.as_bytes().get(from..).and_then(|rest| pattern.anchor.find(rest)) {
                let index = self.lines.partition_point(|line| line.end < from + offset);
                let Some(line) = self.lines.get(index) else { break };
                found.extend(pattern.captures(self.line(index)).map(|captures| (index, captures)));
                from = line.end + 1;
            }
        }
        found.order_by_key(|&(index, _)| index);
        found.dedup_by_key(|&mut (index, _)| index);
        found
    }
}

/// mise and concurrently put `[lint:go] ` before each line of a task. `[error] ` is the line's own.
fn task_label_length(line: &str) -> usize {
    let Some((label, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) else { return 0 };
    let is_name =
        label.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b":-_".contains(&byte));
    let is_task = is_name && label.split([':', '-', '_']).any(|word| is_among(word, TASK_NAMES));
    if is_task { label.len() + 2 + usize::from(rest.starts_with(' ')) } else { 0 }
}

fn edges(raw: &str) -> [&str; 2] {
    if raw.len() <= 2 * EDGE_BYTES {
        return [raw, ""];
    }
    let head = &raw[..raw.floor_char_boundary(EDGE_BYTES)];
    let tail = &raw[raw.ceil_char_boundary(raw.len() - EDGE_BYTES)..];
    [head.rsplit_once('\n').map_or(head, |(whole, _)| whole), tail.split_once('\n').map_or(tail, |(_, whole)| whole)]
}

/// Appends `line` without its escape sequences and control characters.
fn push_plain(text: &mut String, mut line: &str) {
    while let Some(control) = line.bytes().position(|byte| byte.is_ascii_control() && byte != b'\t') {
        text.push_str(&line[..control]);
        let rest = &line[control + 1..];
        let length = match line.as_bytes()[control..] {
            [0x1b, b'[', ..] => rest[1..].find(|c| ('@'..='~').contains(&c)).map_or(rest.len(), |last| last + 2),
            // A hyperlink or a title, up to its terminator, which the next round removes.
            [0x1b, b']', ..] => rest.find(['\x07', '\x1b']).unwrap_or(rest.len()),
            [0x1b, b'(' | b')', ..] => 2,
            [0x1b, ..] => 1,
            _ => 0,
        };
        line = &rest[rest.ceil_char_boundary(length)..];
    }
    text.push_str(line);
}
