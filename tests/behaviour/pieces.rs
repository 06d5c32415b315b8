//! How commits and sessions are grouped into pieces of work.

use serde_json::{Value, json};

use crate::expect::*;
use crate::shop::*;
use crate::support::{Claude, Clock, DAY, Home, Server};

#[test]
fn a_merged_pull_request_is_one_piece_with_its_sessions_and_its_merge() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    for (id, time, file) in [("a", "09:00", "tax.py"), ("b", "10:00", "rates.py")] {
        let mut session = session(&home, &repository, id, "tax", time);
        session.ask("See https://example.com/acme/shop/issues/7");
        commit(&mut session, &repository, file, &format!("Write {file}"));
    }
    merge(&repository, "tax", 12, "Charge tax", at("11:00"));
    let piece = json!({"title": "Charge tax", "state": "merged", "branch": "tax", "pullRequest": {"number": 12},
        "issues": ["#7"], "sessionIds": ["a", "b"], "commitCount": 3, "lines": {"added": 4}, "lastAt": "…11:00"});
    assert_like(&work(&home), json!([piece]));
}

#[test]
fn a_merge_after_the_window_names_the_work_but_does_not_set_its_state() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py", "Round each line");
    merge(&repository, "tax", 12, "Charge tax", Clock::at("2026-03-12T09:00:00Z").0);
    assert_like(
        &work(&home),
        json!([{"title": "Charge tax", "state": "committed", "highlights": ["Round each line"]}]),
    );
    let later = json!({"projects": [{"work": [{"state": "merged", "sessionCount": 0, "byOthers": null}]}]});
    assert_like(&home.json(&["report", "2026-03-12"]), later);
}

#[test]
fn one_session_serves_each_pull_request_that_it_opens() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = session(&home, &repository, "s", "main", "09:00");
    session.ask("Fix both findings");
    for (branch, number) in [("leak", 3), ("panic", 4)] {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        session.run(&format!("git checkout -b {branch} main"), "", 0);
        commit(&mut session, &repository, &format!("{branch}.py"), &format!("Mend the {branch}"));
        let page = format!("https://example.com/acme/shop/pull/{number}");
        session.run(&format!("gh pr create --title 'No more {branch}'"), &page, 0);
    }
    let project = project(&home);
    assert_eq!(sorted(&project["work"], "title"), ["No more leak", "No more panic"]);
    assert_like(&project["work"][0], json!({"state": "committed", "commitCount": 1, "pullRequest": {"opened": true}}));
    assert_like(
        &project["sessions"],
        json!([{"pullRequests": [3, 4], "outcome": "Opened #3 No more leak; #4 No more panic"}]),
    );
}

#[test]
fn a_squash_and_the_commits_that_it_replaced_are_one_piece() {
    for keeps_the_branch in [true, false] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        let mut session = session(&home, &repository, "s", "tax", "09:00");
        commit(session.ask("Go"), &repository, "tax.py", "Add the rates");
        commit(&mut session, &repository, "cart.py", "Use the rates");
        repository.git(&["checkout", "-q", "main"]);
        repository.git(&["merge", "-q", "--squash", "tax"]);
        let message = "Charge tax (#12)\n\n* Add the rates\n\n* Use the rates";
        repository.git_at(at("11:00"), &["commit", "-m", message, "--author", "Dev <1+dev@users.noreply.example.com>"]);
        if !keeps_the_branch {
            repository.git(&["branch", "-D", "tax"]);
        }
        let piece =
            json!({"title": "Charge tax", "state": "merged", "pullRequest": {"number": 12}, "sessionIds": ["s"]});
        assert_like(&work(&home), json!([piece]));
    }
}

#[test]
fn merging_anothers_branch_is_not_the_persons_work() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "s", "main", "08:00").ask("Hello").say("Hello.");
    repository.git(&["checkout", "-q", "-b", "logo"]);
    repository.git_at(
        at("09:00"),
        &["commit", "--allow-empty", "-m", "Draw a logo", "--author", "Other <other@example.com>"],
    );
    merge(&repository, "logo", 5, "A logo", at("10:00"));
    assert_like(&project(&home), json!({"otherCommits": 1, "work": [{"state": "explored"}, {"byOthers": true}]}));
    assert_mentions(note(&home, &[DAY]), &["Also: merged #5 for others"]);
}

#[test]
fn work_on_the_trunk_is_grouped_by_session_and_ranked_by_how_far_it_got() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "look", "main", "08:00").ask("Explain the cart totals").say("They are summed.");
    let mut done = session(&home, &repository, "done", "main", "09:00");
    commit(done.ask("Go"), &repository, "tax.py", "Charge tax");
    commit(&mut done, &repository, "NEWS", "Update the changelog");
    write(
        session(&home, &repository, "begun", "main", "10:00").ask("Add coupons to the cart"),
        &repository,
        "coupon.py",
    );
    let wanted = json!([
        {"title": "Charge tax", "state": "committed", "commitCount": 2},
        {"title": "Add coupons to the cart", "state": "in_progress"},
        {"title": "Explain the cart totals", "state": "explored"},
    ]);
    assert_like(&work(&home), wanted);
}

#[test]
fn a_plan_joins_the_session_that_carries_it_out() {
    let home = Home::new();
    let repository = shop(&home);
    let plan = "# Plan: Gift cards at checkout\n\n1. Add the field";
    let mut planner = session(&home, &repository, "planner", "main", "09:00");
    planner.ask("How could people pay with gift cards?");
    planner.tool("ExitPlanMode", json!({"plan": plan}), "The user doesn't want to proceed with this tool use.", true);
    planner.ask("[Request interrupted by user for tool use]");
    let mut builder = Claude::new(&home, "builder", &repository.folder);
    builder.clock = Clock(planner.clock.0);
    write(builder.ask(&format!("Implement the following plan:\n\n{plan}")), &repository, "gift.py");
    builder.say("The field takes a gift card's code.");
    let wanted = json!({
        "work": [{"title": "Gift cards at checkout", "sessionIds": ["planner", "builder"]}],
        "sessions": [{"status": "completed"}, {"continues": "planner", "title": "Gift cards at checkout"}],
        "openItems": [{"kind": "uncommitted"}],
    });
    assert_like(&project(&home), wanted);
    assert_like(&home.json(&["handoff", "planner"]), json!({"continuedIn": "builder", "nextSteps": []}));
}

#[test]
fn a_week_over_mcp_keeps_every_piece_and_drops_the_evidence() {
    let home = Home::new();
    let repository = shop(&home);
    for number in 0..30 {
        let mut session =
            Claude::new(&home, &format!("5e551000-0000-4000-8000-0000000000{number:02}"), &repository.folder);
        session
            .at(&format!("2026-03-{:02}T{:02}:00:00Z", 9 + number / 6, 9 + number % 6))
            .ask(&"Rework it. ".repeat(30));
        commit(
            &mut session,
            &repository,
            &format!("page_{number}.py"),
            &format!("Speed up the page of aisle {number}"),
        );
    }
    let result =
        Server::start(&home).result("get_activity_report", json!({"since": "2026-03-09", "until": "2026-03-15"}));
    let report: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_like(&report, json!({"omitted": {"sessions": 30, "work": null}, "nextOffset": null}));
    assert_eq!(report["projects"][0]["work"].as_array().unwrap().len(), 30);

    let tight = home.json(&["report", "--since", "2026-03-09", "--until", "2026-03-15", "--max-bytes", "2500"]);
    assert_mentions(&tight["projects"][0]["work"], &["aisle 29"]);
    assert!(tight["nextOffset"].is_number());
}
