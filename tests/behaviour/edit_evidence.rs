//! A commit belongs to the session whose edits are in its diff, whoever made it.

use serde_json::{Value, json};

use crate::expect::*;
use crate::shop::*;
use crate::support::{Claude, DAY, Home};

/// The newest commit as `git-log` and the report give it, and as `trace` does.
fn assert_owner(home: &Home, session: Option<&str>) {
    let wanted = json!({"sessionId": session, "evidence": session.map(|_| "edit")});
    assert_like(&home.json(&["git-log", "--since", DAY, "--until", DAY])[0]["commits"][0], wanted.clone());
    assert_like(project(home)["commits"].as_array().unwrap().last().unwrap(), wanted.clone());
    let traced = home.json(&["trace", "--commit", "HEAD", "--project", "shop"])["matches"].take();
    assert_like(&traced, Value::from_iter(session.map(|_| wanted)));
}

#[test]
fn a_commit_by_hand_belongs_to_the_session_that_wrote_it() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = session(&home, &repository, "s", "main", "09:00");
    session
        .ask("Charge tax on each line of the cart")
        .say("Shall I?")
        .ask("1")
        .say("The rates go into their own module.");
    write(&mut session, &repository, "tax.py");
    repository.commit("Charge tax", at("12:00"));
    assert_owner(&home, Some("s"));
    let why =
        json!([{"request": "Charge tax on each line of the cart", "subject": "Charge tax", "said": "…own module"}]);
    assert_like(&home.json(&["trace", "--commit", "HEAD", "--project", "shop"])["matches"], why);
}

#[test]
fn other_lines_in_the_same_file_at_the_same_time_are_no_evidence() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py");
    repository.write("tax.py", "RATES_BY_COUNTRY = {}\n").commit("Start again", at("09:01"));
    assert_owner(&home, None);
}

#[test]
fn an_edit_that_failed_or_came_later_is_no_evidence() {
    let home = Home::new();
    let repository = shop(&home);
    let content = "RATES_BY_COUNTRY = {}\n";
    let input = json!({"file_path": format!("{}/tax.py", repository.folder), "content": content});
    session(&home, &repository, "failed", "main", "09:00").ask("Go").tool("Write", input, "No space left", true);
    session(&home, &repository, "late", "main", "11:00").ask("Go").create("tax.py", content);
    repository.write("tax.py", content).commit("Add the rates", at("10:00"));
    assert_owner(&home, None);
}

#[test]
fn the_evidence_outlasts_a_night_a_formatter_an_amend_and_a_removed_worktree() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = Claude::new(&home, "s", &format!("{}/.claude/worktrees/tax", repository.folder));
    session.at("2026-03-09T17:00:00Z").ask("Go").create("src/tax.py", "rate=lookup( 'de' )\n");
    repository.write("src/tax.py", "rate = lookup(\"de\")\n").commit("wip", at("08:00"));
    repository.git_at(at("09:00"), &["commit", "--amend", "-m", "Look the rate up"]);
    assert_owner(&home, Some("s"));
}

#[test]
fn a_commit_by_hand_counts_in_a_repository_that_the_session_only_visited() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = Claude::new(&home, "s", home.path.join("work").to_str().unwrap());
    session.ask("Go").create("shop/tax.py", "RATES_BY_COUNTRY = {}\n");
    repository.write("tax.py", "RATES_BY_COUNTRY = {}\n").commit("Add the rates", at("10:00"));
    let projects = home.json(&["report", DAY])["projects"].take();
    let visited = projects.as_array().unwrap().iter().find(|project| project["projectName"] == "shop").unwrap();
    assert_like(visited, json!({"work": [{"title": "Add the rates", "sessionIds": ["s"]}]}));
}

#[test]
fn a_colleagues_commit_is_not_claimed_by_lines_that_every_test_begins_with() {
    let lines = |name: &str, count: usize| (0..count).map(|line| format!("{name}_step_{line}()\n")).collect::<String>();
    for (own_lines, owner) in [(10, None), (0, Some("s"))] {
        let home = Home::new();
        let repository = shop(&home);
        let written = lines("set_up", 5) + &lines("tax", own_lines);
        session(&home, &repository, "s", "main", "09:00").ask("Go").create("test_cart.py", &written);
        repository.write("test_cart.py", &(lines("set_up", 5) + &lines("coupon", 10))).git(&["add", "-A"]);
        repository.git_at(at("10:00"), &["commit", "-m", "Test coupons", "--author", "Other <other@example.com>"]);
        let log = home.json(&["git-log", "--since", DAY, "--until", DAY, "--author", "*"]);
        assert_like(&log[0]["commits"][0], json!({"sessionId": owner}));
    }
}

#[test]
fn a_touch_up_on_top_of_the_sessions_commit_is_marked_as_a_follow_up() {
    for (file, wanted) in [("tax.py", Some("follow_up")), ("banner.py", None)] {
        let home = Home::new();
        let repository = shop(&home);
        commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
        repository.write(file, "RATES_BY_COUNTRY = {}\n").commit("Keep the rates in a table", at("10:00"));
        let wanted = json!({"sessionId": wanted.map(|_| "s"), "evidence": wanted});
        assert_like(&home.json(&["git-log", "--since", DAY, "--until", DAY])[0]["commits"][0], wanted.clone());
        // Its parent is then outside the page.
        assert_like(&home.json(&["git-log", "--since", DAY, "--limit", "1"])[0]["commits"][0], wanted.clone());
        assert_like(&project(&home)["commits"][1], wanted);
        assert_eq!(home.run(&["git-log", "--since", DAY]).text().contains("↳ follows up s"), file == "tax.py");
        // It is not taken for the session's work.
        assert_eq!(work(&home).as_array().unwrap().len(), 2);
        assert_eq!(home.json(&["handoff", "s"])["commits"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_colleagues_change_to_the_sessions_file_is_no_follow_up() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.write("tax.py", "RATES_BY_COUNTRY = {}\n");
    repository.git_at(at("10:00"), &["commit", "-qam", "Start again", "--author", "Other <other@example.com>"]);
    let log = home.json(&["git-log", "--since", DAY, "--author", "*"]);
    assert_like(&log[0]["commits"][0], json!({"message": "Start again", "sessionId": null}));
}

#[test]
fn an_edit_hours_after_a_commit_does_not_claim_it_when_it_is_rebased() {
    let home = Home::new();
    let repository = shop(&home);
    let content = "RATES_BY_COUNTRY = {}\n";
    repository.write("tax.py", content).commit("Add the rates", at("09:00"));
    session(&home, &repository, "s", "main", "15:00").ask("Go").create("tax.py", content);
    repository.git_at(at("16:00"), &["commit", "--amend", "--no-edit"]);
    assert_owner(&home, None);
}
