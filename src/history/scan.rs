//! Spreads the reading of many sessions over the cores.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use providers::Order;

use super::{History, Session};
use crate::parallel;

/// What is this many days old ranks half as high.
const HALF_RANK_DAYS: f64 = 14.0;

/// From 1 for the present down towards 0.
pub fn recency(at: Option<Timestamp>, now: Timestamp) -> f64 {
    let days = at.map_or(f64::MAX, |at| now.duration_since(at).as_secs_f64() / 86_400.0);
    1.0 / (1.0 + days.max(0.0) / HALF_RANK_DAYS)
}

impl History {
    /// The time that [`recency`] counts back from: the newest activity, so that ranks do not drift with the clock.
    pub fn present(&self, sessions: &[Session]) -> Timestamp {
        parallel::filter_map(sessions, Session::last_active).into_iter().max().unwrap_or_default().min(Timestamp::now())
    }

    /// Works on every session, largest first so that no giant finishes alone. The results are in no order.
    pub fn map<T: Send>(&self, sessions: Vec<Session>, work: impl Fn(&Session) -> Option<T> + Sync) -> Vec<T> {
        let mut sized = parallel::map(&sessions, |session| (session.size(), session));
        sized.order_by_key(|(size, _)| Reverse(*size));
        self.progress.expect(sized.len());
        let results = Mutex::new(Vec::new());
        parallel::in_turn(sized.len(), &|_| !self.scan.is_stopped(), &|place| {
            let result = self.progress.count(|| work(sized[place].1));
            results.lock().unwrap_or_else(PoisonError::into_inner).extend(result);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The `wanted` results that rank highest, best first.
    ///
    /// `ceiling` is the highest rank that a session's results can have. Sessions are read from the highest ceiling
    /// down, and only until none that is left could change the answer.
    pub fn best<T: Send>(
        &self,
        sessions: Vec<Session>,
        wanted: usize,
        ceiling: impl Fn(&Session) -> f64 + Sync,
        work: impl Fn(&Session) -> Vec<(f64, T)> + Sync,
    ) -> Vec<(f64, T)> {
        let mut queue = parallel::map(&sessions, |session| (ceiling(session), session));
        queue.order_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.newer_first(b.1)));
        self.progress.expect(queue.len());
        // Each result keeps its session's place in the queue, so that ties fall the same way on every run.
        let leaders: Mutex<Vec<(f64, usize, T)>> = Mutex::default();
        let lock = || leaders.lock().unwrap_or_else(PoisonError::into_inner);
        let could_place = |ceiling: f64| lock().get(wanted.saturating_sub(1)).is_none_or(|(last, ..)| ceiling > *last);
        parallel::in_turn(queue.len(), &|place| could_place(queue[place].0) && !self.scan.is_stopped(), &|place| {
            let (ceiling, session) = queue[place];
            let found = self.progress.count(|| work(session));
            if !found.is_empty() {
                let mut leaders = lock();
                leaders.extend(found.into_iter().map(|(rank, result)| (rank.min(ceiling), place, result)));
                leaders.order_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                leaders.truncate(wanted);
            }
        });
        std::mem::take(&mut *lock()).into_iter().map(|(rank, _, result)| (rank, result)).collect()
    }
}
