//! Days of which only `history.jsonl` and git are left.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Clock, Codex, DAY, Home, Repository};

const LOST_DAY: &str = "2026-01-05";
const QUARTER: [&str; 3] = ["report", "--since=2026-01-01", "--until=2026-03-31"];

fn write_lines(home: &Home, agent: &str, lines: impl Iterator<Item = Value>) {
    home.write(format!(".{agent}/history.jsonl"), lines.map(|line| format!("{line}\n")).collect::<String>());
}

/// Each with its time and its session, if it names one.
fn typed_in_claude(home: &Home, folder: &str, typed: &[(&str, Option<&str>, &str)]) {
    let line = |(time, session, text): &(&str, Option<&str>, &str)| json!({"display": text, "timestamp": Clock::at(time).0.as_millisecond(), "project": folder, "sessionId": session});
    write_lines(home, "claude", typed.iter().map(line));
}

#[test]
fn the_report_has_the_requests_and_commits_of_a_deleted_day_and_says_that_it_is_partial() {
    let home = Home::new();
    let repository = Repository::new(&home, "shop");
    repository.write("tax.py", "RATE = 13\n").commit("Add the tax rate", Clock::at("2026-01-05T10:00:00Z").0);
    let typed =
        ["Add taxes with DB_PASSWORD=hunter2hunter2", "ok", "/compact", "!ls", "Round to cents", "Round to cents"];
    typed_in_claude(&home, &repository.folder, &typed.map(|text| ("2026-01-05T09:00:00Z", Some("gone"), text)));

    let partial =
        json!([{"source": "claude", "requests": ["Add taxes with DB_PASSWORD=[REDACTED]", "Round to cents"]}]);
    let project = json!({"projectName": "shop", "sessions": [], "partial": partial, "commits": [{"message": "Add the tax rate"}]});
    let totals = json!({"sessions": 0, "requests": 2, "commits": 1, "tokens": null});
    assert_like(
        &home.json(&["report", LOST_DAY]),
        json!({"partialDays": [LOST_DAY], "totals": totals, "projects": [project]}),
    );
    for format in ["text", "markdown", "html"] {
        let printed = home.run(&[&QUARTER[..], &["--format", format]].concat()).text();
        assert_mentions(printed, &["Partial", "Add taxes", "Add the tax rate"]);
    }
    assert!(listed(&home, &[]).is_empty());
    assert_like(&home.json(&["search", "cents"]), json!({"matches": []}));
    assert_like(&home.json(&["--exclude=shop", "report", LOST_DAY]), json!({"partialDays": null, "projects": []}));
}

#[test]
fn a_request_that_a_transcript_still_holds_counts_once() {
    let home = Home::new();
    Claude::new(&home, "kept", APP)
        .ask("Add taxes")
        .say("Added.")
        .ask("Write the manual, with the pasted notes")
        .say("Done.");
    typed_in_claude(
        &home,
        APP,
        &[
            ("2026-03-10T09:00:09Z", Some("kept"), "[Pasted text #1]"),
            ("2026-03-10T09:00:09Z", Some("deleted-origin-of-a-fork"), "Add taxes"),
            ("2026-03-10T09:00:29Z", None, "Write the manual, with [Pasted text #1]"),
        ],
    );
    assert_like(&home.json(&["report", DAY]), json!({"partialDays": null, "totals": {"sessions": 1, "requests": 2}}));
}

#[test]
fn a_codex_request_gets_its_project_from_the_table_of_threads_or_has_none() {
    let home = Home::new();
    let at = Clock::at("2026-01-05T09:00:00Z").0.as_second();
    let typed = [(1, "Add taxes"), (2, "Plan the move")];
    write_lines(
        &home,
        "codex",
        typed.iter().map(|(thread, text)| json!({"session_id": Codex::id(*thread), "ts": at, "text": text})),
    );
    let database = rusqlite::Connection::open(home.path.join(".codex/state_5.sqlite")).unwrap();
    database.execute("CREATE TABLE threads AS SELECT ? AS id, ? AS cwd", (Codex::id(1), APP)).unwrap();

    let known = json!({"project": APP, "partial": [{"source": "codex", "requests": ["Add taxes"]}]});
    let unknown = json!({"projectName": "Unknown project", "partial": [{"requests": ["Plan the move"]}]});
    assert_like(&home.json(&["report", LOST_DAY])["projects"], json!([unknown, known]));
    // It could be that of the project that is hidden, or of another than the one that is asked for.
    for narrowed in ["--exclude=other", "--project=app"] {
        assert_like(&home.json(&["report", LOST_DAY, narrowed])["projects"], json!([known]));
    }
}
