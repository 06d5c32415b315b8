//! Qwen Code's traps.

use serde_json::json;

use crate::expect::*;
use crate::support::{Home, Qwen, with};

#[test]
fn a_request_is_what_was_typed_and_not_its_expansion() {
    let home = Home::new();
    let mut session = Qwen::new(&home, 1, APP);
    session
        .system("slash_command", json!({"rawCommand": "/audit cart.py", "sentToModel": true}))
        .ask("A long template");
    session.system("slash_command", json!({"rawCommand": "/model", "sentToModel": false}));
    session.line(json!({"type": "user", "message": {"parts": [{"text": "Follow @notes.md"}, {"text": "The notes"}]}}));
    session.line(json!({"type": "user", "subtype": "notification", "message": {"parts": [{"text": "A task ended"}]}}));
    assert_eq!(requests(&home, &session.id), ["/audit cart.py", "Follow @notes.md"]);
}

#[test]
fn a_fork_and_a_subagent_count_only_their_own_work() {
    let home = Home::new();
    let mut origin = Qwen::new(&home, 1, APP);
    origin.ask("Add taxes").say("Added.").subagent("helper").ask("Add a docstring").say("Done.");
    let mut fork = Qwen::new(&home, 2, APP);
    let own = fork.common.clone();
    fork.common = with(own.clone(), json!({"forkedFrom": {"sessionId": origin.id}}));
    fork.ask("Add taxes").say("Added.").common = own;
    fork.ask("Try a flat fee").say("Tried.");
    assert_eq!(requests(&home, &fork.id), ["Try a flat fee"]);
    assert_like(&home.json(&["show", &fork.id]), json!({"forkedFrom": origin.id, "tokens": responses(1)}));
    assert_like(&home.json(&["show", "helper"]), json!({"parentId": origin.id, "tokens": responses(1)}));
}

#[test]
fn telemetry_alone_tells_of_a_compressions_tokens_and_of_an_error_that_no_retry_mended() {
    let home = Home::new();
    let mut session = Qwen::new(&home, 1, APP);
    let error = |message: &str| json!({"uiEvent": {"event.name": "qwen-code.api_error", "error_message": message}});
    session.ask("Add taxes").system("ui_telemetry", error("Overloaded")).say("Added.");
    let compression = json!({"event.name": "qwen-code.api_response", "prompt_id": "compress-1", "input_token_count": 210,
                             "cached_content_token_count": 200, "output_token_count": 4});
    session.system("ui_telemetry", json!({"uiEvent": compression}));
    session.ask("Write the manual").system("ui_telemetry", error("The quota is used up"));
    assert_like(&home.json(&["errors", &session.id])["errors"], json!([{"message": "The quota is used up"}]));
    assert_like(&home.json(&["show", &session.id]), json!({"status": "failed", "tokens": responses(2)}));
}

#[test]
fn what_was_refused_or_blocked_never_ran() {
    let home = Home::new();
    let mut session = Qwen::new(&home, 1, APP);
    let refusal = json!({"error": "[Operation Cancelled] Reason: User did not allow tool call"});
    session.ask("Add taxes").call("write_file", json!({"file_path": "tax.py", "content": "A"}), refusal);
    session.call("run_shell_command", json!({"command": "sleep 60"}), json!({"error": "Blocked: sleep 60"}));
    let wanted = json!({"classifiedBash": [], "errorsWithContext": [], "fileChangeGroups": []});
    assert_like(&summary(&home, &session.id), wanted);
}
