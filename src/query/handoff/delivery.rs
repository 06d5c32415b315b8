//! The commits that hold a session's work, whoever made them.

use std::cell::LazyCell;
use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use providers::Window;
use rustc_hash::{FxHashMap, FxHashSet};

use super::whereabouts::{self, Whereabouts};
use super::{Reach, quotes};
use crate::answer::handoff::Quote;
use crate::extract::marks::Mark;
use crate::extract::prose::{comments, description, subject};
use crate::extract::steps::{Run, Step, TouchKind};
use crate::extract::test_status::{is_source, is_test_file};
use crate::extract::{Work, commits};
use crate::git::{BRANCH_LIFETIME, Commit, Identity, Repository};
use crate::history::{Project, Session};
use crate::query::commits::{Authored, Witnesses};
use crate::query::edit_evidence::{Edits, MAX_WAIT, Unclaimed};
use crate::query::{Context, open_items};

/// How many commits are opened to look for the session's edits.
const MAX_COMMITS_OPENED: usize = 150;
const MAX_BODIES_READ: usize = 8;
/// A person may split the last edits into several commits. A later one with the same lines is a squash or a move.
const ONE_SITTING: SignedDuration = SignedDuration::from_mins(15);
/// What comes later than this after the session's own last commit was not made by its command.
const ONE_COMMAND: SignedDuration = SignedDuration::from_mins(1);
/// How old a commit may be that is amended with the session's edits.
const MAX_AMENDED_AGE: SignedDuration = SignedDuration::from_hours(24);
/// A squash is not the work of a session that edited less than one in this many of its files.
const SHARE_OF_A_SQUASH: usize = 6;
const MAX_MERGE_WAIT: SignedDuration = SignedDuration::from_hours(2);
const SHORT_HASH_CHARS: usize = 7;
const REWRITES: &[&str] = &["git reset", "git rebase", " --amend"];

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

/// A commit that the session made, or that has its edits.
struct Holder {
    commit: Commit,
    files: Vec<String>,
}

struct Search<'s> {
    context: &'s Context<'s>,
    session: &'s Session,
    project: &'s Project,
    work: &'s Work,
    edits: &'s Edits,
    /// The files that the session changed, as the repository names them.
    touched: FxHashSet<&'s str>,
    /// Its requests, replies and plan.
    said: String,
    reach: Reach,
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
        let touched = work.touches().map(|touch| project.in_repository(&touch.path)).collect();
        let said = work.requests.iter().chain(&work.closings).map(|said| said.text.as_str());
        let said = said.chain(work.plan.as_deref()).collect::<Vec<_>>().join("\n");
        let search = Search { context, session, project, work, edits, touched, said, reach };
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

impl Search<'_> {
    fn in_repository(&self, repository: &Repository) -> Result<Delivery, String> {
        let Self { context, project, work, .. } = *self;
        let first_edit = work.steps.iter().find(|step| step.touch().is_some()).map(|step| step.at);
        let (last_edit, closing_commit) = (last_edit(work), closing_commit(work));
        let identity = repository.identity();
        let candidates = self.candidates(repository)?;
        let mut committer = candidates.iter().find(|made| made.author.is_some()).map(|made| made.commit.clone());
        let mut own: Vec<Holder> = Vec::new();
        let mut swept_into = None;
        let mut not_yet_committed = self.touched.clone();
        let mut all_committed: Option<Timestamp> = None;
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
        // A rebase keeps a commit's date too, and other work may have taken the same lines in after it.
        let is_unplaced = all_committed.is_none() || own.is_empty();
        let amended = last_edit.filter(|_| is_unplaced).and_then(|at| self.amended(repository, at));
        let amended = amended.filter(|commit| all_committed.is_none_or(|at| commit.committed < at));
        let has_last_commit = all_committed.is_some() || amended.is_some();
        let mut swept_into = amended.or(swept_into);
        // A few of its lines may have outlived work that was dropped.
        let has_little =
            |commit: &mut Commit| !self.edits.are_mostly_in(context, project, repository, commit, Timestamp::MIN);
        let has_only_traces = own.is_empty() && swept_into.take_if(has_little).is_some();
        let merge = last_edit
            .filter(|_| own.is_empty() && swept_into.is_none())
            .and_then(|at| self.merge(repository, &identity, at));
        let mut is_complete = (has_last_commit && !has_only_traces) || merge.is_some();
        let mut swept_into = swept_into.or(merge);
        let is_unclaimed = claimed(work).is_empty() && closing_commit.is_none();
        let mut is_in_no_commit = own.is_empty() && swept_into.is_none() && !self.edits.is_empty() && is_unclaimed;
        let mut is_not_found = false;
        if let Some(edited) = first_edit.zip(last_edit).filter(|_| is_in_no_commit) {
            match whereabouts::of(repository, &self.standing_lines(), edited) {
                Whereabouts::Committed(commit) => {
                    (swept_into, is_complete, is_in_no_commit) = (Some(*commit), true, false)
                }
                Whereabouts::NotFound => is_not_found = !has_only_traces,
                Whereabouts::Unknown => {}
            }
        }
        drop_their_squash(&mut own);
        let mut files: FxHashSet<String> = own.iter().flat_map(|holder| holder.files.iter().cloned()).collect();
        let swept_files = swept_into.as_ref().and_then(|swept| repository.files(&swept.hash).ok()).unwrap_or_default();
        let is_rest_swept = swept_into.as_ref().zip(own.last()).is_some_and(|(swept, last_own)| {
            let since = last_own.commit.authored;
            let has_other_files =
                swept_files.iter().any(|file| self.touched.contains(file.as_str()) && !files.contains(file));
            let has_later_edits = || {
                self.edits.is_last_in(context, project, repository, swept)
                    || self.edits.are_mostly_in(context, project, repository, swept, since)
            };
            has_other_files || (Some(since) < last_edit && since < swept.authored && has_later_edits())
        });
        files.extend(swept_files.into_iter().filter(|_| is_rest_swept));
        // What it committed before its first edit was left over from earlier work.
        let leftovers = own.partition_point(|holder| first_edit.is_some_and(|at| holder.commit.authored < at));
        let main_subject = main_subject(&own[leftovers..]).or_else(|| main_subject(&own));
        let few = own.iter().filter(|_| own.len() <= MAX_BODIES_READ);
        let descriptions: Vec<_> = few.clone().map(|holder| described(repository, &holder.commit)).collect();
        let quotes = match self.reach {
            Reach::Everything => self.quotes(repository, few.zip(&descriptions)),
            Reach::Hint => Vec::new(),
        };
        let commits: Vec<Commit> = own.into_iter().map(|holder| holder.commit).collect();
        let lost = self.lost(repository, &commits)?;
        Ok(Delivery {
            commits,
            main_subject,
            descriptions,
            quotes,
            files,
            swept_into,
            is_rest_swept,
            lost,
            is_complete,
            is_in_no_commit,
            is_not_found,
        })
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
fn last_edit(work: &Work) -> Option<Timestamp> {
    let touches = || work.steps.iter().filter_map(|step| Some((step.at, step.touch()?)));
    touches().rfind(|(_, touch)| touch.kind != TouchKind::Deleted).or(touches().next_back()).map(|(at, _)| at)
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
