//! From an id, or the start of one, to a session; and back to the shortest start that is unique.

use providers::Order;

use super::session::INLINE_MARK;
use super::{History, Session};
use crate::sentences::BadValue;

const MAX_CANDIDATES_SHOWN: usize = 10;
const MIN_SHORT_ID_BYTES: usize = 8;

impl History {
    /// The error lets the caller correct the id.
    pub fn find(&self, id: &str) -> Result<Session, BadValue> {
        let mut candidates = self.candidates(id.trim());
        candidates.order_by(Session::newer_first);
        match &candidates[..] {
            [session] => Ok(session.clone()),
            [] => Err(BadValue::NoSuchSession { id: id.into(), folders: self.settings.folders() }),
            _ => {
                let named = |session: &Session| {
                    format!("{} ({}, {})", session.id, session.source(), self.project_of(session).name)
                };
                let newest = candidates.iter().take(MAX_CANDIDATES_SHOWN).map(named).collect();
                Err(BadValue::AmbiguousSession { id: id.into(), count: candidates.len(), newest })
            }
        }
    }

    fn candidates(&self, start: &str) -> Vec<Session> {
        let mut exact = self.sources.iter().filter_map(|source| Some(&source.sessions[*source.positions.get(start)?]));
        if let Some(session) = exact.find(|session| self.is_visible(session)) {
            return vec![session.clone()];
        }
        let mut found = match start.split_once(INLINE_MARK) {
            Some((parent, agent)) if !agent.contains(INLINE_MARK) => self.inline_candidates(parent, agent),
            _ => self.of_listed(|session| Some(self.starting_with(start, session))).concat(),
        };
        if found.iter().any(|session| session.id == start) {
            found.retain(|session| session.id == start);
        }
        found.order_by(|a, b| a.id.cmp(&b.id));
        found.dedup_by(|a, b| a.id == b.id);
        found
    }

    /// Of a session and the subagents beneath it.
    fn starting_with(&self, start: &str, session: &Session) -> Vec<Session> {
        let all = session.nested().into_iter().chain([session.clone()]);
        all.filter(|session| session.id.starts_with(start) && self.is_visible(session)).collect()
    }

    /// Both the session's id and the subagent's may be cut short.
    fn inline_candidates(&self, parent: &str, agent: &str) -> Vec<Session> {
        let parents = self.candidates(parent).into_iter().take(MAX_CANDIDATES_SHOWN);
        parents
            .flat_map(|parent| parent.inline_subagents())
            .filter(|child| child.id.rsplit(INLINE_MARK).next().is_some_and(|own| own.starts_with(agent)))
            .collect()
    }

    /// Gives, for an id, a start of it that no other session has.
    pub fn id_shortener(&self) -> impl Fn(&str) -> String {
        let mut ids: Vec<&str> =
            self.sources.iter().flat_map(|source| &source.sessions).map(|session| session.id.as_str()).collect();
        ids.sort_unstable();
        move |id| {
            let Ok(place) = ids.binary_search(&id) else { return id.to_owned() };
            let neighbours = [place.checked_sub(1), Some(place + 1)].into_iter().filter_map(|place| ids.get(place?));
            let shared = neighbours
                .map(|other| other.bytes().zip(id.bytes()).take_while(|(a, b)| a == b).count())
                .max()
                .unwrap_or(0);
            // Ids that sort by time share long starts with sessions yet to come, so a fixed start does not count.
            let fixed = id.find('_').map_or(0, |end| end + 1);
            id[..id.ceil_char_boundary((fixed + MIN_SHORT_ID_BYTES).max(shared + 1))].to_owned()
        }
    }
}
