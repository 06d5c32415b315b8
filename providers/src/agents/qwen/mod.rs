//! Qwen Code: one JSON Lines file for each session, under `projects/SLUG/chats/`.

mod client;
mod record;
mod store;
mod translate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

pub struct Qwen;

fn settings_folder(home: &Path, variables: Variables) -> PathBuf {
    variables("QWEN_HOME").map_or_else(|| home.join(".qwen"), PathBuf::from)
}

impl Provider for Qwen {
    fn name(&self) -> &'static str {
        "qwen"
    }

    fn label(&self) -> &'static str {
        "Qwen Code"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        vec![variables("QWEN_RUNTIME_DIR").map_or_else(|| settings_folder(home, variables), PathBuf::from)]
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.qwen/projects/", "/.qwen/tmp/", "/.qwen/plans/", "/.qwen/todos/"]
    }
}
