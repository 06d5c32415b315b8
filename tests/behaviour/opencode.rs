//! OpenCode: its three generations of store, and the traps in each.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::support::{Clock, Home, MORNING, OpenCode};

type Generation = fn(&Home, &str, &str) -> OpenCode;
const GENERATIONS: [Generation; 2] = [OpenCode::new, OpenCode::second_generation];

fn write_tree(home: &Home, id: &str, request: &str) {
    let write = |path: String, value: Value| {
        home.write(format!(".local/share/opencode/storage/{path}.json"), format!("{value:#}"))
    };
    let at = Clock::at(MORNING).0.as_millisecond();
    write(
        format!("session/p/{id}"),
        json!({"id": id, "directory": APP, "title": "From the tree", "time": {"created": at}}),
    );
    let state =
        json!({"status": "completed", "input": {"command": "pytest"}, "output": ASSERTION, "metadata": {"exit": 1}});
    // Message ids wrap around, so only the times give the order.
    let messages = [
        ("msg_z", "user", json!({"type": "text", "text": request})),
        ("msg_a", "assistant", json!({"type": "tool", "tool": "bash", "state": state})),
    ];
    for ((name, role, part), at) in messages.into_iter().zip(at + 1..) {
        write(
            format!("message/{id}/{name}{id}"),
            json!({"id": format!("{name}{id}"), "role": role, "time": {"created": at}}),
        );
        write(format!("part/{name}{id}/prt_1"), part);
    }
}

#[test]
fn both_generations_of_tables_tell_the_same_story() {
    for open in GENERATIONS {
        let home = Home::new();
        let mut session = open(&home, "ses_1", APP);
        session.ask("Fix the rate").run("pytest", ASSERTION, 1).edit("src/rate.py", "3", "4").say("Fixed.");
        let wanted = json!({
            "title": "Fix the rate", "status": "completed", "tokens": responses(3), "errorsWithContext": [{"exitCode": 1}],
            "fileChangeGroups": [{"directory": "src", "modified": [{"file": "rate.py", "count": 1}]}],
        });
        assert_like(&summary(&home, "ses_1"), wanted);
    }
}

#[test]
fn the_json_tree_is_read_but_its_stale_copy_of_a_session_is_not() {
    let home = Home::new();
    write_tree(&home, "ses_tree", "Run the tests");
    write_tree(&home, "ses_both", "Stale words");
    OpenCode::new(&home, "ses_both", APP).ask("Fresh words").say("Done.");
    assert_eq!(listed(&home, &[]), ["ses_both", "ses_tree"]);
    assert_eq!(requests(&home, "ses_both"), ["Fresh words"]);
    let wanted =
        json!({"title": "From the tree", "dedupedRequests": ["Run the tests"], "classifiedBash": [{"exitCode": 1}]});
    assert_like(&summary(&home, "ses_tree"), wanted);
    let said = home.json(&["conversation", "ses_tree", "--include-tools"]);
    assert_like(&said["messages"][0], json!({"role": "user"}));
}

#[test]
fn a_migrated_session_counts_once_with_what_either_version_added() {
    let home = Home::new();
    let mut old = OpenCode::new(&home, "ses_1", APP);
    let mut new = OpenCode::second_generation(&home, "ses_1", APP);
    for session in [&mut old, &mut new] {
        session.ask("Add the lexer").say("Lexer added.");
    }
    let migrated = Clock::at("2026-03-10T09:30:00Z").0.as_millisecond();
    let marker = format!(
        "CREATE TABLE kv (key, value, time_updated); INSERT INTO kv VALUES ('migration.v1-v2', '{{}}', {migrated})"
    );
    new.database.execute_batch(&marker).unwrap();
    new.at("2026-03-10T10:00:00Z").ask("Add the parser").say("Parser added.");
    new.database.execute("UPDATE session_message SET id = id || 'x' WHERE seq > 2", []).unwrap();
    old.at("2026-03-10T11:00:00Z").ask("Write a manual").say("Manual written.");
    assert_eq!(listed(&home, &[]), ["ses_1"]);
    let wanted =
        json!({"dedupedRequests": ["Add the lexer", "Add the parser", "Write a manual"], "tokens": responses(3)});
    assert_like(&summary(&home, "ses_1"), wanted);
}

#[test]
fn a_message_older_than_its_session_belongs_to_the_origin() {
    for (open, is_linked) in GENERATIONS.into_iter().zip([false, true]) {
        let home = Home::new();
        let mut origin = open(&home, "ses_origin", APP);
        let mut fork = open(&home, "ses_fork", APP);
        for session in [&mut origin, &mut fork] {
            session.ask("Add the lexer").edit("lexer.py", "a", "b").say("Lexer added.");
        }
        fork.set("time_created", Clock::at("2026-03-10T10:00:00Z").0.as_millisecond());
        fork.at("2026-03-10T10:00:00Z").ask("Add the parser").say("Parser added.");
        if is_linked {
            fork.set("fork_session_id", "ses_origin");
        }
        let wanted = json!({"forkedFrom": "ses_origin", "dedupedRequests": ["Add the parser"], "fileChangeGroups": [], "tokens": responses(1)});
        assert_like(&summary(&home, "ses_fork"), wanted);
    }
}

#[test]
fn reverted_edits_are_no_changes() {
    for open in GENERATIONS {
        let home = Home::new();
        let mut session = open(&home, "ses_1", APP);
        session.ask("Add the lexer").edit("kept.py", "a", "b").say("Done.");
        session.ask("Add the parser").edit("undone.py", "a", "b").say("Done.");
        session.set("revert", json!({"messageID": "msg_ses_1_0004"}).to_string());
        assert_like(&home.json(&["changes", "ses_1"]), json!({"modified": ["kept.py"]}));
    }
}

#[test]
fn a_child_is_rolled_in_and_its_brief_is_no_request() {
    for open in GENERATIONS {
        let home = Home::new();
        open(&home, "ses_parent", APP).ask("Add the lexer").say("Done.");
        open(&home, "ses_child", APP).set("parent_id", "ses_parent").ask("Brief").edit("lexer.py", "a", "b");
        assert_eq!(listed(&home, &[]), ["ses_parent"]);
        let wanted = json!({"dedupedRequests": ["Add the lexer"], "toolStats": {"edit": 1}, "tokens": responses(2)});
        assert_like(&summary(&home, "ses_parent"), wanted);
    }
}

#[test]
fn synthetic_text_typed_commands_and_compaction_are_not_the_conversation() {
    let home = Home::new();
    let mut session = OpenCode::new(&home, "ses_1", APP);
    let synthetic = |text| json!({"type": "text", "text": text, "synthetic": true});
    let parts = [
        synthetic("Called the Read tool"),
        synthetic("<path>a.py</path>"),
        json!({"type": "text", "text": "\"Say \\\"hi\\\" here\""}),
    ];
    session.message("user", Value::Null, &parts).say("Said.");
    session.message("user", Value::Null, &[synthetic("The following tool was executed by the user")]);
    session.tool("bash", json!({"command": "ls"}), "a.py", json!({}));
    session.message("user", Value::Null, &[json!({"type": "compaction"})]);
    session.message(
        "assistant",
        json!({"summary": true, "finish": "stop"}),
        &[json!({"type": "text", "text": "So far."})],
    );
    let wanted = json!({"dedupedRequests": ["Say \"hi\" here"], "dedupedSummaries": ["Said."], "classifiedBash": []});
    assert_like(&summary(&home, "ses_1"), wanted);
}

#[test]
fn a_time_out_and_an_unknown_tool_are_errors_but_a_refusal_is_not() {
    let home = Home::new();
    let mut session = OpenCode::new(&home, "ses_1", APP);
    let refused =
        json!({"status": "error", "input": {"command": "rm a.py"}, "error": "The user rejected permission for it."});
    session.ask("Tidy up").respond(json!({"type": "tool", "tool": "bash", "state": refused}), "tool-calls");
    let timed_out = "<shell_metadata>\nterminated after exceeding timeout 1000 ms\n</shell_metadata>";
    session.tool("bash", json!({"command": "npm test"}), timed_out, json!({"exit": null}));
    session.tool("invalid", json!({"tool": "teleport", "error": "No tool teleport"}), "No tool teleport", json!({}));
    let wanted = json!({
        "classifiedBash": [{"cmd": "npm test", "exitCode": null}],
        "errorsWithContext": [{"command": "npm test"}, {"message": "…teleport"}],
    });
    assert_like(&summary(&home, "ses_1"), wanted);
}

#[test]
fn reasoning_is_added_to_output_unless_the_total_shows_it_is_there() {
    for (total, output) in [(30, 20), (35, 25)] {
        let home = Home::new();
        let tokens =
            json!({"total": total, "input": 10, "output": 20, "reasoning": 5, "cache": {"read": 0, "write": 0}});
        let parts = [json!({"type": "text", "text": "Done."}), json!({"type": "step-finish", "tokens": tokens})];
        OpenCode::new(&home, "ses_1", APP).ask("Tidy up").message("assistant", json!({"tokens": tokens}), &parts);
        assert_like(&home.json(&["show", "ses_1"]), json!({"tokens": {"output": output}}));
    }
}

#[test]
fn another_release_channels_database_is_read() {
    let home = Home::new();
    let path = OpenCode::new(&home, "ses_1", APP).ask("Tidy up").path.clone();
    std::fs::rename(&path, path.with_file_name("opencode-local.db")).unwrap();
    assert_eq!(listed(&home, &[]), ["ses_1"]);
}

#[test]
fn rows_of_which_none_is_understood_give_a_warning() {
    for data in ["not json", "{\"speaker\":\"person\"}"] {
        let home = Home::new();
        let mut session = OpenCode::new(&home, "ses_1", APP);
        session.ask("Tidy up").say("Done.").database.execute("UPDATE message SET data = ?", [data]).unwrap();
        assert_like(&home.json(&["list"]), json!({"warnings": ["…opencode.db"]}));
    }
}

#[test]
fn an_api_error_is_a_failure_and_an_abort_is_not() {
    for (name, status, errors) in
        [("APIError", "failed", json!([{"message": "…Stopped"}])), ("MessageAbortedError", "interrupted", json!([]))]
    {
        let home = Home::new();
        let error = json!({"error": {"name": name, "data": {"message": "Stopped short"}}});
        OpenCode::new(&home, "ses_1", APP).ask("Tidy up").message("assistant", error, &[]);
        assert_like(&summary(&home, "ses_1"), json!({"status": status, "errorsWithContext": errors}));
    }
}
