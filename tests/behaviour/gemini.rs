//! Gemini CLI's traps.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::expect::*;
use crate::support::{Gemini, Home};

#[test]
fn only_what_the_person_typed_is_a_request_and_what_the_model_forgets_still_happened() {
    let home = Home::new();
    let mut session = Gemini::new(&home, 1, APP);
    session.ask("<session_context>Rules</session_context>").ask("<hook_context>A hint</hook_context>\n\nAdd taxes");
    session.ask("I ran the following shell command:\nls").say("Added.");
    let parts =
        json!([{"text": "Sum up @notes.md"}, {"text": "\n--- Content from referenced files ---"}, {"text": "Notes"}]);
    session.message(json!({"type": "user", "content": parts}));
    session.bare(json!({"$rewindTo": "m2"})).bare(json!({"$patch": {"removeIds": ["m2"]}}));
    session.bare(json!({"$set": {"messages": [{"id": "m2", "type": "user", "content": "Add taxes again"}]}}));
    session.ask("<state_snapshot>So far</state_snapshot>");
    assert_eq!(requests(&home, &session.id), ["Add taxes", "Sum up @notes.md"]);
    assert_like(&summary(&home, &session.id), json!({"tokens": responses(1), "warnings": null}));
}

#[test]
fn only_the_trailer_tells_an_exit_code_and_a_cancelled_call_is_no_failure() {
    let home = Home::new();
    let mut session = Gemini::new(&home, 1, APP);
    session.ask("Check the log").run("cat build.log", "Exit Code: 3\nDone", 0);
    let cancelled = |reason: &str| json!({"error": format!("[Operation Cancelled] Reason: {reason}")});
    session.call(
        "write_file",
        json!({"file_path": "a.py", "content": ""}),
        "cancelled",
        cancelled("User denied execution."),
    );
    session.call(
        "run_shell_command",
        json!({"command": "sleep 9"}),
        "cancelled",
        cancelled("User cancelled operation"),
    );
    let commands = json!([{"exitCode": 0}, {"cmd": "sleep 9", "exitCode": null}]);
    let wanted = json!({"classifiedBash": commands, "errorsWithContext": [], "fileChangeGroups": []});
    assert_like(&summary(&home, &session.id), wanted);
}

#[test]
fn a_document_in_a_hashed_folder_finds_its_project_and_gives_way_to_its_upgrade() {
    let home = Home::new();
    let mut session = Gemini::new(&home, 1, APP);
    session.ask("Add taxes").edit(&format!("{APP}/src/cart.py"), "a", "b");
    let lines = std::fs::read_to_string(&session.path).unwrap();
    let mut records = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut document = records.next().unwrap();
    document["messages"] = records.collect();
    let hash: String = Sha256::digest(APP).iter().map(|byte| format!("{byte:02x}")).collect();
    let name = session.path.with_extension("json").file_name().unwrap().to_str().unwrap().to_owned();
    home.write(format!(".gemini/tmp/{hash}/chats/{name}"), format!("{document:#}"));

    session.ask("Write the manual");
    assert_eq!(listed(&home, &[]), [session.id.as_str()]);
    assert_eq!(requests(&home, &session.id), ["Add taxes", "Write the manual"]);
    std::fs::remove_dir_all(home.path.join(".gemini/tmp/app")).unwrap();
    assert_like(&home.json(&["list"])["sessions"], json!([{"sessionId": session.id, "project": APP}]));
    assert_like(&home.json(&["changes", &session.id]), json!({"modified": ["src/cart.py"]}));
}

#[test]
fn a_subagent_is_known_by_its_folder() {
    let home = Home::new();
    let mut session = Gemini::new(&home, 1, APP);
    session.ask("Have the cart documented").subagent("helper").ask("Add a docstring").edit("cart.py", "a", "b");
    assert_eq!(listed(&home, &[]), [session.id.as_str()]);
    assert_eq!(requests(&home, &session.id), ["Have the cart documented"]);
    assert_like(&home.json(&["show", "helper"]), json!({"parentId": session.id}));
}
