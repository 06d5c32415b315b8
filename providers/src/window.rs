//! A span of time.

use jiff::{SignedDuration, Timestamp};

/// From `since` up to but not including `until`; an end that is `None` is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Window {
    pub fn is_open(&self) -> bool {
        self.since.is_none() && self.until.is_none()
    }

    pub fn contains(&self, at: Timestamp) -> bool {
        self.since.is_none_or(|since| at >= since) && self.until.is_none_or(|until| at < until)
    }

    pub fn widened(&self, margin: SignedDuration) -> Self {
        Self {
            since: self.since.and_then(|since| since.checked_sub(margin).ok()),
            until: self.until.and_then(|until| until.checked_add(margin).ok()),
        }
    }
}
