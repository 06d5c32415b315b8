//! Writes a Claude Code transcript, line by line.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, HookPayloads, MORNING, Writer, append, with};

pub const AGENT: Agent = Agent {
    name: "claude",
    id,
    begin: |home, number, folder| Box::new(Claude::new(home, &id(number), folder)),
    credential_files: &[".claude/.credentials.json"],
    hooks: Some(HookPayloads { start: start_payload, failure: failure_payload, hint: HINT }),
};
pub const HINT: &str = "/hookSpecificOutput/additionalContext";

fn id(number: u32) -> String {
    format!("c1a0de00-0000-4000-8000-{number:012}")
}

pub fn start_payload(folder: &str) -> Value {
    json!({"hook_event_name": "SessionStart", "session_id": "asking", "cwd": folder, "source": "startup"})
}

fn failure_payload(folder: &str, command: &str, output: &str) -> Value {
    json!({"hook_event_name": "PostToolUseFailure", "session_id": "asking", "cwd": folder, "tool_name": "Bash",
           "tool_input": {"command": command}, "error": format!("Exit code 1\n{output}")})
}

pub struct Claude {
    pub id: String,
    pub path: PathBuf,
    pub folder: String,
    pub clock: Clock,
    /// Members of every line.
    pub common: Value,
    count: usize,
}

impl Claude {
    pub fn new(home: &Home, id: &str, folder: &str) -> Self {
        let slug = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = home.path.join(".claude/projects").join(slug).join(format!("{id}.jsonl"));
        let common = json!({"sessionId": id, "cwd": folder, "gitBranch": "main", "isSidechain": false});
        Self { id: id.into(), path, folder: folder.into(), clock: Clock::at(MORNING), common, count: 0 }
    }

    /// A subagent, in its own file beneath this session's.
    pub fn subagent(&self, id: &str) -> Self {
        let path = self.path.with_extension("").join(format!("subagents/agent-{id}.jsonl"));
        let common = with(self.common.clone(), json!({"isSidechain": true, "agentId": id}));
        Self { id: id.into(), path, folder: self.folder.clone(), clock: Clock(self.clock.0), common, count: 0 }
    }

    pub fn at(&mut self, time: &str) -> &mut Self {
        self.clock = Clock::at(time);
        self
    }

    /// A line exactly as given.
    pub fn bare(&mut self, record: Value) -> &mut Self {
        append(&self.path, &record);
        self
    }

    /// A line of the conversation: ids, place and time are filled in unless given.
    pub fn line(&mut self, record: Value) -> &mut Self {
        let parent = if self.count > 0 { Some(format!("{}-{}", self.id, self.count)) } else { None };
        self.count += 1;
        let own = json!({"uuid": format!("{}-{}", self.id, self.count), "parentUuid": parent, "timestamp": format!("{:.3}", self.clock.tick())});
        self.bare(with(with(self.common.clone(), own), record))
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.line(json!({"type": "user", "message": {"role": "user", "content": text}}))
    }

    /// A response of one block. It costs 10 input, 200 cache-read, 30 cache-write and 4 output tokens.
    pub fn respond(&mut self, block: Value, stop_reason: &str) -> &mut Self {
        let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 30, "output_tokens": 4});
        let id = format!("msg_{}_{}", self.id, self.count);
        let message = json!({"id": id, "role": "assistant", "model": "claude-test", "content": [block], "stop_reason": stop_reason, "usage": usage});
        self.line(json!({"type": "assistant", "requestId": format!("req_{id}"), "message": message}))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.respond(json!({"type": "text", "text": text}), "end_turn")
    }

    /// A call with no result yet. Gives its id.
    pub fn begin(&mut self, tool: &str, input: Value) -> String {
        let id = format!("toolu_{}_{}", self.id, self.count);
        self.respond(json!({"type": "tool_use", "id": id, "name": tool, "input": input}), "tool_use");
        id
    }

    /// `more` holds other members of the result's line, such as `toolUseResult`.
    pub fn end(&mut self, call: &str, output: &str, is_error: bool, more: Value) -> &mut Self {
        let block = json!({"type": "tool_result", "tool_use_id": call, "content": output, "is_error": is_error});
        self.line(with(json!({"type": "user", "message": {"role": "user", "content": [block]}}), more))
    }

    pub fn tool(&mut self, tool: &str, input: Value, output: &str, is_error: bool) -> &mut Self {
        let call = self.begin(tool, input);
        self.end(&call, output, is_error, Value::Null)
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        let output = if code == 0 { output.to_owned() } else { format!("Exit code {code}\n{output}") };
        self.tool("Bash", json!({"command": command}), &output, code != 0)
    }

    pub fn create(&mut self, file: &str, content: &str) -> &mut Self {
        let input = json!({"file_path": format!("{}/{file}", self.folder), "content": content});
        self.tool("Write", input, "File created successfully", false)
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        let input = json!({"file_path": format!("{}/{file}", self.folder), "old_string": old, "new_string": new});
        self.tool("Edit", input, "Updated.", false)
    }

    /// Each todo with its status.
    pub fn todos(&mut self, todos: &[(&str, &str)]) -> &mut Self {
        let todos: Value =
            todos.iter().map(|(content, status)| json!({"content": content, "status": status})).collect();
        self.tool("TodoWrite", json!({"todos": todos}), "Saved.", false)
    }
}

impl Writer for Claude {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool("mcp__session-insight__record_note", arguments, "{}", false);
    }

    fn fill_other_places(&mut self, text: &str) {
        self.todos(&[(&format!("Check {text}"), "pending")]).create("notes.txt", text);
        self.respond(json!({"type": "thinking", "thinking": format!("I'll go with a queue since {text}")}), "tool_use");
        self.tool("ExitPlanMode", json!({"plan": format!("# Plan\n{text}")}), "Approved.", false);
        self.tool("mcp__docs__fetch", json!({"query": text}), text, true);
        let question = self.begin("AskUserQuestion", json!({"questions": [{"question": "Which?"}]}));
        self.end(&question, "Answered.", false, json!({"toolUseResult": {"answers": {format!("Which {text}"): text}}}));
        self.subagent(&format!("a{}", self.id)).ask(&format!("Review {text}")).say(text);
        self.bare(json!({"type": "custom-title", "customTitle": format!("Title {text}")}));
    }
}
