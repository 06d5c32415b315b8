//! `history.jsonl`: what was typed at an agent's prompt, which it keeps for the up arrow.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::jsonl::{Extent, JsonlFile};
use crate::text::decode;
use crate::{Scan, TypedRequest, Window};

/// The requests in a window. `parse` gives `None` for a damaged line.
pub fn read(
    roots: &[PathBuf],
    window: Window,
    scan: &Scan,
    parse: fn(&str) -> Option<TypedRequest>,
) -> Vec<TypedRequest> {
    let mut requests = Vec::new();
    for path in roots.iter().map(|root| root.join("history.jsonl")).filter(|path| path.is_file()) {
        let file = JsonlFile { path };
        let mut damaged = 0;
        // A line says nothing of its time once it is damaged, so it counts only if the line before it was in the window.
        let mut is_in_window = false;
        file.lines(Extent::Whole, scan, |line| {
            match parse(&decode(line.bytes)) {
                Some(request) => {
                    is_in_window = window.contains(request.at);
                    if is_in_window && !is_command(&request.text) {
                        requests.push(request);
                    }
                }
                None => damaged += u64::from(is_in_window && line.is_ended),
            }
            ControlFlow::Continue(())
        });
        scan.skipped(&file.path, "", damaged);
    }
    requests
}

/// A line for the shell, or a slash command: this list does not tell a custom one from one that is built in.
fn is_command(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or("!");
    first_word.starts_with('!') || first_word.strip_prefix('/').is_some_and(|name| !name.contains('/'))
}
