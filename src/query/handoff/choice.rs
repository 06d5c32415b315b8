//! Which session to hand over, when none is named.

use providers::{Focus, Starter};

use crate::extract::ending::Status;
use crate::extract::steps::Diffs;
use crate::history::{Filter, Session};
use crate::query::{Context, titles};

const WRITE_DELAY: std::time::Duration = std::time::Duration::from_millis(600);
const LOOKS: u32 = 12;
/// Behind this many automated sessions that changed nothing, the person's own is not worth the wait.
const MAX_PASSED_OVER: usize = 200;

/// The latest session that could be carried on. An automated one must have changed files, unless there is no other.
pub fn latest(context: &Context, filter: &Filter) -> Option<Session> {
    let mut fallback = None;
    for session in candidates(context, filter).take(MAX_PASSED_OVER) {
        if is_the_persons_work(context, &session) {
            return Some(session);
        }
        fallback.get_or_insert(session);
    }
    fallback
}

/// Newest first. The one that is asking is never among them.
pub fn candidates<'c>(context: &'c Context, filter: &'c Filter) -> impl Iterator<Item = Session> + 'c {
    let has_worked = |session: &Session| filter.window.is_open() || session.has_event_in(filter.window);
    context.history().newest_first(filter).filter(move |session| has_worked(session) && can_hand_over(context, session))
}

pub fn is_the_persons_work(context: &Context, session: &Session) -> bool {
    if session.facts().is_some_and(|facts| !titles::is_automated(session, &facts)) {
        return true;
    }
    let changed_files = || context.family_work(session, &Focus::default(), Diffs::None).has_changes();
    session.starter() != Starter::Reviewer && changed_files()
}

fn can_hand_over(context: &Context, session: &Session) -> bool {
    context.caller.session_id.as_ref() != Some(&session.id) && session.facts().is_some() && !is_asking(context, session)
}

/// An agent writes its call a moment after making it, so a session in mid-turn is watched for that long. One that
/// has only just begun has nothing to hand over either way.
fn is_asking(context: &Context, session: &Session) -> bool {
    let ending = context.ending_of(session);
    if ending.is_calling_us || ending.status(session.last_active(), context.now) != Status::Active {
        return ending.is_calling_us;
    }
    let work = context.own_work(session, &Focus::default(), Diffs::None);
    let has_only_begun = work.closings.is_empty() && work.steps.is_empty() && work.todos.is_empty();
    let calls_soon = || {
        std::thread::sleep(WRITE_DELAY / LOOKS);
        context.ending_of(session).is_calling_us
    };
    has_only_begun || (context.caller.session_id.is_none() && (0..LOOKS).any(|_| calls_soon()))
}
