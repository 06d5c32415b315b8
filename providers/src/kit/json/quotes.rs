//! Finds where a string ends, which is most of the work of reading a transcript.
//!
//! The tests on a block have no branches, so that the compiler makes them on many bytes at once.

const BLOCK_BYTES: usize = 32;
/// Two bytes before a quote tell whether it is surely escaped.
const LOOK_BACK: usize = 2;

/// The place of the quote that closes the string whose text begins at `start`.
#[inline]
pub fn closing(json: &[u8], start: usize) -> Option<usize> {
    closing_if_plain(json, start).or_else(|| closing_of_any(json, start))
}

/// As [`closing`], but only for a short string without escapes, as nearly all keys and most values are.
#[inline]
pub fn closing_if_plain(json: &[u8], start: usize) -> Option<usize> {
    let block: &[u8; BLOCK_BYTES] = json.get(start..)?.first_chunk()?;
    let end = first_in_block(|at| (block[at] == b'"') | (block[at] == b'\\'));
    (*block.get(end)? == b'"').then_some(start + end)
}

fn closing_of_any(json: &[u8], mut at: usize) -> Option<usize> {
    let is_escaped = |quote: usize| json[..quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
    let block_at = |at: usize| json.get(at.checked_sub(LOOK_BACK)?..)?.first_chunk::<{ LOOK_BACK + BLOCK_BYTES }>();
    while let Some(block) = block_at(at) {
        // Source code has an escaped quote on every other line, and stopping at each would halve the speed.
        let may_close = |at: usize| (block[at + 2] == b'"') & ((block[at + 1] != b'\\') | (block[at] == b'\\'));
        if !(0..BLOCK_BYTES).fold(false, |found, at| found | may_close(at)) {
            at += BLOCK_BYTES;
            continue;
        }
        at += first_in_block(may_close);
        if !is_escaped(at) {
            return Some(at);
        }
        at += 1;
    }
    (at..json.len()).find(|at| json[*at] == b'"' && !is_escaped(*at))
}

/// The first place that passes the test, or else the block's length.
#[inline]
fn first_in_block(test: impl Fn(usize) -> bool) -> usize {
    let mut flags = [0; BLOCK_BYTES];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = if test(at) { u8::MAX } else { 0 };
    }
    let (halves, _) = flags.as_chunks();
    let (low, high) = (u128::from_le_bytes(halves[0]), u128::from_le_bytes(halves[1]));
    (if low != 0 { low.trailing_zeros() } else { u128::BITS + high.trailing_zeros() }) as usize / 8
}
