//! Codex as our client.

use std::path::{Path, PathBuf};

use super::Codex;
use crate::kit::{files, hooks};
use crate::{Client, Hooks, Installation, Launch, Variables};

impl Client for Codex {
    fn resume_command(&self) -> &'static str {
        "codex resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("codex")
    }

    fn caller_pointers(&self) -> &'static [&'static str] {
        &["/threadId", "/x-codex-turn-metadata/session_id"]
    }

    fn setup(&self, launch: &Launch) -> String {
        // A JSON string or list of strings is also a TOML one.
        let arguments: serde_json::Value = launch.arguments().into();
        format!(
            "# Add this to ~/.codex/config.toml:\n[mcp_servers.session-insight]\ncommand = {}\nargs = {arguments}\n\n\
             # For hints at session start and after a failed command, merge this into ~/.codex/hooks.json.\n\
             # Codex runs new hooks only after you have trusted them.\n{}\n",
            serde_json::Value::from(launch.program.as_str()),
            hooks::settings(launch, "codex", &["PostToolUse"])
        )
    }

    fn installation(&self, _: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let has_hooks = |root: &PathBuf| files::holds(&root.join("hooks.json"), &["session-insight", "hook codex"]);
        Installation {
            is_registered: roots.iter().any(|root| files::registers_us(&root.join("config.toml"))),
            has_hooks: Some(roots.iter().any(has_hooks)),
            advice: Vec::new(),
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&hooks::CommonHooks)
    }
}
