//! What a handoff learns from a session's commands and tool calls.

use serde_json::json;

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::{DAY, Home};

#[test]
fn a_pull_request_that_was_looked_up_counts_only_if_it_is_the_branchs() {
    let lookups = [
        ("gh pr view --json number,title", r#"{"number":7,"title":"Charge tax by country"}"#, true),
        ("gh pr view --json number --jq .number", "7", true),
        ("gh pr view 7 --json headRefName", r#"{"headRefName":"tax"}"#, true),
        ("gh pr view 7 --json headRefName,number", r#"{"headRefName":"coupons","number":7}"#, false),
        ("gh pr view -R acme/till --json number", r#"{"number":7}"#, false),
        ("gh pr view --json additions --jq .additions", "7", false),
        ("gh pr view --json number || true", "no pull requests found", false),
    ];
    for (command, output, is_its_own) in lookups {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        let mut tax = session(&home, &repository, "s", "tax", "09:00");
        commit(tax.ask("Go").run(command, output, 0), &repository, "tax.py", "Round the tax to cents");
        assert_eq!(home.json(&["handoff", "s"])["pullRequest"] == 7, is_its_own, "{command}");
        assert_eq!(note(&home, &[DAY]).contains("Worked on #7"), is_its_own, "{command}");
    }
}

#[test]
fn the_issues_that_it_filed_are_handed_over() {
    let home = Home::new();
    let mut triage = session(&home, &shop(&home), "s", "main", "09:00");
    triage.ask("File what we found");
    triage.run("gh issue create --title 'Totals are a cent short'", "https://example.com/acme/shop/issues/12\n", 0);
    triage.run("gh issue create --title 'Never filed'", "HTTP 401", 1);
    let tool = "mcp__linear__create_issue";
    triage.tool(tool, json!({"title": "Coupons never expire"}), r#"{"id":"a1","identifier":"SHOP-3"}"#, false);
    triage.tool(tool, json!({"title": "Refused"}), r#"{"identifier":"SHOP-4"}"#, true).say("Both are filed.");
    assert_eq!(
        home.json(&["handoff", "s"])["filedIssues"],
        json!(["#12 Totals are a cent short", "SHOP-3 Coupons never expire"])
    );
    assert_mentions(short(&home), &["## Issues filed\n\n", "- SHOP-3 Coupons never expire\n"]);
}

#[test]
fn an_issue_that_it_closed_again_is_not_handed_over() {
    let home = Home::new();
    let mut triage = session(&home, &shop(&home), "s", "main", "09:00");
    triage.ask("File what we found");
    triage.run("glab issue create --title 'Totals are short'", "https://example.com/acme/shop/-/issues/12\n", 0);
    let page = r#"{"html_url":"https://example.com/acme/shop/issues/1"}"#;
    triage.tool("mcp__github__create_issue", json!({"title": "Postage is free"}), page, false);
    triage.tool("mcp__jira__createJiraIssue", json!({"summary": "Coupons never expire"}), r#"{"key":"SHOP-3"}"#, false);
    let filed = || home.json(&["handoff", "s"])["filedIssues"].take();
    assert_eq!(filed(), json!(["#12 Totals are short", "#1 Postage is free", "SHOP-3 Coupons never expire"]));
    triage.run("gh issue close 1 --reason duplicate", "", 0).run("glab issue close 12", "HTTP 401", 1);
    triage.tool("mcp__linear__update_issue", json!({"id": "SHOP-3", "state": "Todo"}), "{}", false);
    assert_eq!(filed(), json!(["#12 Totals are short", "SHOP-3 Coupons never expire"]));
    triage.tool("mcp__linear__update_issue", json!({"id": "SHOP-3", "state": "Cancelled"}), "{}", false);
    triage.tool("mcp__github__update_issue", json!({"issue_number": 12, "state": "closed"}), "{}", false);
    assert!(filed().is_null());
}

#[test]
fn a_file_that_a_script_edited_is_handed_over() {
    let home = Home::new();
    let repository = shop(&home);
    let script = "python3 - <<'E'\ntext = open('README.md').read()\nopen('README.md', 'w').write(text.title())\nE";
    session(&home, &repository, "s", "main", "09:00").ask("Capitalise the name").run(script, "", 0);
    repository.write("README.md", "Shop\n");
    assert_like(&home.json(&["handoff", "s"])["files"], json!([{"path": "README.md", "state": "uncommitted"}]));
}

#[test]
fn a_commit_that_a_hook_refused_is_not_delivered_although_the_command_exited_well() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    let refusal = "tax.ts(1,1): error TS2307: Cannot find module './rates'.\nhusky - pre-commit script failed (code 2)";
    tax.run("rtk git commit -am 'Charge tax by country'", refusal, 0).say("The hook stopped it.");
    assert!(home.json(&["handoff", "s"]).get("delivered").is_none());
    assert_mentions(note(&home, &[DAY]), &["Blocked\n", "commit failed"]);
}

#[test]
fn a_commit_in_a_scratch_repository_does_not_commit_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax"), &repository, "tax.py");
    tax.run("cd /tmp/trial && git commit -m 'Seed the trial'", "", 0).say("It works there.");
    repository.commit("Charge tax", at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["commits"][0]["message"], "Charge tax");
}

#[test]
fn a_narrow_pass_does_not_hide_that_the_whole_suite_failed() {
    for between in ["nothing", "an edit", "git stash pop"] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        tax.ask("Charge tax").run("pytest", ASSERTION, 1);
        match between {
            "nothing" => {}
            "an edit" => write(&mut tax, &repository, "rate.py"),
            command => _ = tax.run(command, "", 0),
        }
        tax.run("pytest tests/test_tax.py", "3 passed in 0.1s", 0).say("The tax is right.");
        assert_eq!(home.json(&["handoff", "s"])["tests"]["stillFailing"] == "pytest", between == "nothing");
        assert_eq!(short(&home).contains("; `pytest` failed on the same code"), between == "nothing");
    }
}

#[test]
fn a_test_command_that_would_be_cut_is_left_out_of_finished_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Charge tax").run(&format!("pytest{}", " tests/test_tax.py".repeat(9)), "3 passed in 0.1s", 0);
    commit(&mut tax, &repository, "tax.py", "Charge tax");
    assert_lacks(short(&home), &["## Tests"]);
}

#[test]
fn conflicts_that_it_resolved_are_named() {
    let home = Home::new();
    let mut merging = session(&home, &shop(&home), "s", "main", "09:00");
    merging.ask("Finish the merge").edit(
        "tax.py",
        "<<<<<<< HEAD\nrate = 1\n=======\nrate = 2\n>>>>>>> main",
        "rate = 2",
    );
    merging.edit("cart.py", "total = 0", "total = 1").say("Both sides are in.");
    assert_eq!(home.json(&["handoff", "s"])["resolvedConflicts"], json!(["tax.py"]));
    assert_mentions(short(&home), &["It resolved conflicts in `tax.py`. "]);
}

#[test]
fn a_scratch_file_that_was_deleted_after_the_commit_leaves_nothing_uncommitted() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    commit(tax.ask("Charge tax"), &repository, "tax.py", "Charge tax");
    tax.run("rm rates.patch", "", 0).say("Tidied up.");
    assert_mentions(short(&home), &["Its changes are committed."]);
    assert_lacks(short(&home), &["rates.patch"]);
}

#[test]
fn a_commit_that_the_session_itself_took_back_is_not_missed() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    tax.ask("Go").run("git commit -am 'Round to cents'", "[main 1a2b3c4] Round to cents", 0);
    commit(tax.run("git reset --hard HEAD~1", "", 0), &repository, "tax.py", "Charge tax");
    assert!(home.json(&["handoff", "s"]).get("lostCommits").is_none());
}

#[test]
fn a_record_that_ends_at_a_commit_that_git_has_is_finished() {
    let home = Home::new();
    let repository = shop(&home);
    let mut tax = session(&home, &repository, "s", "main", "09:00");
    write(tax.ask("Charge tax").say("Which rate?").ask("hm, the German rate, I guess"), &repository, "tax.py");
    tax.begin("Bash", json!({"command": "git commit -am 'Charge German tax'"}));
    repository.commit("Charge German tax", at("09:05"));
    assert_lacks(short(&home), &["interrupted", "## Last request", "## Left off"]);
}

#[test]
fn work_in_another_worktree_is_handed_over_on_its_branch() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    let mut tax = session(&home, &repository, "s", "coupons", "09:00");
    write(tax.ask("Charge tax").run("git worktree add ../tax -b tax", "", 0), &repository, "tax.py");
    repository.commit("Charge tax", at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["session"]["branch"], "tax");
}

#[test]
fn a_commit_that_a_reply_names_is_its_subagents_unless_another_session_made_it() {
    for is_anothers in [false, true] {
        let home = Home::new();
        let repository = shop(&home);
        let mut leading = session(&home, &repository, "s", "main", "09:00");
        leading.ask("Have a helper do the tax");
        if is_anothers {
            commit(
                session(&home, &repository, "other", "main", "09:10").ask("Go"),
                &repository,
                "tax.py",
                "Charge tax",
            );
        } else {
            repository.write("tax.py", "rate = 19\n").commit("Charge tax", at("09:10"));
        }
        leading.at(&format!("{DAY}T09:20:00Z")).say(&format!("It is in `{}`.", &repository.head()[..7]));
        assert_eq!(home.json(&["handoff", "s"])["commits"] == json!([]), is_anothers);
    }
}

#[test]
fn a_finding_keeps_the_line_that_it_links_to() {
    let home = Home::new();
    let reply = "The rate is stale in [tax.py](/work/shop/tax.py:12), as [the guide](https://example.com:8080) warns.";
    session(&home, &shop(&home), "s", "main", "09:00").ask("Look for faults in the tax").say(reply);
    assert_mentions(short(&home), &["stale in tax.py:12, as the guide warns."]);
}
