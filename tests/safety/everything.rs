//! Asks everything that can be asked, through each door.

use std::collections::HashMap;
use std::process::Command;
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::process::watched;
use crate::story::{self, COMMAND, FILE, WORD};
use crate::support::{AGENTS, DAY, Home, Server};

/// A tool, its subcommand and its arguments.
pub type Call = (&'static str, &'static str, Value);

pub struct Heard {
    pub question: String,
    pub text: String,
    pub is_refusal: bool,
}

pub struct Questions<'q> {
    pub ids: &'q [&'q str],
    pub folder: &'q str,
    /// The story's text, which is part of its error.
    pub text: &'q str,
}

impl Questions<'_> {
    pub fn calls(&self) -> Vec<Call> {
        let file = format!("{}/{FILE}", self.folder);
        let mut calls = vec![
            ("list_sessions", "list", json!({"include_subagents": true})),
            ("search_sessions", "search", json!({"keyword": WORD})),
            ("search_sessions", "search", json!({"keyword": "round|Done|echo|Check", "regex": true})),
            ("collect_project_sessions", "collect", json!({"since": DAY, "until": DAY})),
            ("get_activity_report", "report", json!({"date": DAY})),
            ("get_usage", "usage", json!({"by": "model", "since": DAY})),
            ("get_usage", "usage", json!({"by": "work", "since": DAY})),
            ("get_usage", "usage", json!({"by": "session", "since": DAY})),
            ("get_git_logs", "git-log", json!({"since": DAY, "until": DAY})),
            ("get_handoff", "handoff", json!({"project": self.folder})),
            ("trace_change", "trace", json!({"file": file})),
            ("trace_change", "trace", json!({"file": file, "line": 1})),
            ("trace_change", "trace", json!({"commit": "HEAD", "project": self.folder})),
            ("recall_error", "recall", json!({"command": COMMAND, "output": story::failure(self.text)})),
            ("search_lessons", "lessons", json!({"limit": 100})),
        ];
        for id in self.ids {
            let of_session = [
                ("show_session", "show"),
                ("get_session_summary", "summary"),
                ("get_session_changes", "changes"),
                ("get_session_requests", "requests"),
                ("get_session_todos", "todos"),
                ("get_session_errors", "errors"),
                ("get_session_decisions", "decisions"),
                ("get_handoff", "handoff"),
            ];
            calls.extend(of_session.map(|(tool, command)| (tool, command, json!({"session_id": id}))));
            calls.push(("get_session_conversation", "conversation", json!({"session_id": id, "include_tools": true})));
        }
        calls
    }

    /// Every tool, each lesson in full, and the resources and prompts.
    pub fn over_mcp(&self, command: &mut Command) -> Vec<Heard> {
        let mut server = Server::spawn(command).initialized("claude-code");
        let mut calls = self.calls();
        let lessons = server.call("search_lessons", json!({"limit": 100}));
        let in_full = |lesson: &Value| ("search_lessons", "", json!({"id": lesson["id"]}));
        calls.extend(lessons["lessons"].as_array().unwrap().iter().map(in_full));
        calls.push(("record_note", "", json!({"kind": "journal", "title": "A note"})));
        let mut heard: Vec<Heard> = calls.into_iter().map(|(tool, _, given)| hear(&mut server, tool, given)).collect();
        let summary = format!("session-insight://session/{}/work-summary", self.ids[0]);
        for (method, params) in [
            ("resources/read", json!({"uri": "session-insight://sessions"})),
            ("resources/read", json!({"uri": summary})),
            ("prompts/get", json!({"name": "session_handoff", "arguments": {"session_id": self.ids[0]}})),
            ("prompts/get", json!({"name": "daily_report", "arguments": {"date": DAY}})),
        ] {
            let question = format!("{method} {params}");
            let response = server.request(method, params);
            heard.push(Heard { question, text: response.to_string(), is_refusal: !response["error"].is_null() });
        }
        heard
    }

    /// Every subcommand in every format that it offers, and the hooks. `start` gives the binary with its arguments.
    pub fn on_command_line(&self, start: &dyn Fn(&[&str]) -> Command) -> Vec<Heard> {
        let mut heard = Vec::new();
        let mut run = |words: &[&str], stdin: &str| {
            let ran = watched(&mut start(words), stdin);
            let question = words.join(" ").chars().take(200).collect();
            heard.push(Heard { question, text: ran.stdout + &ran.stderr, is_refusal: ran.code != Some(0) });
        };
        for (_, command, arguments) in (Questions { ids: &self.ids[..1], ..*self }).calls() {
            let flag = |(name, value): (&String, &Value)| {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                format!("--{}={value}", name.replace('_', "-"))
            };
            // The output goes in on stdin.
            let flags: Vec<String> =
                arguments.as_object().unwrap().iter().filter(|(name, _)| *name != "output").map(flag).collect();
            for format in formats(command) {
                let words = [command, format].into_iter().chain(flags.iter().map(String::as_str));
                run(&words.collect::<Vec<_>>(), arguments["output"].as_str().unwrap_or(""));
            }
        }
        for words in [&["export"][..], &["doctor"], &["doctor", "--json"]] {
            run(words, "");
        }
        for agent in AGENTS {
            run(&["setup", agent.name], "");
        }
        for (agent, payload) in self.hook_payloads() {
            run(&["hook", agent], &payload.to_string());
        }
        heard
    }

    pub fn through_every_door(&self, start: &dyn Fn(&[&str]) -> Command) -> Vec<Heard> {
        self.over_mcp(&mut start(&["serve"])).into_iter().chain(self.on_command_line(start)).collect()
    }

    pub fn hook_payloads(&self) -> Vec<(&'static str, Value)> {
        let mut payloads = Vec::new();
        for agent in AGENTS {
            let Some(hooks) = &agent.hooks else { continue };
            payloads.push((agent.name, (hooks.start)(self.folder)));
            payloads.push((agent.name, (hooks.failure)(self.folder, COMMAND, &story::failure(self.text))));
        }
        payloads
    }
}

/// A tool's text blocks, one a line. A panic in the server fails the test.
pub fn hear(server: &mut Server, tool: &str, arguments: Value) -> Heard {
    let question: String = format!("{tool} {arguments}").chars().take(200).collect();
    let result = server.result(tool, arguments);
    let blocks = result["content"].as_array().unwrap_or_else(|| panic!("{question}: {result}"));
    let text = blocks.iter().map(|block| block["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n");
    assert!(!text.contains("that is a bug"), "{question} panicked");
    Heard { question, text, is_refusal: result["isError"] == true }
}

/// Read from the help, so that a new format is tested without anyone remembering to.
fn formats(command: &'static str) -> Vec<&'static str> {
    static KNOWN: Mutex<Option<HashMap<&str, Vec<&str>>>> = Mutex::new(None);
    let look_up = || {
        let help = Home::new().run(&[command, "--help"]).text();
        let all = ["--format=text", "--format=markdown", "--format=html"];
        all.into_iter().filter(|flag| help.contains(&flag["--format=".len()..])).collect()
    };
    KNOWN.lock().unwrap().get_or_insert_default().entry(command).or_insert_with(look_up).clone()
}

pub fn assert_all_answered(heard: &[Heard]) {
    for Heard { question, text, is_refusal } in heard {
        assert!(!is_refusal, "{question}: {text}");
    }
}

/// Names the answers that hold one of the texts, with its surroundings.
pub fn assert_nowhere(heard: &[Heard], forbidden: &[impl AsRef<str>]) {
    let sighting = |Heard { question, text, .. }: &Heard| {
        let at = forbidden.iter().find_map(|word| text.find(word.as_ref()))?;
        let around = &text[text.floor_char_boundary(at.saturating_sub(70))..text.floor_char_boundary(at + 50)];
        Some(format!("{question:.90}\n    {around:?}"))
    };
    let sightings: Vec<String> = heard.iter().filter_map(sighting).collect();
    let first = sightings[..sightings.len().min(8)].join("\n");
    assert!(sightings.is_empty(), "{} answers show it:\n{first}", sightings.len());
}

#[test]
fn every_tool_is_among_the_questions() {
    let calls = Questions { ids: story::ids(), folder: "/p", text: "" }.calls();
    for tool in Server::start(&Home::new()).request("tools/list", json!({}))["result"]["tools"].as_array().unwrap() {
        assert!(tool["name"] == "record_note" || calls.iter().any(|(name, ..)| tool["name"] == *name), "{tool}");
    }
}

#[test]
fn every_agent_has_a_writer() {
    let written: Vec<_> = AGENTS.iter().map(|agent| (agent.name, agent.hooks.is_some())).collect();
    let read: Vec<_> = providers::REGISTRY.iter().map(|agent| (agent.name(), agent.hooks().is_some())).collect();
    assert_eq!(written, read);
}
