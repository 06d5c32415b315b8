//! Finds the notes that hide a lesson. One can be in any session that was active after the lesson.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use providers::{Focus, Needle, Wanted, Window};

use super::Context;
use crate::extract::steps::Diffs;
use crate::extract::{Work, own};
use crate::history::{Filter, Session};

pub struct Retractions<'c> {
    context: &'c Context<'c>,
    needle: Needle,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    /// By lesson id, the last time that it was retracted.
    retracted: HashMap<String, Timestamp>,
    searched: HashSet<usize>,
}

impl<'c> Retractions<'c> {
    pub fn new(context: &'c Context<'c>) -> Self {
        Self { context, needle: Needle::exactly("retracts"), found: Mutex::default() }
    }

    /// For each needle, whether a session or its subagents may hold it. Retractions are looked for in the same pass.
    pub fn mentions(&self, family: &[Session], needles: &[&Needle]) -> Vec<bool> {
        let all: Vec<&Needle> = needles.iter().copied().chain([&self.needle]).collect();
        let mut held = vec![false; all.len()];
        for member in family {
            held.iter_mut().zip(member.mentions(&all)).for_each(|(held, found)| *held |= found);
        }
        let may_retract = held.pop() == Some(true);
        let Some(lead) = family.first() else { return held };
        let is_new = self.lock().searched.insert(lead.key());
        if is_new && may_retract {
            let notes = Needle::any_of([own::NOTE_TOOL]);
            let focus = Focus { only: Some(Wanted { requests: false, calls: Some(&notes) }), ..Focus::default() };
            self.take(lead, &self.context.gather(family, &focus, Diffs::None));
        }
        held
    }

    /// Takes the retractions of a session whose notes have been read.
    pub fn take(&self, session: &Session, work: &Work) {
        let mut found = self.lock();
        found.searched.insert(session.key());
        for (id, noted) in work.notes.iter().filter_map(|note| Some((note.text.retracts.clone()?, note.at))) {
            found.retracted.entry(id).and_modify(|at| *at = noted.max(*at)).or_insert(noted);
        }
    }

    /// Searches the sessions that have been active since then, and have not been searched.
    pub fn search_since(&self, since: Option<Timestamp>) {
        let history = self.context.history();
        let mut sessions = history.select(&Filter { project: None, window: Window { since, until: None } });
        sessions.retain(|session| !self.lock().searched.contains(&session.key()));
        history.map(sessions, |session| Some(self.mentions(&history.family(session), &[])));
    }

    /// A note that is recorded again after its retraction stands again, so its time is given.
    pub fn hides(&self, id: &str, noted_at: Option<Timestamp>) -> bool {
        self.lock().retracted.get(id).is_some_and(|retracted| noted_at.is_none_or(|noted| noted <= *retracted))
    }

    fn lock(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
