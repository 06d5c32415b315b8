//! A piece of work: a pull request, a branch, or sessions that belong together.

use serde::{Deserialize, Serialize};

use super::Cost;
use crate::extract::spend::Spend;

/// A budget may drop all but the title, the state, `lastAt`, the counts and the pull request's number.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Piece {
    pub title: String,
    pub state: PieceState,
    /// The name of another repository, not on this machine, in which the project's sessions did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<PullRequest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub issues: Vec<String>,
    pub first_at: String,
    pub last_at: String,
    pub active_minutes: u64,
    #[serde(flatten)]
    pub cost: Cost,
    /// What `cost` is made of.
    #[serde(skip)]
    pub spend: Spend,
    /// Of the sessions' edits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// What its commits in the window did, where the title does not say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub next: Vec<String>,
    /// What holds it up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<String>,
    pub session_count: usize,
    pub commit_count: usize,
    pub session_ids: Vec<String>,
    pub commits: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub automated: bool,
    /// Nothing in it says what it was, or it only tidies up: a note counts it, and gives it no line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub minor: bool,
    /// The person only merged it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_others: bool,
    /// Someone else began it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub helped: bool,
    /// It was not merged, and other work took its place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaced: bool,
    /// Nothing names it, so its title only lists files or quotes a request.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unnamed: bool,
    /// Nothing is changed yet, but a plan was made, or its branch got its first commit later.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub planned: bool,
    /// It is not merged, and more than a touch was changed after its last commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub goes_on: bool,
    /// All that its pull request changed, if that is one file of settings which its title does not name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_file: Option<String>,
    /// For a document: the start and the end of each active stretch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Vec<String>>,
}

/// At the end of the window.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceState {
    Merged,
    Committed,
    InProgress,
    Blocked,
    #[default]
    Explored,
}

#[derive(Serialize, Deserialize)]
pub struct PullRequest {
    pub number: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A session opened it in the window.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opened: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Lines {
    pub added: u32,
    pub removed: u32,
}

impl Piece {
    /// Whether the person did it, and neither a program nor someone else.
    pub fn is_own(&self) -> bool {
        !self.automated && !self.by_others
    }

    pub fn is_merged_pull_request(&self) -> bool {
        self.state == PieceState::Merged && self.pull_request.is_some() && !self.by_others && !self.helped
    }
}
