//! By which branch or pull request each commit came.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use providers::Order;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Commit;
use super::refs::{Tip, TipKind};

/// How long before a merge its branch's commits are looked for.
pub const BRANCH_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
/// Branches that work is merged into, besides the remote's default one.
const TRUNKS: &[&str] = &["main", "master", "trunk", "develop", "development", "dev", "HEAD"];
/// An agent in the cloud commits under its own name, for whoever set it to work.
const AGENT_NAMES: &[&str] = &["Claude", "Codex", "Copilot", "copilot-swe-agent[bot]", "Cursor Agent"];

/// A branch, from its first commit to its merge.
#[derive(Default)]
pub struct Route {
    pub branch: Option<String>,
    pub pull_request: Option<u32>,
    /// The pull request's.
    pub title: Option<String>,
    pub merged: Option<Timestamp>,
    /// Before its merge. For a squash, that is the squash itself.
    pub last_commit: Option<Commit>,
    /// When each commit was made on the branch itself. A squash does not tell.
    pub made: Vec<Timestamp>,
    /// The first that a person made. `None` for a squash, which does not tell.
    pub first_commit: Option<Commit>,
    /// The subjects that a squash lists in its message.
    pub squashed: Vec<String>,
}

impl Route {
    /// A squash that lists its commits shows which it did not take.
    pub fn lists_others_than(&self, commit: &Commit) -> bool {
        self.squashed.len() > 1 && !self.squashed.contains(&commit.subject)
    }

    /// One by the person whose it is. A forge gives a squash to whoever opened the pull request.
    pub fn owners_commit(&self) -> Option<&Commit> {
        self.first_commit.as_ref().or(self.last_commit.as_ref().filter(|last| is_by_a_person(last)))
    }
}

#[derive(Default)]
pub struct Routes {
    pub all: Vec<Route>,
    by_commit: FxHashMap<String, usize>,
    /// The open branches that grew out of another open one, and so have its commit too.
    sharers: FxHashMap<String, Vec<usize>>,
    by_number: FxHashMap<u32, usize>,
    /// The squash that lists a subject. `None` for a subject that several list.
    by_squashed_subject: FxHashMap<String, Option<usize>>,
    /// One commit for each name and address.
    pub people: Vec<Commit>,
    default_branches: Vec<String>,
    pub has_remote: bool,
}

impl Routes {
    /// `commits` are all that were made since some time. A commit made straight on a trunk has no route.
    pub(super) fn new(commits: &[Commit], tips: &[Tip]) -> Self {
        let remote = || tips.iter().filter(|tip| tip.kind == TipKind::Remote);
        let heads: Vec<&str> =
            remote().filter(|tip| tip.branch.as_deref() == Some("HEAD")).map(|tip| tip.hash.as_str()).collect();
        let at_heads = remote().filter(|tip| heads.contains(&tip.hash.as_str())).filter_map(|tip| tip.branch.clone());
        let mut default_branches: Vec<String> = at_heads.filter(|branch| branch != "HEAD").collect();
        // A new branch can stand at the same commit as the default one.
        if default_branches.iter().any(|branch| TRUNKS.contains(&branch.as_str())) {
            default_branches.clear();
        }
        let mut walk = Walk {
            commits: commits.iter().map(|commit| (commit.hash.as_str(), commit)).collect(),
            seen: FxHashSet::default(),
            routes: Self { default_branches, has_remote: remote().next().is_some(), ..Self::default() },
        };
        let mut branches: Vec<(&Commit, &str)> =
            tips.iter().filter_map(|tip| Some((*walk.commits.get(&*tip.hash)?, tip.branch.as_deref()?))).collect();
        // Of branches that are stacked, the lower is the older, and keeps its own commits.
        branches.order_by_key(|(tip, branch)| (tip.committed, *branch));
        let trunks = branches.extract_if(.., |(_, branch)| walk.routes.is_trunk(branch)).map(|(tip, _)| tip).collect();
        for commit in walk.trunk(trunks) {
            walk.merged_by(commit);
        }
        for (tip, branch) in branches {
            walk.unmerged(tip, branch);
        }
        let mut known = FxHashSet::default();
        walk.routes.people =
            commits.iter().filter(|commit| known.insert((&commit.author, &commit.email))).cloned().collect();
        walk.routes
    }

    /// A place in [`Self::all`].
    pub fn of(&self, commit: &Commit) -> Option<usize> {
        self.by_commit.get(self.merged_copy(commit)).copied()
    }

    pub fn route_of(&self, commit: &Commit) -> Option<&Route> {
        self.of(commit).map(|place| &self.all[place])
    }

    /// Of two open branches that have a commit, git does not tell on which it was made. This is the place of `branch`,
    /// if that has it besides the one that [`Self::of`] gives.
    pub fn also_on(&self, commit: &Commit, branch: &str) -> Option<usize> {
        let sharers = self.sharers.get(self.merged_copy(commit))?;
        sharers.iter().copied().find(|place| self.all[*place].branch.as_deref() == Some(branch))
    }

    /// The commit's own hash, unless it was only picked onto a branch and another copy of it was merged.
    pub fn merged_copy<'c>(&self, commit: &'c Commit) -> &'c str {
        let is_merged = |hash: &String| self.by_commit.get(hash).map(|place| self.all[*place].merged.is_some());
        let copy = commit.copies.iter().find(|copy| is_merged(copy) == Some(true));
        copy.filter(|_| is_merged(&commit.hash) == Some(false)).unwrap_or(&commit.hash)
    }

    pub fn numbered(&self, pull_request: u32) -> Option<&Route> {
        self.by_number.get(&pull_request).map(|place| &self.all[*place])
    }

    /// The route of the squash that took in a commit with this subject, which was made at that time.
    pub fn squash_of(&self, subject: &str, made: Timestamp) -> Option<usize> {
        self.by_squashed_subject.get(subject).copied().flatten().filter(|place| self.all[*place].merged >= Some(made))
    }

    pub fn is_trunk(&self, branch: &str) -> bool {
        TRUNKS.contains(&branch) || self.default_branches.iter().any(|default| default == branch)
    }
}

struct Walk<'c> {
    commits: FxHashMap<&'c str, &'c Commit>,
    seen: FxHashSet<&'c str>,
    routes: Routes,
}

impl<'c> Walk<'c> {
    /// The commits that lie on the trunks themselves, oldest first.
    fn trunk(&mut self, mut pending: Vec<&'c Commit>) -> Vec<&'c Commit> {
        let mut found = Vec::new();
        while let Some(commit) = pending.pop() {
            if self.seen.insert(&commit.hash) {
                // After `git pull`, or a merge of one trunk into another, both parents are on a trunk.
                let brings_a_branch = announced(commit).branch.is_none_or(|branch| !self.routes.is_trunk(&branch));
                let parents = commit.parents.iter().take(if brings_a_branch { 1 } else { usize::MAX });
                pending.extend(parents.filter_map(|parent| self.commits.get(parent.as_str())));
                found.push(commit);
            }
        }
        found.reverse();
        found.order_by_key(|commit| commit.committed);
        found
    }

    /// Gives a merge or a squash, and the commits that it brought, their route.
    fn merged_by(&mut self, commit: &'c Commit) {
        let mut merges = Vec::from_iter(self.add_merged_route(commit).map(|place| (commit, place)));
        while let Some((merge, place)) = merges.pop() {
            let Some(tip) = merge.parents.get(1) else { continue };
            let own = self.unseen_first_parents(tip);
            self.routes.all[place].made = times_made(&own);
            self.routes.all[place].first_commit = first_by_a_person(&own);
            for commit in own {
                // A pull request that was merged into this one is work of its own.
                let is_stacked = commit.is_merge() && announced(commit).pull_request.is_some();
                match if is_stacked { self.add_merged_route(commit) } else { None } {
                    Some(stacked) => merges.push((commit, stacked)),
                    None => self.take_in(commit, place),
                }
            }
        }
    }

    /// Puts a commit on a route, with all that it merged into the branch.
    fn take_in(&mut self, commit: &'c Commit, place: usize) {
        self.routes.by_commit.insert(commit.hash.clone(), place);
        for parent in commit.parents.iter().skip(1) {
            for brought in self.unseen_from(parent) {
                self.routes.by_commit.insert(brought.hash.clone(), place);
            }
        }
    }

    /// Its place. `None` for a commit that ends no branch.
    fn add_merged_route(&mut self, commit: &'c Commit) -> Option<usize> {
        let mut route = announced(commit);
        let is_between_trunks = route.branch.as_ref().is_some_and(|branch| self.routes.is_trunk(branch));
        if is_between_trunks || (route.pull_request.is_none() && !commit.is_merge()) {
            return None;
        }
        let tip = commit.parents.get(1).map_or(&commit.hash, |tip| tip);
        route.merged = Some(commit.committed);
        route.last_commit = self.commits.get(tip.as_str()).map(|tip| (*tip).clone());
        let place = self.routes.all.len();
        self.routes.by_commit.insert(commit.hash.clone(), place);
        if !commit.is_merge() {
            let listed = commit.merge_body.lines().filter_map(|line| line.strip_prefix("* "));
            route.squashed = listed.map(str::to_owned).collect();
            for subject in route.squashed.iter().chain(&route.title) {
                let known = self.routes.by_squashed_subject.entry(subject.to_owned()).or_insert(Some(place));
                *known = known.filter(|known| *known == place);
            }
        }
        self.routes.by_number.extend(route.pull_request.map(|number| (number, place)));
        self.routes.all.push(route);
        Some(place)
    }

    /// A branch that was squashed looks unmerged, but the squash lists its commits.
    fn unmerged(&mut self, tip: &'c Commit, branch: &str) {
        let own = self.unseen_from(&tip.hash);
        let routes = &mut self.routes;
        let squashes: Vec<Option<usize>> =
            own.iter().map(|commit| routes.squash_of(&commit.subject, commit.authored)).collect();
        let mut is_still_open = false;
        for (commit, squash) in own.iter().zip(&squashes) {
            // One subject alone may be another branch's "fix lint".
            let is_sure = |squash: &usize| {
                own.len() <= 2 || squashes.iter().filter(|other| **other == Some(*squash)).nth(1).is_some()
            };
            match squash.filter(is_sure).or(squashes[0].filter(is_sure)) {
                Some(place) => {
                    let route = &mut routes.all[place];
                    if route.branch.is_none() {
                        route.branch = Some(branch.to_owned());
                        route.last_commit = Some((*commit).clone());
                    }
                    routes.by_commit.insert(commit.hash.clone(), place);
                }
                None => {
                    is_still_open = true;
                    routes.by_commit.insert(commit.hash.clone(), routes.all.len());
                }
            }
        }
        if is_still_open {
            let first_commit = first_by_a_person(&own);
            routes.all.push(Route {
                branch: Some(branch.to_owned()),
                first_commit,
                made: times_made(&own),
                ..Route::default()
            });
            self.share(&own, self.routes.all.len() - 1);
        }
    }

    /// Notes which commits of other open branches stand behind those of the branch at `place`.
    fn share(&mut self, own: &[&'c Commit], place: usize) {
        let Routes { all, by_commit, sharers, .. } = &mut self.routes;
        let mut pending: Vec<&String> = own.iter().flat_map(|commit| &commit.parents).collect();
        while let Some(hash) = pending.pop() {
            if !by_commit.get(hash).is_some_and(|other| *other != place && all[*other].merged.is_none()) {
                continue;
            }
            let known = sharers.entry(hash.clone()).or_default();
            if known.last() != Some(&place) {
                known.push(place);
                pending.extend(self.commits.get(hash.as_str()).iter().flat_map(|commit| &commit.parents));
            }
        }
    }

    /// The commits that were made on a branch itself, with its tip first.
    fn unseen_first_parents(&mut self, tip: &str) -> Vec<&'c Commit> {
        let first_parent = |commit: &&Commit| self.commits.get(commit.parents.first()?.as_str()).copied();
        let line = std::iter::successors(self.commits.get(tip).copied(), first_parent);
        line.take_while(|commit| self.seen.insert(&commit.hash)).collect()
    }

    /// The commits that a tip reaches and nothing reached before, with the tip first.
    fn unseen_from(&mut self, tip: &str) -> Vec<&'c Commit> {
        let mut found = Vec::new();
        let mut pending: Vec<&Commit> = self.commits.get(tip).copied().into_iter().collect();
        while let Some(commit) = pending.pop() {
            if self.seen.insert(&commit.hash) {
                pending.extend(commit.parents.iter().filter_map(|parent| self.commits.get(parent.as_str())));
                found.push(commit);
            }
        }
        found
    }
}

fn times_made(commits: &[&Commit]) -> Vec<Timestamp> {
    commits.iter().filter(|commit| !commit.is_merge()).map(|commit| commit.authored).collect()
}

fn first_by_a_person(commits: &[&Commit]) -> Option<Commit> {
    let made = commits.iter().copied().filter(|commit| !commit.is_merge() && is_by_a_person(commit));
    made.min_by_key(|commit| commit.authored).cloned()
}

fn is_by_a_person(commit: &Commit) -> bool {
    !AGENT_NAMES.contains(&commit.author.as_str())
}

impl Commit {
    /// A forge made it of a whole pull request.
    pub fn is_squash(&self) -> bool {
        !self.is_merge() && announced(self).pull_request.is_some()
    }
}

/// How git and the forges word a merge or a squash.
const ANNOUNCEMENTS: &[&str] = &[
    r"^Merge pull request #(?<number>[0-9]+) from [^/ ]+/(?<branch>[^ ]+)",
    r"^Merge pull request '(?<title>.+)' \(#(?<number>[0-9]+)\) from (?<branch>[^ ]+)",
    r"^Merged in (?<branch>[^ ]+) \(pull request #(?<number>[0-9]+)\)",
    r"^Merged PR (?<number>[0-9]+): (?<title>.+)",
    r"^Merge remote-tracking branch '[^/']+/(?<branch>[^']+)'",
    r"^Merge branch '(?<branch>[^']+)'",
    r"^(?<title>.+) \([#!](?<number>[0-9]+)\)$",
];

fn announced(commit: &Commit) -> Route {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| ANNOUNCEMENTS.iter().map(|source| Regex::new(source).expect("it is a constant")).collect());
    if !commit.subject.starts_with("Merge") && !commit.subject.ends_with(')') {
        return Route::default();
    }
    let Some(found) = PATTERNS.iter().find_map(|pattern| pattern.captures(&commit.subject)) else {
        return Route::default();
    };
    let part = |name| found.name(name).map(|part| part.as_str().to_owned());
    // GitLab puts the number at the end of the body.
    let in_body = || commit.merge_body.rsplit_once("See merge request ")?.1.trim().rsplit_once('!')?.1.parse().ok();
    let pull_request = part("number").and_then(|number| number.parse().ok()).or_else(in_body);
    let first_line = commit
        .merge_body
        .lines()
        .next()
        .filter(|line| pull_request.is_some() && commit.is_merge() && !line.starts_with("See "));
    Route {
        branch: part("branch"),
        pull_request,
        title: part("title").or(first_line.map(str::to_owned)),
        ..Route::default()
    }
}
