//! The state that one call's reading shares: what went wrong, and whether to go on.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A record kind is foreign text; these bound what a hostile file can make us keep.
const MAX_UNKNOWN_KINDS: usize = 100;
const MAX_KIND_CHARS: usize = 60;

#[derive(Default)]
pub struct Scan {
    stop: Arc<AtomicBool>,
    tally: Mutex<Tally>,
}

/// What could not be read.
#[derive(Clone, Default)]
pub struct Tally {
    /// By file or folder, the first reason.
    pub unreadable: BTreeMap<PathBuf, String>,
    /// By file, and by session within a database, the records that were damaged.
    pub skipped: BTreeMap<(PathBuf, String), u64>,
    pub unknown_kinds: BTreeMap<String, u64>,
    /// A database changed under a read that took no lock, so the answer should be worked out again.
    pub is_stale: bool,
}

impl Scan {
    /// Reading ends soon after `stop` is set.
    pub fn new(stop: Arc<AtomicBool>) -> Arc<Self> {
        Arc::new(Self { stop, tally: Mutex::default() })
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub fn tally(&self) -> Tally {
        self.lock().clone()
    }

    pub fn unreadable(&self, path: &Path, reason: impl Display) {
        self.lock().unreadable.entry(path.to_owned()).or_insert_with(|| reason.to_string());
    }

    /// One call can read a session twice, so the larger count stands.
    pub(crate) fn skipped(&self, path: &Path, session: &str, records: u64) {
        if records > 0 {
            let mut tally = self.lock();
            let count = tally.skipped.entry((path.to_owned(), session.to_owned())).or_default();
            *count = records.max(*count);
        }
    }

    pub(crate) fn unknown_kind(&self, kind: &str) {
        let mut kind: String = kind.chars().take(MAX_KIND_CHARS).collect();
        let kinds = &mut self.lock().unknown_kinds;
        if kinds.len() >= MAX_UNKNOWN_KINDS && !kinds.contains_key(&kind) {
            kind = "(others)".into();
        } else if kind.is_empty() {
            kind = "(no type)".into();
        }
        *kinds.entry(kind).or_default() += 1;
    }

    pub(crate) fn mark_stale(&self) {
        self.lock().is_stale = true;
    }

    fn lock(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
