//! Where a session's work went: its branch, its pull request and its merge.

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use super::delivery::{Delivery, claimed};
use super::headline::opened;
use crate::answer::handoff::OtherPullRequest;
use crate::extract::Work;
use crate::extract::landmarks::PullRequest;
use crate::extract::steps::{Run, Step};
use crate::git::{Commit, Route, Routes};

#[derive(Default)]
pub struct Destination {
    pub branch: Option<String>,
    pub pull_request: Option<u32>,
    pub pull_request_title: Option<String>,
    pub merged: Option<Timestamp>,
    pub made_most_of_the_pull_request: bool,
    /// Most of that pull request's commits were there before the session.
    pub is_mostly_earlier_work: bool,
    /// The last branch that has a commit of the session, and of which git shows no merge.
    pub unmerged_branch: Option<String>,
    /// Or on no branch.
    pub ended_on_a_trunk: bool,
    pub other_pull_requests: Vec<OtherPullRequest>,
    /// By number, the titles of the pull requests that brought the session's own commits.
    pub own_titles: FxHashMap<u32, String>,
    /// By hash, the pull request that brought each of those commits.
    own_pull_requests: FxHashMap<String, u32>,
    /// By hash, the copy that stands for each of them.
    merged_copies: FxHashMap<String, String>,
}

/// The ways in which a session's work is found among a repository's routes.
pub struct Trail<'t> {
    routes: &'t Routes,
    work: &'t Work,
    delivery: &'t Delivery,
    /// The one that it ended on, unless that is a trunk.
    branch: Option<&'t str>,
    /// What it told of that branch's pull request.
    told: Option<&'t PullRequest>,
    /// The first later commit to its files.
    next_commit: Option<&'t Commit>,
}

impl Destination {
    /// For one of the session's own commits.
    pub fn pull_request_of(&self, commit: &Commit) -> Option<u32> {
        self.own_pull_requests.get(&commit.hash).copied()
    }

    /// The one that has its work if it was on that, and else the one that it ended on.
    pub fn own_branch(&self, work: &Work) -> Option<String> {
        let last = work.landmarks.branches.last().map(|(_, branch)| branch.clone());
        self.branch.clone().filter(|branch| was_on(work, branch)).or(last)
    }

    /// The pull request's, if the session worked on another branch and made only a small part of it.
    pub fn anothers_branch(&self, work: &Work) -> Option<String> {
        let is_merged = self.pull_request.is_some() && self.merged.is_some();
        let is_a_part = is_merged && !self.ended_on_a_trunk && !self.made_most_of_the_pull_request;
        self.branch.clone().filter(|branch| is_a_part && !was_on(work, branch))
    }

    /// The hash under which a reader will find a commit.
    pub fn hash_of<'c>(&'c self, commit: &'c Commit) -> &'c str {
        self.merged_copies.get(&commit.hash).unwrap_or(&commit.hash)
    }
}

impl<'t> Trail<'t> {
    pub fn new(routes: &'t Routes, work: &'t Work, delivery: &'t Delivery, next_commit: Option<&'t Commit>) -> Self {
        let last_branch = work.activity.bounds().and_then(|(_, ended)| work.landmarks.branch_at(ended));
        let branch = last_branch.filter(|branch| !routes.is_trunk(branch));
        let told = work.landmarks.own_pull_requests().rfind(|told| work.landmarks.branch_at(told.at) == branch);
        Self { routes, work, delivery, branch, told, next_commit }
    }

    pub fn destination(&self) -> Destination {
        let commits = &self.delivery.commits;
        let route = self.main_route();
        let pull_request = route.and_then(|route| route.pull_request).or_else(|| self.told?.number);
        let others = opened(self.work).filter_map(|told| told.number).filter(|other| Some(*other) != pull_request);
        let other = |number| OtherPullRequest { number, merged: self.routes.numbered(number).is_some() };
        let own_count = commits.iter().filter(|commit| route.is_some_and(|route| self.is_on(route, commit))).count();
        let brought_by = |commit: &Commit| Some((commit.hash.clone(), self.route_of(commit)?.pull_request?));
        let merged_copy = |commit: &Commit| (commit.hash.clone(), self.routes.merged_copy(commit).to_owned());
        Destination {
            branch: route.or(self.open_route_elsewhere()).and_then(|route| route.branch.clone()),
            pull_request,
            pull_request_title: route.and_then(|route| route.title.clone()).or_else(|| self.told?.title.clone()),
            merged: route.and_then(|route| route.merged),
            made_most_of_the_pull_request: route
                .is_some_and(|route| !route.made.is_empty() && own_count * 2 > route.made.len()),
            is_mostly_earlier_work: self.route_ahead().is_some_and(|route| self.is_mostly_earlier_work(route)),
            unmerged_branch: self.unmerged_branch(route),
            ended_on_a_trunk: self.branch.is_none(),
            other_pull_requests: others.map(other).collect(),
            own_titles: self.own_routes().filter_map(|route| route.pull_request.zip(route.title.clone())).collect(),
            own_pull_requests: commits.iter().filter_map(brought_by).collect(),
            merged_copies: commits.iter().map(merged_copy).collect(),
        }
    }

    /// The route on which its work goes on, merged or not.
    pub fn route_ahead(&self) -> Option<&'t Route> {
        let of_its_branch = || self.routes.all.iter().find(|open| open.merged.is_none() && self.is_of_its_branch(open));
        self.main_route().or(self.last_route()).or_else(of_its_branch)
    }

    pub fn is_on(&self, route: &Route, commit: &Commit) -> bool {
        self.route_of(commit).is_some_and(|own| std::ptr::eq(own, route))
    }

    /// The one by which its work was merged, on the best evidence.
    fn main_route(&self) -> Option<&'t Route> {
        let by_number = self.told.and_then(|told| self.routes.numbered(told.number?));
        (by_number.filter(|_| self.told.is_some_and(|told| told.is_opened)))
            .or_else(|| self.by_last_commit())
            .or(by_number)
            .or_else(|| self.by_branch())
            .or_else(|| self.by_squashed_subject())
            .or_else(|| self.by_squashed_message())
    }

    /// The session may have gone to another branch after its work was done.
    fn by_last_commit(&self) -> Option<&'t Route> {
        self.route_of(self.delivery.last_commit()?)
            .filter(|route| route.merged.is_some() && route.pull_request.is_some())
    }

    fn by_branch(&self) -> Option<&'t Route> {
        // What was edited after the merge is not in it, and what was only asked after it is about something else.
        let last_edit = self.work.steps.iter().rfind(|step| step.touch().is_some()).map(|step| step.at);
        let last_work = last_edit.or(self.work.requests.last().map(|request| request.at));
        let is_open = self.last_route().is_some_and(|own| own.merged.is_none());
        let stayed_behind = self.delivery.commits.last().filter(|_| is_open);
        let took_it_in = |route: &&Route| {
            route.merged > last_work && !stayed_behind.is_some_and(|commit| route.lists_others_than(commit))
        };
        let mut merged = self.routes.all.iter().filter(took_it_in);
        merged.find(|route| self.is_of_its_branch(route)).filter(|_| self.open_route_elsewhere().is_none())
    }

    fn by_squashed_subject(&self) -> Option<&'t Route> {
        let (at, claim) = self.work.steps.iter().rev().find_map(|step| Some((step.at, step.run()?.commits.last()?)))?;
        let place = self.routes.squash_of(claim.subject.as_ref()?, at)?;
        (self.work.landmarks.branch_at(at) == self.branch).then(|| &self.routes.all[place])
    }

    /// A squash of one commit bears the pull request's title, and has that commit's message for its own.
    fn by_squashed_message(&self) -> Option<&'t Route> {
        let squash = self.next_commit.filter(|next| next.is_squash() && self.delivery.commits.is_empty())?;
        let opening = squash.merge_body.lines().next().filter(|opening| !opening.is_empty())?;
        let gave_it = |run: &Run| !run.commits.is_empty() && run.command.contains(opening);
        self.routes.route_of(squash).filter(|_| self.work.steps.iter().filter_map(Step::run).any(gave_it))
    }

    /// Its work may lie unmerged on another branch than the one that it ended on.
    fn open_route_elsewhere(&self) -> Option<&'t Route> {
        self.last_route().filter(|route| route.merged.is_none() && route.branch.as_deref() != self.branch)
    }

    fn is_mostly_earlier_work(&self, route: &Route) -> bool {
        let Some((began, _)) = self.work.activity.bounds() else { return false };
        let claimed = claimed(self.work);
        let commits = &self.delivery.commits;
        let is_its_own = |subject: &String| {
            claimed.contains(&subject.as_str()) || commits.iter().any(|commit| commit.subject == *subject)
        };
        // A squash keeps only the order of its commits.
        let listed_before = route.squashed.iter().position(is_its_own).unwrap_or(0);
        let earlier = route.made.iter().filter(|at| **at < began).count().max(listed_before);
        earlier > commits.len().max(claimed.len())
    }

    fn unmerged_branch(&self, main_route: Option<&Route>) -> Option<String> {
        // A branch that was squashed may still be in the clone.
        let is_squashed =
            |name: &str| Some(name) == self.branch && main_route.is_some_and(|main| main.merged.is_some());
        let open = self.own_routes().filter(|route| route.merged.is_none());
        open.filter_map(|route| route.branch.clone()).rfind(|name| !is_squashed(name))
    }

    fn own_routes(&self) -> impl DoubleEndedIterator<Item = &'t Route> {
        self.delivery.holders().iter().filter_map(|commit| self.route_of(commit))
    }

    fn last_route(&self) -> Option<&'t Route> {
        self.route_of(self.delivery.holders().last()?)
    }

    /// Of two open branches that have a commit, the session's own.
    pub fn route_of(&self, commit: &Commit) -> Option<&'t Route> {
        let place = self.branch.and_then(|branch| self.routes.also_on(commit, branch)).or(self.routes.of(commit))?;
        Some(&self.routes.all[place])
    }

    fn is_of_its_branch(&self, route: &Route) -> bool {
        self.branch.is_some() && route.branch.as_deref() == self.branch
    }
}

fn was_on(work: &Work, branch: &str) -> bool {
    // The store names no branch that was checked out in another worktree.
    let names_it = |run: &Run| run.changes_git && run.command.split_whitespace().any(|word| word == branch);
    work.landmarks.branches.iter().any(|(_, own)| own == branch)
        || work.steps.iter().filter_map(Step::run).any(names_it)
}
