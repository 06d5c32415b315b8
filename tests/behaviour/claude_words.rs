//! Claude Code: which text is the person's, and what a session is called.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Home, column, with};

fn user(content: impl Into<Value>, more: Value) -> Value {
    with(json!({"type": "user", "message": {"role": "user", "content": content.into()}}), more)
}

fn queue(operation: &str, content: Option<&str>) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": content, "timestamp": "2026-03-10T09:00:25Z"})
}

#[test]
fn injected_text_is_no_request_and_no_title() {
    let unmarked = [
        "<command-name>/model</command-name>\n<command-message>model</command-message>\n<command-args></command-args>",
        "<local-command-stdout>zebra</local-command-stdout>",
        "<task-notification>\n<task-id>zebra</task-id>\n</task-notification>",
        "[Request interrupted by user]",
        "[Request interrupted by user for tool use]",
        "Warmup",
        "Tool loaded.",
        "<ide_opened_file>zebra.py is open</ide_opened_file>",
        "<bash-input>ls zebra</bash-input>",
        "<bash-stdout>zebra</bash-stdout><bash-stderr></bash-stderr>",
        "Your task is to create a detailed summary of zebra",
        "This session is being continued from a previous conversation about zebra",
    ];
    let marked = [
        "<system-reminder>zebra</system-reminder>",
        "<local-command-caveat>zebra</local-command-caveat>",
        "Caveat: The messages below are about zebra",
        "Base directory for this skill: /skills/zebra",
        "Look at every zebra, one by one.",
        "<objective>zebra</objective>",
        "Continue from where you left off.",
    ];
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    for (text, is_meta) in marked.map(|text| (text, true)).into_iter().chain(unmarked.map(|text| (text, false))) {
        session.line(user(text, json!({"isMeta": is_meta})));
        session.line(user(json!([{"type": "text", "text": text}]), json!({"isMeta": is_meta}))).say("Noted.");
    }
    session.ask("Rename the parser").say("Renamed.");
    assert_like(&summary(&home, "s"), json!({"title": "Rename the parser", "dedupedRequests": ["Rename the parser"]}));
    assert_like(&home.json(&["search", "zebra", "--scope", "conversation"]), json!({"matches": []}));
}

#[test]
fn wrappers_are_taken_off_the_persons_words() {
    let text = |text| json!({"type": "text", "text": text});
    let command = "<command-message>audit</command-message>\n<command-name>/audit</command-name>\n\
        <command-args>the cart</command-args>";
    let cases = [
        (json!(command), "/audit the cart"),
        (json!([text("<ide_opened_file>a.py</ide_opened_file>"), text("Explain this file")]), "Explain this file"),
        (json!("Sort the list\n<system-reminder>Be careful.</system-reminder>"), "Sort the list"),
        (json!("<div> is not centred"), "<div> is not centred"),
        (json!("Warmup the cache on start"), "Warmup the cache on start"),
    ];
    for (content, wanted) in cases {
        let home = Home::new();
        Claude::new(&home, "s", APP).line(user(content, Value::Null)).say("Done.");
        assert_eq!(requests(&home, "s"), [wanted]);
    }
}

#[test]
fn an_approved_plan_that_opens_a_session_is_its_plan() {
    let home = Home::new();
    Claude::new(&home, "s", APP)
        .ask("Implement the following plan:\n\n# Split the lexer\n\n1. Move tokens")
        .say("On it.");
    assert_like(&home.json(&["handoff", "s"]), json!({"goal": "…Split the lexer", "plan": "…1. Move tokens"}));
}

#[test]
fn bare_assent_is_dropped_and_only_true_repeats_merge() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    let kept = ["Please add unit tests for the module in cart.py", "Please add unit tests for the module in card.py"];
    for text in [kept[0], "ok", "please add unit tests for the module in cart.py!", "好的", kept[1]] {
        session.ask(text).say("Done.");
    }
    assert_like(&summary(&home, "s"), json!({"dedupedRequests": kept}));
}

#[test]
fn a_message_typed_in_mid_turn_counts_once_in_every_form() {
    const LATE: &str = "Keep the old name too";
    let attachment = |mode, prompt| {
        let attachment = json!({"type": "queued_command", "commandMode": mode, "prompt": prompt});
        json!({"type": "attachment", "attachment": attachment})
    };
    let notice = "<task-notification>done</task-notification>";
    let home = Home::new();
    let start = |id| {
        let mut session = Claude::new(&home, id, APP);
        session.ask("Rename the parser").bare(queue("enqueue", Some(LATE))).run("ls", "a.py", 0);
        session
    };
    start("removed").bare(queue("remove", None)).say("Done.");
    start("attached").bare(queue("remove", None)).line(attachment("prompt", LATE)).say("Done.");
    start("dequeued").say("Done.").bare(queue("dequeue", None)).ask(LATE).say("Kept.");
    let mut notified = start("notified");
    notified.bare(queue("remove", None)).bare(queue("enqueue", Some(notice))).bare(queue("remove", None));
    notified.line(attachment("task-notification", notice)).say("Done.");
    for id in ["removed", "attached", "dequeued", "notified"] {
        assert_eq!(requests(&home, id), ["Rename the parser", LATE], "{id}");
        let said = home.json(&["conversation", id, "--role", "user"]);
        assert_eq!(column(&said["messages"], "text"), ["Rename the parser", LATE], "{id}");
    }
}

#[test]
fn a_message_that_is_logged_after_the_turns_last_reply_is_not_left_unanswered() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Rename the parser").bare(queue("enqueue", Some("Keep the old name too"))).say("Done, with both.");
    session.line(queue("remove", None)).line(json!({"type": "system", "subtype": "turn_duration"}));
    assert_like(&home.json(&["handoff", "s"]), json!({"session": {"status": "completed"}, "nextSteps": []}));
}

#[test]
fn a_queued_message_that_was_taken_back_is_no_request() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Rename the parser").bare(queue("enqueue", Some("Drop it all"))).bare(queue("popAll", None));
    session.say("Done.");
    assert_eq!(requests(&home, "s"), ["Rename the parser"]);
}

#[test]
fn compaction_keeps_earlier_work_and_adds_nothing() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Add the lexer").create("lexer.py", "x = 1\n").say("Lexer added.");
    session.line(json!({"type": "system", "subtype": "compact_boundary", "parentUuid": null}));
    session.line(user("So far: we decided to use zebra instead of yak.", json!({"isCompactSummary": true})));
    session.ask("Now the parser").say("Parser added.");
    let wanted = json!({
        "dedupedRequests": ["Add the lexer", "Now the parser"], "dedupedSummaries": ["Lexer added.", "Parser added."],
        "decisions": [], "fileChangeGroups": [{"created": ["lexer.py"]}], "tokens": responses(3),
    });
    assert_like(&summary(&home, "s"), wanted);
}

#[test]
fn the_persons_title_beats_the_generated_one_which_beats_the_first_request() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Rename the parser").say("Done.");
    let steps = [
        (json!({"type": "mode"}), "Rename the parser"),
        (json!({"type": "ai-title", "aiTitle": "Generated"}), "Generated"),
        (json!({"type": "custom-title", "customTitle": "First name"}), "First name"),
        (json!({"type": "custom-title", "customTitle": "Second name"}), "Second name"),
        (json!({"type": "ai-title", "aiTitle": "Generated again"}), "Second name"),
    ];
    for (record, title) in steps {
        session.bare(record);
        assert_like(&home.json(&["list"]), json!({"sessions": [{"title": title}]}));
    }
}

#[test]
fn a_summary_line_names_the_session_that_holds_its_leaf() {
    let home = Home::new();
    Claude::new(&home, "old", APP).ask("Rename the parser").say("Done.");
    let title = json!({"type": "summary", "summary": "Parser renamed", "leafUuid": "old-2"});
    Claude::new(&home, "new", APP).bare(title.clone()).at("2026-03-10T10:00:00Z").ask("Add a flag").say("Added.");
    Claude::new(&home, "stub", APP).bare(title);
    home.write(".claude/projects/-nowhere-app/empty.jsonl", "");
    let wanted = json!([{"sessionId": "new", "title": "Add a flag"}, {"sessionId": "old", "title": "Parser renamed"}]);
    assert_like(&home.json(&["list"]), json!({"sessions": wanted, "warnings": null}));
}
