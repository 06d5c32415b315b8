//! A command line, then a line `---`, then what the command printed.

#![no_main]

use std::hint::black_box;

use session_insight_fuzz::diagnosis::{self, Exit};
use session_insight_fuzz::shell::Script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (command, output) = text.split_once("\n---\n").unwrap_or((&text, ""));
    let script = Script::parse(command);
    black_box((script.category(), script.effects(), script.commit_subjects(), script.changes_git(), script.run_key()));
    black_box(diagnosis::shows_success(&script, output));
    let of_command = [Exit::Code(1), Exit::Unknown].map(|exit| diagnosis::diagnose_command(&script, output, exit));
    for found in of_command.into_iter().flatten().chain([diagnosis::diagnose_text("tool", output)]) {
        assert_eq!(found.fingerprint.len(), 12);
    }
});
