//! A call of each tool on the home that `fixtures/stores` describes.

use serde_json::{Value, json};

use crate::support::DAY;
pub use crate::support::stores::*;

pub struct Call {
    pub tool: &'static str,
    pub subcommand: &'static str,
    /// The first is the main one, which the command line takes without a flag, if `has_main`.
    pub arguments: Value,
    has_main: bool,
}

impl Call {
    pub fn command_line(&self) -> Vec<String> {
        let words = self.arguments.as_object().unwrap().iter().enumerate().map(|(place, (name, value))| {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if place == 0 && self.has_main { value } else { format!("--{}={value}", name.replace('_', "-")) }
        });
        [self.subcommand.to_owned()].into_iter().chain(words).collect()
    }
}

/// A call of every tool that has a subcommand, the twelve core tools first.
pub fn calls(session: &str) -> [Call; 18] {
    let call = |tool, subcommand, has_main, arguments| Call { tool, subcommand, arguments, has_main };
    let of_session = |tool, subcommand| call(tool, subcommand, true, json!({"session_id": session}));
    [
        call("list_sessions", "list", false, json!({})),
        call("search_sessions", "search", true, json!({"keyword": "test"})),
        call("collect_project_sessions", "collect", false, json!({"since": DAY})),
        call("get_git_logs", "git-log", false, json!({"since": DAY})),
        of_session("show_session", "show"),
        of_session("get_session_summary", "summary"),
        of_session("get_session_changes", "changes"),
        of_session("get_session_requests", "requests"),
        of_session("get_session_todos", "todos"),
        of_session("get_session_errors", "errors"),
        of_session("get_session_decisions", "decisions"),
        call("get_session_conversation", "conversation", true, json!({"session_id": session, "include_tools": true})),
        call("get_activity_report", "report", false, json!({"date": DAY, "timezone": "Asia/Shanghai"})),
        of_session("get_handoff", "handoff"),
        call("trace_change", "trace", false, json!({"commit": "HEAD", "project": "garden"})),
        call(
            "recall_error",
            "recall",
            false,
            json!({"output": "FAILED test_water.py::test_after_rain - assert -6 == 0", "command": "pytest"}),
        ),
        call("search_lessons", "lessons", true, json!({"query": "clamp"})),
        call("get_usage", "usage", true, json!({"by": "model", "since": DAY, "until": DAY})),
    ]
}
