//! The demo tells the same story at any hour.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::expect::*;
use crate::support::{Home, Ran};

/// Runs in a zone where it is now this hour of the day.
fn at_hour(hour: i8, line: &[&str]) -> Ran {
    let hours_behind = TimeZone::UTC.to_datetime(Timestamp::now()).hour() - hour;
    let home = Home::new();
    let mut command = home.command(&[line, &["--demo"]].concat());
    Ran::of(command.env("TZ", format!("LOC{hours_behind}")), "")
}

#[test]
fn the_day_has_pull_requests_reviews_a_commit_by_hand_and_a_blocker() {
    for hour in [1, 9, 22] {
        let storefront = json!([
            {"title": "Add discount codes to the cart", "state": "merged", "pullRequest": {"number": 41}},
            {"title": "Free shipping from $50", "pullRequest": {"number": 42, "opened": true}, "sessionCount": 2},
            {"automated": true, "sessionCount": 3},
        ]);
        let report = at_hour(hour, &["report", "--project", "storefront", "--json"]).json();
        assert_like(&report["projects"], json!([{"work": storefront}]));
        let billing =
            json!({"work": [{"state": "blocked"}, {"state": "committed"}], "commits": [{"evidence": "edit"}]});
        assert_like(
            &at_hour(hour, &["report", "--project", "billing-api", "--json"]).json()["projects"],
            json!([billing]),
        );
    }
}

#[test]
fn the_handoff_passes_over_the_review_that_came_last() {
    assert_mentions(at_hour(22, &["handoff"]).text(), &["Free shipping", "missingForFree"]);
}

#[test]
fn the_readmes_show_what_the_demo_prints() {
    for (readme, language) in [(include_str!("../../README.md"), "en"), (include_str!("../../README.zh-CN.md"), "zh")] {
        let readme = readme.replace('\r', "");
        let sample = readme.split_once("```markdown\n").unwrap().1.split_once("```").unwrap().0;
        let below_the_date = sample.split_once('\n').unwrap().1;
        assert_mentions(at_hour(22, &["report", "--format", "markdown", "--lang", language]).text(), &[below_the_date]);
    }
}
