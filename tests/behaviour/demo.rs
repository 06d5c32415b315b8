//! The demo tells the same story at any hour.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Home, Ran};

/// An answer in a zone where it is now this hour of the day.
fn at_hour(hour: i8, line: &[&str]) -> Value {
    let hours_behind = TimeZone::UTC.to_datetime(Timestamp::now()).hour() - hour;
    let home = Home::new();
    let mut command = home.command(&[line, &["--demo", "--json"]].concat());
    Ran::of(command.env("TZ", format!("LOC{hours_behind}")), "").json()
}

#[test]
fn the_day_has_pull_requests_reviews_a_commit_by_hand_and_a_blocker() {
    for hour in [1, 9, 22] {
        let storefront = json!([
            {"title": "Add discount codes to the cart", "state": "merged", "pullRequest": {"number": 41}},
            {"title": "Free shipping from $50", "pullRequest": {"number": 42, "opened": true}, "sessionCount": 2},
            {"automated": true, "sessionCount": 3},
        ]);
        let report = at_hour(hour, &["report", "--project", "storefront"]);
        assert_like(&report["projects"], json!([{"work": storefront}]));
        let billing =
            json!({"work": [{"state": "blocked"}, {"state": "committed"}], "commits": [{"evidence": "edit"}]});
        assert_like(&at_hour(hour, &["report", "--project", "billing-api"])["projects"], json!([billing]));
    }
}

#[test]
fn the_handoff_passes_over_the_review_that_came_last() {
    assert_mentions(at_hour(22, &["handoff"]), &["Free shipping", "missingForFree"]);
}
