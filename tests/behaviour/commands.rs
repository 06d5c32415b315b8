//! The subcommands that are no tools: `doctor`, `setup`, `export` and `completions`; and `--demo`.

use serde_json::{Value, json};

use crate::expect::*;
use crate::sample::{self, CLAUDE, CODEX, SESSIONS};
use crate::support::{Claude, Codex, Home, Ran, Server, column};

fn exported(home: &Home, flags: &[&str]) -> Vec<Value> {
    home.run(&[&["export"], flags].concat()).text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The JSON that ends what `setup` prints.
fn settings(printed: &str) -> &str {
    &printed[printed.find("\n{").unwrap()..]
}

/// What `doctor` says of Claude Code, Codex and OpenCode.
fn first_sources(home: &Home) -> serde_json::Value {
    json!(home.json(&["doctor"])["sources"].as_array().unwrap()[..3])
}

#[test]
fn doctor_describes_each_source() {
    let home = sample::home();
    let source = |name, oldest: &str| json!({"source": name, "sessions": 1, "oldest": oldest, "skippedLines": 0, "problems": [], "registered": false});
    let sources = [source("claude", "…T09:00:30"), source("codex", "…T11:00:00"), source("opencode", "…T14:00:30")];
    assert_like(&first_sources(&home), json!(sources));
    assert_mentions(home.run(&["doctor"]).text(), &[".codex", "30 days", "cleanupPeriodDays", "setup opencode"]);
    assert_mentions(Home::new().run(&["doctor"]).text(), &["--demo", "--claude-dir"]);
}

#[test]
fn doctor_counts_unknown_kinds_and_lost_lines_but_not_bookkeeping() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    let mut thread = Codex::new(&home, 1, APP);
    session.ask("Tidy up").bare(json!({"type": "hologram"})).bare(json!({"type": "hologram"}));
    for kind in [
        "progress",
        "file-history-snapshot",
        "last-prompt",
        "permission-mode",
        "pr-link",
        "bridge-session",
        "agent-name",
    ] {
        session.bare(json!({"type": kind}));
    }
    for subtype in ["stop_hook_summary", "turn_duration", "away_summary", "bridge_status", "local_command"] {
        session.line(json!({"type": "system", "subtype": subtype}));
    }
    thread.ask("Tidy up").record("world_state", json!({})).record("inter_agent_communication_metadata", json!({}));
    for kind in ["thread_name_updated", "thread_settings_applied", "web_search_end", "sub_agent_activity", "error"] {
        thread.event(json!({"type": kind}));
    }
    for kind in ["ghost_snapshot", "tool_search_call", "tool_search_output", "web_search_call", "agent_message"] {
        thread.item(json!({"type": kind}));
    }
    home.write(&session.path, std::fs::read_to_string(&session.path).unwrap() + "{\"type\":\"us\n");
    session.say("Done.");
    let sources = &home.json(&["doctor"])["sources"];
    assert_eq!([&sources[0]["unknownKinds"], &sources[1]["unknownKinds"]], [&json!({"hologram": 2}), &json!({})]);
    assert_like(&sources[0], json!({"skippedLines": 1, "bytes": session.path.metadata().unwrap().len()}));
}

#[test]
fn what_setup_prints_is_found_by_doctor_once_it_is_pasted() {
    let home = Home::new();
    let [claude, codex, opencode] = ["claude", "codex", "opencode"].map(|agent| home.run(&["setup", agent]).text());
    assert_eq!(std::fs::read_dir(&home.path).unwrap().count(), 0, "setup changes no file");
    assert_mentions(&claude, &["claude mcp add", "SessionStart", "PostToolUseFailure"]);
    home.write(".claude.json", json!({"mcpServers": {"past": {"command": "/bin/session-insight"}}}).to_string());
    home.write(".claude/settings.json", settings(&claude));
    home.write(".codex/config.toml", codex.replace(settings(&codex), ""));
    home.write(".codex/hooks.json", settings(&codex));
    home.write(".config/opencode/opencode.json", settings(&opencode));
    let hooked = json!({"registered": true, "hooks": true});
    assert_like(&first_sources(&home), json!([hooked, hooked, {"registered": true}]));
}

#[test]
fn the_command_that_setup_prints_carries_the_roots() {
    let home = Home::new();
    let other = sample::home();
    let roots = [("CLAUDE_CONFIG_DIR", ".claude"), ("CODEX_HOME", ".codex"), ("XDG_DATA_HOME", ".local/share")];
    let printed = Ran::of(
        home.command(&["setup", "opencode"]).envs(roots.map(|(name, folder)| (name, other.path.join(folder)))),
        "",
    )
    .text();
    let mut entry: Value = serde_json::from_str(settings(&printed)).unwrap();
    let line: Vec<String> = serde_json::from_value(entry["mcp"]["session-insight"]["command"].take()).unwrap();
    let mut server = Server::spawn(home.program(&line[0]).args(&line[1..])).initialized("opencode");
    assert_eq!(sorted(&server.call("list_sessions", json!({}))["sessions"], "sessionId"), SESSIONS);
}

#[test]
fn export_gives_flat_rows_that_add_up() {
    let home = sample::home();
    let of_kind =
        |rows: &[Value], kind: &str| -> Value { rows.iter().filter(|row| row["kind"] == kind).cloned().collect() };
    let rows = exported(&home, &[]);
    for row in &rows {
        assert_like(row, json!({"source": "…", "sessionId": "…", "project": "…work", "at": "…2026-03-10T"}));
        assert!(row["index"].is_u64(), "{row}");
    }
    assert_eq!(sorted(&of_kind(&rows, "request"), "source"), ["claude", "claude", "codex", "opencode"]);
    let usage = of_kind(&rows, "usage");
    let output: u64 = usage.as_array().unwrap().iter().map(|row| row["tokens"]["output"].as_u64().unwrap()).sum();
    assert_eq!(output, 10 * 50 + 4 * 40 + 4 * 25);
    let codex = exported(&home, &["--source", "codex"]);
    let build = json!({"sessionId": CODEX, "command": "cargo build", "category": "build", "exitCode": 101});
    assert_like(&of_kind(&codex, "command"), json!([build]));
    assert_mentions(of_kind(&codex, "change"), &["\"src/print.rs\"", "\"src/plain.rs\""]);
    let late = exported(&home, &["--project", "garden", "--since", "2026-03-10T09:07:45Z"]);
    assert_like(&of_kind(&late, "request"), json!([{"sessionId": CLAUDE, "text": "Commit that"}]));
}

#[test]
fn completions_know_the_subcommands() {
    let home = Home::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_mentions(home.run(&["completions", shell]).text(), &["session-insight", "git-log", "max-bytes"]);
    }
}

#[test]
fn every_subcommand_runs_on_the_demo_and_leaves_nothing_behind() {
    let home = Home::new();
    let scratch = Home::new();
    Claude::new(&home, "not-demo", APP).ask("Tidy up");
    let demo = |line: &[&str]| {
        let variables = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, &scratch.path));
        let mut command = home.command(&[&["--demo"], line].concat());
        command.envs(variables);
        command
    };
    let mut server = Server::spawn(&mut demo(&["serve"])).initialized("claude-code");
    let sessions = server.call("list_sessions", json!({"limit": 100}))["sessions"].take();
    assert_mentions(format!("{:?}", column(&sessions, "source")), &["claude", "codex", "opencode"]);
    assert_lacks(&sessions, &["not-demo"]);
    assert_eq!(std::fs::read_dir(&scratch.path).unwrap().count(), 1);
    drop(server.process.stdin.take());
    assert!(server.process.wait().unwrap().success());

    let id = sessions[0]["sessionId"].as_str().unwrap();
    let of_session = ["show", "summary", "changes", "requests", "todos", "errors", "decisions", "conversation"];
    let alone = ["list", "collect", "git-log", "report", "handoff", "lessons", "doctor", "export"];
    let others = [
        vec!["search", "test"],
        vec!["trace", "--commit", "HEAD"],
        vec!["recall", "error: no", "--json"],
        vec!["setup", "codex"],
    ];
    for line in of_session.map(|name| vec![name, id]).into_iter().chain(alone.map(|name| vec![name])).chain(others) {
        let ran = Ran::of(&mut demo(&line), "");
        assert_eq!(ran.code, Some(0), "{line:?}: {}", ran.stderr);
        assert!(!ran.stdout.is_empty() || ran.stderr.starts_with("note"), "{line:?} says nothing");
    }
    assert_eq!(Ran::of(&mut demo(&["show", "nobody"]), "").code, Some(2));
    assert_eq!(std::fs::read_dir(&scratch.path).unwrap().count(), 0);
}
