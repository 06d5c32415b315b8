//! OpenCode as our client.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::OpenCode;
use crate::kit::files;
use crate::{Client, Installation, Launch, Variables};

impl Client for OpenCode {
    fn resume_command(&self) -> &'static str {
        "opencode --session"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("opencode")
    }

    fn setup(&self, launch: &Launch) -> String {
        let command: Value = [launch.program.as_str()].into_iter().chain(launch.arguments()).collect();
        let settings = json!({"mcp": {"session-insight": {"type": "local", "command": command}}});
        let folder = launch.config_home.as_deref().unwrap_or(Path::new("~/.config")).display();
        format!("# Merge this into {folder}/opencode/opencode.json:\n{settings:#}\n")
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        let folder = variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from).join("opencode");
        let is_registered = ["config.json", "opencode.json", "opencode.jsonc"]
            .iter()
            .any(|name| files::registers_us(&folder.join(name)));
        Installation { is_registered, ..Installation::default() }
    }
}
