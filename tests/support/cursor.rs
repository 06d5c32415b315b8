//! Writes a Cursor transcript, line by line. It keeps no results.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, with};

pub const AGENT: Agent = Agent {
    name: "cursor",
    id: Cursor::id,
    begin: |home, number, folder| Box::new(Cursor::new(home, number, folder)),
    credential_files: &[".cursor/cli-config.json", ".config/cursor/auth.json"],
    hooks: Some(HookPayloads { start: start_payload, failure: failure_payload, hint: "/additional_context" }),
};

fn start_payload(folder: &str) -> Value {
    json!({"hook_event_name": "sessionStart", "conversation_id": "asking", "cursor_version": "1", "workspace_roots": [folder]})
}

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    let call = json!({"hook_event_name": "postToolUseFailure", "cwd": "", "tool_name": "Shell",
                      "tool_input": {"command": command}, "error_message": output});
    with(start_payload(folder), call)
}

pub struct Cursor {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    folder: String,
}

impl Cursor {
    pub fn id(number: u32) -> String {
        format!("c025{number:04}-0000-4000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        let id = Self::id(number);
        let words: Vec<&str> =
            folder.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let path = home.path.join(format!(".cursor/projects/{}/agent-transcripts/{id}/{id}.jsonl", words.join("-")));
        Self { id, path, clock: Clock::at(MORNING), folder: folder.into() }
    }

    pub fn line(&mut self, role: &str, block: Value) -> &mut Self {
        append(&self.path, &json!({"role": role, "message": {"content": [block]}}));
        self
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        let time = self.clock.tick().strftime("%A, %b %-d, %Y, %-I:%M %p (UTC)");
        let text = format!("<timestamp>{time}</timestamp>\n<user_query>\n{text}\n</user_query>");
        self.line("user", json!({"type": "text", "text": text}))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.line("assistant", json!({"type": "text", "text": format!("{text}\n\n[REDACTED]")}));
        append(&self.path, &json!({"type": "turn_ended", "status": "success"}));
        self
    }

    pub fn tool(&mut self, tool: &str, input: Value) -> &mut Self {
        self.line("assistant", json!({"type": "tool_use", "name": tool, "input": input}))
    }

    pub fn run(&mut self, command: &str, _output: &str, _code: i32) -> &mut Self {
        self.tool("Shell", json!({"command": command}))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.tool(
            "StrReplace",
            json!({"path": format!("{}/{file}", self.folder), "old_string": old, "new_string": new}),
        )
    }
}

impl Writer for Cursor {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool(
            "CallDynamicTool",
            json!({"namespace": "session-insight", "toolName": "record_note", "arguments": arguments}),
        );
    }

    fn fill_other_places(&mut self, text: &str) {
        self.tool("TodoWrite", json!({"todos": [{"content": text, "status": "pending"}]}));
        let path = self.path.with_file_name(format!("subagents/a{}.jsonl", self.id));
        Self { id: String::new(), path, clock: Clock(self.clock.0), folder: self.folder.clone() }.ask(text).say(text);
    }
}
