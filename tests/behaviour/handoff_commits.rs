//! Which commits a handoff gives as the session's, and what it says became of them.

use serde_json::json;

use crate::expect::*;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::{Home, Repository};

#[test]
fn a_commit_by_hand_is_the_sessions_unless_it_only_swept_its_edits_up() {
    for (other_files, commits) in [(&[][..], 1), (&["shipping.py", "fees.py"][..], 0)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut coupons = session(&home, &repository, "s", "main", "09:00");
        write(coupons.ask("Add coupons"), &repository, "coupon.py");
        coupons.say("The cart takes coupons.");
        for file in other_files {
            repository.write(file, "fee = 5\n");
        }
        repository.commit("Rework the prices", at("10:00"));
        let handoff = home.json(&["handoff", "s"]);
        assert_eq!(handoff["commits"].as_array().unwrap().len(), commits);
        assert_eq!(handoff["title"], if commits == 1 { "Rework the prices" } else { "Add coupons" });
        assert_eq!(handoff["committed"], true);
    }
}

#[test]
fn a_commit_of_the_remaining_edits_is_found_hours_after_some_were_swept_up() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "cart.py");
    coupons.create("coupon.py", "DISCOUNT_BY_CODE = {}\n").say("The cart takes coupons.");
    repository.write("shipping.py", "fee = 5\n").write("fees.py", "fee = 5\n").commit("Rework the prices", at("10:00"));
    repository.write("coupon.py", "DISCOUNT_BY_CODE = {}\n").commit("Look discounts up", at("13:00"));
    assert_like(
        &home.json(&["handoff", "s"]),
        json!({"commits": [{"message": "Look discounts up"}], "committedIn": null}),
    );
}

#[test]
fn a_leftover_commit_and_a_scratch_note_are_not_the_sessions_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    let printed = repository.write("a.py", "a\n").write("b.py", "b\n").commit("Restyle the banners", at("09:00"));
    coupons.ask("Commit what is there").run("git commit -am 'Restyle the banners'", &printed, 0).say("Done.");
    coupons.ask("Go on").create("thoughts.md", "What a coupon needs\n");
    commit(&mut coupons, &repository, "coupon.py", "Add coupons");
    let short = short(&home);
    assert_mentions(&short, &["# Handoff: Add coupons", "## Files\n\n`coupon.py`\n"]);
}

#[test]
fn a_colleagues_commit_with_the_same_line_is_not_delivered() {
    let home = Home::new();
    let repository = shop(&home);
    let mut release = session(&home, &repository, "s", "main", "09:00");
    release.ask("Release").create("version.py", "VERSION = '1.4.0'\n");
    repository.write("version.py", "VERSION = '1.4.0'\n").git(&["add", "-A"]);
    repository.git_at(at("09:30"), &["commit", "-m", "Release the banners", "--author", "Other <other@example.com>"]);
    commit(release.at("2026-03-10T10:00:00Z"), &repository, "coupon.py", "Add coupons");
    assert_like(&home.json(&["handoff", "s"]), json!({"commits": [{"message": "Add coupons"}]}));
}

#[test]
fn of_commits_that_a_squash_took_the_one_that_named_the_pull_request_names_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "coupons", "09:00");
    coupons.ask("Go").run("git commit -m 'Drop the coupon idea'", "[coupons 1234abc] Drop the coupon idea", 0);
    coupons.run("git commit --amend -m 'Accept coupon codes'", "[coupons 5678abc] Accept coupon codes", 0).say("Done.");
    repository.commit("Accept coupon codes (#7)", at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["title"], "Accept coupon codes");
}

fn commit_on_two_branches(home: &Home, repository: &Repository) {
    let mut both = session(home, repository, "s", "main", "09:00");
    both.ask("Go");
    for (branch, subject) in [("tax", "Charge tax"), ("coupons", "Accept coupons")] {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        commit(&mut both, repository, &format!("{branch}.py"), subject);
    }
}

#[test]
fn commits_that_went_into_several_pull_requests_each_name_their_own() {
    let home = Home::new();
    let repository = shop(&home);
    commit_on_two_branches(&home, &repository);
    merge(&repository, "tax", 1, "Tax", at("10:00"));
    merge(&repository, "coupons", 2, "Coupons", at("11:00"));
    assert_mentions(short(&home), &["` Charge tax (#1)\n", "` Accept coupons (#2)\n"]);
    assert_lacks(short(&home), &["#2 Coupons"]);
}

#[test]
fn a_commit_of_another_session_only_swept_the_edits_up() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Add coupons"), &repository, "coupon.py");
    let mut other = session(&home, &repository, "other", "main", "10:00");
    let printed = repository.commit("Show a holiday banner", other.clock.0 + jiff::SignedDuration::from_secs(30));
    other.ask("Commit my banner").run("git commit -am 'Show a holiday banner'", &printed, 0);
    let wanted = json!({"title": "Add coupons", "commits": [], "committedIn": {"message": "Show a holiday banner"}});
    assert_like(&home.json(&["handoff", "s"]), wanted);
}

#[test]
fn a_subject_that_was_amended_away_is_not_delivered() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    coupons.ask("Go").run("git commit -am 'Drop coupons'", "", 0).run("git commit --amend -m 'Repair coupons'", "", 0);
    assert_eq!(home.json(&["handoff", "s"])["delivered"], "Repair coupons");
}

#[test]
fn each_of_several_commits_is_told_by_the_opening_of_its_own_message() {
    let home = Home::new();
    let repository = shop(&home);
    let mut both = session(&home, &repository, "s", "main", "09:00");
    both.ask("Go");
    commit(&mut both, &repository, "tax.py", "Charge tax\n\nEach line gets the rate of its country.\n\nMore follows.");
    commit(&mut both, &repository, "coupon.py", "Accept coupons\n\nA coupon lowers the total before shipping.");
    assert_mentions(
        short(&home),
        &["` Charge tax\n  - Each line gets the rate of its country.\n", "  - A coupon lowers"],
    );
    assert_lacks(short(&home), &["## Summary", "More follows"]);
    assert_mentions(home.run(&["handoff", "s"]).text(), &["Each line gets the rate", "A coupon lowers"]);
}

#[test]
fn a_commit_that_only_answers_a_review_is_told_by_its_list() {
    let home = Home::new();
    let repository = shop(&home);
    let mut both = session(&home, &repository, "s", "main", "09:00");
    both.ask("Go");
    commit(&mut both, &repository, "tax.py", "Charge tax\n\nEach line gets the rate of its country.");
    commit(&mut both, &repository, "rate.py", "Address the review\n\n- Round each line\n- Refuse a negative rate");
    assert_mentions(short(&home), &["` Address the review\n  - Round each line\n  - Refuse a negative rate\n"]);
}

#[test]
fn the_messages_that_a_squash_lists_are_no_summary() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Add coupons"), &repository, "coupon.py");
    repository.commit("Add coupons (#3)\n\n* Store coupons in a file\n\n* Store coupons in a table", at("10:00"));
    assert_mentions(short(&home), &["` Add coupons (#3)"]);
    assert_lacks(short(&home), &["Store coupons"]);
}

#[test]
fn a_commit_is_named_with_its_branch_until_it_is_merged_and_then_by_the_merged_copy() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    assert_mentions(short(&home), &["This clone shows no merge of `tax`"]);
    let original = home.json(&["handoff", "s"])["commits"][0]["hash"].take();

    repository.git(&["checkout", "-q", "-b", "experiment", "main"]);
    repository.git_at(at("09:30"), &["cherry-pick", "tax"]);
    merge(&repository, "tax", 1, "Tax", at("10:00"));
    let handoff = home.json(&["handoff", "s"]);
    assert_eq!((&handoff["commits"][0]["hash"], handoff.get("unmergedBranch")), (&original, None));
}

#[test]
fn a_commit_that_git_no_longer_has_is_not_said_to_be_merged() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    tax.create("cents.py", "step = 0.01\n").run("git commit -am 'Round to cents'", "[tax 1a2b3c4] Round to cents", 0);
    merge(&repository, "tax", 1, "Tax", at("10:00"));
    assert_mentions(short(&home), &["## Not in clone\n\n- Round to cents\n"]);
    assert_lacks(short(&home), &["committed and merged"]);
}

#[test]
fn another_sessions_commit_is_not_added_to_the_sessions_own() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Charge tax, and round the totals"), &repository, "tax.py", "Charge tax");
    write(&mut tax, &repository, "round.py");
    let mut other = session(&home, &repository, "other", "main", "10:00");
    let printed = repository.commit("Round the totals", other.clock.0 + jiff::SignedDuration::from_secs(30));
    other.ask("Commit").run("git commit -am 'Round the totals'", &printed, 0);
    assert_like(&home.json(&["handoff", "s"]), json!({"committed": true, "commits": [{"message": "Charge tax"}]}));
}

#[test]
fn work_on_two_branches_is_not_merged_while_one_is_open() {
    let home = Home::new();
    let repository = shop(&home);
    commit_on_two_branches(&home, &repository);
    merge(&repository, "coupons", 2, "Coupons", at("11:00"));
    assert_eq!(home.json(&["handoff", "s"])["unmergedBranch"], "tax");
    assert_lacks(short(&home), &["committed and merged"]);
}

#[test]
fn a_commit_with_an_older_date_is_not_lost() {
    let home = Home::new();
    let repository = shop(&home);
    repository.write("rates.py", "RATES = {}\n").commit("List the rates", at("03:00"));
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").run("git commit --amend -m 'List the rates'", "[main 1a2b3c4] List the rates", 0);
    commit(&mut tax, &repository, "tax.py", "Charge tax");
    assert_like(&home.json(&["handoff", "s"]), json!({"lostCommits": null}));
}

#[test]
fn a_look_at_another_branch_does_not_merge_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "banner"]);
    repository.write("banner.py", "COLOUR = 1\n").commit("Paint the banner", at("08:00"));
    repository.git(&["checkout", "-q", "-b", "tax", "main"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    tax.common["gitBranch"] = json!("banner");
    tax.ask("What is on this branch?").say("A new banner.");
    merge(&repository, "banner", 7, "Paint the banner", at("10:00"));
    let wanted = json!({"session": {"branch": "tax"}, "unmergedBranch": "tax", "pullRequest": null});
    assert_like(&home.json(&["handoff", "s"]), wanted);
}

#[test]
fn lines_that_the_session_itself_rewrote_do_not_count_against_it() {
    let home = Home::new();
    let repository = shop(&home);
    let (first, second) =
        ("rates = open_the_file()\nrate = rates.look_up()\nrates.close_it()\n", "rate = RATES[country]\n");
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").create("tax.py", first).edit("tax.py", first, second);
    repository.write("tax.py", second).commit("Charge tax", at("10:00"));
    assert_like(&home.json(&["handoff", "s"]), json!({"committed": true, "commits": [{"message": "Charge tax"}]}));
}

#[test]
fn a_subject_that_ends_in_an_issues_number_is_no_squash() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "empty-cart"]);
    let mut cart = session(&home, &repository, "s", "empty-cart", "09:00");
    commit(cart.ask("Go"), &repository, "cart.py", "Allow an empty cart (#3)");
    crate::handoff_note::open_pull_request(&mut cart, 7, "Allow an empty cart", "It costs nothing.");
    assert_mentions(short(&home), &[&format!("`{}` Allow an empty cart (#3)", &repository.head()[..7])]);
}

#[test]
fn a_file_that_went_into_another_commit_is_still_the_sessions_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "rate.py");
    repository.write("fees.py", "fee = 5\n").write("post.py", "fee = 5\n").commit("Rework the postage", at("09:05"));
    let swept = repository.head()[..7].to_owned();
    commit(tax.at("2026-03-10T09:10:00Z"), &repository, "tax.py", "Charge tax");
    assert_mentions(short(&home), &[&format!("Some of its edits went in with other work, in `{swept}`."), "`rate.py`"]);
}

#[test]
fn later_edits_that_went_into_other_work_are_told_although_the_very_last_did_not() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    tax.ask("Round it").edit("tax.py", "def first_line_of():", "def rounded_to_cents():");
    tax.create("notes.txt", "Ask about the rounding of refunds\n");
    repository.write("tax.py", "def rounded_to_cents():\n").write("fees.py", "fee = 5\n").write("post.py", "fee = 5\n");
    repository.commit("Rework the postage", at("12:00"));
    assert_eq!(home.json(&["handoff", "s"])["restCommittedIn"]["message"], "Rework the postage");
}

#[test]
fn a_commit_by_hand_under_another_name_with_the_same_address_is_the_sessions() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    write(&mut tax, &repository, "round.py");
    let address = repository.git(&["log", "-1", "--format=%ae"]);
    repository.git(&["add", "-A"]);
    repository
        .git_at(at("10:00"), &["commit", "-qm", "Round it", &format!("--author=dev-at-home <{}>", address.trim())]);
    assert_eq!(home.json(&["handoff", "s"])["commits"][1]["message"], "Round it");
}

#[test]
fn a_subject_that_a_tool_made_up_is_not_listed_beside_a_reply() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    tax.say("Added a rate for each country to the cart.");
    repository.commit("Completed a task (toolu_01AB)", at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["commits"][0]["message"], "Completed a task (toolu_01AB)");
    assert_lacks(short(&home), &["toolu"]);
}

#[test]
fn a_long_list_of_commits_keeps_the_one_that_names_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go");
    for step in 0..16 {
        let subject = if step == 11 { "Charge tax".to_owned() } else { format!("Exempt product{step}") };
        if step == 11 {
            write(&mut tax, &repository, "rate.py");
        }
        commit(&mut tax, &repository, &format!("part{step}.py"), &subject);
    }
    assert_mentions(short(&home), &["# Handoff: Charge tax\n", "` Charge tax\n", "more\n"]);
}

#[test]
fn a_commit_that_was_reworded_is_not_lost() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "rates.py", "List the rates");
    write(&mut tax, &repository, "tax.py");
    repository.commit("Charge tax on each order line", tax.clock.0 + jiff::SignedDuration::from_secs(15));
    tax.run("git commit -am 'Charge tax on each basket line'", "[main 1234abc] Charge tax on each basket line", 0);
    assert_like(&home.json(&["handoff", "s"]), json!({"commits": [{}, {}], "lostCommits": null}));
}

#[test]
fn a_squash_of_which_it_edited_little_is_not_its_work() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Note how gift cards expire"), &repository, "gift.py");
    for number in 0..6 {
        repository.write(&format!("other_{number}.py"), "fee = 5\n");
    }
    repository.commit("Expire gift cards (#7)", at("10:00"));
    assert_like(
        &home.json(&["handoff", "s"]),
        json!({"commits": [], "committedIn": {"message": "Expire gift cards (#7)"}}),
    );
}

#[test]
fn the_message_of_the_commit_that_names_the_work_gives_way_last() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go");
    let list = |count: usize| (0..count).map(|number| format!("\n- Cover country number {number}")).collect::<String>();
    for (file, time, message) in [
        (
            "tax.py",
            "10:00",
            format!("feat: charge tax\n\nSplit the rates into one table for each country:\n{}", list(7)),
        ),
        ("test_north.py", "10:01", format!("test: cover the north\n{}", list(5))),
        ("test_south.py", "10:02", format!("test: cover the south\n{}", list(5))),
    ] {
        write(&mut tax, &repository, file);
        repository.commit(&message, at(time));
    }
    assert_mentions(short(&home), &["feat: charge tax\n  - Split the rates into one table for each country.\n"]);
}
