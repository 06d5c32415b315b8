//! Finding and opening files without trusting what is there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

use crate::text::decode;
use crate::{Scan, Variables};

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
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.file_type().is_file() => {
                found.push(Found { is_folder: entry.file_type().is_dir(), path: entry.into_path() });
            }
            Ok(entry) => scan.unreadable(entry.path(), "not a regular file"),
            Err(error) => {
                // A link that leads in a circle has no I/O error, and hides nothing.
                if let Some(cause) = error.io_error()
                    && !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                {
                    scan.unreadable(error.path().unwrap_or(folder), cause);
                }
            }
        }
    }
    found
}

/// The regular files in `folder` whose names end so, down to `depth`, by path.
pub fn list_files(folder: &Path, depth: usize, ending: &str, scan: &Scan) -> Vec<PathBuf> {
    let found =
        list(folder, depth, scan).into_iter().filter(|found| !found.is_folder && found.name().ends_with(ending));
    let mut paths: Vec<PathBuf> = found.map(|found| found.path).collect();
    paths.sort();
    paths
}

/// The folders directly in `folder`.
pub fn list_folders(folder: &Path, scan: &Scan) -> Vec<PathBuf> {
    list(folder, 1, scan).into_iter().filter(|found| found.is_folder).map(|found| found.path).collect()
}

/// A path's last part, without its ending.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Where desktop applications keep their data, on each system: a home may be another machine's.
pub fn application_folders(home: &Path, variables: Variables) -> [PathBuf; 3] {
    [
        home.join("Library").join("Application Support"),
        variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from),
        variables("APPDATA").map_or_else(|| home.join("AppData").join("Roaming"), PathBuf::from),
    ]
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

/// Whether JSON or TOML settings name our binary as a server's command. A project with our name does not count.
pub fn registers_us(path: &Path) -> bool {
    has_live_entry(path, r#"command"?\s*[:=][\s\[]*["'][^"'\n]*session-insight(\.exe)?["']"#)
}

/// In one command line, or as a program and its arguments.
pub fn runs_our_hook(path: &Path, agent: &str) -> bool {
    let arguments = format!(r#"hook[\s",]+{agent}"#);
    has_live_entry(path, &format!("session-insight[^}}]*{arguments}|{arguments}[^}}]*session-insight"))
}

pub fn enables_our_plugin(path: &Path) -> bool {
    has_live_entry(path, r#""session-insight@[^"]+"(\s*:\s*true|\])"#)
}

/// Whether the pattern matches in an object or a table that is not switched off.
fn has_live_entry(path: &Path, pattern: &str) -> bool {
    let Ok(entry) = Regex::new(pattern) else { return false };
    let Ok(switch) = Regex::new(r#"\benabled"?\s*[:=]\s*false|\bdisabled"?\s*[:=]\s*true"#) else { return false };
    let text = settings_text(path);
    entry.find_iter(&text).any(|found| {
        let start = ["{", "\n["].iter().filter_map(|mark| text[..found.start()].rfind(mark)).max().unwrap_or(0);
        let length = ["}", "\n["].iter().filter_map(|mark| text[found.end()..].find(mark)).min();
        !switch.is_match(&text[start..length.map_or(text.len(), |length| found.end() + length)])
    })
}

/// Without the lines that are comments. A file that cannot be read sets nothing.
fn settings_text(path: &Path) -> String {
    let text = read_small(path).unwrap_or_default();
    let is_comment = |line: &str| ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    text.split_inclusive('\n').filter(|line| !is_comment(line)).collect()
}
