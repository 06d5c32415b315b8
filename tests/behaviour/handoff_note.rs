//! A handoff as a note for a person: what it calls the work, and which words tell of it.

use serde_json::json;

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::shop::*;
use crate::support::{Claude, Home};

fn short(home: &Home) -> String {
    home.run(&["handoff", "s", "--format", "markdown"]).text()
}

fn open_pull_request(session: &mut Claude, number: u32, title: &str, body: &str) {
    let command = format!("gh pr create --title '{title}' --body \"$(cat <<'EOF'\n{body}\nEOF\n)\"");
    session.run(&command, &format!("https://example.com/acme/shop/pull/{number}"), 0);
}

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
fn a_handoff_tells_of_the_work_and_not_of_a_question_on_the_side() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.say("All tests pass. A coupon now lowers the total.\n\nShall I add expiry dates?");
    coupons.ask("Is my editor's config touched?").say("No, that stays as it was.");
    let short = short(&home);
    assert!(
        short.contains("## Summary\n\nA coupon now lowers the total.\n\n## ") && !short.contains("stays"),
        "{short}"
    );
    assert_eq!(home.json(&["handoff", "s"])["leftOff"], "No, that stays as it was.");
}

#[test]
fn a_commits_message_tells_of_the_work_before_a_reply_does() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("can you do the coupon thing we talked about"), &repository, "coupon.py");
    coupons.say("I wrote the module that you wanted, with one function.");
    let message =
        "Add coupons\n\nA coupon lowers the total before\nVAT is charged.\n\nSigned-off-by: Dev <dev@example.com>";
    repository.commit(message, at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["description"], "A coupon lowers the total before VAT is charged.");
    let short = short(&home);
    assert_mentions(&short, &["## Summary\n\nA coupon lowers", "## Status\n\nIts changes are committed.\n"]);
    assert!(!short.contains("## Goal") && !short.contains("## Left off"), "{short}");
}

#[test]
fn a_pull_request_is_told_by_its_first_section_and_by_whether_it_was_merged() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "gift-cards"]);
    let mut cards = session(&home, &repository, "s", "gift-cards", "09:00");
    commit(cards.ask("Go"), &repository, "card.py", "Redeem a balance");
    open_pull_request(
        &mut cards,
        7,
        "Sell gift cards",
        "## Summary\nA card pays for part of an order.\n\n## Test plan\n- Buy one",
    );
    cards.say("Opened.");
    assert_eq!(home.json(&["handoff", "s"])["description"], "A card pays for part of an order.");
    assert_mentions(short(&home), &["# Handoff: Sell gift cards", "This clone shows no merge"]);
    merge(&repository, "gift-cards", 7, "Sell gift cards", at("10:00"));
    assert_mentions(short(&home), &["Its changes are committed and merged."]);
}

#[test]
fn a_session_with_two_tasks_is_called_after_both_and_described_by_neither() {
    let home = Home::new();
    let repository = shop(&home);
    let mut both = session(&home, &repository, "s", "gift-cards", "09:00");
    open_pull_request(both.ask("Go"), 7, "Sell gift cards", "A card pays for part of an order.");
    both.run("git checkout -b print-receipts", "", 0).say("Switched.");
    let handoff = home.json(&["handoff", "s"]);
    assert_eq!(handoff["title"], "Sell gift cards; Print receipts");
    assert!(handoff.get("description").is_none(), "{handoff}");
}

#[test]
fn committed_work_is_not_finished_while_its_tests_fail() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.run("pytest", ASSERTION, 1).say("The rounding test was broken before coupons came.");
    assert_eq!(home.json(&["handoff", "s"])["finished"], false);
    assert_mentions(short(&home), &["## Left off\n\nThe rounding test was broken"]);
}

#[test]
fn a_record_that_ends_after_a_command_says_that_it_succeeded() {
    let home = Home::new();
    let repository = shop(&home);
    let mut rebase = session(&home, &repository, "s", "main", "09:00");
    rebase.ask("Finish the rebase").respond(json!({"type": "text", "text": "Two files conflict."}), "tool_use");
    rebase.run("git rebase --continue", "", 0);
    assert_mentions(short(&home), &["after `git rebase --continue` succeeded.\n"]);
}

#[test]
fn a_request_to_commit_that_was_cut_off_is_finished_by_a_commit_by_hand() {
    for (request, is_finished) in [("commit this", true), ("Now let coupons expire after thirty days", false)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut coupons = session(&home, &repository, "s", "main", "09:00");
        write(coupons.ask("Add coupons"), &repository, "coupon.py");
        coupons.say("The cart takes coupons.").ask(request).run("git diff", "", 0);
        repository.commit("Add coupons", at("10:00"));
        assert_eq!(home.json(&["handoff", "s"])["finished"], is_finished, "{request}");
    }
}

#[test]
fn a_session_that_only_edited_says_that_it_made_no_commit() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Add coupons"), &repository, "coupon.py");
    assert_mentions(short(&home), &["The session itself made no commit."]);
}

#[test]
fn edits_that_were_swept_up_name_their_commit_and_a_chat_gives_no_title() {
    let home = Home::new();
    let repository = shop(&home);
    let mut totals = session(&home, &repository, "s", "main", "09:00");
    write(totals.ask("I get a wrong total when the cart is empty"), &repository, "total.py");
    totals.say("An empty cart now costs nothing at the till. The file is still untracked.");
    repository.write("shipping.py", "fee = 5\n").write("fees.py", "fee = 5\n").commit("Rework the prices", at("10:00"));
    let short = short(&home);
    let swept = format!("committed with other work, in `{}`.", &repository.head()[..7]);
    assert_mentions(&short, &["total.py\n", "## Summary\n\nAn empty cart now costs nothing at the till.\n", &swept]);
    assert!(!short.contains("# Handoff: I get") && !short.contains("Later commits"), "{short}");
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
fn a_pull_request_that_opens_with_the_problem_is_told_by_its_fix() {
    let home = Home::new();
    let repository = shop(&home);
    let body = "## Problem\nThe till crashes on an empty cart.\n\n## Fix\nAn empty \\`Cart\\` now costs nothing.";
    open_pull_request(
        session(&home, &repository, "s", "empty-cart", "09:00").ask("Go"),
        7,
        "Allow an empty cart",
        body,
    );
    assert_eq!(home.json(&["handoff", "s"])["description"], "An empty `Cart` now costs nothing.");
}

#[test]
fn a_request_that_got_no_answer_is_told_although_the_branch_was_merged() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "coupons"]);
    let mut coupons = session(&home, &repository, "s", "coupons", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.say("The cart takes coupons.").ask("The browser suite still fails at the checkout");
    merge(&repository, "coupons", 7, "Add coupons", at("12:00"));
    assert_mentions(short(&home), &["The browser suite still fails", "ends at the last request, with no answer."]);
}

#[test]
fn a_push_that_failed_is_told_even_when_the_commit_was_pushed_later() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.run("git push", "fatal: Could not read from remote repository.", 128).say("The push failed.");
    repository.git(&["remote", "add", "origin", "https://example.com/acme/shop"]);
    repository.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    assert_like(&home.json(&["handoff", "s"]), json!({"pushedSince": true, "nextSteps": []}));
    assert_mentions(short(&home), &["Its own push failed; a remote has the commits now."]);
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

#[test]
fn what_the_agent_listed_as_still_open_is_handed_over() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.say(
        "Added coupons.\n\n**Still open:**\n- Expired coupons are accepted. It is rare.\n- Run the tests\n\nThanks!",
    );
    assert_eq!(home.json(&["handoff", "s"])["leftForLater"], json!(["Expired coupons are accepted."]));
    assert_mentions(short(&home), &["## Left for later\n\n- Expired coupons are accepted.\n"]);
    commit(coupons.ask("Refuse them"), &repository, "expiry.py", "Refuse expired coupons");
    assert_eq!(home.json(&["handoff", "s"])["leftForLater"], json!(null));
}

#[test]
fn commits_that_went_into_several_pull_requests_each_name_their_own() {
    let home = Home::new();
    let repository = shop(&home);
    let mut both = session(&home, &repository, "s", "main", "09:00");
    both.ask("Go");
    for (branch, subject) in [("tax", "Charge tax"), ("coupons", "Accept coupons")] {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        commit(&mut both, &repository, &format!("{branch}.py"), subject);
    }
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
fn a_summary_starts_at_the_change_and_keeps_routes_and_sentences_whole() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Add coupons"), &repository, "coupon.py", "Add coupons");
    coupons.say("The import resolves on my side.\n\nAdded DELETE /api/coupons/:id for shop owners.");
    assert_eq!(home.json(&["handoff", "s"])["description"], "Added DELETE /api/coupons/:id for shop owners.");
}

#[test]
fn the_short_form_keeps_no_decision_that_was_picked_from_the_agents_talk() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    coupons.say("I decided to store coupons in a table instead of a file, because several servers share them.");
    assert_lacks(short(&home), &["## Decisions"]);
    assert_mentions(home.run(&["handoff", "s", "--format", "markdown", "--full"]).text(), &["## Decisions"]);
}

#[test]
fn tests_that_were_only_built_have_not_passed() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "s", "main", "09:00").ask("Go").run("cargo test --no-run", "Finished", 0);
    assert_eq!(home.json(&["handoff", "s"])["tests"], json!(null));
}

#[test]
fn a_line_that_failed_before_its_tests_is_shown_whole() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    coupons.ask("Go").run("ruff check . && pytest 2>&1 | tail", ASSERTION, 1).say("It fails.");
    assert_mentions(short(&home), &["`ruff check . && pytest` failed"]);
}

#[test]
fn work_in_several_turns_is_told_in_a_sentence_for_each() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    coupons.say("Done. Added coupons with a fixed discount.\n\nIf you like, I can do more.");
    write(coupons.ask("They should expire"), &repository, "expiry.py");
    coupons.say("Now each coupon expires after thirty days.");
    let list = "- Added coupons with a fixed discount.\n- Now each coupon expires after thirty days.";
    assert_eq!(home.json(&["handoff", "s"])["description"], list);
}

#[test]
fn an_automated_session_is_told_by_the_opening_of_its_reply() {
    let home = Home::new();
    let repository = shop(&home);
    let mut worker = session(&home, &repository, "s", "main", "09:00");
    worker.ask(&format!("You are a worker.\n{}", "Follow the checklist to the letter. ".repeat(20)));
    commit(&mut worker, &repository, "coupon.py", "Add coupons");
    worker.say("Added coupons to the cart page, with 0 files skipped. I will exit now.\n- Checklist: done");
    assert_eq!(home.json(&["handoff", "s"])["description"], "Added coupons to the cart page.");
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
    assert_mentions(short(&home), &["committed on `tax`. This clone shows no merge"]);
    let original = home.json(&["handoff", "s"])["commits"][0]["hash"].take();

    repository.git(&["checkout", "-q", "-b", "experiment", "main"]);
    repository.git_at(at("09:30"), &["cherry-pick", "tax"]);
    merge(&repository, "tax", 1, "Tax", at("10:00"));
    let handoff = home.json(&["handoff", "s"]);
    assert_eq!((&handoff["commits"][0]["hash"], handoff.get("unmergedBranch")), (&original, None));
}

#[test]
fn a_look_at_git_after_the_commit_leaves_nothing_unfinished() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Charge tax on each line"), &repository, "tax.py", "Charge tax");
    tax.run("git rev-parse HEAD", "1a2b3c4", 0);
    assert_eq!(home.json(&["handoff", "s"])["finished"], true);
    assert_lacks(short(&home), &["rev-parse"]);
}

#[test]
fn tests_at_the_end_of_a_long_script_are_not_shown_as_its_opening() {
    let home = Home::new();
    let repository = shop(&home);
    let script = format!("cat <<'EOF' > test_tax.py\n{}EOF\npytest", "rate = 1\n".repeat(900));
    session(&home, &repository, "s", "main", "09:00")
        .ask("Test the tax")
        .run(&script, "1 passed in 0.1s", 0)
        .say("Done.");
    assert_lacks(short(&home), &["rate = 1"]);
}

#[test]
fn a_merge_answers_a_closing_offer() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    tax.ask("Is the tax right?").say("Each line gets its country's rate.\n\nWant me to open a pull request?");
    repository.git(&["checkout", "-q", "-b", "tax"]);
    repository.write("tax.py", "rate = 1\n").commit("Charge tax", at("08:00"));
    assert_mentions(short(&home), &["Want me to open"]);
    merge(&repository, "tax", 1, "Tax", at("10:00"));
    assert_mentions(short(&home), &["Each line gets"]);
    assert_lacks(short(&home), &["Want me to open", "waiting"]);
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
    assert_mentions(short(&home), &["## Not in git\n\n- Round to cents\n"]);
    assert_lacks(short(&home), &["committed and merged"]);
}

#[test]
fn edits_after_the_last_commit_are_told_with_the_commit_that_came_next() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Go"), &repository, "tax.py", "Charge tax");
    tax.create("tax.py", "rate = 'one that is dropped'\n").say("Done.");
    repository.write("tax.py", "rates = {}\n").commit("Keep *rates* in a table", at("10:00"));
    assert_mentions(short(&home), &["The next commit to these files", "“Keep \\*rates\\* in a table”"]);
}

#[test]
fn a_commit_by_hand_ends_work_that_was_cut_off() {
    let home = Home::new();
    let repository = shop(&home);
    write(session(&home, &repository, "s", "main", "09:00").ask("Add coupons"), &repository, "coupon.py");
    assert_mentions(short(&home), &["interrupted"]);
    repository.write("fees.py", "fee = 5\n").write("rates.py", "rate = 5\n").commit("Rework the prices", at("10:00"));
    assert_mentions(short(&home), &["committed with other work"]);
    assert_lacks(short(&home), &["interrupted", "## Left off"]);
}

#[test]
fn a_reply_is_no_summary_of_what_came_before_its_request_or_after_it() {
    let told = "Added a file for each kind of coupon and its discount.";
    let description = |story: fn(&mut Claude, &str)| {
        let home = Home::new();
        let mut coupons = session(&home, &shop(&home), "s", "main", "09:00");
        story(coupons.ask("Add coupons").create("coupon.py", &"discount = 5\n".repeat(40)), told);
        home.json(&["handoff", "s"])["description"].take()
    };
    assert_eq!(description(|coupons, told| _ = coupons.say(told)), told);
    let corrected = description(|coupons, told| _ = coupons.say(told).ask("No").create("kind.py", "a\n").say("Done."));
    let broken_into =
        description(|coupons, told| _ = coupons.ask("Silence the linter").create("a.py", "a\n").say(told));
    assert_eq!((corrected, broken_into), (json!(null), json!(null)));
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
    let mut both = session(&home, &repository, "s", "main", "09:00");
    both.ask("Go");
    for (branch, subject) in [("tax", "Charge tax"), ("coupons", "Accept coupons")] {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        commit(&mut both, &repository, &format!("{branch}.py"), subject);
    }
    merge(&repository, "coupons", 2, "Coupons", at("11:00"));
    assert_mentions(short(&home), &["not all are merged: this clone shows no merge of `tax`"]);
}
