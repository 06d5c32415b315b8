//! What a worktree's path says of its repository. That is all there is once the worktree has been removed.

use std::path::Path;

/// Where agents and people keep worktrees inside a repository.
const INSIDE: &[&str] = &["/.claude/worktrees/", "/.worktrees/", "/.conductor/", "/.trees/"];
/// Endings of a folder of worktrees that has its repository's name. They count only if the repository is there beside it.
const BESIDE: &[&str] = &[".worktrees/", "-worktrees/", "__worktrees/"];
/// Where apps keep the worktrees of all repositories, two levels deep, and which level is the repository's name.
const APART: &[(&str, usize)] = &[
    ("codex/worktrees/", 1),
    ("/conductor/workspaces/", 0),
    ("/.cursor/worktrees/", 0),
    ("/.claude-worktrees/", 0),
    ("/.superset/worktrees/", 0),
    ("/.windsurf/worktrees/", 0),
    ("/copilot-worktrees/", 0),
];

pub struct Worktree<'p> {
    pub checkout: &'p str,
    pub repository: Repository<'p>,
}

pub enum Repository<'p> {
    At(&'p str),
    /// Only the name is known, and the folder in which an app keeps worktrees.
    Named {
        name: &'p str,
        store: &'p str,
    },
}

/// The worktree that holds a normalized path.
pub fn holding(path: &str) -> Option<Worktree<'_>> {
    if !path.contains("trees/") && !path.contains("conductor/") {
        return None;
    }
    let down_to = |rest: &str, levels: usize| {
        let inside = rest.splitn(levels + 1, '/').nth(levels).map_or(0, |inside| inside.len() + 1);
        &path[..path.len() - inside]
    };
    for (folder, level) in APART {
        if let Some((_, rest)) = path.split_once(folder)
            && rest.contains('/')
        {
            let store = &path[..path.len() - rest.len() - 1];
            let repository = Repository::Named { name: rest.split('/').nth(*level)?, store };
            return Some(Worktree { checkout: down_to(rest, 2), repository });
        }
    }
    let beside = || BESIDE.iter().find_map(|ending| path.split_once(ending)).filter(|(root, _)| is_repository(root));
    let (root, rest) = INSIDE.iter().find_map(|folder| path.split_once(folder)).or_else(beside)?;
    Some(Worktree { checkout: down_to(rest, 1), repository: Repository::At(root) })
}

/// The repositories of which a folder could be a worktree by its name, as `shop-hotfix` could be of `shop`. Each comes
/// with that worktree.
pub fn namesakes(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.rmatch_indices(['-', '_', '.']).filter(move |(end, _)| !path[..*end].ends_with('/')).map(move |(end, _)| {
        let checkout_end = path[end..].find('/').map_or(path.len(), |rest| end + rest);
        (&path[..end], &path[..checkout_end])
    })
}

pub fn is_repository(folder: &str) -> bool {
    !folder.starts_with("//") && Path::new(folder).is_absolute() && Path::new(folder).join(".git").exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worktree_always_holds_the_path_that_it_was_found_for() {
        let names = [".codex", "worktrees", "conductor", "workspaces", ".claude", ".worktrees", "a-b", "é.x", "-"];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let path: String =
                (0..random.usize(1..8)).flat_map(|_| ["/", names[random.usize(..names.len())]]).collect();
            let checkouts = holding(&path).map(|worktree| worktree.checkout).into_iter();
            for checkout in checkouts.chain(namesakes(&path).map(|(_, checkout)| checkout)) {
                assert!(providers::paths::below(checkout, &path).is_some(), "{checkout} for {path}");
            }
        }
    }
}
