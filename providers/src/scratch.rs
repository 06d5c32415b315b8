//! Temporary folders that no one else may look into, and that a signal does not leave behind.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempDir;

/// What a shell reports for Ctrl-C.
const INTERRUPTED: i32 = 130;

/// `None` once the process is ending.
static FOLDERS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

/// Removed on drop.
pub struct Scratch(TempDir);

impl Scratch {
    /// A signal waits for `fill`, which could otherwise make the folder again after it was removed.
    pub fn new<E: From<io::Error>>(fill: impl FnOnce(&Path) -> Result<(), E>) -> Result<Self, E> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            _ = ctrlc::set_handler(|| {
                Self::remove_all();
                std::process::exit(INTERRUPTED);
            });
        });
        let mut guard = folders();
        let folders = guard.as_mut().ok_or(io::Error::from(io::ErrorKind::Interrupted))?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("session-insight-").tempdir()?;
        fill(folder.path())?;
        folders.retain(|folder| folder.exists());
        folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// For the end of the process, when other threads may still hold theirs.
    pub fn remove_all() {
        let mut folders = folders();
        for folder in folders.take().unwrap_or_default() {
            _ = std::fs::remove_dir_all(folder);
        }
    }
}

fn folders() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}
