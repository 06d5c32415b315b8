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
    let mut copied_line = Vec::new();
    let mut lent_bytes = 0;
    let mut number = 0;
    let mut lost = 0;
    while !scan.is_stopped() {
        source.reader.consume(std::mem::take(&mut lent_bytes));
        // Most lines lie whole in the reader's own buffer, and need no copy.
        let (buffer, padding) = match memchr::memchr2(b'\n', 0, source.reader.buffer()) {
            Some(end) if source.reader.buffer()[end] == b'\n' => {
                lent_bytes = end + 1;
                (&source.reader.buffer()[..lent_bytes], None)
            }
            _ => {
                copied_line.clear();
                (&mut source.reader).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut copied_line)?;
                (&copied_line[..], memchr::memchr(0, &copied_line))
            }
        };
        let length = buffer.len();
        if length == 0 {
            break;
        }
        let is_ended = buffer.ends_with(b"\n");
        if !is_ended && length as u64 > MAX_LINE_BYTES {
            lost += 1;
            source.reader.skip_until(b'\n')?;
            continue;
        }
        // A power loss leaves padding, with a whole record perhaps before it and the agent's next one straight after.
        let (before, after) = match padding {
            Some(start) => {
                let end = memchr::memrchr(0, buffer).map_or(start, |last| last + 1);
                lost += u64::from(is_ended || end < buffer.len());
                (&buffer[..start], &buffer[end..])
            }
            None => (&[][..], buffer),
        };
        // The loss has been counted, so a torn record before the padding is passed on as one that is not yet ended.
        for (bytes, is_ended) in [(before.trim_ascii(), false), (after.trim_ascii(), is_ended)] {
            if !bytes.is_empty() {
                number += 1;
                if visit(Line { bytes, number, is_ended }).is_break() {
                    return Ok(lost);
                }
            }
        }
        // What the agent appends from here on is the rest of this line.
        if !is_ended {
            break;
        }
    }
    Ok(lost)
}
