//! Assertions on answers, and the few facts that most tests ask of a session.

use serde_json::{Value, json};

use crate::support::{Home, column};

/// A project that is on no disk.
pub const APP: &str = "/nowhere/app";

/// Compares only what `wanted` names. Lists match item by item, `null` means "left out", and a text that
/// begins with `…` has only to be contained.
#[track_caller]
pub fn assert_like(got: &Value, wanted: Value) {
    if let Some(difference) = difference(got, &wanted, "") {
        panic!("{difference}\nin {got}");
    }
}

fn difference(got: &Value, wanted: &Value, path: &str) -> Option<String> {
    let is_alike = match (got, wanted) {
        (Value::Object(_), Value::Object(members)) => {
            return members.iter().find_map(|(name, wanted)| difference(&got[name], wanted, &format!("{path}/{name}")));
        }
        (Value::Array(got), Value::Array(wanted)) if got.len() == wanted.len() => {
            return (0..got.len())
                .find_map(|place| difference(&got[place], &wanted[place], &format!("{path}/{place}")));
        }
        (Value::String(got), Value::String(wanted)) => {
            wanted.strip_prefix('…').map_or(got == wanted, |part| got.contains(part))
        }
        _ => got == wanted,
    };
    (!is_alike).then(|| format!("at {path}: got {got}, wanted {wanted}"))
}

/// `text` is a string, or an answer as JSON.
#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(!text.contains(part), "{part:?} in {text}");
    }
}

/// One field of every item, in alphabetical order.
pub fn sorted(list: &Value, field: &str) -> Vec<String> {
    let mut values: Vec<String> = column(list, field).into_iter().map(str::to_owned).collect();
    values.sort();
    values
}

/// The ids that `list` gives with these flags, in alphabetical order.
pub fn listed(home: &Home, flags: &[&str]) -> Vec<String> {
    sorted(&home.json(&[&["list"], flags].concat())["sessions"], "sessionId")
}

pub fn requests(home: &Home, session: &str) -> Vec<String> {
    column(&home.json(&["requests", session])["requests"], "text").into_iter().map(str::to_owned).collect()
}

pub fn summary(home: &Home, session: &str) -> Value {
    home.json(&["summary", session])
}

/// What so many responses of the transcript writers cost.
pub fn responses(count: u64) -> Value {
    json!({"input": 10 * count, "cacheRead": 200 * count, "output": 4 * count})
}

#[test]
fn likeness_tells_answers_apart() {
    let got = json!({"list": [{"text": "whole text", "more": 1}]});
    assert_eq!(difference(&got, &json!({"list": [{"text": "…ole"}], "absent": null}), ""), None);
    for wanted in [json!({"list": []}), json!({"list": null}), json!({"list": [{"text": "whole"}]}), json!({"x": {}})] {
        assert!(difference(&got, &wanted, "").is_some(), "{wanted}");
    }
}
