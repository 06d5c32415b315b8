//! Whether our hints helped, as far as the transcripts that hold them can tell.

use std::ops::ControlFlow;

use providers::{Focus, Kind};

use crate::answer::doctor::HintCounts;
use crate::extract::errors::passes_after;
use crate::extract::own::FIX_OPENING;
use crate::extract::steps::Diffs;
use crate::extract::{Gatherer, Wants, Worker};
use crate::history::{InlineSubagents, Session};
use crate::text::Redactor;

/// The hints in one transcript.
pub fn count(session: &Session, redactor: Redactor) -> HintCounts {
    let mut counts = HintCounts::default();
    let mut gatherer = Gatherer::new(Wants { diffs: Diffs::None, redactor });
    let mut hinted_at = Vec::new();
    session.read(&Focus::default(), InlineSubagents::Included, |event| {
        match event.kind {
            Kind::Hint(hint) if hint.starts_with(FIX_OPENING) => hinted_at.push(event.index),
            Kind::Hint(_) => counts.at_start += 1,
            _ => gatherer.take(event, Worker::Session),
        }
        ControlFlow::Continue(())
    });
    let steps = gatherer.finish().steps;
    for index in hinted_at {
        counts.after_failure += 1;
        let before = &steps[..steps.partition_point(|step| step.index <= index)];
        let failed = before.iter().rposition(|step| step.run().is_some() && step.kind.diagnosis().is_some());
        counts.then_passed +=
            usize::from(failed.is_some_and(|failed| passes_after(&steps[failed], &steps[failed + 1..])));
    }
    counts
}
