//! Marks of the lines that an edit changed, by which it is found again in a commit's diff.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

/// Enough to know an edit by, and little enough to keep for months of edits.
const MAX_MARKS: usize = 24;
/// A shorter line, such as `} else {`, is in many diffs.
const MIN_LINE_BYTES: usize = 8;

/// A hash of a line. Its lowest bit tells whether the line was added or removed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mark(u32);

impl Mark {
    /// Spaces, quotes and separators are left out, as a formatter may change them before the commit.
    fn of(sign: u8, line: &[u8]) -> Option<Self> {
        let mut hasher = FxHasher::default();
        let mut length = 0;
        for byte in
            line.iter().filter(|byte| !byte.is_ascii_whitespace() && !matches!(byte, b'\'' | b'"' | b',' | b';'))
        {
            hasher.write_u8(*byte);
            length += 1;
        }
        (length >= MIN_LINE_BYTES).then(|| Self((hasher.finish() as u32) << 1 | u32::from(sign == b'+')))
    }

    pub fn is_added(self) -> bool {
        self.0 & 1 == 1
    }

    /// The mark of the edit that takes this one back.
    pub fn undone(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A sample, taken evenly, from lines that each begin with `+` or `-`.
pub fn of_edit(diff: &str) -> Box<[Mark]> {
    let lines: Vec<&str> = providers::lines(diff).collect();
    let sample = lines.iter().step_by(lines.len().div_ceil(MAX_MARKS).max(1));
    let signed = sample.filter_map(|line| line.as_bytes().split_first());
    // A line that an edit repeats, such as a check for an error, is no more evidence for that.
    let mut seen = FxHashSet::default();
    signed.filter_map(|(sign, line)| Mark::of(*sign, line)).filter(|mark| seen.insert(*mark)).collect()
}

/// The lines that one version of a file has more often than the other.
pub fn of_versions(old: &[u8], new: &[u8]) -> FxHashSet<Mark> {
    let mut gains: FxHashMap<&[u8], i32> = FxHashMap::default();
    for (content, gain) in [(old, -1), (new, 1)] {
        for line in content.split(|byte| *byte == b'\n') {
            *gains.entry(line).or_default() += gain;
        }
    }
    let changed = gains.into_iter().filter(|(_, gain)| *gain != 0);
    changed.filter_map(|(line, gain)| Mark::of(if gain > 0 { b'+' } else { b'-' }, line)).collect()
}
