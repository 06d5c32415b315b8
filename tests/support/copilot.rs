//! Writes a Copilot CLI session, event by event.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, with};

pub const AGENT: Agent = Agent {
    name: "copilot",
    id: Copilot::id,
    begin: |home, number, folder| Box::new(Copilot::new(home, number, folder)),
    credential_files: &[".copilot/config.json"],
    hooks: Some(HookPayloads { start: start_payload, failure: failure_payload, hint: "/additionalContext" }),
};

fn start_payload(folder: &str) -> Value {
    json!({"sessionId": "asking", "cwd": folder, "source": "new"})
}

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    json!({"sessionId": "asking", "cwd": folder, "toolName": "bash", "toolArgs": {"command": command},
           "toolResult": {"resultType": "success", "textResultForLlm": Copilot::shown(output, 1)}})
}

pub struct Copilot {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    /// The subagent whose events are being written.
    pub agent: Option<String>,
    count: usize,
}

impl Copilot {
    pub fn id(number: u32) -> String {
        format!("c0b1{number:04}-0000-4000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        Self::starting(home, number, folder, MORNING)
    }

    pub fn starting(home: &Home, number: u32, folder: &str, time: &str) -> Self {
        let id = Self::id(number);
        let path = home.path.join(format!(".copilot/session-state/{id}/events.jsonl"));
        let start =
            json!({"sessionId": id, "selectedModel": "pilot-test", "context": {"cwd": folder, "branch": "main"}});
        let mut session = Self { id, path, clock: Clock::at(time), agent: None, count: 0 };
        session.event("session.start", start);
        session
    }

    pub fn event(&mut self, kind: &str, data: Value) -> &mut Self {
        self.count += 1;
        let id = format!("{}-{}", self.id, self.count);
        let event = json!({"type": kind, "data": data, "id": id, "timestamp": self.clock.stamp()});
        append(&self.path, &with(event, self.agent.as_ref().map(|agent| json!({"agentId": agent})).into()));
        self
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.event("user.message", json!({"content": text}))
    }

    /// So many responses. Each costs 10 input, 200 cache-read, 30 cache-write and 4 output tokens.
    pub fn usage(responses: u64) -> Value {
        json!({"inputTokens": 240 * responses, "cacheReadTokens": 200 * responses, "cacheWriteTokens": 30 * responses,
               "outputTokens": 4 * responses})
    }

    pub fn respond(&mut self, message: Value) -> &mut Self {
        self.event("session.usage_record", json!({"usage": Self::usage(1)})).event("assistant.message", message)
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.respond(json!({"content": text, "toolRequests": []}))
    }

    /// A call with no result yet. Gives its id.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> String {
        let id = format!("call_{}", self.count);
        self.respond(json!({"content": "", "toolRequests": [{"toolCallId": id, "name": tool}]}));
        self.event("tool.execution_start", json!({"toolCallId": id, "toolName": tool, "arguments": arguments}));
        id
    }

    pub fn tool(&mut self, tool: &str, arguments: Value, output: &str) -> &mut Self {
        let id = self.begin(tool, arguments);
        self.event("tool.execution_complete", json!({"toolCallId": id, "success": true, "result": {"content": output}}))
    }

    pub fn shown(output: &str, code: i32) -> String {
        format!("{output}\n<shellId: 0 completed with exit code {code}>")
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        self.tool("bash", json!({"command": command}), &Self::shown(output, code))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.tool("edit", json!({"path": file, "old_str": old, "new_str": new}), "Updated.")
    }

    /// Each todo with its status.
    pub fn todos(&mut self, todos: &[(&str, &str)]) -> &mut Self {
        let database = rusqlite::Connection::open(self.path.with_file_name("session.db")).unwrap();
        database.execute_batch("PRAGMA synchronous = OFF; CREATE TABLE todos (title, status)").unwrap();
        for todo in todos {
            database.execute("INSERT INTO todos VALUES (?, ?)", *todo).unwrap();
        }
        self.tool("sql", json!({"query": format!("INSERT INTO todos VALUES {todos:?}")}), "Inserted.")
    }

    /// `members` are those of `workspace.yaml`, of which JSON is one form.
    pub fn workspace(&mut self, members: Value) -> &mut Self {
        std::fs::write(self.path.with_file_name("workspace.yaml"), members.to_string()).unwrap();
        self
    }
}

impl Writer for Copilot {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool("session-insight-record_note", arguments, "{}");
    }

    fn fill_other_places(&mut self, text: &str) {
        self.todos(&[(text, "pending")]).workspace(json!({"name": format!("Title {text}")}));
        self.respond(json!({"reasoningText": format!("I'll go with a queue since {text}")}));
        self.tool("ask_user", json!({"question": text}), &format!("User responded: {text}"));
        self.agent = Some(format!("a{}", self.id));
        self.event("subagent.started", json!({"agentDescription": text}));
        self.event("user.message", json!({"content": text, "source": "agent-1"})).say(text);
        self.event("subagent.completed", json!({})).agent = None;
        self.event("session.error", json!({"message": text}));
    }
}
