//! A handoff as a note for a person: what it calls the work, and which words tell of it.

use serde_json::json;

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::shop::*;
use crate::support::{Claude, Home};

pub fn short(home: &Home) -> String {
    home.run(&["handoff", "s", "--format", "markdown"]).text()
}

pub fn open_pull_request(session: &mut Claude, number: u32, title: &str, body: &str) {
    let command = format!("gh pr create --title '{title}' --body \"$(cat <<'EOF'\n{body}\nEOF\n)\"");
    session.run(&command, &format!("https://example.com/acme/shop/pull/{number}"), 0);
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
    assert_mentions(short(&home), &["## Last reply\n\nThe rounding test was broken"]);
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
    session(&home, &repository, "s", "main", "09:00").ask("Add coupons").create("coupon.py", "CODES = []\n");
    assert_mentions(short(&home), &["The session itself made no commit."]);
    repository.write("coupon.py", "CODES = []\n");
    assert_mentions(short(&home), &["Its changes are not committed."]);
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
    assert_mentions(
        &short,
        &["# Handoff: An empty cart", "## Summary\n\nAn empty cart now costs nothing at the till.\n", &swept],
    );
    assert!(!short.contains("# Handoff: I get") && !short.contains("Later commits"), "{short}");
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
    let corrected = description(|coupons, told| {
        _ = coupons.say(told).ask("No").edit("coupon.py", "discount = 5", "a").say("Done.")
    });
    let broken_into =
        description(|coupons, told| _ = coupons.ask("Silence the linter").create("a.py", "a\n").say(told));
    assert_eq!((corrected, broken_into), (json!(null), json!(null)));
}
