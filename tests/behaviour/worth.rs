//! Which of the things that were settled or fixed are still worth listing afterwards.

use serde_json::json;

use crate::expect::*;
use crate::failures::missing_module;
use crate::hooks::after_failure_of;
use crate::support::{Claude, Home, column};

const BROKEN_TEST: &str = "--- FAIL: TestRefund (0.00s)\n    refund_test.go:9: got 4, want 3\nFAIL";
const CAUSE: &str = "The refund is too large because shipping is counted once for each parcel.";

/// The bodies of the lessons that a session gives.
fn lessons(story: impl Fn(&mut Claude) -> &mut Claude) -> Vec<String> {
    let home = Home::new();
    story(Claude::new(&home, "s", APP).ask("Mend the shop")).say("Done.");
    let body = |id: &str| home.json(&["lessons", "--id", id])["lessons"][0]["body"].as_str().unwrap().to_owned();
    column(&home.json(&["lessons"])["lessons"], "id").into_iter().map(body).collect()
}

#[test]
fn an_edit_is_a_lesson_with_the_cause_that_the_agent_gave() {
    let with = |remark: &str, file: &str| {
        lessons(|session| {
            session.say("The tax is off because rates are cached for a whole day.").run("go test", BROKEN_TEST, 1);
            session.say(remark).edit(file, "a", "b\nc").run("go test", "", 0)
        })
    };
    assert_mentions(&with(CAUSE, "refund.go")[0], &[&format!("want 3\n\n{CAUSE}\n\nrefund.go")]);
    let plain = "Shipping gets counted once for each parcel in the order.";
    assert_mentions(&with(&format!("{plain} Let me fix that."), "refund.go")[0], &[plain]);
    for remark in [plain, "Let me look at how the shipping of a parcel is counted.", &format!("Maybe: {CAUSE}")] {
        assert_eq!(with(remark, "refund.go"), [""; 0], "{remark}");
    }
    assert_eq!(with(CAUSE, "refund_test.go"), [""; 0]);
}

#[test]
fn one_line_that_mends_an_assertion_needs_no_cause() {
    let found = lessons(|session| {
        session.run("go test", BROKEN_TEST, 1).edit("refund.go", "fee * parcels", "fee").run("go test", "", 0)
    });
    assert_mentions(&found[0], &["-fee * parcels"]);
}

#[test]
fn a_cause_is_redacted() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let found = lessons(|session| {
        session.run("go test", BROKEN_TEST, 1).say(&format!("The bank refuses because {token} has expired."));
        session.edit("refund.go", "a", "b").run("go test", "", 0)
    });
    assert_mentions(&found[0], &["The bank refuses"]);
    assert_lacks(&found[0], &[&token]);
}

#[test]
fn an_edit_of_a_test_is_a_lesson_if_the_code_refused_its_value() {
    let refusal = "--- FAIL: TestShelf (0.00s)\npanic: bad shelf code \"top\": must be a letter and two digits";
    let found = lessons(|session| {
        session
            .run("go test", refusal, 1)
            .edit("shelf_test.go", "Shelf(\"top\")", "Shelf(\"A01\")")
            .run("go test", "", 0)
    });
    assert_mentions(&found[0], &["A01"]);
}

#[test]
fn a_finding_is_a_lesson_if_one_line_meets_its_rule() {
    const OLD: &str = "if err == ErrEmptyBasket {";
    let finding = format!("cart.go:9:2: comparing with == will fail on wrapped errors (errorlint)\n\t{OLD}\n\t^");
    let cases = [
        ("if errors.Is(err, ErrEmptyBasket) {", 1),
        ("if ErrEmptyBasket == err { //nolint:errorlint", 0),
        ("basket := load()\nif basket.IsEmpty() {", 0),
    ];
    for (new, count) in cases {
        let found = lessons(|session| {
            session.run("golangci-lint run", &finding, 1).edit("cart.go", OLD, new).run("golangci-lint run", "", 0)
        });
        assert_eq!(found.len(), count, "{new}");
    }
}

#[test]
fn an_edit_is_not_credited_for_a_download_that_failed() {
    let offline = "cart.go:4:2: example.com/money@v1.2.0: dial tcp: lookup example.com: no such host";
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Build").run("go build", offline, 1).edit("cart.go", "a", "b").run("go build", "", 0);
    assert_like(&home.json(&["errors", "s"]), json!({"errors": [{"resolved": true, "fix": null}]}));
}

#[test]
fn the_id_of_a_fix_is_found_even_where_no_fix_is_seen() {
    let [mended, flaky] = [true, false].map(|is_edited| {
        let home = Home::new();
        let mut session = Claude::new(&home, "s", APP);
        session.ask("Test").run("go test", BROKEN_TEST, 1);
        if is_edited {
            session.edit("refund.go", "a", "b");
        }
        session.run("go test", "", 0);
        home
    });
    let id = mended.json(&["lessons"])["lessons"][0]["id"].take();
    assert_like(&flaky.json(&["lessons"]), json!({"lessons": []}));
    assert_like(&flaky.json(&["lessons", "--id", id.as_str().unwrap()]), json!({"lessons": [{"title": "…want 3"}]}));
}

#[test]
fn a_plain_install_and_a_mistaken_flag_are_hints_but_no_lessons() {
    let missing = missing_module("load.py", "yaml");
    let cases = [
        ("python load.py", missing.as_str(), "uv sync && python load.py", "uv sync"),
        ("cargo build --silent", "error: unexpected argument '--silent' found", "cargo build --quiet", "--quiet"),
    ];
    for (command, error, next, hinted) in cases {
        let home = Home::new();
        Claude::new(&home, "s", APP).ask("Start it").run(command, error, 1).run(next, "", 0);
        assert_like(&home.json(&["lessons"]), json!({"lessons": []}));
        assert_mentions(after_failure_of(&home, APP, command, error).unwrap(), &[hinted]);
    }
}

#[test]
fn one_workaround_is_one_lesson_whatever_the_error() {
    let found = lessons(|session| {
        for (command, file) in [("go vet", "vet.lock"), ("go build", "trim.txt")] {
            session.run(command, &format!("open /var/cache/go/{file}: operation not permitted"), 1);
            session.run(&format!("GOCACHE=.cache {command}"), "", 0);
        }
        session
    });
    assert_eq!(found.len(), 1);
    assert_mentions(&found[0], &["$ GOCACHE=.cache go"]);
}

#[test]
fn the_agents_choice_needs_its_alternative_and_in_a_commentary_its_reason_too() {
    let cases = [
        ("I'm storing prices in cents rather than as floats.", 0),
        ("I'm storing prices in cents rather than as floats, so sums stay exact.", 1),
        ("I switched the price column to cents instead of floats.", 1),
        ("I switched the price column to cents, not floats.", 0),
        ("I'm storing prices in cents in every table, not just in orders, so sums stay exact.", 0),
    ];
    for (said, count) in cases {
        assert_eq!(lessons(|session| session.say(said).edit("a.py", "a", "b")).len(), count, "{said}");
    }
}

#[test]
fn the_persons_choice_comes_with_the_files_that_were_changed_for_it() {
    let found = lessons(|session| {
        session.edit("before.py", "a", "b").ask("Let's switch to ISO dates").edit("export.py", "a", "b").say("Done.");
        session.ask("Now mend the footer").edit("after.py", "a", "b")
    });
    assert_eq!(found, ["Let's switch to ISO dates\n\n→ export.py"]);
}

#[test]
fn an_options_letter_an_open_answer_and_a_plan_that_asks_decide_nothing() {
    let found = lessons(|session| {
        session.ask("Fine, let's go with A.").ask("Let's go with A, and hurry");
        let question = "Which currency are refunds paid in?";
        for answer in ["That depends on the bank", "Not sure, euros perhaps"] {
            let call = session.begin("AskUserQuestion", json!({"questions": [{"question": question}]}));
            session.end(&call, "Answered.", false, json!({"toolUseResult": {"answers": {question: answer}}}));
        }
        session.ask("Implement the following plan:\n\n# Do rates belong in the database?\n\nThey are in a file.")
    });
    assert_eq!(found, [""; 0]);
}
