//! `get_activity_report`: time, totals, open items and renderings.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED};
use crate::support::{Claude, Clock, Codex, DAY, Home, OpenCode, Ran, Repository, Server, column};

fn open_items(home: &Home) -> Value {
    home.json(&["report", DAY])["projects"][0]["openItems"].take()
}

#[test]
fn a_session_across_midnight_gives_each_day_its_part() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.at("2026-03-10T23:50:00Z").ask("Add the lexer").create("lexer.py", "x").say("The lexer reads numbers.");
    session.at("2026-03-11T00:10:00Z").ask("Now the parser").create("parser.py", "x").say("The parser builds trees.");
    for (day, request, outcome, file) in [
        (DAY, "Add the lexer", "The lexer reads numbers.", "lexer.py"),
        ("2026-03-11", "Now the parser", "The parser builds trees.", "parser.py"),
    ] {
        let project = json!({"sessions": [{"requests": [request], "outcome": outcome}], "files": {"created": [file]}});
        let totals = json!({"sessions": 1, "requests": 1, "filesChanged": 1, "tokens": responses(2)});
        assert_like(&home.json(&["report", day]), json!({"totals": totals, "projects": [project]}));
    }
    let days = [DAY, "2026-03-11"].map(|date| json!({"date": date, "sessions": 1, "tokens": responses(2)}));
    let both = home.json(&["report", "--since", DAY, "--until", "2026-03-11"]);
    assert_like(
        &both,
        json!({"totals": {"sessions": 1, "requests": 2}, "days": days, "models": {"claude-test": responses(4)}}),
    );

    let in_shanghai = |day| home.json(&["report", day, "--timezone", "Asia/Shanghai"]);
    assert_like(&in_shanghai(DAY), json!({"projects": [], "hint": "…2026-03-11"}));
    let wanted = json!({"since": "2026-03-11T00:00:00+08:00", "timezone": "Asia/Shanghai", "totals": {"requests": 2}});
    assert_like(&in_shanghai("2026-03-11"), wanted);
}

#[test]
fn active_time_leaves_out_long_gaps_and_counts_parallel_sessions_once() {
    let home = Home::new();
    // Busy from 9:00 to 9:08 and from 9:04 to 9:12, then idle until a last word at 11:00.
    for (id, folder, times) in
        [("a", APP, &["09:00", "09:04", "09:08"][..]), ("b", "/nowhere/web", &["09:04", "09:08", "09:12", "11:00"])]
    {
        let mut session = Claude::new(&home, id, folder);
        for time in times {
            session.at(&format!("{DAY}T{time}:00Z")).ask(&format!("Step {time}"));
        }
    }
    let wanted = json!({"totals": {"activeMinutes": 12}, "projects": [{"activeMinutes": 8}, {"activeMinutes": 8}]});
    assert_like(&home.json(&["report", DAY]), wanted);
}

#[test]
fn a_project_that_is_gone_is_reported_without_git() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Write the manual").create("manual.md", "x").say("Written.");
    let project = json!({"project": APP, "projectName": "app", "commits": [], "files": {"created": ["manual.md"]}, "openItems": []});
    assert_like(&home.json(&["report", DAY]), json!({"projects": [project]}));
}

#[test]
fn each_thing_left_open_in_a_session_is_an_open_item() {
    type Story = fn(&mut Claude) -> &mut Claude;
    let cases: [(Story, Value); 7] = [
        (
            |s| s.todos(&[("Lex", "completed"), ("Parse", "pending")]).say("Done."),
            json!([{"kind": "todo", "text": "…Parse", "sessionId": "s"}]),
        ),
        (|s| s.run("pytest", ASSERTION, 1).say("It fails."), json!([{"kind": "error", "text": "…test_rate"}])),
        (
            |s| s.run("pytest", PASSED, 0).edit("rate.py", "3", "4").say("Done."),
            json!([{"kind": "untested", "text": "…rate.py"}]),
        ),
        (|s| s.say("Which rate should I use?"), json!([{"kind": "question", "text": "…Which rate"}])),
        (|s| s.run("ls", "rate.py", 0), json!([{"kind": "interrupted", "sessionId": "s"}])),
        (|s| s.run("cat gone.py", "cat: gone.py: No such file or directory", 1).say("Done."), json!([])),
        (|s| s.run("pytest", ASSERTION, 1).edit("rate.py", "3", "4").run("pytest", PASSED, 0).say("Done."), json!([])),
    ];
    for (story, wanted) in cases {
        let home = Home::new();
        story(Claude::new(&home, "s", APP).ask("Fix the rate"));
        assert_like(&open_items(&home), wanted);
    }
}

#[test]
fn an_error_that_a_later_session_fixed_is_not_open() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Run the tests").run("pytest", ASSERTION, 1).say("One fails.");
    let mut later = Codex::new(&home, 1, APP);
    later.at("2026-03-10T12:00:00Z").ask("Fix it").edit("rate.py", "3", "4").run("pytest", PASSED, 0).say("Fixed.");
    let tests = json!({"command": "pytest", "result": "passed", "editedSince": []});
    assert_like(&home.json(&["report", DAY]), json!({"projects": [{"openItems": [], "tests": tests}]}));
}

#[test]
fn an_agents_edit_is_open_until_it_is_committed_and_pushed() {
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    let remote = Repository::with_options(&home, "app.git", &["--bare"]);
    repository.commit("Start", Clock::at("2026-03-01T09:00:00Z").0);
    repository.git(&["remote", "add", "origin", &remote.folder]);
    repository.git(&["push", "-qu", "origin", "main"]);
    Claude::new(&home, "s", &repository.folder).ask("Write the manual").create("manual.md", "x\n").say("Written.");
    repository.write("manual.md", "x\n").write("by-hand.md", "x\n");
    assert_like(&open_items(&home), json!([{"kind": "uncommitted", "text": "…manual.md"}]));
    assert_lacks(open_items(&home), &["by-hand.md"]);
    repository.commit("Add the manual", Clock::at("2026-03-10T10:00:00Z").0);
    assert_like(&open_items(&home), json!([{"kind": "unpushed"}]));
    repository.git(&["push", "-q"]);
    assert_eq!(open_items(&home), json!([]));
}

#[test]
fn a_heavy_day_shows_every_project_within_the_default_budget() {
    let home = Home::new();
    for project in 0..10 {
        let repository = Repository::new(&home, &format!("service-{project}"));
        for number in 0..4 {
            let mut session =
                Claude::new(&home, &format!("5e551000-0000-4000-8000-0000000000{project}{number}"), &repository.folder);
            for step in 0..3 {
                session.ask(&format!("Rework handler {number}{step}: {}", "make it quicker, 并补充测试. ".repeat(8)));
                session
                    .create(&format!("src/handlers/handler_{number}{step}.py"), "x")
                    .say(&"It is reworked. ".repeat(30));
            }
            session
                .todos(&[(&format!("Document handler {number}"), "pending")])
                .run("pytest", ASSERTION, 1)
                .say("One fails.");
            repository.git_at(session.clock.tick(), &["commit", "--allow-empty", "-m", "Rework a handler"]);
        }
    }
    let result = Server::start(&home).result("get_activity_report", json!({"date": DAY}));
    let text = result["content"][0]["text"].as_str().unwrap();
    assert!(text.len() <= 12_000, "{} bytes", text.len());
    let report: Value = serde_json::from_str(text).unwrap();
    assert_like(
        &report,
        json!({"totals": {"projects": 10, "sessions": 40, "requests": 120, "commits": 40, "filesChanged": 120}, "omitted": {}}),
    );
    assert_eq!(sorted(&report["projects"], "projectName"), (0..10).map(|n| format!("service-{n}")).collect::<Vec<_>>());
    let mut page = report;
    let mut commits = 0;
    loop {
        let work = page["projects"].as_array().unwrap().iter().flat_map(|project| project["work"].as_array().unwrap());
        commits += work.map(|piece| piece["commitCount"].as_u64().unwrap()).sum::<u64>();
        let Some(offset) = page["nextOffset"].as_u64() else { break };
        page = home.json(&["report", DAY, "--max-bytes", "12000", "--offset", &offset.to_string()]);
    }
    assert_eq!(commits, 40);
}

#[test]
fn filters_narrow_the_report() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Tidy up").say("Done.");
    OpenCode::new(&home, "ses_1", "/nowhere/web").ask("Tidy up").say("Done.");
    for filter in [["--source", "OpenCode"], ["--project", "WEB"], ["--exclude", "app"]] {
        let report = home.json(&["report", DAY, filter[0], filter[1]]);
        assert_eq!(column(&report["projects"], "projectName"), ["web"]);
        assert_like(&report["totals"], json!({"sessions": 1, "tokens": responses(1)}));
    }
}

#[test]
fn the_page_stands_alone_and_shows_markup_as_text() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Remove <script>go()</script> from the page").say("Removed <img src=x>.");
    let page = home.run(&["report", DAY, "--format", "html"]).text();
    assert_mentions(&page, &["from the page", "prefers-color-scheme"]);
    assert_lacks(&page, &["<script", "<img", "<link", "@import", "url(http"]);
}

#[test]
fn the_language_follows_the_locale_and_piped_text_is_plain() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Tidy up").say("Done.");
    let in_locale = |locale| Ran::of(home.command(&["report", DAY]).env("LANG", locale), "").text();
    assert_eq!(in_locale("zh_CN.UTF-8"), home.run(&["report", DAY, "--lang", "zh"]).text());
    assert_ne!(in_locale("zh_CN.UTF-8"), in_locale("en_GB.UTF-8"));
    assert_lacks(in_locale("en_GB.UTF-8"), &["\u{1b}"]);
}

#[test]
fn an_ignored_file_is_not_open_and_a_repository_without_commits_is_no_trouble() {
    let home = Home::new();
    let repository = Repository::new(&home, "app");
    repository.write(".gitignore", "local.md\n").write("local.md", "x\n").write("docs/manual.md", "x\n");
    Claude::new(&home, "s", &repository.folder)
        .ask("Write")
        .create("local.md", "x\n")
        .create("docs/manual.md", "x\n")
        .say("Done.");
    assert_like(&open_items(&home), json!([{"kind": "uncommitted", "text": "…docs/manual.md"}]));
    assert_lacks(open_items(&home), &["local.md"]);
    assert_like(&home.json(&["report", DAY]), json!({"warnings": null}));
}

#[test]
fn a_turn_that_only_commits_does_not_hide_what_came_of_the_work() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Add the lexer").create("lexer.py", "x").say("The lexer reads numbers and names.");
    session.ask("Commit it").run("git commit -am 'Add the lexer'", "", 0).say("Committed.");
    assert_eq!(home.json(&["report", DAY])["projects"][0]["sessions"][0]["outcome"], "Add the lexer");
}
