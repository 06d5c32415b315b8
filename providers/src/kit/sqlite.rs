//! Opens a database so that no byte, name or lock of its agent's is touched.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use crate::Scan;

const COPY_PIECE_BYTES: u64 = 8 << 20;
const MAX_LOCK_WAIT: Duration = Duration::from_secs(1);
const RESERVED_IN_URI: &AsciiSet = &CONTROLS.add(b'%').add(b'?').add(b'#');

pub struct Database {
    pub path: PathBuf,
    uri: String,
    /// How the file looked when it was opened without locks, which is safe only while it stays so.
    unlocked_state: Option<FileState>,
    /// Connections that no thread is using. They close before the copy is removed.
    idle: Mutex<Vec<Connection>>,
    _private_copy: Option<TempDir>,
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
    Some(FileState {
        bytes: metadata.len(),
        modified: metadata.modified().ok(),
        has_log: beside(path, "-wal").exists(),
    })
}

/// The database also holds credentials, so no one else may look into the folder of its copy.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("session-insight-").tempdir()
}

/// In pieces, so that a call that is stopped has time to remove the copy.
fn copy(from: &Path, to: &Path, scan: &Scan) -> io::Result<()> {
    let mut source = File::open(from)?;
    let mut target = File::create(to)?;
    while io::copy(&mut (&mut source).take(COPY_PIECE_BYTES), &mut target)? > 0 {
        if scan.is_stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
    }
    Ok(())
}

impl Database {
    /// SQLite creates or alters side files in most read-only modes; which mode is harmless depends on those present.
    pub fn open(path: &Path, scan: &Scan) -> Result<Self, Box<dyn Error>> {
        // Side files lie beside the target of a link.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let log = beside(&path, "-wal");
        let index = beside(&path, "-shm");
        let mut opened = path.clone();
        let mut unlocked_state = None;
        let mut private_copy = None;
        let mode = if !log.is_file() {
            unlocked_state = state(&path);
            "mode=ro&immutable=1"
        } else if index.is_file() {
            "mode=ro&readonly_shm=1"
        } else {
            let folder = private_copy.insert(private_folder()?);
            opened = folder.path().join("copy.db");
            copy(&path, &opened, scan)?;
            copy(&log, &beside(&opened, "-wal"), scan)?;
            "mode=ro"
        };
        let absolute = std::path::absolute(opened)?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let uri = format!("file:///{}?{mode}", utf8_percent_encode(absolute.trim_start_matches('/'), RESERVED_IN_URI));
        Ok(Self { path, uri, unlocked_state, idle: Mutex::default(), _private_copy: private_copy })
    }

    /// Runs queries on a connection of this thread's own. A failure is noted in the scan.
    pub fn with<T>(&self, scan: &Scan, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let result = spare.map_or_else(|| self.connect(), Ok).and_then(|connection| {
            let result = work(&connection);
            idle().push(connection);
            result
        });
        if self.unlocked_state.is_some() && self.unlocked_state != state(&self.path) {
            scan.mark_stale();
        }
        result.map_err(|error| self.report(&error, scan)).ok()
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.uri, flags)?;
        connection.busy_timeout(MAX_LOCK_WAIT)?;
        connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY")?;
        Ok(connection)
    }

    fn report(&self, error: &rusqlite::Error, scan: &Scan) {
        // An agent removes its log when it exits, and the mode that we chose then fails.
        if self.unlocked_state.is_none() && !beside(&self.path, "-wal").exists() {
            scan.mark_stale();
        }
        scan.unreadable(&self.path, error);
    }
}
