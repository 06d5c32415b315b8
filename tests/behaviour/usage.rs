//! `get_usage`: each response in one row, and recorded cost apart from the estimate.

use serde_json::{Value, json};

use crate::expect::*;
use crate::prices::respond;
use crate::support::{Claude, Codex, DAY, Home, Repository, Server, column};

/// At 3 for input and 15 for output, this many times 45 cents.
fn spend(session: &mut Claude, time: &str, times: u64) {
    let counts = json!({"input_tokens": 10_000 * times, "output_tokens": 28_000 * times});
    respond(session.at(time).ask("Build the cart"), time, "claude-sonnet-4-5", counts);
}

fn record_cost(session: &mut Claude, total: f64) {
    session.bare(json!({"type": "cost-state", "totalCostUSD": total, "startTime": 1}));
}

fn usage(home: &Home, arguments: &[&str]) -> Value {
    home.json(&[&["usage", "--since", "2026-01-01", "--until", "2026-12-01"], arguments].concat())
}

fn row(key: &str, sessions: u64, usd: f64) -> Value {
    json!({"key": key, "sessions": sessions, "estimatedCostUsd": usd})
}

/// Saturday 28 February to Monday 2 March.
fn weekend() -> Home {
    let home = Home::new();
    let mut long = Claude::new(&home, "long", APP);
    spend(&mut long, "2026-02-28T23:00:00Z", 1);
    spend(&mut long, "2026-03-01T09:00:00Z", 2);
    let mut explorer = long.subagent("a1");
    spend(&mut explorer, "2026-03-01T09:30:00Z", 4);
    std::fs::write(explorer.path.with_extension("meta.json"), r#"{"agentType": "Explore"}"#).unwrap();
    spend(&mut Claude::new(&home, "short", "/nowhere/site"), "2026-03-02T09:00:00Z", 8);
    home
}

#[test]
fn times_are_listed_newest_first_in_the_callers_zone() {
    let home = weekend();
    let rows = |arguments: &[&str]| usage(&home, arguments)["rows"].take();
    assert_like(&rows(&[]), json!([row("2026-03-02", 1, 3.6), row("2026-03-01", 1, 2.7), row("2026-02-28", 1, 0.45)]));
    assert_like(&rows(&["week"]), json!([row("2026-03-02", 1, 3.6), row("2026-02-23", 1, 3.15)]));
    assert_like(&rows(&["month"]), json!([row("2026-03", 2, 6.3), row("2026-02", 1, 0.45)]));
    assert_like(&rows(&["month", "--timezone", "Asia/Shanghai"]), json!([row("2026-03", 2, 6.75)]));
}

#[test]
fn other_rows_are_listed_dearest_first() {
    let home = weekend();
    let rows = |by| usage(&home, &[by])["rows"].take();
    assert_like(&rows("session"), json!([row("short", 1, 3.6), row("long", 1, 3.15)]));
    assert_eq!(column(&rows("session"), "title"), ["Build the cart"; 2]);
    assert_like(&rows("project"), json!([row("/nowhere/site", 1, 3.6), row(APP, 1, 3.15)]));
    assert_eq!(column(&rows("project"), "title"), ["site", "app"]);
    assert_like(&rows("source"), json!([row("claude", 2, 6.75)]));
    assert_like(&rows("subagent"), json!([row("main", 2, 4.95), row("Explore", 1, 1.8)]));
}

#[test]
fn a_page_keeps_the_totals_whole() {
    let home = weekend();
    let page = usage(&home, &["--limit", "1", "--offset", "1"]);
    assert_like(&page, json!({"totals": row("total", 2, 6.75), "rows": [{"key": "2026-03-01"}], "nextOffset": 2}));
    assert_like(&usage(&home, &["--project", "site"])["totals"], row("total", 1, 3.6));
}

#[test]
fn the_default_window_is_thirty_days() {
    let home = weekend();
    let totals = |until| home.json(&["usage", "--until", until])["totals"].take();
    assert_like(&totals("2026-03-29"), row("total", 2, 6.75));
    assert_like(&totals("2026-03-31"), row("total", 1, 3.6));
    let nothing = Server::start(&home).call("get_usage", json!({"until": "2026-01-01"}));
    assert_like(&nothing, json!({"rows": [], "totals": {"estimatedCostUsd": null}, "hint": "…No tokens"}));
}

#[test]
fn a_session_and_its_export_have_the_same_estimate() {
    let home = weekend();
    for command in ["show", "summary"] {
        assert_like(&home.json(&[command, "long"]), json!({"estimatedCostUsd": 3.15, "costUsd": null}));
    }
    let export = home.run(&["export", "--project", "app"]).text();
    let rows = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let costs: Vec<f64> = rows.filter_map(|row| row["estimatedCostUsd"].as_f64()).collect();
    assert_eq!(costs, [0.45, 0.9, 1.8]);
}

#[test]
fn a_recorded_cost_says_when_it_covers_only_part() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    spend(&mut session, "2026-03-01T09:00:00Z", 1);
    record_cost(&mut session, 0.5);
    let whole = json!({"estimatedCostUsd": 0.45, "costUsd": 0.5, "costIsPartial": null});
    assert_like(&usage(&home, &[])["totals"], whole.clone());
    spend(&mut session, "2026-03-02T09:00:00Z", 1);
    assert_like(&home.json(&["show", "s"]), json!({"estimatedCostUsd": 0.9, "costUsd": 0.5, "costIsPartial": true}));
    assert_mentions(home.run(&["show", "s"]).text(), &["$0.50 recorded", "only part"]);
    // An amount for two days belongs to neither.
    spend(&mut session, "2026-03-03T09:00:00Z", 1);
    record_cost(&mut session, 1.5);
    let rows = json!([{"costUsd": null}, {"costUsd": null}, whole]);
    assert_like(&usage(&home, &[]), json!({"totals": {"costUsd": 1.5, "costIsPartial": null}, "rows": rows}));
}

#[test]
fn a_recorded_cost_is_partial_after_a_run_that_crashed() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    spend(&mut session, "2026-03-01T09:00:00Z", 1);
    spend(&mut session, "2026-03-01T11:00:00Z", 1);
    let resumed = "2026-03-01T10:00:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond();
    session.bare(json!({"type": "cost-state", "totalCostUSD": 0.45, "startTime": resumed}));
    assert_like(&home.json(&["show", "s"]), json!({"estimatedCostUsd": 0.9, "costUsd": 0.45, "costIsPartial": true}));
}

#[test]
fn a_recorded_cost_needs_no_response() {
    let home = Home::new();
    record_cost(Claude::new(&home, "s", APP).ask("Sum up the talk"), 0.25);
    assert_like(&home.json(&["show", "s"]), json!({"costUsd": 0.25, "estimatedCostUsd": null}));
}

#[test]
fn a_codex_subagent_is_known_by_its_role() {
    let home = Home::new();
    Codex::new(&home, 1, APP).ask("Go").say("Done.");
    let spawn = json!({"thread_spawn": {"parent_thread_id": Codex::id(1), "agent_role": "explorer"}});
    for (number, subagent) in [(2, spawn), (3, json!("review"))] {
        let header = json!({"cwd": APP, "source": {"subagent": subagent}});
        Codex::with_header(&home, number, "2026-03-10T09:01:00Z", header).ask("Look").say("Seen.");
    }
    assert_eq!(
        sorted(&home.json(&["usage", "subagent", "--since", DAY])["rows"], "key"),
        ["explorer", "main", "review"]
    );
}

#[test]
fn a_session_that_served_two_pull_requests_is_split_by_when_it_worked_on_each() {
    let home = Home::new();
    let repository = Repository::new(&home, "shop");
    repository.write("README.md", "Shop\n").commit("Start", "2026-03-01T09:00:00Z".parse().unwrap());
    let mut session = Claude::new(&home, "s", &repository.folder);
    for (number, branch, time, times) in
        [(7, "tax", "2026-03-10T09:00:00Z", 1), (8, "coupons", "2026-03-11T09:00:00Z", 2)]
    {
        session.common["gitBranch"] = branch.into();
        spend(&mut session, time, times);
        let url = format!("https://example.com/dev/shop/pull/{number}");
        session.create(&format!("{branch}.py"), "rate = 1\n");
        session.run(&format!("gh pr create --title 'Add {branch}' --body ''"), &url, 0);
    }
    let rows = usage(&home, &["work"])["rows"].take();
    assert_like(&rows, json!([row("shop#8", 1, 0.9), row("shop#7", 1, 0.45)]));
    assert_eq!(column(&rows, "title"), ["Add coupons", "Add tax"]);

    let window = ["report", "--since", "2026-03-10", "--until", "2026-03-11"];
    let report = home.json(&window);
    let costing = |usd: f64| json!({"estimatedCostUsd": usd});
    assert_like(
        &report,
        json!({"totals": costing(1.35), "days": [costing(0.45), costing(0.9)], "projects": [costing(1.35)]}),
    );
    for piece in report["projects"][0]["work"].as_array().unwrap() {
        assert_like(piece, costing(if piece["pullRequest"]["number"] == 7 { 0.45 } else { 0.9 }));
    }
    // The writer's other responses are of a model with no price.
    assert_like(&report, json!({"totals": {"estimateIsPartial": true}, "unpriced": {"claude-test": {"output": 16}}}));
    let page = home.run(&[&window[..], &["--format", "html"]].concat()).text();
    assert_mentions(page, &["$1.35+", "2026-03-11 · claude-sonnet-4-5 $0.90", "No price"]);
}
