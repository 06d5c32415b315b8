//! The commits that hold a session's work, whoever made them.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;

use crate::extract::Work;
use crate::extract::prose::subject;
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::{Commit, Repository};
use crate::history::{Project, Session};
use crate::query::commits::Witnesses;
use crate::query::edit_evidence::{Edits, MAX_WAIT, Unclaimed};
use crate::query::{Context, open_items};

/// How many commits are opened to look for the session's edits.
const MAX_COMMITS_OPENED: usize = 150;
/// A person may split the last edits into several commits. A later one with the same lines is a squash or a move.
const ONE_SITTING: SignedDuration = SignedDuration::from_mins(15);
/// What comes later than this after the session's own last commit was not made by its command.
const ONE_COMMAND: SignedDuration = SignedDuration::from_mins(1);

#[derive(Default)]
pub struct Delivery {
    /// Oldest first, without merges.
    pub commits: Vec<Commit>,
    /// The commit that did most, of those whose subjects say what they did.
    pub main: Option<MainCommit>,
    /// What those commits changed.
    pub files: FxHashSet<String>,
    /// The last commit by hand that took its edits in with other work.
    pub swept_into: Option<Commit>,
    /// A commit followed the last edit.
    pub is_complete: bool,
}

pub struct MainCommit {
    pub subject: String,
    pub body: String,
}

impl Delivery {
    pub fn of(context: &Context, session: &Session, project: &Project, work: &Work, edits: &Edits) -> Self {
        let read = |repository: &Repository| Self::read(context, session, project, repository, work, edits);
        let mut delivery = context.ask_git(project, read).unwrap_or_default();
        // A squash or a rebase may have taken the commit out of the repository.
        delivery.is_complete |= closing_commit(work).is_some();
        delivery
    }

    /// `None` if edits came after it.
    pub fn last_commit(&self) -> Option<&Commit> {
        self.commits.last().filter(|_| self.is_complete)
    }

    fn read(
        context: &Context,
        session: &Session,
        project: &Project,
        repository: &Repository,
        work: &Work,
        edits: &Edits,
    ) -> Result<Self, String> {
        let Some((began, ended)) = work.activity.bounds() else { return Ok(Self::default()) };
        let first_edit = work.steps.iter().find(|step| step.touch().is_some()).map(|step| step.at);
        let last_edit = last_edit(work);
        let closing_commit = closing_commit(work);
        let said = work.requests.iter().chain(&work.closings).map(|said| said.text.as_str());
        let said = said.chain(work.plan.as_deref()).collect::<Vec<_>>().join("\n");
        let mut all = repository.commits(began.checked_sub(ONE_SITTING).ok(), ended.checked_add(MAX_WAIT).ok())?;
        all.retain(|commit| !commit.is_merge());
        all.reverse();
        let touches = work.steps.iter().filter_map(|step| step.touch());
        let touched: FxHashSet<&str> = touches.map(|touch| project.in_repository(&touch.path)).collect();
        let identity = repository.identity();
        let mut commits = Vec::new();
        let mut swept_into = None;
        let mut not_yet_committed = touched.clone();
        let mut all_committed: Option<Timestamp> = None;
        let all = Witnesses::of(context, session, &work.steps).attribute(all, &project.root);
        let committer = all.iter().find(|made| made.author.is_some()).map(|made| made.commit.author.clone());
        for (place, made) in all.into_iter().enumerate() {
            let commit = made.commit;
            let is_too_late = all_committed.is_some_and(|at| commit.authored.duration_since(at) > ONE_SITTING);
            let is_in_reach = place < MAX_COMMITS_OPENED
                && committer.as_ref().is_none_or(|name| *name == commit.author)
                && first_edit.is_some_and(|at| commit.authored >= at)
                && closing_commit.is_none_or(|at| commit.authored.duration_since(at) <= ONE_COMMAND)
                && !(is_too_late && (not_yet_committed.is_empty() || !commits.is_empty()));
            let files =
                if made.author.is_none() && is_in_reach { repository.files(&commit.hash) } else { Ok(Vec::new()) };
            let unclaimed =
                Unclaimed { commit: &commit, files: files.unwrap_or_default(), is_users: identity.owns(&commit) };
            if made.author.is_none() && edits.authors(context, project, &[&unclaimed]).iter().all(Option::is_none) {
                continue;
            }
            all_committed = all_committed.or(Some(commit.authored).filter(|at| Some(*at) >= last_edit));
            not_yet_committed.retain(|path| !unclaimed.files.iter().any(|file| file == path));
            // A commit by hand may only have swept the edits up with other work.
            let own_files = unclaimed.files.iter().filter(|file| touched.contains(file.as_str())).count();
            if own_files * 2 > unclaimed.files.len()
                || made.author.is_some()
                || subject::repeats(&commit.subject, &said)
            {
                commits.push(commit);
            } else if !is_too_late {
                swept_into = Some(commit);
            }
        }
        // What it committed before its first edit was left over from earlier work.
        let leftovers = commits.partition_point(|commit| first_edit.is_some_and(|at| commit.authored < at));
        let main = main_commit(repository, &commits[leftovers..]).or_else(|| main_commit(repository, &commits));
        let files = commits.iter().flat_map(|commit| repository.files(&commit.hash).unwrap_or_default()).collect();
        Ok(Self { main, files, is_complete: all_committed.is_some(), commits, swept_into })
    }
}

/// When the session itself committed its last edits.
fn closing_commit(work: &Work) -> Option<Timestamp> {
    open_items::last_own_commit(work).filter(|at| Some(*at) >= last_edit(work))
}

fn last_edit(work: &Work) -> Option<Timestamp> {
    work.steps.iter().rfind(|step| step.touch().is_some()).map(|step| step.at)
}

fn main_commit(repository: &Repository, commits: &[Commit]) -> Option<MainCommit> {
    let size = |commit: &Commit| {
        let files = repository.files(&commit.hash).unwrap_or_default();
        files.iter().filter(|file| is_source(file) && !is_test_file(file)).count()
    };
    let telling = commits.iter().filter(|commit| subject::names_work(&commit.subject)).take(MAX_COMMITS_OPENED);
    let main = telling.min_by_key(|commit| (subject::kind(&commit.subject), Reverse(size(commit))))?;
    Some(MainCommit { subject: main.subject.clone(), body: repository.body(&main.hash).unwrap_or_default() })
}
