//! Any text, and after it a key on a line of its own, which must be hidden whatever came before.

#![no_main]

use session_insight_fuzz::redact::redact;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // Made now, so that scanners find nothing in the repository.
    let body: String = (0..36).map(|place| char::from([b'A', b'a', b'0'][place % 3] + (place * 7 % 10) as u8)).collect();
    let whole = format!("{text}\n{}_{body}\n", "ghp");
    let redacted = redact(&whole);
    assert!(text.contains(&body) || !redacted.contains(&body), "{redacted:?}");
});
