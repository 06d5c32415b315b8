//! The server under load, and with clients that cancel, hang up or go quiet.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::process::{exit_of, watched};
use crate::support::{Claude, Home, Server, column, with};

const LONG_FILE_BYTES: usize = 8 << 20;
/// As many links as NTFS allows.
const LONG_FILES: usize = 1_000;

/// 8 GB of history that takes 8 MB of disk, and a server that reads it on one thread: long on any machine.
fn long_history(home: &Home) -> std::process::Command {
    let path = Claude::new(home, "long", "/p/shop").ask("Begin").path.clone();
    let line = std::fs::read(&path).unwrap();
    std::fs::write(&path, line.repeat(LONG_FILE_BYTES / line.len())).unwrap();
    (1..LONG_FILES).for_each(|n| std::fs::hard_link(&path, path.with_file_name(format!("long{n}.jsonl"))).unwrap());
    let mut command = home.command(&["serve"]);
    command.env("RAYON_NUM_THREADS", "1");
    command
}

fn long_scan() -> Value {
    json!({"name": "search_sessions", "arguments": {"keyword": "zeppelin"}, "_meta": {"progressToken": "scan"}})
}

fn hello() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

/// A server whose pipes the test holds itself, sent a handshake and these lines.
fn bare_server(command: &mut std::process::Command, lines: &[String]) -> Child {
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let initialize = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello()});
    let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    writeln!(server.stdin.as_mut().unwrap(), "{initialize}\n{initialized}").unwrap();
    lines.iter().for_each(|line| writeln!(server.stdin.as_mut().unwrap(), "{line}").unwrap());
    server
}

fn call_line(params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}

/// A number from one of Linux's files about a process.
#[cfg(target_os = "linux")]
pub fn figure(process: impl std::fmt::Display, file: &str, label: &str) -> usize {
    let text = std::fs::read_to_string(format!("/proc/{process}/{file}")).unwrap();
    text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok()).unwrap()
}

/// Waits until a figure has stood still for a second, and gives it.
#[cfg(target_os = "linux")]
fn settled(read: impl Fn() -> usize) -> Option<usize> {
    crate::process::eventually(|| {
        let before = read();
        std::thread::sleep(std::time::Duration::from_secs(1));
        (read() == before).then_some(before)
    })
}

#[test]
fn fifty_calls_at_once_each_get_their_own_answer() {
    let home = Home::new();
    (0..50).for_each(|n| _ = Claude::new(&home, &format!("s{n:02}"), "/p/shop").ask(&format!("Mend part{n:02}")));
    let mut server = Server::start(&home);
    let mut begin = |n: usize| {
        let call = match n % 2 {
            0 => json!({"name": "search_sessions", "arguments": {"keyword": format!("part{n:02}")}}),
            _ => json!({"name": "get_session_summary", "arguments": {"session_id": format!("s{n:02}")}}),
        };
        (server.begin("tools/call", call), n)
    };
    let mut waiting: HashMap<u64, usize> = (0..50).map(&mut begin).collect();
    while !waiting.is_empty() {
        let response = server.receive();
        let n = waiting.remove(&response["id"].as_u64().unwrap()).unwrap();
        let answer: Value = serde_json::from_str(response["result"]["content"][0]["text"].as_str().unwrap()).unwrap();
        let sessions = answer.get("matches").cloned().unwrap_or(json!([answer]));
        assert_eq!(column(&sessions, "title"), [format!("Mend part{n:02}")]);
    }
}

#[test]
fn a_long_scan_reports_progress_and_stops_when_cancelled() {
    let home = Home::new();
    let mut server = Server::spawn(&mut long_history(&home)).initialized("claude-code");
    let id = server.begin("tools/call", long_scan());
    let notices = [server.receive(), server.receive()];
    for notice in &notices {
        assert_eq!(notice["method"], "notifications/progress");
        assert_eq!(notice["params"]["progressToken"], "scan");
        assert_eq!(notice["params"]["total"].as_f64(), Some(LONG_FILES as f64));
    }
    assert!(notices[0]["params"]["progress"].as_f64() < notices[1]["params"]["progress"].as_f64());
    server.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    assert!(server.request("ping", json!({}))["error"].is_null());
    #[cfg(target_os = "linux")]
    {
        let read = settled(|| figure(server.process.id(), "io", "rchar:")).expect("it goes on reading");
        assert!(read < LONG_FILES * LONG_FILE_BYTES * 9 / 10, "it read {read} bytes");
    }
    assert_eq!(server.call("list_sessions", json!({"source": "codex"}))["sessions"], json!([]));
}

#[test]
fn the_server_exits_when_stdin_closes() {
    let home = Home::new();
    assert_eq!(watched(&mut home.command(&["serve"]), "").text(), "");
    let mut server = Server::start(&home);
    drop(server.process.stdin.take());
    assert!(exit_of(&mut server.process).success());
}

#[test]
fn the_server_exits_when_the_client_hangs_up_in_mid_scan() {
    let home = Home::new();
    let mut command = long_history(&home);
    for closes_stdout in [false, true] {
        let mut server = bare_server(&mut command, &[call_line(long_scan())]);
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.nth(1).unwrap().contains("notifications/progress"));
        let rest = (!closes_stdout).then_some(lines);
        drop(server.stdin.take());
        assert!(exit_of(&mut server).success());
        assert_eq!(rest.into_iter().flatten().find(|line| line.contains("matches")), None, "it finished the scan");
    }
}

#[test]
fn stdout_carries_only_protocol_whatever_is_sent_or_stored() {
    let home = Home::new();
    home.write(".local/share/opencode/opencode.db", "no database");
    let rubbish = ["", "not JSON", "{\"jsonrpc\":", "[]", "{\"id\":7}", &"[".repeat(100_000)].map(str::to_owned);
    let lines = [&rubbish[..], &[call_line(json!({"name": "list_sessions"}))]].concat();
    let mut command = home.command(&["serve"]);
    // The timeout is this test's watchdog.
    command.env("RUST_LOG", "trace").env("SESSION_INSIGHT_IDLE_TIMEOUT_MS", "120000");
    let mut server = bare_server(&mut command, &lines);
    let mut is_answered = false;
    for line in BufReader::new(server.stdout.take().unwrap()).lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        assert_eq!(message["jsonrpc"], "2.0");
        if message["id"] == 1 {
            is_answered = message["result"].to_string().contains("opencode.db");
            drop(server.stdin.take());
        }
    }
    assert!(exit_of(&mut server).success() && is_answered);
}

#[test]
fn the_idle_timeout_ends_an_idle_server_but_not_a_busy_one() {
    let home = Home::new();
    let mut command = long_history(&home);
    command.env("SESSION_INSIGHT_IDLE_TIMEOUT_MS", "500");
    let mut busy = bare_server(&mut command, &[call_line(long_scan())]);
    // Notices are 200 ms apart, so these outlast the timeout.
    let mut lines = BufReader::new(busy.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.nth(4).unwrap().contains("notifications/progress"));
    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    writeln!(busy.stdin.as_mut().unwrap(), "{cancel}").unwrap();
    assert!(exit_of(&mut busy).success());
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_server_does_not_wake() {
    let home = Home::new();
    Claude::new(&home, "one", "/p/shop").ask("Begin");
    let mut server = Server::start(&home);
    server.call("list_sessions", json!({}));
    let process = server.process.id();
    // The first number is the nanoseconds that a thread has run for.
    let running_time = || {
        let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
        let texts = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
        texts.map(|text| text.split(' ').next().unwrap().parse::<usize>().unwrap()).sum()
    };
    if settled(running_time).expect("it keeps running") == 0 {
        crate::process::skip("this kernel does not account for threads' time");
    }
}

#[test]
fn a_client_may_begin_with_initialize_or_with_discover() {
    let home = Home::new();
    Claude::new(&home, "one", "/p/shop").ask("Begin");
    let list = json!({"name": "list_sessions", "arguments": {}});
    for version in ["2024-11-05", "2025-06-18", "2025-11-25"] {
        let mut server = Server::spawn(&mut home.command(&["serve"]));
        let response = server.request("initialize", with(hello(), json!({"protocolVersion": version})));
        assert_eq!(response["result"]["protocolVersion"], version);
        server.send(json!({"method": "notifications/initialized"}));
        assert!(server.request("tools/call", list.clone())["result"].to_string().contains("Begin"));
    }
    let meta = json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "claude-code", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    }});
    let mut server = Server::spawn(&mut home.command(&["serve"]));
    let found = server.request("server/discover", meta.clone())["result"].take();
    assert!(
        found["supportedVersions"].to_string().contains("2026-07-28") && found["capabilities"]["tools"].is_object()
    );
    assert!(server.request("tools/call", with(list, meta))["result"].to_string().contains("Begin"));
}

#[test]
fn a_history_longer_than_the_reply_is_reached_page_by_page() {
    let home = Home::new();
    let ids: Vec<String> = (0..40).map(|n| format!("s{n:02}")).collect();
    ids.iter().for_each(|id| _ = Claude::new(&home, id, "/p/shop").ask(&"Begin here ".repeat(50)));
    let mut server = Server::start(&home);
    let mut offset = json!(0);
    let mut listed = Vec::new();
    while !offset.is_null() {
        let page = server.call("list_sessions", json!({"limit": 100, "max_bytes": 2_000, "offset": offset}));
        assert!(page.to_string().len() <= 2_000 && page["sessions"] != json!([]), "{page}");
        listed.extend(column(&page["sessions"], "sessionId").into_iter().map(str::to_owned));
        offset = page["nextOffset"].clone();
    }
    listed.sort();
    assert_eq!(listed, ids);
}

#[test]
fn setup_carries_the_roots_that_an_agent_would_not_pass_on() {
    let home = Home::new();
    let variables = [("CLAUDE_CONFIG_DIR", "root_one"), ("CODEX_HOME", "root_two"), ("XDG_DATA_HOME", "root_three")];
    for agent in ["claude", "codex", "opencode"] {
        let mut command = home.command(&["setup", agent]);
        let printed = watched(command.envs(variables.map(|(name, root)| (name, home.path.join(root)))), "").text();
        assert!(variables.iter().all(|(_, root)| printed.contains(root)), "{printed}");
    }
}

#[test]
fn doctor_says_that_claude_code_deletes_transcripts_and_what_keeps_them() {
    let home = Home::new();
    Claude::new(&home, "one", "/p/shop").ask("Begin");
    let printed = home.run(&["doctor"]).text();
    assert!(printed.contains("30 days") && printed.contains("cleanupPeriodDays"), "{printed}");
}
