//! `trace_change` from a file or a line. Commits are in `commits.rs`.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Clock, Codex, Home, OpenCode, Ran, Repository};

/// Each of the first three lines of `rate.py` is by another agent, and the fourth by hand. Only two are committed.
fn written_by_three(home: &Home) -> Repository<'_> {
    let repository = Repository::new(home, "app");
    let folder = &repository.folder;
    let mut first = Claude::new(home, "s", folder);
    first.ask("Add the rates").create("rate.py", "CURRENCY = 'EUR'\nBASE_RATE = 3\nPEAK_RATE = 5\n").say("Added.");
    first.ask("Write the manual").create("manual.md", "LATE_FEE = 12\n").say("Written.");
    let mut second = Codex::new(home, 1, folder);
    second
        .at("2026-03-10T10:00:00Z")
        .ask("Raise the base rate")
        .edit("rate.py", "BASE_RATE = 3", "BASE_RATE = 4")
        .say("Done.");
    repository
        .write("rate.py", "CURRENCY = 'EUR'\nBASE_RATE = 4\nPEAK_RATE = 5\n")
        .commit("Rates", Clock::at("2026-03-10T10:30:00Z").0);
    let mut third = OpenCode::new(home, "ses_1", folder);
    third
        .at("2026-03-10T11:00:00Z")
        .ask("Raise the peak rate")
        .edit("rate.py", "PEAK_RATE = 5", "PEAK_RATE = 9")
        .say("Done.");
    repository.write("rate.py", "CURRENCY = 'EUR'\nBASE_RATE = 4\nPEAK_RATE = 9\nLATE_FEE = 12\n");
    repository
}

fn trace(home: &Home, repository: &Repository, arguments: &[&str]) -> Value {
    Ran::of(home.command(&["trace", "--json"]).args(arguments).current_dir(&repository.folder), "").json()
}

#[test]
fn a_line_leads_to_the_request_behind_it_committed_or_not() {
    let home = Home::new();
    let repository = written_by_three(&home);
    let lines = [
        ("1", "claude", "Add the rates"),
        ("2", "codex", "Raise the base rate"),
        ("3", "opencode", "Raise the peak rate"),
    ];
    for (line, source, request) in lines {
        let found = trace(&home, &repository, &["rate.py", "--line", line]);
        assert_like(
            &found["matches"][0],
            json!({"source": source, "request": request, "file": "rate.py", "evidence": "edit"}),
        );
        assert_eq!(trace(&home, &repository, &[&format!("rate.py:{line}")]), found);
    }
}

#[test]
fn a_line_written_by_hand_leads_nowhere() {
    let home = Home::new();
    assert_like(&trace(&home, &written_by_three(&home), &["rate.py:4"]), json!({"matches": [], "hint": "…"}));
}

#[test]
fn a_file_leads_to_every_session_that_changed_it_and_to_no_namesake() {
    let home = Home::new();
    let repository = written_by_three(&home);
    Claude::new(&home, "other", APP).ask("Add other rates").create("rate.py", "CURRENCY = 'EUR'\n").say("Added.");
    Claude::new(&home, "reader", &repository.folder).ask("Read the rates").run("cat rate.py", "", 0).say("Read.");
    let wanted = json!({"matches": [{"sessionId": "ses_1"}, {"sessionId": Codex::id(1)}, {"sessionId": "s"}]});
    assert_like(&trace(&home, &repository, &["rate.py"]), wanted.clone());
    assert_like(&home.json(&["trace", &format!("{}/rate.py", repository.folder)]), wanted.clone());
    assert_like(&home.json(&["trace", "rate.py", "--project", &repository.folder]), wanted);
}

#[test]
fn what_cannot_be_traced_is_refused_by_name() {
    let home = Home::new();
    let repository = written_by_three(&home);
    let cases: [(&[&str], &str); 3] =
        [(&[], "commit"), (&["rate.py:99"], "line"), (&["--commit", "no-such-ref"], "no-such-ref")];
    for (arguments, named) in cases {
        let ran = Ran::of(home.command(&["trace"]).args(arguments).current_dir(&repository.folder), "");
        assert_eq!(ran.code, Some(2), "{arguments:?}: {}", ran.stdout);
        assert_mentions(ran.stderr, &[named]);
    }
}

#[test]
fn a_line_that_an_edit_only_quoted_stays_with_its_author() {
    let home = Home::new();
    let repository = written_by_three(&home);
    let mut later = Claude::new(&home, "later", &repository.folder);
    later.at("2026-03-10T12:00:00Z").ask("Add a tax").edit("rate.py", "CURRENCY = 'EUR'", "TAX = 7\nCURRENCY = 'EUR'");
    repository.write("rate.py", "TAX = 7\nCURRENCY = 'EUR'\n");
    for (place, session) in [("rate.py:1", "later"), ("rate.py:2", "s")] {
        assert_like(&trace(&home, &repository, &[place]), json!({"matches": [{"sessionId": session}]}));
    }
}

#[test]
fn a_line_is_followed_through_an_agents_move_of_its_file() {
    let home = Home::new();
    let repository = written_by_three(&home);
    Claude::new(&home, "mover", &repository.folder).at("2026-03-10T12:00:00Z").ask("Rename it").run(
        "git mv rate.py price.py",
        "",
        0,
    );
    repository.git(&["mv", "rate.py", "price.py"]);
    assert_like(&trace(&home, &repository, &["price.py:2"])["matches"][0], json!({"request": "Raise the base rate"}));
}

#[test]
fn an_edit_of_part_of_a_line_is_traced() {
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    repository.write("rate.py", "total = round(hours * hourly_rate, 2)\n");
    Claude::new(&home, "s", &repository.folder).ask("Rename the rate").edit(
        "rate.py",
        "hours * rate",
        "hours * hourly_rate",
    );
    assert_like(&trace(&home, &repository, &["rate.py:1"]), json!({"matches": [{"sessionId": "s"}]}));
}
