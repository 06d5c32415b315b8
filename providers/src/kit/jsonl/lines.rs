//! Splits a stream into lines, in memory bounded by the longest line.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use super::source::Source;
use crate::Scan;

/// A longer line is skipped and counted.
const MAX_LINE_BYTES: u64 = 128 << 20;

pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// Counts from 1 and leaves out blank lines, so it does not depend on how the file was saved.
    pub number: u64,
    /// False for a last line with no line break, which the agent may still be writing.
    pub is_ended: bool,
}

/// Returns the number of lines that were lost: too long, or overwritten by the NUL bytes of a power loss.
pub fn split(mut source: Source, scan: &Scan, mut visit: impl FnMut(Line) -> ControlFlow<()>) -> io::Result<u64> {
    if source.starts_midway {
        source.reader.skip_until(b'\n')?;
    }
    let mut buffer = Vec::new();
    let mut number = 0;
    let mut lost = 0;
    while !scan.is_stopped() {
        buffer.clear();
        let length = (&mut source.reader).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut buffer)?;
        if length == 0 {
            break;
        }
        let is_ended = buffer.ends_with(b"\n");
        if !is_ended && length as u64 > MAX_LINE_BYTES {
            lost += 1;
            source.reader.skip_until(b'\n')?;
            continue;
        }
        let mut bytes = buffer.trim_ascii();
        // After a power loss, the agent appends its next record straight after the padding.
        if let Some(padding) = memchr::memrchr(0, bytes) {
            lost += u64::from(is_ended || padding + 1 < bytes.len());
            bytes = &bytes[padding + 1..];
        }
        if !bytes.is_empty() {
            number += 1;
            if visit(Line { bytes, number, is_ended }).is_break() {
                break;
            }
        }
        // What the agent appends from here on is the rest of this line.
        if !is_ended {
            break;
        }
    }
    Ok(lost)
}
