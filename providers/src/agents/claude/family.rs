//! Sessions that may be copies of each other. A family is compared once, however many members ask about it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::copies::Opening;
use super::store::{self, Folder, SessionFile, Store};
use super::trace::{Trace, TracedLine};

#[derive(Default)]
pub struct Families(Mutex<FxHashMap<Kinship, Arc<OnceLock<Family>>>>);

/// All that decides who a session's relatives are.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kinship {
    folder: usize,
    first_slug: String,
    opening: String,
    /// The first reply's id, where a copy may have new `uuid`s.
    response: Option<String>,
    /// The sessions that it names and that do not open as it does.
    others: Vec<String>,
}

struct Family {
    /// Oldest first.
    members: Vec<Arc<SessionFile>>,
    by_id: FxHashMap<String, usize>,
    /// For each line's identity, the members that hold it, oldest first.
    holders: FxHashMap<u64, Vec<usize>>,
}

/// The last line that a session has from an elder, and that elder. Of equals the oldest wins, as the others are its
/// forks too.
pub fn nearest_ancestor<'s>(
    store: &Store,
    session: &'s SessionFile,
    opening: &Opening,
) -> Option<(&'s TracedLine, Arc<SessionFile>)> {
    let kinship = Kinship::of(store, session, opening);
    let groups = kinship.groups(store);
    let is_alone = groups.iter().flat_map(|group| group.iter()).all(|member| member.id == session.id);
    if is_alone && kinship.others.is_empty() {
        return None;
    }
    let shared =
        store.families.0.lock().unwrap_or_else(PoisonError::into_inner).entry(kinship.clone()).or_default().clone();
    let family = shared.get_or_init(|| {
        let named = kinship.others.iter().filter_map(|id| store.session(id, kinship.folder));
        Family::new(groups.into_iter().flatten().chain(named).cloned().collect())
    });
    let own = Trace::of(session);
    let own_rank = family.by_id.get(&session.id).copied().unwrap_or(usize::MAX);
    let trace_of = |rank: usize| Trace::of(&family.members[rank]);
    let named: Vec<usize> = own.origins.iter().filter_map(|id| family.by_id.get(id).copied()).collect();
    own.lines.iter().rev().find_map(|line| {
        let holders = family.holders.get(&line.identity)?;
        let older = holders.iter().take_while(|rank| **rank < own_rank).find(|rank| !trace_of(**rank).names(&own.id));
        let named = named.iter().filter(|rank| holders.binary_search(rank).is_ok());
        Some((line, family.members[*named.chain(older).min()?].clone()))
    })
}

impl Kinship {
    fn of(store: &Store, session: &SessionFile, opening: &Opening) -> Self {
        let head = session.head();
        let opens_alike = |id: &String| {
            let other = store.session(id, session.folder);
            other.is_some_and(|other| other.folder == session.folder && other.head().opening == head.opening)
        };
        let mut others = opening.origins.clone();
        others.retain(|id| head.opening.is_empty() || !opens_alike(id));
        others.sort();
        others.dedup();
        Self {
            folder: session.folder,
            first_slug: store::slug(head.outline.as_ref().map_or("", |outline| &outline.folder)),
            opening: head.opening.clone(),
            response: opening.may_be_renumbered.then(|| opening.response.clone()),
            others,
        }
    }

    /// The sessions that open alike. A copy keeps the `cwd` of its first line, so those lie in its own folder, in that
    /// `cwd`'s, or in that of a worktree which they moved to.
    fn groups<'s>(&self, store: &'s Store) -> Vec<&'s Vec<Arc<SessionFile>>> {
        let own = &store.folders[self.folder];
        let is_near = |folder: &&Folder| {
            let rest = folder.slug.strip_prefix(&self.first_slug);
            folder.slug == own.slug || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("--"))
        };
        let by_opening =
            |folder: &'s Folder| grouped(&folder.by_opening, folder, |session| session.head().opening.clone());
        let mut groups: Vec<_> =
            store.folders.iter().filter(is_near).filter_map(|folder| by_opening(folder).get(&self.opening)).collect();
        if let Some(response) = &self.response {
            groups.extend(grouped(&own.by_response, own, |session| Opening::read(session).response).get(response));
        }
        groups
    }
}

pub type Groups = OnceLock<FxHashMap<String, Vec<Arc<SessionFile>>>>;

fn grouped<'c>(
    cell: &'c Groups,
    folder: &Folder,
    key: impl Fn(&SessionFile) -> String + Sync,
) -> &'c FxHashMap<String, Vec<Arc<SessionFile>>> {
    if let Some(groups) = cell.get() {
        return groups;
    }
    // Read before the cell is locked: a thread that waits on rayon may steal work that needs the cell.
    let keys: Vec<String> = folder.sessions.par_iter().map(|session| key(session)).collect();
    cell.get_or_init(|| {
        let mut groups: FxHashMap<String, Vec<Arc<SessionFile>>> = FxHashMap::default();
        for (key, session) in keys.into_iter().zip(&folder.sessions).filter(|(key, _)| !key.is_empty()) {
            groups.entry(key).or_default().push(session.clone());
        }
        groups
    })
}

impl Family {
    fn new(mut members: Vec<Arc<SessionFile>>) -> Self {
        // Of a session that is stored twice, the longer copy stands.
        members.sort_by_cached_key(|member| (member.id.clone(), std::cmp::Reverse(Trace::of(member).lines.len())));
        members.dedup_by(|a, b| a.id == b.id);
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        for identity in members.iter().flat_map(|member| &Trace::of(member).identities) {
            *counts.entry(*identity).or_default() += 1;
        }
        // The sort is stable, so the id settles a tie.
        members.sort_by_cached_key(|member| Trace::of(member).age(&counts));
        let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (rank, member) in members.iter().enumerate() {
            for identity in &Trace::of(member).identities {
                holders.entry(*identity).or_default().push(rank);
            }
        }
        let by_id = members.iter().enumerate().map(|(rank, member)| (member.id.clone(), rank)).collect();
        Self { members, by_id, holders }
    }
}
