//! `search_sessions`, and reading the conversation around a hit.

use serde_json::json;

use crate::expect::*;
use crate::support::{Claude, Codex, Home, OpenCode, Server, column};

#[test]
fn words_phrases_scopes_and_patterns_select_sessions() {
    let home = Home::new();
    let mut session = Claude::new(&home, "abc123", APP);
    session
        .ask("Fix the Rounding of totals")
        .run("grep -r tariff", "walrus: C:\\data \"quoted\"", 0)
        .say("The invoice is right.");
    session.bare(json!({"type": "custom-title", "customTitle": "Penny hunt"}));
    let codex = Codex::new(&home, 1, APP)
        .ask("修复购物车的折扣计算")
        .edit("src/basket.py", "a", "b")
        .say("Totals of rounding, ÉTÉ.")
        .id
        .clone();
    OpenCode::new(&home, "ses_1", APP).ask("Print the invoice").run("lpr", "narwhal", 0).say("Printed.");
    let cases = [
        (json!({"keyword": "ROUNDING"}), vec![&codex, "abc123"]),
        (json!({"keyword": "rounding invoice"}), vec!["abc123"]),
        (json!({"keyword": "\"rounding of totals\""}), vec!["abc123"]),
        (json!({"keyword": "折扣"}), vec![&codex]),
        (json!({"keyword": "été"}), vec![&codex]),
        (json!({"keyword": "basket.py"}), vec![&codex]),
        (json!({"keyword": "tariff walrus"}), vec!["abc123"]),
        (json!({"keyword": "C:\\data"}), vec!["abc123"]),
        (json!({"keyword": "narwhal"}), vec!["ses_1"]),
        (json!({"keyword": "narwhal", "scope": "conversation"}), vec![]),
        (json!({"keyword": "penny"}), vec!["abc123"]),
        (json!({"keyword": "abc123"}), vec!["abc123"]),
        (json!({"keyword": "wal+rus|nar.hal", "regex": true}), vec!["abc123", "ses_1"]),
        (json!({"keyword": "nar.hal"}), vec![]),
        (json!({"keyword": "invoice", "source": "opencode"}), vec!["ses_1"]),
        (json!({"keyword": "invoice", "since": "2026-03-11"}), vec![]),
        // Names of the stores' own fields are not text of the session.
        (json!({"keyword": "output_tokens"}), vec![]),
    ];
    let mut server = Server::start(&home);
    for (arguments, wanted) in cases {
        assert_eq!(
            sorted(&server.call("search_sessions", arguments.clone())["matches"], "sessionId"),
            wanted,
            "{arguments}"
        );
    }
}

#[test]
fn of_equal_matches_the_newer_is_first_and_a_title_beats_a_mention_in_output() {
    let home = Home::new();
    Claude::new(&home, "older", APP).ask("Feed the walrus").say("Fed.");
    Claude::new(&home, "newer", APP).at("2026-03-10T10:00:00Z").ask("Feed the walrus").say("Fed.");
    Claude::new(&home, "aside", APP)
        .at("2026-03-10T11:00:00Z")
        .ask("List files")
        .run("ls", "walrus.txt", 0)
        .say("One.");
    assert_eq!(column(&home.json(&["search", "walrus"])["matches"], "sessionId"), ["newer", "older", "aside"]);
}

#[test]
fn a_hits_index_opens_the_conversation_there_also_after_the_session_grew() {
    let home = Home::new();
    let mut claude = Claude::new(&home, "s", APP);
    let mut codex = Codex::new(&home, 1, APP);
    let mut opencode = OpenCode::new(&home, "ses_1", APP);
    let mut talk = |steps: std::ops::Range<u8>| {
        for (question, answer) in steps.map(|step| (format!("Question{step}"), format!("Answer{step}"))) {
            claude.ask(&question).say(&answer);
            codex.ask(&question).say(&answer);
            opencode.ask(&question).say(&answer);
        }
    };
    talk(0..5);
    let found = home.json(&["search", "answer2"]);
    assert_eq!(sorted(&found["matches"], "source"), ["claude", "codex", "opencode"]);
    talk(5..9);
    for matched in found["matches"].as_array().unwrap() {
        let id = matched["sessionId"].as_str().unwrap();
        let index = matched["hits"][0]["index"].to_string();
        let around = home.json(&["conversation", id, "--around", &index, "--limit", "3"]);
        assert_eq!(column(&around["messages"], "text"), ["Question2", "Answer2", "Question3"]);
        let from_end = home.json(&["conversation", id, "--role", "user", "--limit", "2", "--offset", "1"]);
        assert_like(&from_end, json!({"messages": [{"text": "Question6"}, {"text": "Question7"}], "nextOffset": 3}));
    }
}
