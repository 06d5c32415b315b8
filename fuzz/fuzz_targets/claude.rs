//! A whole Claude Code transcript.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    session_insight_fuzz::transcript::read("claude", ["projects/p/one.jsonl", "projects/p/two.jsonl"], bytes);
});
