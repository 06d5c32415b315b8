//! Which day an event falls on, and which project a folder is.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::expect::*;
use crate::support::{Claude, Clock, DAY, Home, MORNING, Ran, Server};

fn set_modified(session: &Claude, time: SystemTime) {
    File::options().append(true).open(&session.path).unwrap().set_modified(time).unwrap();
}

#[test]
fn one_zone_decides_filters_and_labels() {
    let home = Home::new();
    Claude::new(&home, "s", APP).at("2026-01-10T04:00:00Z").ask("Tidy up").say("Done.");
    let wanted = json!({"sessions": [{"startedAt": "2026-01-09T20:00:10-08:00"}]});
    for zone in ["America/Los_Angeles", "-08:00"] {
        let on = |day| home.json(&["list", "--since", day, "--until", day, &format!("--timezone={zone}")]);
        assert_like(&on("2026-01-09"), wanted.clone());
        assert_like(&on("2026-01-10"), json!({"sessions": []}));
    }
    let mut in_system_zone = home.command(&["list", "--until", "2026-01-09", "--json"]);
    assert_like(&Ran::of(in_system_zone.env("TZ", "America/Los_Angeles"), "").json(), wanted);
}

#[test]
fn a_day_without_midnight_or_with_25_hours_has_its_true_bounds() {
    // The first and last minute of the day, and the minutes just outside it.
    let cases = [
        (
            "America/Santiago",
            "2025-09-07",
            ["2025-09-07T03:59", "2025-09-07T04:00", "2025-09-08T02:59", "2025-09-08T03:00"],
        ),
        (
            "America/New_York",
            "2025-11-02",
            ["2025-11-02T03:59", "2025-11-02T04:00", "2025-11-03T04:59", "2025-11-03T05:00"],
        ),
    ];
    for (zone, day, minutes) in cases {
        let home = Home::new();
        for (id, minute) in ["before", "first", "last", "after"].into_iter().zip(minutes) {
            Claude::new(&home, id, APP).at(&format!("{minute}:00Z")).ask("Tidy up").say("Done.");
        }
        assert_eq!(listed(&home, &["--since", day, "--until", day, "--timezone", zone]), ["first", "last"], "{zone}");
    }
}

#[test]
fn a_restored_backup_stays_in_its_own_day() {
    let home = Home::new();
    Claude::new(&home, "newer", APP).at("2026-03-11T09:00:00Z").ask("Tidy up").say("Done.");
    let mut restored = Claude::new(&home, "restored", APP);
    set_modified(restored.ask("Tidy up").say("Done."), SystemTime::now() + Duration::from_secs(60));
    assert_eq!(listed(&home, &["--since", "2026-03-11"]), ["newer"]);
    assert_eq!(listed(&home, &["--limit", "1"]), ["newer"]);
}

#[test]
fn records_that_step_back_in_time_fall_in_their_own_window() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.at("2026-03-11T01:00:00Z").ask("Written first").say("Done.");
    session.at("2026-03-10T22:00:00Z").ask("Stamped earlier").say("Done.");
    for (day, request) in [(DAY, "Stamped earlier"), ("2026-03-11", "Written first")] {
        let collected = home.json(&["collect", "--since", day, "--until", day]);
        assert_like(&collected, json!({"sessions": [{"requests": [request]}]}));
    }
}

#[test]
fn a_file_that_grows_under_an_old_modification_time_is_still_read() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    set_modified(session.ask("Tidy up").say("Done."), long_ago);
    let mut server = Server::start(&home);
    let mut collect = || server.call("collect_project_sessions", json!({"since": "2026-03-11"}));
    assert_like(&collect(), json!({"sessions": []}));
    set_modified(session.at("2026-03-11T09:00:00Z").ask("Add a flag").say("Added."), long_ago);
    assert_like(&collect(), json!({"sessions": [{"requests": ["Add a flag"]}]}));
}

#[test]
fn projects_that_share_a_folder_name_in_the_store_stay_two() {
    let home = Home::new();
    Claude::new(&home, "dash", "/p/a-b").ask("Tidy up").say("Done.");
    Claude::new(&home, "slash", "/p/a/b").ask("Tidy up").say("Done.");
    assert_eq!(sorted(&home.json(&["report", DAY])["projects"], "project"), ["/p/a-b", "/p/a/b"]);
    for (project, wanted) in [("/p/a", "slash"), ("/p/a-b", "dash"), ("A-B", "dash"), ("/p/*-b", "dash")] {
        assert_eq!(listed(&home, &["--project", project]), [wanted], "{project}");
    }
}

#[test]
fn two_spellings_of_a_folder_are_one_project() {
    let cases = [
        ("C:\\work\\app", "c:/work/app", "C:\\work\\app\\src\\a.py", "app"),
        ("/p/caf\u{e9}", "/p/cafe\u{301}", "/p/cafe\u{301}/src/a.py", "caf\u{e9}"),
    ];
    for (one, other, file, name) in cases {
        let home = Home::new();
        let input = json!({"file_path": file, "content": "x"});
        Claude::new(&home, "one", one).ask("Add a").tool("Write", input, "File created successfully", false);
        Claude::new(&home, "other", other).ask("Add b").create("src/b.py", "x");
        let project = json!({"projectName": name, "files": {"created": ["src/a.py", "src/b.py"]}});
        assert_like(&home.json(&["report", DAY]), json!({"projects": [project]}));
        assert_eq!(listed(&home, &["--project", other]), ["one", "other"]);
    }
}

#[test]
fn the_project_is_where_the_session_started() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Tidy up").common["cwd"] = json!("/nowhere/app/web");
    session.run("rm old.js", "", 0).say("Done.");
    assert_like(&home.json(&["show", "s"]), json!({"project": APP}));
    assert_like(&home.json(&["changes", "s"]), json!({"deleted": ["web/old.js"]}));
}

#[cfg(unix)]
#[test]
fn links_are_followed_without_looping_and_a_pipe_is_not_opened() {
    use std::os::unix::fs::symlink;
    let home = Home::new();
    let elsewhere = Home::new();
    let path = Claude::new(&elsewhere, "s", APP).ask("Tidy up").path.clone();
    let thread = crate::support::Codex::new(&home, 1, APP).ask("Tidy up").id.clone();
    symlink(elsewhere.path.join(".claude"), home.path.join(".claude")).unwrap();
    symlink(elsewhere.path.join(".claude/projects"), path.with_file_name("loop")).unwrap();
    symlink(home.path.join(".codex/sessions"), home.path.join(".codex/sessions/2026/loop")).unwrap();
    Ran::of(home.program("mkfifo").arg(path.with_file_name("x.jsonl")), "").text();
    // Through the server, whose client gives up instead of hanging.
    let found = Server::start(&home).call("list_sessions", json!({}));
    assert_eq!(sorted(&found["sessions"], "sessionId"), [&thread, "s"]);
}

#[test]
fn a_summarys_window_selects_events() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Add the lexer").create("lexer.py", "x").say("Added.");
    session.at("2026-03-11T09:00:00Z").ask("Mend the lexer").edit("lexer.py", "x", "y").say("Mended.");
    let changes = json!([{"created": [], "modified": [{"file": "lexer.py"}]}]);
    let wanted = json!({"dedupedRequests": ["Mend the lexer"], "fileChangeGroups": changes, "tokens": responses(2)});
    assert_like(&home.json(&["summary", "s", "--since", "2026-03-11"]), wanted);
}

#[test]
fn a_day_on_which_a_long_session_slept_does_not_list_it() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Tidy up").say("Done.").at("2026-03-12T09:00:00Z").ask("Go on").say("Done.");
    for command in ["list", "collect"] {
        assert_like(&home.json(&[command, "--since", "2026-03-11", "--until", "2026-03-11"]), json!({"sessions": []}));
    }
}

#[test]
fn damage_is_told_of_only_on_the_days_that_it_could_touch() {
    let home = Home::new();
    let mut old = Claude::new(&home, "old", APP);
    old.ask("Tidy up").bare(json!("a torn \"TaskCreate\"")).say("Done.");
    let mut lost = Claude::new(&home, "lost", APP);
    set_modified(
        lost.bare(json!("torn")),
        SystemTime::UNIX_EPOCH + Duration::from_secs(Clock::at(MORNING).0.as_second().unsigned_abs()),
    );
    Claude::new(&home, "new", APP).at("2026-03-20T09:00:00Z").ask("Add a flag").say("Added.");
    assert_mentions(&home.json(&["report", DAY])["warnings"], &["old.jsonl", "lost.jsonl"]);
    assert!(home.json(&["report", "2026-03-20"])["warnings"].is_null());
}
