//! Where a handoff says that the work is: on which branch, in which pull request and in which repository.

use serde_json::json;

use crate::expect::*;
use crate::handoff_note::{open_pull_request, short};
use crate::shop::*;
use crate::support::Home;

#[test]
fn a_commit_that_its_branchs_squash_does_not_list_is_not_merged() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    repository.write("rates.py", "RATES = {}\n").commit("List the rates", at("08:00"));
    repository.write("cents.py", "CENTS = 100\n").commit("Round to cents", at("08:30"));
    commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "cache.py", "Cache the rates");
    repository.git(&["checkout", "-q", "main"]);
    repository
        .write("tax.py", "TAX = 1\n")
        .commit("Charge tax (#7)\n\n* List the rates\n\n* Round to cents", at("12:00"));
    assert_mentions(short(&home), &["This clone shows no merge of `tax`."]);
    assert_lacks(short(&home), &["#7"]);
}

#[test]
fn a_commit_on_two_open_branches_is_on_the_sessions_own() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["checkout", "-q", "-b", "trial"]);
    repository.write("trial.py", "TRIAL = 1\n").commit("Try a flat rate", at("10:00"));
    repository.git(&["checkout", "-q", "tax"]);
    repository.write("cents.py", "CENTS = 100\n").commit("Round to cents", at("11:00"));
    assert_eq!(home.json(&["handoff", "s"])["unmergedBranch"], "tax");
}

#[test]
fn work_from_any_trunk_is_handed_over_on_the_branch_that_it_got_later() {
    for trunk in ["main", "develop"] {
        let home = Home::new();
        let repository = shop(&home);
        write(session(&home, &repository, "s", trunk, "09:00").ask("Charge tax"), &repository, "tax.py");
        repository.git(&["checkout", "-q", "-b", "tax"]);
        repository.commit("Charge tax", at("10:00"));
        assert_mentions(short(&home), &["shop · tax · claude"]);
    }
}

#[test]
fn each_pull_request_that_it_opened_is_said_to_be_merged_or_not() {
    let home = Home::new();
    let repository = shop(&home);
    let mut fixes = session(&home, &repository, "s", "main", "09:00");
    fixes.ask("Go");
    for (number, branch) in [(1, "tax"), (2, "coupons"), (3, "postage")] {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        fixes.common["gitBranch"] = json!(branch);
        commit(&mut fixes, &repository, &format!("{branch}.py"), &format!("Add {branch}"));
        open_pull_request(&mut fixes, number, &format!("Add {branch}"), "");
    }
    merge(&repository, "tax", 1, "Add tax", at("10:00"));
    assert_mentions(short(&home), &["Merged: #1. This clone shows no merge of #2."]);
    assert_eq!(
        home.json(&["handoff", "s"])["otherPullRequests"],
        json!([{"number": 1, "merged": true}, {"number": 2, "merged": false}])
    );
    merge(&repository, "postage", 3, "Add postage", at("11:00"));
    assert_mentions(short(&home), &["Merged: #1, #3."]);
}

#[test]
fn a_commit_in_another_repository_is_told_apart() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").run("cd /code/till && git commit -am 'Print the tax on receipts'", "", 0);
    tax.run("cd /tmp/trial && git commit -m 'Seed the trial'", "", 0).say("Done.");
    let note = short(&home);
    assert_mentions(&note, &["## Elsewhere\n\n- `till`: Print the tax on receipts\n\n"]);
    assert_lacks(&note, &["## Delivered", "Seed the trial"]);
    assert_eq!(
        home.json(&["handoff", "s"])["commitsElsewhere"],
        json!([{"repository": "till", "message": "Print the tax on receipts"}])
    );
}

#[test]
fn the_largest_files_are_named_although_only_its_branch_has_them() {
    let home = Home::new();
    let repository = shop(&home);
    let old_files = ["a.py", "b.py", "c.py", "d.py"];
    old_files.iter().fold(&repository, |repository, file| repository.write(file, "")).commit("Lay out", at("08:00"));
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    let rates = "rate_of_a_country = 19\n".repeat(40);
    tax.ask("Go").create("rates.py", &rates);
    repository.write("rates.py", &rates);
    old_files.iter().for_each(|file| write(&mut tax, &repository, file));
    repository.commit("Charge tax", at("10:00"));
    repository.git(&["checkout", "-q", "main"]);
    assert_mentions(short(&home), &["## Files\n\n`rates.py`, "]);
    assert_like(&home.json(&["handoff", "s"])["files"][0], json!({"path": "rates.py", "state": "committed"}));
}

#[test]
fn a_question_is_not_called_after_the_branch_that_was_left_checked_out() {
    let home = Home::new();
    let question = "I am having trouble when a customer who has an old coupon and lives abroad pays with a gift card, \
        because the total is then a cent short of what the bank was asked for";
    session(&home, &shop(&home), "s", "print-paper-receipts", "09:00").ask(question).say("It is the rounding.");
    assert_mentions(short(&home), &["# Handoff: I am having trouble when a customer"]);
}

#[test]
fn later_commits_are_named_if_they_are_on_its_branch() {
    for (is_merged, followed) in [(true, &["Round the tax"][..]), (false, &["Round the tax", "Print receipts"][..])] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
        repository.write("tax.py", "ROUNDED = True\n").commit("Round the tax", at("10:00"));
        repository.write("receipt.py", "PRINTED = True\n").commit("Print receipts", at("11:00"));
        if is_merged {
            merge(&repository, "tax", 7, "Charge tax", at("12:00"));
        }
        repository.git(&["checkout", "-q", "main"]);
        repository.write("tax.py", "EXEMPT = []\n").commit("Exempt books", at("13:00"));
        let later: Vec<_> = followed.iter().map(|subject| json!({"message": subject})).collect();
        assert_like(&home.json(&["handoff", "s"]), json!({"followedBy": later}));
        assert_mentions(short(&home), &["## Followed by", "Round the tax"]);
        assert_lacks(short(&home), &["Exempt books", "Later commits"]);
    }
}

#[test]
fn a_review_that_was_asked_for_again_keeps_its_finding_and_names_the_commit_after_it() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    repository.write("tax.py", "RATE = 20\n").commit("Charge tax", at("08:00"));
    let mut review = session(&home, &repository, "s", "tax", "09:00");
    review.ask("Review this branch").say("The rate is applied twice to gift cards.");
    repository.write("tax.py", "RATE = 19\n").commit("Address the review", at("09:30"));
    review.at("2026-03-10T10:00:00Z").ask("Review it again");
    assert_mentions(
        short(&home),
        &["The rate is applied twice to gift cards.", "## Followed by", "Address the review"],
    );
}

#[test]
fn the_squash_of_its_only_commit_is_found_under_another_title() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    write(tax.ask("Go"), &repository, "tax.py");
    tax.run("git commit -am 'Charge tax on each line'", "[tax 1234abc] Charge tax on each line", 0).say("Done.");
    repository.commit("Charge tax (#7)\n\nCharge tax on each line", at("10:00"));
    assert_mentions(short(&home), &["#7 Charge tax", "committed and merged"]);
}

#[test]
fn the_next_commit_to_its_files_follows_a_session_whose_changes_left_no_lines() {
    for (file, time, is_named) in [("tax.py", "09:10", true), ("banner.py", "09:10", false), ("tax.py", "12:00", false)]
    {
        let home = Home::new();
        let repository = shop(&home);
        let mut rename = session(&home, &repository, "s", "main", "09:00");
        rename.ask("Go").run("sed -i s/vat/tax/ tax.py", "", 0).say("It is renamed.");
        repository.write(file, "tax = 19\n").commit("Rename the rate", at(time));
        let followed_by = is_named.then(|| json!([{"message": "Rename the rate"}]));
        assert_like(&home.json(&["handoff", "s"]), json!({"commits": [], "followedBy": followed_by}));
    }
}

#[test]
fn work_that_went_in_with_another_branch_does_not_claim_its_pull_request() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "checkout"]);
    repository.write("till.py", "TILL = 1\n").commit("Open the till", at("08:00"));
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["branch", "-M", "tax", "checkout"]);
    merge(&repository, "checkout", 7, "Rework the checkout", at("12:00"));
    assert_eq!(home.json(&["handoff", "s"])["mergedWithBranch"], "checkout");
    assert_mentions(short(&home), &["Went in with #7 Rework the checkout"]);
}

#[test]
fn a_question_on_a_branch_that_was_merged_before_is_not_about_its_pull_request() {
    for (time, pull_request) in [("09:00", json!(7)), ("13:00", json!(null))] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        repository.write("tax.py", "TAX = 1\n").commit("Charge tax", at("08:00"));
        merge(&repository, "tax", 7, "Charge tax", at("12:00"));
        session(&home, &repository, "s", "tax", time).ask("How is postage charged?").say("By weight.");
        assert_eq!(home.json(&["handoff", "s"])["pullRequest"], pull_request);
    }
}

#[test]
fn a_pull_request_of_mostly_earlier_work_does_not_sum_the_session_up() {
    for (earlier, is_its_own) in [(1, true), (3, false)] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        for number in 0..earlier {
            repository.write("rates.py", &code("rate", number + 1)).commit(&format!("List rate {number}"), at("08:00"));
        }
        let mut tax = session(&home, &repository, "s", "tax", "09:00");
        commit(tax.ask("Go"), &repository, "cents.py", "Round the tax to cents");
        let opening = "gh pr create --title 'Charge tax by country' --body 'Each country now has its own rate of tax.'";
        tax.run(opening, "https://example.com/acme/shop/pull/7\n", 0).say("It is open.");
        assert_eq!(short(&home).contains("Each country now has"), is_its_own);
        assert_eq!(short(&home).contains("Work on #7 Charge tax by country"), !is_its_own);
    }
}

#[test]
fn a_squash_is_not_delivered_beside_the_commits_that_it_lists() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Round the tax");
    repository.git(&["checkout", "-q", "main"]);
    repository.git(&["checkout", "-q", "tax", "--", "tax.py"]);
    repository.commit("Charge tax (#7)\n\n* List the rates\n\n* Round the tax", at("09:10"));
    commit(tax.at(&format!("{}T09:20:00Z", crate::support::DAY)), &repository, "banner.py", "Show a banner");
    assert_lacks(home.json(&["handoff", "s"])["commits"].to_string(), &["Charge tax"]);
}
