//! Cursor: transcripts under `projects/SLUG/agent-transcripts/`, which hold no results, and the editor's database.

mod client;
mod editor;
mod project;
mod record;
mod store;
mod tools;
mod translate;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::kit::files;
use crate::{Provider, Scan, Transcript, Variables};

pub struct Cursor;

impl Provider for Cursor {
    fn name(&self) -> &'static str {
        "cursor"
    }

    fn label(&self) -> &'static str {
        "Cursor"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        let data = variables("CURSOR_DATA_DIR").map_or_else(|| home.join(".cursor"), PathBuf::from);
        let databases = files::application_folders(home, variables).map(|folder| folder.join(editor::DATABASE));
        [data].into_iter().chain(databases.into_iter().filter(|path| path.is_file())).collect()
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.cursor/projects/", "/.cursor/plans/", "/.cursor/skills-cursor/"]
    }
}
