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
        let root = launch.root_or("~/.codex");
        let mut hook = hooks::shell_hook(launch, "codex");
        if launch.is_on_windows() {
            hook["commandWindows"] = format!("{} hook codex", launch.powershell_line()).into();
        }
        format!(
            "# Add this to {root}/config.toml:\n[mcp_servers.session-insight]\ncommand = {}\nargs = {arguments}\n\n\
             # For hints at session start and after a failed command, merge this into {root}/hooks.json.\n\
             # Codex runs new hooks only after you have trusted them.\n{}\n",
            serde_json::Value::from(launch.program.as_str()),
            hooks::settings(hook, "Bash", &["PostToolUse"])
        )
    }

    fn installation(&self, _: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let configs: Vec<PathBuf> = roots.iter().map(|root| root.join("config.toml")).collect();
        let has_plugin = configs.iter().any(|path| files::enables_our_plugin(path));
        let has_hooks = |root: &PathBuf| {
            ["hooks.json", "config.toml"].iter().any(|name| files::runs_our_hook(&root.join(name), "codex"))
        };
        Installation {
            is_registered: has_plugin || configs.iter().any(|path| files::registers_us(path)),
            has_hooks: Some(has_plugin || roots.iter().any(has_hooks)),
            advice: Vec::new(),
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&hooks::CommonHooks)
    }
}
