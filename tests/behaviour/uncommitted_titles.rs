//! What work is called when no commit names it, in a note and in a handoff alike.

use crate::expect::*;
use crate::shop::*;
use crate::support::{DAY, Home};

/// A request, the file that it led to, that file's lines, and the reply.
type Turn<'t> = (&'t str, &'t str, usize, &'t str);

/// In the report and in the handoff.
fn titles(turns: &[Turn]) -> [String; 2] {
    let home = Home::new();
    let repository = shop(&home);
    let mut work = session(&home, &repository, "s", "main", "09:00");
    for (place, (request, file, lines, reply)) in turns.iter().enumerate() {
        let content = code(&format!("part{place}"), *lines);
        work.ask(request).create(file, &content).say(reply);
        repository.write(file, &content);
    }
    let piece = home.json(&["report", DAY])["projects"][0]["work"][0].take();
    [piece, home.json(&["handoff", "s"])].map(|answer| answer["title"].as_str().unwrap().to_owned())
}

#[test]
fn the_turn_that_made_most_of_the_changes_names_them() {
    let hidden = ("Hide the coupon field", "form.py", 1, "Done.");
    let removed = ("on second thought: let's completely remove the coupon field", "cart.py", 60, "Done.");
    let tested = ("Add at least one test", "test_cart.py", 200, "Done.");
    assert_eq!(titles(&[hidden, removed, tested]), ["Remove the coupon field"; 2]);
    assert_eq!(titles(&[hidden, tested]), ["Hide the coupon field"; 2]);
}

#[test]
fn a_request_that_names_no_task_leaves_it_to_the_reply() {
    for (reply, title) in [
        (
            "Done. Raised the payment timeout to 45 seconds, since that is what you had.",
            "Raised the payment timeout to 45 seconds",
        ),
        ("All tests pass. An empty cart now costs nothing.", "An empty cart now costs nothing"),
        ("Here's the summary:\n\n**Behaviour**: the till now rounds each line.", "The till now rounds each line"),
        ("Fixed both of them.", "Changes to till.py"),
        ("Right now the parser ignores quoted commas.", "Changes to till.py"),
        ("The checkout now loads, but still crashes on empty carts.", "Changes to till.py"),
        ("Should the cart now round each line?", "Changes to till.py"),
        ("Made no changes to the payment gateway.", "Changes to till.py"),
    ] {
        assert_eq!(titles(&[("can you fix this? I get an error", "till.py", 9, reply)]), [title; 2]);
    }
}

#[test]
fn a_lone_document_is_called_by_its_name() {
    let design = ("yes, I think so too", "docs/2026-03-10-gift-card-design.md", 90, "Have a look.");
    assert_eq!(titles(&[design]), ["Gift card design"; 2]);
}

#[test]
fn talk_on_a_branch_that_gets_its_commits_later_is_planning() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "gift-cards"]);
    session(&home, &repository, "s", "gift-cards", "09:00").ask("How should we store them?").say("In a table.");
    let next_day = crate::support::Clock::at("2026-03-11T09:00:00Z").0;
    repository.write("card.py", "on = True\n").commit("Store gift cards", next_day);
    merge(&repository, "gift-cards", 7, "Sell gift cards", next_day);
    assert_mentions(note(&home, &[DAY]), &["Planning\n- Sell gift cards\n"]);
}

#[test]
fn a_wish_that_is_denied_or_doubted_names_nothing() {
    for request in ["I don't think we should remove the coupon field", "Why can we delete orders without a login?"] {
        for title in titles(&[(request, "till.py", 9, "Done.")]) {
            assert!(!title.starts_with("Remove") && !title.starts_with("Delete"), "{title}");
        }
    }
}
