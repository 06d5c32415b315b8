//! Gemini CLI: a file for each session under `tmp/PROJECT/chats/`, first one JSON document and later JSON Lines.

mod client;
mod project;
mod record;
pub mod shell;
mod store;
mod translate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, Variables};

pub struct Gemini;

impl Provider for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn label(&self) -> &'static str {
        "Gemini CLI"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let home = variables("GEMINI_CLI_HOME").map_or_else(|| home.to_owned(), PathBuf::from);
        let mut roots = vec![home.join(".gemini")];
        // Where it writes from inside the macOS sandbox.
        let sandboxed = home.join(".cache").join(".gemini");
        if sandboxed.is_dir() {
            roots.push(sandboxed);
        }
        roots
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.gemini/tmp/"]
    }
}
