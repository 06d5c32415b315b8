//! Active time: the stretches in which events follow each other closely.

use jiff::{SignedDuration, Timestamp};
use providers::Window;

const MAX_GAP: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Default)]
pub struct Activity {
    /// In no order, and they may overlap.
    stretches: Vec<(Timestamp, Timestamp)>,
}

impl Activity {
    pub fn note(&mut self, at: Timestamp) {
        match self.stretches.last_mut() {
            Some((start, end)) if at.duration_since(*end) <= MAX_GAP && start.duration_since(at) <= MAX_GAP => {
                *start = at.min(*start);
                *end = at.max(*end);
            }
            _ => self.stretches.push((at, at)),
        }
    }

    /// Time in which both were active counts once.
    pub fn join(&mut self, other: &Self) {
        self.stretches.extend(&other.stretches);
    }

    /// The part from one moment up to another.
    pub fn between(&self, since: Timestamp, until: Option<Timestamp>) -> Self {
        let overlapping =
            self.stretches.iter().filter(|(start, end)| *end >= since && until.is_none_or(|until| *start < until));
        Self {
            stretches: overlapping
                .map(|(start, end)| (since.max(*start), until.map_or(*end, |until| until.min(*end))))
                .collect(),
        }
    }

    /// The first and the last event.
    pub fn bounds(&self) -> Option<(Timestamp, Timestamp)> {
        self.stretches.iter().copied().reduce(|all, (start, end)| (all.0.min(start), all.1.max(end)))
    }

    /// In order and apart.
    pub fn stretches(&self) -> Vec<(Timestamp, Timestamp)> {
        let mut all = self.stretches.clone();
        all.sort_unstable();
        all.dedup_by(|(start, end), (_, kept_end)| {
            let is_joined = start.duration_since(*kept_end) <= MAX_GAP;
            if is_joined {
                *kept_end = (*end).max(*kept_end);
            }
            is_joined
        });
        all
    }

    pub fn minutes(&self) -> u64 {
        Self::minutes_of(&self.stretches(), Window::default())
    }

    pub fn minutes_of(stretches: &[(Timestamp, Timestamp)], window: Window) -> u64 {
        let inside = |(start, end): (Timestamp, Timestamp)| {
            end.min(window.until.unwrap_or(end))
                .duration_since(start.max(window.since.unwrap_or(start)))
                .as_secs_f64()
                .max(0.0)
        };
        (stretches.iter().copied().map(inside).sum::<f64>() / 60.0).round() as u64
    }
}
