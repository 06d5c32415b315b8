//! Codex: one "rollout" file for each thread, under `sessions/YYYY/MM/DD/` or `archived_sessions/`.

mod calls;
mod copies;
mod head;
mod output;
mod record;
mod script;
mod store;
mod tools;
mod translate;
mod usage;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::kit::files;
use crate::{Installation, Launch, Provider, Scan, Transcript, Variables, hook};

pub struct Codex;

impl Provider for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn label(&self) -> &'static str {
        "Codex"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        vec![variables("CODEX_HOME").map_or_else(|| home.join(".codex"), PathBuf::from)]
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn resume_command(&self) -> &'static str {
        "codex resume"
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.codex/sessions/", "/.codex/memories/", "/.codex/tmp/", "/.codex/log/"]
    }

    fn setup(&self, launch: &Launch) -> String {
        // A JSON string or list of strings is also a TOML one.
        let arguments: serde_json::Value = launch.flags.iter().map(String::as_str).chain(["serve"]).collect();
        format!(
            "# Add this to ~/.codex/config.toml:\n[mcp_servers.session-insight]\ncommand = {}\nargs = {arguments}\n\n\
             # For hints at session start and after a failed command, merge this into ~/.codex/hooks.json.\n\
             # Codex runs new hooks only after you have trusted them.\n{}\n",
            serde_json::Value::from(launch.program.as_str()),
            hook::settings(launch, self.name(), &["PostToolUse"])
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
}
