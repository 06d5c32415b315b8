use pulldown_cmark::{Event, Parser, Tag};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::answer::samples;

pub fn random_text(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
    (0..random.usize(0..14)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn escape_sequences_go_whole() {
    assert_eq!(plain("\x1b[1;31mred\x1b[0m\r\n\tnext"), "red\n\tnext");
    assert_eq!(plain("\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x07"), "link");
    assert_eq!(plain("a\u{9b}2Jb\u{202e}c\x1b(Bd\x1b"), "abcd");
}

const FORMATS: [Format; 3] = [Format::Text, Format::Markdown, Format::Html];
#[rustfmt::skip]
const HOSTILE: &[&str] = &[
    "\x1b", "\x1b[2J", "\x1b]0;", "\x07", "\u{9b}", "\r", "\u{202e}", "\n", "\t", " ", "word", "很长的中文句子", "`", "{}",
    "<script>", "\" onload=\"", "[a](b)", "\n# ",
];
const EXTREME_TIMES: &[&str] = &["2026-06-11T00:00:00+08:00", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z"];

/// Puts anything at all in an answer's texts and counts, and drops some of its lists' items.
fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
    match value {
        // Such a word may be an enum's value.
        Value::String(text) if text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') => {}
        Value::String(text) => match random.u8(..4) {
            0 => {}
            1 => *text = EXTREME_TIMES[random.usize(..EXTREME_TIMES.len())].into(),
            _ => *text = random_text(random, HOSTILE),
        },
        Value::Number(_) if random.bool() => *value = [0, 1, i32::MAX][random.usize(..3)].into(),
        Value::Array(items) => {
            items.retain(|_| random.u8(..4) > 0);
            items.iter_mut().for_each(|item| spoil(item, random));
        }
        Value::Object(members) => members.values_mut().for_each(|member| spoil(member, random)),
        _ => {}
    }
}

#[test]
fn any_answer_renders_safely_and_within_the_width() {
    let mut random = fastrand::Rng::with_seed(5);
    for (command, sample) in samples::of_demo() {
        for round in 0..20 {
            let mut json = sample.clone();
            spoil(&mut json.value, &mut random);
            assert!(json.clone().typed().is_ok(), "{command}: {}", json.value);
            let width = random.usize(0..100);
            let language = [Language::English, Language::Chinese][round % 2];
            let style = Style { is_full: true, language, width: Some(width), colour: false };
            let [text, markdown, html] = FORMATS.map(|format| render(json.clone(), format, &style));
            for output in [&text, &markdown, &html] {
                assert!(!output.contains(['\x1b', '\x07', '\u{9b}', '\r', '\u{202e}']), "{command}: {output:?}");
            }
            // These leave a folder or a command whole, to be copied.
            let may_overflow = ["doctor", "show", "handoff", "errors", "recall"].contains(&command);
            assert!(may_overflow || text.lines().all(|line| line.width() <= width), "{command} in {width}:\n{text}");
            assert_eq!(plain(&render(json, Format::Text, &Style { colour: true, ..style })), text);
            if formats(command).contains(&Format::Markdown) {
                let is_live =
                    |event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }));
                assert!(!Parser::new(&markdown).any(is_live), "{markdown}");
            }
            if formats(command).contains(&Format::Html) {
                assert!(!html.contains("<script") && !html.contains("\" onload"), "{html}");
            }
        }
    }
}

#[test]
fn every_multiline_name_is_a_field() {
    for name in foreign::MULTILINE {
        assert!(samples::is_field(name), "{name}");
    }
}

#[test]
fn a_gist_is_the_first_telling_sentence() {
    let cases = [
        ("## Summary\n\n**Done.** Tax is in `a. b` now. More.", "Done. Tax is in `a. b` now."),
        ("```\ncode\n```\n- 已经修复了登录失败的问题。另外还有", "已经修复了登录失败的问题。"),
        ("These things changed in v1.2, e.g. the cart:\n- one", "These things changed in v1.2, e.g. the cart"),
    ];
    for (message, expected) in cases {
        assert_eq!(foreign::gist(message), expected);
    }
}

#[test]
fn a_period_names_its_last_day_and_only_the_times_that_matter() {
    let cases = [
        ("10T00:00", "11T00:00", "Wed 10 Jun 2026"),
        ("10T00:00", "12T00:00", "Wed 10 Jun 2026 – Thu 11 Jun 2026"),
        ("10T09:30", "11T00:00", "Wed 10 Jun 2026 09:30–24:00"),
        ("10T00:00", "10T12:00", "Wed 10 Jun 2026 00:00–12:00"),
    ];
    for (since, until, expected) in cases {
        let [since, until] = [since, until].map(|time| format!("2026-06-{time}:00+08:00"));
        assert_eq!(Words::of(Language::English).period(&since, &until), expected);
    }
}
