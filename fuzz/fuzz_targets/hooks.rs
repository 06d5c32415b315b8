//! A hook's payload, in every agent's format.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for hooks in providers::REGISTRY.iter().filter_map(|provider| provider.hooks()) {
        std::hint::black_box((hooks.recognises(bytes), hooks.parse(bytes)));
    }
});
