//! Codex: one "rollout" file for each thread, under `sessions/YYYY/MM/DD/` or `archived_sessions/`.

mod calls;
mod client;
mod copies;
mod head;
mod output;
mod questions;
mod record;
mod script;
mod store;
mod tools;
mod translate;
mod typed;
mod usage;
mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, TypedRequest, Variables, Window, kit};

pub struct Codex;

impl Provider for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn label(&self) -> &'static str {
        "Codex"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        vec![variables("CODEX_HOME").map_or_else(|| home.join(".codex"), PathBuf::from)]
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn typed_requests(&self, roots: &[PathBuf], window: Window, scan: &Scan) -> Vec<TypedRequest> {
        kit::typed::read(roots, window, scan, typed::parse)
    }

    fn former_folders(&self, roots: &[PathBuf], scan: &Scan) -> HashMap<String, String> {
        typed::folders(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.codex/sessions/", "/.codex/memories/", "/.codex/tmp/", "/.codex/log/"]
    }
}
