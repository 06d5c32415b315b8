//! `--exclude`. Where it cannot be told whether a folder belongs to a hidden project, the folder is hidden.

use std::path::Path;

use globset::GlobMatcher;
use providers::paths;

use super::worktrees::{self, Repository, Worktree, is_repository};
use super::{Project, filter};
use crate::sentences::BadValue;

const GLOB_MARKS: [char; 4] = ['*', '?', '[', '{'];

pub struct Exclusion {
    /// Normalized, and absolute if it is a path.
    pattern: String,
    glob: GlobMatcher,
    /// Its last part that says more than `*`.
    last_name: Option<GlobMatcher>,
    /// For a path, its spellings.
    folders: Vec<String>,
}

impl Exclusion {
    pub fn new(pattern: &str) -> Result<Self, BadValue> {
        let folders = if paths::is_absolute(pattern) { filter::spellings(pattern) } else { Vec::new() };
        let last_name = pattern.rsplit('/').find(|part| !part.trim_matches('*').is_empty());
        let last_name = last_name.and_then(|name| filter::glob(name).ok());
        Ok(Self { pattern: pattern.to_owned(), glob: filter::glob(pattern)?, last_name, folders })
    }

    pub fn hides(&self, project: &Project) -> bool {
        self.glob.is_match(&project.name)
            || [&project.path, &project.root].iter().any(|place| self.covers(place))
            || self.hides_namesake(&project.path)
            || self.hides_repository_by_name(&project.path)
    }

    /// Whether the pattern names a folder or one above it, by path or by name, from Windows or from WSL.
    fn covers(&self, place: &str) -> bool {
        let is_named = |folder: &Path| {
            self.glob.is_match(folder)
                || self.glob.is_match(folder.join(""))
                || folder.file_name().is_some_and(|name| self.glob.is_match(name))
        };
        let other_view = paths::other_view(place);
        [place].into_iter().chain(other_view.as_deref()).any(|place| {
            self.folders.iter().any(|folder| paths::below(folder, place).is_some())
                || Path::new(place).ancestors().any(is_named)
        })
    }

    /// A folder that is gone may have been a worktree of the repository beside it.
    fn hides_namesake(&self, path: &str) -> bool {
        worktrees::namesakes(path).any(|(repository, checkout)| {
            self.covers(repository) && is_repository(repository) && !Path::new(checkout).exists()
        })
    }

    /// An app's removed worktree knows its repository only by name.
    fn hides_repository_by_name(&self, path: &str) -> bool {
        let Some(Worktree { checkout, repository: Repository::Named { name, .. } }) = worktrees::holding(path) else {
            return false;
        };
        if is_repository(checkout) {
            return false;
        }
        if self.last_name.as_ref().is_some_and(|last| last.is_match(name)) {
            return true;
        }
        let fixed: Vec<&str> = self.pattern.split('/').take_while(|part| !part.contains(GLOB_MARKS)).collect();
        let below = format!("{}/{name}", fixed.join("/"));
        self.covers(&below) && is_repository(&below)
    }
}
