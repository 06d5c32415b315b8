//! What a piece of work is called, and what came of it.

use std::sync::LazyLock;

use providers::Order;
use regex::Regex;

use super::{Member, Piece};
use crate::extract::changes;
use crate::extract::landmarks::PullRequest;
use crate::extract::main_change::{self, MainChange};
use crate::extract::prose::request::{self, MAX_TITLE_CHARS};
use crate::extract::prose::subject::Kind;
use crate::extract::prose::{outcome, plain, shortened, subject};
use crate::extract::stints::Stint;

/// A title that a person wrote for a commit or a pull request is rarely longer, and is not worth cutting.
const MAX_SUBJECT_CHARS: usize = MAX_TITLE_CHARS + 30;
/// With this many commits, no one subject stands for a branch.
const MANY_SUBJECTS: usize = 4;
/// A request that comes later is about a detail.
const MAX_LATER_REQUESTS: usize = 2;
/// A commit only touches the work up if it has fewer lines than this, and than one part in that many of the largest.
const MAX_TOUCH_LINES: usize = 30;
const SHARE_OF_A_TOUCH: usize = 5;
const MAX_ISSUES: usize = 3;

impl Piece<'_> {
    /// `is_whole` tells whether all of a member's stints are in this piece. `None` if nothing names the work.
    pub fn title(&self, members: &[&Member], is_whole: impl Fn(usize) -> bool) -> Option<String> {
        let telling = subject::ranked(self.subjects());
        let main_count = telling.iter().filter(|subject| !subject::follows_up(subject)).count();
        let best_subject = telling.first().map(|subject| (*subject).to_owned());
        let plans: Vec<&String> = self.each_stint().filter_map(|stint| stint.plan.as_ref()).collect();
        let plan = plans.first().map(|plan| (*plan).clone());
        let branch = self.branch.and_then(request::branch_title);
        let mut whole_members = self.members().into_iter().filter(|member| is_whole(*member));
        let candidates = [
            self.pull_request_title(),
            self.pull_request.and_then(|_| self.opening_subject()),
            // A pull request is more than the commits of this window.
            branch.clone().filter(|_| self.pull_request.is_some() && self.route.is_some()),
            best_subject.clone().filter(|_| main_count == 1),
            // Without a branch, the other commits get lines of their own, and a plan's heading would repeat them.
            plan.clone().filter(|_| plans.len() == 1 && main_count < MANY_SUBJECTS && self.branch.is_some()),
            // It says in full what the branch's name only hints at.
            telling
                .iter()
                .find(|subject| {
                    main_count >= MANY_SUBJECTS && branch.as_ref().is_some_and(|name| subject::restates(subject, name))
                })
                .map(|subject| (*subject).to_owned()),
            branch.clone().or(self.branch.map(str::to_owned)).filter(|_| main_count >= MANY_SUBJECTS),
            best_subject.clone().filter(|_| main_count > 0),
            plan,
        ];
        let mut name = || whole_members.find_map(|member| members[member].name.clone());
        let title = (candidates.into_iter().flatten().next())
            .or_else(|| self.title_from_the_conversation(name()))
            .or(branch)
            .or(best_subject);
        title.map(|title| shortened(&plain(&title), MAX_SUBJECT_CHARS))
    }

    /// `name` is that of its session.
    fn title_from_the_conversation(&self, name: Option<String>) -> Option<String> {
        // An agent names a session after its first request, which may only have been to look at something.
        if name.as_deref().is_some_and(|name| !request::only_looks(name)) {
            return name;
        }
        let title = name.or_else(|| self.request_title(request::topic_title))?;
        let most = self.main_change().filter(|change| change.is_most);
        Some(most.map_or(title, |change| change.title))
    }

    pub fn main_change(&self) -> Option<MainChange> {
        main_change::of(&self.each_stint().collect::<Vec<_>>())
    }

    /// For a piece that nothing names.
    pub fn last_resort_title(&self, members: &[&Member]) -> String {
        let title = (self.subjects().first().map(|subject| (*subject).to_owned()))
            .or_else(|| self.request_title(request::title))
            .or_else(|| self.members().first().map(|member| members[*member].title.clone()))
            .or_else(|| self.branch.map(str::to_owned))
            .or_else(|| self.commits.first().map(|authored| authored.commit.subject.clone()));
        shortened(&plain(&title.unwrap_or_default()), MAX_SUBJECT_CHARS)
    }

    /// The names of the files that its sessions changed, each once.
    pub fn file_names(&self) -> Vec<&str> {
        changes::file_names(self.each_stint().flat_map(|stint| &stint.files).map(String::as_str))
    }

    /// "Raise the timeout" does not say which. Of a pull request that began earlier, only a part is known.
    pub fn only_file_beside(&self, title: &str) -> Option<String> {
        let opening = self.pull_request.and(self.route)?.first_commit.as_ref()?;
        let is_all_here = self.commits.iter().any(|authored| authored.commit.hash == opening.hash);
        let is_news = |file: &String| !subject::overlap(title, &file.replace(['.', '-', '_'], " "));
        self.only_file.clone().filter(|file| is_all_here && is_news(file))
    }

    /// Of its commits, and of those that its sessions made and a squash or a rebase has since replaced.
    pub fn subjects(&self) -> Vec<&str> {
        let mut largest_first: Vec<usize> = (0..self.commits.len()).collect();
        largest_first
            .order_by_key(|place| std::cmp::Reverse((self.commit_lines.get(*place), self.commit_sizes.get(*place))));
        let commits =
            largest_first.iter().map(|place| &self.commits[*place].commit).filter(|commit| !commit.is_merge());
        let in_git: Vec<&str> =
            commits.filter(|commit| !self.is_squash(commit)).map(|commit| commit.subject.as_str()).collect();
        if in_git.is_empty() {
            self.each_stint().flat_map(|stint| &stint.subjects).map(String::as_str).collect()
        } else {
            in_git
        }
    }

    /// Without a branch's small touches. On the main branch, a small commit is a change of its own.
    pub fn main_subjects(&self) -> Vec<&str> {
        let is_long_branch = self.branch.is_some() && self.commits.len() > 2;
        let largest = self.commit_lines.iter().copied().max().filter(|_| is_long_branch).unwrap_or(0);
        let is_a_touch = |lines: usize| lines < MAX_TOUCH_LINES && lines * SHARE_OF_A_TOUCH < largest;
        let weighed = self.commits.iter().zip(&self.commit_lines);
        let touches: Vec<&str> =
            weighed.filter(|(_, lines)| is_a_touch(**lines)).map(|(authored, _)| &*authored.commit.subject).collect();
        self.subjects().into_iter().filter(|subject| !touches.contains(subject)).collect()
    }

    /// What its sessions told of its pull request.
    pub fn told_pull_request(&self) -> Option<&PullRequest> {
        let told = self.each_stint().flat_map(|stint| &stint.pull_requests);
        let own = told.filter(|told| told.number.is_none() || told.number == self.pull_request);
        own.max_by_key(|told| (told.is_opened, told.title.is_some()))
    }

    /// The agent's own account: its recap of a session that served only this piece, else its last reply to a change.
    pub fn outcome(&self, members: &[&Member], is_whole: impl Fn(usize) -> bool) -> Option<String> {
        let (id, last) = self.stints.iter().rfind(|(_, stint)| stint.has_changes()).or(self.stints.last())?;
        let recap =
            members[id.member].recap.as_ref().filter(|(at, _)| is_whole(id.member) && Some(*at) >= last.last_change);
        let recap =
            recap.map(|(_, recap)| shortened(&plain(outcome::split_recap(recap).0), outcome::MAX_OUTCOME_CHARS));
        recap.or_else(|| outcome::of_reply(last.reply.as_ref()?))
    }

    /// Those whose address the person gave: `#70`, or a tracker's `SHOP-12`.
    pub fn issues(&self) -> Vec<String> {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"https://[^ \n]+/(?:issues/([0-9]+)|(?:issue|browse)/([A-Z][A-Z0-9]+-[0-9]+))")
                .expect("it is a constant")
        });
        let mut issues = Vec::new();
        // One that comes up later is a follow-up, or only related.
        let leading = self.each_stint().position(Stint::has_changes).map_or(usize::MAX, |first| first + 1);
        for found in self.each_stint().take(leading).filter_map(|stint| ADDRESS.captures(stint.request.as_ref()?)) {
            let issue = found.get(1).map_or_else(|| found[2].to_owned(), |number| format!("#{}", number.as_str()));
            if !issues.contains(&issue) && issues.len() < MAX_ISSUES {
                issues.push(issue);
            }
        }
        issues
    }

    pub fn carries_out_a_plan(&self) -> bool {
        self.each_stint().any(|stint| stint.request.as_deref().is_some_and(request::is_plan))
    }

    pub fn has_a_plan(&self, members: &[&Member]) -> bool {
        self.stints.iter().any(|(id, stint)| stint.plan.is_some() || members[id.member].continued_in.is_some())
    }

    fn each_stint(&self) -> impl Iterator<Item = &Stint> {
        self.stints.iter().map(|(_, stint)| *stint)
    }

    /// A branch's first commit often says in full what its name only hints at.
    fn opening_subject(&self) -> Option<String> {
        let name = self.branch?.rsplit('/').next()?.replace(['-', '_'], " ");
        let opening = &self.nearest_route?.first_commit.as_ref()?.subject;
        (subject::names_work(opening) && subject::kind(opening) < Kind::Upkeep && subject::overlap(opening, &name))
            .then(|| opening.clone())
    }

    /// A forge makes a title from the branch's name where the person gives none, and that says no more than the name.
    pub(super) fn pull_request_title(&self) -> Option<String> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let is_own = |title: &&String| {
            !title.contains('/') || self.branch.is_none_or(|branch| letters(branch) != letters(title))
        };
        let merged = self.route.and_then(|route| route.title.as_ref()).filter(is_own);
        let title = merged.or_else(|| self.told_pull_request()?.title.as_ref())?;
        // It also cuts a long subject, which its commit has whole.
        let start = title.strip_suffix('…');
        let whole = start.and_then(|start| self.subjects().into_iter().find(|subject| subject.starts_with(start)));
        Some(whole.unwrap_or(title).to_owned())
    }

    /// The request that led to the first change, or the nearest before it that names something.
    fn request_title(&self, title: fn(&str) -> Option<String>) -> Option<String> {
        let first_change = self.stints.iter().position(|(_, stint)| stint.has_changes()).unwrap_or(0);
        let (before, after) = self.stints.split_at((first_change + 1).min(self.stints.len()));
        before
            .iter()
            .rev()
            .chain(after.iter().take(MAX_LATER_REQUESTS))
            .find_map(|(_, stint)| title(stint.request.as_ref()?))
    }
}
