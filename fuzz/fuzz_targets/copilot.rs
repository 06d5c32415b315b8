//! A whole Copilot CLI session.

#![no_main]

const FILES: [&str; 2] = ["session-state/one/events.jsonl", "session-state/two/events.jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("copilot", FILES, bytes));
