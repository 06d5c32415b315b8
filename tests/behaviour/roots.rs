//! Where history is read from.

use std::ffi::OsStr;
use std::path::PathBuf;

use serde_json::json;

use crate::expect::*;
use crate::sample::{self, CLAUDE, CODEX, OPENCODE, SESSIONS};
use crate::support::{Claude, DAY, Home, Ran, Server};

fn listed_with(home: &Home, variable: &str, value: impl AsRef<OsStr>, flags: &[&str]) -> Vec<String> {
    sorted(
        &Ran::of(home.command(&["list", "--json"]).args(flags).env(variable, value), "").json()["sessions"],
        "sessionId",
    )
}

fn text(path: PathBuf) -> String {
    path.into_os_string().into_string().unwrap()
}

#[test]
fn variables_move_the_roots_and_home_replaces_them_all() {
    let home = Home::new();
    let other = sample::home();
    let cases: [(&str, &str, &[&str]); 8] = [
        ("CLAUDE_CONFIG_DIR", ".claude", &[CLAUDE]),
        ("CODEX_HOME", ".codex", &[CODEX]),
        ("XDG_DATA_HOME", ".local/share", &[OPENCODE]),
        ("OPENCODE_DB", ".local/share/opencode/opencode.db", &[OPENCODE]),
        ("SESSION_INSIGHT_CLAUDE_DIR", ".claude", &[CLAUDE]),
        ("SESSION_INSIGHT_CODEX_DIR", ".codex", &[CODEX]),
        ("SESSION_INSIGHT_OPENCODE_DIR", ".local/share/opencode", &[OPENCODE]),
        ("SESSION_INSIGHT_HOME", "", &SESSIONS),
    ];
    for (variable, folder, wanted) in cases {
        assert_eq!(listed_with(&home, variable, other.path.join(folder), &[]), wanted, "{variable}");
        let replaced = listed_with(&home, variable, other.path.join(folder), &["--home", &text(home.path.clone())]);
        assert!(replaced.is_empty(), "{variable}");
        assert_eq!(listed_with(&other, variable, "", &[]), SESSIONS, "an empty {variable} is unset");
    }
}

#[test]
fn a_sources_flag_sets_its_roots_and_leaves_the_others() {
    let home = Home::new();
    let other = sample::home();
    Claude::new(&home, "z-own", APP).ask("Tidy up");
    let cases: [(&str, &str, &[&str]); 3] = [
        ("--claude-dir", ".claude", &[CLAUDE]),
        ("--codex-dir", ".codex", &[CODEX, "z-own"]),
        ("--opencode-dir", ".local/share/opencode", &[OPENCODE, "z-own"]),
    ];
    for (flag, folder, wanted) in cases {
        assert_eq!(listed(&home, &[flag, &text(other.path.join(folder))]), wanted);
    }
}

#[test]
fn a_session_in_two_homes_counts_once_in_its_longer_form() {
    let home = sample::home();
    let synced = sample::home();
    Claude::new(&home, "grown", APP).ask("Tidy up");
    Claude::new(&synced, "grown", APP).ask("Tidy up").say("Done.").ask("Add a flag");
    let homes = [text(home.path.clone()), text(synced.path.clone())];
    for [first, second] in [[0, 1], [1, 0]] {
        let report = home.json(&["report", DAY, "--home", &homes[first], "--home", &homes[second]]);
        assert_like(&report["totals"], json!({"sessions": 4, "requests": 6}));
    }
}

#[test]
fn an_excluded_project_is_in_no_answer() {
    let home = sample::home();
    let mut server =
        Server::spawn(home.command(&["serve"]).env("SESSION_INSIGHT_EXCLUDE", "gard*")).initialized("claude-code");
    for call in sample::calls("c1a0") {
        assert_lacks(server.result(call.tool, call.arguments), &[CLAUDE, "Watering", "litres", "below zero"]);
    }
    assert_eq!(sorted(&server.call("list_sessions", json!({}))["sessions"], "sessionId"), [CODEX, OPENCODE]);
}
