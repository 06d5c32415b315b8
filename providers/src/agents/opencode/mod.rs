//! OpenCode: a tree of JSON files up to 1.1, then SQLite tables, and other tables in 2.x. One folder can hold all three.

mod record;
mod rows;
mod store;
mod tools;
mod translate;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::kit::files;
use crate::{Installation, Launch, Provider, Scan, Transcript, Variables};

pub struct OpenCode;

impl Provider for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn label(&self) -> &'static str {
        "OpenCode"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let data = variables("XDG_DATA_HOME")
            .map_or_else(|| home.join(".local").join("share"), PathBuf::from)
            .join("opencode");
        let database = variables("OPENCODE_DB").filter(|name| name != ":memory:").map(|name| data.join(name));
        [data].into_iter().chain(database).collect()
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn resume_command(&self) -> &'static str {
        "opencode --session"
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/share/opencode/plans/", "/share/opencode/tool-output/", "/.opencode/plans/", "/.opencode/plan/"]
    }

    fn setup(&self, launch: &Launch) -> String {
        let command: Value =
            [&launch.program].into_iter().chain(&launch.flags).map(String::as_str).chain(["serve"]).collect();
        let settings = json!({"mcp": {"session-insight": {"type": "local", "command": command}}});
        format!("# Merge this into ~/.config/opencode/opencode.json:\n{settings:#}\n")
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        let folder = variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from).join("opencode");
        let is_registered =
            ["opencode.json", "opencode.jsonc"].iter().any(|name| files::registers_us(&folder.join(name)));
        Installation { is_registered, ..Installation::default() }
    }
}
