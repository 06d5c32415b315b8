//! Finds where a string ends, which is most of the work of reading a transcript.

/// Keys, ids and times end within this many words of eight bytes, where a call to `memchr` costs more than it saves.
const SHORT_WORDS: usize = 6;
const BLOCK_BYTES: usize = 64;
/// Two bytes before a quote tell whether it is surely escaped.
const LOOK_BACK: usize = 2;

/// The place of the quote that closes the string whose text begins at `start`.
#[inline]
pub fn closing(json: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        let quote = at + next_quote(&json[at..])?;
        if json[..quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0 {
            return Some(quote);
        }
        at = quote + 1;
        // Source code has an escaped quote on every other line, and stopping at each would halve the speed.
        while json[at - LOOK_BACK..].first_chunk().is_some_and(|block| !may_close_in(block)) {
            at += BLOCK_BYTES;
        }
    }
}

#[inline]
fn next_quote(bytes: &[u8]) -> Option<usize> {
    let each = |byte| u64::from_le_bytes([byte; 8]);
    let (words, _) = bytes[..bytes.len().min(8 * SHORT_WORDS)].as_chunks();
    for (number, word) in words.iter().enumerate() {
        // A quote becomes zero, and the first zero is the first byte to gain its top bit by the subtraction.
        let word = u64::from_le_bytes(*word) ^ each(b'"');
        let zeros = word.wrapping_sub(each(1)) & !word & each(0x80);
        if zeros != 0 {
            return Some(8 * number + zeros.trailing_zeros() as usize / 8);
        }
    }
    let passed = 8 * words.len();
    Some(passed + memchr::memchr(b'"', &bytes[passed..])?)
}

/// It has no branches, so that the compiler tests many bytes at once.
#[inline]
fn may_close_in(block: &[u8; LOOK_BACK + BLOCK_BYTES]) -> bool {
    let may_close = |at: usize| (block[at + 2] == b'"') & ((block[at + 1] != b'\\') | (block[at] == b'\\'));
    (0..BLOCK_BYTES).fold(false, |found, at| found | may_close(at))
}
