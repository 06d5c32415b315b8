use fastrand::Rng;
use serde_json::{Value, json};

use super::*;

record!(Sample { name, inner: TextPart<'a> });

#[test]
fn only_lone_surrogates_are_replaced() {
    let sample: Sample = object(r#"{"name":"a\ud83d b\ud83d\ude00 \\ud83d \ude00\ud83d\u0041"}"#).unwrap();
    assert_eq!(sample.name.str(), "a\u{fffd} b😀 \\ud83d \u{fffd}\u{fffd}A");
}

#[test]
fn an_unknown_escape_stays() {
    let sample: Sample = object(r#"{"n\u0061me":"c:\dir \u12 \税"}"#).unwrap();
    assert_eq!(sample.name.str(), r"c:\dir \u12 \税");
}

#[test]
fn a_field_of_the_wrong_type_is_absent() {
    let sample: Sample = object(r#"{"name":[1],"inner":"words"}"#).unwrap();
    assert_eq!(sample.name.string(), None);
    assert!(!sample.inner.text.is_present());
}

fn any_text(random: &mut Rng) -> String {
    const PIECES: &[&str] = &["a", "\"", "\\", "\n", "\u{1}", "{", "]", ",", "税", "😀", "\\u0041", " "];
    // Long texts are searched in blocks, at whose edges an escape can be cut.
    let most = if random.u8(..8) == 0 { 150 } else { 8 };
    (0..random.usize(..most)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn any_value(random: &mut Rng, depth: u32) -> Value {
    match random.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => json!(random.bool()),
        2 => json!(random.i64(..)),
        3 => json!(-1.5e300),
        4 => json!(any_text(random)),
        5 => (0..random.usize(..4)).map(|_| any_value(random, depth - 1)).collect(),
        _ => (0..random.usize(..4)).map(|_| (any_text(random), any_value(random, depth - 1))).collect(),
    }
}

fn rebuilt(raw: Raw) -> Value {
    match raw.json().bytes().next() {
        None => Value::Null,
        Some(b'"') => json!(raw.str()),
        Some(b'[') => raw.items().into_iter().map(rebuilt).collect(),
        Some(b'{') => raw.members().into_iter().map(|(key, member)| (key, rebuilt(member))).collect(),
        _ => raw.json().parse().unwrap(),
    }
}

#[test]
fn whatever_serde_json_writes_is_read_back() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..2_000 {
        let value = any_value(random, 3);
        let record = json!({"other": any_value(random, 3), "name": value});
        for text in [format!("{record}"), format!("{record:#}")] {
            assert_eq!(rebuilt(object::<Sample>(&text).unwrap().name), value, "{text}");
        }
    }
}

#[test]
fn a_record_that_was_cut_is_refused_even_with_another_behind_it() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let text = json!({"name": any_value(random, 3), "other": any_value(random, 3)}).to_string();
        for (end, _) in text.char_indices().skip(1) {
            for damaged in [text[..end].to_owned(), format!(r#"{}{{"name":{{"a":["b"]}}}}"#, &text[..end])] {
                assert!(object::<Sample>(&damaged).is_none(), "{damaged}");
            }
        }
    }
}

#[test]
fn a_string_ends_at_its_own_quote_wherever_that_falls_in_a_block() {
    for length in 0..200 {
        for ending in ["", "\"", "\\", "\\\"", "\\\\"] {
            let name = format!("\"{}{ending}", "a".repeat(length));
            let text = json!({"name": name, "other": "b".repeat(100)}).to_string();
            assert_eq!(object::<Sample>(&text).unwrap().name.str(), name);
        }
    }
}
