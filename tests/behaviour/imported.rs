//! Other tools' memory, read as lessons.

use serde_json::json;

use crate::expect::*;
use crate::failures::missing_module;
use crate::hooks::after_failure;
use crate::support::{Claude, Home, MORNING, Ran, Repository};

fn known_project(home: &Home) -> (Repository<'_>, Claude) {
    let repository = Repository::new(home, "app");
    let mut session = Claude::new(home, "s", &repository.folder);
    session.ask("Look around").say("Looked.");
    (repository, session)
}

fn forgelore(id: &str, title: &str, more: &str, body: &str) -> String {
    format!("---\nid: {id}\ntype: fix\ntitle: {title}\ncreated: 2026-03-01\ntags: [python]\n{more}---\n{body}\n")
}

#[test]
fn session_forges_files_are_lessons_and_a_broken_one_is_a_warning() {
    let home = Home::new();
    known_project(&home);
    let decision = json!({"timestamp": MORNING, "choice": "Use SQLite", "reasoning": "One file", "outcome": null, "project": "app", "tags": ["storage"]});
    let dead_end = json!({"timestamp": MORNING, "attempted": "Polling the feed", "why_failed": "Throttled", "lesson": "Use pushes", "project": "web"});
    let files = [
        ("decisions.json", json!({"decisions": [decision]})),
        ("dead-ends.json", json!({"dead_ends": [dead_end]})),
        ("journal.json", json!({"sessions": [{"timestamp": MORNING, "session_summary": "Shipped the importer"}]})),
        ("profile.json", json!({"name": null, "preferences": {"indent": "tabs"}, "notes": []})),
        (
            "sessions/active.json",
            json!({"timestamp": MORNING, "task": "Port invoices", "next_steps": ["Port refunds"]}),
        ),
    ];
    for (name, content) in files {
        home.write(format!("forge/{name}"), content.to_string());
    }
    let moved =
        Ran::of(home.command(&["lessons", "--json"]).env("SESSION_FORGE_DIR", home.path.join("forge")), "").json();
    assert_eq!(sorted(&moved["lessons"], "kind"), ["checkpoint", "dead_end", "decision", "journal", "preference"]);

    std::fs::rename(home.path.join("forge"), home.path.join(".session-forge")).unwrap();
    assert_like(
        &home.json(&["lessons", "--tags", "storage"]),
        json!({"lessons": [{"title": "…Use SQLite", "origin": "imported"}]}),
    );
    assert_like(&home.json(&["handoff", "s"]), json!({"decisions": ["…Use SQLite"], "deadEnds": []}));
    home.write(".session-forge/journal.json", "{\"sessions\": [");
    assert_like(
        &home.json(&["lessons", "throttled"]),
        json!({"lessons": [{"kind": "dead_end"}], "warnings": ["…journal.json"]}),
    );
}

#[test]
fn forgelores_records_are_found_and_recalled_unless_superseded() {
    let home = Home::new();
    let error = missing_module("load.py", "yaml");
    let (repository, _) = known_project(&home);
    repository.write(".forgelore/records/a.md", &forgelore("a", "Install pyyaml", "", &error));
    repository.write(".forgelore/records/b.md", &forgelore("b", "Vendor the parser", "superseded_by: a\n", &error));
    repository
        .write(".forgelore/local/c.md", &forgelore("c", "Restart the daemon", "", "It hangs.").replace('\n', "\r\n"));
    assert_eq!(
        sorted(&home.json(&["lessons", "--tags", "python"])["lessons"], "title"),
        ["Install pyyaml", "Restart the daemon"]
    );
    assert_like(&home.json(&["recall", &error]), json!({"matches": [{"note": "…Install pyyaml", "sessionId": null}]}));
}

#[test]
fn a_tainted_record_is_never_in_a_hint() {
    let home = Home::new();
    let error = missing_module("load.py", "yaml");
    let (repository, _) = known_project(&home);
    let record = forgelore("a", "Install zebra", "tainted: true\n", &error);
    repository
        .write(".forgelore/records/a.md", &record)
        .write(".forgelore/records/b.md", &record.replace("type: fix", "type: decision"));
    assert_mentions(home.json(&["lessons"]), &["Install zebra"]);
    let start = crate::hooks::at_start(&home, "claude", &repository.folder).unwrap();
    assert_lacks(start, &["zebra"]);
    assert_eq!(after_failure(&home, &repository.folder, &error), None);
}

#[test]
fn appledgers_phase_next_steps_and_active_records_reach_the_handoff() {
    let home = Home::new();
    let (repository, _) = known_project(&home);
    let records = [
        ("decision", "Use SQLite", "active", "{choice: SQLite, rationale: One file, alternatives: [Postgres]}"),
        ("decision", "Use Postgres", "superseded", "{choice: Postgres}"),
        (
            "session",
            "Importer day",
            "active",
            "{accomplished: [Importer], left_off: Half way, next_steps: [Port refunds]}",
        ),
        ("lesson", "Feeds throttle", "active", "{problem: Polling is throttled, resolution: Use pushes}"),
    ];
    for (id, (kind, title, status, data)) in records.into_iter().enumerate() {
        let text = format!(
            "---\nid: r{id}\nkind: {kind}\ntitle: {title}\nrecord_status: {status}\ncreated_at: 2026-03-10T10:00:00Z\ndata: {data}\n---\n"
        );
        repository.write(&format!("appledger/records/{kind}/r{id}.md"), &text);
    }
    repository.write("appledger/profiles/forgetrail.yaml", "phase: hardening\nstatus: active\n");
    let wanted = json!({"phase": "…hardening", "nextSteps": ["…Port refunds"], "decisions": ["…SQLite"]});
    assert_like(&home.json(&["handoff", "s"]), wanted);
    assert_like(
        &home.json(&["lessons", "pushes"]),
        json!({"lessons": [{"title": "Feeds throttle", "origin": "imported"}]}),
    );
}

#[test]
fn each_item_of_claude_codes_memory_is_a_lesson_of_its_project() {
    let home = Home::new();
    let (repository, session) = known_project(&home);
    home.write(
        session.path.with_file_name("memory/MEMORY.md"),
        "# Memory\n\n- [Ports](ports.md): staging listens on 8443\n- Seeds are slow\n",
    );
    assert_like(
        &home.json(&["lessons", "--project", "app"]),
        json!({"lessons": [{"origin": "imported"}, {"origin": "imported"}]}),
    );
    assert_like(&home.json(&["lessons", "staging"]), json!({"lessons": [{"project": repository.folder}]}));
    assert_like(&home.json(&["lessons", "--exclude", "app"]), json!({"lessons": []}));
}
