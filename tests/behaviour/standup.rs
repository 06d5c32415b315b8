//! A day as a note that a person pastes.

use serde_json::json;

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::shop::*;
use crate::support::{Clock, DAY, Home, Repository};

#[test]
fn a_day_is_done_next_and_blocked_in_either_language() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "a", "tax", "09:00").ask("Go"), &repository, "tax.py", "Add the rates");
    merge(&repository, "tax", 12, "Charge **tax** in `cart`", at("10:00"));
    let mut stuck = session(&home, &repository, "b", "main", "11:00");
    write(stuck.ask("Add coupons"), &repository, "coupon.py");
    stuck
        .todos(&[("Step 2: Expire old coupons", "pending")])
        .run("pytest", ASSERTION, 1)
        .say("I decided to stop, because it fails.");
    let english = note(&home, &[DAY]);
    assert!(english.starts_with(
        "**Tue 10 Mar · shop**\n\nDone\n- Merged #12 Charge tax in `cart`\n\nNext\n- Add coupons: Expire old coupons\n\nBlocked\n- Add coupons: tests fail: "
    ), "{english}");
    assert_mentions(note(&home, &[DAY, "--lang", "zh"]), &["日报", "今日完成\n- 合并 #12", "下一步计划", "风险与阻塞"]);
    assert_mentions(note(&home, &[DAY, "--full"]), &["Add the rates", "coupon.py", "### Sessions"]);
}

#[test]
fn what_was_committed_in_a_scratch_repository_is_not_the_projects_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut timing = session(&home, &repository, "s", "main", "09:00");
    timing.ask("Why is it slow?").run(
        "cd /tmp/trial && git commit -m 'Seed the trial' && git checkout -b slow-trial",
        "",
        0,
    );
    commit(&mut timing, &repository, "cart.py", "Cache the total of a cart");
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Cache the total of a cart\n");
    assert_eq!(home.json(&["handoff", "s"])["delivered"], "Cache the total of a cart");
}

#[test]
fn a_branch_without_a_pull_request_is_told_by_its_largest_commits() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "gift-cards"]);
    let mut cards = session(&home, &repository, "s", "gift-cards", "09:00");
    cards.ask("Go");
    for (file, subject) in [("a.md", "Sketch the screens"), ("b.md", "List the vendors"), ("c.md", "Name the colours")]
    {
        commit(&mut cards, &repository, file, subject);
    }
    commit(&mut cards, &repository, "card.py", "cart: redeem a balance");
    assert_mentions(note(&home, &[DAY]), &["- Worked on `gift-cards`\n  - Redeem a balance\n  - Sketch the screens\n"]);
}

#[test]
fn a_branchs_commits_are_weighed_by_their_lines_and_its_small_touches_left_out() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "rework"]);
    write(session(&home, &repository, "s", "rework", "09:00").ask("Go"), &repository, "cart.py");
    repository.write("cart.py", &code("cart", 40)).commit("Keep carts between visits", at("09:30"));
    repository.write("a.py", &code("a", 1)).write("b.py", &code("b", 1)).commit("Rename the basket", at("10:00"));
    repository.write("tax.py", &code("tax", 200)).commit("Charge tax by country", at("11:00"));
    repository.write("log.py", &code("log", 3)).write("test_log.py", &code("test", 300));
    repository.commit("Log each payment", at("12:00"));
    assert_eq!(work(&home)[0]["highlights"], json!(["Charge tax by country", "Keep carts between visits"]));
}

#[test]
fn a_setting_that_was_committed_by_hand_gets_no_line_beside_other_work() {
    for (file, is_told) in [(".editor/settings.json", false), (".gitignore", false), (".github/workflows/ci.yml", true)]
    {
        let home = Home::new();
        let repository = shop(&home);
        commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
        repository.write(file, "{}\n").commit("Switch to the new runner", at("15:00"));
        assert_eq!(note(&home, &[DAY]).contains("Switch to the new runner"), is_told);
    }
}

#[test]
fn a_question_about_the_next_task_blocks_nothing() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    coupons.say("Coupons are in. Which task would you like to work on?");
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nIn progress\n- Add coupons\n");
}

#[test]
fn work_that_was_begun_again_is_told_once() {
    let home = Home::new();
    let repository = shop(&home);
    for (branch, time, subject) in
        [("coupons", "09:00", "Store coupons in a file"), ("coupons-v2", "11:00", "Store coupons in a table")]
    {
        repository.git(&["checkout", "-q", "-b", branch, "main"]);
        commit(session(&home, &repository, branch, branch, time).ask("Go"), &repository, "coupon.py", subject);
    }
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Store coupons in a table (on `coupons-v2`)\n");
}

#[test]
fn a_pull_request_that_was_merged_into_another_is_work_of_its_own() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "a", "tax", "09:00").ask("Go"), &repository, "tax.py", "Add the rates");
    repository.git(&["checkout", "-q", "-b", "receipts"]);
    commit(session(&home, &repository, "b", "receipts", "10:00").ask("Go"), &repository, "receipt.py", "Print the tax");
    repository.git(&["checkout", "-q", "tax"]);
    let message = "Merge pull request #13 from acme/receipts\n\nShow tax on receipts";
    repository.git_at(at("11:00"), &["merge", "-q", "--no-ff", "receipts", "-m", message]);
    merge(&repository, "tax", 12, "Charge tax", at("12:00"));
    repository.git(&["branch", "-q", "-D", "tax", "receipts"]);
    assert_mentions(note(&home, &[DAY]), &["- Merged #12 Charge tax", "- Merged #13 Show tax on receipts"]);
}

#[test]
fn a_large_squash_leads_although_no_session_saw_it() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "s", "main", "08:00").ask("Hello").say("Hello.");
    repository.write("banner.py", "sale = True\n").commit("Show a banner (#1)", at("09:00"));
    for name in ["card.py", "bank.py", "refund.py"] {
        repository.write(name, "fee = 1\n");
    }
    repository.commit("Take payments (#2)", at("10:00"));
    assert_mentions(note(&home, &[DAY]), &["Done\n- Merged #2 Take payments\n- Merged #1 "]);
}

#[test]
fn one_line_added_to_every_file_does_not_lead() {
    let home = Home::new();
    let repository = shop(&home);
    for file in 0..30 {
        repository.write(&format!("module_{file}.py"), "# Free to use under the licence\n");
    }
    repository.commit("Put the licence on each file", at("08:00"));
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.write("a.py", "a = 1\n").write("b.py", "b = 1\n").commit("Accept coupons", at("10:00"));
    assert_eq!(work(&home)[0]["title"], "Accept coupons");
}

#[test]
fn each_pull_request_of_a_stack_of_three_is_told() {
    let home = Home::new();
    let repository = shop(&home);
    let stack = [("tax", "Charge tax"), ("receipts", "Print receipts"), ("refunds", "Refund the tax")];
    for ((branch, title), time) in stack.into_iter().zip(["08:00", "09:00", "10:00"]) {
        repository.git(&["checkout", "-q", "-b", branch]);
        commit(session(&home, &repository, branch, branch, time).ask("Go"), &repository, branch, title);
    }
    for (place, time) in [(2, "11:00"), (1, "11:30")] {
        let (branch, title) = stack[place];
        repository.git(&["checkout", "-q", stack[place - 1].0]);
        let message = format!("Merge pull request #2{place} from acme/{branch}\n\n{title}");
        repository.git_at(at(time), &["merge", "-q", "--no-ff", branch, "-m", &message]);
    }
    merge(&repository, "tax", 20, "Charge tax", at("12:00"));
    repository.git(&["branch", "-q", "-D", "tax", "receipts", "refunds"]);
    let lines = ["- Merged #20 Charge tax", "- Merged #21 Print receipts", "- Merged #22 Refund the tax"];
    assert_mentions(note(&home, &[DAY]), &lines);
}

#[test]
fn work_whose_last_commit_is_half_done_is_in_progress() {
    for (subject, state) in [("WIP: expiry dates", "in_progress"), ("Broken coupons are refused", "committed")] {
        let home = Home::new();
        let repository = shop(&home);
        let mut coupons = session(&home, &repository, "s", "main", "09:00");
        commit(coupons.ask("Go"), &repository, "coupon.py", "Add coupons");
        commit(&mut coupons, &repository, "expiry.py", subject);
        assert_eq!(work(&home)[0]["state"], state);
    }
}

#[test]
fn an_issue_that_comes_up_after_the_first_change_is_not_what_the_work_was_for() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    commit(coupons.ask("Fix https://example.com/acme/shop/issues/4"), &repository, "coupon.py", "Add coupons");
    coupons.say("Done.").ask("Is https://example.com/acme/shop/issues/9 related?").say("No.");
    assert_eq!(work(&home)[0]["issues"], serde_json::json!(["#4"]));
}

#[test]
fn on_the_main_branch_no_commit_is_put_below_another() {
    let home = Home::new();
    let repository = shop(&home);
    let mut mixed = session(&home, &repository, "s", "main", "09:00");
    commit(mixed.ask("Go"), &repository, "coupon.py", "feat: accept coupons");
    commit(&mut mixed, &repository, "banner.py", "Show a holiday banner");
    commit(&mut mixed, &repository, "expiry.py", "Let coupons expire after thirty days");
    let list = "- feat: accept coupons\n- Show a holiday banner\n- Let coupons expire after thirty days\n";
    assert_mentions(note(&home, &[DAY]), &[list]);
}

#[test]
fn a_long_run_of_commits_on_the_main_branch_counts_those_that_it_does_not_name() {
    let home = Home::new();
    let repository = shop(&home);
    let mut first_day = session(&home, &repository, "s", "main", "09:00");
    first_day.ask("Go");
    for part in ["carts", "coupons", "receipts", "refunds", "invoices", "banners", "reviews", "wishlists"] {
        commit(&mut first_day, &repository, &format!("{part}.py"), &format!("Add {part}"));
    }
    assert_mentions(note(&home, &[DAY]), &["- Add carts\n- Add coupons\n", "- and 1 more commit\n"]);
}

#[test]
fn a_day_in_the_middle_of_a_pull_request_is_told_by_its_commits() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    tax.ask("Go");
    let subjects = ["Add the rates", "Even more rates", "docs: describe exemptions", "Option 3", "Round each line"];
    for (place, subject) in subjects.into_iter().enumerate() {
        commit(&mut tax, &repository, &format!("part{place}.py"), subject);
    }
    merge(&repository, "tax", 12, "Charge tax", Clock::at("2026-03-11T09:00:00Z").0);
    let list = "Done\n- Worked on #12 Charge tax\n  - Add the rates\n  - Round each line\n";
    assert_eq!(note(&home, &[DAY]), format!("**Tue 10 Mar · shop**\n\n{list}"));
}

#[test]
fn a_pull_requests_title_is_its_own_unless_the_forge_made_it_from_the_branch() {
    for (title, line) in
        [("Fix rounding errors", "#7 Fix rounding errors\n"), ("Fix/rounding errors", "#7 Rounding errors\n")]
    {
        let home = Home::new();
        let repository = shop(&home);
        let branch = "fix/rounding-errors";
        repository.git(&["checkout", "-q", "-b", branch]);
        commit(session(&home, &repository, "s", branch, "09:00").ask("Go"), &repository, "a.py", "Rename a helper");
        merge(&repository, branch, 7, title, at("10:00"));
        assert_mentions(note(&home, &[DAY]), &[line]);
    }
}

#[test]
fn a_release_leads_and_its_changelog_alone_gets_no_line() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "coupon.py", "Add coupons");
    repository.write("CHANGELOG.md", "coupons\n").commit("Fix a link in the changelog", at("10:00"));
    repository.write("version.py", "VERSION = '1.2.0'\n").commit("v1.2.0", at("11:00"));
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- v1.2.0\n- Add coupons\n");
}

#[test]
fn work_in_a_repository_that_is_gone_is_told_from_the_commands() {
    let home = Home::new();
    let repository = shop(&home);
    let mut upstream = session(&home, &repository, "s", "main", "09:00");
    upstream.ask("Why is the total wrong?").run("cd /srv/code/money && git commit -am 'Round half to even'", "", 0);
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Round half to even (in `money`)\n");
    let opening = "cd /srv/code/money && gh pr create --title 'Fix rounding' --body ''";
    upstream.run(opening, "https://example.com/acme/money/pull/8", 0);
    assert_mentions(note(&home, &[DAY]), &["Done\n- Opened money#8 Fix rounding\n"]);
    assert_like(&work(&home)[0], serde_json::json!({"repository": "money", "pullRequest": {"number": 8}}));
    assert_lacks(note(&home, &[DAY, "--exclude", "/srv/code/money"]), &["money"]);
}

pub fn try_coupons_and_give_up(home: &Home, repository: &Repository) {
    let mut trial = session(home, repository, "s", "main", "09:00");
    trial.ask("Add coupons").create("coupon.py", "discount = 5\n");
    for minute in ["04", "08", "12", "16"] {
        trial.at(&format!("{DAY}T09:{minute}:00Z")).run("ls", "coupon.py", 0);
    }
    trial.say("That did not work out.");
}

#[test]
fn changes_that_other_commits_have_left_behind_were_worked_on_and_are_not_in_progress() {
    let home = Home::new();
    let repository = shop(&home);
    try_coupons_and_give_up(&home, &repository);
    for (file, time) in [("banner", "10:00"), ("receipt", "11:00"), ("refund", "12:00")] {
        repository.write(&format!("{file}.py"), "on = True\n").commit(&format!("Add a {file}"), at(time));
    }
    assert_mentions(note(&home, &[DAY]), &["Also worked on\n- Add coupons\n"]);
    assert_lacks(note(&home, &[DAY]), &["In progress"]);
}

#[test]
fn a_busy_day_names_all_of_its_fixes_and_counts_its_upkeep() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "s", "main", "08:00").ask("Hello").say("Hello.");
    for number in 1..=14 {
        let label = if number <= 11 { "fix" } else { "docs" };
        let subject = format!("{label}: the prices of aisle {number} (#{number})");
        repository.git_at(at(&format!("09:{number:02}")), &["commit", "--allow-empty", "-m", &subject]);
    }
    let note = note(&home, &[DAY]);
    assert_eq!(note.matches("- Merged #").count(), 11, "{note}");
    assert_mentions(&note, &["- and 3 more: #12–#14"]);
}

#[test]
fn one_vague_commit_without_code_is_no_work_on_a_later_pull_request() {
    for (subject, is_told) in [("updated docs", false), ("Explain how coupons expire", true)] {
        let home = Home::new();
        let repository = shop(&home);
        commit(session(&home, &repository, "tax", "main", "08:00").ask("Go"), &repository, "tax.py", "Charge tax");
        repository.git(&["checkout", "-q", "-b", "coupons"]);
        commit(session(&home, &repository, "s", "coupons", "09:00").ask("Go"), &repository, "notes.md", subject);
        merge(&repository, "coupons", 7, "Accept coupons", Clock::at("2026-03-13T09:00:00Z").0);
        let note = note(&home, &[DAY]);
        assert_eq!(note.contains("#7 Accept coupons"), is_told, "{note}");
    }
}

#[test]
fn a_pull_request_with_a_full_title_needs_no_list_of_commits() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "tax", "09:00");
    commit(tax.ask("Go"), &repository, "rates.py", "Add the rates");
    commit(&mut tax, &repository, "round.py", "Round to cents");
    merge(&repository, "tax", 12, "Charge tax on each line", Clock::at("2026-03-11T09:00:00Z").0);
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Worked on #12 Charge tax on each line\n");
}

#[test]
fn a_branch_is_called_after_the_commit_that_spells_out_its_name() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "gift-card-balance"]);
    let mut cards = session(&home, &repository, "s", "gift-card-balance", "09:00");
    cards.ask("Go");
    let subjects =
        ["Share the till's helper", "Show a gift card's balance on the receipt", "Sort the lines", "Wrap long names"];
    for (place, subject) in subjects.into_iter().enumerate() {
        commit(&mut cards, &repository, &format!("part{place}.py"), subject);
    }
    assert_mentions(note(&home, &[DAY]), &["- Show a gift card's balance on the receipt (on `gift-card-balance`"]);
}

#[test]
fn a_pull_request_without_a_title_is_called_after_its_first_commit_if_that_fits_its_branch() {
    for (opening, title) in
        [("Sell gift cards at the till", "Sell gift cards at the till"), ("Share a helper", "Gift cards")]
    {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "gift-cards"]);
        repository.write("card.py", "balance = 0\n").commit(opening, Clock::at("2026-03-09T09:00:00Z").0);
        commit(
            session(&home, &repository, "s", "gift-cards", "09:00").ask("Go"),
            &repository,
            "till.py",
            "Print the balance",
        );
        merge(&repository, "gift-cards", 7, "", at("10:00"));
        assert_mentions(note(&home, &[DAY]), &[&format!("#7 {title}\n")]);
    }
}

#[test]
fn a_commit_of_tests_alone_is_weighed_by_them_and_the_smaller_of_two_is_no_touch() {
    for last in [Some("Log each payment"), None] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "rework"]);
        write(session(&home, &repository, "s", "rework", "09:00").ask("Go"), &repository, "cart.py");
        repository.write("cart.py", &code("cart", 200)).commit("Keep carts between visits", at("09:30"));
        let (file, lines) = if last.is_some() { ("test_checkout.py", 200) } else { ("tax.py", 2) };
        repository.write(file, &code("second", lines)).commit("Walk through the checkout", at("10:00"));
        if let Some(subject) = last {
            repository.write("log.py", &code("log", 2)).commit(subject, at("11:00"));
        }
        assert_eq!(work(&home)[0]["highlights"], json!(["Walk through the checkout"]));
    }
}

#[test]
fn a_branch_with_no_session_and_no_telling_commit_gets_no_line_beside_other_work() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["checkout", "-q", "-b", "voucher-trial"]);
    repository.write("trial.py", &code("trial", 40)).commit("more", at("10:00"));
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nDone\n- Charge tax\n");
}

#[test]
fn a_commit_on_two_open_branches_is_told_on_the_one_where_it_was_made() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    repository.write("rates.py", "RATES = {}\n").commit("List the rates", at("08:00"));
    commit(session(&home, &repository, "s", "tax", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["checkout", "-q", "-b", "trial"]);
    repository.write("trial.py", "TRIAL = 1\n").commit("Try a flat rate", at("10:00"));
    repository.git(&["checkout", "-q", "tax"]);
    repository.write("cents.py", "CENTS = 100\n").commit("Round to cents", at("11:00"));
    assert_like(&work(&home), json!([{"branch": "tax", "commitCount": 3}, {"branch": "trial", "commitCount": 1}]));
}

#[test]
fn a_failure_that_the_agent_went_on_to_mend_is_open_and_blocks_nothing() {
    for (has_gone_on, state) in [(false, "blocked"), (true, "in_progress")] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        write(tax.ask("Charge tax"), &repository, "tax.py");
        tax.run("pytest", ASSERTION, 1);
        if has_gone_on {
            write(&mut tax, &repository, "rates.py");
        }
        assert_like(&work(&home), json!([{"state": state}]));
        assert_mentions(&project(&home)["openItems"], &["error"]);
    }
}

#[test]
fn talk_on_a_branch_does_not_get_the_number_of_its_later_pull_request() {
    for (first_commit, number) in
        [("2026-03-09T09:00:00Z", json!({"number": 7})), ("2026-03-11T09:00:00Z", json!(null))]
    {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        session(&home, &repository, "s", "tax", "09:00").ask("How should tax be rounded?").say("Down, on each line.");
        repository.write("tax.py", "RATE = 19\n").commit("Charge tax", Clock::at(first_commit).0);
        merge(&repository, "tax", 7, "Charge tax", Clock::at("2026-03-12T09:00:00Z").0);
        assert_like(&work(&home), json!([{"state": "explored", "pullRequest": number}]));
    }
}

#[test]
fn an_issue_that_the_title_names_is_not_named_again() {
    for (subject, aside) in [("Round tax for issue 63", ""), ("Round tax for 163 countries", " (issue #63)")] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        commit(tax.ask("Fix https://example.com/acme/shop/issues/63"), &repository, "tax.py", subject);
        assert_mentions(note(&home, &[DAY]), &[&format!("- {subject}{aside}\n")]);
    }
}

#[test]
fn the_steps_of_one_change_are_not_what_comes_next() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    coupons.todos(&[("Find the callers", "pending"), ("Wire the till", "pending"), ("Rename the field", "pending")]);
    coupons.say("I stopped halfway.");
    assert_eq!(note(&home, &[DAY]), "**Tue 10 Mar · shop**\n\nIn progress\n- Add coupons\n");
    assert_eq!(home.json(&["report", DAY])["projects"][0]["work"][0]["next"][2], "Rename the field");
}

#[test]
fn a_build_that_fails_in_a_turn_that_was_cut_off_blocks_nothing() {
    for has_given_up in [true, false] {
        let home = Home::new();
        let repository = shop(&home);
        let mut coupons = session(&home, &repository, "s", "main", "09:00");
        write(coupons.ask("Add coupons"), &repository, "coupon.rs");
        coupons.run("cargo build", "error[E0425]: cannot find value `rate` in this scope", 101);
        if has_given_up {
            coupons.say("I cannot find where the rate comes from.");
        }
        assert_eq!(note(&home, &[DAY]).contains("Blocked"), has_given_up);
    }
}

#[test]
fn a_pull_request_that_only_changes_a_setting_names_its_file() {
    let home = Home::new();
    let repository = shop(&home);
    for (number, file, title) in
        [(1, "release.yml", "Raise the timeout"), (2, "backup.yml", "Run the backup daily"), (3, "tax.py", "Round up")]
    {
        let branch = format!("b{number}");
        repository.git(&["checkout", "-q", "-b", &branch]);
        repository.write(file, "changed\n").commit(title, at(&format!("1{number}:00")));
        merge(&repository, &branch, number, title, at(&format!("1{number}:30")));
    }
    session(&home, &repository, "s", "main", "08:00").ask("Hello").say("Hello.");
    assert_mentions(
        note(&home, &[DAY]),
        &["#1 Raise the timeout (`release.yml`)\n", "#2 Run the backup daily\n", "#3 Round up\n"],
    );
}

#[test]
fn a_test_that_fails_in_mid_turn_blocks_only_once_the_session_has_gone_quiet() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    coupons.run("pytest", ASSERTION, 1);
    for (until, is_blocked) in [("09:05", false), ("09:30", true)] {
        let note = note(&home, &["--since", DAY, "--until", &format!("{DAY}T{until}:00")]);
        assert_eq!(note.contains("Blocked"), is_blocked, "{note}");
    }
}

#[test]
fn a_branch_whose_edits_went_on_after_its_commit_is_in_progress() {
    for (lines, heading) in [(5, "Done"), (50, "In progress")] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "cards"]);
        let mut cards = session(&home, &repository, "s", "cards", "09:00");
        commit(cards.ask("Go"), &repository, "card.py", "Redeem a gift card");
        cards.at(&format!("{DAY}T09:30:00Z")).ask("Now the refunds").create("refund.py", &code("refund", lines));
        assert_mentions(note(&home, &[DAY]), &[&format!("{heading}\n- Redeem a gift card (on `cards`)\n")]);
    }
}
