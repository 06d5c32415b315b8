//! Whole answers on the sample home, as snapshots.

// They hold paths and shell lines, which Windows writes differently.
#![cfg(unix)]

use serde_json::{Map, Value};

use crate::sample::{self, CLAUDE, CODEX, Call, OPENCODE};
use crate::support::{Home, Server};

fn assert_snapshot(home: &Home, name: &str, text: &str) {
    let text = text.replace(concat!("session-insight  ", env!("CARGO_PKG_VERSION")), "session-insight  VERSION");
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, home.anonymous(&text));
    });
}

#[test]
fn the_core_tools_answer_as_before() {
    let home = sample::home();
    let mut server = Server::start(&home);
    let mut snapshot = |name: &str, calls: &[Call]| {
        let answers: Map<String, Value> =
            calls.iter().map(|call| (call.tool.into(), server.call(call.tool, call.arguments.clone()))).collect();
        assert_snapshot(&home, name, &format!("{:#}", Value::from(answers)));
    };
    snapshot("across_sessions", &sample::calls(CLAUDE)[..4]);
    for (name, session) in [("claude_session", CLAUDE), ("codex_session", CODEX), ("opencode_session", OPENCODE)] {
        snapshot(name, &sample::calls(session)[4..12]);
    }
}

/// Every command that has a format, with what it says on stderr.
fn renderings(home: &Home, format: &str, language: &str) -> String {
    let mut lines: Vec<Vec<String>> = sample::calls(CLAUDE).iter().map(Call::command_line).collect();
    let more: [&[&str]; 6] = [
        &["errors", "019c"],
        &["handoff", "ses_"],
        &["report", "--since", "2026-03-09", "--until", "2026-03-11"],
        &["lessons"],
        &["list", "--offset", "9"],
        &["doctor"],
    ];
    lines.extend(more.map(|line| line.iter().map(|word| word.to_string()).collect()));
    let mut shown = Vec::new();
    for line in lines {
        let has_markdown = ["report", "handoff", "lessons", "conversation"].contains(&line[0].as_str());
        if format == "text" || has_markdown {
            let words: Vec<&str> = line.iter().map(String::as_str).collect();
            let ran = home.run(&[&words[..], &["--format", format, "--lang", language]].concat());
            let remarks = ran.stderr.clone();
            shown.push(format!("$ {}\n{}{remarks}", line.join(" "), ran.text()));
        }
    }
    // Sizes depend on the length of the home's path, which the stores hold.
    regex::Regex::new(r"[\d.]+ kB").unwrap().replace_all(&shown.join("\n"), "N kB").into_owned()
}

#[test]
fn the_renderings_read_as_before() {
    let home = sample::home();
    for format in ["text", "markdown"] {
        for language in ["en", "zh"] {
            assert_snapshot(&home, &format!("{format}_{language}"), &renderings(&home, format, language));
        }
    }
}
