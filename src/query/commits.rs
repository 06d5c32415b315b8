//! Ties commits to sessions: on evidence, never by time alone.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Needle, Wanted, Window};

use super::Context;
use crate::answer::trace::Evidence;
use crate::extract::commits::Claim;
use crate::extract::steps::{Diffs, Step};
use crate::git::{Commit, Repository};
use crate::history::{Filter, Project, Session};

/// A commit is made after its command starts, and perhaps after hooks or tests in the same line.
pub const MAX_DELAY: SignedDuration = SignedDuration::from_mins(15);
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(60);
const SHORT_HASH_CHARS: usize = 7;
/// One of these is in every command that makes a commit.
const COMMITTING_WORDS: [&str; 5] = ["commit", "merge", "cherry-pick", "revert", "rebase"];

/// A command of a session that says it made a commit.
pub struct Witness {
    pub session: Session,
    pub at: Timestamp,
    project: Arc<Project>,
    claim: Claim,
}

#[derive(Default)]
pub struct Witnesses(Vec<Witness>);

impl Witnesses {
    pub fn of(session: &Session, project: &Arc<Project>, steps: &[Step]) -> Self {
        let mut witnesses = Vec::new();
        for step in steps {
            for claim in step.run().map_or(&[][..], |run| &run.commits) {
                witnesses.push(Witness {
                    session: session.clone(),
                    at: step.at,
                    project: project.clone(),
                    claim: claim.clone(),
                });
            }
        }
        Self(witnesses)
    }

    /// Reads only the commands that could have made a commit in the window.
    pub fn find(context: &Context, window: Window) -> Self {
        let history = context.history();
        let window = window.widened(MAX_DELAY);
        let needle = Needle::any_of(COMMITTING_WORDS);
        let focus = Focus { window, only: Some(Wanted { requests: false, calls: Some(&needle) }), ..Focus::default() };
        let witnesses = |session: &Session| {
            let work = context.family_work(session, &focus, Diffs::None);
            Some(Self::of(session, &history.project_of(session), &work.steps))
        };
        history.map(history.select(&Filter { project: None, window }), witnesses).into_iter().collect()
    }

    /// By the hash of each commit of a repository that a session made.
    pub fn attribute<'c>(&self, commits: &'c [Commit], root: &str) -> HashMap<&'c str, (&Witness, Evidence)> {
        let by_start: HashMap<&str, &Commit> =
            commits.iter().filter_map(|commit| Some((commit.hash.get(..SHORT_HASH_CHARS)?, commit))).collect();
        let mut made = HashMap::new();
        let mut unproven = Vec::new();
        for witness in &self.0 {
            let hash = witness.claim.hash.as_deref().unwrap_or("");
            let commit = hash.get(..SHORT_HASH_CHARS).and_then(|start| by_start.get(start));
            if let Some(commit) = commit.filter(|commit| commit.hash.starts_with(hash)) {
                made.entry(commit.hash.as_str()).or_insert((witness, Evidence::Hash));
            } else if witness.project.root == root {
                unproven.push(witness);
            }
        }
        // An amended or rebased commit has a new hash, but keeps its message and author date. One command made one commit.
        for witness in unproven {
            let delay = |commit: &Commit| {
                let delays = [commit.authored, commit.committed].map(|at| at.duration_since(witness.at));
                delays
                    .into_iter()
                    .filter(|delay| (-CLOCK_SLACK..=MAX_DELAY).contains(delay))
                    .map(SignedDuration::abs)
                    .min()
            };
            let is_free = |commit: &&Commit| {
                witness.claim.subject.as_ref() == Some(&commit.subject) && !made.contains_key(&*commit.hash)
            };
            if let Some((_, commit)) = commits
                .iter()
                .filter(is_free)
                .filter_map(|commit| Some((delay(commit)?, commit)))
                .min_by_key(|(delay, _)| *delay)
            {
                made.insert(commit.hash.as_str(), (witness, Evidence::Message));
            }
        }
        made
    }
}

impl FromIterator<Witnesses> for Witnesses {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all: Vec<Witness> = parts.into_iter().flat_map(|part| part.0).collect();
        all.sort_by(|a, b| (a.at, &a.session.id).cmp(&(b.at, &b.session.id)));
        Self(all)
    }
}

impl Context<'_> {
    /// Asks a project's repository something. A project without one gives `None`; a failure is a warning too.
    pub fn ask_git<T>(&self, project: &Project, question: impl FnOnce(&Repository) -> Result<T, String>) -> Option<T> {
        let answer = Repository::open(project.location.as_ref()?).and_then(|repository| question(&repository));
        answer.map_err(|cause| self.history().scan.unreadable(Path::new(&project.root), format!("git: {cause}"))).ok()
    }
}

/// `author` is part of a name or address; `*` is anyone.
pub fn is_by(commit: &Commit, author: &str) -> bool {
    let author = author.trim().to_lowercase();
    author == "*" || format!("{} <{}>", commit.author, commit.email).to_lowercase().contains(&author)
}
