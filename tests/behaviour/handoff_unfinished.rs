//! The handoff of a session that planned, reviewed, or left its work uncommitted.

use serde_json::json;

use crate::expect::*;
use crate::handoff_note::{open_pull_request, short};
use crate::shop::*;
use crate::support::{Claude, Clock, Home};

const PLAN: &str = "# Gift cards at checkout\n\n## Context\n\nCheckout takes only bank cards. The user wants more.\n\n\
    Support refunds gift cards by hand.\n\n## Changes\n\n1. Add the field";
const PURPOSE: &str = "Checkout takes only bank cards. Support refunds gift cards by hand.";

#[test]
fn a_plan_tells_why_unless_a_commits_message_does() {
    for body in ["", "\n\nPeople can now pay with the balance of a gift card."] {
        let home = Home::new();
        let repository = shop(&home);
        let mut builder = session(&home, &repository, "s", "main", "09:00");
        write(builder.ask(&format!("Implement the following plan:\n\n{PLAN}")), &repository, "gift.py");
        builder.say("Done.");
        repository.commit(&format!("Take gift cards{body}"), at("10:00"));
        assert_eq!(short(&home).contains(&format!("## Background\n\n{PURPOSE}\n")), body.is_empty());
        assert_eq!(home.run(&["handoff", "s"]).text().contains("Background"), body.is_empty());
        assert_eq!(home.json(&["handoff", "s"])["purpose"], PURPOSE);
    }
}

#[test]
fn a_session_that_only_planned_is_called_after_its_plan() {
    let home = Home::new();
    let repository = shop(&home);
    let mut planner = session(&home, &repository, "s", "main", "09:00");
    commit(planner.ask("Pick the next task"), &repository, "todo.md", "docs: start on the next task");
    planner.tool("ExitPlanMode", json!({"plan": PLAN}), "The user doesn't want to proceed with this tool use.", true);
    planner.ask("[Request interrupted by user for tool use]");
    let mut builder = Claude::new(&home, "builder", &repository.folder);
    builder.clock = Clock(planner.clock.0);
    builder.ask(&format!("Implement the following plan:\n\n{PLAN}")).say("Starting.");
    assert_like(
        &home.json(&["handoff", "s"]),
        json!({"title": "Plan for “Gift cards at checkout”", "purpose": PURPOSE}),
    );
}

#[test]
fn a_review_is_not_called_after_the_work_that_it_read() {
    for (request, is_a_review) in [("Can you review this branch?", true), ("Review the comments on it", false)] {
        let home = Home::new();
        let repository = shop(&home);
        let finding = "- High: the rate of a country that has none is taken to be that of the last cart. ";
        let findings = finding.to_owned() + &"That charges too much. ".repeat(9) + "\n";
        session(&home, &repository, "s", "charge-tax", "09:00").ask(request).say(&findings.repeat(4));
        let note = short(&home);
        assert_eq!(note.starts_with("# Handoff: Review of `charge-tax`\n"), is_a_review, "{note}");
        assert_eq!(note.matches("That charges too much.").count(), 36);
    }
}

#[test]
fn edits_after_the_last_commit_are_named() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    write(tax.say("Tax is charged.").ask("Round it too"), &repository, "round.py");
    assert_mentions(short(&home), &["after its last commit is not committed.", "`round.py`: created, not committed"]);
    assert_lacks(short(&home), &["its last command being"]);
    assert_like(&home.json(&["handoff", "s"]), json!({"committed": false, "editedAfterCommit": ["round.py"]}));
}

#[test]
fn after_a_merge_an_edit_that_is_gone_is_named_only_if_it_was_code() {
    for (file, told) in [("round.py", " After its last commit it edited `round.py`."), ("notes.md", "")] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        let mut tax = session(&home, &repository, "s", "tax", "09:00");
        commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
        tax.ask("Round it too").create(file, "to_the_nearest = 'cent'\n").say("Done.");
        merge(&repository, "tax", 7, "Charge tax", at("12:00"));
        assert_mentions(short(&home), &[&format!("\nWhat it committed is merged.{told}\n")]);
    }
}

#[test]
fn tasks_that_it_never_began_are_told_until_a_merge_unless_the_list_fell_behind() {
    let later = ["Accept coupons", "Price the postage", "Print receipts", "Refund orders", "Mail invoices"];
    for (subject, is_kept_up) in [("Charge tax by country", true), ("Rework the whole checkout", false)] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        let mut todos = vec![("Charge tax", "in_progress"), ("Commit and push", "pending")];
        todos.extend(later.map(|task| (task, "pending")));
        commit(
            session(&home, &repository, "s", "tax", "09:00").ask("Go").todos(&todos),
            &repository,
            "tax.py",
            subject,
        );
        for round in 1..=4 {
            repository
                .write("tax.py", &format!("RATE = {round}\n"))
                .commit(&format!("Rate {round}"), at(&format!("11:0{round}")));
        }
        let listed = "## Not begun\n\n- Accept coupons\n- Price the postage\n- Print receipts\n- and 2 more\n";
        assert_eq!(short(&home).contains(listed), is_kept_up);
        merge(&repository, "tax", 7, "Checkout", at("12:00"));
        assert_lacks(short(&home), &["Not begun"]);
        assert_eq!(home.json(&["handoff", "s"])["tasksNotBegun"], json!(is_kept_up.then_some(later)));
    }
}

#[test]
fn edits_that_went_into_an_amended_commit_are_committed() {
    for is_amended in [true, false] {
        let home = Home::new();
        let repository = shop(&home);
        repository.write("rates.py", "RATES = {}\n").commit("Charge tax", at("08:00"));
        write(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py");
        repository.git(if is_amended { &["add", "-A"] } else { &["clean", "-qf"] });
        repository.git_at(at("15:00"), &["commit", "--amend", "--no-edit"]);
        let committed_in = is_amended.then(|| json!({"message": "Charge tax"}));
        assert_like(&home.json(&["handoff", "s"]), json!({"committed": is_amended, "committedIn": committed_in}));
    }
}

#[test]
fn the_amended_commit_counts_and_not_later_work_with_the_same_lines() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    repository.write("rates.py", "RATES = {}\n").commit("Charge tax", at("08:00"));
    write(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py");
    repository.git(&["add", "-A"]);
    repository.git_at(at("09:10"), &["commit", "--amend", "--no-edit"]);
    repository.git(&["checkout", "-q", "main"]);
    repository.git(&["checkout", "tax", "--", "tax.py"]);
    repository.write("fees.py", "fee = 5\n").write("post.py", "fee = 5\n").commit("Rework the postage", at("12:00"));
    assert_eq!(home.json(&["handoff", "s"])["committedIn"]["message"], "Charge tax");
}

#[test]
fn an_edit_that_was_taken_back_is_not_committed_although_its_file_is_clean() {
    for has_other_work in [false, true] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        tax.ask("Go").edit("README.md", "shop", "The shop now charges tax");
        if has_other_work {
            commit(&mut tax, &repository, "tax.py", "Charge tax");
        }
        let readme = &home.json(&["handoff", "s"])["files"][0];
        assert_like(readme, json!({"path": "README.md", "state": null}));
    }
}

#[test]
fn an_uncommitted_file_comes_before_one_whose_edit_was_taken_back() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Go").edit("README.md", "shop", "The shop now charges tax"), &repository, "tax.py");
    assert_like(
        &home.json(&["handoff", "s"])["files"],
        json!([{"path": "tax.py", "state": "uncommitted"}, {"path": "README.md", "state": null}]),
    );
}

#[test]
fn the_last_reply_loses_its_good_news_and_keeps_the_bad() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    tax.say("Lint is clean. Added a rate for each country to the cart. Some tests are still not passing.");
    let note = short(&home);
    assert_mentions(&note, &["Added a rate for each country to the cart. Some tests are still not passing."]);
    assert_lacks(&note, &["Lint is clean"]);
    assert_eq!(note.matches("Added a rate").count(), 1, "{note}");
}

#[test]
fn a_pull_requests_text_is_no_summary_once_the_work_has_outgrown_it() {
    for (later_subject, is_told) in [("Send batches of 50 orders", false), ("test: cover the batches", true)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut batches = session(&home, &repository, "s", "batches", "09:00");
        commit(batches.ask("Go"), &repository, "batch.py", "Send orders in batches");
        open_pull_request(&mut batches, 12, "Send orders in batches", "Orders go to the warehouse 200 at a time.");
        commit(&mut batches, &repository, "size.py", later_subject);
        assert_eq!(short(&home).contains("200 at a time"), is_told);
    }
}

#[test]
fn many_pull_requests_are_counted_in_the_title() {
    let home = Home::new();
    let repository = shop(&home);
    let mut fixes = session(&home, &repository, "s", "main", "09:00");
    fixes.ask("Go");
    for (number, title) in [(1, "Charge tax"), (2, "Accept coupons"), (3, "Round totals")] {
        open_pull_request(&mut fixes, number, title, "");
    }
    assert_eq!(home.json(&["handoff", "s"])["title"], "Charge tax, and 2 more tasks");
}

#[test]
fn uncommitted_work_is_not_told_by_its_last_touch_alone() {
    for is_committed in [false, true] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        write(tax.ask("Charge tax"), &repository, "tax.py");
        tax.say("Added tax to the cart:\n- A rate for each country\n- A line on the receipt");
        tax.ask("Fix the typo").create("typo.txt", "receipt\n").say("The receipt's heading is right now.");
        if is_committed {
            repository.commit("Charge tax", at("10:00"));
        }
        let told = "Added tax to the cart:\n- A rate for each country\n";
        assert_eq!(short(&home).contains(told), !is_committed, "{}", short(&home));
        assert_eq!(home.run(&["handoff", "s"]).text().contains("A rate for each country"), !is_committed);
    }
}

#[test]
fn work_is_not_committed_because_one_of_its_files_was() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").create("a.py", "dropped_later = 1\n").create("b.py", "dropped_as_well = 2\n");
    write(&mut tax, &repository, "tax.py");
    repository.write("x.py", "x\n").write("y.py", "y\n").commit("Paint the banner", at("10:00"));
    assert_like(&home.json(&["handoff", "s"]), json!({"committed": false, "committedIn": null}));
}

#[test]
fn the_commit_that_took_in_the_last_edits_is_named() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    write(&mut tax, &repository, "round.py");
    repository.write("x.py", "x\n").write("y.py", "y\n").commit("Paint the banner", at("10:00"));
    assert_like(&home.json(&["handoff", "s"]), json!({"restCommittedIn": {"message": "Paint the banner"}}));
    assert_mentions(short(&home), &["Some of its edits went in with other work"]);
}

#[test]
fn steps_that_a_person_must_take_are_left_for_later() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    tax.say("The cart charges tax.\n\n**Required setup:**\n1. Set these:\n   - `TAX_ID`\n   - `TAX_KEY`\n2. Register the shop");
    assert_eq!(
        home.json(&["handoff", "s"])["leftForLater"],
        json!(["Set these: `TAX_ID`, `TAX_KEY`", "Register the shop"])
    );
}

#[test]
fn a_question_that_a_merge_has_answered_gives_way_to_the_plan() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "gifts"]);
    let mut planner = session(&home, &repository, "s", "gifts", "09:00");
    planner.ask("Plan it").create("plan.md", &format!("# Gift cards\n\n{PURPOSE}\n"));
    planner.say("I can build it here or in a separate session.\n\nWhich approach?");
    repository.write("gift.py", "BALANCE = 0\n").commit("Take gift cards", at("10:00"));
    merge(&repository, "gifts", 7, "Take gift cards", at("11:00"));
    assert_mentions(short(&home), &[PURPOSE]);
    assert_lacks(short(&home), &["separate session"]);
}

#[test]
fn conflicts_that_it_resolved_are_committed_by_the_persons_merge() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "rates"]);
    repository.write("tax.py", "RATE = 19\n").commit("Lower the rate", at("07:00"));
    repository.git(&["checkout", "-q", "-b", "tax", "main"]);
    repository.write("cart.py", "LINES = []\n").commit("Add the cart", at("08:00"));
    let marked = "<<<<<<< HEAD\nRATE = 20\n=======\nRATE = 19\n>>>>>>> rates\n";
    session(&home, &repository, "s", "tax", "09:00").ask("Go").edit("tax.py", marked, "RATE = 19\n").say("Resolved.");
    assert_like(&home.json(&["handoff", "s"]), json!({"committed": false}));
    repository.git_at(at("09:10"), &["merge", "-q", "--no-ff", "rates", "-m", "Merge branch 'rates'"]);
    assert_like(
        &home.json(&["handoff", "s"]),
        json!({"committed": true, "committedIn": {"message": "Merge branch 'rates'"}}),
    );
}

#[test]
fn a_local_setting_is_not_among_the_files_of_merged_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    write(tax.ask("Go").create("local.env", "MODE=trial\n"), &repository, "tax.py");
    tax.run("git commit -am 'Charge tax'", "[tax 1234abc] Charge tax", 0).say("Done.");
    repository.commit("Charge tax (#7)", at("10:00"));
    assert_mentions(short(&home), &["## Files\n\n`tax.py`\n"]);
}

#[test]
fn a_failure_that_edits_followed_is_to_be_checked_and_not_fixed() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    write(tax.run("pytest 2>&1 | tail -20", crate::failures::ASSERTION, 1), &repository, "rate.py");
    let note = short(&home);
    assert_mentions(&note, &["- Check whether the last edits fixed this: ", "- Run `pytest` again; rate.py changed"]);
    assert_lacks(&note, &["- Fix: "]);
}

#[test]
fn next_steps_that_do_not_fit_are_counted() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    let countries: Vec<String> = (1..=10).map(|number| format!("Load the rates of country {number}")).collect();
    tax.todos(&countries.iter().map(|task| (task.as_str(), "pending")).collect::<Vec<_>>());
    assert_mentions(short(&home), &["- Load the rates of country 7\n- and 3 more\n"]);
}

#[test]
fn where_only_a_terse_subject_would_tell_of_the_work_the_request_does() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tests = session(&home, &repository, "s", "main", "09:00");
    tests.ask("For every check of the till I'd like literal receipts instead of substrings");
    commit(&mut tests, &repository, "till.py", "Clearer expectations");
    assert_mentions(short(&home), &["## Goal\n\nFor every check of the till I'd like literal receipts"]);
}

#[test]
fn a_turn_that_ends_on_passing_tests_has_done_its_last_task() {
    let (good, bad) = ("The rates are loaded.", "I could not reach the ledger.");
    for (ahead, reply, is_open) in [("Commit", good, false), ("Print the rate", good, true), ("Commit", bad, true)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        tax.ask("Charge tax").todos(&[("Load the rates", "in_progress"), (ahead, "pending")]);
        write(&mut tax, &repository, "tax.py");
        tax.run("pytest", "3 passed in 0.1s", 0).say(reply);
        assert_eq!(short(&home).contains("Load the rates"), is_open);
    }
}

#[test]
fn the_command_to_run_again_loses_only_the_filters_at_its_end() {
    for (command, told) in [
        ("pytest 2>&1 | grep -E 'ok|failed' | tail -3", "pytest"),
        ("make 2>&1 | tail -3 && pytest", "make 2>&1 | tail -3 && pytest"),
        ("yes | pytest", "yes | pytest"),
    ] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        write(tax.ask("Charge tax").run(command, "3 passed in 0.1s", 0), &repository, "tax.py");
        assert_mentions(short(&home), &[&format!("- Run `{told}` again;")]);
    }
}
