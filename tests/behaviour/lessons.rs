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
    session.ask("不要改 migrations").say("我决定用 SQLite 而不是 JSON 文件，因为需要并发写入。");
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
    let (mut server, mut session) = (Server::start(&home), Claude::new(&home, "s", APP));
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
