//! Ties a commit to the session whose edits are in its diff, whoever ran `git commit`.

use std::cell::LazyCell;
use std::ops::Deref;

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Needle, Order, Wanted, Window, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::commits::Author;
use crate::answer::trace::Evidence;
use crate::extract::marks::{self, Mark};
use crate::extract::steps::{Diffs, Step, StepKind};
use crate::git::{Commit, Repository};
use crate::history::{Filter, Project, Session};

/// How long before its commit an edit may have been made: a long weekend.
pub const MAX_WAIT: SignedDuration = SignedDuration::from_hours(4 * 24);
/// How long after its date an amended commit may have taken an edit in. A rebase also rewrites a commit, and what
/// was edited before that, hours later, is most often other work.
const MAX_AMEND_DELAY: SignedDuration = SignedDuration::from_hours(2);
const MAX_COMPARED_FILES: usize = 40;
/// Each thread opens the repository for itself.
const MIN_COMMITS_PER_THREAD: usize = 16;
/// With more names than this, looking for them costs more than reading every call.
const MAX_SOUGHT_NAMES: usize = 100;
/// Another person's commit, or one that only follows up, must owe at least one in this many of its files to a session.
pub const MIN_SHARE_OF_FILES: usize = 4;

pub struct Edit {
    session: Session,
    at: Timestamp,
    /// Absolute.
    path: String,
    marks: Box<[Mark]>,
}

/// Successful edits, by the name of their file.
#[derive(Default)]
pub struct Edits(FxHashMap<String, Vec<Edit>>);

/// A commit that no command accounts for.
pub struct Unclaimed<'c> {
    pub commit: &'c Commit,
    pub files: Vec<String>,
    pub is_users: bool,
}

/// How much of a commit a session wrote.
#[derive(Default)]
struct Share {
    lines: usize,
    files: FxHashSet<usize>,
    last_edit: Timestamp,
}

impl Unclaimed<'_> {
    /// When the edits in it can have been made.
    pub fn window(&self) -> Window {
        let Commit { authored, committed, .. } = *self.commit;
        let latest = committed.clamp(authored, authored.saturating_add(MAX_AMEND_DELAY).unwrap_or(authored));
        Window {
            since: authored.checked_sub(MAX_WAIT).ok(),
            until: latest.checked_add(SignedDuration::from_secs(1)).ok(),
        }
    }
}

/// Takes the marks out of a session's steps.
pub fn take_edits(session: &Session, steps: &mut [Step]) -> Vec<Edit> {
    let edit = |step: &mut Step| {
        let StepKind::Touched(touch) = &mut step.kind else { return None };
        let marks = Some(std::mem::take(&mut touch.marks)).filter(|marks| !marks.is_empty())?;
        Some(Edit { session: session.clone(), at: step.at, path: touch.path.clone(), marks })
    };
    steps.iter_mut().filter_map(edit).collect()
}

impl FromIterator<Edit> for Edits {
    fn from_iter<I: IntoIterator<Item = Edit>>(all: I) -> Self {
        let mut edits = Self::default();
        for edit in all {
            edits.0.entry(paths::name(&edit.path).to_owned()).or_default().push(edit);
        }
        edits
    }
}

impl Edits {
    /// Reads the edits of these commits' files, in the sessions that started in the project or in a folder above it.
    pub fn find(context: &Context, project: &Project, commits: &[&Unclaimed], before: Option<Timestamp>) -> Self {
        let history = context.history();
        let windows: Vec<Window> = commits.iter().map(|commit| commit.window()).collect();
        let until = windows.iter().filter_map(|window| window.until).max();
        let window = Window { since: windows.iter().filter_map(|window| window.since).min(), until: before.or(until) };
        let names: FxHashSet<&str> =
            commits.iter().flat_map(|commit| &commit.files).map(|file| paths::name(file)).collect();
        if names.is_empty() || window.since >= window.until {
            return Self::default();
        }
        let needle = if names.len() <= MAX_SOUGHT_NAMES { Some(Needle::any_of(names.iter().copied())) } else { None };
        let only = needle.as_ref().map(|needle| Wanted { calls: Some(needle), ..Wanted::default() });
        let focus = Focus { window, only, ..Focus::default() };
        let mut sessions = history.select(&Filter { project: None, window });
        sessions.retain(|session| {
            let started_in = history.project_of(session);
            started_in.root == project.root || paths::below(&started_in.path, &project.root).is_some()
        });
        let read = |session: &Session| {
            Some(take_edits(session, &mut context.family_work(session, &focus, Diffs::Marks).steps))
        };
        history.map(sessions, read).into_iter().flatten().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For each file of the repository, the lines that were added to it and not taken back.
    pub fn standing_lines(&self, project: &Project) -> FxHashMap<&str, FxHashSet<Mark>> {
        let mut by_file: FxHashMap<&str, FxHashSet<Mark>> = FxHashMap::default();
        for edit in self.0.values().flatten() {
            by_file.entry(project.in_repository(&edit.path)).or_default().extend(&edit.marks);
        }
        by_file.retain(|file, _| !paths::is_absolute(file));
        for marks in by_file.values_mut() {
            *marks = marks.iter().copied().filter(|mark| mark.is_added() && !marks.contains(&mark.undone())).collect();
        }
        by_file
    }

    /// Whether a commit's diff holds edits of at least half of the files that were edited since that time.
    pub fn are_mostly_in(
        &self,
        context: &Context,
        project: &Project,
        repository: &Repository,
        commit: &Commit,
        since: Timestamp,
    ) -> bool {
        let is_held = |file: &&String| {
            let edits = self.0.get(paths::name(file)).into_iter().flatten();
            let edits: Vec<&Edit> =
                edits.filter(|edit| edit.at > since && edit.is_of(file, project, context)).collect();
            let changed = || repository.versions(commit, file).map(|(old, new)| marks::of_versions(&old, &new));
            !edits.is_empty() && changed().is_ok_and(|changed| !held(&edits, &changed).is_empty())
        };
        let edited: FxHashSet<&String> =
            self.0.values().flatten().filter(|edit| edit.at > since).map(|edit| &edit.path).collect();
        let held_count = repository.files(&commit.hash).unwrap_or_default().iter().filter(is_held).count();
        held_count > 0 && held_count * 2 >= edited.len()
    }

    /// Whether a commit's diff holds the latest edit of all.
    pub fn is_last_in(&self, context: &Context, project: &Project, repository: &Repository, commit: &Commit) -> bool {
        let Some(last) = self.0.values().flatten().max_by_key(|edit| (edit.at, &edit.path)) else { return false };
        let files = repository.files(&commit.hash).unwrap_or_default();
        let Some(file) = files.iter().find(|file| last.is_of(file, project, context)) else { return false };
        let Ok((old, new)) = repository.versions(commit, file) else { return false };
        let edits: Vec<&Edit> = self.0[paths::name(&last.path)].iter().filter(|edit| edit.path == last.path).collect();
        let changed = marks::of_versions(&old, &new);
        let held = held(&edits, &changed);
        // It may only have taken back a part of an earlier one.
        let is_undoing = |mark: &Mark| {
            !changed.contains(&mark.undone()) && edits.iter().any(|edit| edit.marks.contains(&mark.undone()))
        };
        held.iter().any(|edit| std::ptr::eq(*edit, last)) || (!held.is_empty() && last.marks.iter().all(is_undoing))
    }

    /// For each of a commit's files that was edited before it: when, and by which session last.
    pub fn last_editors(
        &self,
        context: &Context,
        project: &Project,
        unclaimed: &Unclaimed,
    ) -> Vec<(Timestamp, &Session)> {
        let last = |file: &String| {
            let edits = self.before(context, project, unclaimed, file).into_iter();
            let last = edits
                .filter(|edit| edit.at <= unclaimed.commit.authored)
                .max_by_key(|edit| (edit.at, &edit.session.id))?;
            Some((last.at, &last.session))
        };
        unclaimed.files.iter().filter_map(last).collect()
    }

    /// The edits of one of a commit's files that it may hold.
    fn before(&self, context: &Context, project: &Project, unclaimed: &Unclaimed, file: &str) -> Vec<&Edit> {
        let window = unclaimed.window();
        let edits = self.0.get(paths::name(file)).into_iter().flatten();
        edits.filter(|edit| window.contains(edit.at) && edit.is_of(file, project, context)).collect()
    }

    /// Each commit's author. Comparing files is most of a long report on one repository, so all cores share it.
    pub fn authors(&self, context: &Context, project: &Project, commits: &[&Unclaimed]) -> Vec<Option<Author>> {
        let open = || LazyCell::new(|| Repository::open(project.location.as_ref()?).ok());
        let commits = commits.par_iter().with_min_len(MIN_COMMITS_PER_THREAD);
        commits.map_init(open, |repository, commit| self.author(context, project, repository, commit)).collect()
    }

    /// The session that wrote most of a commit, and when it last added to it.
    fn author(
        &self,
        context: &Context,
        project: &Project,
        repository: &impl Deref<Target = Option<Repository>>,
        unclaimed: &Unclaimed,
    ) -> Option<Author> {
        let mut shares: FxHashMap<usize, (&Session, Share)> = FxHashMap::default();
        let edited = unclaimed.files.iter().enumerate().filter_map(|(place, file)| {
            let edits = self.before(context, project, unclaimed, file);
            (!edits.is_empty()).then_some((place, file, edits))
        });
        for (place, file, edits) in edited.take(MAX_COMPARED_FILES) {
            // A partial clone may not hold the file, and then there is no evidence.
            let Ok((old, new)) = repository.as_ref()?.versions(unclaimed.commit, file) else { continue };
            let mut changed = marks::of_versions(&old, &new);
            // A line counts for the last session that wrote it.
            let mut found: Vec<&Edit> =
                edits.into_iter().filter(|edit| edit.is_in(&changed, unclaimed.is_users)).collect();
            found.order_by_key(|edit| std::cmp::Reverse((edit.at, &edit.session.id)));
            for edit in found {
                let (_, share) = shares.entry(edit.session.key()).or_insert((&edit.session, Share::default()));
                share.lines += edit.marks.iter().filter(|mark| changed.remove(mark)).count();
                share.files.insert(place);
                share.last_edit = share.last_edit.max(edit.at);
            }
        }
        let (session, share) =
            shares.into_values().max_by_key(|(session, share)| (share.lines, share.last_edit, &session.id))?;
        let is_enough = unclaimed.is_users || share.files.len() * MIN_SHARE_OF_FILES >= unclaimed.files.len();
        is_enough.then(|| Author { session: session.clone(), at: share.last_edit, evidence: Evidence::Edit })
    }
}

/// Of one session's edits of a file, those that a diff holds. It cannot show a line that the session wrote and then
/// rewrote, so that is not missed. Among several sessions, such leniency would pick the wrong one more often.
fn held<'e>(edits: &[&'e Edit], changed: &FxHashSet<Mark>) -> Vec<&'e Edit> {
    let undone: FxHashSet<Mark> = edits.iter().flat_map(|edit| &edit.marks).map(|mark| mark.undone()).collect();
    let is_held = |edit: &&Edit| {
        let found = edit.marks.iter().filter(|mark| changed.contains(mark)).count();
        let missed = edit.marks.iter().filter(|mark| !changed.contains(mark) && !undone.contains(mark)).count();
        edit.is_in(changed, true) || found >= missed.max(1)
    };
    edits.iter().copied().filter(is_held).collect()
}

impl Edit {
    /// A few lines may be the same by chance; four are not, nor is half of an edit. Another person's commit may
    /// share more than four with it, as the tests of one project all begin alike.
    fn is_in(&self, changed: &FxHashSet<Mark>, is_users: bool) -> bool {
        let found = self.marks.iter().filter(|mark| changed.contains(mark)).count();
        (is_users && found >= 4) || found * 2 >= self.marks.len()
    }

    /// Whether it changed this file of the repository, in any of its checkouts, even one that is gone.
    fn is_of(&self, file: &str, project: &Project, context: &Context) -> bool {
        let Some(checkout) = self.path.strip_suffix(file).and_then(|folder| folder.strip_suffix('/')) else {
            return false;
        };
        let holder = context.history().project_at(checkout);
        match holder.location {
            Some(_) => holder.root == project.root,
            None => context.history().project_of(&self.session).root == project.root,
        }
    }
}
