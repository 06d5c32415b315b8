//! Finds the history that a fork, a resume or a side question copied, so that it counts once.

use std::ops::ControlFlow;

use super::family;
use super::store::{Role, SessionFile, Store};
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
pub struct Opening {
    pub origins: Vec<String>,
    pub response: String,
    /// The first versions copy with new `uuid`s, and such a copy has no request ids.
    pub may_be_renumbered: bool,
}

impl Opening {
    pub fn read(session: &SessionFile) -> Self {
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
    let nearest = family::nearest_ancestor(store, session, &opening);
    if nearest.is_none() && opening.origins.is_empty() {
        return Inheritance::default();
    }
    let own = Trace::of(session);
    match nearest {
        Some((line, origin)) => Inheritance {
            last_line: line.number.max(own.last_marked_line()),
            origin: Some(origin.id.clone()),
            cost: Trace::of(&origin).cost_at(line.identity),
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
