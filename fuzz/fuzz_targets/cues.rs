//! Prose in which decisions and preferences are looked for.

#![no_main]

use session_insight_fuzz::cues;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let statements = cues::decisions_in(&text).into_iter().chain(cues::preferences_in(&text));
    for sentence in statements.map(|statement| statement.text).chain(cues::choices_in(&text)) {
        assert!(!sentence.trim().is_empty());
    }
});
