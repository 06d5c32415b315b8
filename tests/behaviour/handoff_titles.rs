//! What a handoff calls a session that did a part of something, or many things.

use serde_json::Value;

use crate::expect::*;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::Home;

const THINGS: [&str; 9] = ["books", "bread", "milk", "shoes", "wine", "toys", "soap", "lamps", "seeds"];

/// A session adds `count` commits to a pull request that already has twelve.
fn title_of_an_addition(request: &str, count: usize) -> Value {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "vat"]);
    for earlier in 10..22 {
        repository
            .write("rates.py", &format!("rate = {earlier}\n"))
            .commit(&format!("Try rate {earlier}"), at(&format!("07:{earlier}")));
    }
    let mut adding = session(&home, &repository, "s", "vat", "09:00");
    adding.ask(request);
    for thing in &THINGS[..count] {
        commit(&mut adding, &repository, &format!("{thing}.py"), &format!("Exempt {thing}"));
    }
    merge(&repository, "vat", 7, "Charge tax by country", at("11:00"));
    home.json(&["handoff", "s"])["title"].take()
}

#[test]
fn a_part_of_a_pull_request_is_not_called_after_the_whole() {
    assert_eq!(title_of_an_addition("Go", 1), "Exempt books");
    assert_eq!(title_of_an_addition("Go", 9), "Work on #7 Charge tax by country");
}

#[test]
fn a_review_that_ends_in_a_commit_is_still_a_review() {
    assert_eq!(title_of_an_addition("Review this branch", 1), "Review and changes: #7 Charge tax by country");
}

#[test]
fn many_commits_are_called_after_their_branch() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax-exemptions"]);
    let mut exempting = session(&home, &repository, "s", "tax-exemptions", "09:00");
    exempting.ask("Go");
    for thing in &THINGS[..6] {
        commit(&mut exempting, &repository, &format!("{thing}.py"), &format!("Exempt {thing}"));
    }
    assert_mentions(short(&home), &["# Handoff: Tax exemptions\n"]);
}

#[test]
fn commits_in_three_pull_requests_are_called_after_one_and_a_count() {
    let home = Home::new();
    let repository = shop(&home);
    let mut exempting = session(&home, &repository, "s", "main", "09:00");
    for thing in &THINGS[..3] {
        repository.git(&["checkout", "-q", "-b", thing, "main"]);
        commit(exempting.ask("Go on"), &repository, &format!("{thing}.py"), &format!("Exempt {thing}"));
    }
    for (number, thing) in (1..).zip(&THINGS[..3]) {
        merge(&repository, thing, number, thing, at(&format!("11:0{number}")));
    }
    assert_eq!(home.json(&["handoff", "s"])["title"], "Work on #3 milk, and 2 more tasks");
}

#[test]
fn an_automated_session_with_no_commit_is_called_after_its_reply() {
    let home = Home::new();
    let repository = shop(&home);
    let template =
        format!("# Context\nYou are an agent that works through a list.\n{}", "Follow the rules. ".repeat(40));
    let mut automated = session(&home, &repository, "s", "main", "09:00");
    automated.common["entrypoint"] = "sdk-cli".into();
    write(automated.ask(&template), &repository, "tax.py");
    automated.say("Added a tax rate for each country to the cart.\n\n- Ticked the box");
    assert_eq!(home.json(&["handoff", "s"])["title"], "Added a tax rate for each country to the cart");
}
