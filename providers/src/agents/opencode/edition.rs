//! What tells OpenCode from a fork that stores the same rows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::store;
use crate::kit::files;
use crate::{Installation, Launch, Scan, Transcript, Variables};

pub struct Edition {
    /// Of its folders, its database and its settings.
    pub name: &'static str,
    pub database_variable: &'static str,
    /// From this version on, `output` leaves out reasoning. Only rows that have no `total` need it.
    pub reasoning_apart_since: [u32; 3],
    /// A message's cost includes that of the subagents that it ran.
    pub cost_includes_subagents: bool,
}

impl Edition {
    pub fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let shared = variables("XDG_DATA_HOME").map_or_else(|| home.join(".local").join("share"), PathBuf::from);
        let data = shared.join(self.name);
        let database = variables(self.database_variable).filter(|name| name != ":memory:").map(|name| data.join(name));
        [data].into_iter().chain(database).collect()
    }

    pub fn discover(&'static self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(self, roots, scan)
    }

    pub fn setup(&self, launch: &Launch) -> String {
        let command: Value = [launch.program.as_str()].into_iter().chain(launch.arguments()).collect();
        let settings = json!({"mcp": {"session-insight": {"type": "local", "command": command}}});
        let folder = launch.config_home.as_deref().unwrap_or(Path::new("~/.config")).display();
        format!("# Merge this into {folder}/{0}/{0}.json:\n{settings:#}\n", self.name)
    }

    pub fn installation(&self, home: &Path, variables: Variables) -> Installation {
        let folder = variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from).join(self.name);
        let mut names =
            self.file_stems().chain(["config"]).flat_map(|stem| [format!("{stem}.json"), format!("{stem}.jsonc")]);
        Installation {
            is_registered: names.any(|name| files::registers_us(&folder.join(name))),
            ..Installation::default()
        }
    }

    /// A fork also uses files with OpenCode's name, in its own folders.
    pub(super) fn file_stems(&self) -> impl Iterator<Item = &'static str> {
        [self.name, "opencode"].into_iter()
    }
}
