//! Finds the repository of a folder from a few stats, because every project in the history is looked up.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::working_copy::read_text;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The main checkout, or the bare folder: the same for all worktrees.
    pub root: PathBuf,
    /// The checkout that holds the folder.
    pub worktree: PathBuf,
    /// Where this checkout's HEAD and index are.
    pub(super) git_dir: PathBuf,
}

impl Location {
    /// False only if it has remotes and this is none of them. Hosts have aliases, so only owner and name are compared.
    pub fn may_be_cloned_from(&self, url: &str) -> bool {
        let ending = |url: &str| -> Vec<String> {
            let url = url.trim_matches('"').trim_end_matches('/').trim_end_matches(".git");
            url.rsplit(['/', ':']).take(2).map(str::to_lowercase).collect()
        };
        let config = read_text(&shared_git_dir(&self.git_dir).join("config")).unwrap_or_default();
        let remotes: Vec<&str> = config.lines().filter_map(|line| line.trim().strip_prefix("url = ")).collect();
        remotes.is_empty() || remotes.into_iter().any(|remote| ending(remote) == ending(url))
    }
}

/// A deleted folder belongs to the checkout around it, unless that is a dotfiles repository, which surrounds
/// every project that was ever deleted.
pub fn locate(folder: &Path) -> Option<Location> {
    // Another system's path would be looked up below our working folder.
    if !folder.is_absolute() {
        return None;
    }
    let folder = without_dots(folder);
    let location = folder.ancestors().find_map(|top| checkout_at(top).or_else(|| bare_at(top)))?;
    if is_home_or_root(&location.worktree) && !folder.exists() {
        return None;
    }
    Some(location)
}

fn checkout_at(top: &Path) -> Option<Location> {
    let git_dir = git_dir_of(top).or_else(|| forbidden_git_dir(top))?;
    let shared = shared_git_dir(&git_dir);
    let root = if shared == git_dir { top.to_owned() } else { main_checkout(shared) };
    Some(Location { root, worktree: top.to_owned(), git_dir })
}

/// The git folder that all of a repository's worktrees have in common.
pub(super) fn shared_git_dir(git_dir: &Path) -> PathBuf {
    let shared = read_text(&git_dir.join("commondir")).and_then(|target| follow(git_dir, &target));
    shared.unwrap_or_else(|| git_dir.to_owned())
}

/// A folder that may not be entered could be a repository. Taking it for one gives a warning, and not "0 commits".
fn forbidden_git_dir(top: &Path) -> Option<PathBuf> {
    let git_dir = top.join(".git");
    let error = git_dir.join("HEAD").symlink_metadata().err()?;
    (error.kind() == ErrorKind::PermissionDenied).then_some(git_dir)
}

fn bare_at(top: &Path) -> Option<Location> {
    let is_bare = has_head(top) && top.join("objects").is_dir() && top.join("refs").is_dir() && !top.ends_with(".git");
    is_bare.then(|| Location { root: main_checkout(top.to_owned()), worktree: top.to_owned(), git_dir: top.to_owned() })
}

fn git_dir_of(top: &Path) -> Option<PathBuf> {
    let entry = top.join(".git");
    if entry.metadata().ok()?.is_dir() {
        has_head(&entry).then_some(entry)
    } else {
        follow(top, read_text(&entry)?.strip_prefix("gitdir:")?)
    }
}

/// The checkout that owns a git folder: its parent, or for a submodule the one that `core.worktree` names.
fn main_checkout(git_dir: PathBuf) -> PathBuf {
    if let Some(parent) = git_dir.parent()
        && git_dir_of(parent).as_ref() == Some(&git_dir)
    {
        return parent.to_owned();
    }
    let config = read_text(&git_dir.join("config")).unwrap_or_default();
    match config.lines().find_map(|line| line.trim().strip_prefix("worktree = ")) {
        Some(target) => without_dots(&git_dir.join(target.trim_matches('"'))),
        None => git_dir,
    }
}

/// Resolves a pointer to a git folder. Symbolic links are resolved only if `..` leads astray without that.
fn follow(base: &Path, target: &str) -> Option<PathBuf> {
    let joined = base.join(target.trim());
    let plain = without_dots(&joined);
    if has_head(&plain) {
        return Some(plain);
    }
    joined.canonicalize().ok().filter(|path| has_head(path))
}

fn has_head(git_dir: &Path) -> bool {
    git_dir.join("HEAD").symlink_metadata().is_ok()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

fn is_home_or_root(folder: &Path) -> bool {
    let names: Vec<_> = folder.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    match names[..] {
        [] => true,
        [name] if name.as_os_str() == "root" => true,
        [homes, _] if homes.as_os_str() == "home" || homes.as_os_str() == "Users" => true,
        _ => std::env::home_dir().is_some_and(|home| home == folder),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn homes_and_the_root_are_recognised() {
        for folder in ["/", "/root", "/home/dev", "/Users/dev"] {
            assert!(is_home_or_root(Path::new(folder)), "{folder}");
        }
        for folder in ["/srv", "/srv/shop", "/home/dev/shop"] {
            assert!(!is_home_or_root(Path::new(folder)), "{folder}");
        }
    }
}
