//! The commits that hold a session's work, whoever made them.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::Reach;
use super::search::Search;
use crate::answer::handoff::Quote;
use crate::extract::steps::TouchKind;
use crate::extract::{Work, commits};
use crate::git::Commit;
use crate::history::{Project, Session};
use crate::query::edit_evidence::Edits;
use crate::query::{Context, open_items};

#[derive(Default)]
pub struct Delivery {
    /// Oldest first, without merges.
    pub commits: Vec<Commit>,
    /// The subject of the commit that did most, of those whose subjects say what they did.
    pub main_subject: Option<String>,
    /// What each commit's message says of it. Empty where the commits are many.
    pub descriptions: Vec<Option<String>>,
    /// The same for what each says of itself, where its message says nothing. Empty for a hint, which shows none.
    pub quotes: Vec<Vec<Quote>>,
    /// What those commits changed, and the one that took the rest.
    pub files: FxHashSet<String>,
    /// The last commit that took its edits in with other work.
    pub swept_into: Option<Commit>,
    /// `swept_into` holds what its own commits lack: its last edit, or one of its files.
    pub is_rest_swept: bool,
    /// The subjects that its commands committed, and that no commit in the repository has.
    pub lost: Vec<String>,
    /// A commit followed the last edit.
    pub is_complete: bool,
    /// Its edits could be looked for, and no commit has them.
    pub is_in_no_commit: bool,
    /// Nor has the checkout.
    pub is_not_found: bool,
}

impl Delivery {
    pub fn of(
        context: &Context,
        session: &Session,
        project: &Project,
        work: &Work,
        edits: &Edits,
        reach: Reach,
    ) -> Self {
        let search = Search::new(context, session, project, work, edits, reach);
        let mut delivery = context.ask_git(project, |repository| search.in_repository(repository)).unwrap_or_default();
        // A squash or a rebase may have taken the commit out of the repository.
        delivery.is_complete |= closing_commit(work).is_some();
        delivery
    }

    /// The files of the project that it went on to edit after its last commit.
    pub fn edited_after<'w>(&self, work: &'w Work) -> impl Iterator<Item = &'w str> {
        let since = self.told_until(work).filter(|_| !self.is_complete).unwrap_or(Timestamp::MAX);
        work.steps.iter().filter(move |step| step.at > since).filter_map(|step| Some(step.touch()?.path.as_str()))
    }

    /// When it last made a commit of its own, which tells of what came before.
    pub fn told_until(&self, work: &Work) -> Option<Timestamp> {
        self.commits.last().map(|commit| commit.authored).max(open_items::last_own_commit(work))
    }

    /// Its own commits, or else the one that took its edits in.
    pub fn holders(&self) -> &[Commit] {
        if self.commits.is_empty() { self.swept_into.as_slice() } else { &self.commits }
    }

    /// `None` if edits came after it.
    pub fn last_commit(&self) -> Option<&Commit> {
        self.holders().last().filter(|_| self.is_complete)
    }
}

/// When the session itself committed its last edits.
pub fn closing_commit(work: &Work) -> Option<Timestamp> {
    open_items::last_own_commit(work).filter(|at| Some(*at) >= last_edit(work))
}

/// The subjects that its commands committed.
pub fn claimed(work: &Work) -> Vec<&str> {
    let mut subjects =
        commits::standing_subjects(work.steps.iter().filter_map(|step| step.run()).filter(|run| !run.is_elsewhere));
    // A commit that a hook refused is tried again.
    subjects.dedup();
    subjects
}

/// What is deleted last is most often a scratch file. If git had it, the file's state shows that.
pub fn last_edit(work: &Work) -> Option<Timestamp> {
    let touches = || work.steps.iter().filter_map(|step| Some((step.at, step.touch()?)));
    touches().rfind(|(_, touch)| touch.kind != TouchKind::Deleted).or(touches().next_back()).map(|(at, _)| at)
}
