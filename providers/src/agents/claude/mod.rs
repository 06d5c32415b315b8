//! Claude Code: one JSON Lines file for each session, under `projects/<slug>/`.

mod client;
mod copies;
mod cowork;
mod family;
mod head;
mod moves;
mod progress;
mod record;
mod settings;
mod store;
mod tasks;
mod titles;
mod tools;
mod trace;
mod translate;
mod typed;
mod usage;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Provider, Scan, Transcript, TypedRequest, Variables, Window, kit};

pub struct Claude;

impl Provider for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn label(&self) -> &'static str {
        "Claude Code"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let moved = variables("CLAUDE_CONFIG_DIR").map(PathBuf::from);
        // Releases around 1.0.30 kept their history here.
        let former = variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from).join("claude");
        let mut roots = match moved {
            Some(root) => vec![root],
            None if former.join("projects").is_dir() => vec![home.join(".claude"), former],
            None => vec![home.join(".claude")],
        };
        roots.extend(cowork::roots(home, variables));
        roots
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.claude/plans/", "/.claude/projects/", "/.claude/tasks/", "/.claude/todos/", "/.claude/shell-snapshots/"]
    }

    fn typed_requests(&self, roots: &[PathBuf], window: Window, scan: &Scan) -> Vec<TypedRequest> {
        kit::typed::read(roots, window, scan, typed::parse)
    }

    fn memory_files(&self, roots: &[PathBuf], repository: &str) -> Vec<PathBuf> {
        let slug = store::slug(repository);
        let usual = |root: &Path| root.join("projects").join(&slug).join("memory");
        let folders = roots.iter().map(|root| settings::memory_folder(root, repository).unwrap_or_else(|| usual(root)));
        folders.map(|folder| folder.join("MEMORY.md")).collect()
    }
}
