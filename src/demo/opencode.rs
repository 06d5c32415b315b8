//! Writes a session as OpenCode 1.x does: rows of JSON in SQLite, one message for each response.

use std::fs;
use std::path::Path;

use jiff::ZonedDateTime;
use rusqlite::{Connection, params};
use serde_json::{Value, json};

use super::Outcome;
use super::session::{Beat, Event, Session};

const VERSION: &str = "1.19.5";
const PROVIDER: &str = "deepseek";
const MODEL: &str = "deepseek-chat";
/// The file lives for one command, so nothing waits for the disk.
const SCHEMA: &str = "
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = MEMORY;
    CREATE TABLE IF NOT EXISTS session (
        id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, version TEXT,
        time_created INTEGER, time_updated INTEGER);
    CREATE TABLE IF NOT EXISTS message (
        id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
    CREATE TABLE IF NOT EXISTS part (
        id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);";

pub fn write(home: &Path, session: &Session) -> Outcome {
    let folder = home.join(".local").join("share").join("opencode");
    fs::create_dir_all(&folder)?;
    let mut database = Connection::open(folder.join("opencode.db"))?;
    database.execute_batch(SCHEMA)?;
    let rows = database.transaction()?;
    let created = millis(&session.start);
    let updated = millis(session.beats.last().map_or(&session.start, |last| &last.end));
    rows.execute(
        "INSERT INTO session VALUES (?, NULL, ?, ?, ?, ?, ?)",
        params![session.id, session.folder.to_string_lossy(), session.title, VERSION, created, updated],
    )?;
    let mut request_id = String::new();
    for (position, beat) in session.beats.iter().enumerate() {
        let serial = format!("{}{position:03}", session.id.trim_start_matches("ses_"));
        let message_id = format!("msg_{serial}");
        let start = millis(&beat.start);
        let end = millis(&beat.end);
        let message = if let Event::Request(_) = beat.event {
            request_id.clone_from(&message_id);
            json!({"role": "user", "time": {"created": start}, "model": {"providerID": PROVIDER, "modelID": MODEL}})
        } else {
            response(session, beat, &request_id)
        };
        let part =
            part(beat, &serial).ok_or_else(|| format!("{} has a step that the OpenCode writer lacks", session.id))?;
        rows.execute(
            "INSERT INTO message VALUES (?, ?, ?, ?, ?)",
            params![message_id, session.id, start, end, message.to_string()],
        )?;
        rows.execute(
            "INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)",
            params![format!("prt_{serial}"), message_id, session.id, start, end, part.to_string()],
        )?;
    }
    Ok(rows.commit()?)
}

fn response(session: &Session, beat: &Beat, request_id: &str) -> Value {
    let usage = &beat.usage;
    let mut message = json!({
        "role": "assistant", "parentID": request_id, "providerID": PROVIDER, "modelID": MODEL,
        "path": {"cwd": session.folder, "root": session.folder}, "time": {"created": millis(&beat.start)},
        "tokens": {
            "total": usage.input + usage.cached + usage.output, "input": usage.input, "output": usage.output,
            "reasoning": 0, "cache": {"read": usage.cached, "write": 0},
        },
    });
    let finish = match beat.event {
        Event::Command { result: None, .. } => return message,
        Event::Message { ends_turn: true, .. } => "stop",
        _ => "tool-calls",
    };
    message["finish"] = json!(finish);
    message["time"]["completed"] = json!(millis(&beat.end));
    message
}

fn part(beat: &Beat, serial: &str) -> Option<Value> {
    let start = millis(&beat.start);
    let completed = |input: Value, output: &str, metadata: Value| {
        let time = json!({"start": start, "end": millis(&beat.end)});
        json!({"status": "completed", "input": input, "output": output, "metadata": metadata, "time": time})
    };
    let (tool, state) = match &beat.event {
        Event::Request(text) | Event::Message { text, .. } => return Some(json!({"type": "text", "text": text})),
        Event::Read { path, content } => ("read", completed(json!({"filePath": path}), content, json!({}))),
        Event::Write { path, content } => {
            let input = json!({"filePath": path, "content": content});
            ("write", completed(input, "Wrote file successfully.", json!({"filepath": path, "exists": false})))
        }
        Event::Edit { path, old, new, applied: Some(applied) } => {
            let input = json!({"filePath": path, "oldString": old, "newString": new});
            ("edit", completed(input, "Edit applied successfully.", json!({"diff": applied.unified_diff()})))
        }
        Event::Command { line, result: Some((code, output)) } => {
            ("bash", completed(json!({"command": line}), output, json!({"exit": code, "output": output})))
        }
        Event::Command { line, result: None } => {
            ("bash", json!({"status": "running", "input": {"command": line}, "time": {"start": start}}))
        }
        _ => return None,
    };
    Some(json!({"type": "tool", "tool": tool, "callID": format!("call_{serial}"), "state": state}))
}

fn millis(time: &ZonedDateTime) -> i64 {
    time.timestamp().as_millisecond()
}
