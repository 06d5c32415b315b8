//! Pieces of work: what a person reports, put together from one project's sessions and commits.

mod grouping;
mod words;

use jiff::Timestamp;

use super::commits::Authored;
use crate::extract::activity::Activity;
use crate::extract::prose::subject;
use crate::extract::spend::Spend;
use crate::extract::stints::Stint;
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::{Commit, Route};
use crate::history::Session;
use crate::shell::is_among;
pub use grouping::group;

/// In a hidden folder, or hidden itself, such a file only sets up a tool.
const SETTING_ENDINGS: &[&str] = &[".gitignore", ".json", ".toml"];
const CONFIGURATION_ENDINGS: &str = "cfg conf ini json toml yaml yml";
/// A commit of this many files may be one edit made everywhere. It then counts for a file for each few of its lines.
const WIDE_FILES: usize = 15;
const MIN_LINES_PER_FILE: usize = 10;
const MAX_TOUCH_LINES: u64 = 30;

/// A session, as far as the grouping needs it.
pub struct Member {
    pub session: Session,
    /// The person's or the agent's name for it.
    pub name: Option<String>,
    pub title: String,
    pub is_automated: bool,
    /// The session that it was forked from.
    pub forked_from: Option<String>,
    /// The session that took over its plan.
    pub continued_in: Option<String>,
    pub stints: Vec<Stint>,
    pub activity: Activity,
    pub recap: Option<(Timestamp, String)>,
}

/// A stint, by the place of its member and its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StintId {
    pub member: usize,
    pub stint: usize,
}

#[derive(Default)]
pub struct Piece<'a> {
    pub pull_request: Option<u32>,
    pub branch: Option<&'a str>,
    /// What git knows of its branch and its merge.
    pub route: Option<&'a Route>,
    /// `route`, or for a branch that is not merged, that of its first commit.
    pub nearest_route: Option<&'a Route>,
    /// Oldest first, as are the commits.
    pub stints: Vec<(StintId, &'a Stint)>,
    pub commits: Vec<&'a Authored>,
    /// For each commit, how many source files it changed. Once it is weighed, a sweeping edit counts for fewer.
    pub commit_sizes: Vec<usize>,
    /// For each commit, how many lines it changed. Empty until it is weighed.
    pub commit_lines: Vec<usize>,
    /// Its commits changed only the hidden files in which editors and tools keep their settings.
    pub only_sets_up_tools: bool,
    /// The name of the one file that its commits changed, if it holds settings.
    pub only_file: Option<String>,
    /// When its changes went into a commit of another piece.
    pub committed_elsewhere: Option<Timestamp>,
    /// It gathers the automated sessions that changed nothing.
    pub is_automated: bool,
}

impl Member {
    pub fn has_changes(&self) -> bool {
        self.stints.iter().any(|stint| stint.has_changes() || stint.has_delivered())
    }

    /// The time that it spent on one of its stints.
    fn activity_in(&self, stint: usize) -> Activity {
        self.activity.between(self.stints[stint].start, self.stints.get(stint + 1).map(|next| next.start))
    }
}

impl Piece<'_> {
    fn measured(mut self, files_of: &mut dyn FnMut(&str) -> Vec<String>) -> Self {
        let commits = || self.commits.iter().map(|authored| &authored.commit);
        let own: Vec<Vec<String>> =
            commits().map(|commit| if commit.is_merge() { Vec::new() } else { files_of(&commit.hash) }).collect();
        let size = |files: &Vec<String>| files.iter().filter(|file| is_source(file) && !is_test_file(file)).count();
        self.commit_sizes = own.iter().map(size).collect();
        let is_a_setting =
            |file: &String| file.starts_with('.') && SETTING_ENDINGS.iter().any(|ending| file.ends_with(ending));
        let sets_up = |files: Vec<String>| !files.is_empty() && files.iter().all(is_a_setting);
        self.only_sets_up_tools = !self.commits.is_empty() && commits().all(|commit| sets_up(files_of(&commit.hash)));
        let mut files: Vec<String> = own.into_iter().flatten().collect();
        files.dedup();
        if let [only] = &files[..]
            && only.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, CONFIGURATION_ENDINGS))
        {
            self.only_file = Some(providers::paths::name(only).to_owned());
        }
        self
    }

    /// Fills in `commit_lines`, and cuts down `commit_sizes` for sweeping edits.
    pub fn weigh(&mut self, until: Option<Timestamp>, mut lines_of: impl FnMut(&Commit) -> usize) {
        // Reading files is slow, and no subject has to be chosen for a merged pull request that has its title.
        let is_merged = |route: &Route| route.merged.is_some_and(|at| until.is_none_or(|until| at < until));
        let is_named = self.route.is_some_and(is_merged) && self.pull_request_title().is_some();
        let has_a_choice = !is_named && self.commits.len() > 1;
        for (Authored { commit, .. }, size) in self.commits.iter().zip(&mut self.commit_sizes) {
            let is_a_candidate = has_a_choice && subject::is_telling(&commit.subject);
            let is_wide = *size >= WIDE_FILES;
            let lines = if is_a_candidate || is_wide { lines_of(commit) } else { 0 };
            if has_a_choice {
                self.commit_lines.push(if is_a_candidate { lines } else { 0 });
            }
            if is_wide && lines / MIN_LINES_PER_FILE < WIDE_FILES {
                *size = (lines / MIN_LINES_PER_FILE).max(1);
            }
        }
    }

    /// Their places, each once.
    pub fn members(&self) -> Vec<usize> {
        let mut members: Vec<usize> = self.stints.iter().map(|(id, _)| id.member).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    pub fn activity(&self, members: &[&Member]) -> Activity {
        let mut activity = Activity::default();
        for (id, _) in &self.stints {
            activity.join(&members[id.member].activity_in(id.stint));
        }
        activity
    }

    pub fn spend(&self) -> Spend {
        let mut sum = Spend::default();
        for spend in self.stints.iter().map(|(_, stint)| &stint.spend) {
            sum.add(spend);
        }
        sum
    }

    pub fn has_changes(&self) -> bool {
        self.stints.iter().any(|(_, stint)| stint.has_changes())
    }

    pub fn is_committed(&self) -> bool {
        !self.commits.is_empty()
            || self.committed_elsewhere.is_some()
            || self.stints.iter().any(|(_, stint)| stint.has_delivered())
    }

    /// Its last commit only saves work that is under way.
    pub fn ends_half_done(&self) -> bool {
        self.commits.last().is_some_and(|last| subject::is_half_done(&last.commit.subject))
    }

    pub fn has_gone_on_since_its_last_commit(&self) -> bool {
        let Some(committed) = self.last_commit().max(self.committed_elsewhere) else { return false };
        let later = self.stints.iter().rev().map(|(_, stint)| stint);
        let later = later.take_while(|stint| stint.start > committed && !stint.has_delivered());
        later.map(|stint| u64::from(stint.lines_added) + u64::from(stint.lines_removed)).sum::<u64>() > MAX_TOUCH_LINES
    }

    pub fn is_squash(&self, commit: &Commit) -> bool {
        self.pull_request.is_some_and(|number| commit.subject.ends_with(&format!("(#{number})")))
    }

    pub fn last_commit(&self) -> Option<Timestamp> {
        self.commits.iter().map(|authored| authored.commit.authored).max()
    }
}
