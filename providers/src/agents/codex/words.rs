//! Tells the person's words from the rest of what is stored in the user's role.

use crate::kit::json::Raw;

/// Openings of parts that Codex wrote. A real request can begin with `<` too.
const INJECTED: &[&str] = &[
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<skill>",
    "<user_shell_command>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<user_action>",
    "<hook_prompt",
    "<codex_internal_context",
    "<image name=",
    "<image>",
    "</image>",
    "<recommended_plugins>",
    "<permissions instructions>",
    "<collaboration_mode>",
    "Another language model started",
];
/// An editor or the desktop app puts its context first, and one of these before the request.
const REQUEST_HEADINGS: &[&str] = &["## My request for Codex:", "## My request:"];

/// The person's words in a message's text or parts.
pub fn typed(content: Raw) -> Option<String> {
    let parts = content.texts();
    let own =
        parts.iter().map(|part| part.trim()).filter(|part| !INJECTED.iter().any(|opening| part.starts_with(opening)));
    let text = own.collect::<Vec<_>>().join("\n");
    let request = REQUEST_HEADINGS
        .iter()
        .find_map(|heading| text.split_once(heading))
        .map_or(&*text, |(_, request)| request)
        .trim();
    if request.is_empty() { None } else { Some(request.to_owned()) }
}
