//! A session's title and outcome say what the work was.

use serde_json::{Value, json};

use crate::expect::*;
use crate::shop::project;
use crate::support::{Claude, Home};

fn session(story: impl FnOnce(&mut Claude) -> &mut Claude) -> Value {
    let home = Home::new();
    story(&mut Claude::new(&home, "s", APP));
    let session = project(&home)["sessions"][0].take();
    assert_eq!(home.json(&["list"])["sessions"][0]["title"], session["title"]);
    session
}

#[test]
fn a_title_is_the_request_without_its_wrapping() {
    for (request, title) in [
        ("ok, can you add tax to the cart? It is missing.", "Add tax to the cart"),
        ("fix **rounding** in /home/dev/shop/src/tax.py", "fix rounding in tax.py"),
        ("Why does the total drift by a cent?", "Why does the total drift by a cent?"),
        ("Implement the following plan:\n\n# Plan: Gift cards\n\nText", "Gift cards"),
        ("请帮我给购物车加上税费", "给购物车加上税费"),
        ("<command-message>x</command-message><command-name>/release:notes</command-name>", "release notes"),
    ] {
        assert_eq!(session(|s| s.ask(request).say("Fine."))["title"], title);
    }
}

#[test]
fn housekeeping_and_templates_give_way_to_the_work() {
    let template = format!("# Context\n\nYou are a worker in a queue.\n{}", "Follow the rules. ".repeat(50));
    for opening in ["ship it", "ok lets get back to main", &template] {
        let committed = session(|s| s.ask(opening).run("git commit -m 'Round each line'", "", 0).say("Fine."));
        assert_eq!(committed["title"], "Round each line");
    }
    assert_eq!(
        session(|s| s.ask("commit this").say("No changes.").ask("Add coupons").say("Fine."))["title"],
        "Add coupons"
    );
}

#[test]
fn an_outcome_is_a_sentence_with_content_or_nothing() {
    for (reply, outcome) in [
        ("Done! All tests pass. I've added **tax** to each [line](cart.py).", json!("Added tax to each line.")),
        ("All checks pass. Here's a summary of the changes:\n\n- one detail among many others", json!(null)),
        ("Commit `1a2b3c4` created successfully.", json!(null)),
        ("```\nthe tax module's source code\n```", json!(null)),
    ] {
        assert_eq!(session(|s| s.ask("Go").create("tax.py", "x").say(reply))["outcome"], outcome);
    }
    let later_talk = session(|s| {
        s.ask("Go").create("tax.py", "x").say("Tax is charged per line.").ask("Who?").say("Customers abroad pay.")
    });
    assert_eq!(later_talk["outcome"], "Tax is charged per line.");
}

#[test]
fn a_recap_gives_the_outcome_and_the_next_step() {
    let home = Home::new();
    let recap = "Tax is charged, and tests pass. Next: load the rates for Spain. (disable recaps in /config)";
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Charge tax").create("tax.py", "x").say("Done.");
    session.line(json!({"type": "system", "subtype": "away_summary", "content": recap}));
    let piece = json!({"outcome": "Tax is charged, and tests pass.", "next": ["Load the rates for Spain"]});
    assert_like(&project(&home)["work"], json!([piece]));
}
