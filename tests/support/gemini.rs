//! Writes a Gemini CLI session, line by line.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, claude, with};

pub const AGENT: Agent = Agent {
    name: "gemini",
    id: Gemini::id,
    begin: |home, number, folder| Box::new(Gemini::new(home, number, folder)),
    credential_files: &[".gemini/oauth_creds.json", ".gemini/.env"],
    hooks: Some(HookPayloads { start: claude::start_payload, failure: failure_payload, hint: claude::HINT }),
};

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    json!({"hook_event_name": "AfterTool", "session_id": "asking", "cwd": folder, "tool_name": "run_shell_command",
           "tool_input": {"command": command}, "tool_response": {"llmContent": Gemini::shown(output, 1)}})
}

pub struct Gemini {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    count: usize,
}

impl Gemini {
    pub fn id(number: u32) -> String {
        format!("9e31{number:04}-0000-4000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        let id = Self::id(number);
        let marker = home.write(format!(".gemini/tmp/{}/.project_root", folder.rsplit('/').next().unwrap()), folder);
        let path = marker.with_file_name(format!("chats/session-2026-03-10T09-00-{}.jsonl", &id[..8]));
        Self::in_file(path, id, Clock::at(MORNING))
    }

    pub fn subagent(&self, id: &str) -> Self {
        Self::in_file(self.path.with_file_name(format!("{}/{id}.jsonl", self.id)), id.into(), Clock(self.clock.0))
    }

    fn in_file(path: PathBuf, id: String, mut clock: Clock) -> Self {
        append(&path, &json!({"sessionId": id, "startTime": clock.stamp()}));
        Self { id, path, clock, count: 0 }
    }

    pub fn bare(&mut self, record: Value) -> &mut Self {
        append(&self.path, &record);
        self
    }

    /// A message with a new id and time, not yet written.
    pub fn compose(&mut self, members: Value) -> Value {
        self.count += 1;
        with(json!({"id": format!("m{}", self.count), "timestamp": self.clock.stamp()}), members)
    }

    pub fn message(&mut self, members: Value) -> &mut Self {
        let message = self.compose(members);
        self.bare(message)
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.message(json!({"type": "user", "content": [{"text": text}]}))
    }

    /// A response costs 10 input, 200 cache-read and 4 output tokens, one of them a thought.
    pub fn response(&mut self, text: &str) -> Value {
        let tokens = json!({"input": 210, "cached": 200, "output": 3, "thoughts": 1, "tool": 0});
        self.compose(json!({"type": "gemini", "content": text, "model": "gemini-test", "tokens": tokens}))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        let response = self.response(text);
        self.bare(response)
    }

    /// The response is written three times, and the result once more as if the person had sent it.
    pub fn call(&mut self, tool: &str, arguments: Value, status: &str, response: Value) -> &mut Self {
        let message = self.response("");
        let call =
            json!({"id": format!("call_{}", self.count), "name": tool, "args": arguments, "status": "scheduled"});
        let result = json!([{"functionResponse": {"response": response}}]);
        let ended = with(call.clone(), json!({"status": status, "result": result}));
        self.bare(message.clone()).bare(with(message.clone(), json!({"toolCalls": [call]})));
        self.bare(with(message, json!({"toolCalls": [ended]}))).message(json!({"type": "user", "content": result}))
    }

    pub fn tool(&mut self, tool: &str, arguments: Value, output: &str) -> &mut Self {
        self.call(tool, arguments, "success", json!({"output": output}))
    }

    pub fn shown(output: &str, code: i32) -> String {
        let exit = if code == 0 { String::new() } else { format!("\nExit Code: {code}") };
        format!("<untrusted_context>\nOutput: {output}{exit}\nProcess Group PGID: 7\n</untrusted_context>")
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        self.tool("run_shell_command", json!({"command": command}), &Self::shown(output, code))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.tool("replace", json!({"file_path": file, "old_string": old, "new_string": new}), "Modified.")
    }
}

impl Writer for Gemini {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool("mcp_session-insight_record_note", arguments, "{}");
    }

    fn fill_other_places(&mut self, text: &str) {
        self.tool("write_todos", json!({"todos": [{"description": text, "status": "pending"}]}), "Updated.");
        self.message(json!({"type": "gemini", "content": "", "thoughts": [{"description": text}]}));
        self.subagent(&format!("a{}", self.id)).ask(text).say(text);
        self.bare(json!({"$set": {"summary": format!("Title {text}")}}));
    }
}
