//! Only what is still true at the end of the window is open.

use serde_json::{Value, json};

use crate::expect::*;
use crate::failures::{ASSERTION, PASSED};
use crate::shop::*;
use crate::support::{Claude, Home};

const REFUSED_PUSH: &str = "fatal: Could not read from remote repository.";

type Story = fn(&mut Claude) -> &mut Claude;

/// The project's report after a session that has changed a file.
fn after(story: Story) -> Value {
    let home = Home::new();
    story(Claude::new(&home, "s", APP).ask("Fix the rate").edit("rate.py", "3", "4"));
    project(&home)
}

#[test]
fn the_last_failure_of_a_stage_blocks() {
    let stories: [(Story, &str); 4] = [
        (|s| s.run("pytest", ASSERTION, 1).say("It fails."), "test"),
        (
            |s| s.run("git push", REFUSED_PUSH, 128).run("git commit -m More", "[main 1a2b3c4] More", 0).say("No."),
            "push",
        ),
        (|s| s.run("git commit -qm Rate && git push", REFUSED_PUSH, 128).say("No."), "push"),
        (|s| s.run("git commit -m Rate", "error: gpg failed to sign the data", 128).say("No."), "commit"),
    ];
    for (story, stage) in stories {
        let wanted = json!({"openItems": [{"kind": "error", "stage": stage}], "work": [{"state": "blocked"}]});
        assert_like(&after(story), wanted);
    }
}

#[test]
fn a_failure_that_was_overtaken_or_meant_nothing_is_not_open() {
    let stories: [Story; 9] = [
        |s| s.run("pytest tests/test_rate.py -x", ASSERTION, 1).run("make test", PASSED, 0).say("Fine."),
        |s| s.run("pytest", ASSERTION, 1).run("git commit -m Rate", "[main 1a2b3c4] Rate", 0).say("Fine."),
        |s| s.run("git push", REFUSED_PUSH, 128).run("git push origin main", "", 0).say("Fine."),
        |s| s.run("pytest --fast", "pytest: error: unrecognized arguments: --fast", 4).say("Fine."),
        |s| s.run("./rate --nonsense", "Error: bad input", 1).say("It refuses, as it should."),
        |s| s.run("git stash", "", 0).run("pytest", ASSERTION, 1).run("git stash pop", "", 0).say("Fine."),
        |s| s.run("cd /tmp/try && pytest", ASSERTION, 1).say("Fine."),
        |s| s.run("git commit -m Rate", "nothing to commit, working tree clean", 1).say("Fine."),
        |s| {
            s.run("pytest", ASSERTION, 1)
                .say("It fails.")
                .ask("Drop that test")
                .edit("test_rate.md", "a", "b")
                .say("Fine.")
        },
    ];
    for (number, story) in stories.into_iter().enumerate() {
        assert_eq!(after(story)["openItems"], json!([]), "story {number}");
    }
}

#[test]
fn an_offer_is_a_next_step_and_a_question_blocks() {
    let offered = after(|s| s.say("The rate is right now. Want me to add a test for refunds?"));
    assert_like(
        &offered,
        json!({"openItems": [], "work": [{"state": "in_progress", "next": ["Add a test for refunds"]}]}),
    );
    assert_like(&after(|s| s.say("Want me to commit this?")), json!({"openItems": [], "work": [{"next": null}]}));
    let asked = after(|s| s.say("Which country's rate applies?"));
    assert_like(&asked, json!({"openItems": [{"kind": "question"}], "work": [{"blocker": "…Which country"}]}));
    let way_round = after(|s| s.run("pytest", ASSERTION, 1).say("Should I skip the test?"));
    assert_like(&way_round, json!({"openItems": [{"kind": "question"}, {"kind": "error"}]}));
}

#[test]
fn a_commit_by_hand_closes_what_the_session_left() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = session(&home, &repository, "s", "main", "09:00");
    write(session.ask("Charge tax on each line"), &repository, "tax.py");
    session
        .todos(&[("Write the rates", "in_progress"), ("Document the refunds", "pending")])
        .run("pytest", ASSERTION, 1);
    assert_eq!(sorted(&project(&home)["openItems"], "kind"), ["error", "interrupted", "todo", "todo", "uncommitted"]);
    repository.commit("Charge tax", at("10:00"));
    assert_like(&project(&home)["openItems"], json!([{"text": "Document the refunds"}]));
    let handoff =
        json!({"nextSteps": ["Document the refunds"], "openErrors": [], "commitsSince": [{"message": "Charge tax"}]});
    assert_like(&home.json(&["handoff", "s"]), handoff);
}

#[test]
fn a_hooks_tests_count_and_a_run_of_no_tests_does_not() {
    let hooked =
        after(|s| s.run("pytest", ASSERTION, 1).run("git commit -m Rate", "12 passed in 1s\n[main 1a2b3c4] Rate", 0));
    assert_like(&hooked["tests"], json!({"result": "passed", "command": "git commit"}));
    let empty = after(|s| s.run("go test -run Nothing ./...", "ok  \tapp/rate\t0.01s [no tests to run]", 0));
    assert_like(&empty, json!({"tests": null}));
    let pictured =
        after(|s| s.run("pytest", PASSED, 0).create("logo.png", "x").create(".env.example", "x").say("Fine."));
    assert_like(&pictured, json!({"tests": {"editedSince": []}, "openItems": []}));
}

#[test]
fn a_handoff_tells_where_the_work_ended_and_counts_unrelated_commits() {
    let home = Home::new();
    let repository = shop(&home);
    let mut session = session(&home, &repository, "s", "main", "09:00");
    session.ask("ok, back to main").say("On main.").ask("Charge tax on each line of the cart");
    repository.git(&["checkout", "-q", "-b", "tax"]);
    session.common["gitBranch"] = json!("tax");
    commit(&mut session, &repository, "tax.py", "Charge tax");
    session.say(&"A long account of it. ".repeat(200));
    merge(&repository, "tax", 12, "Tax", at("10:00"));
    repository.write("logo.svg", "x").commit("Draw a logo", at("11:00"));
    let wanted = json!({"goal": "Charge tax on each line of the cart", "session": {"branch": "tax"}, "pullRequest": 12,
        "mergedAt": "…10:00", "delivered": "Charge tax", "commitsSince": [], "commitsSinceCount": 2});
    assert_like(&home.json(&["handoff", "s"]), wanted);
    assert!(home.run(&["handoff", "s"]).text().len() < 1_200);
    assert!(home.run(&["handoff", "s", "--full"]).text().len() > 4_000);
}
