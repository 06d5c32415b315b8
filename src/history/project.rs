//! From the folder that a session recorded to its project: a repository, with its worktrees folded in.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use providers::paths;

use crate::git::{self, Location};

/// Where agents and people keep worktrees inside a repository. It still tells after the repository is gone.
const WORKTREE_FOLDERS: &[&str] = &["/.claude/worktrees/", "/.worktrees/"];

/// Paths here are normalized.
pub struct Project {
    /// The session's folder.
    pub path: String,
    /// The checkout that holds it; without a repository, the folder.
    pub checkout: String,
    /// The main checkout, which is the same for all of a repository's folders and worktrees.
    pub root: String,
    pub name: String,
    pub location: Option<Location>,
}

#[derive(Default)]
pub struct Projects(Mutex<HashMap<String, Arc<Project>>>);

impl Projects {
    pub fn at(&self, folder: &str) -> Arc<Project> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(project) = known().get(folder) {
            return project.clone();
        }
        let project = Arc::new(Project::locate(folder));
        known().entry(folder.to_owned()).or_insert(project).clone()
    }
}

impl Project {
    fn locate(folder: &str) -> Self {
        let path = paths::normalize(folder);
        // A path from another system is not looked for here, and a network share is never contacted.
        let is_local = Path::new(folder).is_absolute() && !path.starts_with("//");
        let location = if is_local { git::locate(Path::new(folder)) } else { None };
        let normalized = |path: &Path| paths::normalize(&path.to_string_lossy());
        let (checkout, root) = match (split_worktree(&path), &location) {
            (Some((root, worktree)), None) => (worktree.to_owned(), root.to_owned()),
            (None, None) => (path.clone(), path.clone()),
            // A worktree that was removed is found as a folder of the main checkout.
            (Some((_, worktree)), Some(location)) if !Path::new(worktree).exists() => {
                (worktree.to_owned(), normalized(&location.root))
            }
            (_, Some(location)) => (normalized(&location.worktree), normalized(&location.root)),
        };
        let name = paths::name(root.trim_end_matches("/.bare")).trim_end_matches(".git");
        Self {
            name: if name.is_empty() { "(unknown)".into() } else { name.to_owned() },
            path,
            checkout,
            root,
            location,
        }
    }

    /// False without a repository, and for a worktree that has been removed.
    pub fn is_checked_out(&self) -> bool {
        self.location.is_some() && Path::new(&self.checkout).join(".git").exists()
    }

    /// The path relative to the session's folder if it is inside, else as it is.
    pub fn in_folder<'p>(&self, path: &'p str) -> &'p str {
        paths::below(&self.path, path).filter(|rest| !rest.is_empty()).unwrap_or(path)
    }

    /// The path relative to the repository if it is in one of its checkouts, else as it is.
    pub fn in_repository<'p>(&self, path: &'p str) -> &'p str {
        let worktree = split_worktree(path).filter(|(root, _)| *root == self.root).map(|(_, worktree)| worktree);
        let mut checkouts = worktree.into_iter().chain([&*self.checkout, &self.root]);
        checkouts.find_map(|checkout| paths::below(checkout, path)).filter(|rest| !rest.is_empty()).unwrap_or(path)
    }
}

/// The repository and the worktree, for a path in a worktree that is kept inside its repository.
fn split_worktree(path: &str) -> Option<(&str, &str)> {
    let (root, rest) = WORKTREE_FOLDERS.iter().find_map(|folder| path.split_once(folder))?;
    let inside = rest.find('/').map_or(0, |start| rest.len() - start);
    Some((root, &path[..path.len() - inside]))
}
