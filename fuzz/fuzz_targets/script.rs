//! The JavaScript of Codex's code mode.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::hint::black_box(session_insight_fuzz::script::invocations(&String::from_utf8_lossy(bytes)));
});
