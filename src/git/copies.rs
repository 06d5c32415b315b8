//! A rebase or a cherry-pick copies a commit, and another branch may keep the original. It is one piece of work.

use super::Commit;

/// An import can give thousands of commits one date.
const MAX_PEERS: usize = 64;

/// Keeps the newest copy of each commit. They must come newest first, by the time of authoring and then of committing.
pub(super) fn fold(commits: Vec<Commit>) -> Vec<Commit> {
    let mut kept: Vec<Commit> = Vec::with_capacity(commits.len());
    for commit in commits {
        let mut peers = kept.iter_mut().rev().take_while(|peer| peer.authored == commit.authored).take(MAX_PEERS);
        // A script can make several commits in one second, but a copy is made later than its original.
        let is_copy = |peer: &&mut Commit| {
            peer.committed > commit.committed && peer.subject == commit.subject && peer.email == commit.email
        };
        match peers.find(is_copy) {
            Some(copy) => copy.copies.push(commit.hash),
            None => kept.push(commit),
        }
    }
    kept
}
