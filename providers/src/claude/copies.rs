//! Finds the history that a fork, a resume or a side question copied, so that it counts once.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::record::Record;
use super::store::{Role, SessionFile, Store};
use crate::{Scan, json};

/// A copy's marks are on its first prompt or first reply; a session with no reply by now has none.
const MAX_OPENING_LINES: u64 = 200;

#[derive(Default)]
pub struct Inheritance {
    /// The last line that is copied; 0 if none is.
    pub last_line: u64,
    pub origin: Option<String>,
    pub cost: InheritedCost,
}

/// A fork's running cost can start from its origin's.
#[derive(Clone, Copy, Default)]
pub enum InheritedCost {
    #[default]
    None,
    /// Included in the totals of the run that has this start time.
    Of {
        run: i64,
        usd: f64,
    },
    Unknown,
}

pub fn inheritance<'s>(store: &Store, session: &'s SessionFile) -> &'s Inheritance {
    // Worked out before the cell is locked: this uses rayon, and a waiting thread may steal work that needs the cell.
    session.inheritance.get().unwrap_or_else(|| {
        let found = if session.is_subagent() { of_subagent(store, session) } else { of_session(store, session) };
        session.inheritance.get_or_init(|| found)
    })
}

fn each_record(session: &SessionFile, scan: &Scan, mut visit: impl FnMut(&Record, u64) -> ControlFlow<()>) {
    session.file.lines(scan, |line| {
        let flow = json::with_mending(line.bytes, |text| json::object(text).map(|record| visit(&record, line.number)));
        flow.unwrap_or(ControlFlow::Continue(()))
    });
}

fn hash(identity: &str) -> u64 {
    FxBuildHasher.hash_one(identity)
}

/// A side question repeats its parent's last responses. A subagent that a call started repeats nothing.
fn of_subagent(store: &Store, session: &SessionFile) -> Inheritance {
    let scan = &*store.scan;
    let owner = match &session.role {
        Role::Subagent(Some(owner)) => owner,
        _ => &session.head(scan).session_id,
    };
    let parent = store.sessions.iter().find(|parent| parent.id == *owner);
    let Some(parent) = parent.filter(|_| !session.spawn().has_call) else { return Inheritance::default() };
    let known =
        parent.identities.get_or_init(|| Trace::read(parent, scan).lines.iter().map(|line| line.identity).collect());
    let mut last_line = 0;
    each_record(session, scan, |record, number| {
        if record.is_conversation() && known.contains(&hash(&record.identity())) {
            last_line = number;
        } else if record.kind.str() == "assistant" {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    Inheritance { last_line, ..Inheritance::default() }
}

/// What a file shows up to its first reply.
#[derive(Default)]
struct Opening {
    origins: Vec<String>,
    response: String,
    /// The first versions copy with new `uuid`s, and such a copy has no request ids.
    may_be_renumbered: bool,
}

impl Opening {
    fn read(session: &SessionFile, scan: &Scan) -> Self {
        let mut opening = Self::default();
        each_record(session, scan, |record, number| {
            if record.is_conversation() {
                opening.origins.extend(record.origins(&session.id));
            }
            if record.kind.str() == "assistant" {
                opening.response = record.message.id.str().into();
                opening.may_be_renumbered = !record.request_id.is_present() && !opening.response.is_empty();
                return ControlFlow::Break(());
            }
            if number < MAX_OPENING_LINES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        opening
    }
}

fn of_session(store: &Store, session: &SessionFile) -> Inheritance {
    let scan = &*store.scan;
    let opening = Opening::read(session, scan);
    let relatives = relatives(store, session, &opening);
    if relatives.is_empty() && opening.origins.is_empty() {
        return Inheritance::default();
    }
    let own = Trace::read(session, scan);
    let traces: Vec<Trace> = relatives.iter().map(|relative| Trace::read(relative, scan)).collect();
    let mut holders: FxHashMap<u64, usize> = FxHashMap::default();
    for identity in traces.iter().chain([&own]).flat_map(|trace| &trace.identities) {
        *holders.entry(*identity).or_default() += 1;
    }
    let own_age = own.age(&holders);
    let mut elders: Vec<_> = traces.iter().map(|trace| (trace.age(&holders), trace)).collect();
    elders.retain(|(age, trace)| own.names(trace.id) || (*age < own_age && !trace.names(own.id)));
    elders.sort_by_key(|(age, _)| *age);
    // The nearest ancestor shares the most. Of equals the oldest wins, as the others are its forks too.
    let shared = |elder: &Trace| own.lines.iter().rfind(|line| elder.identities.contains(&line.identity));
    let nearest =
        elders.iter().filter_map(|(_, elder)| Some((shared(elder)?, *elder))).rev().max_by_key(|(line, _)| line.number);
    match nearest {
        Some((line, origin)) => Inheritance {
            last_line: line.number.max(own.last_marked_line()),
            origin: Some(origin.id.to_owned()),
            cost: origin.cost_at(line.identity),
        },
        // When every line names another session, the file was only renamed.
        None if own.origins.is_empty() || own.lines.iter().all(|line| line.is_marked) && !own.is_branch => {
            Inheritance::default()
        }
        None => Inheritance {
            last_line: own.last_marked_line(),
            origin: own.origins.last().cloned(),
            cost: InheritedCost::Unknown,
        },
    }
}

/// The other sessions that open as this one does, or that it names.
fn relatives<'s>(store: &'s Store, session: &SessionFile, opening: &Opening) -> Vec<&'s SessionFile> {
    let scan = &*store.scan;
    let by_opening = store.by_opening.get().unwrap_or_else(|| {
        let openings: Vec<&str> = store.sessions.par_iter().map(|other| other.head(scan).opening.as_str()).collect();
        store.by_opening.get_or_init(|| {
            let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (place, opening) in openings.into_iter().enumerate().filter(|(_, opening)| !opening.is_empty()) {
                places.entry(opening.to_owned()).or_default().push(place);
            }
            places
        })
    });
    let places = by_opening.get(&session.head(scan).opening).into_iter().flatten();
    let mut relatives: Vec<&SessionFile> = places.map(|place| &*store.sessions[*place]).collect();
    if opening.may_be_renumbered || !opening.origins.is_empty() {
        relatives.extend(store.sessions.iter().map(|other| &**other).filter(|other| {
            let is_neighbour = other.folder().as_os_str() == session.folder().as_os_str();
            opening.origins.contains(&other.id)
                || (opening.may_be_renumbered
                    && is_neighbour
                    && *other.first_response.get_or_init(|| Opening::read(other, scan).response) == opening.response)
        }));
    }
    relatives.retain(|other| other.id != session.id);
    relatives.sort_by_key(|other| &other.id);
    relatives.dedup_by_key(|other| &other.id);
    relatives
}

/// A whole file, reduced to what a comparison needs.
struct Trace<'s> {
    id: &'s str,
    lines: Vec<TracedLine>,
    identities: FxHashSet<u64>,
    origins: Vec<String>,
    is_branch: bool,
    /// When the file was begun, if a line before the copy tells it.
    begun: Option<Timestamp>,
    /// Running costs, each with the count of conversation lines before it.
    costs: Vec<(usize, InheritedCost)>,
}

struct TracedLine {
    number: u64,
    identity: u64,
    at: Timestamp,
    is_marked: bool,
    is_prompt: bool,
}

impl<'s> Trace<'s> {
    fn read(session: &'s SessionFile, scan: &Scan) -> Self {
        let (mut lines, mut origins, mut costs, mut is_branch) =
            (Vec::<TracedLine>::new(), Vec::new(), Vec::new(), false);
        each_record(session, scan, |record, number| {
            if record.is_conversation() && !record.identity().is_empty() {
                let named: Vec<String> = record.origins(&session.id).collect();
                let at = record.timestamp.time().or(lines.last().map(|line| line.at)).unwrap_or_default();
                let (identity, is_marked) = (hash(&record.identity()), !named.is_empty());
                lines.push(TracedLine {
                    number,
                    identity,
                    at,
                    is_marked,
                    is_prompt: record.identity() == record.uuid.str(),
                });
                is_branch |= record.forked_from.session_id.is_present();
                for origin in named {
                    if !origins.contains(&origin) {
                        origins.push(origin);
                    }
                }
            } else if let Some(usd) = record.total_cost_usd.number() {
                costs.push((lines.len(), InheritedCost::Of { run: record.start_time.number().unwrap_or(0), usd }));
            }
            ControlFlow::Continue(())
        });
        let begun = session.head(scan).first_time.filter(|first| lines.first().is_some_and(|line| *first > line.at));
        let identities = lines.iter().map(|line| line.identity).collect();
        Self { id: &session.id, lines, identities, origins, is_branch, begun, costs }
    }

    fn names(&self, id: &str) -> bool {
        self.origins.iter().any(|origin| origin == id)
    }

    /// Orders a family from its origin on: by when each file was begun, as far as that shows, and then by when it
    /// first did something that no relative holds.
    fn age(&self, holders: &FxHashMap<u64, usize>) -> (Option<Timestamp>, Option<Timestamp>, &'s str) {
        let parting = self.lines.iter().find(|line| holders.get(&line.identity) == Some(&1)).or(self.lines.last());
        let marked = self.last_marked_line();
        let first_own = self.lines.iter().find(|line| line.number > marked).or(self.lines.last());
        (self.begun.or(first_own.map(|line| line.at)), parting.map(|line| line.at), self.id)
    }

    /// Where the copy ends by the file's own marks: some versions mark only prompts, some only replies.
    fn last_marked_line(&self) -> u64 {
        let marked = self.lines.iter().rfind(|line| line.is_marked).map_or(0, |line| line.number);
        let rest = self.lines.iter().filter(|line| marked > 0 && line.number > marked);
        let copied = rest.take_while(|line| self.begun.map_or(!line.is_prompt, |begun| line.at < begun));
        copied.last().map_or(marked, |line| line.number)
    }

    /// The running cost when this was the last line.
    fn cost_at(&self, identity: u64) -> InheritedCost {
        let count = self.lines.iter().rposition(|line| line.identity == identity).map_or(0, |place| place + 1);
        self.costs.iter().rfind(|(before, _)| *before <= count).map_or(InheritedCost::None, |(_, cost)| *cost)
    }
}
