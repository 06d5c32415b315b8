//! Adds to each fix what the agent said was wrong. A session's work keeps no messages from the middle of a turn, so they
//! are read again, in the few sessions that have such a fix.

use std::ops::{ControlFlow, RangeInclusive};

use jiff::Timestamp;
use providers::{Event, Kind};

use super::Lesson;
use crate::extract::fixes::Worth;
use crate::extract::steps::Step;
use crate::extract::{cues, own};
use crate::text::Redactor;

/// From a failure to the run that passed.
#[derive(Clone)]
pub(super) struct Repair {
    places: RangeInclusive<u64>,
    /// A subagent's steps have places of their own, so the time has to fit too.
    times: RangeInclusive<Timestamp>,
}

impl Repair {
    pub(super) fn between(failed: &Step, passed: &Step) -> Self {
        Self { places: failed.index..=passed.index, times: failed.at..=passed.at }
    }
}

pub struct Causes<'l> {
    fixes: Vec<(&'l mut Lesson, Option<String>)>,
    last_place: u64,
}

impl<'l> Causes<'l> {
    /// `None` if there is nothing to read for.
    pub fn sought_for(lessons: impl IntoIterator<Item = &'l mut Lesson>) -> Option<Self> {
        let fixes: Vec<_> =
            lessons.into_iter().filter(|lesson| lesson.repair.is_some()).map(|lesson| (lesson, None)).collect();
        let last_place = fixes.iter().filter_map(|(fix, _)| Some(*fix.repair.as_ref()?.places.end())).max()?;
        Some(Self { fixes, last_place })
    }

    /// The last cause that was told prevails, as the ones before it were guesses.
    pub fn take(&mut self, event: &Event, redactor: Redactor) -> ControlFlow<()> {
        let Kind::Message { text, .. } = &event.kind else { return ControlFlow::Continue(()) };
        if event.index > self.last_place {
            return ControlFlow::Break(());
        }
        let is_during = |repair: &Repair| repair.places.contains(&event.index) && repair.times.contains(&event.at);
        for (_, cause) in self.fixes.iter_mut().filter(|(fix, _)| fix.repair.as_ref().is_some_and(is_during)) {
            if let Some(told) = cues::cause_in(&redactor.apply(own::without_hint(&text.get()))) {
                *cause = Some(told.to_owned());
            }
        }
        ControlFlow::Continue(())
    }

    pub fn finish(self) {
        for (fix, cause) in self.fixes {
            let Some(cause) = cause else { continue };
            // Below the error's message.
            fix.body = fix.body.replacen("\n\n", &format!("\n\n{cause}\n\n"), 1);
            fix.worth = Worth::Lasting;
        }
    }
}
