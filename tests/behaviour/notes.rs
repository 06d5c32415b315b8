//! `record_note` stores nothing: notes are read back from the transcripts of the agents that made the call.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::solved_in_codex;
use crate::support::{Claude, Codex, Home, OpenCode, Server, with};

fn note() -> Value {
    json!({"kind": "decision", "title": "Keep rates in cents", "body": "Floats drift.", "tags": ["billing"]})
}

/// Calls the tool as Claude Code would, storing the call in the transcript, and gives the note's id.
pub fn record(server: &mut Server, session: &mut Claude, note: Value) -> String {
    let reply = server.call("record_note", note.clone());
    session.tool("mcp__session-insight__record_note", note, &reply.to_string(), false);
    reply["id"].as_str().unwrap().to_owned()
}

#[test]
fn ids_never_change() {
    // These ids live on in people's transcripts. If this test fails, mend the code and not the literals.
    let home = Home::new();
    assert_eq!(Server::start(&home).call("record_note", note()), json!({"id": "n-448b709afe78"}));
    let thread = solved_in_codex(&home, APP);
    assert_like(
        &home.json(&["lessons", "--kind", "fix"]),
        json!({"lessons": [{"id": "d-fd61bf40b43f1d", "sessionId": thread.id}]}),
    );
}

#[test]
fn a_derived_id_does_not_hang_on_wording_or_on_what_follows() {
    let id = |decision: &str, then: &str| {
        let home = Home::new();
        Claude::new(&home, "s", APP).ask("Store the rates").say(decision).ask("Go on with it").say(then);
        home.json(&["lessons", "Decimal"])["lessons"][0]["id"].as_str().unwrap().to_owned()
    };
    let other = "We decided to use SQLite rather than files, because writes overlap.";
    assert_eq!(
        id("I'll use Decimal instead of float, because it is exact.", "Done."),
        id("We chose Decimal over int, since it rounds well.", other)
    );
}

#[test]
fn a_note_is_read_back_from_every_agent_under_any_server_name() {
    const SCRIPT: &str = "await tools.mcp__my_past__record_note({kind: 'decision', title: \"Keep rates in cents\", body: `Floats drift.`, tags: ['billing']});";
    let writers: [fn(&Home, &str); 7] = [
        |home, reply| {
            _ = Claude::new(home, "s", APP).ask("Note it").tool("mcp__my-past__record_note", note(), reply, false)
        },
        |home, reply| _ = Codex::new(home, 1, APP).ask("Note it").function("mcp__my_past__record_note", note(), reply),
        |home, reply| _ = Codex::new(home, 1, APP).ask("Note it").script(SCRIPT, &[], &[reply]),
        |home, reply| {
            let result = json!({"content": [{"type": "text", "text": reply}]});
            let item = json!({"type": "McpToolCall", "id": "exec-1", "server": "my_past", "tool": "record_note", "arguments": note(), "status": "completed", "result": result});
            let event = json!({"type": "item_completed", "item": item});
            Codex::new(home, 1, APP).ask("Note it").script(
                "await tools.mcp__my_past__record_note(built());",
                &[event],
                &[],
            );
        },
        |home, reply| {
            _ = OpenCode::new(home, "ses_1", APP).ask("Note it").tool("my-past_record_note", note(), reply, json!({}))
        },
        |home, reply| {
            _ = OpenCode::second_generation(home, "ses_1", APP).ask("Note it").tool(
                "my-past_record_note",
                note(),
                reply,
                json!({}),
            )
        },
        |home, reply| {
            let calls = json!({"toolCalls": [{"tool": "my_past.record_note", "status": "completed", "input": note()}]});
            let code = json!({"code": SCRIPT.replace("mcp__my_past__", "my_past.")});
            OpenCode::second_generation(home, "ses_1", APP).ask("Note it").tool("execute", code, reply, calls);
        },
    ];
    let reply = Server::start(&Home::new()).call("record_note", note());
    for (number, write) in writers.into_iter().enumerate() {
        println!("writer {number}");
        let home = Home::new();
        write(&home, &reply.to_string());
        assert_like(
            &home.json(&["lessons"]),
            json!({"lessons": [{"id": reply["id"], "origin": "noted", "body": null}]}),
        );
        assert_like(&home.json(&["lessons", "--id", reply["id"].as_str().unwrap()]), json!({"lessons": [note()]}));
    }
}

#[test]
fn recording_writes_nothing_and_warns_a_client_whose_history_is_not_read() {
    let home = Home::new();
    for (client, is_kept) in
        [("claude-code", true), ("codex-mcp-client", true), ("opencode", true), ("some-editor", false)]
    {
        let reply = Server::spawn(&mut home.command(&["serve"])).initialized(client).call("record_note", note());
        assert_eq!(reply["warnings"].is_null(), is_kept, "{client}: {reply}");
    }
    assert_eq!(std::fs::read_dir(&home.path).unwrap().count(), 0);
}

#[test]
fn a_note_that_was_refused_is_not_kept() {
    let home = Home::new();
    let bad = with(note(), json!({"colour": "red"}));
    let refusal = Server::start(&home).refusal("record_note", bad.clone());
    Codex::new(&home, 1, APP).ask("Note it").function("mcp__past__record_note", bad, &refusal);
    Claude::new(&home, "s", APP).ask("Note it").tool(
        "mcp__past__record_note",
        note(),
        "The user doesn't want to proceed.",
        true,
    );
    assert_like(&home.json(&["lessons"]), json!({"lessons": []}));
}

#[test]
fn a_checkpoints_next_steps_lead_the_handoff() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Port the billing").todos(&[("Document rates", "pending")]);
    let checkpoint = |steps| json!({"kind": "checkpoint", "title": "Half ported", "next_steps": steps});
    let mut server = Server::start(&home);
    record(&mut server, &mut session, checkpoint(["Port rates", "Port invoices"]));
    record(&mut server, &mut session, checkpoint(["Port invoices", "Port refunds"]));
    session.say("Saved.");
    assert_like(
        &home.json(&["handoff", "s"]),
        json!({"nextSteps": ["Port invoices", "Port refunds", "…Document rates"]}),
    );
}

#[test]
fn related_notes_are_linked_and_a_repeated_note_is_one() {
    let home = Home::new();
    let mut server = Server::start(&home);
    let mut session = Claude::new(&home, "s", APP);
    let first = record(&mut server, session.ask("Note it"), note());
    record(&mut server, Claude::new(&home, "again", APP).ask("Note it again"), note());
    let second = record(&mut server, &mut session, json!({"kind": "journal", "title": "Ported", "related": [first]}));
    assert_like(&home.json(&["lessons", "--id", &second]), json!({"lessons": [{"related": [first]}]}));
    assert_like(&home.json(&["lessons", "cents"]), json!({"lessons": [{"id": first}]}));
}

#[test]
fn a_retraction_from_anywhere_hides_a_note_or_a_derived_lesson_everywhere() {
    let home = Home::new();
    let mut server = Server::start(&home);
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Always use pnpm, never npm.").say("I'll use Decimal instead of float, because it is exact.");
    record(&mut server, session.ask("Note it"), note());
    let words = ["pnpm", "Decimal", "cents"];
    let remembered = || {
        let handoff = home.json(&["handoff", "s"]);
        format!("{} {}", handoff["decisions"], handoff["preferences"])
    };
    assert_mentions(remembered(), &words);
    let mut later = Claude::new(&home, "later", "/nowhere/web");
    later.at("2026-03-11T09:00:00Z").ask("Forget those");
    for word in words {
        let id = home.json(&["lessons", word])["lessons"][0]["id"].take();
        record(&mut server, &mut later, json!({"kind": "journal", "title": "No longer so", "retracts": id}));
        assert_like(&home.json(&["lessons", word, "--project", APP]), json!({"lessons": []}));
    }
    assert_lacks(remembered(), &words);
}

#[test]
fn a_retracted_fix_is_no_longer_recalled() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    let id = home.json(&["lessons", "--kind", "fix"])["lessons"][0]["id"].take();
    let mut later = Claude::new(&home, "later", APP);
    later.at("2026-03-11T09:00:00Z").ask("Forget that");
    record(&mut Server::start(&home), &mut later, json!({"kind": "journal", "title": "Wrong fix", "retracts": id}));
    assert_lacks(home.json(&["recall", "ModuleNotFoundError: No module named 'yaml'"]), &["pyyaml"]);
}

#[test]
fn a_short_handoff_has_a_recorded_decision_in_the_terminal_too() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    record(&mut Server::start(&home), session.ask("Store the rates"), note());
    session.say("Done.");
    for format in ["markdown", "text"] {
        assert_mentions(home.run(&["handoff", "s", "--format", format]).text(), &["Keep rates in cents"]);
    }
}
