//! Whole answers on the sample home, as snapshots.

// They hold paths and shell lines, which Windows writes differently.
#![cfg(unix)]

use serde_json::{Map, Value};

use crate::sample::{self, CLAUDE, CODEX, Call, OPENCODE};
use crate::support::{DAY, Home, Server};

fn assert_snapshot(home: &Home, name: &str, text: &str) {
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, home.anonymous(text));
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

#[test]
fn the_renderings_read_as_before() {
    let home = sample::home();
    let lines: [&[&str]; 6] = [
        &["list"],
        &["summary", "c1a0"],
        &["errors", "019c"],
        &["handoff", "ses_"],
        &["report", DAY],
        &["report", DAY, "--format", "markdown"],
    ];
    for language in ["en", "zh"] {
        let shown = lines
            .map(|line| format!("$ {}\n{}", line.join(" "), home.run(&[line, &["--lang", language]].concat()).text()));
        assert_snapshot(&home, &format!("text_{language}"), &shown.join("\n"));
    }
}
