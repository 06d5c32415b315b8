//! Looks through a repository for the commits that hold a session's work.

use std::cell::LazyCell;
use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use providers::Window;
use rustc_hash::{FxHashMap, FxHashSet};

use super::delivery::{Delivery, claimed, closing_commit, last_edit};
use super::whereabouts::{self, Whereabouts};
use super::{Reach, quotes};
use crate::answer::handoff::Quote;
use crate::extract::Work;
use crate::extract::marks::Mark;
use crate::extract::prose::{comments, description, subject};
use crate::extract::steps::{Run, Step, TouchKind};
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::{BRANCH_LIFETIME, Commit, Identity, Repository};
use crate::history::{Project, Session};
use crate::query::Context;
use crate::query::commits::{Authored, Witnesses};
use crate::query::edit_evidence::{Edits, MAX_WAIT, Unclaimed};

/// How many commits are opened to look for the session's edits.
const MAX_COMMITS_OPENED: usize = 150;
const MAX_BODIES_READ: usize = 8;
/// A person may split the last edits into several commits. A later one with the same lines is a squash or a move.
const ONE_SITTING: SignedDuration = SignedDuration::from_mins(15);
/// What comes later than this after the session's own last commit was not made by its command.
const ONE_COMMAND: SignedDuration = SignedDuration::from_mins(1);
/// How old a commit may be that is amended with the session's edits.
pub const MAX_AMENDED_AGE: SignedDuration = SignedDuration::from_hours(24);
/// A squash is not the work of a session that edited less than one in this many of its files.
const SHARE_OF_A_SQUASH: usize = 6;
const MAX_MERGE_WAIT: SignedDuration = SignedDuration::from_hours(2);
const SHORT_HASH_CHARS: usize = 7;
const REWRITES: &[&str] = &["git reset", "git rebase", " --amend"];

/// A commit that the session made, or that has its edits.
struct Holder {
    commit: Commit,
    files: Vec<String>,
}

/// What a walk through the commits of the session's time has found.
#[derive(Default)]
struct Found {
    own: Vec<Holder>,
    swept_into: Option<Commit>,
    /// When the first commit after its last edit was made.
    all_committed: Option<Timestamp>,
}

pub struct Search<'s> {
    context: &'s Context<'s>,
    session: &'s Session,
    project: &'s Project,
    work: &'s Work,
    edits: &'s Edits,
    /// The files that the session changed, as the repository names them.
    touched: FxHashSet<&'s str>,
    first_edit: Option<Timestamp>,
    last_edit: Option<Timestamp>,
    /// Its requests, replies and plan.
    said: String,
    reach: Reach,
}

impl<'s> Search<'s> {
    pub fn new(
        context: &'s Context,
        session: &'s Session,
        project: &'s Project,
        work: &'s Work,
        edits: &'s Edits,
        reach: Reach,
    ) -> Self {
        let touched = work.touches().map(|touch| project.in_repository(&touch.path)).collect();
        let said = work.requests.iter().chain(&work.closings).map(|said| said.text.as_str());
        let said = said.chain(work.plan.as_deref()).collect::<Vec<_>>().join("\n");
        let first_edit = work.steps.iter().find(|step| step.touch().is_some()).map(|step| step.at);
        Self { context, session, project, work, edits, touched, first_edit, last_edit: last_edit(work), said, reach }
    }

    pub fn in_repository(&self, repository: &Repository) -> Result<Delivery, String> {
        let identity = repository.identity();
        let found = self.walk(repository, &identity)?;
        let mut delivery = self.place_the_rest(repository, &identity, &found);
        let mut own = found.own;
        drop_their_squash(&mut own);
        delivery.files = own.iter().flat_map(|holder| holder.files.iter().cloned()).collect();
        if let Some((swept, last_own)) = delivery.swept_into.as_ref().zip(own.last()) {
            let files = repository.files(&swept.hash).unwrap_or_default();
            let has_other_files =
                files.iter().any(|file| self.touched.contains(file.as_str()) && !delivery.files.contains(file));
            delivery.is_rest_swept =
                has_other_files || self.has_edits_after(repository, swept, last_own.commit.authored);
            delivery.files.extend(files.into_iter().filter(|_| delivery.is_rest_swept));
        }
        // What it committed before its first edit was left over from earlier work.
        let leftovers = own.partition_point(|holder| self.first_edit.is_some_and(|at| holder.commit.authored < at));
        delivery.main_subject = main_subject(&own[leftovers..]).or_else(|| main_subject(&own));
        let few = own.iter().filter(|_| own.len() <= MAX_BODIES_READ);
        delivery.descriptions = few.clone().map(|holder| described(repository, &holder.commit)).collect();
        if matches!(self.reach, Reach::Everything) {
            delivery.quotes = self.quotes(repository, few.zip(&delivery.descriptions));
        }
        delivery.commits = own.into_iter().map(|holder| holder.commit).collect();
        delivery.lost = self.lost(repository, &delivery.commits)?;
        Ok(delivery)
    }

    fn walk(&self, repository: &Repository, identity: &Identity) -> Result<Found, String> {
        let Self { context, project, work, first_edit, last_edit, .. } = *self;
        let closing_commit = closing_commit(work);
        let candidates = self.candidates(repository)?;
        let mut committer = candidates.iter().find(|made| made.author.is_some()).map(|made| made.commit.clone());
        let Found { mut own, mut swept_into, mut all_committed } = Found::default();
        let mut not_yet_committed = self.touched.clone();
        for (place, Authored { commit, author }) in candidates.into_iter().enumerate() {
            let is_by_its_command = author.is_some() || ends_on_its_command(work, &commit) || self.reports(&commit);
            let is_too_late = all_committed.is_some_and(|at| commit.authored.duration_since(at) > ONE_SITTING);
            let is_in_reach = place < MAX_COMMITS_OPENED
                && committer.as_ref().is_none_or(|own| own.author == commit.author || own.email == commit.email)
                && first_edit.is_some_and(|at| commit.authored >= at)
                && closing_commit.is_none_or(|at| commit.authored.duration_since(at) <= ONE_COMMAND)
                && !(is_too_late && (not_yet_committed.is_empty() || !own.is_empty()));
            if !is_by_its_command && !is_in_reach {
                continue;
            }
            let files = repository.files(&commit.hash).unwrap_or_default();
            let opened = Unclaimed { commit: &commit, files, is_users: identity.owns(&commit) };
            let has_its_edits = || {
                self.edits.authors(context, project, &[&opened]).iter().any(Option::is_some)
                    || (opened.is_users
                        && Some(commit.authored) >= last_edit
                        && self.edits.is_last_in(context, project, repository, &commit))
            };
            if !is_by_its_command && !has_its_edits() {
                continue;
            }
            let holder = Holder { files: opened.files, commit };
            all_committed = all_committed.or(Some(holder.commit.authored).filter(|at| Some(*at) >= last_edit));
            not_yet_committed.retain(|path| !holder.files.iter().any(|file| file == path));
            if is_by_its_command || self.is_about_its_work(&holder, own.is_empty() && swept_into.is_none()) {
                committer.get_or_insert_with(|| holder.commit.clone());
                own.push(holder);
            } else if !is_too_late {
                swept_into = Some(holder.commit);
            }
        }
        Ok(Found { own, swept_into, all_committed })
    }

    /// Where the edits are that its own commits do not hold.
    fn place_the_rest(&self, repository: &Repository, identity: &Identity, found: &Found) -> Delivery {
        let Self { context, project, work, first_edit, last_edit, .. } = *self;
        let (has_own, all_committed) = (!found.own.is_empty(), found.all_committed);
        // A rebase keeps a commit's date too, and other work may have taken the same lines in after it.
        let is_unplaced = all_committed.is_none() || !has_own;
        let amended = last_edit.filter(|_| is_unplaced).and_then(|at| self.amended(repository, at));
        let amended = amended.filter(|commit| all_committed.is_none_or(|at| commit.committed < at));
        let is_complete = all_committed.is_some() || amended.is_some();
        let swept_into = amended.or(found.swept_into.clone());
        // A few of its lines may have outlived work that was dropped.
        let has_most = |commit: &Commit| self.edits.are_mostly_in(context, project, repository, commit, Timestamp::MIN);
        if has_own || swept_into.as_ref().is_some_and(has_most) {
            return Delivery { swept_into, is_complete, ..Delivery::default() };
        }
        let taken_in_by = |commit| Delivery { swept_into: Some(commit), is_complete: true, ..Delivery::default() };
        if let Some(merge) = last_edit.and_then(|at| self.merge(repository, identity, at)) {
            return taken_in_by(merge);
        }
        let is_in_no_commit = !self.edits.is_empty() && claimed(work).is_empty() && closing_commit(work).is_none();
        let edited = first_edit.zip(last_edit).filter(|_| is_in_no_commit);
        let whereabouts = edited.map(|edited| whereabouts::of(repository, identity, &self.standing_lines(), edited));
        let is_not_found = match whereabouts {
            Some(Whereabouts::Committed(commit)) => return taken_in_by(*commit),
            Some(Whereabouts::NotFound) => swept_into.is_none(),
            Some(Whereabouts::Unknown) | None => false,
        };
        Delivery { is_in_no_commit, is_not_found, ..Delivery::default() }
    }

    fn has_edits_after(&self, repository: &Repository, commit: &Commit, since: Timestamp) -> bool {
        let Self { context, project, edits, .. } = *self;
        Some(since) < self.last_edit
            && since < commit.authored
            && (edits.is_last_in(context, project, repository, commit)
                || edits.are_mostly_in(context, project, repository, commit, since))
    }

    /// Of the files that it did not delete again. One that it wrote with a command has no lines, but may hold them.
    fn standing_lines(&self) -> FxHashMap<&str, FxHashSet<Mark>> {
        let mut lines = self.edits.standing_lines(self.project);
        for file in &self.touched {
            lines.entry(file).or_default();
        }
        let last_touch =
            |file: &str| self.work.touches().rfind(|touch| self.project.in_repository(&touch.path) == file);
        lines.retain(|file, _| last_touch(file).is_some_and(|touch| touch.kind != TouchKind::Deleted));
        lines
    }

    fn quotes<'h>(
        &self,
        repository: &Repository,
        described: impl Iterator<Item = (&'h Holder, &'h Option<String>)>,
    ) -> Vec<Vec<Quote>> {
        let asked =
            LazyCell::new(|| self.work.requests.iter().flat_map(|request| comments::things(&request.text)).collect());
        let quoted = |(Holder { commit, files }, description): (&Holder, &Option<String>)| {
            // A squash has the comments of a whole branch, and those of half-done work say what it does not do yet.
            if description.is_some() || commit.is_squash() || subject::is_half_done(&commit.subject) {
                return Vec::new();
            }
            let files: Vec<&str> =
                files.iter().map(String::as_str).filter(|file| self.touched.contains(file)).collect();
            quotes::of(repository, commit, &files, &asked, self.context.settings.redactor)
        };
        described.map(quoted).collect()
    }

    /// A commit that was picked or rebased keeps its date, which may be from before the session.
    fn lost(&self, repository: &Repository, found: &[Commit]) -> Result<Vec<String>, String> {
        let given = claimed(self.work);
        // Where a squash took them all, none is missed.
        let mut subjects = if found.iter().all(Commit::is_squash) { Vec::new() } else { given.clone() };
        subjects.retain(|told| !is_withdrawn(self.work, told));
        subjects.retain(|told| subject::is_telling(told) && !found.iter().any(|commit| commit.subject.contains(told)));
        // One that has its edits, and nearly its subject, is the same commit reworded.
        let reworded = || found.iter().filter(|commit| !given.contains(&commit.subject.as_str()));
        subjects.retain(|told| !reworded().any(|commit| subject::repeats(told, &commit.subject)));
        if !subjects.is_empty() {
            let since = self.work.activity.bounds().and_then(|(began, _)| began.checked_sub(BRANCH_LIFETIME).ok());
            let all = repository.commits(since, None)?;
            let is_kept =
                |told: &str| all.iter().any(|commit| commit.subject.contains(told) || commit.merge_body.contains(told));
            subjects.retain(|told| !is_kept(told));
        }
        Ok(subjects.into_iter().map(str::to_owned).collect())
    }

    /// An amended commit keeps its date, and so seems older than the edits that it took in.
    fn amended(&self, repository: &Repository, last_edit: Timestamp) -> Option<Commit> {
        let earlier = repository.commits(last_edit.checked_sub(MAX_AMENDED_AGE).ok(), Some(last_edit)).ok()?;
        let mut rewritten = earlier.into_iter().filter(|commit| commit.committed >= last_edit).take(MAX_COMMITS_OPENED);
        rewritten.find(|commit| self.edits.is_last_in(self.context, self.project, repository, commit))
    }

    /// The person's merge that changed a file in which the session had just resolved a conflict.
    fn merge(&self, repository: &Repository, identity: &Identity, last_edit: Timestamp) -> Option<Commit> {
        let file = self.project.in_repository(&self.work.touches().rfind(|touch| touch.resolves_a_conflict())?.path);
        let later = repository.commits(Some(last_edit), last_edit.checked_add(MAX_MERGE_WAIT).ok()).ok()?;
        let next = later.into_iter().rfind(|commit| identity.owns(commit)).filter(Commit::is_merge)?;
        repository.versions(&next, file).is_ok_and(|(old, new)| old != new).then_some(next)
    }

    /// Oldest first. Those that the session's commands made have an author.
    fn candidates(&self, repository: &Repository) -> Result<Vec<Authored>, String> {
        let Some((began, ended)) = self.work.activity.bounds() else { return Ok(Vec::new()) };
        let mut all = repository.commits(began.checked_sub(ONE_SITTING).ok(), ended.checked_add(MAX_WAIT).ok())?;
        all.retain(|commit| !commit.is_merge());
        all.reverse();
        Ok(Witnesses::of(self.context, self.session, &self.work.steps).attribute(all, &self.project.root))
    }

    /// A subagent's transcript may be gone, while the reply to that turn names the commit that it made.
    fn reports(&self, commit: &Commit) -> bool {
        let work = self.work;
        let reply = work.closings.iter().find(|reply| reply.at >= commit.authored);
        let asked = reply.and_then(|reply| work.requests.iter().rfind(|asked| asked.at < reply.at));
        asked.is_some_and(|asked| asked.at <= commit.authored)
            && reply.zip(commit.hash.get(..SHORT_HASH_CHARS)).is_some_and(|(reply, hash)| reply.text.contains(hash))
            && !self.is_by_another_session(commit)
    }

    /// A commit by hand may only have swept the edits up with other work. One by another session nearly always has,
    /// unless it is the first to hold them.
    fn is_about_its_work(&self, Holder { commit, files }: &Holder, is_first: bool) -> bool {
        let own_files = files.iter().filter(|file| self.touched.contains(file.as_str())).count();
        let (has_its_words, has_its_files) =
            (subject::repeats(&commit.subject, &self.said), own_files * 2 > files.len());
        // A squash is a whole branch, whose title any session on that branch may have spoken of.
        let has_its_words = has_its_words && (!commit.is_squash() || own_files * SHARE_OF_A_SQUASH >= files.len());
        (is_first && has_its_words && has_its_files)
            || ((has_its_words || has_its_files) && !self.is_by_another_session(commit))
    }

    fn is_by_another_session(&self, commit: &Commit) -> bool {
        let moment = Window { since: Some(commit.authored), until: Some(commit.authored) };
        Witnesses::find(self.context, moment).attribute(vec![commit.clone()], &self.project.root)[0].author.is_some()
    }
}

/// Beside the commits that it lists, a squash is no more work, and its title may be that of earlier work.
fn drop_their_squash(own: &mut Vec<Holder>) {
    let items: Vec<String> = own.iter().map(|holder| format!("* {}", holder.commit.subject)).collect();
    let lists_one = |squash: &Commit| squash.merge_body.lines().any(|line| items.iter().any(|item| item == line));
    own.retain(|holder| !(holder.commit.is_squash() && lists_one(&holder.commit)));
}

/// The session itself rewrote its branch after that commit, so it is not missed.
fn is_withdrawn(work: &Work, subject: &str) -> bool {
    let makes_it = |run: &Run| run.commits.iter().any(|claim| claim.subject.as_deref() == Some(subject));
    let mut later = work.steps.iter().rev().filter_map(Step::run).take_while(|run| !makes_it(run));
    later.any(|run| run.changes_git && REWRITES.iter().any(|rewrite| run.command.contains(rewrite)))
}

/// A command that waited long for the person's consent is too far from its commit to be a witness of it.
fn ends_on_its_command(work: &Work, commit: &Commit) -> bool {
    let last = work.steps.last().filter(|step| step.at <= commit.authored && work.ending.unfinished_call.is_some());
    last.and_then(Step::run).is_some_and(|run| run.command.contains("commit") && run.command.contains(&commit.subject))
}

fn described(repository: &Repository, commit: &Commit) -> Option<String> {
    let body = repository.body(&commit.hash).ok()?;
    // A squash lists the messages of a whole branch, much of which later ones undid.
    if commit.is_squash() && body.trim_start().starts_with("* ") { None } else { description::of_message(&body) }
}

fn main_subject(holders: &[Holder]) -> Option<String> {
    let size = |holder: &Holder| holder.files.iter().filter(|file| is_source(file) && !is_test_file(file)).count();
    let telling = holders.iter().filter(|holder| subject::names_work(&holder.commit.subject));
    let main = &telling.min_by_key(|holder| (subject::kind(&holder.commit.subject), Reverse(size(holder))))?.commit;
    Some(main.subject.clone())
}
