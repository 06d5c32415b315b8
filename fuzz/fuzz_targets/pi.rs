//! A whole pi session.

#![no_main]

const FILES: [&str; 2] = ["p/0Z_one.jsonl", "p/0Z_two.jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("pi", FILES, bytes));
