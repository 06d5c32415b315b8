//! A whole Cursor transcript.

#![no_main]

const FILES: [&str; 2] =
    ["projects/nowhere-p/agent-transcripts/one/one.jsonl", "projects/nowhere-p/agent-transcripts/two/two.jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("cursor", FILES, bytes));
