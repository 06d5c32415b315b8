//! Codex: requests, commands and changes, in each generation's records.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::support::{Codex, Home};

const PATCH: &str = "*** Begin Patch\n*** Update File: old.py\n*** Move to: new.py\n@@\n-a\n+b\n*** End Patch";

fn started(home: &Home) -> Codex {
    let mut thread = Codex::new(home, 1, APP);
    thread.ask("Tidy the project");
    thread
}

fn message(role: &str, text: &str) -> Value {
    let kind = if role == "assistant" { "output_text" } else { "input_text" };
    json!({"type": "message", "role": role, "content": [{"type": kind, "text": text}]})
}

const INJECTED: &[&str] = &[
    "<environment_context>\n<cwd>/nowhere/app</cwd>\n</environment_context>",
    "<user_instructions>zebra</user_instructions>",
    "# AGENTS.md instructions for /nowhere/app\nzebra",
    "<skill>zebra</skill>",
    "<user_shell_command>zebra</user_shell_command>",
    "<turn_aborted>zebra</turn_aborted>",
    "<subagent_notification>zebra</subagent_notification>",
    "<recommended_plugins>zebra</recommended_plugins>",
    "<user_action>zebra</user_action>",
    "<hook_prompt id=\"1\">zebra</hook_prompt>",
    "<codex_internal_context>zebra</codex_internal_context>",
    "<image name=zebra>",
    "<image>",
    "</image>",
];

#[test]
fn injected_text_is_no_request() {
    let home = Home::new();
    let mut thread = Codex::new(&home, 1, APP);
    for text in INJECTED {
        thread.item(message("user", text));
    }
    thread.item(message("developer", "Mind the zebra.")).ask("<div> is not centred").say("Centred.");
    thread.ask("# Files mentioned by the user:\n\n## a.py\n\n## My request for Codex:\nExplain this file").say("So.");
    thread.event(json!({"type": "entered_review_mode"})).ask("Review the code changes against zebra");
    thread.event(json!({"type": "exited_review_mode"}));
    assert_eq!(requests(&home, &thread.id), ["<div> is not centred", "Explain this file"]);
    assert_like(&home.json(&["search", "zebra", "--scope", "conversation"]), json!({"matches": []}));
}

#[test]
fn a_rollout_from_before_the_envelope_is_read() {
    let home = Home::new();
    let id = Codex::id(1);
    let arguments = json!({"command": ["bash", "-lc", "pytest"]}).to_string();
    let output = json!({"output": ASSERTION, "metadata": {"exit_code": 1}}).to_string();
    let mut lines = vec![json!({"id": id, "timestamp": "2026-03-10T09:00:00Z"}), json!({"record_type": "state"})];
    lines.extend(INJECTED.iter().map(|text| message("user", text)));
    lines.extend([
        message("user", "Run the tests"),
        json!({"type": "function_call", "name": "shell", "arguments": arguments, "call_id": "c"}),
        json!({"type": "function_call_output", "call_id": "c", "output": output}),
        message("assistant", "One fails."),
    ]);
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    home.write(format!(".codex/sessions/2026/03/10/rollout-2026-03-10T09-00-00-{id}.jsonl"), text);
    let wanted = json!({
        "project": APP, "startedAt": "2026-03-10T09:00:00+00:00", "status": "completed", "dedupedRequests": ["Run the tests"],
        "classifiedBash": [{"cmd": "pytest", "category": "test", "exitCode": 1}],
    });
    let got = summary(&home, &id);
    assert_like(&got, wanted);
    assert!(got["tokens"]["output"].is_null(), "{got}");
}

#[test]
fn a_message_stored_twice_is_one_but_one_said_twice_is_two() {
    let home = Home::new();
    let mut thread = started(&home);
    thread.say("Done.").ask("Tidy the project").say("Done.");
    let roles = ["user", "assistant", "user", "assistant"].map(|role| json!({"role": role}));
    assert_like(&home.json(&["conversation", &thread.id]), json!({"messages": roles}));
}

#[test]
fn a_running_command_gets_its_code_from_a_later_poll_or_never() {
    let home = Home::new();
    let mut thread = started(&home);
    for (command, id) in [("pytest", 7), ("npm run dev", 8)] {
        thread.function(
            "exec_command",
            json!({"cmd": command}),
            &format!("Process running with session ID {id}\nOutput:\n"),
        );
    }
    thread.function(
        "write_stdin",
        json!({"session_id": 7}),
        &format!("Process exited with code 1\nOutput:\n{ASSERTION}"),
    );
    let wanted = json!({
        "classifiedBash": [{"cmd": "pytest", "exitCode": 1}, {"cmd": "npm run dev", "exitCode": null}],
        "errorsWithContext": [{"message": "…test_rate"}],
    });
    thread.say("One fails.");
    assert_like(&summary(&home, &thread.id), wanted);
}

#[test]
fn a_script_that_completes_says_nothing_of_its_commands_exit_codes() {
    let shown = json!({"exit_code": 1, "output": ASSERTION}).to_string();
    let failure = json!([{"message": "…test_rate"}]);
    let cases =
        [("..", Value::Null, json!([])), (ASSERTION, Value::Null, failure.clone()), (&shown, json!(1), failure)];
    for (printed, code, errors) in cases {
        let home = Home::new();
        let mut thread = started(&home);
        thread.script("const r = await tools.exec_command({cmd: \"pytest\"}); text(r);", &[], &[printed]).say("Ran.");
        let wanted = json!({"classifiedBash": [{"cmd": "pytest", "exitCode": code}], "errorsWithContext": errors});
        assert_like(&summary(&home, &thread.id), wanted);
    }
}

#[test]
fn a_removal_with_a_hidden_exit_code_is_no_change() {
    let home = Home::new();
    let mut thread = started(&home);
    thread.script("await tools.exec_command({cmd: 'rm old.py'});", &[], &[]).say("Removed.");
    assert_like(&home.json(&["changes", &thread.id]), json!({"deleted": []}));
}

#[test]
fn a_plan_is_read_from_the_script_that_set_it() {
    let home = Home::new();
    let mut thread = started(&home);
    let source =
        "await tools.update_plan({plan: [{step: 'Lex', status: \"completed\"}, {step: `Parse`, status: 'pending'},]});";
    thread.script(source, &[], &[]);
    let wanted = json!([{"content": "Lex", "status": "completed"}, {"content": "Parse", "status": "pending"}]);
    assert_like(&home.json(&["todos", &thread.id]), json!({"final": wanted}));
}

#[test]
fn a_patch_changes_files_only_when_it_applies() {
    let cases = [
        ("Success. Updated the following files:\nM new.py", json!({"created": ["new.py"], "deleted": ["old.py"]}), 0),
        ("apply_patch verification failed: no such lines in old.py", json!({"created": [], "deleted": []}), 1),
        ("patch rejected by user", json!({"created": [], "deleted": []}), 0),
    ];
    for (output, changes, errors) in cases {
        let home = Home::new();
        let mut thread = started(&home);
        thread.custom("apply_patch", PATCH, &[], json!(output));
        assert_like(&home.json(&["changes", &thread.id]), changes);
        assert_eq!(home.json(&["errors", &thread.id])["errors"].as_array().unwrap().len(), errors, "{output}");
    }
}

#[test]
fn a_refused_command_never_ran() {
    let home = Home::new();
    let mut thread = started(&home);
    thread.function("exec_command", json!({"cmd": "rm old.py"}), "exec command rejected by user");
    thread.event(json!({"type": "turn_aborted"}));
    let wanted =
        json!({"status": "interrupted", "classifiedBash": [], "errorsWithContext": [], "fileChangeGroups": []});
    assert_like(&summary(&home, &thread.id), wanted);
}

#[test]
fn a_fatal_api_error_fails_the_session() {
    let home = Home::new();
    let mut thread = started(&home);
    thread.event(json!({"type": "task_complete", "error": {"message": "quota exceeded"}}));
    assert_like(&summary(&home, &thread.id), json!({"status": "failed", "errorsWithContext": [{"message": "…quota"}]}));
}

#[test]
fn compaction_repeats_no_request_and_is_no_answer() {
    let home = Home::new();
    let mut thread = started(&home);
    thread.say("Tidied.").item(message("assistant", "So far: tidied."));
    let history = [message("user", "Tidy the project")];
    thread.record("compacted", json!({"message": "So far: tidied.", "replacement_history": history}));
    thread.event(json!({"type": "context_compacted"})).ask("Add a flag").say("Added.");
    let wanted =
        json!({"dedupedRequests": ["Tidy the project", "Add a flag"], "dedupedSummaries": ["Tidied.", "Added."]});
    assert_like(&summary(&home, &thread.id), wanted);
}

#[test]
fn the_last_name_in_the_index_is_the_title() {
    let home = Home::new();
    let id = started(&home).id;
    let names = ["First", "Second"].map(|name| format!("{}\n", json!({"id": id, "thread_name": name})));
    home.write(".codex/session_index.jsonl", names.concat());
    assert_like(&home.json(&["list"]), json!({"sessions": [{"title": "Second"}]}));
}
