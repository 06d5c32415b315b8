//! What git shows to have happened since a session ended.

use jiff::{SignedDuration, Timestamp};

use super::delivery::Delivery;
use super::destination::{Destination, Trail};
use super::followers::{self, Later};
use crate::answer::handoff;
use crate::extract::Work;
use crate::extract::stage::Stage;
use crate::extract::steps::Step;
use crate::git::{self, BRANCH_LIFETIME, Commit, Repository};
use crate::history::Project;
use crate::query::Context;
use crate::query::open_items::{self, Sequel};

const MAX_LISTED_COMMITS: usize = 5;
/// How many later commits are opened to see whether they touch the session's files.
const MAX_COMMITS_OPENED: usize = 100;
/// Git keeps whole seconds, so a commit can seem older than the command that made it.
const ROUNDING: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default)]
pub struct Aftermath {
    pub commit_count: usize,
    /// The first that touch the session's files, or bear the message of the command that it ended on. Oldest first.
    pub commits: Vec<Commit>,
    /// The first that go on from it. Oldest first.
    pub followed_by: Vec<handoff::Commit>,
    pub destination: Destination,
    /// The last commit that the session's commands made, or that the person made meanwhile.
    last_commit_during: Option<Timestamp>,
    /// A remote has every local commit.
    is_all_pushed: bool,
}

impl Aftermath {
    pub fn of(context: &Context, project: &Project, work: &Work, delivery: &Delivery) -> Self {
        let read = |repository: &Repository| Self::read(repository, project, work, delivery);
        let mut aftermath = context.ask_git(project, read).unwrap_or_default();
        aftermath.last_commit_during = aftermath.last_commit_during.max(open_items::last_own_commit(work));
        aftermath
    }

    pub fn sequel(&self) -> Sequel {
        let last_commit = self.commits.last().map(|commit| commit.authored + ROUNDING).max(self.last_commit_during);
        Sequel { last_commit, moved_on: self.destination.merged }
    }

    pub fn is_merged_after(&self, work: &Work) -> bool {
        self.destination.merged > work.activity.bounds().map(|(_, ended)| ended)
    }

    pub fn has_gone_on(&self, work: &Work) -> bool {
        self.is_merged_after(work) || !self.followed_by.is_empty() || !self.commits.is_empty()
    }

    /// Whether a step is a push that has been made since.
    pub fn has_pushed(&self, step: &Step) -> bool {
        self.is_all_pushed && is_push(step)
    }

    pub fn own_line(&self, commit: &Commit) -> handoff::Commit {
        handoff::Commit { pull_request: self.destination.pull_request_of(commit), ..self.line(commit) }
    }

    pub fn line(&self, commit: &Commit) -> handoff::Commit {
        handoff::Commit::new(self.destination.hash_of(commit), &commit.subject)
    }

    /// Newest first.
    pub fn listed(&self) -> Vec<handoff::Commit> {
        self.commits.iter().rev().map(|commit| self.line(commit)).collect()
    }

    fn read(repository: &Repository, project: &Project, work: &Work, delivery: &Delivery) -> Result<Self, String> {
        let Some((began, ended)) = work.activity.bounds() else { return Ok(Self::default()) };
        let touched: Vec<(Timestamp, &str)> =
            work.steps.iter().filter_map(|step| Some((step.at, project.in_repository(&step.touch()?.path)))).collect();
        // What a review found may have been mended before the session's last request.
        let last_work = touched.last().map(|(at, _)| *at).or(work.closings.last().map(|reply| reply.at));
        let since = last_work.map_or(ended, |at| ended.min(at)) - ROUNDING;
        let mut later = repository.commits(Some(since), None)?;
        later.reverse();
        let last_command = work.steps.iter().rev().find_map(|step| step.run()).map_or("", |run| &run.command);
        let is_related = |commit: &&Commit| {
            let files =
                if touched.is_empty() { Vec::new() } else { repository.files(&commit.hash).unwrap_or_default() };
            let is_its_own = last_command.contains("commit") && last_command.contains(&commit.subject);
            is_its_own || touched.iter().any(|(_, path)| git::is_among_files(path, &files))
        };
        let (during, after) = later.split_at(later.partition_point(|commit| commit.authored + ROUNDING < ended));
        let commits: Vec<Commit> =
            after.iter().take(MAX_COMMITS_OPENED).filter(is_related).take(MAX_LISTED_COMMITS).cloned().collect();

        let began = began.min(since);
        let first_commit = delivery.commits.first().and_then(|first| first.authored.checked_sub(BRANCH_LIFETIME).ok());
        let routes = repository.routes(Some(first_commit.map_or(began, |first| first.min(began))))?;
        let trail = Trail::new(&routes, work, delivery, commits.first());
        let route_ahead = trail.route_ahead();
        let candidates = if touched.is_empty() { &later[..] } else { after };
        let later = Later {
            commits: &candidates[..candidates.len().min(MAX_COMMITS_OPENED)],
            identity: repository.identity(),
            is_on_its_branch: &|commit| route_ahead.is_some_and(|route| trail.is_on(route, commit)),
            touches_its_files: &|commit| is_related(&commit),
            is_its_branch_open: route_ahead.is_some_and(|own| own.merged.is_none()),
        };
        let follower = |commit: &Commit| {
            let route = trail.route_of(commit);
            handoff::Commit {
                pull_request: route.and_then(|route| route.pull_request),
                unmerged_branch: route.filter(|route| route.merged.is_none()).and_then(|route| route.branch.clone()),
                ..handoff::Commit::new(&commit.hash, &commit.subject)
            }
        };
        let last_during = during.iter().rev().take(MAX_COMMITS_OPENED).find(is_related);
        Ok(Self {
            followed_by: followers::of(work, delivery, ended, &later).iter().map(follower).collect(),
            destination: trail.destination(),
            is_all_pushed: routes.has_remote && work.steps.iter().any(is_push) && repository.unpushed()?.is_empty(),
            commit_count: after.len(),
            last_commit_during: last_during.map(|commit| commit.authored),
            commits,
        })
    }
}

fn is_push(step: &Step) -> bool {
    step.run().is_some_and(|run| run.stage == Some(Stage::Push))
}
