//! Writes a session as Codex does: a rollout of what the model saw, mixed with events for the screen.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use jiff::ZonedDateTime;
use serde_json::{Value, json};

use super::session::{Beat, Event, Session};
use super::{Outcome, utc, write_lines};

const ROOT: &str = ".codex";
const VERSION: &str = "0.118.0";
const MODEL: &str = "gpt-5.3-codex";

pub fn write(home: &Path, session: &Session) -> Outcome {
    write_rollout(home, session, json!("cli"))?;
    let mut index = OpenOptions::new().create(true).append(true).open(home.join(ROOT).join("session_index.jsonl"))?;
    let entry = json!({"id": session.id, "thread_name": session.title, "updated_at": utc(&session.start)});
    Ok(writeln!(index, "{entry}")?)
}

pub fn write_review(home: &Path, session: &Session) -> Outcome {
    write_rollout(home, session, json!({"subagent": "review"}))
}

fn write_rollout(home: &Path, session: &Session, source: Value) -> Outcome {
    let mut rollout = Rollout { session, lines: Vec::new(), total_tokens: [0; 3] };
    let meta = json!({
        "id": session.id, "timestamp": utc(&session.start), "cwd": session.folder, "originator": "codex_cli_rs",
        "cli_version": VERSION, "source": source, "git": {"branch": session.branch},
    });
    rollout.line("session_meta", &session.start, meta);
    for beat in &session.beats {
        rollout.add(beat)?;
    }
    let name =
        format!("{}-{}.jsonl", session.start.strftime("sessions/%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S"), session.id);
    write_lines(&home.join(ROOT).join(name), &rollout.lines)
}

struct Rollout<'a> {
    session: &'a Session<'a>,
    lines: Vec<Value>,
    /// Input, cached, output.
    total_tokens: [usize; 3],
}

impl Rollout<'_> {
    fn add(&mut self, beat: &Beat) -> Outcome {
        match &beat.event {
            Event::Request(text) => {
                self.request(&beat.start, text);
                return Ok(());
            }
            Event::Message { text, ends_turn } => self.message(beat, text, *ends_turn),
            Event::Read { path, content } => {
                self.command(beat, &format!("cat {}", self.relative(path)), Some(&(0, content.clone())));
            }
            Event::Command { line, result } => self.command(beat, line, result.as_ref()),
            Event::Write { path, content } => {
                let path = self.relative(path);
                let added: String = content.lines().map(|line| format!("+{line}\n")).collect();
                self.patch(beat, &format!("*** Add File: {path}\n{added}"), &format!("A {path}"));
            }
            Event::Edit { path, applied: Some(applied), .. } => {
                let path = self.relative(path);
                let diff = applied.unified_diff();
                // Codex's patches have no line numbers.
                let hunks: Vec<&str> =
                    diff.lines().map(|line| if line.starts_with("@@") { "@@" } else { line }).collect();
                self.patch(beat, &format!("*** Update File: {path}\n{}\n", hunks.join("\n")), &format!("M {path}"));
            }
            Event::Todos(todos) => {
                let plan: Value =
                    todos.iter().map(|todo| json!({"step": todo.content, "status": todo.status})).collect();
                self.function(beat, "update_plan", json!({"plan": plan}), Some("Plan updated".to_owned()));
            }
            _ => return Err(format!("{} has a step that the Codex writer lacks", self.session.id).into()),
        }
        Ok(())
    }

    fn request(&mut self, at: &ZonedDateTime, text: &str) {
        let turn = format!("{:.24}ffff{:08}", self.session.id, self.lines.len());
        self.line("event_msg", at, json!({"type": "task_started", "turn_id": turn}));
        self.line("turn_context", at, json!({"turn_id": turn, "cwd": self.session.folder, "model": MODEL}));
        let content = json!([{"type": "input_text", "text": text}]);
        self.line("response_item", at, json!({"type": "message", "role": "user", "content": content}));
        self.line("event_msg", at, json!({"type": "user_message", "message": text}));
    }

    fn message(&mut self, beat: &Beat, text: &str, ends_turn: bool) {
        let phase = if ends_turn { "final_answer" } else { "commentary" };
        self.line("event_msg", &beat.start, json!({"type": "agent_message", "message": text, "phase": phase}));
        let content = json!([{"type": "output_text", "text": text}]);
        self.response(beat, json!({"type": "message", "role": "assistant", "content": content, "phase": phase}));
        if ends_turn {
            self.line("event_msg", &beat.start, json!({"type": "task_complete", "last_agent_message": text}));
        }
    }

    fn command(&mut self, beat: &Beat, line: &str, result: Option<&(i32, String)>) {
        let output = result.map(|(code, output)| {
            format!("Wall time: 4.0 seconds\nProcess exited with code {code}\nOutput:\n{output}")
        });
        self.function(beat, "exec_command", json!({"cmd": line, "workdir": self.session.folder}), output);
    }

    fn function(&mut self, beat: &Beat, name: &str, arguments: Value, output: Option<String>) {
        let id = self.next_call_id();
        self.response(
            beat,
            json!({"type": "function_call", "name": name, "arguments": arguments.to_string(), "call_id": id}),
        );
        if let Some(output) = output {
            self.line(
                "response_item",
                &beat.end,
                json!({"type": "function_call_output", "call_id": id, "output": output}),
            );
        }
    }

    fn patch(&mut self, beat: &Beat, body: &str, summary: &str) {
        let id = self.next_call_id();
        let input = format!("*** Begin Patch\n{body}*** End Patch\n");
        self.response(beat, json!({"type": "custom_tool_call", "name": "apply_patch", "input": input, "call_id": id}));
        let output = format!("Success. Updated the following files:\n{summary}\n");
        let output = json!({"output": output, "metadata": {"exit_code": 0}}).to_string();
        self.line(
            "response_item",
            &beat.end,
            json!({"type": "custom_tool_call_output", "call_id": id, "output": output}),
        );
    }

    /// An item from the model, and the tokens that it cost.
    fn response(&mut self, beat: &Beat, item: Value) {
        self.line("response_item", &beat.start, item);
        let last = [beat.usage.input + beat.usage.cached, beat.usage.cached, beat.usage.output];
        self.total_tokens = std::array::from_fn(|kind| self.total_tokens[kind] + last[kind]);
        let usage = |[input, cached, output]: [usize; 3]| json!({"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output, "total_tokens": input + output});
        let info = json!({"total_token_usage": usage(self.total_tokens), "last_token_usage": usage(last)});
        self.line("event_msg", &beat.start, json!({"type": "token_count", "info": info}));
    }

    fn line(&mut self, kind: &str, at: &ZonedDateTime, payload: Value) {
        self.lines.push(json!({"timestamp": utc(at), "type": kind, "payload": payload}));
    }

    fn next_call_id(&self) -> String {
        format!("call_{:.8}{:04}", self.session.id, self.lines.len())
    }

    fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.session.folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }
}
