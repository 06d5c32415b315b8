//! What host apps and plugins put around the person's words, whichever agent they drive.

use std::borrow::Cow;

use crate::text::without_element;

/// Elements in which a host app gives its instructions.
const HOST_ELEMENTS: &[&str] = &["system_instruction", "system-instruction"];
/// A message with one of these openings is wholly a program's.
const PROGRAM_OPENINGS: &[&str] = &["<heartbeat>", "[SYSTEM DIRECTIVE:", "Another Claude session sent a message:"];
/// Plugins sign the messages that they send in the person's role.
const PROGRAM_SIGNATURES: &[&str] = &["<!-- OMO_INTERNAL_INITIATOR -->"];

/// What the person typed in a message; empty if nothing.
pub fn unwrapped(text: &str) -> Cow<'_, str> {
    let is_programs = PROGRAM_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
        || PROGRAM_SIGNATURES.iter().any(|signature| text.trim_end().ends_with(signature));
    if is_programs {
        return Cow::Borrowed("");
    }
    let typed = Cow::Borrowed(without_banners(text));
    if !typed.trim_start().starts_with('<') {
        return typed;
    }
    HOST_ELEMENTS.iter().fold(typed, |text, tag| without_element(text, tag)).trim().to_owned().into()
}

/// A plugin's banner opens with a line such as `[search-mode]`, and ends at a rule.
fn without_banners(mut text: &str) -> &str {
    while text.starts_with('[')
        && text.lines().next().is_some_and(|line| line.ends_with("-mode]"))
        && let Some((_, rest)) = text.split_once("\n---\n")
    {
        text = rest.trim_start();
    }
    text
}
