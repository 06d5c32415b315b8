//! A client never waits in vain, whatever it sent.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Home};

#[test]
fn every_line_to_the_server_is_answered() {
    let home = Home::new();
    Claude::new(&home, "s-1", "/p/shop").ask("Add tax");
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "claude-ai", "version": "1"}});
    let call = |id: u8, tool: &str, arguments: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
        )
    };
    let resource = json!({"uri": "session-insight://session/s%2d1/work-summary"});
    let lines = [
        format!("\u{feff}{}\r", json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})),
        call(1, "recall_error", r#"{"output":"\ude00 cut \ud83d, whole \ud83d\ude00, escaped \\ud83d"}"#),
        call(2, "list_sessions", "{\"limit\":"),
        call(3, "record_note", r#"{"kind":"decision","title":"Round once"}"#),
        json!({"jsonrpc": "2.0", "id": 4, "method": "resources/read", "params": resource}).to_string(),
        json!({"jsonrpc": "2.0", "id": 5, "method": "tools/call", "params": 7}).to_string(),
    ];
    let mut child = home
        .command(&["serve"])
        .env("SESSION_INSIGHT_IDLE_TIMEOUT_MS", "20000")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.as_ref().unwrap().write_all((lines.join("\n") + "\n").as_bytes()).unwrap();
    let heard = BufReader::new(child.stdout.take().unwrap()).lines().take(lines.len());
    let mut replies: Vec<Value> = heard.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    child.wait().unwrap();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_mentions(&replies[1], &["matches"]);
    assert_eq!(replies[2]["error"]["code"], -32700);
    assert_mentions(&replies[3], &["will not be kept"]);
    assert_mentions(&replies[4], &["Add tax"]);
    assert_eq!(replies[5]["error"]["code"], -32600);
}
