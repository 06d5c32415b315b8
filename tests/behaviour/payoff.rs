//! `doctor`'s count of the hints that the agents stored, and of those that were followed by a pass.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{missing_module, solved_in_codex};
use crate::hooks::{after_failure, at_start};
use crate::support::{Claude, Codex, Copilot, Gemini, Home, Qwen};

const COMMAND: &str = "python other.py";

fn hints_of(home: &Home, source: &str) -> Value {
    let sources = home.json(&["doctor"])["sources"].take();
    sources.as_array().unwrap().iter().find(|found| found["source"] == source).unwrap()["hints"].clone()
}

/// The error, what the hook says of it, and what it says at a start.
fn real_hints() -> (String, String, String) {
    let home = Home::new();
    let error = missing_module("other.py", "yaml");
    solved_in_codex(&home, APP);
    let after = after_failure(&home, APP, &error).unwrap();
    (error, after, at_start(&home, "claude", APP).unwrap())
}

#[test]
fn a_hint_paid_if_the_same_command_passed_later() {
    let (error, after, start) = real_hints();
    let home = Home::new();
    for (id, next) in [("paid", COMMAND), ("unpaid", "python else.py")] {
        let mut session = Claude::new(&home, id, APP);
        let add = |session: &mut Claude, hint: &str| {
            let stdout = json!({"hookSpecificOutput": {"additionalContext": hint}}).to_string();
            session.line(json!({"type": "attachment", "attachment": {"type": "hook_success", "stdout": stdout}}));
            session.line(
                json!({"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [hint]}}),
            );
        };
        add(&mut session, &start);
        add(session.ask("Start it").run(COMMAND, &error, 1), &after);
        add(&mut session, "Another tool's note.");
        session.run(next, "ok", 0).run("cat old.jsonl", &after, 0);
    }
    assert_eq!(hints_of(&home, "claude"), json!({"atStart": 2, "afterFailure": 2, "thenPassed": 1}));
    assert_eq!(hints_of(&home, "codex"), Value::Null);
    assert_mentions(home.run(&["doctor"]).text(), &["2 after a failure", "1 followed by a pass"]);
}

#[test]
fn hints_are_found_where_each_agent_stores_them() {
    let (error, hint, _) = real_hints();
    let home = Home::new();
    let message = json!({"type": "message", "role": "developer", "content": [{"type": "input_text", "text": hint}]});
    Codex::new(&home, 1, APP).ask("Go").run(COMMAND, &error, 1).item(message).run(COMMAND, "ok", 0);
    let ended = json!({"hookType": "postToolUse", "output": {"additionalContext": hint}});
    Copilot::new(&home, 1, APP).ask("Go").run(COMMAND, &error, 1).event("hook.end", ended).run(COMMAND, "ok", 0);
    let arguments = json!({"command": COMMAND});
    let shown = format!("{}\n\n<hook_context>{hint}</hook_context>", Gemini::shown(&error, 1));
    Gemini::new(&home, 1, APP).ask("Go").tool("run_shell_command", arguments.clone(), &shown).run(COMMAND, "ok", 0);
    let shown = json!({"error": format!("{}\n\n{hint}", Qwen::shown(COMMAND, &error, 1))});
    Qwen::new(&home, 1, APP).ask("Go").call("run_shell_command", arguments, shown).run(COMMAND, "ok", 0);
    for source in ["codex", "copilot", "gemini", "qwen"] {
        assert_eq!(hints_of(&home, source), json!({"atStart": 0, "afterFailure": 1, "thenPassed": 1}), "{source}");
    }
}
