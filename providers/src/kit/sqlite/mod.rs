//! Opens a database so that no byte, name or lock of its agent's is touched.

mod pin;

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use rusqlite::{Connection, OpenFlags};

use crate::{Scan, Scratch};
use pin::Pin;

const COPY_NAME: &str = "copy.db";
const COPY_PIECE_BYTES: u64 = 8 << 20;
const MAX_LOCK_WAIT: Duration = Duration::from_secs(1);
const RESERVED_IN_URI: &AsciiSet = &CONTROLS.add(b'%').add(b'?').add(b'#');

pub struct Database {
    pub path: PathBuf,
    uri: String,
    /// How the file looked when it was opened without locks, which is safe only while it stays so.
    unlocked_state: Option<FileState>,
    /// Connections that no thread is using. They close before the copy and the pin go.
    idle: Mutex<Vec<Connection>>,
    _private_copy: Option<Scratch>,
    _pin: Option<Arc<Pin>>,
}

#[derive(PartialEq)]
struct FileState {
    bytes: u64,
    modified: Option<SystemTime>,
    has_log: bool,
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn state(path: &Path) -> Option<FileState> {
    let metadata = path.metadata().ok()?;
    Some(FileState { bytes: metadata.len(), modified: metadata.modified().ok(), has_log: has_log(path) })
}

/// An empty log holds nothing that the database lacks.
fn has_log(path: &Path) -> bool {
    beside(path, "-wal").metadata().is_ok_and(|log| log.is_file() && log.len() > 0)
}

fn uri(path: &Path, mode: &str) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let bytes = if cfg!(windows) {
        let path = crate::paths::normalize(&path.to_string_lossy());
        if path.starts_with('/') { path.into_bytes() } else { format!("/{path}").into_bytes() }
    } else {
        path.into_os_string().into_encoded_bytes()
    };
    format!("file://{}?{mode}", percent_encode(&bytes, RESERVED_IN_URI))
}

fn connect(uri: &str) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.busy_timeout(MAX_LOCK_WAIT)?;
    connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY")?;
    Ok(connection)
}

/// In pieces, so that a call that is stopped ends soon.
fn private_copy(path: &Path, scan: &Scan) -> io::Result<Scratch> {
    let mut pairs = Vec::new();
    let scratch = Scratch::new(|folder| {
        for ending in ["", "-wal"] {
            pairs.push((File::open(beside(path, ending))?, File::create(beside(&folder.join(COPY_NAME), ending))?));
        }
        io::Result::Ok(())
    })?;
    for (mut source, mut target) in pairs {
        while io::copy(&mut (&mut source).take(COPY_PIECE_BYTES), &mut target)? > 0 {
            if scan.is_stopped() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
    }
    Ok(scratch)
}

impl Database {
    /// SQLite creates or alters side files in most read-only modes; which mode is harmless depends on those present.
    pub fn open(path: &Path, scan: &Scan) -> Result<Self, Box<dyn Error>> {
        // Side files lie beside the target of a link.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let pin = if has_log(&path) { Pin::take(&path) } else { Ok(None) };
        let state = state(&path);
        let mut database = Self {
            uri: uri(&path, "mode=ro&immutable=1"),
            path,
            unlocked_state: None,
            idle: Mutex::default(),
            _private_copy: None,
            _pin: None,
        };
        if !state.as_ref().is_some_and(|state| state.has_log) {
            database.unlocked_state = state;
        } else if beside(&database.path, "-shm").is_file() {
            database._pin = pin?;
            database.uri = uri(&database.path, "mode=ro&readonly_shm=1");
        } else {
            let copy = private_copy(&database.path, scan).inspect_err(|_| database.mark_if_log_is_gone(scan))?;
            database.uri = uri(&copy.path().join(COPY_NAME), "mode=ro");
            database._private_copy = Some(copy);
        }
        Ok(database)
    }

    /// Runs queries on a connection of this thread's own. A failure is noted in the scan.
    pub fn with<T>(&self, scan: &Scan, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let result = spare.map_or_else(|| connect(&self.uri), Ok).and_then(|connection| {
            let result = work(&connection);
            idle().push(connection);
            result
        });
        if self.unlocked_state.is_some() && self.unlocked_state != state(&self.path) {
            scan.mark_stale();
        }
        result.map_err(|error| self.report(&error, scan)).ok()
    }

    /// An agent removes its log when it exits, and the mode that we chose then fails.
    fn mark_if_log_is_gone(&self, scan: &Scan) {
        if self.unlocked_state.is_none() && !has_log(&self.path) {
            scan.mark_stale();
        }
    }

    fn report(&self, error: &rusqlite::Error, scan: &Scan) {
        self.mark_if_log_is_gone(scan);
        scan.unreadable(&self.path, error);
    }
}
