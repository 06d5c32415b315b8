//! GitHub Copilot CLI: a folder for each session under `session-state/`, whose `events.jsonl` also holds its subagents.

mod calls;
mod client;
mod record;
mod store;
mod todos;
mod translate;
mod usage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

pub struct Copilot;

impl Provider for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn label(&self) -> &'static str {
        "Copilot CLI"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        vec![variables("COPILOT_HOME").map_or_else(|| home.join(".copilot"), PathBuf::from)]
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.copilot/session-state/"]
    }
}
