//! `usage` parses only the lines that counts depend on.

use serde_json::{Map, Value, json};

use crate::{by_day, export, homes};

const PRICES: [&str; 2] = ["--prices", "prices.json"];
const KINDS: [&str; 4] = ["input", "cacheRead", "cacheWrite", "output"];

/// The tokens of each kind, and the estimate in thousandths of a cent.
fn sum<'r>(rows: impl IntoIterator<Item = &'r Value> + Clone) -> ([u64; 4], u64) {
    let tokens = KINDS.map(|kind| rows.clone().into_iter().filter_map(|row| row["tokens"][kind].as_u64()).sum());
    let usd: f64 = rows.into_iter().filter_map(|row| row["estimatedCostUsd"].as_f64()).sum();
    (tokens, (usd * 1e5).round() as u64)
}

#[test]
fn usage_adds_up_to_the_full_read_however_it_is_grouped() {
    for home in homes() {
        let price = json!({"input": 30, "output": 70, "cacheRead": 10});
        let rows = export(&home, &[]);
        let models: Map<String, Value> =
            rows.iter().filter_map(|row| Some((row["model"].as_str()?.into(), price.clone()))).collect();
        home.write("prices.json", json!({"models": models}).to_string());
        let ask = |arguments: &[&str]| home.json(&[arguments, &PRICES].concat());
        let all = export(&home, &PRICES);
        assert!(sum(&all).1 > 0);
        for by in ["day", "week", "month", "model", "project", "source", "session", "work", "subagent"] {
            let usage = ask(&["usage", by, "--since", "2000-01-01"]);
            assert_eq!(sum([&usage["totals"]]), sum(&all), "{by}");
            assert_eq!(sum(usage["rows"].as_array().unwrap()), sum(&all), "{by}");
        }
        let report = ask(&["report", "--since", "2000-01-01"]);
        assert_eq!(sum([&report["totals"]]), sum(&all));
        assert_eq!(sum(report["days"].as_array().unwrap()), sum(&all));
        for (day, rows) in by_day(&all) {
            let usage = ask(&["usage", "--since", day, "--until", day]);
            assert_eq!(sum([&usage["totals"]]), sum(&rows), "{day}");
        }
        for row in ask(&["usage", "session", "--since", "2000-01-01"])["rows"].as_array().unwrap() {
            let shown = ask(&["show", row["key"].as_str().unwrap()]);
            for field in ["tokens", "estimatedCostUsd", "costUsd", "costIsPartial"] {
                assert_eq!(row[field], shown[field], "{field} of {}", row["key"]);
            }
        }
    }
}
