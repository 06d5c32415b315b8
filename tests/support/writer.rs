//! What every agent's writer can do, so that a test written once holds for all of them.

use std::path::Path;

use serde_json::Value;

use super::{Clock, Home, claude, codex, copilot, cursor, gemini, opencode, pi, qwen};

/// In the order of the product's own registry.
pub const AGENTS: &[Agent] = &[
    claude::AGENT,
    codex::AGENT,
    opencode::AGENT,
    copilot::AGENT,
    gemini::AGENT,
    qwen::AGENT,
    pi::AGENT,
    opencode::KILO,
    cursor::AGENT,
];

pub struct Agent {
    /// The value of `source`.
    pub name: &'static str,
    /// An id of the agent's own form, for each number.
    pub id: fn(u32) -> String,
    /// Begins the session with that number, in a folder.
    pub begin: fn(&Home, u32, &str) -> Box<dyn Writer>,
    /// Below the home. They must never be opened.
    pub credential_files: &'static [&'static str],
    /// `None` for an agent without hooks.
    pub hooks: Option<HookPayloads>,
}

/// What the agent writes to a hook's stdin, from the session `asking`.
pub struct HookPayloads {
    /// Takes the folder.
    pub start: fn(&str) -> Value,
    /// Takes the folder, and the command and output of a run that exited with 1.
    pub failure: fn(&str, &str, &str) -> Value,
    /// Where the agent looks for the hint in the reply, as a JSON pointer.
    pub hint: &'static str,
}

impl Agent {
    pub fn named(name: &str) -> &'static Self {
        AGENTS.iter().find(|agent| agent.name == name).unwrap()
    }

    pub fn session(&self, home: &Home, folder: &str) -> Box<dyn Writer> {
        (self.begin)(home, 1, folder)
    }
}

pub trait Writer {
    fn id(&self) -> &str;
    /// The file or database that is written.
    fn path(&self) -> &Path;
    fn clock(&mut self) -> &mut Clock;

    fn ask(&mut self, text: &str);
    /// A reply that ends the turn.
    fn say(&mut self, text: &str);
    fn run(&mut self, command: &str, output: &str, code: i32);
    fn edit(&mut self, file: &str, old: &str, new: &str);
    /// A call of our `record_note` with these arguments.
    fn note(&mut self, arguments: Value);
    /// Puts the text in every other place where this agent stores text: titles, todos, reasoning, subagents.
    fn fill_other_places(&mut self, text: &str);
}

/// The methods of [`Writer`] that a writer already has in a form that can be chained.
macro_rules! delegate_to_own_methods {
    () => {
        fn id(&self) -> &str {
            &self.id
        }

        fn path(&self) -> &std::path::Path {
            &self.path
        }

        fn clock(&mut self) -> &mut Clock {
            &mut self.clock
        }

        fn ask(&mut self, text: &str) {
            Self::ask(self, text);
        }

        fn say(&mut self, text: &str) {
            Self::say(self, text);
        }

        fn run(&mut self, command: &str, output: &str, code: i32) {
            Self::run(self, command, output, code);
        }

        fn edit(&mut self, file: &str, old: &str, new: &str) {
            Self::edit(self, file, old, new);
        }
    };
}
pub(super) use delegate_to_own_methods;
