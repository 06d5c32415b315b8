//! Calls whose results have not come yet.

use std::collections::VecDeque;

/// Past this many calls without a result, the oldest is given up, which bounds time and memory on a damaged file.
pub const MAX_PENDING_CALLS: usize = 256;

pub struct Pending<T>(VecDeque<(String, T)>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Pending<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the oldest call if it had to be given up to make room.
    #[must_use]
    pub fn add(&mut self, id: &str, call: T) -> Option<T> {
        self.0.push_back((id.to_owned(), call));
        if self.0.len() > MAX_PENDING_CALLS { self.take_oldest() } else { None }
    }

    pub fn take(&mut self, id: &str) -> Option<T> {
        self.take_if(id, |_| true)
    }

    /// The newest call with this id that passes the test.
    pub fn take_if(&mut self, id: &str, test: impl Fn(&T) -> bool) -> Option<T> {
        let found = self.0.iter().rposition(|(known, call)| known == id && test(call))?;
        self.0.remove(found).map(|(_, call)| call)
    }

    pub fn take_oldest(&mut self) -> Option<T> {
        self.0.pop_front().map(|(_, call)| call)
    }
}
