//! What the agents' later versions and their apps store, and what a crash leaves.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Codex, Home, OpenCode, column};

const SHOP: &str = "/p/shop";

fn status(home: &Home, id: &str) -> Value {
    summary(home, id)["status"].take()
}

#[test]
fn only_what_follows_an_import_is_new_work() {
    let home = Home::new();
    let mut thread = Codex::new(&home, 1, SHOP);
    let header = std::fs::read_to_string(&thread.path).unwrap().lines().next().unwrap().to_owned();
    std::fs::write(&thread.path, header + "\n").unwrap();
    thread.event(json!({"type": "task_started", "turn_id": "external-import-turn-1"})).ask("Add tax").say("Added.");
    assert!(listed(&home, &[]).is_empty());
    thread.event(json!({"type": "task_started", "turn_id": Codex::id(2)})).ask("Add shipping").say("Added.");
    assert_eq!(requests(&home, &thread.id), ["Add shipping"]);
}

#[test]
fn a_question_that_does_not_block_waits_until_its_reply() {
    let home = Home::new();
    let mut thread = Codex::new(&home, 1, SHOP);
    let questions = json!({"questions": [{"title": "Which currency?"}]});
    thread.ask("Add tax").function("request_user_input_async", questions, "{}").say("The rest is in.");
    assert_eq!(status(&home, &thread.id), "waiting");
    assert_mentions(home.json(&["handoff", &thread.id]), &["Which currency?"]);
    let tag = "send_user_message_question_reply";
    thread.ask(&format!("<{tag}>{}</{tag}>", json!([{"question": "Which currency?", "answer": "Euro"}]))).say("Done.");
    assert_eq!(status(&home, &thread.id), "completed");
    assert_eq!(requests(&home, &thread.id), ["Add tax"]);
    assert_mentions(home.json(&["decisions", &thread.id]), &["Euro"]);
}

#[test]
fn a_turn_that_would_have_gone_on_was_interrupted() {
    let home = Home::new();
    let mut thread = Codex::new(&home, 1, SHOP);
    thread.ask("Add tax").record("realtime_item", json!({}));
    thread.event(json!({"type": "agent_message", "message": "Half is in.", "phase": "partial_answer"}));
    let state = json!({"status": "completed", "input": {"command": "ls"}, "output": "", "metadata": {"exit": 0}});
    OpenCode::new(&home, "ses_1", SHOP)
        .ask("Add tax")
        .respond(json!({"type": "tool", "tool": "bash", "state": state}), "stop");
    for id in [&thread.id, "ses_1"] {
        assert_like(&summary(&home, id), json!({"status": "interrupted"}));
        assert!(summary(&home, id)["warnings"].is_null());
    }
}

#[test]
fn an_early_opencode_session_has_its_projects_folder() {
    let home = Home::new();
    let time = json!({"created": 1_773_133_200_000_i64});
    let files = [
        ("project/p1", json!({"worktree": SHOP})),
        ("session/p1/ses_1", json!({"time": time})),
        ("message/ses_1/msg_1", json!({"role": "user", "time": time})),
        ("part/msg_1/prt_1", json!({"type": "text", "text": "Add tax"})),
    ];
    for (name, record) in files {
        home.write(format!(".local/share/opencode/storage/{name}.json"), record.to_string());
    }
    assert_eq!(column(&home.json(&["list"])["sessions"], "project"), [SHOP]);
}

#[test]
fn a_whole_record_beside_a_torn_one_or_padding_is_kept() {
    let spoilers: [fn(String) -> String; 4] = [
        |text| text + r#"{"type":"user","message":{"content":"cut \"here"#,
        |text| format!("{}\0\0\0\n", text.trim_end()),
        |text| format!("{}\0\0\0", text.trim_end()),
        |text| text.trim_end().to_owned(),
    ];
    for (number, spoil) in spoilers.iter().enumerate() {
        let home = Home::new();
        let mut session = Claude::new(&home, "s", SHOP);
        session.ask("Add tax").say("Added.").ask("Print the invoice");
        home.write(&session.path, spoil(std::fs::read_to_string(&session.path).unwrap()));
        session.ask("Quote \"}\" and \\ in names").say("Quoted.");
        assert_eq!(requests(&home, "s"), ["Add tax", "Print the invoice", "Quote \"}\" and \\ in names"], "{number}");
    }
}

#[test]
fn a_saved_output_is_read_from_the_sessions_own_folder_only() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", SHOP);
    home.write(session.path.with_extension("").join("tool-results/a1.txt"), "start\nwalrus\n");
    let outside = home.write("private.txt", "narwhal");
    for path in ["/moved/tool-results/a1.txt", outside.to_str().unwrap()] {
        session.ask("Import").run("./import", &format!("<persisted-output>\nFull output saved to: {path}\n\nstart"), 0);
    }
    assert_eq!(column(&home.json(&["search", "walrus"])["matches"], "sessionId"), ["s"]);
    assert_lacks(home.json(&["conversation", "s", "--include-tools"]), &["narwhal"]);
}

#[test]
fn claudes_settings_can_move_its_memory_and_its_plans() {
    let home = Home::new();
    home.write(
        ".claude/settings.json",
        json!({"autoMemoryDirectory": "~/notes", "plansDirectory": "./plans"}).to_string(),
    );
    home.write("notes/MEMORY.md", "- Tax is rounded once\n");
    Claude::new(&home, "s", SHOP).ask("Plan it").create("plans/one.md", "a").create("plans/tax.py", "a");
    assert_eq!(column(&home.json(&["lessons", "rounded"])["lessons"], "title"), ["Tax is rounded once"]);
    assert_eq!(home.json(&["changes", "s"])["created"], json!(["plans/tax.py"]));
}

#[test]
fn a_long_task_list_ends_exact() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", SHOP);
    session.ask("Port it all");
    for number in 1..=333 {
        session.tool(
            "TaskCreate",
            json!({"subject": format!("Part {number}")}),
            &format!("Task #{number} created"),
            false,
        );
    }
    session.tool("TaskUpdate", json!({"taskId": "1", "status": "deleted"}), "Updated", false);
    session.tool("TaskUpdate", json!({"taskId": "333", "status": "completed"}), "Updated", false);
    let last = home.json(&["todos", "s"])["final"].take();
    assert_eq!(column(&last, "content").len(), 332);
    assert_like(&last[331], json!({"content": "Part 333", "status": "completed"}));
}
