//! Writes an OpenCode or Kilo CLI session into the tables of 1.x or 2.x.

use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::writer::delegate_to_own_methods;
use super::{Agent, Clock, Home, MORNING, Writer, with};

/// Sessions with an even number are in the tables of 2.x.
pub const AGENT: Agent = Agent {
    name: "opencode",
    id,
    begin: |home, number, folder| {
        let generation = if number % 2 == 0 { Generation::Second } else { Generation::First };
        Box::new(OpenCode::open(home, "opencode", &id(number), folder, generation))
    },
    credential_files: &[".local/share/opencode/auth.json", ".local/share/opencode/mcp-auth.json"],
    hooks: None,
};

pub const KILO: Agent = Agent {
    name: "kilo",
    id: kilo_id,
    begin: |home, number, folder| Box::new(OpenCode::kilo(home, &kilo_id(number), folder)),
    credential_files: &[".local/share/kilo/auth.json"],
    hooks: None,
};

fn kilo_id(number: u32) -> String {
    format!("ses_kilo{number}")
}

fn id(number: u32) -> String {
    format!("ses_open{number}")
}

#[derive(Clone, Copy, PartialEq)]
enum Generation {
    First,
    Second,
}

const FIRST_TABLES: &str = "
    CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, title, version, revert, time_created);
    CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data);
    CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data);
    CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
    CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id);";
const SECOND_TABLES: &str = "
    CREATE TABLE IF NOT EXISTS session_v2 (id TEXT PRIMARY KEY, parent_id, directory, title, version, revert, time_created, fork_session_id);
    CREATE TABLE IF NOT EXISTS session_message (id TEXT PRIMARY KEY, session_id TEXT, type, seq, time_created INTEGER, data);";

/// While it lives, the database is open and its newest rows are in the write-ahead log, as when OpenCode runs.
pub struct OpenCode {
    pub id: String,
    pub path: PathBuf,
    pub database: Connection,
    pub clock: Clock,
    is_second_generation: bool,
    count: i64,
}

impl OpenCode {
    pub fn new(home: &Home, id: &str, folder: &str) -> Self {
        Self::open(home, "opencode", id, folder, Generation::First)
    }

    pub fn second_generation(home: &Home, id: &str, folder: &str) -> Self {
        Self::open(home, "opencode", id, folder, Generation::Second)
    }

    pub fn kilo(home: &Home, id: &str, folder: &str) -> Self {
        let mut session = Self::open(home, "kilo", id, folder, Generation::First);
        session.set("version", "7.7.9");
        session
    }

    fn open(home: &Home, program: &str, id: &str, folder: &str, generation: Generation) -> Self {
        let is_second_generation = generation == Generation::Second;
        let path = home.path.join(format!(".local/share/{program}/{program}.db"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let database = Connection::open(&path).unwrap();
        let clock = Clock::at(MORNING);
        let (tables, table) =
            if is_second_generation { (SECOND_TABLES, "session_v2") } else { (FIRST_TABLES, "session") };
        database.execute_batch(&format!("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {tables}")).unwrap();
        let insert = format!(
            "INSERT INTO {table} (id, directory, title, version, time_created) VALUES (?, ?, 'New session - now', '1.19.0', ?)"
        );
        database.execute(&insert, (id, folder, clock.0.as_millisecond())).unwrap();
        Self { id: id.into(), path, database, clock, is_second_generation, count: 0 }
    }

    /// Sets a column of the session's row.
    pub fn set(&mut self, column: &str, value: impl rusqlite::ToSql) -> &mut Self {
        let table = if self.is_second_generation { "session_v2" } else { "session" };
        self.database.execute(&format!("UPDATE {table} SET {column} = ? WHERE id = ?"), (value, &self.id)).unwrap();
        self
    }

    /// Before the first message, this also moves the session's start.
    pub fn at(&mut self, time: &str) -> &mut Self {
        self.clock = Clock::at(time);
        if self.count == 0 { self.set("time_created", self.clock.0.as_millisecond()) } else { self }
    }

    /// Its id is `msg_SESSION_NUMBER`, counting from 0001.
    pub fn message(&mut self, role: &str, data: Value, parts: &[Value]) -> &mut Self {
        self.count += 1;
        let id = format!("msg_{}_{:04}", self.id, self.count);
        let at = self.clock.tick().as_millisecond();
        let data = with(json!({"role": role, "time": {"created": at}}), data);
        let writing = self.database.transaction().unwrap();
        if self.is_second_generation {
            let data = with(data, json!({"content": parts, "text": parts.first().map(|part| &part["text"])}));
            writing
                .execute(
                    "INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?)",
                    (&id, &self.id, role, self.count, at, data.to_string()),
                )
                .unwrap();
        } else {
            writing.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (&id, &self.id, at, data.to_string())).unwrap();
            for (number, part) in parts.iter().enumerate() {
                writing
                    .execute(
                        "INSERT INTO part VALUES (?, ?, ?, ?)",
                        (format!("prt_{id}_{number:02}"), &id, &self.id, part.to_string()),
                    )
                    .unwrap();
            }
        }
        writing.commit().unwrap();
        self
    }

    pub fn ask(&mut self, text: &str) -> &mut Self {
        self.message("user", Value::Null, &[json!({"type": "text", "text": text})])
    }

    /// A response costs 10 input, 200 cache-read, 30 cache-write and 4 output tokens, one of them reasoning.
    pub fn respond(&mut self, part: Value, finish: &str) -> &mut Self {
        let tokens = json!({"input": 10, "output": 3, "reasoning": 1, "cache": {"read": 200, "write": 30}});
        self.message("assistant", json!({"modelID": "open-test", "tokens": tokens, "finish": finish}), &[part])
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.respond(json!({"type": "text", "text": text}), "stop")
    }

    /// A call that completed.
    pub fn tool(&mut self, tool: &str, input: Value, output: &str, metadata: Value) -> &mut Self {
        let state = json!({"status": "completed", "input": input, "metadata": metadata});
        let part = if self.is_second_generation {
            let state = with(state, json!({"content": [{"type": "text", "text": output}]}));
            json!({"type": "tool", "name": tool, "state": state})
        } else {
            json!({"type": "tool", "tool": tool, "state": with(state, json!({"output": output}))})
        };
        self.respond(part, "tool-calls")
    }

    pub fn run(&mut self, command: &str, output: &str, code: i32) -> &mut Self {
        let tool = if self.is_second_generation { "shell" } else { "bash" };
        self.tool(tool, json!({"command": command}), output, json!({"exit": code}))
    }

    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        let key = if self.is_second_generation { "path" } else { "filePath" };
        self.tool("edit", json!({key: file, "oldString": old, "newString": new}), "Edited.", json!({}))
    }
}

impl Writer for OpenCode {
    delegate_to_own_methods!();

    fn note(&mut self, arguments: Value) {
        self.tool("session-insight_record_note", arguments, "{}", json!({}));
    }

    fn fill_other_places(&mut self, text: &str) {
        self.tool("todowrite", json!({"todos": [{"content": text, "status": "pending"}]}), "", json!({}));
        self.set("title", format!("Title {text}"));
        self.message("assistant", json!({"error": {"name": "APIError", "data": {"message": text}}}), &[]);
    }
}
