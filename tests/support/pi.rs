//! Writes a pi session, entry by entry.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, MORNING, Writer, append, with};

pub const AGENT: Agent = Agent {
    name: "pi",
    id: Pi::id,
    begin: |home, number, folder| Box::new(Pi::new(home, number, folder)),
    credential_files: &[".pi/agent/auth.json", ".pi/agent/mcp-auth.json", ".pi/agent/models.json"],
    hooks: None,
};

pub struct Pi {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    count: usize,
}

impl Pi {
    pub fn id(number: u32) -> String {
        format!("019d{number:04}-0000-7000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        Self::with_header(home, number, MORNING, json!({"cwd": folder}))
    }

    pub fn with_header(home: &Home, number: u32, time: &str, header: Value) -> Self {
        let id = Self::id(number);
        let path = home.path.join(format!(".pi/agent/sessions/--project--/2026-03-10T09-00-00-000Z_{id}.jsonl"));
        append(&path, &with(json!({"type": "session", "version": 3, "id": id, "timestamp": time}), header));
        Self { id, path, clock: Clock::at(time), count: 0 }
    }

    pub fn entry(&mut self, members: Value) -> &mut Self {
        self.count += 1;
        append(
            &self.path,
            &with(json!({"id": format!("{:08x}", self.count), "timestamp": self.clock.stamp()}), members),
        );
        self
    }

    pub fn message(&mut self, message: Value) -> &mut Self {
        self.entry(json!({"type": "message", "message": message}))
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.message(json!({"role": "user", "content": [{"type": "text", "text": text}]}))
    }

    /// A response costs 10 input, 200 cache-read, 30 cache-write and 4 output tokens, and a quarter of a dollar.
    pub fn response(part: Value, stop_reason: &str) -> Value {
        let usage = json!({"input": 10, "cacheRead": 200, "cacheWrite": 30, "output": 4, "cost": {"total": 0.25}});
        json!({"role": "assistant", "model": "pi-test", "content": [part], "usage": usage, "stopReason": stop_reason})
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.message(Self::response(json!({"type": "text", "text": text}), "stop"))
    }

    /// `more` holds other members of the result, such as `isError`.
    pub fn tool(&mut self, tool: &str, arguments: Value, output: &str, more: Value) -> &mut Self {
        let id = format!("call_{}", self.count);
        self.message(Self::response(
            json!({"type": "toolCall", "id": id, "name": tool, "arguments": arguments}),
            "toolUse",
        ));
        self.message(with(
            json!({"role": "toolResult", "toolCallId": id, "content": [{"type": "text", "text": output}]}),
            more,
        ))
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        let output = if code == 0 { output.to_owned() } else { format!("{output}\n\nCommand exited with code {code}") };
        self.tool("bash", json!({"command": command}), &output, json!({"isError": code != 0}))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.tool("edit", json!({"path": file, "edits": [{"oldText": old, "newText": new}]}), "Replaced.", json!({}))
    }
}

impl Writer for Pi {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool("mcp__session-insight__record_note", arguments, "{}", json!({}));
    }

    fn fill_other_places(&mut self, text: &str) {
        self.message(Self::response(json!({"type": "thinking", "thinking": text}), "toolUse"));
        let messages =
            json!([{"role": "user", "content": text}, Self::response(json!({"type": "text", "text": text}), "stop")]);
        self.tool("subagent", json!({"task": text}), text, json!({"details": {"results": [{"messages": messages}]}}));
        self.entry(json!({"type": "session_info", "name": format!("Title {text}")}));
    }
}
