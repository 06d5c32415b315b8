//! OpenCode: a tree of JSON files up to 1.1, then SQLite tables, and other tables in 2.x. One folder can hold all three.

mod client;
mod edition;
mod record;
mod rows;
mod store;
mod tools;
mod translate;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

pub use edition::Edition;

static EDITION: Edition = Edition {
    name: "opencode",
    database_variable: "OPENCODE_DB",
    reasoning_apart_since: [1, 4, 0],
    cost_includes_subagents: false,
};

pub struct OpenCode;

impl Provider for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn label(&self) -> &'static str {
        "OpenCode"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        EDITION.roots(home, variables)
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        EDITION.discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/share/opencode/plans/", "/share/opencode/tool-output/", "/.opencode/plans/", "/.opencode/plan/"]
    }
}
