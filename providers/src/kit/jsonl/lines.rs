//! Splits a stream into lines, in memory bounded by the longest line.

use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow;

use super::source::Source;
use crate::Scan;

/// A longer line is skipped and counted.
const MAX_LINE_BYTES: usize = 128 << 20;
/// Reads start small because many callers want only the head, and grow to a size that stays in the CPU's cache.
const FIRST_READ_BYTES: usize = 4 << 10;
const MAX_READ_BYTES: usize = 96 << 10;

thread_local! {
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// Counts from 1 and leaves out blank lines, so it does not depend on how the file was saved.
    pub number: u64,
    /// False for a last line with no line break, which the agent may still be writing.
    pub is_ended: bool,
}

/// Lends this thread's buffer: clearing a new one for each of thousands of files costs more than reading their heads.
pub fn with_buffer<T>(work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    let mut buffer = SPARE_BUFFER.take();
    let result = work(&mut buffer);
    if buffer.capacity() <= 4 * MAX_READ_BYTES {
        SPARE_BUFFER.set(buffer);
    }
    result
}

/// Returns the number of lines that were lost: too long, or overwritten by the NUL bytes of a power loss.
pub fn split(mut source: Source, scan: &Scan, mut visit: impl FnMut(Line) -> ControlFlow<()>) -> io::Result<u64> {
    with_buffer(|buffer| {
        let (mut number, mut lost) = (0, 0);
        let mut deliver = |bytes: &[u8], is_ended: bool, lost: &mut u64| {
            let mut bytes = bytes.trim_ascii();
            // After a power loss, the agent appends its next record straight after the padding.
            if let Some(padding) = memchr::memrchr(0, bytes) {
                *lost += u64::from(is_ended || padding + 1 < bytes.len());
                bytes = &bytes[padding + 1..];
            }
            if bytes.is_empty() {
                return ControlFlow::Continue(());
            }
            number += 1;
            visit(Line { bytes, number, is_ended })
        };
        let (mut filled, mut read_bytes, mut is_first_read, mut is_discarding) = (0, FIRST_READ_BYTES, true, false);
        while !scan.is_stopped() {
            if buffer.len() < filled + read_bytes {
                buffer.resize(filled + read_bytes, 0);
            }
            let count = source.read(&mut buffer[filled..filled + read_bytes])?;
            is_discarding |= std::mem::take(&mut is_first_read) && source.starts_midway;
            if count == 0 {
                if !is_discarding {
                    let _ = deliver(&buffer[..filled], false, &mut lost);
                }
                break;
            }
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &buffer[filled..filled + count]).map(|end| filled + end) {
                if !std::mem::take(&mut is_discarding) && deliver(&buffer[start..end], true, &mut lost).is_break() {
                    return Ok(lost);
                }
                start = end + 1;
            }
            if start > 0 {
                buffer.copy_within(start..filled + count, 0);
            }
            filled = filled + count - start;
            if is_discarding || filled > MAX_LINE_BYTES {
                lost += u64::from(!is_discarding);
                (filled, is_discarding) = (0, true);
            }
            read_bytes = MAX_READ_BYTES.min(read_bytes * 4);
        }
        Ok(lost)
    })
}
