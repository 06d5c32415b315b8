//! Each pricing rule, against arithmetic done by hand. Amounts are millionths of a dollar: tokens times the rate.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Codex, DAY, Home, MORNING, Ran, with};

/// Rates that a renewal of the built-in table cannot change.
const PRICES: &str = r#"{
  "models": {
    "plain": {"input": 3, "output": 15},
    "opus": {"input": 5, "output": 25, "cacheRead": 0.5, "cacheWrite": 6.25, "cacheWrite1h": 9, "fast": 2},
    "opus-4.5": {"input": 4, "output": 20, "regional": 1},
    "night": {"input": 2, "output": 2, "except": [{"hoursUtc": ["22:00", "06:00"], "input": 1, "output": 1}]},
    "gpt": {"input": 5, "output": 30, "cacheRead": 0.5, "fast": 2.5, "flex": 0.5}
  },
  "aliases": {"house-model": "opus"}
}"#;

fn home() -> Home {
    let home = Home::new();
    home.write("prices.json", PRICES);
    home
}

pub fn respond(session: &mut Claude, id: &str, model: &str, usage: Value) {
    let message = json!({"id": id, "model": model, "content": [{"type": "text", "text": "Done."}], "usage": usage});
    session.line(json!({"type": "assistant", "message": message}));
}

fn usage(home: &Home) -> Value {
    home.json(&["usage", "model", "--since", "2020-01-01", "--until", "2030-01-01", "--prices", "prices.json"])
}

fn millionths(row: &Value) -> Option<u64> {
    row["estimatedCostUsd"].as_f64().map(|usd| (usd * 1e6).round() as u64)
}

/// What one response of Claude Code's is estimated at.
fn priced_at(time: &str, model: &str, counts: Value) -> Option<u64> {
    let home = home();
    respond(Claude::new(&home, "s", APP).at(time).ask("Go"), "m", model, counts);
    millionths(&usage(&home)["totals"])
}

fn priced(model: &str, counts: Value) -> Option<u64> {
    priced_at(MORNING, model, counts)
}

/// 100 × input + 10 × output: 750 for `opus`.
fn small() -> Value {
    json!({"input_tokens": 100, "output_tokens": 10})
}

#[test]
fn each_kind_of_token_has_its_rate() {
    let cached = with(small(), json!({"cache_read_input_tokens": 2_000, "cache_creation_input_tokens": 400}));
    assert_eq!(priced("opus", cached.clone()), Some(750 + 1_000 + 2_500));
    let split = json!({"cache_creation": {"ephemeral_5m_input_tokens": 100, "ephemeral_1h_input_tokens": 300}});
    assert_eq!(priced("opus", with(cached.clone(), split.clone())), Some(750 + 1_000 + 625 + 2_700));
    // With no rates for the cache, it costs as input does, and twice that for an hour.
    assert_eq!(priced("plain", with(cached, split)), Some(450 + 6_000 + 300 + 1_800));
}

#[test]
fn a_long_context_raises_the_rates_of_the_whole_response() {
    let context = |cached: u64| json!({"input_tokens": 1_000, "cache_read_input_tokens": cached, "output_tokens": 100});
    assert_eq!(priced("claude-opus-4-6", context(199_000)), Some(5_000 + 99_500 + 2_500));
    assert_eq!(priced("claude-opus-4-6", context(199_001)), Some(10_000 + 199_001 + 3_750));
    assert_eq!(priced_at("2026-03-13T00:00:00Z", "claude-opus-4-6", context(300_000)), Some(5_000 + 150_000 + 2_500));
}

#[test]
fn two_short_contexts_are_not_a_long_one() {
    let home = home();
    let mut session = Claude::new(&home, "s", APP);
    for id in ["a", "b"] {
        respond(session.ask("Go"), id, "claude-opus-4-6", json!({"input_tokens": 150_000}));
    }
    assert_eq!(millionths(&usage(&home)["totals"]), Some(2 * 750_000));
}

#[test]
fn a_response_has_the_price_of_its_day_and_hour() {
    let on = |time| priced_at(time, "gpt-5.6-sol", small());
    assert_eq!(on("2026-08-20T23:00:00Z"), Some(500 + 300));
    assert_eq!(on("2026-08-21T00:00:00Z"), Some(400 + 200));
    assert_eq!(on("2026-12-01T00:00:00Z"), Some(500 + 300));
    assert_eq!(priced_at("2026-03-10T05:00:00Z", "night", small()), Some(110));
    assert_eq!(priced_at("2026-03-10T06:00:00Z", "night", small()), Some(220));
}

#[test]
fn speed_region_and_searches_add_to_the_price() {
    let more = |members| priced("opus", with(small(), members));
    assert_eq!(more(json!({"speed": "fast"})), Some(1_500));
    assert_eq!(more(json!({"inference_geo": "us"})), Some(825));
    assert_eq!(more(json!({"speed": "standard", "inference_geo": "not_available"})), Some(750));
    let all = json!({"speed": "fast", "inference_geo": "us", "server_tool_use": {"web_search_requests": 3}});
    assert_eq!(more(all), Some(1_650 + 30_000));
}

#[test]
fn a_platforms_name_for_a_model_is_understood_and_nothing_else() {
    let same = [
        "OPUS",
        "opus[1m]",
        "opus-20260101",
        "opus-2026-01-01",
        "opus@20260101",
        "anthropic/opus",
        "global.anthropic.opus-20260101-v1:0",
        "house-model",
    ];
    for name in same {
        assert_eq!(priced(name, small()), Some(750), "{name}");
    }
    assert_eq!(priced("us.anthropic.opus-v1", small()), Some(825));
    assert_eq!(priced("us.anthropic.opus-4-5-20251101-v1:0", small()), Some(400 + 200));
    for name in ["opus-4", "opus-4-5-1", "opus-mini", "opus:free", "arn:aws:bedrock:us-east-1:1:profile/opus"] {
        assert_eq!(priced(name, small()), None, "{name}");
    }
}

#[test]
fn an_advisor_is_priced_once_as_its_own_model() {
    let home = home();
    let advice = json!({"type": "advisor_message", "model": "opus", "input_tokens": 1_000, "output_tokens": 200});
    let counts = with(small(), json!({"iterations": [with(small(), json!({"type": "message"})), advice]}));
    let mut session = Claude::new(&home, "s", APP);
    respond(session.ask("Go"), "m", "plain", small());
    respond(&mut session, "m", "plain", counts.clone());
    respond(&mut session, "m", "plain", counts);
    let rows = json!([{"key": "opus", "estimatedCostUsd": 0.01}, {"key": "plain", "estimatedCostUsd": 0.00045}]);
    assert_like(&usage(&home)["rows"], rows);
}

#[test]
fn codex_is_priced_at_the_tier_that_was_set() {
    let home = home();
    let mut thread = Codex::new(&home, 1, APP);
    thread.ask("Go").record("turn_context", json!({"model": "gpt"}));
    // 200 × 5 + 800 × 0.5 + 100 × 30, with the reasoning already in the output.
    let counts =
        json!({"input_tokens": 1_000, "cached_input_tokens": 800, "output_tokens": 100, "reasoning_output_tokens": 60});
    let mut wanted = 0;
    for (tier, cost) in [("default", 4_400), ("priority", 11_000), ("flex", 2_200), ("default", 4_400)] {
        thread.event(json!({"type": "thread_settings_applied", "thread_settings": {"service_tier": tier}}));
        thread.event(json!({"type": "token_count", "info": {"last_token_usage": counts}}));
        wanted += cost;
        assert_eq!(millionths(&usage(&home)["totals"]), Some(wanted), "{tier}");
    }
}

#[test]
fn what_has_no_price_is_named_and_is_never_free() {
    let home = home();
    let mut session = Claude::new(&home, "s", APP);
    respond(session.ask("Go"), "a", "mystery", small());
    assert_like(&usage(&home)["totals"], json!({"estimatedCostUsd": null, "tokens": {"input": 100}}));
    respond(&mut session, "b", "plain", with(small(), json!({"speed": "fast"})));
    respond(&mut session, "c", "opus", small());
    let tokens = json!({"input": 100, "output": 10});
    let totals = json!({"estimatedCostUsd": 0.00075, "estimateIsPartial": true});
    assert_like(&usage(&home), json!({"totals": totals, "unpriced": {"mystery": tokens, "plain (fast)": tokens}}));
    let text = home.run(&["usage", "model", "--since", DAY, "--prices", "prices.json"]).text();
    assert_mentions(&text, &["<$0.01+", "mystery", "--prices"]);
    assert_lacks(&text, &["$0.00"]);
}

/// Claude Code 2.1.358 recorded $0.127148 for these counts: 12,920 + 57,000 + 12,578 + 44,650.
#[test]
fn the_estimate_equals_what_claude_code_recorded() {
    let counts = json!({"input_tokens": 3_230, "output_tokens": 2_850, "cache_read_input_tokens": 62_890,
                        "cache_creation_input_tokens": 8_930});
    assert_eq!(priced("claude-opus-5-6", counts), Some(127_148));
}

#[test]
fn a_file_overrides_a_built_in_model_under_all_its_names() {
    let home = Home::new();
    respond(Claude::new(&home, "s", APP).ask("Go"), "m", "claude-sonnet-4-20250514", small());
    let show = || home.command(&["show", "s", "--json"]);
    assert_eq!(millionths(&Ran::of(&mut show(), "").json()), Some(450));
    let text = "{\r\n\"models\": {\"Claude-Sonnet-4-0\": {\"input\": 1.0, \"output\": \"2\"}}\r\n}";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
        let file = home.write("my prices.json", saved);
        assert_eq!(millionths(&Ran::of(show().env("SESSION_INSIGHT_PRICES", file), "").json()), Some(120));
    }
    assert_mentions(
        home.run(&["setup", "claude", "--prices", "my prices.json"]).text(),
        &["--prices", "my prices.json"],
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let home = Home::new();
    let faults = [
        (r#""models": {"a": {"input": 1}}"#, "output"),
        (r#""models": {"a": {"input": -1, "output": 1}}"#, "not -1"),
        (r#""models": {"a": {"input": "$3", "output": 1}}"#, "$3"),
        (r#""models": {"a": {"input": 0,5, "output": 1}}"#, "not plain JSON"),
        (r#""models": {"a": {"input": 1, "output": 1, "cache_read": 1}}"#, "cacheRead"),
        (r#""models": {"a": {"input": 1, "output": 1, "from": "3/4/2026"}}"#, "3/4/2026"),
        (r#""aliases": {"a": "b", "b": "a"}"#, "no price"),
        (r#""a": {"input": 1, "output": 1}"#, "models"),
    ];
    for (line, cause) in faults {
        home.write("prices.json", format!("{{\n\n{line}\n}}"));
        let ran = home.run(&["usage", "--prices", "prices.json"]);
        assert_eq!(ran.code, Some(2), "{line}");
        assert_mentions(ran.stderr, &["prices.json", "line 3", cause]);
    }
    assert_mentions(home.run(&["usage", "--prices", "absent.json"]).stderr, &["cannot read", "absent.json"]);
}
