//! `get_handoff`.

use serde::{Deserialize, Serialize};

use super::{Error, OpenItem, SessionId, SessionInfo, Tests};
use crate::extract::changes::Net;
use crate::extract::ending::Status;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    pub session: WithStatus,
    /// What its main work was, which may not be what it began with.
    pub title: String,
    /// What that work is, in the words of its pull request, its commit or the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why its plan was made, in the plan's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// A commit followed its last edit, none of its files is uncommitted now, and most were not lost on the way.
    pub committed: bool,
    /// It is committed or merged, and the session came to an end with nothing left to do and no test failing.
    pub finished: bool,
    pub goal: String,
    pub last_request: String,
    /// The pull requests that it opened, or else what it committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered: Option<String>,
    /// Those that it made or that hold its edits, oldest first.
    pub commits: Vec<Commit>,
    /// How many a renderer has left out.
    #[serde(skip)]
    pub more_commits: usize,
    /// What its commands committed, where git has only its other commits: a rebase reworded or dropped it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_commits: Vec<String>,
    /// What its commands committed in other repositories.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits_elsewhere: Vec<CommitElsewhere>,
    /// Where it has no commit of its own, the one that took its edits in with other work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub committed_in: Option<Commit>,
    /// Where it has commits of its own, another that took its last edit or one of its files in with other work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest_committed_in: Option<Commit>,
    /// The files that it edited after its last commit, if no commit was found to hold those edits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited_after_commit: Vec<String>,
    /// It made no commit, and its lines are neither in a commit of the next days nor in the checkout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changes_not_found: bool,
    /// Not in JSON: it has a `course`, and neither edited a file nor ran a command that may have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_only_talked: bool,
    /// The files in which it resolved a merge conflict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resolved_conflicts: Vec<String>,
    /// Not in JSON: no command went on with the merge or the rebase after the last of those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_open_merge: bool,
    /// Its last push failed, and a remote has the commits now.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pushed_since: bool,
    /// The agent's account of its last change, if that was large, unless that is what it left off with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// Of work that is under way: the main turns since its last commit, oldest first. JSON leaves the last to `left_off`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub course: Vec<Exchange>,
    pub left_off: String,
    /// Not in JSON: what `left_off` says that `course` does not.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stop: String,
    /// A renderer has moved it here from `left_off`, as the session ended on it with no question.
    #[serde(skip)]
    pub last_reply: String,
    pub next_steps: Vec<String>,
    /// Not in JSON: those of them that only quote the request or the question that `course` ends on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps_in_the_course: Vec<String>,
    /// The tasks on the agent's list that it finished, where others are still open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks_done: Vec<String>,
    /// The tasks on the agent's list that it never began, where `next_steps` leave them out as git has moved on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks_not_begun: Vec<String>,
    /// What the agent listed as deferred or still open, after its last change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_for_later: Vec<String>,
    /// Those that it filed in a tracker, each with its number or key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filed_issues: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    pub decisions: Vec<String>,
    pub dead_ends: Vec<String>,
    /// Not in JSON: those of both that were noted, or were the person's choice, and not picked from the agent's talk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deliberate: Vec<String>,
    pub preferences: Vec<String>,
    pub open_errors: Vec<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    pub files: Vec<File>,
    /// How many a renderer has left out.
    #[serde(skip)]
    pub more_files: usize,
    /// Those are all committed, and some that it names are not.
    #[serde(skip)]
    pub are_more_files_committed: bool,
    /// The first few that touch its files, its own last one included.
    pub commits_since: Vec<Commit>,
    /// The first few later commits that go on from it, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub followed_by: Vec<Commit>,
    /// Of all the project's later commits.
    pub commits_since_count: usize,
    /// By which its last commit was merged, or else that of the branch that it ended on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request_title: Option<String>,
    /// That pull request's branch, if the session was never on it: the work went in with another's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_with_branch: Option<String>,
    /// When that branch was merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_at: Option<String>,
    /// The last branch that has a commit of its own, and of which the clone shows no merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmerged_branch: Option<String>,
    /// Not in JSON: it ended on a branch that work is merged into, or on none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ended_on_a_trunk: bool,
    /// Those that it opened besides `pull_request`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_pull_requests: Vec<OtherPullRequest>,
    /// The session that took over its plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continued_in: Option<String>,
    pub earlier: Vec<Earlier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    pub resume_command: String,
    /// A renderer has cut it to one screen.
    #[serde(skip)]
    pub is_short: bool,
}

impl Handoff {
    pub fn has_delivered(&self) -> bool {
        !self.commits.is_empty() || self.delivered.is_some()
    }
}

/// There is no session to carry on.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NoHandoff {
    pub earlier: Vec<Earlier>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WithStatus {
    #[serde(flatten)]
    pub info: SessionInfo,
    pub status: Status,
}

/// A session of the same project before the one that is handed over.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Earlier {
    #[serde(flatten)]
    pub id: SessionId,
    pub title: String,
    pub ended_at: String,
    pub status: Status,
    pub open_items: Vec<OpenItem>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub path: String,
    pub change: Net,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<ChangeState>,
    /// The session's work was committed without it: it was a note or a scratch file, or its edit was taken back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub left_out: bool,
    /// Not in JSON: how many lines the session changed, if git has the file on any branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_lines: Option<u64>,
}

impl File {
    pub fn is_uncommitted(&self) -> bool {
        self.state == Some(ChangeState::Uncommitted)
    }
}

/// What has become of a change, in the order of what needs attention.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeState {
    Uncommitted,
    Missing,
    Committed,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Commit {
    pub hash: String,
    pub message: String,
    /// For one of the session's own or one that follows it, the pull request that merged it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<u32>,
    /// For one that follows the session, its branch, if the clone shows no merge of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmerged_branch: Option<String>,
    /// Not in JSON: the opening of its message, or a line for each item of its list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// For one of the session's own whose message is only a subject, the most telling of what it added in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quotes: Vec<Quote>,
}

impl Commit {
    pub fn new(hash: &str, message: &str) -> Self {
        Self { hash: hash.to_owned(), message: message.to_owned(), ..Self::default() }
    }
}

/// One turn, shortened.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    /// Absent for a plan or a mere "yes".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    pub reply: String,
    /// The turn has not ended, and `reply` lists what the agent last said as it worked.
    #[serde(default, rename = "unfinished", skip_serializing_if = "std::ops::Not::not")]
    pub is_unfinished: bool,
    /// Of such a turn, the names of the files that it has changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
}

/// A comment in the code, or the opening of a document.
#[derive(Clone, Serialize, Deserialize)]
pub struct Quote {
    pub path: String,
    pub text: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct CommitElsewhere {
    /// The name of its folder.
    pub repository: String,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct OtherPullRequest {
    pub number: u32,
    /// As far as the clone shows.
    pub merged: bool,
}
