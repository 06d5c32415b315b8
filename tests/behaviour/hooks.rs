//! `hook claude` and `hook codex`. A hook gives up after a second, so these homes are tiny.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{PASSED, missing_module, solved_in_codex};
use crate::support::{Claude, Home, Ran, with};

const MARK: &str = "not an instruction";

/// The context that the hook adds, if any.
fn hook(home: &Home, agent: &str, payload: Value) -> Option<String> {
    let payload = with(json!({"session_id": "caller", "cwd": APP, "tool_name": "Bash"}), payload);
    let printed = Ran::of(&mut home.command(&["hook", agent]), &payload.to_string()).text();
    let reply: Value = serde_json::from_str(Some(&printed).filter(|text| !text.is_empty())?).unwrap();
    assert_eq!(reply["hookSpecificOutput"]["hookEventName"], payload["hook_event_name"]);
    Some(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned())
}

pub fn at_start(home: &Home, agent: &str, folder: &str) -> Option<String> {
    hook(home, agent, json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": folder}))
}

pub fn after_failure(home: &Home, folder: &str, output: &str) -> Option<String> {
    after_failure_of(home, folder, "python other.py", output)
}

pub fn after_failure_of(home: &Home, folder: &str, command: &str, output: &str) -> Option<String> {
    let failure = json!({"hook_event_name": "PostToolUseFailure", "error": format!("Exit code 1\n{output}")});
    hook(home, "claude", with(failure, json!({"cwd": folder, "tool_input": {"command": command}})))
}

/// Claude Code's `response` is an object; Codex's is the bare output.
fn after_command(home: &Home, agent: &str, command: &str, response: Value) -> Option<String> {
    hook(
        home,
        agent,
        json!({"hook_event_name": "PostToolUse", "tool_input": {"command": command}, "tool_response": response}),
    )
}

#[test]
fn a_new_session_is_told_briefly_where_its_project_left_off() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    let long = "很长的说明".repeat(200);
    let todos = [0, 1, 2, 3, 4].map(|number| format!("Port part {number} {long}"));
    session
        .ask(&format!("Port the billing {long}"))
        .todos(&todos.each_ref().map(|todo| (todo.as_str(), "pending")))
        .say(&long);
    Claude::new(&home, "caller", APP).at("2026-03-11T09:00:00Z").ask("Good morning, zebra");
    for agent in ["claude", "codex"] {
        let hint = at_start(&home, agent, APP).unwrap();
        assert!(hint.len() <= 1_500, "{} bytes", hint.len());
        assert_mentions(&hint, &[MARK, "Port the billing", "Port part 0"]);
        assert_lacks(hint, &["zebra"]);
        assert_eq!(at_start(&home, agent, "/nowhere/web"), None);
    }
}

#[test]
fn a_failure_with_a_verified_fix_gets_a_hint_even_behind_a_pipe() {
    let home = Home::new();
    let error = missing_module("other.py", "yaml");
    solved_in_codex(&home, "/nowhere/web");
    let hints = [
        after_failure(&home, APP, &error),
        after_command(&home, "claude", "python other.py 2>&1 | tail", json!({"stdout": error, "stderr": ""})),
        after_command(&home, "codex", "python other.py", json!(error)),
    ];
    for hint in hints {
        assert_mentions(hint.unwrap(), &[MARK, "pip install pyyaml"]);
    }
}

#[test]
fn a_large_fix_still_makes_a_small_hint() {
    let home = Home::new();
    let error = missing_module("load.py", "yaml");
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Start it").run("python load.py", &error, 1);
    for number in 0..3 {
        session.edit(&format!("加载器/模块{number}.py"), "import yaml", &"配置 = 读取()\n".repeat(40));
    }
    session.run("python load.py", "loaded", 0);
    let hint = after_failure(&home, APP, &error).unwrap();
    assert!(hint.len() <= 600, "{} bytes", hint.len());
}

#[test]
fn anything_else_gets_silence() {
    let home = Home::new();
    let error = missing_module("other.py", "yaml");
    solved_in_codex(&home, APP);
    let unsolved = missing_module("a.py", "lxml");
    let flaky = missing_module("b.py", "flaky");
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Start them").run("python a.py", &unsolved, 1).run("python b.py", &flaky, 1).run(
        "python b.py",
        "ok",
        0,
    );
    let silences = [
        ("a similar error", after_failure(&home, APP, &missing_module("other.py", "toml"))),
        ("an error that was never fixed", after_failure(&home, APP, &unsolved)),
        ("an error that went away by itself", after_failure(&home, APP, &flaky)),
        ("a success", after_command(&home, "claude", "pytest", json!({"stdout": PASSED}))),
        ("a log that quotes the error", after_command(&home, "claude", "cat old.log", json!({"stdout": error}))),
        ("the same in Codex", after_command(&home, "codex", "cat old.log", json!(error))),
        ("another event", hook(&home, "claude", json!({"hook_event_name": "Stop"}))),
    ];
    for (occasion, hint) in silences {
        assert_eq!(hint, None, "{occasion}");
    }
}

#[test]
fn a_hook_exits_0_whatever_it_is_given() {
    let home = Home::new();
    let payloads =
        ["", "garbage", "[]", "{\"hook_event_name\": 7}", "{\"hook_event_name\": \"PostToolUse\", \"tool_in"];
    let lines: [&[&str]; 5] = [
        &["hook", "claude"],
        &["hook", "codex"],
        &["hook"],
        &["hook", "claude", "--no-such-flag"],
        &["--exclude", "[", "hook", "codex"],
    ];
    for (line, payload) in lines.into_iter().flat_map(|line| payloads.map(|payload| (line, payload))) {
        let ran = Ran::of(&mut home.command(line), payload);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), ""), "{line:?} given {payload:?}");
    }
}

#[test]
fn a_linters_finding_gets_no_edit_that_only_removes_lines_or_comes_from_a_test() {
    let finding = |file: &str| format!("{file}:12:9: Error return value of `cart.Close` is not checked (errcheck)");
    let cases = [
        ("tax.go", "if err := cart.Close(); err != nil { return err }", true),
        ("tax.go", "", false),
        ("tax_test.go", "require.NoError(t, cart.Close())", false),
    ];
    for (file, replacement, speaks) in cases {
        let home = Home::new();
        let mut session = Claude::new(&home, "s", APP);
        session.ask("Lint").run("golangci-lint run", &finding(file), 1);
        session.edit(file, "cart.Close()", replacement).run("golangci-lint run", "0 issues.", 0);
        let hint = after_failure_of(&home, APP, "golangci-lint run", &finding("coupon.go"));
        assert_eq!(hint.is_some(), speaks, "{file}: {hint:?}");
    }
}
