//! Writes a session as Claude Code does: JSON lines, with a subagent in a file of its own.

use std::path::Path;

use jiff::ZonedDateTime;
use serde_json::{Value, json};

use super::session::{Beat, Event, Session};
use super::{Outcome, utc, write_file, write_lines};
use crate::extract::notes::Note;

const VERSION: &str = "2.1.358";
const MODEL: &str = "claude-opus-4-5";

pub fn write(home: &Path, session: &Session) -> Outcome {
    let slug = session.folder.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let folder = home.join(".claude").join("projects").join(slug);
    let mut lines = Transcript::of(session, None, &session.beats)?;
    if !session.title.is_empty() {
        lines.push(json!({"type": "ai-title", "aiTitle": session.title, "sessionId": session.id}));
    }
    write_lines(&folder.join(format!("{}.jsonl", session.id)), &lines)?;
    for beat in &session.beats {
        if let Event::Subagent { id, beats } = &beat.event {
            let path = folder.join(session.id).join("subagents").join(format!("agent-{id}.jsonl"));
            write_lines(&path, &Transcript::of(session, Some(id), beats)?)?;
            write_file(&path.with_extension("meta.json"), &json!({"agentType": "Explore"}).to_string())?;
        }
    }
    Ok(())
}

struct Transcript<'a> {
    session: &'a Session<'a>,
    subagent: Option<&'a str>,
    branch: String,
    lines: Vec<Value>,
}

/// What a tool gave back: whether it failed, the text for the model, and `toolUseResult`.
type Reply = (bool, String, Value);

impl<'a> Transcript<'a> {
    fn of(session: &'a Session, subagent: Option<&'a str>, beats: &[Beat]) -> Outcome<Vec<Value>> {
        let mut transcript = Transcript { session, subagent, branch: String::new(), lines: Vec::new() };
        for beat in beats {
            transcript.branch.clone_from(&beat.branch);
            transcript.add(beat)?;
        }
        Ok(transcript.lines)
    }

    fn add(&mut self, beat: &Beat) -> Outcome {
        let success = |text: &str, detail| Some((false, text.to_owned(), detail));
        let failure = |text: String| Some((true, text.clone(), json!(format!("Error: {text}"))));
        match &beat.event {
            Event::Request(text) => {
                self.line("user", &beat.start, json!({"message": {"role": "user", "content": text}}))
            }
            Event::Message { text, ends_turn } => {
                self.assistant(beat, json!({"type": "text", "text": text}), *ends_turn)
            }
            Event::Read { path, content } => {
                let detail = json!({"type": "text", "file": {"filePath": path, "content": content}});
                self.call(beat, "Read", json!({"file_path": path}), success(content, detail));
            }
            Event::Write { path, content } => {
                let text = format!("File created successfully at: {}", path.display());
                let detail = json!({"type": "create", "filePath": path, "content": content, "structuredPatch": []});
                self.call(beat, "Write", json!({"file_path": path, "content": content}), success(&text, detail));
            }
            Event::Edit { path, old, new, applied } => {
                let reply = match applied {
                    Some(_) => success(
                        "The file has been updated.",
                        json!({"filePath": path, "oldString": old, "newString": new}),
                    ),
                    None => failure(format!(
                        "<tool_use_error>String to replace not found in file.\nString: {old}</tool_use_error>"
                    )),
                };
                self.call(beat, "Edit", json!({"file_path": path, "old_string": old, "new_string": new}), reply);
            }
            Event::Command { line, result } => {
                let reply = result.as_ref().and_then(|(code, output)| match code {
                    0 => success(output, json!({"stdout": output, "stderr": "", "interrupted": false})),
                    _ => failure(format!("Exit code {code}\n{output}")),
                });
                self.call(beat, "Bash", json!({"command": line}), reply);
            }
            Event::Todos(todos) => {
                let reply = success("Todos have been modified successfully.", json!({"newTodos": todos}));
                self.call(beat, "TodoWrite", json!({"todos": todos}), reply);
            }
            Event::Plan(plan) => {
                let reply = success("User has approved your plan.", json!({"plan": plan}));
                self.call(beat, "ExitPlanMode", json!({"plan": plan}), reply);
            }
            Event::HandOver(plan) => {
                let reply = failure("The user doesn't want to proceed with this tool use.".to_owned());
                self.call(beat, "ExitPlanMode", json!({"plan": plan}), reply);
            }
            Event::CarryOut(plan) => {
                let message = json!({"role": "user", "content": format!("Implement the following plan:\n\n{plan}")});
                self.line("user", &beat.start, json!({"message": message, "planContent": plan}));
            }
            Event::Recap(text) => self.line("system", &beat.start, json!({"subtype": "away_summary", "content": text})),
            Event::Note(arguments) => {
                let note = Note::from_arguments(arguments).ok_or("a note needs a kind and a title")?;
                let text = json!({"id": note.id}).to_string();
                let reply = success(&text, json!([{"type": "text", "text": text}]));
                self.call(beat, "mcp__session-insight__record_note", (*arguments).clone(), reply);
            }
            Event::Subagent { id, beats } => {
                let [Beat { event: Event::Request(brief), .. }, .., Beat { event: Event::Message { text, .. }, .. }] =
                    beats[..]
                else {
                    return Err("a subagent starts with its brief and ends with its reply".into());
                };
                let reply = success(text, json!({"status": "completed", "agentId": id}));
                self.call(beat, "Agent", json!({"subagent_type": "Explore", "prompt": brief}), reply);
            }
        }
        Ok(())
    }

    fn call(&mut self, beat: &Beat, tool: &str, input: Value, reply: Option<Reply>) {
        let id = format!("toolu_{}", self.next_serial());
        self.assistant(beat, json!({"type": "tool_use", "id": id, "name": tool, "input": input}), false);
        if let Some((is_error, text, detail)) = reply {
            let block = json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error});
            self.line(
                "user",
                &beat.end,
                json!({"message": {"role": "user", "content": [block]}, "toolUseResult": detail}),
            );
        }
    }

    fn assistant(&mut self, beat: &Beat, block: Value, ends_turn: bool) {
        let message = json!({
            "id": format!("msg_{}", self.next_serial()), "role": "assistant", "model": MODEL, "content": [block],
            "stop_reason": if ends_turn { "end_turn" } else { "tool_use" },
            "usage": {
                "input_tokens": 6, "cache_creation_input_tokens": beat.usage.input,
                "cache_read_input_tokens": beat.usage.cached, "output_tokens": beat.usage.output,
            },
        });
        self.line("assistant", &beat.start, json!({"message": message}));
    }

    fn line(&mut self, kind: &str, at: &ZonedDateTime, mut line: Value) {
        line["type"] = json!(kind);
        line["uuid"] = json!(format!("{:.8}-0000-4000-8000-{:012}", self.owner(), self.lines.len()));
        line["parentUuid"] = json!(self.lines.last().map(|last| &last["uuid"]));
        line["timestamp"] = json!(utc(at));
        line["sessionId"] = json!(self.session.id);
        line["cwd"] = json!(self.session.folder);
        line["gitBranch"] = json!(self.branch);
        line["version"] = json!(VERSION);
        line["isSidechain"] = json!(self.subagent.is_some());
        if let Some(id) = self.subagent {
            line["agentId"] = json!(id);
        }
        self.lines.push(line);
    }

    fn owner(&self) -> &str {
        self.subagent.unwrap_or(self.session.id)
    }

    /// Unique across files: sessions that share ids are taken for copies.
    fn next_serial(&self) -> String {
        format!("{:.8}{:04}", self.owner(), self.lines.len())
    }
}
