//! Kilo CLI: a fork of OpenCode 1.x, with the same rows in folders of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::opencode::Edition;
use crate::{Client, Installation, Launch, Provider, Scan, Transcript, Variables};

static EDITION: Edition = Edition {
    name: "kilo",
    database_variable: "KILO_DB",
    reasoning_apart_since: [7, 2, 6],
    cost_includes_subagents: true,
};

pub struct Kilo;

impl Provider for Kilo {
    fn name(&self) -> &'static str {
        "kilo"
    }

    fn label(&self) -> &'static str {
        "Kilo CLI"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        EDITION.roots(home, variables)
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        EDITION.discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/share/kilo/plans/", "/share/kilo/tool-output/", "/.kilo/plans/"]
    }
}

impl Client for Kilo {
    fn resume_command(&self) -> &'static str {
        "kilo --session"
    }

    fn is_client(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("kilo")
    }

    fn setup(&self, launch: &Launch) -> String {
        EDITION.setup(launch)
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        EDITION.installation(home, variables)
    }
}
