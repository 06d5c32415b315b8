//! Writes a Codex rollout, record by record.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, claude, with};

pub const AGENT: Agent = Agent {
    name: "codex",
    id: Codex::id,
    begin: |home, number, folder| Box::new(Codex::new(home, number, folder)),
    credential_files: &[".codex/auth.json"],
    hooks: Some(HookPayloads { start: claude::start_payload, failure: failure_payload, hint: claude::HINT }),
};

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    json!({"hook_event_name": "PostToolUse", "session_id": "asking", "cwd": folder, "tool_name": "Bash",
           "tool_input": {"command": command}, "tool_response": output})
}

pub struct Codex {
    pub id: String,
    pub path: PathBuf,
    pub clock: Clock,
    responses: u64,
}

impl Codex {
    /// A thread id that sorts by `number`, as real ones sort by time.
    pub fn id(number: u32) -> String {
        format!("019c0000-{number:04x}-7000-8000-000000000000")
    }

    pub fn new(home: &Home, number: u32, folder: &str) -> Self {
        Self::with_header(home, number, MORNING, json!({"cwd": folder}))
    }

    /// `header` holds members of `session_meta`.
    pub fn with_header(home: &Home, number: u32, time: &str, header: Value) -> Self {
        let id = Self::id(number);
        let path = home.path.join(format!(".codex/sessions/2026/03/10/rollout-2026-03-10T09-00-00-{id}.jsonl"));
        let header = with(
            with(json!({"id": id, "timestamp": time, "source": "cli"}), header),
            json!({"base_instructions": {"text": "Be brief."}}),
        );
        let mut thread = Self { id, path, clock: Clock::at(time), responses: 0 };
        thread.record("session_meta", header).record("turn_context", json!({"model": "gpt-test"}));
        thread
    }

    pub fn at(&mut self, time: &str) -> &mut Self {
        self.clock = Clock::at(time);
        self
    }

    pub fn record(&mut self, kind: &str, payload: Value) -> &mut Self {
        append(
            &self.path,
            &json!({"timestamp": format!("{:.3}", self.clock.tick()), "type": kind, "payload": payload}),
        );
        self
    }

    pub fn event(&mut self, payload: Value) -> &mut Self {
        self.record("event_msg", payload)
    }

    pub fn item(&mut self, payload: Value) -> &mut Self {
        self.record("response_item", payload)
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.item(json!({"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}));
        self.event(json!({"type": "user_message", "message": text}))
    }

    /// A response costs 10 input, 200 cache-read and 4 output tokens.
    pub fn count(&mut self) -> &mut Self {
        self.responses += 1;
        let usage = |times: u64| json!({"input_tokens": 210 * times, "cached_input_tokens": 200 * times, "output_tokens": 4 * times});
        let info = json!({"total_token_usage": usage(self.responses), "last_token_usage": usage(1)});
        self.event(json!({"type": "token_count", "info": info}))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.event(json!({"type": "agent_message", "message": text}));
        self.item(json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}));
        self.count().event(json!({"type": "task_complete"}))
    }

    fn call_id(&self) -> String {
        format!("call_{}_{}", self.id, self.responses)
    }

    pub fn function(&mut self, name: &str, arguments: Value, output: &str) -> &mut Self {
        let call_id = self.call_id();
        self.item(
            json!({"type": "function_call", "name": name, "arguments": arguments.to_string(), "call_id": call_id}),
        );
        self.item(json!({"type": "function_call_output", "call_id": call_id, "output": output})).count()
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        self.function(
            "exec_command",
            json!({"cmd": command}),
            &format!("Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}"),
        )
    }

    /// A custom tool's call, the events that it causes, and its output.
    pub fn custom(&mut self, name: &str, input: &str, events: &[Value], output: Value) -> &mut Self {
        let call_id = self.call_id();
        self.item(json!({"type": "custom_tool_call", "name": name, "input": input, "call_id": call_id}));
        for event in events {
            self.event(event.clone());
        }
        self.item(json!({"type": "custom_tool_call_output", "call_id": call_id, "output": output})).count()
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        let patch = format!("*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch");
        self.custom("apply_patch", &patch, &[], json!("Exit code: 0\nOutput:\nSuccess."))
    }

    /// A code-mode script that completes.
    pub fn script(&mut self, source: &str, events: &[Value], printed: &[&str]) -> &mut Self {
        let parts = ["Script completed\nOutput:\n"]
            .iter()
            .chain(printed)
            .map(|text| json!({"type": "input_text", "text": text}));
        self.custom("exec", source, events, parts.collect())
    }
}

impl Writer for Codex {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.function("mcp__session_insight__record_note", arguments, "{}");
    }

    fn fill_other_places(&mut self, text: &str) {
        self.function("update_plan", json!({"plan": [{"step": text, "status": "pending"}]}), "Updated");
        let script = format!("const r = await tools.exec_command({{cmd: {}}}); text(r);", json!(format!("ls {text}")));
        self.script(&script, &[], &[text]);
    }
}
