//! Sessions that programs start, and messages that programs send.

use serde_json::json;

use crate::expect::*;
use crate::shop::{project, work};
use crate::support::{Claude, Codex, DAY, Home};

fn review(home: &Home, number: u32, findings: &str) {
    let header = json!({"cwd": APP, "source": {"subagent": "review"}});
    let mut review = Codex::with_header(home, number, &format!("{DAY}T1{number}:00:00Z"), header);
    review.ask("Review the branch").say(&format!(r#"{{"findings": [{findings}]}}"#));
}

fn headless(home: &Home, id: &str) -> Claude {
    let mut session = Claude::new(home, id, APP);
    session.common["entrypoint"] = json!("sdk-ts");
    session.at(&format!("{DAY}T15:00:00Z"));
    session
}

#[test]
fn reviews_are_folded_into_one_piece_and_their_json_becomes_a_sentence() {
    let home = Home::new();
    review(&home, 1, "");
    review(&home, 2, r#"{"title": "[P1] The rate is never rounded"}, {"title": "A test is missing"}"#);
    let wanted = json!({
        "work": [{"title": "2 automated reviews", "automated": true, "sessionCount": 2}],
        "sessions": [
            {"automated": true, "outcome": "No findings."},
            {"outcome": "2 findings: The rate is never rounded; A test is missing"},
        ],
    });
    assert_like(&project(&home), wanted);
}

#[test]
fn an_automated_session_is_handed_over_only_if_it_changed_files_or_is_alone() {
    let home = Home::new();
    let handed_over = || home.json(&["handoff", "--project", APP])["session"]["sessionId"].take();
    let mut robot = headless(&home, "robot");
    robot.ask("Watch the other session").say("Nothing new.");
    assert_eq!(handed_over(), "robot");
    Claude::new(&home, "own", APP).ask("Add the lexer").say("Added.");
    assert_eq!(handed_over(), "own");
    robot.create("notes.py", "x").say("Noted.");
    assert_eq!(handed_over(), "robot");
    assert_lacks(work(&home), &["automated"]);
}

#[test]
fn an_agents_own_upkeep_costs_tokens_but_is_no_session() {
    let home = Home::new();
    Claude::new(&home, "own", APP).ask("Add the lexer").say("Added.");
    let output = || home.json(&["report", DAY])["totals"]["tokens"]["output"].as_u64().unwrap();
    let before = output();
    let header = json!({"cwd": APP, "source": {"subagent": "memory_consolidation"}});
    Codex::with_header(&home, 1, &format!("{DAY}T12:00:00Z"), header).ask("Merge the memories").say("Merged.");
    assert_eq!(listed(&home, &[]), ["own"]);
    assert_like(&project(&home), json!({"sessions": [{"sessionId": "own"}]}));
    assert!(output() > before);
}

#[test]
fn one_long_prompt_that_is_sent_many_times_is_automated() {
    let home = Home::new();
    for id in ["a", "b", "c", "d"] {
        Claude::new(&home, id, APP).ask(&"Look through the queue and report. ".repeat(10)).say("Empty.");
    }
    assert_like(&work(&home), json!([{"title": "4 automated sessions"}]));
}

#[test]
fn what_a_program_sends_or_wraps_around_the_words_is_no_request() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("<system_instruction>\nYou run in a host app.\n</system_instruction>\n\nAdd the lexer").say("Added.");
    let task = r#"{"task_id":"b1","description":"build","task_type":"local_bash"}"#;
    session.line(json!({"type": "queue-operation", "operation": "enqueue", "content": task}));
    session.line(json!({"type": "queue-operation", "operation": "remove"}));
    session.ask("<heartbeat>\nCheck again.\n</heartbeat>").ask("Go on.\n<!-- OMO_INTERNAL_INITIATOR -->");
    session.ask("[deep-mode]\nThink hard.\n\n---\n\nAdd the parser");
    for goal in ["make the parser quick", "clear"] {
        session.ask(&format!("<command-name>/goal</command-name>\n<command-args>{goal}</command-args>"));
    }
    assert_eq!(requests(&home, "s"), ["Add the lexer", "Add the parser", "/goal make the parser quick"]);
}

#[test]
fn progress_records_stand_in_only_for_a_subagent_whose_file_is_gone() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Add the lexer");
    let mut helper = session.subagent("helper");
    helper.ask("Write it").create("lexer.py", "x");
    for line in std::fs::read_to_string(&helper.path).unwrap().lines() {
        let own: serde_json::Value = serde_json::from_str(line).unwrap();
        session
            .line(json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "helper", "message": own}}));
    }
    session.say("Added.");
    let wanted = json!({"totals": {"requests": 1, "filesChanged": 1, "tokens": responses(2)}});
    assert_like(&home.json(&["report", DAY]), wanted.clone());
    std::fs::remove_file(&helper.path).unwrap();
    assert_like(&home.json(&["report", DAY]), wanted);
}
