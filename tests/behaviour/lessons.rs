//! `search_lessons`: what is derived from history, and how it is found.

use serde_json::json;

use crate::expect::*;
use crate::failures::solved_in_codex;
use crate::notes::record;
use crate::support::{Claude, Home, Server, column};

#[test]
fn decisions_preferences_fixes_and_dead_ends_are_derived_but_narration_is_not() {
    let home = Home::new();
    solved_in_codex(&home, APP);
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Always use pnpm here.").say("Let me look at the files first.");
    session.ask("以后不要改 migrations").say("我决定用 SQLite 而不是 JSON 文件，因为需要并发写入。");
    session.ask("Why does it always crash?").say("The list is empty.");
    let cases = [
        ("preference", json!([{"title": "…migrations"}, {"title": "…pnpm"}])),
        ("decision", json!([{"title": "…SQLite", "origin": "derived", "sessionId": "s", "project": APP}])),
        ("fix", json!([{"title": "…yaml"}])),
        ("dead_end", json!([{"title": "…paths.py"}])),
    ];
    for (kind, wanted) in cases {
        assert_like(&home.json(&["lessons", "--kind", kind]), json!({"lessons": wanted}));
    }
    assert_mentions(home.run(&["lessons", "--format", "markdown"]).text(), &["pnpm", "SQLite", "pip install pyyaml"]);
}

#[test]
fn an_answer_to_the_agents_question_is_a_decision() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    let call = session
        .ask("Store the rates")
        .begin("AskUserQuestion", json!({"questions": [{"question": "Which database?"}]}));
    session.end(&call, "Answered.", false, json!({"toolUseResult": {"answers": {"Which database?": "SQLite"}}}));
    assert_like(&home.json(&["decisions", "s"]), json!({"decisions": [{"text": "…SQLite"}]}));
}

#[test]
fn search_is_scored_and_forgiving() {
    const CACHE: &str = "Cache invoices in Redis";
    const ROUND: &str = "Rounding happens last";
    const POOL: &str = "数据库连接池改为十个";
    let home = Home::new();
    let mut server = Server::start(&home);
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Note these");
    let notes = [
        (CACHE, "They are slow.", vec!["speed", "billing"]),
        (ROUND, "Or invoices drift.", vec!["billing"]),
        (POOL, "", vec![]),
    ];
    for (day, (title, body, tags)) in (10..).zip(notes) {
        session.at(&format!("2026-03-{day}T10:00:00Z"));
        record(&mut server, &mut session, json!({"kind": "decision", "title": title, "body": body, "tags": tags}));
    }
    let cases = [
        (json!({}), vec![POOL, ROUND, CACHE]),
        (json!({"query": "invoices"}), vec![CACHE, ROUND]),
        (json!({"query": "invoices redis"}), vec![CACHE]),
        (json!({"query": "redis drift"}), vec![]),
        (json!({"query": "redis slow drift", "mode": "or"}), vec![CACHE, ROUND]),
        (json!({"query": "invioces"}), vec![CACHE, ROUND]),
        (json!({"query": "caching"}), vec![CACHE]),
        (json!({"query": "rounded"}), vec![ROUND]),
        (json!({"query": "连接池"}), vec![POOL]),
        (json!({"query": "speed"}), vec![CACHE]),
        (json!({"tags": ["Billing"]}), vec![ROUND, CACHE]),
        (json!({"tags": ["speed"], "query": "invoices"}), vec![CACHE]),
        (json!({"since": "2026-03-11", "until": "2026-03-11"}), vec![ROUND]),
        (json!({"kind": "fix"}), vec![]),
        (json!({"project": "web"}), vec![]),
    ];
    for (arguments, titles) in cases {
        assert_eq!(
            column(&server.call("search_lessons", arguments.clone())["lessons"], "title"),
            titles,
            "{arguments}"
        );
    }
}

#[test]
fn a_choice_with_its_alternative_and_its_reason_is_a_decision() {
    let choices = [
        "I'll clamp in litres() instead of in each caller, because three callers share it.",
        "I'll validate on the server rather than in the form, since the API is public.",
        "We'll poll instead of subscribing, because the proxy drops idle sockets.",
    ];
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Fix it").say("I'll read the log instead of guessing, because it is short.");
    for choice in choices {
        session.say(choice);
    }
    assert_eq!(column(&home.json(&["decisions", "s"])["decisions"], "text"), choices);
}

#[test]
fn only_the_persons_own_words_are_preferences() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Explain this log:\n```\nNever call this twice.\n```").run("cat RULES.md", "Always use tabs.", 0);
    session.say("Always use the lock.").ask("Never mind, go on.").say("Done.");
    session.subagent("kid").ask("Never edit files. Always answer briefly.").say("Done.");
    assert_like(&home.json(&["lessons", "--kind", "preference"]), json!({"lessons": []}));
}
