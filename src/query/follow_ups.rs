//! Ties a commit to the session whose work it goes on with, where no transcript has its lines: a formatter ran, the person
//! touched the work up, or the record ends early.

use rustc_hash::FxHashMap;

use super::Context;
use super::commits::Author;
use super::edit_evidence::{Edits, MIN_SHARE_OF_FILES, Unclaimed};
use crate::answer::trace::Evidence;
use crate::git::{Commit, Repository};
use crate::history::{Project, Session};

/// After more commits than this, the work has moved on from the session's.
const MAX_COMMITS_BETWEEN: usize = 8;

pub struct FollowUps<'f> {
    context: &'f Context<'f>,
    project: &'f Project,
    repository: &'f Repository,
    edits: Vec<&'f Edits>,
    by_hash: FxHashMap<&'f str, (&'f Commit, Option<&'f Author>)>,
}

impl<'f> FollowUps<'f> {
    /// `writers` are the commits that were looked into, each with the session that wrote it.
    pub fn new(
        context: &'f Context<'f>,
        project: &'f Project,
        repository: &'f Repository,
        edits: Vec<&'f Edits>,
        writers: Vec<(&'f Commit, Option<&'f Author>)>,
    ) -> Self {
        let by_hash = writers.into_iter().map(|(commit, writer)| (commit.hash.as_str(), (commit, writer))).collect();
        Self { context, project, repository, edits, by_hash }
    }

    /// The session that last edited its files, if that also wrote the commit on which the same person built it.
    pub fn followed_by(&self, unclaimed: &Unclaimed) -> Option<Author> {
        let editors: Vec<_> =
            self.edits.iter().flat_map(|edits| edits.last_editors(self.context, self.project, unclaimed)).collect();
        let &(at, session) = editors.iter().max_by_key(|(at, _)| *at)?;
        let own_files = editors.iter().filter(|(_, editor)| editor.id == session.id).count();
        if own_files * MIN_SHARE_OF_FILES < unclaimed.files.len() {
            return None;
        }
        let is_same_persons = |earlier: &Commit| !earlier.is_merge() && earlier.email == unclaimed.commit.email;
        let ancestors = std::iter::successors(self.parent(unclaimed.commit), |commit| self.parent(commit));
        let mut ancestors = ancestors.take(MAX_COMMITS_BETWEEN).take_while(is_same_persons);
        let writer = ancestors.find_map(|earlier| self.writer(&earlier, unclaimed.is_users))?;
        (writer.id == session.id).then_some(Author { session: writer, at, evidence: Evidence::FollowUp })
    }

    fn parent(&self, commit: &Commit) -> Option<Commit> {
        let hash = commit.parents.first()?;
        let known = self.by_hash.get(hash.as_str()).map(|(parent, _)| (*parent).clone());
        known.or_else(|| self.repository.commit(hash).ok()?)
    }

    /// Of a commit from before the window, only its edits can tell.
    fn writer(&self, commit: &Commit, is_users: bool) -> Option<Session> {
        if let Some((_, writer)) = self.by_hash.get(commit.hash.as_str()) {
            return writer.map(|author| author.session.clone());
        }
        let opened = Unclaimed { commit, files: self.repository.files(&commit.hash).ok()?, is_users };
        let mut authors = self.edits.iter().flat_map(|edits| edits.authors(self.context, self.project, &[&opened]));
        authors.find_map(|author| Some(author?.session))
    }
}
