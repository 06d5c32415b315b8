//! OpenCode: a tree of JSON files up to 1.1, then SQLite tables, and other tables in 2.x. One folder can hold all three.

mod client;
mod record;
mod rows;
mod store;
mod tools;
mod translate;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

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

    fn own_folders(&self) -> &'static [&'static str] {
        &["/share/opencode/plans/", "/share/opencode/tool-output/", "/.opencode/plans/", "/.opencode/plan/"]
    }
}
