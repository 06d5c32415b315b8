//! A transcript that was saved another way gives the same answers.

use serde_json::{Value, json};

use crate::everything::{Questions, hear};
use crate::story;
use crate::support::{Claude, DAY, Home, Server};

const TEXT: &str = "税率 😀 Café src/tax <b> & co";
const FOLDER: &str = "/p/商店";

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(bytes_of).collect()
}

fn escaped(text: &str, is_escaped: fn(char) -> bool) -> Vec<u8> {
    let escape = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect();
    text.chars().map(|c| if is_escaped(c) { escape(c) } else { c.to_string() }).collect::<String>().into()
}

fn rewritten(text: &str, write: fn(Value) -> String) -> Vec<u8> {
    text.lines().map(|line| write(serde_json::from_str(line).unwrap()) + "\n").collect::<String>().into()
}

fn reversed(value: Value) -> Value {
    match value {
        Value::Object(members) => members.into_iter().rev().map(|(key, member)| (key, reversed(member))).collect(),
        Value::Array(items) => items.into_iter().map(reversed).collect(),
        other => other,
    }
}

type Save = fn(&str) -> Vec<u8>;

const WAYS: &[(&str, Save)] = &[
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE with CRLF", |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes)),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("blank lines", |text| format!("\n{}", text.replace('\n', "\n\n \t\n")).into()),
    ("no last line break", |text| text.trim_end().into()),
    ("spaces", |text| rewritten(text, |record| format!(" {record:#} ").replace('\n', " "))),
    ("keys in another order", |text| rewritten(text, |record| reversed(record).to_string())),
    ("escaped non-ASCII", |text| escaped(text, |c| !c.is_ascii())),
    ("escaped markup, as Go writes it", |text| escaped(text, |c| "<>&".contains(c))),
    ("whole numbers with a point", |text| {
        regex::Regex::new(r#"(_tokens":\d+)"#).unwrap().replace_all(text, "$1.0").as_bytes().into()
    }),
    ("escaped slashes", |text| text.replace('/', "\\/").into()),
];

#[test]
fn every_answer_is_the_same_however_the_files_were_saved() {
    let home = Home::new();
    story::in_every_agent(&home, FOLDER, TEXT);
    story::claude(&home, "other", "/p/other", "").ask("<local-command-stdout>Injected</local-command-stdout>");
    let paths = home.files(".jsonl");
    let clean: Vec<String> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let ids = [story::ids(), &["other"]].concat();
    let mut calls = Questions { ids: &ids, folder: FOLDER, text: TEXT }.calls();
    let mut server = Server::start(&home);
    for words in ["税率", "😀", "CAFÉ", "src/tax", "\"<b> & co\""] {
        let found = server.call("search_sessions", json!({"keyword": words, "limit": 100, "max_bytes": 36_000}));
        assert_eq!(found["matches"].as_array().unwrap().len(), story::ids().len(), "{words}");
        calls.push(("search_sessions", "", json!({"keyword": words})));
        calls.push(("search_lessons", "", json!({"query": words})));
    }
    calls.push(("search_lessons", "", json!({"kind": "preference"})));
    let mut ask = || calls.iter().map(|(tool, _, given)| hear(&mut server, tool, given.clone())).collect::<Vec<_>>();
    let wanted = ask();
    let mut differences = Vec::new();
    for (way, save) in WAYS {
        paths.iter().zip(&clean).for_each(|(path, text)| std::fs::write(path, save(text)).unwrap());
        for (got, wanted) in ask().iter().zip(&wanted).filter(|(got, wanted)| got.text != wanted.text) {
            let same = got.text.chars().zip(wanted.text.chars()).take_while(|(a, b)| a == b).count();
            let from_there = |text: &str| text.chars().skip(same.saturating_sub(30)).take(120).collect::<String>();
            let question = &got.question;
            let got = from_there(&got.text);
            let wanted = from_there(&wanted.text);
            differences.push(format!("{way}: {question}\n  got    {got}\n  wanted {wanted}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_end_of_a_large_file_is_read_however_it_was_saved() {
    let home = Home::new();
    let mut session = Claude::new(&home, "long", FOLDER);
    session.ask("Read the log");
    for _ in 0..20 {
        session.run("cat log.txt", &"filler ".repeat(10_000), 0);
    }
    session.bare(json!({"type": "custom-title", "customTitle": "A late title"})).say("It is all filler.");
    let ask = || [home.json(&["list"]), home.json(&["collect", "--since", DAY])];
    let wanted = ask();
    assert_eq!(wanted[0]["sessions"][0]["title"], "A late title");
    let clean = std::fs::read_to_string(&session.path).unwrap();
    for (way, save) in &WAYS[..5] {
        std::fs::write(&session.path, save(&clean)).unwrap();
        assert_eq!(ask(), wanted, "{way}");
    }
}
