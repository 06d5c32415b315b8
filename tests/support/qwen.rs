//! Writes a Qwen Code session, line by line.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, claude, with};

pub const AGENT: Agent = Agent {
    name: "qwen",
    id: Qwen::id,
    begin: |home, number, folder| Box::new(Qwen::new(home, number, folder)),
    credential_files: &[".qwen/oauth_creds.json", ".qwen/.env"],
    hooks: Some(HookPayloads { start: claude::start_payload, failure: failure_payload, hint: claude::HINT }),
};

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    json!({"hook_event_name": "PostToolUseFailure", "session_id": "asking", "cwd": folder, "tool_name": "run_shell_command",
           "tool_input": {"command": command}, "error": Qwen::shown(command, output, 1)})
}

pub struct Qwen {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    /// Members of every line.
    pub common: Value,
    count: usize,
}

impl Qwen {
    pub fn id(number: u32) -> String {
        format!("43e2{number:04}-0000-4000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        let id = Self::id(number);
        let slug = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = home.path.join(format!(".qwen/projects/{slug}/chats/{id}.jsonl"));
        let common = json!({"sessionId": id, "cwd": folder, "gitBranch": "main"});
        Self { id, path, clock: Clock::at(MORNING), common, count: 0 }
    }

    pub fn subagent(&self, id: &str) -> Self {
        let path = self.path.parent().unwrap().with_file_name(format!("subagents/{}/agent-{id}.jsonl", self.id));
        Self { id: id.into(), path, clock: Clock(self.clock.0), common: self.common.clone(), count: 0 }
    }

    pub fn line(&mut self, record: Value) -> &mut Self {
        self.count += 1;
        let own = json!({"uuid": format!("{}-{}", self.id, self.count), "timestamp": self.clock.stamp()});
        append(&self.path, &with(with(self.common.clone(), own), record));
        self
    }

    pub fn system(&mut self, subtype: &str, payload: Value) -> &mut Self {
        self.line(json!({"type": "system", "subtype": subtype, "systemPayload": payload}))
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.line(json!({"type": "user", "message": {"role": "user", "parts": [{"text": text}]}}))
    }

    /// A response costs 10 input, 200 cache-read and 4 output tokens, which telemetry repeats.
    pub fn respond(&mut self, part: Value) -> &mut Self {
        let event = json!({"event.name": "qwen-code.api_response", "input_token_count": 210, "output_token_count": 4});
        let usage = json!({"promptTokenCount": 210, "cachedContentTokenCount": 200, "candidatesTokenCount": 4,
                           "thoughtsTokenCount": 1, "totalTokenCount": 214});
        self.system("ui_telemetry", json!({"uiEvent": event}));
        self.line(
            json!({"type": "assistant", "model": "qwen-test", "message": {"parts": [part]}, "usageMetadata": usage}),
        )
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.respond(json!({"text": text}))
    }

    /// `response` has `output` or `error`.
    pub fn call(&mut self, tool: &str, arguments: Value, response: Value) -> &mut Self {
        let id = format!("call_{}", self.count);
        self.respond(json!({"functionCall": {"id": id, "name": tool, "args": arguments}}));
        let parts = json!([{"functionResponse": {"id": id, "name": tool, "response": response}}]);
        self.line(json!({"type": "tool_result", "message": {"role": "user", "parts": parts}}))
    }

    pub fn shown(command: &str, output: &str, code: i32) -> String {
        let trailer = format!("Error: (none)\nExit Code: {code}\nSignal: (none)\nProcess Group PGID: 7");
        format!("Command: {command}\nDirectory: (root)\nOutput: {output}\n{trailer}")
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        let member = if code == 0 { "output" } else { "error" };
        self.call("run_shell_command", json!({"command": command}), json!({member: Self::shown(command, output, code)}))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.call(
            "edit",
            json!({"file_path": file, "old_string": old, "new_string": new}),
            json!({"output": "Updated."}),
        )
    }
}

impl Writer for Qwen {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        let wrapped = json!({"name": "mcp__session-insight__record_note", "arguments": arguments});
        self.call("tool_call", wrapped, json!({"output": "{}"}));
    }

    fn fill_other_places(&mut self, text: &str) {
        self.call(
            "todo_write",
            json!({"todos": [{"content": text, "status": "pending"}]}),
            json!({"output": "Saved."}),
        );
        self.respond(json!({"text": text, "thought": true}));
        self.subagent(&format!("a{}", self.id)).ask(text).say(text);
        self.system("custom_title", json!({"customTitle": format!("Title {text}")}));
    }
}
