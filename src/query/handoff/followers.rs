//! The later commits that go on from a session. They are not its own: they only tell its reader where to look next.

use jiff::{SignedDuration, Timestamp};

use super::delivery::{Delivery, claimed};
use crate::extract::Work;
use crate::extract::prose::request;
use crate::git::{Commit, Identity};
use crate::query::edit_evidence::MAX_WAIT;

const MAX_LISTED: usize = 5;
/// What a command changed leaves no lines to look for, and the person may have committed it within this time.
const SOON: SignedDuration = SignedDuration::from_mins(30);

/// What git says of the later commits.
pub struct Later<'l> {
    /// Oldest first.
    pub commits: &'l [Commit],
    pub identity: Identity,
    pub is_on_its_branch: &'l dyn Fn(&Commit) -> bool,
    pub touches_its_files: &'l dyn Fn(&Commit) -> bool,
    pub is_its_branch_open: bool,
}

/// Oldest first.
pub fn of(work: &Work, delivery: &Delivery, ended: Timestamp, later: &Later) -> Vec<Commit> {
    let has_committed = !delivery.commits.is_empty() || !claimed(work).is_empty();
    let is_a_review =
        work.requests.iter().map(|asked| &asked.text).chain(&work.brief).any(|asked| request::asks_for_a_review(asked));
    let is_a_plan = work.has_changes() && work.has_only_markdown();
    // Whoever carries on needs to know how far the branch has come, and what became of a review or a plan.
    let does_any_count = if has_committed { later.is_its_branch_open } else { is_a_review || is_a_plan };
    let goes_on =
        |commit: &Commit| (later.is_on_its_branch)(commit) && (does_any_count || (later.touches_its_files)(commit));
    let may_hold_its_work = |commit: &Commit| {
        !has_committed
            && delivery.swept_into.is_none()
            && commit.authored.duration_since(ended) <= SOON
            && later.identity.owns(commit)
            && (later.touches_its_files)(commit)
    };
    let is_new = |commit: &&Commit| {
        let is_its_own = delivery.commits.iter().chain(&delivery.swept_into).any(|own| own.hash == commit.hash);
        !is_its_own && !commit.is_merge() && !commit.is_squash()
    };
    let in_reach = later.commits.iter().take_while(|commit| commit.authored.duration_since(ended) <= MAX_WAIT);
    in_reach
        .filter(is_new)
        .filter(|commit| goes_on(commit) || may_hold_its_work(commit))
        .take(MAX_LISTED)
        .cloned()
        .collect()
}
