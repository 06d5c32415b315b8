//! What git shows to have happened since a session ended.

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;

use super::delivery::Delivery;
use super::followers::{self, Later};
use super::headline::opened;
use crate::answer::handoff::{self, OtherPullRequest};
use crate::extract::Work;
use crate::extract::stage::Stage;
use crate::extract::steps::{Run, Step};
use crate::git::{BRANCH_LIFETIME, Commit, Repository, Route, Routes};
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
    pub followed_by: Vec<Commit>,
    /// Of the branch or the pull request that the session ended on.
    pub merged: Option<Timestamp>,
    /// Where its work is.
    pub branch: Option<String>,
    pub pull_request: Option<u32>,
    pub pull_request_title: Option<String>,
    pub made_most_of_the_pull_request: bool,
    /// By hash, the pull request that brought each of the session's own commits.
    own_pull_requests: FxHashMap<String, u32>,
    /// By number, the titles of those pull requests.
    pub own_titles: FxHashMap<u32, String>,
    /// By hash, the copy that stands for each of them.
    merged_copies: FxHashMap<String, String>,
    /// The last branch that has a commit of the session, and of which git shows no merge.
    pub unmerged_branch: Option<String>,
    /// Or on no branch.
    pub ended_on_a_trunk: bool,
    pub other_pull_requests: Vec<OtherPullRequest>,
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
        Sequel { last_commit, moved_on: self.merged }
    }

    pub fn is_merged_after(&self, work: &Work) -> bool {
        self.merged > work.activity.bounds().map(|(_, ended)| ended)
    }

    /// Whether a step is a push that has been made since.
    pub fn has_pushed(&self, step: &Step) -> bool {
        self.is_all_pushed && is_push(step)
    }

    /// For one of the session's own commits.
    pub fn pull_request_of(&self, commit: &Commit) -> Option<u32> {
        self.own_pull_requests.get(&commit.hash).copied()
    }

    pub fn own_line(&self, commit: &Commit) -> handoff::Commit {
        handoff::Commit { pull_request: self.pull_request_of(commit), ..self.line(commit) }
    }

    pub fn line(&self, commit: &Commit) -> handoff::Commit {
        let hash = self.merged_copies.get(&commit.hash).unwrap_or(&commit.hash).clone();
        handoff::Commit {
            hash,
            message: commit.subject.clone(),
            pull_request: None,
            description: None,
            quotes: Vec::new(),
        }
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
            is_its_own || touched.iter().any(|(_, path)| files.binary_search_by(|file| file.as_str().cmp(path)).is_ok())
        };
        let (during, after) = later.split_at(later.partition_point(|commit| commit.authored + ROUNDING < ended));
        let commits: Vec<Commit> =
            after.iter().take(MAX_COMMITS_OPENED).filter(is_related).take(MAX_LISTED_COMMITS).cloned().collect();

        let began = began.min(since);
        let first_commit = delivery.commits.first().and_then(|first| first.authored.checked_sub(BRANCH_LIFETIME).ok());
        let routes = repository.routes(Some(first_commit.map_or(began, |first| first.min(began))))?;
        let branch = work.landmarks.branch_at(ended).filter(|branch| !routes.is_trunk(branch));
        let told = work.landmarks.own_pull_requests().rfind(|told| work.landmarks.branch_at(told.at) == branch);
        let number = told.and_then(|told| told.number);
        let routed =
            delivery.commits.iter().filter_map(|commit| Some((&commit.hash, route_from(&routes, branch, commit)?)));
        let own_routes: FxHashMap<&String, &Route> = routed.collect();
        let route_of = |commit: &Commit| own_routes.get(&commit.hash).copied();
        // Its work may lie unmerged on another branch than the one that it ended on.
        let last_route = delivery.commits.last().and_then(route_of);
        let elsewhere = last_route.filter(|route| route.merged.is_none() && route.branch.as_deref() != branch);
        let is_left_out_of = |squash: &Route| {
            let stayed_behind = delivery.commits.last().filter(|_| last_route.is_some_and(|own| own.merged.is_none()));
            stayed_behind.is_some_and(|commit| squash.lists_others_than(commit))
        };
        let by_branch = || {
            // What was edited after the merge is not in it.
            let last_edit = touched.last().map(|(at, _)| *at);
            let mut merged = routes.all.iter().filter(|route| route.merged > last_edit && !is_left_out_of(route));
            merged.find(|route| branch.is_some() && route.branch.as_deref() == branch && elsewhere.is_none())
        };
        // The session may have gone to another branch after its work was done.
        let by_commit = delivery.last_commit().and_then(route_of);
        let by_commit = by_commit.filter(|route| route.merged.is_some() && route.pull_request.is_some());
        let by_squash = || {
            let (at, claim) = work.steps.iter().rev().find_map(|step| Some((step.at, step.run()?.commits.last()?)))?;
            let is_on_that_branch = work.landmarks.branch_at(at) == branch;
            Some(&routes.all[routes.squash_of(claim.subject.as_ref()?, at).filter(|_| is_on_that_branch)?])
        };
        // A squash of one commit bears the pull request's title, and has that commit's message for its own.
        let by_message = || {
            let squash = commits.first().filter(|first| first.is_squash() && delivery.commits.is_empty())?;
            let opening = squash.merge_body.lines().next().filter(|opening| !opening.is_empty())?;
            let gave_it = |run: &Run| !run.commits.is_empty() && run.command.contains(opening);
            routes.route_of(squash).filter(|_| work.steps.iter().filter_map(Step::run).any(gave_it))
        };
        let by_number = number.and_then(|number| routes.numbered(number));
        let by_opening = by_number.filter(|_| told.is_some_and(|told| told.is_opened));
        let route = by_opening.or(by_commit).or(by_number).or_else(by_branch).or_else(by_squash).or_else(by_message);
        // A branch that was squashed may still be in the clone.
        let is_squashed = |name: &str| Some(name) == branch && route.is_some_and(|route| route.merged.is_some());
        let open_routes = delivery.commits.iter().filter_map(route_of).filter(|route| route.merged.is_none());
        let mut unmerged = open_routes.filter_map(|route| route.branch.clone());
        let tried_to_push = work.steps.iter().any(is_push);
        let brought_by = |commit: &Commit| Some((commit.hash.clone(), route_of(commit)?.pull_request?));
        let merged_copy = |commit: &Commit| (commit.hash.clone(), routes.merged_copy(commit).to_owned());
        let is_on_its_route = |commit: &&Commit| is_same(route, route_of(commit));
        let own_count = delivery.commits.iter().filter(is_on_its_route).count();
        let pull_request = route.and_then(|route| route.pull_request).or(number);
        let others = opened(work).filter_map(|told| told.number).filter(|other| Some(*other) != pull_request);
        let open_branch = || {
            routes.all.iter().find(|open| branch.is_some() && open.merged.is_none() && open.branch.as_deref() == branch)
        };
        let its_route = route.or(last_route).or_else(open_branch);
        let candidates = if touched.is_empty() { &later[..] } else { after };
        let later = Later {
            commits: &candidates[..candidates.len().min(MAX_COMMITS_OPENED)],
            identity: repository.identity(),
            is_on_its_branch: &|commit| is_same(its_route, route_from(&routes, branch, commit)),
            touches_its_files: &|commit| is_related(&commit),
            is_its_branch_open: its_route.is_some_and(|own| own.merged.is_none()),
        };
        Ok(Self {
            followed_by: followers::of(work, delivery, ended, &later),
            other_pull_requests: others
                .map(|number| OtherPullRequest { number, merged: routes.numbered(number).is_some() })
                .collect(),
            ended_on_a_trunk: branch.is_none(),
            made_most_of_the_pull_request: route
                .is_some_and(|route| route.commit_count > 0 && own_count * 2 > route.commit_count),
            own_pull_requests: delivery.commits.iter().filter_map(brought_by).collect(),
            own_titles: own_routes.values().filter_map(|route| route.pull_request.zip(route.title.clone())).collect(),
            merged_copies: delivery.commits.iter().map(merged_copy).collect(),
            unmerged_branch: unmerged.rfind(|name| !is_squashed(name)),
            is_all_pushed: routes.has_remote && tried_to_push && repository.unpushed()?.is_empty(),
            commit_count: after.len(),
            commits,
            branch: route.or(elsewhere).and_then(|route| route.branch.clone()),
            merged: route.and_then(|route| route.merged),
            pull_request,
            pull_request_title: route.and_then(|route| route.title.clone()).or_else(|| told?.title.clone()),
            last_commit_during: during
                .iter()
                .rev()
                .take(MAX_COMMITS_OPENED)
                .find(is_related)
                .map(|commit| commit.authored),
        })
    }
}

/// Of two open branches that have a commit, the session's own.
fn route_from<'r>(routes: &'r Routes, branch: Option<&str>, commit: &Commit) -> Option<&'r Route> {
    let place = branch.and_then(|branch| routes.also_on(commit, branch)).or(routes.of(commit))?;
    Some(&routes.all[place])
}

fn is_same(first: Option<&Route>, second: Option<&Route>) -> bool {
    first.zip(second).is_some_and(|(first, second)| std::ptr::eq(first, second))
}

fn is_push(step: &Step) -> bool {
    step.run().is_some_and(|run| run.stage == Some(Stage::Push))
}
