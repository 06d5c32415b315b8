//! An agent that was killed in the middle of a line appends its next record to that line.

use memchr::memmem;

/// The whole record at the end of a line that does not parse, and what stands before it.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let mut depth = 0_usize;
    let mut is_in_string = false;
    for (at, byte) in bytes.iter().enumerate().rev() {
        match byte {
            b'"' => is_in_string ^= bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0,
            _ if is_in_string => {}
            b'}' => depth += 1,
            b'{' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            // A line may also be torn just after an inner object, which has no time of its own.
            let is_record = at > 0 && memmem::find(&bytes[at..], b"\"timestamp\"").is_some();
            return if is_record { line.split_at_checked(at) } else { None };
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_record_is_found_wherever_the_one_before_was_torn() {
        let record = json!({"timestamp": "now", "text": "a \"{quote\" } é \\", "inner": [{"a": {}}]}).to_string();
        for (cut, _) in record.char_indices().skip(1) {
            let torn = &record[..cut];
            assert_eq!(super::split(&format!("{torn}{record}")), Some((torn, &*record)));
            assert_eq!(super::split(torn), None);
        }
    }
}
