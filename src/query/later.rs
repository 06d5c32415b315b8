//! The sessions in which an error that one session left open may have been fixed.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Order, Window};

use super::Context;
use crate::extract::Work;
use crate::extract::steps::{Diffs, Step};
use crate::history::{History, Session};
use crate::parallel;

/// A fix is looked for in this many later sessions, for this long. Further on, too much has changed to call it one.
const MAX_SESSIONS: usize = 8;
const MAX_WAIT: SignedDuration = SignedDuration::from_hours(14 * 24);

pub struct LaterSessions {
    /// By the root of their project, oldest first.
    by_project: HashMap<String, Vec<Session>>,
}

impl LaterSessions {
    pub fn among(history: &History, sessions: &[Session]) -> Self {
        let projects = parallel::map(sessions, |session| history.project_of(session));
        let mut by_project: HashMap<String, Vec<Session>> = HashMap::new();
        for (session, project) in sessions.iter().zip(projects) {
            by_project.entry(project.root.clone()).or_default().push(session.clone());
        }
        for sessions in by_project.values_mut() {
            sessions.order_by(|a, b| b.newer_first(a));
        }
        Self { by_project }
    }

    /// What the project's next sessions did from then on, up to the first that met the error again.
    pub fn work_after(
        &self,
        context: &Context,
        session: &Session,
        after: Timestamp,
        is_same_error: impl Fn(&Step) -> bool,
    ) -> Vec<Work> {
        let window = Window { since: Some(after), until: after.checked_add(MAX_WAIT).ok() };
        let sessions = self.by_project.get(&context.history().project_of(session).root).map_or(&[][..], Vec::as_slice);
        let later = &sessions[sessions.partition_point(|other| other.last_active() < Some(after))..];
        let next = later.iter().filter(|other| other.id != session.id).take(MAX_SESSIONS);
        let mut works = Vec::new();
        for other in next.filter(|other| other.may_overlap(window)) {
            let work = context.family_work(other, &Focus { window, ..Focus::default() }, Diffs::Brief);
            let met_it_again = work.steps.iter().any(&is_same_error);
            works.push(work);
            if met_it_again {
                break;
            }
        }
        works
    }
}
