//! What a handoff quotes from the work itself: the comments and the documents that a session wrote.

use serde_json::{Value, json};

use crate::expect::*;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::Home;

const REASON: &str = "Round each coupon down, so that the sum of the discounts never exceeds the total.";
const CODE: &str = "rounded_discount = round_down(discount)\n";

/// The agent writes these files, and the person commits them.
fn committed(files: &[(&str, &str)], message: &str) -> Home {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    coupons.ask("Coupons can make the total negative");
    for (file, content) in files {
        coupons.create(file, content);
        repository.write(file, content);
    }
    coupons.say("Done.");
    repository.commit(message, at("10:00"));
    home
}

fn quotes(home: &Home) -> Value {
    home.json(&["handoff", "s"])["commits"][0]["quotes"].take()
}

#[test]
fn a_commit_without_a_message_is_explained_by_the_comment_that_it_added() {
    let (first, second) = REASON.split_once(" of the ").unwrap();
    for (file, comment) in [
        ("coupon.go", format!("// {first}\n// of the {second}")),
        ("coupon.ts", format!("/**\n * {REASON}\n * @param discount in cents\n */")),
        ("coupon.rs", format!("/// {first}\r\n/// of the {second}\r")),
        ("coupon.rb", format!("# {REASON}")),
        ("coupon.py", format!("def discount():\n    \"\"\"\n    {first}\n    of the {second}\n    \"\"\"")),
        ("short.py", format!("def discount():\n    \"\"\"{REASON}\"\"\"")),
    ] {
        let home = committed(&[(file, &format!("{CODE}{comment}\n{CODE}"))], "Better coupon rounding");
        assert_eq!(quotes(&home), json!([{"path": file, "text": REASON}]));
        assert_mentions(short(&home), &[&format!("  - From `{file}`: “{REASON}”")]);
    }
}

#[test]
fn a_message_half_done_work_a_test_and_a_comment_that_explains_nothing_give_no_quote() {
    let explained = format!("{CODE}// {REASON}\n");
    let plain = format!("{CODE}// Open the file and read each of its lines into the list\n");
    let licensed = format!("// Copyright the coupon authors, without any warranty, so use it with care.\n{CODE}");
    for (file, content, message) in [
        ("coupon.go", &explained, "Better coupon rounding\n\nDiscounts are rounded down to whole cents."),
        ("coupon.go", &explained, "WIP: coupon rounding"),
        ("coupon.py", &format!("{CODE}NOTICE = (\n\"\"\"{REASON}\"\"\"\n)\n"), "Better coupon rounding"),
        ("coupon_test.go", &explained, "Better coupon rounding"),
        ("coupon.go", &plain, "Better coupon rounding"),
        ("coupon.go", &licensed, "Better coupon rounding"),
    ] {
        assert_eq!(quotes(&committed(&[(file, content)], message)), Value::Null, "{content}");
    }
}

#[test]
fn a_comment_that_only_moved_is_not_quoted() {
    let home = Home::new();
    let repository = shop(&home);
    let moved = format!("// {REASON}\n{CODE}");
    repository.write("cart.go", &format!("package cart\n{moved}")).commit("Add the cart", at("08:00"));
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    coupons.ask("Move the coupons").edit("cart.go", &moved, "").create("coupon.go", &moved).say("Done.");
    repository
        .write("cart.go", "package cart\n")
        .write("coupon.go", &moved)
        .commit("Move coupon rounding", at("10:00"));
    assert_like(&home.json(&["handoff", "s"]), json!({"commits": [{"quotes": null}]}));
}

#[test]
fn a_new_document_is_quoted_by_its_opening() {
    let opening = "The till adds up a basket, and prints a receipt for each customer.";
    let document = format!("# Till\n\nDate: today\n\n{opening}\n\n## Use\n");
    for saved in [format!("\u{feff}{}", document.replace('\n', "\r\n")), document] {
        let home = committed(&[("TILL.md", &saved)], "Initial version");
        assert_eq!(quotes(&home), json!([{"path": "TILL.md", "text": opening}]));
    }
}

#[test]
fn a_secret_in_a_comment_is_hidden() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let content = format!("{CODE}// Round each coupon with the key {token}, so that the service never refuses it.\n");
    let text = short(&committed(&[("coupon.go", &content)], "Better coupon rounding"));
    assert_mentions(&text, &["Round each coupon with the key"]);
    assert_lacks(&text, &[&token]);
}

#[test]
fn a_session_that_only_wrote_a_plan_is_told_by_that_plan() {
    let purpose = "Goal: Let customers pay a part of an order with a gift card.";
    for (also_wrote, title) in [("notes.md", "Plan for “Gift cards”"), ("gift.py", "Think about gift cards")] {
        let home = Home::new();
        let repository = shop(&home);
        let mut planner = session(&home, &repository, "s", "main", "09:00");
        write(planner.ask("Think about gift cards"), &repository, also_wrote);
        planner.create("docs/plans/gift.md", &format!("# Gift cards\n\n> A draft\n\n{purpose}\n")).say("Saved.");
        let handoff = home.json(&["handoff", "s"]);
        assert_eq!(handoff["title"], title);
        assert_eq!(handoff["purpose"] == purpose, also_wrote == "notes.md");
    }
}
