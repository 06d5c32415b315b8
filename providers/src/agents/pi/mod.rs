//! pi: one JSON Lines file for each session, under `sessions/--PATH--/`. Its entries form a tree, in the order of time.

mod client;
mod record;
mod store;
mod translate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

pub struct Pi;

fn settings_folder(home: &Path, variables: Variables) -> PathBuf {
    variables("PI_CODING_AGENT_DIR").map_or_else(|| home.join(".pi").join("agent"), PathBuf::from)
}

impl Provider for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn label(&self) -> &'static str {
        "pi"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let moved = variables("PI_CODING_AGENT_SESSION_DIR").map(PathBuf::from);
        vec![moved.unwrap_or_else(|| settings_folder(home, variables).join("sessions"))]
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.pi/agent/sessions/"]
    }
}
