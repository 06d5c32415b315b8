//! pi's traps.

use serde_json::json;

use crate::expect::*;
use crate::failures::missing_module;
use crate::support::{Home, Pi};

#[test]
fn a_request_is_what_was_typed_and_the_persons_own_commands_are_none_of_the_agents() {
    let home = Home::new();
    let mut session = Pi::new(&home, 1, APP);
    session.ask("<skill name=\"audit\" location=\"/s\">\nA long body\n</skill>\n\ncart.py");
    session.ask("<file name=\"notes.md\">\nThe notes\n</file>\nFollow these");
    session.message(json!({"role": "bashExecution", "command": "ls nowhere", "output": "No such file", "exitCode": 2}));
    assert_eq!(requests(&home, &session.id), ["/skill:audit cart.py", "Follow these"]);
    assert_like(&summary(&home, &session.id), json!({"classifiedBash": [], "warnings": null}));
}

#[test]
fn entries_older_than_the_header_are_a_forks_copies() {
    let home = Home::new();
    let mut origin = Pi::new(&home, 1, APP);
    origin.ask("Add taxes").say("Added.");
    let header = json!({"cwd": APP, "parentSession": origin.path});
    let mut fork = Pi::with_header(&home, 2, "2026-03-10T10:00:00Z", header.clone());
    let read = |session: &Pi| std::fs::read_to_string(&session.path).unwrap();
    home.write(&fork.path, read(&fork) + read(&origin).split_once('\n').unwrap().1);
    fork.ask("Try a flat fee").say("Tried.");
    Pi::with_header(&home, 3, "2026-03-10T11:00:00Z", header).ask("Start afresh");
    assert_eq!(requests(&home, &fork.id), ["Try a flat fee"]);
    assert_like(&summary(&home, &fork.id), json!({"tokens": responses(1), "costUsd": 0.25}));
    let sessions = json!([{"forkedFrom": null}, {"forkedFrom": origin.id}, {"forkedFrom": null}]);
    assert_like(&home.json(&["list"])["sessions"], sessions);
}

#[test]
fn calls_inside_a_script_and_a_child_inside_a_result_count_once() {
    let home = Home::new();
    let mut session = Pi::new(&home, 1, APP);
    let error = format!("{}\n\nCommand exited with code 1", missing_module("load.py", "yaml"));
    let calls = json!([{"name": "write", "status": "ok", "arguments": {"path": "rate.py", "content": "A"}},
                       {"name": "bash", "status": "error", "arguments": {"command": "python load.py"}, "error": error}]);
    session.ask("Save the rate").tool(
        "codemode",
        json!({}),
        "Script completed",
        json!({"nestedCalls": {"calls": calls}}),
    );
    let reply = Pi::response(json!({"type": "text", "text": "Done."}), "stop");
    let child = json!({"messages": [{"role": "user", "content": "Add a docstring"}, reply]});
    session.tool("subagent", json!({}), "Done.", json!({"details": {"results": [child]}, "usage": reply["usage"]}));
    assert_eq!(requests(&home, &session.id), ["Save the rate"]);
    assert_like(&summary(&home, &session.id), json!({"classifiedBash": [{"exitCode": 1}], "tokens": responses(3)}));
    assert_like(&home.json(&["changes", &session.id]), json!({"created": ["rate.py"]}));
    assert_eq!(listed(&home, &["--include-subagents"]).len(), 2);
}

#[test]
fn only_an_api_error_that_ends_its_turn_is_a_failure() {
    let home = Home::new();
    let mut session = Pi::new(&home, 1, APP);
    let stopped =
        |reason: &str, message: &str| json!({"role": "assistant", "stopReason": reason, "errorMessage": message});
    session.ask("Add taxes").message(stopped("error", "Overloaded")).say("Added.");
    session.ask("Explain it").message(stopped("aborted", "Request was aborted"));
    session.ask("Write the manual").message(stopped("error", "The quota is used up"));
    assert_like(&home.json(&["errors", &session.id])["errors"], json!([{"message": "The quota is used up"}]));
}
