//! A whole Gemini CLI session, as one document and as lines.

#![no_main]

const FILES: [&str; 2] = ["tmp/p/chats/session-one.json", "tmp/p/chats/session-two.jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("gemini", FILES, bytes));
