//! Which refs hold people's work.

/// Branches in which tools keep snapshots. Other tools use namespaces of their own, which `NAMESPACES` leaves out.
const CHECKPOINT_BRANCHES: &[&str] = &["entire/", "gitbutler/workspace", "gitbutler/integration", "git-annex"];

const NAMESPACES: &[(&str, TipKind)] =
    &[("refs/heads/", TipKind::Local), ("refs/remotes/", TipKind::Remote), ("refs/tags/", TipKind::Tag)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum TipKind {
    /// A branch or a detached head.
    Local,
    Remote,
    Tag,
}

/// Where a walk through history starts. A tag's `hash` may name any kind of object.
pub(super) struct Tip {
    pub hash: String,
    pub kind: TipKind,
    /// Without its remote. A remote's default branch has a second tip, which is called `HEAD`.
    pub branch: Option<String>,
}

impl Tip {
    pub fn detached(hash: String) -> Self {
        Self { hash, kind: TipKind::Local, branch: None }
    }
}

/// `None` for stashes, notes and checkpoints.
pub(super) fn tip(name: &str, hash: String) -> Option<Tip> {
    let (short, kind) = NAMESPACES.iter().find_map(|&(prefix, kind)| Some((name.strip_prefix(prefix)?, kind)))?;
    let branch = match kind {
        TipKind::Local => short,
        TipKind::Remote => short.split_once('/').map_or(short, |(_remote, branch)| branch),
        TipKind::Tag => return Some(Tip { hash, kind, branch: None }),
    };
    let is_checkpoint = |&name: &&str| if name.ends_with('/') { branch.starts_with(name) } else { branch == name };
    (!CHECKPOINT_BRANCHES.iter().any(is_checkpoint)).then(|| Tip { hash, kind, branch: Some(branch.to_owned()) })
}

/// Refuses options, ranges, searches and paths.
pub(super) fn names_one_commit(revision: &str) -> bool {
    (1..=1024).contains(&revision.len())
        && !revision.starts_with(['-', '^'])
        && !revision.contains("..")
        && !revision.contains(|c: char| c.is_control() || " :{".contains(c))
}
