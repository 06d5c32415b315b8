//! Finds the history that a fork, a resume or a side question copied, so that it counts once.

use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::store::{self, Folder, Role, SessionFile, Store};
use super::trace::{Trace, hash};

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

/// A side question repeats its parent's last responses. A subagent that a call started repeats nothing.
fn of_subagent(store: &Store, session: &SessionFile) -> Inheritance {
    let owner = match &session.role {
        Role::Subagent(Some(owner)) => owner,
        _ => &session.head().session_id,
    };
    let parent = store.session(owner, session.folder);
    let Some(parent) = parent else { return Inheritance::default() };
    if session.spawn().has_call {
        return Inheritance::default();
    }
    let known = &Trace::of(parent).identities;
    let mut last_line = 0;
    session.each_record(|record, number| {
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
    fn read(session: &SessionFile) -> Self {
        let mut opening = Self::default();
        session.each_record(|record, number| {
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
    let opening = Opening::read(session);
    let relatives = relatives(store, session, &opening);
    if relatives.is_empty() && opening.origins.is_empty() {
        return Inheritance::default();
    }
    let own = Trace::of(session);
    let traces: Vec<&Trace> = relatives.iter().map(|relative| Trace::of(relative)).collect();
    let mut holders: FxHashMap<u64, usize> = FxHashMap::default();
    for identity in traces.iter().chain([&own]).flat_map(|trace| &trace.identities) {
        *holders.entry(*identity).or_default() += 1;
    }
    let own_age = own.age(&holders);
    let mut elders: Vec<_> = traces.iter().map(|trace| (trace.age(&holders), *trace)).collect();
    elders.retain(|(age, trace)| own.names(&trace.id) || (*age < own_age && !trace.names(&own.id)));
    elders.sort_by_key(|(age, _)| *age);
    // The nearest ancestor shares the most. Of equals the oldest wins, as the others are its forks too.
    let shared = |elder: &Trace| own.lines.iter().rfind(|line| elder.identities.contains(&line.identity));
    let nearest =
        elders.iter().filter_map(|(_, elder)| Some((shared(elder)?, *elder))).rev().max_by_key(|(line, _)| line.number);
    match nearest {
        Some((line, origin)) => Inheritance {
            last_line: line.number.max(own.last_marked_line()),
            origin: Some(origin.id.clone()),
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

/// The other sessions that this one names, or that open as it does. A copy keeps the `cwd` of its first line, so those
/// lie in its own folder, in that `cwd`'s, or in that of a worktree which they moved to.
fn relatives<'s>(store: &'s Store, session: &SessionFile, opening: &Opening) -> Vec<&'s SessionFile> {
    let own_folder = &store.folders[session.folder];
    let head = session.head();
    let first_slug = store::slug(head.outline.as_ref().map_or("", |outline| &outline.folder));
    let is_near = |folder: &&Folder| {
        folder.slug == own_folder.slug
            || folder.slug.strip_prefix(&first_slug).is_some_and(|rest| rest.is_empty() || rest.starts_with("--"))
    };
    let mut relatives: Vec<&SessionFile> =
        opening.origins.iter().filter_map(|id| store.session(id, session.folder)).collect();
    for folder in store.folders.iter().filter(is_near) {
        let places = by_opening(folder).get(&head.opening).into_iter().flatten();
        relatives.extend(places.map(|place| &*folder.sessions[*place]));
    }
    if opening.may_be_renumbered {
        let opens_alike = |other: &&SessionFile| {
            *other.first_response.get_or_init(|| Opening::read(other).response) == opening.response
        };
        relatives.extend(own_folder.sessions.iter().map(|other| &**other).filter(opens_alike));
    }
    relatives.retain(|other| other.id != session.id);
    relatives.sort_by_key(|other| &other.id);
    relatives.dedup_by_key(|other| &other.id);
    relatives
}

fn by_opening(folder: &Folder) -> &FxHashMap<String, Vec<usize>> {
    folder.by_opening.get().unwrap_or_else(|| {
        let openings: Vec<&str> = folder.sessions.par_iter().map(|session| session.head().opening.as_str()).collect();
        folder.by_opening.get_or_init(|| {
            let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (place, opening) in openings.into_iter().enumerate().filter(|(_, opening)| !opening.is_empty()) {
                places.entry(opening.to_owned()).or_default().push(place);
            }
            places
        })
    })
}
