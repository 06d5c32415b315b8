//! Ties commits to sessions: on evidence, never by time alone.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Needle, Order, Wanted, Window};

use super::Context;
use super::edit_evidence::{Edits, Unclaimed};
use super::follow_ups::FollowUps;
use crate::answer::trace::Evidence;
use crate::extract::commits::Claim;
use crate::extract::steps::{Diffs, Step};
use crate::git::{Commit, Repository};
use crate::history::{Filter, Project, Session};

/// A commit is made after its command starts, and perhaps after hooks or tests in the same line.
pub const MAX_DELAY: SignedDuration = SignedDuration::from_mins(15);
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(60);
const SHORT_HASH_CHARS: usize = 7;
/// One of these is in every command that makes a commit.
const COMMITTING_WORDS: [&str; 5] = ["commit", "merge", "cherry-pick", "revert", "rebase"];

/// The session that made a commit, and when it did its last part.
#[derive(Clone)]
pub struct Author {
    pub session: Session,
    pub at: Timestamp,
    pub evidence: Evidence,
}

pub struct Authored {
    pub commit: Commit,
    pub author: Option<Author>,
}

impl Authored {
    /// The session that wrote it, and not one that it only follows up.
    pub fn writer(&self) -> Option<&Author> {
        self.author.as_ref().filter(|author| author.evidence != Evidence::FollowUp)
    }
}

/// A command of a session that says it made a commit.
struct Witness {
    session: Session,
    at: Timestamp,
    /// The project in which the command ran.
    project: Arc<Project>,
    claim: Claim,
}

#[derive(Default)]
pub struct Witnesses(Vec<Witness>);

impl Witnesses {
    pub fn of(context: &Context, session: &Session, steps: &[Step]) -> Self {
        let mut witnesses = Vec::new();
        for (step, run) in steps.iter().filter_map(|step| Some((step, step.run()?))) {
            for claim in &run.commits {
                let elsewhere = run.folder.as_deref().map(|folder| context.history().project_at(folder));
                let project = elsewhere.filter(|project| project.location.is_some());
                let project = project.unwrap_or_else(|| context.history().project_of(session));
                witnesses.push(Witness { session: session.clone(), at: step.at, project, claim: claim.clone() });
            }
        }
        Self(witnesses)
    }

    /// Reads only the commands that could have made a commit in the window.
    pub fn find(context: &Context, window: Window) -> Self {
        let history = context.history();
        let window = window.widened(MAX_DELAY);
        let needle = Needle::any_of(COMMITTING_WORDS);
        let focus =
            Focus { window, only: Some(Wanted { calls: Some(&needle), ..Wanted::default() }), ..Focus::default() };
        let witnesses = |session: &Session| {
            Some(Self::of(context, session, &context.family_work(session, &focus, Diffs::None).steps))
        };
        history.map(history.select(&Filter { project: None, window }), witnesses).into_iter().collect()
    }

    /// The projects in which the commands ran, perhaps more than once.
    pub fn projects(&self) -> impl Iterator<Item = &Arc<Project>> {
        self.0.iter().map(|witness| &witness.project)
    }

    /// Each commit of a repository, with the session whose command made it.
    pub fn attribute(&self, commits: Vec<Commit>, root: &str) -> Vec<Authored> {
        let mut by_start: HashMap<String, (usize, String)> = HashMap::new();
        let mut by_subject: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, commit) in commits.iter().enumerate() {
            for hash in commit.copies.iter().chain([&commit.hash]) {
                by_start.extend(hash.get(..SHORT_HASH_CHARS).map(|start| (start.to_owned(), (place, hash.clone()))));
            }
            by_subject.entry(commit.subject.clone()).or_default().push(place);
        }
        let mut all: Vec<Authored> = commits.into_iter().map(|commit| Authored { commit, author: None }).collect();
        let mut unproven = Vec::new();
        for witness in &self.0 {
            let hash = witness.claim.hash.as_deref().unwrap_or("");
            let place = hash.get(..SHORT_HASH_CHARS).and_then(|start| by_start.get(start));
            match place.filter(|(_, whole)| whole.starts_with(hash)) {
                Some((place, _)) => {
                    all[*place].author.get_or_insert_with(|| witness.author(Evidence::Hash));
                }
                None if witness.project.root == root => unproven.push(witness),
                None => {}
            }
        }
        // An amended or rebased commit has a new hash, but keeps its message and author date. One command made one commit.
        for witness in unproven {
            let named =
                witness.claim.subject.as_ref().and_then(|subject| by_subject.get(subject)).into_iter().flatten();
            let free = named.filter(|place| all[**place].author.is_none());
            if let Some((_, place)) = free.filter_map(|place| Some((witness.delay(&all[*place].commit)?, *place))).min()
            {
                all[place].author = Some(witness.author(Evidence::Message));
            }
        }
        all
    }
}

impl Witness {
    fn author(&self, evidence: Evidence) -> Author {
        Author { session: self.session.clone(), at: self.at, evidence }
    }

    /// `None` if the command cannot have made the commit.
    fn delay(&self, commit: &Commit) -> Option<SignedDuration> {
        let delays = [commit.authored, commit.committed].map(|at| at.duration_since(self.at));
        delays.into_iter().filter(|delay| (-CLOCK_SLACK..=MAX_DELAY).contains(delay)).map(SignedDuration::abs).min()
    }
}

impl FromIterator<Witnesses> for Witnesses {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all: Vec<Witness> = parts.into_iter().flat_map(|part| part.0).collect();
        all.order_by(|a, b| (a.at, &a.session.id).cmp(&(b.at, &b.session.id)));
        Self(all)
    }
}

impl Context<'_> {
    /// Asks a project's repository something. A project without one gives `None`; a failure is a warning too.
    pub fn ask_git<T>(&self, project: &Project, question: impl FnOnce(&Repository) -> Result<T, String>) -> Option<T> {
        let answer = Repository::open(project.location.as_ref()?).and_then(|repository| question(&repository));
        answer.map_err(|cause| self.history().scan.unreadable(Path::new(&project.root), format!("git: {cause}"))).ok()
    }

    /// For a repository that a session worked in, but did not start in.
    pub fn may_show(&self, project: &Project, filter: &Filter) -> bool {
        !self.settings.excludes(project) && filter.project.as_ref().is_none_or(|wanted| wanted.matches(project))
    }

    /// Gives the commits that no command made to the sessions whose edits are in their diffs, or that they follow up.
    ///
    /// `known` are edits that were read already, with the time from which they are complete.
    pub fn attribute_by_edits(
        &self,
        project: &Project,
        repository: &Repository,
        commits: &mut [Authored],
        known: Option<(&Edits, Timestamp)>,
    ) {
        let identity = repository.identity();
        let mut places = Vec::new();
        let mut unclaimed = Vec::new();
        for (place, Authored { commit, author }) in commits.iter().enumerate() {
            let is_users = identity.owns(commit);
            let is_hopeless = !is_users && known.is_some_and(|(edits, _)| edits.is_empty());
            if author.is_none() && !commit.is_merge() && !is_hopeless && !self.history().scan.is_stopped() {
                places.push(place);
                unclaimed.push(Unclaimed {
                    commit,
                    files: repository.files(&commit.hash).unwrap_or_default(),
                    is_users,
                });
            }
        }
        let all: Vec<&Unclaimed> = unclaimed.iter().collect();
        let mut authors = match known {
            Some((edits, _)) => edits.authors(self, project, &all),
            None => vec![None; all.len()],
        };
        // Other people's commits are many, and rarely hold an edit from before the window.
        let is_sought = |place: &usize| authors[*place].is_none() && (known.is_none() || unclaimed[*place].is_users);
        let sought: Vec<usize> = (0..unclaimed.len()).filter(is_sought).collect();
        let commits_sought: Vec<&Unclaimed> = sought.iter().map(|place| &unclaimed[*place]).collect();
        let earlier = Edits::find(self, project, &commits_sought, known.map(|(_, since)| since));
        for (place, author) in sought.into_iter().zip(earlier.authors(self, project, &commits_sought)) {
            authors[place] = author;
        }
        drop_lookalikes(commits, &unclaimed, &mut authors);
        let mut writers: Vec<(&Commit, Option<&Author>)> =
            commits.iter().map(|authored| (&authored.commit, authored.author.as_ref())).collect();
        for (place, author) in places.iter().zip(&authors) {
            writers[*place].1 = author.as_ref();
        }
        let edits = known.map(|(edits, _)| edits).into_iter().chain([&earlier]).collect();
        let follow_ups = FollowUps::new(self, project, repository, edits, writers);
        let tie =
            |(commit, author): (&Unclaimed, &Option<Author>)| author.clone().or_else(|| follow_ups.followed_by(commit));
        let tied: Vec<Option<Author>> = unclaimed.iter().zip(&authors).map(tie).collect();
        for (place, author) in places.into_iter().zip(tied) {
            commits[place].author = author;
        }
    }
}

/// A session has one person. A commit under another name only has lines like its edits: the same new version number, or
/// the removal of the same dead code.
fn drop_lookalikes(commits: &[Authored], unclaimed: &[Unclaimed], authors: &mut [Option<Author>]) {
    let mut weights: HashMap<usize, HashMap<&str, usize>> = HashMap::new();
    let by_commands = commits.iter().map(|made| (&made.author, &made.commit, true));
    let by_edits = unclaimed.iter().zip(&*authors).map(|(made, author)| (author, made.commit, made.is_users));
    for (author, commit, is_sure) in by_commands.chain(by_edits) {
        let Some(author) = author else { continue };
        *weights.entry(author.session.key()).or_default().entry(&commit.author).or_default() +=
            1 + usize::from(is_sure);
    }
    for (made, author) in unclaimed.iter().zip(authors).filter(|(made, _)| !made.is_users) {
        author.take_if(|author| {
            let by_name = &weights[&author.session.key()];
            by_name.get(made.commit.author.as_str()) < by_name.values().max()
        });
    }
}

/// `author` is part of a name or address; `*` is anyone.
pub fn is_by(commit: &Commit, author: &str) -> bool {
    let author = author.trim().to_lowercase();
    author == "*" || format!("{} <{}>", commit.author, commit.email).to_lowercase().contains(&author)
}
