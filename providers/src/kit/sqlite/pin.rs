//! Keeps a database's side files in place between our look at them and our read.
//!
//! A writer that closes removes them, unless another process holds a shared lock. SQLite would then make a new `-wal`
//! for us, even in read-only mode. A connection in exclusive locking mode takes the shared lock, fails to raise it on a
//! read-only descriptor before it opens the log, and keeps it. That failure is what we want.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rusqlite::{Connection, ErrorCode};

/// Calls that run at once share a pin: a second one would find the first in its way.
static PINS: Mutex<BTreeMap<PathBuf, Weak<Pin>>> = Mutex::new(BTreeMap::new());

pub struct Pin {
    _connection: Mutex<Connection>,
}

impl Pin {
    /// `None` on Windows, which would grant the exclusive lock, and for a database that keeps no log.
    pub fn take(path: &Path) -> rusqlite::Result<Option<Arc<Self>>> {
        if cfg!(windows) {
            return Ok(None);
        }
        let mut pins = PINS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pin) = pins.get(path).and_then(Weak::upgrade) {
            return Ok(Some(pin));
        }
        let connection = super::connect(&super::uri(path, "mode=ro"))?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        match connection.execute_batch("PRAGMA schema_version") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::SystemIoFailure) => {
                let pin = Arc::new(Self { _connection: Mutex::new(connection) });
                pins.insert(path.to_owned(), Arc::downgrade(&pin));
                Ok(Some(pin))
            }
            read => read.map(|()| None),
        }
    }
}
