//! Work that is shared with colleagues, and work that other work replaced.

use jiff::Timestamp;
use serde_json::json;

use crate::expect::*;
use crate::shop::*;
use crate::support::{DAY, Home, Repository};

fn commit_as(name: &str, repository: &Repository, file: &str, subject: &str, time: Timestamp) {
    repository.write(file, subject).git(&["add", "-A"]);
    repository.git_at(time, &["commit", "-m", subject, "--author", &format!("{name} <other@example.com>")]);
}

/// Someone makes two commits on `tax`, and the person adds one.
fn add_to_the_branch_of<'h>(name: &str, home: &'h Home) -> Repository<'h> {
    let repository = shop(home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit_as(name, &repository, "rates.py", "List the rates", at("07:00"));
    commit_as(name, &repository, "tax.py", "Charge tax", at("08:00"));
    commit(session(home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "round.py", "Round each line");
    repository
}

#[test]
fn a_colleagues_pull_request_is_help_and_not_ones_own() {
    let home = Home::new();
    merge(&add_to_the_branch_of("Other", &home), "tax", 12, "Charge tax", at("10:00"));
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nHelped with\n- #12 Charge tax\n");
    assert_mentions(note(&home, &[DAY, "--lang", "zh"]), &["协助他人\n- #12"]);
    assert_like(&work(&home)[0], json!({"state": "merged", "helped": true}));
    assert_lacks(note(&home, WEEK), &["Done", "pull request merged"]);
    assert_mentions(home.run(&["report", DAY]).text(), &["helped · merged"]);
    assert_mentions(home.run(&["report", DAY, "--format", "html"]).text(), &["Helped with"]);
}

#[test]
fn a_commit_from_another_address_is_ones_own_under_ones_full_name() {
    for (name, is_configured, is_own) in [("Dev Eloper", true, true), ("Dev Eloper", false, true), ("Dev", true, false)]
    {
        let home = Home::new();
        let repository = shop(&home);
        if is_configured {
            repository.git(&["config", "user.name", name]);
        } else {
            let author = format!("--author={name} <dev@example.com>");
            repository.git_at(at("06:00"), &["commit", "--allow-empty", "-m", "Open the shop", &author]);
        }
        commit_as(name, &repository, "rates.py", "List the rates", at("07:00"));
        session(&home, &repository, "s", "main", "09:00").ask("Go").say("Done.");
        assert_eq!(note(&home, &[DAY]).contains("List the rates"), is_own, "{name} {is_configured}");
    }
}

#[test]
fn a_colleagues_branch_is_not_ones_open_work() {
    let home = Home::new();
    add_to_the_branch_of("Other", &home);
    let week = note(&home, WEEK);
    assert_mentions(&week, &["Helped with\n- Round each line"]);
    assert_lacks(&week, &["Still open"]);
}

#[test]
fn a_touch_to_a_colleagues_work_is_told_of_a_day_and_not_of_a_week() {
    let home = Home::new();
    let repository = add_to_the_branch_of("Other", &home);
    merge(&repository, "tax", 12, "Charge tax", at("10:00"));
    commit(session(&home, &repository, "t", "main", "11:00").ask("Go"), &repository, "coupon.py", "Add coupons");
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Add coupons\n\nHelped with\n- #12 Charge tax\n");
    assert_lacks(note(&home, WEEK), &["Helped with"]);
}

#[test]
fn a_branch_is_ones_own_if_an_agent_began_it() {
    let home = Home::new();
    merge(&add_to_the_branch_of("Claude", &home), "tax", 12, "Charge tax", at("10:00"));
    assert_mentions(note(&home, &[DAY]), &["Done\n- Merged #12 Charge tax"]);
}

#[test]
fn a_branch_is_ones_own_if_one_began_it() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "s", "tax", "06:00").ask("Go"), &repository, "tax.py", "Charge tax");
    commit_as("Other", &repository, "rates.py", "List the rates", at("07:00"));
    commit_as("Other", &repository, "round.py", "Round each line", at("08:00"));
    merge(&repository, "tax", 12, "Charge tax", at("10:00"));
    assert_mentions(note(&home, &[DAY]), &["Done\n- Merged #12 Charge tax"]);
}

#[test]
fn a_colleagues_commit_with_the_same_lines_is_not_the_sessions() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["checkout", "-q", "-b", "other", "HEAD~"]);
    repository.git(&["checkout", "main", "--", "tax.py"]);
    repository.git_at(at("10:00"), &["commit", "-m", "Start on tax", "--author", "Other <other@example.com>"]);
    assert_like(&project(&home), json!({"commits": [{"message": "Charge tax"}], "otherCommits": 1}));
}

#[test]
fn a_pull_request_that_a_commit_supersedes_is_no_longer_open() {
    for (body, is_open) in
        [("Supersedes the first try\n(#12), which was slow.", false), ("Replaces #12", false), ("See #12.", true)]
    {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "file"]);
        let mut first = session(&home, &repository, "s", "file", "09:00");
        commit(first.ask("Go"), &repository, "coupon.py", "Keep coupons in a file");
        first.run("gh pr create --title 'Keep coupons in a file'", "https://example.com/acme/shop/pull/12", 0);
        repository.git(&["checkout", "-q", "main"]);
        repository.write("table.py", "TABLE = []\n").commit(&format!("Add a table of offers\n\n{body}"), at("11:00"));
        assert_eq!(note(&home, WEEK).contains("Still open\n- #12"), is_open, "{body}");
        assert_eq!(home.run(&["report", DAY]).text().contains("replaced"), !is_open);
    }
}

#[test]
fn a_commit_that_was_moved_to_another_branch_is_told_only_there() {
    let home = Home::new();
    let repository = shop(&home);
    let mut scratch = session(&home, &repository, "s", "scratch", "09:00");
    scratch.ask("Go").run("git commit -am 'Cache the total of a cart'", "", 0);
    repository.git(&["checkout", "-q", "-b", "speed"]);
    repository.write("cart.py", "CACHE = {}\n").commit("Cache the total of a cart", at("10:00"));
    merge(&repository, "speed", 12, "Speed up the cart", at("11:00"));
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Merged #12 Speed up the cart\n");
}

#[test]
fn a_branch_stays_the_colleagues_however_much_one_adds() {
    let home = Home::new();
    let repository = add_to_the_branch_of("Other", &home);
    for (file, time) in [("a.py", "10:00"), ("b.py", "10:10"), ("c.py", "10:20")] {
        repository.write(file, "x\n").commit("Cover one more country", at(time));
    }
    assert_like(&work(&home)[0], json!({"helped": true}));
}

#[test]
fn one_commit_that_looks_like_a_sessions_does_not_make_a_colleagues_work_ones_own() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit_as("Other", &repository, "rates.py", "List the rates", at("07:00"));
    session(&home, &repository, "s", "main", "09:00").ask("Go").create("version.py", "Release the rates");
    commit_as("Other", &repository, "version.py", "Release the rates", at("09:30"));
    merge(&repository, "tax", 12, "Charge tax", at("10:00"));
    assert_like(&work(&home)[0], json!({"pullRequest": {"number": 12}, "helped": true}));
}

#[test]
fn ones_own_branch_that_was_caught_up_and_talked_over_is_ones_own_work() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "charge-tax"]);
    repository.write("tax.py", "TAX = 1\n").commit("Charge tax", at("09:00") - jiff::SignedDuration::from_hours(48));
    repository.git(&["checkout", "-q", "main"]);
    repository.write("banner.py", "ON = 1\n").commit("Show a banner", at("08:00"));
    repository.git(&["checkout", "-q", "charge-tax"]);
    repository.git_at(at("08:30"), &["merge", "-q", "main", "-m", "Merge branch 'main' into charge-tax"]);
    session(&home, &repository, "s", "charge-tax", "09:00")
        .ask("Go through the review's comments")
        .say("Two are open.");
    assert_mentions(note(&home, &[DAY]), &["Worked on `charge-tax`"]);
}
