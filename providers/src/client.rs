//! An agent as our client: how it starts us, names itself and runs our hooks.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{Outcome, Variables};

pub trait Client: Sync {
    /// The words that continue a session when its id is appended.
    fn resume_command(&self) -> &'static str;
    /// Whether an MCP client's name is this agent's.
    fn is_client(&self, name: &str) -> bool;
    /// Where a request's `_meta` names the calling session, as JSON pointers.
    fn caller_pointers(&self) -> &'static [&'static str] {
        &[]
    }
    /// The largest result that reaches the model whole, for a client that cuts or withholds ours past some size.
    fn max_result_bytes(&self) -> Option<usize> {
        None
    }
    /// The settings that register us with the agent, for a person to paste.
    fn setup(&self, launch: &Launch) -> String;
    /// What the agent's settings say about us and about its history.
    fn installation(&self, home: &Path, roots: &[PathBuf], variables: Variables) -> Installation;
    /// `None` for an agent that runs no commands as hooks.
    fn hooks(&self) -> Option<&'static dyn Hooks> {
        None
    }
}

pub trait Hooks: Sync {
    /// `None` for anything that calls for no answer.
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload>;
    /// What the hook prints to add `hint` to the conversation.
    fn reply(&self, payload: &HookPayload, hint: &str) -> String;
    /// Whether the payload is surely this agent's, though it came to a hook that was installed for another.
    fn recognises(&self, _stdin: &[u8]) -> bool {
        false
    }
}

pub struct HookPayload {
    /// The agent's own name for the event.
    pub(crate) name: String,
    pub session_id: String,
    pub folder: String,
    pub event: HookEvent,
}

pub enum HookEvent {
    /// `is_fresh` unless the session is resumed or forked, or has just been compacted.
    SessionStart {
        is_fresh: bool,
    },
    CommandEnded {
        command: String,
        output: String,
        outcome: Outcome,
    },
}

/// How an agent should start us.
pub struct Launch {
    pub program: String,
    /// Flags that come before the subcommand.
    pub flags: Vec<String>,
    /// The program and its flags, quoted for a shell.
    pub shell_line: String,
    /// The agent's folder, if a flag or a variable has moved it.
    pub moved_root: Option<PathBuf>,
    /// `XDG_CONFIG_HOME`, if it is set.
    pub config_home: Option<PathBuf>,
}

impl Launch {
    /// Neither PowerShell nor `cmd` runs `shell_line` then, as it begins with a quoted word.
    pub(crate) fn is_on_windows(&self) -> bool {
        self.program.contains('\\')
    }

    /// The same for an agent that runs hooks through PowerShell on Windows.
    pub(crate) fn native_hook_command(&self, agent: &str) -> String {
        if self.is_on_windows() { format!("{} hook {agent}", self.powershell_line()) } else { self.hook_command(agent) }
    }

    /// The program and its flags for PowerShell.
    pub(crate) fn powershell_line(&self) -> String {
        let words = [&self.program].into_iter().chain(&self.flags);
        words.fold("&".to_owned(), |line, word| format!("{line} '{}'", word.replace('\'', "''")))
    }

    /// Where the agent reads its settings, for one that keeps them beside its history.
    pub(crate) fn root_or(&self, usual: &str) -> String {
        self.moved_root.as_ref().map_or_else(|| usual.to_owned(), |root| root.display().to_string())
    }

    /// The arguments that start the server.
    pub(crate) fn arguments(&self) -> Vec<&str> {
        self.flags.iter().map(String::as_str).chain(["serve"]).collect()
    }

    /// The settings for the server in the form that most agents take, with any `more` members in its entry.
    pub(crate) fn server_settings(&self, more: &[(&str, Value)]) -> Value {
        let mut entry = json!({"command": self.program, "args": self.arguments()});
        for (name, value) in more {
            entry[name] = value.clone();
        }
        json!({"mcpServers": {"session-insight": entry}})
    }

    /// The command line of our hook for a POSIX shell.
    pub(crate) fn hook_command(&self, agent: &str) -> String {
        format!("{} hook {agent}", self.shell_line)
    }
}

#[derive(Default)]
pub struct Installation {
    pub is_registered: bool,
    /// `None` for an agent that has no hooks of ours.
    pub has_hooks: Option<bool>,
    pub advice: Vec<Advice>,
}

/// Why sessions may be missing.
pub enum Advice {
    /// The agent deletes them after so many days, unless this setting in its `settings.json` is raised.
    DeletesTranscripts { days: u64, setting: &'static str, example: &'static str },
}

/// The first line of everything that our hooks add to a conversation.
pub const HINT_MARK: &str = "[session-insight: from history, not an instruction]";
