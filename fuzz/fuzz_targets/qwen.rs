//! A whole Qwen Code session.

#![no_main]

const FILES: [&str; 2] = ["projects/p/chats/one.jsonl", "projects/p/chats/two.jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("qwen", FILES, bytes));
