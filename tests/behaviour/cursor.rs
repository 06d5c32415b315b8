//! Cursor's traps.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Cursor, Home};

fn text(words: &str) -> Value {
    json!({"type": "text", "text": words})
}

#[test]
fn what_a_transcript_does_not_keep_is_unknown() {
    let home = Home::new();
    let mut session = Cursor::new(&home, 1, APP);
    session.ask("Make the tests pass").edit("cart.py", "a", "b").run("pytest", "", 0).say("They pass.");
    let unknown = json!({"tokens": null, "classifiedBash": [{"cmd": "pytest", "exitCode": null}], "hint": "…unknown"});
    assert_like(&summary(&home, &session.id), unknown);
    assert_like(&home.json(&["errors", &session.id]), json!({"errors": [], "hint": "…unknown"}));
    for answer in [home.json(&["report", "2026-03-10"]), home.json(&["handoff", &session.id])] {
        assert_lacks(answer, &["passed", "passing", "REDACTED"]);
    }
}

#[test]
fn a_request_that_a_compaction_repeats_or_that_nobody_typed_is_none() {
    let home = Home::new();
    let mut session = Cursor::new(&home, 1, APP);
    session.ask("Split the log").run("split log", "", 0).line("user", text("<dynamic_tools>A list</dynamic_tools>"));
    session.ask("Split the log").say("Split.").ask("Perform any necessary follow-up actions now.").say("None.");
    let messages = &home.json(&["conversation", &session.id])["messages"];
    assert_eq!(crate::support::column(messages, "text"), ["Split the log", "Split.", "None."]);
}

#[test]
fn a_requests_time_is_read_in_its_own_zone() {
    for (stamp, wanted) in [
        ("Sunday, Nov 1, 2026, 1:42 PM (UTC+8)", "2026-11-01T05:42"),
        ("Tuesday, Mar 10, 2026, 12:05 AM (UTC-3:30)", "2026-03-10T03:35"),
        ("2026-07-17T07:08:09-06:00", "2026-07-17T13:08"),
    ] {
        let home = Home::new();
        let line = format!("<timestamp>{stamp}</timestamp>\n<user_query>Add taxes</user_query>");
        Cursor::new(&home, 1, APP).line("user", text(&line));
        assert_like(&home.json(&["list"])["sessions"], json!([{"startedAt": format!("…{wanted}")}]));
    }
}

#[test]
fn the_project_is_found_above_a_file_or_on_the_disk() {
    let home = Home::new();
    Cursor::new(&home, 1, "/nowhere/my-shop.v2").ask("Add taxes").edit("src/cart.py", "a", "b");
    let on_disk = home.write("work/tea_shop-2/README.md", "").parent().unwrap().to_str().unwrap().replace('\\', "/");
    Cursor::new(&home, 2, &on_disk).ask("Explain it");
    assert_like(&home.json(&["show", &Cursor::id(1)]), json!({"project": "/nowhere/my-shop.v2"}));
    assert_like(&home.json(&["show", &Cursor::id(2)]), json!({"project": on_disk}));
}

#[test]
fn a_subagent_beside_its_session_is_known_by_its_brief() {
    let home = Home::new();
    let mut parent = Cursor::new(&home, 1, APP);
    parent.ask("Have it documented").tool("Task", json!({"prompt": "Add a docstring"})).say("Done.");
    let child = Cursor::new(&home, 2, APP).ask("Add a docstring").say("Added.").id.clone();
    assert_eq!(listed(&home, &[]), [parent.id.as_str()]);
    assert_like(&home.json(&["show", &child]), json!({"parentId": parent.id}));
}

#[test]
fn the_editors_database_gives_conversations_that_have_no_transcript_and_titles_for_those_that_have() {
    let home = Home::new();
    let twin = Cursor::new(&home, 1, APP).ask("Write the manual").id.clone();
    let database = rusqlite::Connection::open(home.write(".config/Cursor/User/globalStorage/state.vscdb", "")).unwrap();
    database
        .execute_batch("PRAGMA synchronous = OFF; CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)")
        .unwrap();
    let put = |key: &str, value: Value| {
        database.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", (key, value.to_string())).unwrap();
    };
    let composer = |name: &str, messages: &[&str]| {
        let headers: Value = messages.iter().map(|id| json!({"bubbleId": id})).collect();
        json!({"name": name, "createdAt": 1, "fullConversationHeadersOnly": headers, "encryptionKey": "marmalade"})
    };
    put("composerData:editor", composer("Taxes", &["a", "gone", "b", "c"]));
    put("composerData:draft", composer("", &[]));
    put(&format!("composerData:{twin}"), composer("The manual", &["a"]));
    let layout = json!({"listDirV2Result": {"directoryTreeRoot": {"absPath": APP}}});
    put("messageRequestContext:editor:a", json!({"projectLayouts": [layout.to_string()]}));
    put("bubbleId:editor:a", json!({"type": 1, "text": "Add taxes", "createdAt": "2026-03-09T09:00:00Z"}));
    let patch = json!({"patch": "*** Begin Patch\n*** Update File: cart.py\n@@\n-a\n+b\n*** End Patch"});
    let call = json!({"name": "apply_patch", "status": "completed", "rawArgs": patch.to_string()});
    put("bubbleId:editor:b", json!({"type": 2, "toolFormerData": call}));
    put("bubbleId:editor:c", json!({"type": 2, "text": "Added.", "createdAt": "2026-03-09T09:05:00Z"}));

    let in_editor = json!({"sessionId": "editor", "title": "Taxes", "project": APP, "startedAt": "…2026-03-09T09:00"});
    assert_like(&home.json(&["list"])["sessions"], json!([{"sessionId": twin, "title": "The manual"}, in_editor]));
    assert_like(&home.json(&["changes", "editor"]), json!({"modified": ["cart.py"], "warnings": null}));
    assert_like(&home.json(&["search", "added"])["matches"], json!([{"sessionId": "editor"}]));
    assert_like(&home.json(&["search", "marmalade"])["matches"], json!([]));
}
