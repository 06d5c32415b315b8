//! The handoff of work that is under way, of which only the conversation tells.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::{Claude, Home, Repository};

/// A turn that leaves so many lines uncommitted.
fn change(session: &mut Claude, repository: &Repository, request: &str, (name, lines): (&str, usize), reply: &str) {
    let (file, content) = (format!("{name}.py"), code(name, lines));
    session.ask(request).create(&file, &content).say(reply);
    repository.write(&file, &content);
}

fn course(home: &Home) -> Value {
    home.json(&["handoff", "s"])["course"].take()
}

/// What is kept of the only reply.
fn kept_of(reply: &str) -> String {
    let home = Home::new();
    let repository = shop(&home);
    change(&mut session(&home, &repository, "s", "main", "09:00"), &repository, "Charge tax", ("tax", 9), reply);
    short(&home)
}

/// A reply that is long enough to be a finding.
fn finding(opening: &str) -> String {
    format!("{opening}\n\n{}", "The till then prints a wrong total on the receipt. ".repeat(15))
}

#[test]
fn the_largest_changes_and_the_last_turn_are_told_with_their_requests() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    change(&mut tax, &repository, "Charge tax by country", ("tax", 90), "Each country has its rate.");
    change(&mut tax, &repository, "Fix the receipt's typo", ("typo", 1), "The receipt's heading is right.");
    change(&mut tax, &repository, "2", ("postage", 60), "Postage is taxed too. Want me to add coupons?");
    tax.ask("Which currency does the till use?").say("The till counts in euros. Should I add dollars?");
    let told = json!([
        {"request": "Charge tax by country", "reply": "Each country has its rate."},
        {"reply": "Postage is taxed too."},
    ]);
    assert_eq!(course(&home), told);
    assert_mentions(short(&home), &["## So far\n\n**Asked:** Charge tax by country\n\n**Agent:**\nEach country"]);
    assert_mentions(short(&home), &["**Asked:** Which currency", "The till counts in euros.\nShould I add dollars?\n"]);
    assert_eq!(short(&home).matches("Each country has its rate.").count(), 1);
    assert_mentions(home.run(&["handoff", "s", "--lang", "zh"]).text(), &["回复          Postage is taxed too."]);

    repository.commit("Charge tax by country", at("10:00"));
    assert!(course(&home).is_null());
}

#[test]
fn what_a_commit_tells_is_not_told_again() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Charge tax by country"), &repository, "tax.py", "Charge tax");
    tax.say("Each country has its rate.");
    change(&mut tax, &repository, "Add gift coupons", ("coupons", 9), "Coupons lower the total.");
    assert_mentions(
        short(&home),
        &["## So far\n\n**Asked:** Add gift coupons\n\n**Agent:**\nCoupons lower the total.\n"],
    );
}

#[test]
fn of_earlier_talk_only_a_review_and_the_turn_before_the_last_are_told() {
    let home = Home::new();
    let mut talk = session(&home, &shop(&home), "s", "main", "09:00");
    talk.ask("Let's review the till together").say(&finding("Totals are rounded twice."));
    talk.ask("Is postage affected as well?").say(&finding("Postage may be wrong."));
    talk.ask("And what about the coupons?").say(&finding("Coupons are rounded once."));
    talk.ask("Which till prints the receipt?").say("The front till prints the receipt.");
    assert_mentions(short(&home), &["rounded twice", "rounded once", "The front till", "Its record shows no edits."]);
    assert_lacks(short(&home), &["Postage may be wrong."]);

    talk.ask("Rename the till").run("find . -exec sed -i s/till/register/ {} +", "", 0).say("The till is a register.");
    assert_lacks(short(&home), &["Its record shows no edits."]);
}

#[test]
fn a_turn_that_was_cut_off_is_told_by_its_tasks_and_what_was_said_since_its_last_edit() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Implement the following plan:\n\n# Charge tax by country\n\nAdd a table of rates.");
    tax.todos(&[("List the rates", "completed"), ("Round to cents", "in_progress"), ("Print receipts", "pending")]);
    tax.say("The linter rejects the long table of rates in the module.");
    write(&mut tax, &repository, "tax.py");
    tax.say("Swiss totals round to five cents, unlike euro totals. Let me check the receipts.");
    tax.begin("Bash", json!({"command": "pytest"}));
    let said = "Swiss totals round to five cents, unlike euro totals.";
    assert_eq!(course(&home), json!([{"reply": said, "unfinished": true, "edited": ["tax.py"]}]));
    assert_mentions(
        short(&home),
        &["## Tasks done\n\n- List the rates\n", "- Round to cents (begun; ", "- Print receipts\n"],
    );
    assert_lacks(short(&home), &["Finish the", "Last said"]);
}

#[test]
fn a_plan_that_was_cut_off_is_named_in_the_next_step() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(
        tax.ask("Implement the following plan:\n\n# Plan: Charge tax by country\n\nAdd rates."),
        &repository,
        "tax.py",
    );
    assert_eq!(home.json(&["handoff", "s"])["nextSteps"], json!(["Finish the plan “Charge tax by country”"]));
}

#[test]
fn a_reply_keeps_its_nested_lists_short_code_and_the_names_of_its_columns() {
    let reply = "## Till\n1. Two changes:\n   - Totals are rounded\n   - Zero is refused\n\nIt prints:\n```\nTax 1.90\n```\n\
        | Country | Rate |\n|---|---|\n| Spain | 21% |\n| | 7% |\nRun `rm -r /srv/shop/rates`:\n~~~\n# Gone\n~~~";
    let kept = "Till:\n1. Two changes:\n   - Totals are rounded\n   - Zero is refused\n\nIt prints:\n```\nTax 1.90\n```\n\
        Country | Rate:\n- Spain | 21%\n- – | 7%\n\nRun `rm -r /srv/shop/rates`:\n```\n# Gone\n```\n";
    assert_mentions(kept_of(reply), &[kept]);
}

#[test]
fn what_leads_in_to_long_code_stays_only_if_it_stands_alone() {
    let kept = |lead_in: &str| kept_of(&format!("Tax is by country. {lead_in}:\n```\n{}```", code("cent", 20)));
    assert_mentions(kept("The till rounds each line to cents"), &["country. The till rounds each line to cents.\n"]);
    for leaning in ["The printed receipt of the till now looks like", "The nightly till deploy failed with this error"]
    {
        assert_mentions(kept(leaning), &["Tax is by country.\n"]);
    }
}

#[test]
fn a_long_reply_loses_its_praise_first_and_an_item_keeps_what_it_leads_in_to() {
    let items =
        |text: &str, count| (0..count).map(|number| format!("- {text} {number}. It is so.\n")).collect::<String>();
    let review = format!("## Strengths\n{}## Issues\n{}", items("Neat helper", 40), items("Wrong rate", 9));
    let kept = kept_of(&review);
    assert_mentions(&kept, &["- Wrong rate 8. It is so.\n"]);
    assert_lacks(&kept, &["Neat helper"]);

    for bad in ["## What didn't go well\n- Refunds leak", "## Test results:\n- 3 passed, 12 failed. Refunds leak"] {
        assert_mentions(kept_of(&format!("{review}{bad}")), &["Refunds leak"]);
    }

    let nested = |number| format!("{number}. Remove:\n   - a{number}.py\n   - b.py\n");
    let kept = kept_of(&(1..=20).map(nested).collect::<String>());
    assert_mentions(kept, &["20. Remove: a20.py; b.py\n"]);
}

#[test]
fn a_request_is_told_by_what_it_asks_for_and_not_by_what_was_pasted() {
    let story = "A customer in Spain put three books into the cart and saw a total without any tax on it. ".repeat(6);
    for (request, told) in [
        (format!("The total is off. {story}Can you charge tax by country?"), "it. … Can you charge tax by country?"),
        (
            "The till fails on refunds:\n=== RUN TestRefund\ntill.go:12: wrong total\nCan you round each line?".into(),
            "The till fails on refunds: … Can you round each line?",
        ),
        ("Do both of these jobs:\n- round each line\n- print the rate".into(), "round each line; print the rate"),
        ("[P1] The bug is in /srv/app/api/orders.py.\nKeep the ledger.".into(), "orders.py. Keep the ledger."),
        ("> They are rounded\nNo they are not, so drop that".into(), "No they are not, so drop that"),
        ("No, don't do that, it is not right".into(), "it is not right"),
        ("ok that sounds great, let's get this going".into(), ""),
    ] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        change(&mut tax, &repository, &request, ("tax", 40), "Each country has its rate.");
        tax.ask("What is left to do?").say("Only the refunds.");
        let asked = course(&home)[0]["request"].as_str().unwrap_or("").to_owned();
        assert!(asked.ends_with(told) && asked.is_empty() == told.is_empty(), "{asked}");
    }
}

#[test]
fn a_long_reply_is_cut_all_through_and_keeps_what_is_to_be_acted_on() {
    let item = |number| format!("- Rate {number} is read from the table. It was typed in by hand until this change.\n");
    let items = |count| (0..count).map(item).collect::<String>();
    assert_mentions(
        kept_of(&items(40)),
        &["- Rate 0 is read from the table.\n", "- Rate 39 is read from the table.\n"],
    );

    let sections = format!("Tax is charged on every cart.\n## Rates\n{}## 1. Zero is taxed\n{}", items(41), items(41));
    let kept =
        kept_of(&format!("{sections}## Next steps\n- Print the tax on the receipt\n- Refund the tax on returns"));
    assert_mentions(&kept, &["every cart.\n…\n1. Zero is taxed\nNext steps:\n- Print the tax on the receipt\n"]);
}

#[test]
fn conflicts_that_are_resolved_and_not_committed_leave_the_merge_open() {
    let home = Home::new();
    let repository = shop(&home);
    let conflict = "<<<<<<< HEAD\nshop\n=======\nstore\n>>>>>>> tax\n";
    let mut rebase = session(&home, &repository, "s", "main", "09:00");
    rebase.ask("Rebase on tax").edit("README.md", conflict, "store\n");
    repository.write("README.md", "store\n");
    assert_mentions(short(&home), &["a merge or rebase may still be open."]);
    rebase.run("git rebase --continue", "", 0);
    assert_lacks(short(&home), &["may still be open"]);
}

#[test]
fn a_command_that_also_writes_a_file_is_not_to_be_run_again() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").run("cat >> test_tax.py <<'E'\nassert True\nE\npytest -q", "1 passed", 0);
    write(&mut tax, &repository, "tax.py");
    assert_mentions(short(&home), &["- Run `pytest -q` again; tax.py changed"]);
}

#[test]
fn a_failing_suite_is_named_beside_a_pass_of_another() {
    for (output, named) in [(ASSERTION, json!("make test-integration")), ("Error: no such config", json!(null))] {
        let home = Home::new();
        let mut tax = session(&home, &shop(&home), "s", "main", "09:00");
        tax.ask("Test it").run("make test-integration", output, 1).run("pytest tests/test_tax.py", "1 passed", 0);
        assert_eq!(home.json(&["handoff", "s"])["tests"]["stillFailing"], named);
    }
}

#[test]
fn a_linter_that_fails_after_the_tests_is_no_failing_test() {
    for (summary, result) in [
        (" 12 pass\n 0 fail", json!(null)),
        (" 11 pass\n 1 fail", json!("failed")),
        ("0 failures, 2 errors", json!("failed")),
    ] {
        let home = Home::new();
        let output = format!("{summary}\nerror: script \"lint\" exited with code 1");
        session(&home, &shop(&home), "s", "main", "09:00").ask("Check it").run(
            "bun run test && bun run lint",
            &output,
            1,
        );
        assert_eq!(home.json(&["handoff", "s"])["tests"]["result"], result);
    }
}

#[test]
fn the_question_at_the_end_of_a_very_long_reply_is_kept() {
    for lines in [300, 900] {
        let reply =
            format!("The migration is written.\n```\n{}```\nShould I run it on the shop's orders?", code("row", lines));
        assert_mentions(kept_of(&reply), &["The migration is written.\n", "Should I run it on the shop's orders?\n"]);
    }
}

#[test]
fn a_request_that_broke_in_is_told_after_the_one_that_it_corrects() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Delete the old discount code"), &repository, "discount.py");
    change(&mut tax, &repository, "Keep it, and add tax rates instead", ("tax", 9), "Each country has its rate.");
    assert_mentions(short(&home), &["Delete the old discount code → Keep it, and add tax rates instead\n"]);
}

#[test]
fn a_task_that_names_what_was_said_is_still_a_next_step() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Add tax rates for each country").todos(&[("Write tests: tax rates", "pending")]);
    write(&mut tax, &repository, "tax.py");
    assert_mentions(short(&home), &["## Next steps\n\n- Write tests: tax rates\n"]);
}

#[test]
fn a_file_that_someone_edited_after_its_commit_is_not_laid_to_the_session() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.write("tax.py", "TAX = 2\n");
    assert_mentions(short(&home), &["Some of its files have uncommitted changes now."]);
}

#[test]
fn a_later_turn_that_was_cut_off_says_how_far_it_had_come() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    change(&mut tax, &repository, "Charge tax by country", ("tax", 9), "Good catch! Each country has its rate.");
    tax.ask("Round the tax to whole cents").run("ls", "tax.py", 0);
    assert_mentions(short(&home), &["**Agent:**\nEach country", "In that turn it had edited nothing yet."]);
    write(&mut tax, &repository, "cents.py");
    assert_mentions(short(&home), &["In that turn it had edited `cents.py`."]);
}

#[test]
fn the_first_request_is_the_goal_where_its_turn_is_not_told() {
    let home = Home::new();
    let mut talk = session(&home, &shop(&home), "s", "main", "09:00");
    talk.ask("Hmm, it is wrong again. The receipts show Swiss totals in euros").say("Only at the front till.");
    talk.ask("And which of the tills is that?").say("The till beside the door prints them.");
    assert_mentions(short(&home), &["Swiss totals in euros\n", "## Last request\n\nAnd which of the tills"]);
}

#[test]
fn what_the_agent_found_before_its_edits_tells_of_a_turn_that_does_not() {
    let found = "The rate is read before the country is known, so every cart gets the default. Let me fix it.";
    for (reply, is_told) in
        [(None, true), (Some("It should work now."), true), (Some(&*finding("Rates are late.")), false)]
    {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        write(
            tax.ask("The tax is wrong for Spain").respond(json!({"type": "text", "text": found}), "tool_use"),
            &repository,
            "tax.py",
        );
        if let Some(reply) = reply {
            tax.say(reply);
        }
        let note = short(&home);
        assert_eq!(note.contains("so every cart gets the default.\n"), is_told, "{note}");
    }
}

#[test]
fn a_number_or_a_letter_before_a_sentence_does_not_end_it() {
    let options = format!(
        "{}\n**1. Round each line.** It is exact.\n\n- **A. Ask the ledger** for its rate",
        finding("So.").repeat(4)
    );
    assert_mentions(kept_of(&options), &["1. Round each line.", "- A. Ask the ledger for its rate"]);
}

#[test]
fn files_that_are_only_counted_beside_uncommitted_ones_are_called_committed() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Charge tax");
    for name in ["a", "b", "c", "d", "e"] {
        commit(&mut tax, &repository, &format!("{name}.py"), &format!("Load the rates of {name}"));
    }
    change(&mut tax, &repository, "Print the rate", ("receipt", 9), "The receipt has the rate.");
    assert_mentions(short(&home), &["and 2 more, committed\n"]);
}

#[test]
fn a_file_whose_edit_was_taken_back_is_left_out_and_an_ignored_one_is_not() {
    let home = Home::new();
    let repository = shop(&home);
    repository.write("till.py", "rate = 0\n").write(".gitignore", "local.ini\n").commit("Add the till", at("08:00"));
    repository.write("local.ini", "debug = 1\n");
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Charge tax").edit("local.ini", "debug = 0", "debug = 1");
    tax.edit("till.py", "rate = 0", "rate = 1").edit("till.py", "rate = 1", "rate = 0");
    change(&mut tax, &repository, "Print the rate", ("receipt", 9), "The receipt has the rate.");
    let note = short(&home);
    assert_mentions(&note, &["`receipt.py`", "`local.ini`"]);
    assert_lacks(&note, &["till.py"]);
}
