//! Reads repositories: never writes to one, and never runs a program that its config names.
//!
//! libgit2 answers first (`library`). What it cannot read, such as reftable, SHA-256 or a sparse index, goes to the
//! `git` program (`program`).

mod copies;
mod identity;
mod library;
mod locate;
mod mailmap;
pub mod message;
mod process;
mod program;
mod refs;
mod routes;
#[cfg(test)]
mod tests;
mod working_copy;

use std::path::PathBuf;

use jiff::Timestamp;
use providers::Order;

pub use identity::Identity;
use library::Library;
pub use locate::{Location, locate};
use program::Program;
use refs::{Tip, TipKind};
pub use routes::{BRANCH_LIFETIME, Route, Routes};
use working_copy::Comparison;

/// History is not ordered by time when a clock was wrong. A walk back to `since` therefore goes this much further,
const SKEW_SECONDS: i64 = 24 * 60 * 60;
/// and then looks behind this many old commits in a row.
const SKEW_COMMITS: u8 = 4;
const MAX_UNPUSHED: usize = 1000;

#[derive(Clone, Debug)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    /// After mailmap, like `email`.
    pub author: String,
    pub email: String,
    pub authored: Timestamp,
    pub committed: Timestamp,
    /// The hashes of its earlier copies, which [`Repository::commits`] leaves out.
    pub copies: Vec<String>,
    pub parents: Vec<String>,
    /// What follows the subject of a merge or a squash, where a forge tells of the pull request. Else empty.
    pub merge_body: String,
}

impl Commit {
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FileState {
    /// Equals HEAD, or is left out of a sparse checkout.
    Clean,
    /// Modified, staged or untracked.
    Dirty,
    /// In HEAD, gone on disk.
    Removed,
    /// Neither in HEAD nor on disk.
    Absent,
    Ignored,
    /// It cannot be compared: a filter would have to run, git is told to overlook it, or it may not be read.
    Unknown,
}

/// What libgit2 and the `git` program both answer. Revisions and paths have been checked by the caller.
trait Reader {
    fn mapped_address(&self, name: &str, address: &str) -> Result<String, String>;
    fn tips(&self) -> Result<Vec<Tip>, String>;
    /// At least the commits made after `horizon` (Unix seconds), each once.
    fn history(&self, tips: &[Tip], horizon: Option<i64>) -> Result<Vec<Commit>, String>;
    fn files(&self, hash: &str) -> Result<Vec<String>, String>;
    fn commit(&self, revision: &str) -> Result<Option<Commit>, String>;
    fn body(&self, hash: &str) -> Result<String, String>;
    fn difference(&self, reached_from: &[&str], not_from: &[&str]) -> Result<Vec<String>, String>;
    fn compare(&self, paths: &[&str]) -> Result<Comparison, String>;
    /// `revision` is a full hash, or `HEAD`. `None` where that commit has no such file.
    fn content(&self, revision: &str, path: &str) -> Result<Option<Vec<u8>>, String>;
    /// The hash of the commit that wrote this line of the file at HEAD.
    fn blame(&self, path: &str, line: usize) -> Result<String, String>;
}

fn checked(hash: &str) -> Result<&str, String> {
    let is_hash = !hash.is_empty() && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash { Ok(hash) } else { Err(format!("{hash:?} is not a commit hash")) }
}

/// Not `Sync`: open one per thread.
pub struct Repository {
    worktree: PathBuf,
    git_dir: PathBuf,
    library: Option<Library>,
    program: Program,
}

impl Repository {
    pub fn open(location: &Location) -> Result<Repository, String> {
        if let Err(error) = location.git_dir.join("HEAD").symlink_metadata() {
            return Err(error.to_string());
        }
        let program = Program::new(location);
        let library = match Library::open(location) {
            Ok(library) => Some(library),
            Err(error) if error.code() == git2::ErrorCode::Owner => {
                program.check().map_err(|_| "it belongs to another user; add it to git's safe.directory to read it")?;
                None
            }
            Err(error) => {
                program.check().map_err(|cause| format!("{cause} (libgit2: {})", error.message()))?;
                None
            }
        };
        Ok(Repository { worktree: location.worktree.clone(), git_dir: location.git_dir.clone(), library, program })
    }

    pub fn identity(&self) -> Identity {
        let configured = identity::configured(&self.git_dir, &locate::shared_git_dir(&self.git_dir));
        let mapped =
            |address: String| self.read(|reader| reader.mapped_address(&configured.name, &address)).unwrap_or(address);
        let addresses = configured.addresses.into_iter().map(mapped).collect();
        Identity { addresses, names: vec![configured.name] }
    }

    /// The commits authored in `since..until`, newest first, from branches, remote branches, tags and detached heads.
    pub fn commits(&self, since: Option<Timestamp>, until: Option<Timestamp>) -> Result<Vec<Commit>, String> {
        let horizon = since.map(|since| since.as_second() - SKEW_SECONDS).filter(|&seconds| seconds > 0);
        let mut commits = self.read(|reader| reader.history(&reader.tips()?, horizon))?;
        commits.retain(|commit| {
            since.is_none_or(|since| commit.authored >= since) && until.is_none_or(|until| commit.authored < until)
        });
        commits.order_by_key(|commit| std::cmp::Reverse((commit.authored, commit.committed)));
        Ok(copies::fold(commits))
    }

    /// The paths that a commit changed, sorted. A merge has none, and a rename gives both names.
    pub fn files(&self, hash: &str) -> Result<Vec<String>, String> {
        let hash = checked(hash)?;
        self.read(|reader| reader.files(hash))
    }

    /// What follows the subject of a commit's message.
    pub fn body(&self, hash: &str) -> Result<String, String> {
        let hash = checked(hash)?;
        self.read(|reader| reader.body(hash))
    }

    /// How the commits that were made since then came to be where they are.
    pub fn routes(&self, since: Option<Timestamp>) -> Result<Routes, String> {
        let horizon = since.map(|since| since.as_second() - SKEW_SECONDS).filter(|&seconds| seconds > 0);
        self.read(|reader| {
            let tips = reader.tips()?;
            Ok(Routes::new(&reader.history(&tips, horizon)?, &tips))
        })
    }

    /// A file before a commit and after it; empty where it did not exist.
    pub fn versions(&self, commit: &Commit, path: &str) -> Result<(Vec<u8>, Vec<u8>), String> {
        self.read(|reader| {
            let old = commit.parents.first().map(|parent| reader.content(parent, path)).transpose()?.flatten();
            Ok((old.unwrap_or_default(), reader.content(&commit.hash, path)?.unwrap_or_default()))
        })
    }

    /// A file as it is on disk. `None` if it cannot be read, or lies outside the worktree.
    pub fn working_file(&self, path: &str) -> Option<Vec<u8>> {
        working_copy::read(&self.worktree.join(working_copy::normalize(path)?)).ok()
    }

    /// Looks up a hash, a unique prefix or a ref. The commit need not be reachable.
    pub fn commit(&self, revision: &str) -> Result<Option<Commit>, String> {
        if !refs::names_one_commit(revision) {
            return Ok(None);
        }
        self.read(|reader| reader.commit(revision))
    }

    /// The hashes (the newest thousand) of local commits that no remote branch has. Empty without remote branches.
    pub fn unpushed(&self) -> Result<Vec<String>, String> {
        self.read(|reader| {
            let tips = reader.tips()?;
            let of_kind = |kind| tips.iter().filter(|tip| tip.kind == kind).map(|tip| &*tip.hash).collect::<Vec<_>>();
            let local = of_kind(TipKind::Local);
            let remote = of_kind(TipKind::Remote);
            if local.is_empty() || remote.is_empty() { Ok(Vec::new()) } else { reader.difference(&local, &remote) }
        })
    }

    /// One state for each path, which is relative to the worktree. A path that leads out of it is `Absent`.
    pub fn file_states(&self, paths: &[String]) -> Result<Vec<FileState>, String> {
        let on_disk = |path: &String| Some(working_copy::as_spelled(&self.worktree, working_copy::normalize(path)?));
        let paths: Vec<_> = paths.iter().map(on_disk).collect();
        let inside: Vec<_> = paths.iter().flatten().map(String::as_str).collect();
        // An empty pathspec would select every file.
        let comparison =
            if inside.is_empty() { Comparison::default() } else { self.read(|reader| reader.compare(&inside))? };
        let state = |path: &str| match self.nested_repository(path) {
            Some((nested, path)) => Ok(Repository::open(&nested)?.file_states(&[path])?[0]),
            None => Ok(comparison.state(&self.worktree, path)),
        };
        paths.iter().map(|path| path.as_deref().map_or(Ok(FileState::Absent), state)).collect()
    }

    /// The commit that wrote a line (from 1) of the working file, or `None` while that line is uncommitted.
    pub fn blame_line(&self, path: &str, line: usize) -> Result<Option<Commit>, String> {
        let path = working_copy::normalize(path).ok_or_else(|| format!("{path:?} is outside the repository"))?;
        let working = working_copy::read(&self.worktree.join(&path)).map_err(|error| format!("{path}: {error}"))?;
        let lines = working.split_inclusive(|&byte| byte == b'\n').count();
        if !(1..=lines).contains(&line) {
            return Err(format!("{path} has no line {line}: it has {lines}"));
        }
        self.read(|reader| {
            let Some(committed) = reader.content("HEAD", &path)? else { return Ok(None) };
            let Some(line) = working_copy::line_before_edits(&committed, &working, line)? else { return Ok(None) };
            reader.commit(&reader.blame(&path, line)?)
        })
    }

    /// The submodule or inner checkout that holds a path, and the path within it.
    fn nested_repository(&self, path: &str) -> Option<(Location, String)> {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| self.worktree.join(&path[..end]));
        let location = locate(&folders.find(|folder| folder.join(".git").exists())?)?;
        let depth = location.worktree.strip_prefix(&self.worktree).ok()?.components().count();
        let within = path.splitn(depth + 1, '/').last()?;
        (depth > 0).then(|| (location, within.to_owned()))
    }

    fn read<T>(&self, question: impl Fn(&dyn Reader) -> Result<T, String>) -> Result<T, String> {
        let Some(library) = &self.library else { return question(&self.program) };
        question(library)
            .or_else(|first| question(&self.program).map_err(|second| format!("{second} (libgit2: {first})")))
    }
}

/// Whether a file, or a file in a folder, is among those of [`Repository::files`]. A command may have moved a folder.
pub fn is_among_files(path: &str, files: &[String]) -> bool {
    let from_there = &files[files.partition_point(|file| file.as_str() < path)..];
    let mut rests = from_there.iter().map_while(|file| file.strip_prefix(path));
    rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A date that cannot be represented reads as 1970, as a malformed one does in `git log`.
fn timestamp(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or(Timestamp::UNIX_EPOCH)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
