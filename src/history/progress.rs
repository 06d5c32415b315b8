//! What a door and a running call tell each other.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

#[derive(Default)]
pub struct Progress {
    pub(super) stop: Arc<AtomicBool>,
    done: AtomicUsize,
    expected: AtomicUsize,
}

impl Progress {
    /// Makes the call end soon, with whatever it has.
    pub fn cancel(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Sessions read, and sessions to read.
    pub fn state(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.expected.load(Relaxed))
    }

    pub(super) fn expect(&self, sessions: usize) {
        self.expected.fetch_add(sessions, Relaxed);
    }

    pub(super) fn count<T>(&self, work: impl FnOnce() -> T) -> T {
        let result = work();
        self.done.fetch_add(1, Relaxed);
        result
    }
}
