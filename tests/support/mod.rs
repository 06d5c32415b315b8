//! Scratch homes, writers of transcripts, and the real binary driven as its users drive it.

// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports)]

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod home;
mod opencode;
mod pi;
mod qwen;
mod repository;
mod server;
pub mod stores;
mod writer;

pub use claude::Claude;
pub use codex::Codex;
pub use copilot::Copilot;
pub use cursor::Cursor;
pub use gemini::Gemini;
pub use home::{Home, Ran};
pub use opencode::OpenCode;
pub use pi::Pi;
pub use qwen::Qwen;
pub use repository::Repository;
pub use server::Server;
pub use writer::{AGENTS, Agent, HookPayloads, Writer};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

/// When a transcript begins unless a test says otherwise.
pub const MORNING: &str = "2026-03-10T09:00:00Z";
pub const DAY: &str = "2026-03-10";

/// Each record comes ten seconds after the one before.
pub struct Clock(pub Timestamp);

impl Clock {
    pub fn at(time: &str) -> Self {
        Self(time.parse().unwrap())
    }

    pub fn tick(&mut self) -> Timestamp {
        self.0 += SignedDuration::from_secs(10);
        self.0
    }

    /// The next time, as most agents write it.
    pub fn stamp(&mut self) -> String {
        format!("{:.3}", self.tick())
    }
}

/// One field of every item in a list, as text.
pub fn column<'v>(list: &'v Value, field: &str) -> Vec<&'v str> {
    let items = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    items.iter().map(|item| item[field].as_str().unwrap_or_else(|| panic!("no {field} in {item}"))).collect()
}

fn append(path: &std::path::Path, record: &Value) {
    use std::io::Write;
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{record}\n").as_bytes()).unwrap();
}

/// `record` with the members of `more` added or replaced.
pub fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    record
}
