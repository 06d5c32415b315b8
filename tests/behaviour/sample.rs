//! The home that `fixtures/stores` describes.

use serde_json::{Value, json};

use crate::support::{Clock, DAY, Home, Repository};

pub const CLAUDE: &str = "c1a0de00-1111-4000-8000-000000000001";
pub const CODEX: &str = "019cd7a0-2222-7000-8000-000000000002";
pub const OPENCODE: &str = "ses_3f00000000000000000sample3";
/// In alphabetical order.
pub const SESSIONS: [&str; 3] = [CODEX, CLAUDE, OPENCODE];

pub fn home() -> Home {
    let home = Home::new();
    let here = home.path.to_str().unwrap().replace('\\', "/");
    let read = |name: &str| {
        let text = std::fs::read_to_string(format!("{}/fixtures/stores/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        text.replace("file:///home/dev", &format!("file:///{}", here.trim_start_matches('/')))
            .replace("/home/dev", &here)
    };
    let transcripts = [
        format!("claude/projects/-home-dev-work-garden/{CLAUDE}.jsonl"),
        format!("codex/sessions/2026/03/10/rollout-2026-03-10T11-00-00-{CODEX}.jsonl"),
    ];
    for name in transcripts {
        home.write(format!(".{name}"), read(&name));
    }
    let database = rusqlite::Connection::open(home.write(".local/share/opencode/opencode.db", "")).unwrap();
    database.execute_batch(&format!("PRAGMA synchronous = OFF; {}", read("opencode.sql"))).unwrap();
    // The transcript holds this commit's hash.
    Repository::new(&home, "garden")
        .write("src/water.py", "def litres(area, rain):\n    return max(0, area * 4 - rain)\n")
        .commit("Never water below zero", Clock::at("2026-03-10T09:08:45Z").0);
    home
}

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
pub fn calls(session: &str) -> [Call; 17] {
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
    ]
}
