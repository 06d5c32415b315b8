//! Finding and opening files without trusting what is there.

use std::collections::HashSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::Scan;
use crate::text::decode;

/// The most that is read of a file that must be held whole: settings, notes, one JSON record.
const MAX_SMALL_BYTES: u64 = 128 << 20;

/// A regular file or a folder, with links followed.
pub struct Found {
    pub path: PathBuf,
    pub is_folder: bool,
}

impl Found {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or("")
    }
}

/// What lies in `folder`, down to `depth`, in no order. A missing folder is empty. Pipes and devices are left out,
/// as opening one can block.
pub fn list(folder: &Path, depth: usize, scan: &Scan) -> Vec<Found> {
    // Not `walkdir`, which opens every ancestor of the root: this runs once for each project and each session's folder.
    let mut listing = Listing { found: Vec::new(), followed: HashSet::new(), scan };
    listing.enter(folder, depth);
    listing.found
}

struct Listing<'s> {
    found: Vec<Found>,
    /// Where the links that were entered lead.
    followed: HashSet<PathBuf>,
    scan: &'s Scan,
}

impl Listing<'_> {
    fn enter(&mut self, folder: &Path, depth: usize) {
        let read = fs::read_dir(folder).and_then(|mut entries| {
            entries.try_for_each(|entry| {
                let entry = entry?;
                self.add(&entry, folder, depth).unwrap_or_else(|error| self.report(&entry.path(), &error));
                Ok(())
            })
        });
        read.unwrap_or_else(|error| self.report(folder, &error));
    }

    fn add(&mut self, entry: &DirEntry, folder: &Path, depth: usize) -> io::Result<()> {
        let path = entry.path();
        let mut kind = entry.file_type()?;
        if kind.is_symlink() {
            kind = fs::metadata(&path)?.file_type();
            if kind.is_dir() {
                let target = fs::canonicalize(&path)?;
                if fs::canonicalize(folder)?.starts_with(&target) || !self.followed.insert(target) {
                    return Ok(());
                }
            }
        }
        if !kind.is_dir() && !kind.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if kind.is_dir() && depth > 1 {
            self.enter(&path, depth - 1);
        }
        self.found.push(Found { path, is_folder: kind.is_dir() });
        Ok(())
    }

    fn report(&self, path: &Path, error: &io::Error) {
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            self.scan.unreadable(path, error);
        }
    }
}

/// The regular files in `folder` whose names end so, down to `depth`, by path.
pub fn list_files(folder: &Path, depth: usize, ending: &str, scan: &Scan) -> Vec<PathBuf> {
    let found =
        list(folder, depth, scan).into_iter().filter(|found| !found.is_folder && found.name().ends_with(ending));
    let mut paths: Vec<PathBuf> = found.map(|found| found.path).collect();
    paths.sort();
    paths
}

/// A whole regular file as text.
pub fn read_small(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > MAX_SMALL_BYTES {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", MAX_SMALL_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SMALL_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

/// Whether a settings file holds every one of the words.
pub fn holds(path: &Path, words: &[&str]) -> bool {
    read_small(path).is_ok_and(|text| words.iter().all(|word| text.contains(word)))
}

/// Whether JSON or TOML settings name our binary as a server's command. A project with our name does not count.
pub fn registers_us(path: &Path) -> bool {
    let command = regex::Regex::new(r#"command"?\s*[:=][\s\[]*["'][^"'\n]*session-insight(\.exe)?["']"#);
    read_small(path).is_ok_and(|text| command.is_ok_and(|command| command.is_match(&text)))
}
