//! Our own calls and replies end up in later transcripts. They must never come back as hits, errors or lessons.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use providers::{Action, Call, HINT_MARK};

use crate::shell::Script;

pub const NOTE_TOOL: &str = "record_note";
pub const TOOLS: &[&str] = &[
    "collect_project_sessions",
    "get_activity_report",
    "get_git_logs",
    "get_handoff",
    "get_session_changes",
    "get_session_conversation",
    "get_session_decisions",
    "get_session_errors",
    "get_session_requests",
    "get_session_summary",
    "get_session_todos",
    "get_usage",
    "list_sessions",
    "recall_error",
    NOTE_TOOL,
    "search_lessons",
    "search_sessions",
    "show_session",
    "trace_change",
];
const PROGRAM: &str = "session-insight";

/// Opens the first line of a hint after a failure. `doctor` finds old hints by it.
pub const FIX_OPENING: &str = "This error was fixed";

/// Agents put the name under which we were registered before our tool's, and that name can be anything.
pub fn is_tool(called: &str, ours: &str) -> bool {
    called.strip_suffix(ours).is_some_and(|server| server.is_empty() || server.ends_with(['_', '.', '/', '-']))
}

pub fn is_call(call: &Call) -> bool {
    match &call.action {
        Action::Shell { command, .. } => is_command(command),
        Action::Other { arguments } => {
            let names_us = |ours: &&str| {
                is_tool(call.tool, ours) || (arguments.contains("tools") && arguments.contains(&format!("{ours}(")))
            };
            TOOLS.iter().any(names_us) || arguments.contains("session-insight://")
        }
        _ => false,
    }
}

pub fn is_command(command: &str) -> bool {
    command.contains(PROGRAM) && Script::parse(command).runs_program(PROGRAM)
}

/// The text up to where one of our hints is quoted in it.
pub fn without_hint(text: &str) -> &str {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(HINT_MARK));
    MARK.find(text.as_bytes()).map_or(text, |start| &text[..start])
}
