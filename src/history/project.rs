//! From the folder that a session recorded to its project: a repository, with its worktrees folded in.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use providers::{Order, paths};

use super::History;
use super::worktrees::{self, Repository, Worktree};
use crate::git::{self, Location};
use crate::parallel;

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
pub struct Projects {
    by_folder: Mutex<HashMap<String, Arc<Project>>>,
    /// One for each root of the whole history, each located on its own, in order. Few folders need these.
    roots: OnceLock<Vec<Project>>,
}

impl Projects {
    pub fn at(&self, folder: &str, history: &History) -> Arc<Project> {
        let known = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(project) = known().get(folder) {
            return project.clone();
        }
        let mut project = Project::locate(folder);
        if project.is_known_by_name_only()
            && let Some(owner) = self.owner_of(&project, folder, history)
        {
            project.join(owner);
        }
        // Windows gives the true spelling of a folder that exists.
        let is_respelled = cfg!(windows) && project.location.is_some();
        if !is_respelled && paths::other_view(&project.root).is_some() {
            let mut roots = self.roots(history).iter().filter(|other| !other.root.starts_with("//"));
            if let Some(first) = roots.find(|other| paths::below(&other.root, &project.root) == Some("")) {
                project.join(first);
            }
        }
        known().entry(folder.to_owned()).or_insert(Arc::new(project)).clone()
    }

    /// The one project that has a removed worktree's name, and no other remote than its sessions recorded.
    fn owner_of(&self, worktree: &Project, folder: &str, history: &History) -> Option<&Project> {
        let is_namesake = |other: &&Project| other.name == worktree.name && !other.is_known_by_name_only();
        let (mut repositories, folders): (Vec<&Project>, Vec<&Project>) =
            self.roots(history).iter().filter(is_namesake).partition(|other| other.location.is_some());
        if !repositories.is_empty()
            && let Some(remote) = history.remote_at(folder)
        {
            repositories.retain(|other| other.location.as_ref().is_some_and(|found| found.may_be_cloned_from(&remote)));
        }
        match (&repositories[..], &folders[..]) {
            ([only], _) | ([], [only]) => Some(only),
            _ => None,
        }
    }

    fn roots(&self, history: &History) -> &[Project] {
        if let Some(roots) = self.roots.get() {
            return roots;
        }
        // Worked out before the cell is locked: a thread that waits on rayon may steal work that needs the cell.
        let mut all = parallel::map(&history.folders(), |folder| Project::locate(folder));
        all.order_by(|a, b| (&a.root, a.location.is_none(), &a.path).cmp(&(&b.root, b.location.is_none(), &b.path)));
        all.dedup_by(|a, b| a.root == b.root);
        self.roots.get_or_init(|| all)
    }
}

impl Project {
    /// As far as the folder itself tells.
    fn locate(folder: &str) -> Self {
        let path = paths::normalize(folder);
        let mut location = repository_at(folder).or_else(|| {
            let other_view = paths::other_view(&path).filter(|other| is_local(other) && Path::new(other).exists())?;
            repository_at(&other_view)
        });
        let mut checkout = location.as_ref().map_or_else(|| path.clone(), |found| text_of(&found.worktree));
        let mut root = path.clone();
        let is_removed = |worktree: &str| location.is_none() || !Path::new(worktree).exists();
        if let Some(worktree) = worktrees::holding(&path).filter(|worktree| is_removed(worktree.checkout)) {
            checkout = worktree.checkout.to_owned();
            (root, location) = match worktree.repository {
                Repository::At(root) => (root.to_owned(), repository_at(root)),
                Repository::Named { name, store } => (format!("{store}/{name}"), None),
            };
        } else if location.is_none()
            && let Some((repository, worktree)) = registered_worktree(&path)
        {
            checkout = worktree.to_owned();
            location = Some(repository);
        }
        if let Some(location) = &location {
            root = text_of(&location.root);
            // One repository can be reached through several links. A mapped drive would resolve to its share.
            let resolved = location.root.canonicalize().map(|resolved| text_of(&resolved));
            root = resolved.ok().filter(|resolved| is_local(resolved)).unwrap_or(root);
        }
        let name = paths::name(root.trim_end_matches("/.bare")).trim_end_matches(".git");
        let name = if name.is_empty() { "(unknown)" } else { name };
        Self { name: name.to_owned(), path, checkout, root, location }
    }

    fn is_known_by_name_only(&self) -> bool {
        self.location.is_none()
            && matches!(worktrees::holding(&self.path), Some(Worktree { repository: Repository::Named { .. }, .. }))
    }

    fn join(&mut self, other: &Self) {
        self.root.clone_from(&other.root);
        self.name.clone_from(&other.name);
        self.location = self.location.take().or_else(|| other.location.clone());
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
        let is_own = |worktree: &Worktree| match worktree.repository {
            Repository::At(root) => root == self.root,
            Repository::Named { name, .. } => name == self.name,
        };
        let worktree = worktrees::holding(path).filter(is_own).map(|worktree| worktree.checkout);
        let mut checkouts = worktree.into_iter().chain([&*self.checkout, &self.root]);
        checkouts.find_map(|checkout| paths::below(checkout, path)).filter(|rest| !rest.is_empty()).unwrap_or(path)
    }
}

/// A path from another system is not looked for here, and a network share is never contacted.
fn is_local(path: &str) -> bool {
    Path::new(path).is_absolute() && !path.starts_with("//") && !paths::normalize(path).starts_with("//")
}

fn repository_at(folder: &str) -> Option<Location> {
    if is_local(folder) { git::locate(Path::new(folder)) } else { None }
}

/// A worktree that was deleted by hand is still listed in its repository, which is looked for beside it.
fn registered_worktree(path: &str) -> Option<(Location, &str)> {
    if !is_local(path) || Path::new(path).exists() {
        return None;
    }
    worktrees::namesakes(path).find_map(|(repository, worktree)| {
        let entry = Path::new(repository).join(".git/worktrees").join(paths::name(worktree));
        if entry.is_dir() { Some((repository_at(repository)?, worktree)) } else { None }
    })
}

fn text_of(path: &Path) -> String {
    paths::normalize(&path.to_string_lossy())
}
