//! A whole Codex rollout.

#![no_main]

const FILES: [&str; 2] = [
    "sessions/rollout-2026-03-10T09-00-00-019c0000-0002-7000-8000-000000000000.jsonl",
    "sessions/rollout-2026-03-10T09-00-00-019c0000-0001-7000-8000-000000000000.jsonl",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session_insight_fuzz::transcript::read("codex", FILES, bytes));
