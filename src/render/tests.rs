use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::*;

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
#[rustfmt::skip]
const FIXED_VALUES: &[&str] = &[
    "2026-06-10T09:30:00+08:00", "2026-06-11T00:00:00+08:00", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "completed",
    "failed", "passed", "todo", "error", "tool",
];
const OBJECTS: &str = "session totals tests tokens fix omitted toolStats models";
const LISTS: &str = "sessions matches hits requests projects commits openItems days spans decisions messages lessons errors \
    files created modified final snapshots sources roots earlier openErrors editedSince tags nextSteps fileChangeGroups";
const SCALARS: &str = "title text message outcome project projectName source status kind result role at date since until \
    startedAt endedAt sessionId hash count activeMinutes input body goal plan diff snippet content nextOffset";

/// Mostly of the shape that answers have, with anything at all in between.
fn random_value(random: &mut fastrand::Rng, key: &str, depth: usize) -> Value {
    let is_in = |keys: &str| keys.split(' ').any(|known| known == key);
    match random.u8(..10) {
        0 => [json!(null), json!(u64::MAX), json!(-1.5), json!(3), json!([[]])][random.usize(..5)].clone(),
        _ if is_in(LISTS) => (0..random.usize(..3)).map(|_| random_value(random, "session", depth)).collect(),
        _ if is_in(OBJECTS) && depth > 0 => {
            let keys = [OBJECTS, LISTS, SCALARS].into_iter().flat_map(str::split_whitespace);
            // Deeper down, few lists: or the value would be huge.
            let mut chosen: Vec<&str> = keys.collect();
            chosen.retain(|key| random.usize(..8) < if SCALARS.contains(key) { 5 } else { depth });
            chosen.into_iter().map(|key| (key, random_value(random, key, depth - 1))).collect()
        }
        1..4 => json!(FIXED_VALUES[random.usize(..FIXED_VALUES.len())]),
        _ => json!(random_text(random, HOSTILE)),
    }
}

#[test]
fn any_answer_renders_safely_and_within_the_width() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..60 {
        let answer = random_value(&mut random, "session", 3);
        let width = random.usize(0..100);
        let language = [Language::English, Language::Chinese][round % 2];
        let style = Style { language, width: Some(width), colour: false };
        for (command, _) in TEXT {
            let answer = if *command == "git-log" { &json!([answer]) } else { &answer };
            let [text, markdown, html] = FORMATS.map(|format| render(command, answer, format, &style));
            for output in [&text, &markdown, &html] {
                assert!(!output.contains(['\x1b', '\x07', '\u{9b}', '\r', '\u{202e}']), "{command}: {output:?}");
            }
            // `doctor` leaves its folders whole, to be copied.
            let fits = *command == "doctor" || text.lines().all(|line| line.width() <= width);
            assert!(fits, "{command} in {width}:\n{text}");
            assert_eq!(plain(&render(command, answer, Format::Text, &Style { colour: true, ..style })), text);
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
fn an_empty_answer_prints_nothing() {
    let style = Style { language: Language::English, width: Some(80), colour: true };
    for (command, _) in TEXT.iter().filter(|(command, _)| *command != "doctor") {
        for format in FORMATS {
            assert_eq!(render(command, &json!({"hint": "nothing here"}), format, &style), "", "{command}");
        }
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
        let report =
            json!({"since": format!("2026-06-{since}:00+08:00"), "until": format!("2026-06-{until}:00+08:00")});
        assert_eq!(Words::of(Language::English).period(Node::new(&report)), expected);
    }
}
