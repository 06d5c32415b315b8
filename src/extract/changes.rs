//! What really happened to files, net.

use std::collections::{BTreeMap, BTreeSet};

use providers::paths;
use serde::{Deserialize, Serialize};

use super::steps::{Step, StepKind, Touch, TouchKind};

/// Parts of a path that mark it as scratch when it lies outside the project.
const SCRATCH_FOLDERS: &[&str] = &["/tmp/", "/.tmp/", "/Temp/", "/var/folders/", "/.cache/"];
const SYSTEM_FOLDERS: &[&str] = &["/dev/", "/proc/", "/sys/"];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Net {
    Created,
    Modified,
    Deleted,
}

#[derive(Default)]
pub struct Changes {
    files: BTreeMap<String, FileHistory>,
    pub read: BTreeSet<String>,
}

pub struct FileHistory {
    existed: bool,
    exists: bool,
    pub touches: usize,
    /// Added and removed; `None` once a change has no diff.
    pub lines: Option<(u32, u32)>,
}

/// Lists of paths by what happened to them.
#[derive(Default, Serialize, Deserialize)]
pub struct ByKind {
    pub created: Vec<String>,
    pub modified: Vec<String>,
    pub deleted: Vec<String>,
}

/// False for devices, for scratch files outside the project, and for the agents' own files.
pub fn is_work(path: &str, checkouts: [&str; 2], agent_folders: &[&str]) -> bool {
    let inside =
        checkouts.into_iter().filter(|checkout| *checkout != "/").find_map(|checkout| paths::below(checkout, path));
    let is_scratch = SCRATCH_FOLDERS.iter().any(|folder| path.contains(folder))
        || SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    let is_git_internal = inside.map_or(path.contains("/.git/"), |inside| inside.starts_with(".git/"));
    (inside.is_some() || !is_scratch) && !is_git_internal && !agent_folders.iter().any(|folder| path.contains(folder))
}

/// The names of these files, each once.
pub fn file_names<'p>(files: impl Iterator<Item = &'p str>) -> Vec<&'p str> {
    let mut seen = rustc_hash::FxHashSet::default();
    files.map(paths::name).filter(|name| seen.insert(*name)).collect()
}

impl Changes {
    /// `name` gives the path under which a file is listed.
    pub fn of<'s>(steps: impl IntoIterator<Item = &'s Step>, name: impl Fn(&'s str) -> &'s str) -> Self {
        let mut changes = Self::default();
        for step in steps {
            changes.take(step, &name);
        }
        changes
    }

    pub fn take<'s>(&mut self, step: &'s Step, name: impl Fn(&'s str) -> &'s str) {
        match &step.kind {
            StepKind::Read(path) if !self.read.contains(name(path)) => {
                self.read.insert(name(path).to_owned());
            }
            StepKind::Touched(touch) => self.touch(name(&touch.path), touch),
            _ => {}
        }
    }

    fn touch(&mut self, path: &str, touch: &Touch) {
        if touch.kind == TouchKind::Deleted && self.remove_folder(path) {
            return;
        }
        let existed = touch.kind != TouchKind::Written || self.read.contains(path);
        let file = self.files.entry(path.to_owned()).or_insert(FileHistory {
            existed,
            exists: existed,
            touches: 0,
            lines: Some((0, 0)),
        });
        file.exists = touch.kind != TouchKind::Deleted;
        file.touches += 1;
        file.lines =
            file.lines.zip(touch.lines).map(|(sum, more)| (sum.0.saturating_add(more.0), sum.1.saturating_add(more.1)));
    }

    /// Deletes the files that we know of below a path. False if there are none, and so it may be a file.
    fn remove_folder(&mut self, path: &str) -> bool {
        let start = format!("{path}/");
        let inside = self.files.range_mut(start.clone()..).take_while(|(file, _)| file.starts_with(&start));
        let mut is_folder = false;
        for (_, file) in inside {
            file.exists = false;
            file.lines = None;
            is_folder = true;
        }
        is_folder
    }

    /// By path. A file that came and went is none.
    pub fn net(&self) -> impl Iterator<Item = (&str, Net, &FileHistory)> {
        self.files.iter().filter_map(|(path, file)| {
            let net = match (file.existed, file.exists) {
                (false, false) => return None,
                (false, true) => Net::Created,
                (true, true) => Net::Modified,
                (true, false) => Net::Deleted,
            };
            Some((path.as_str(), net, file))
        })
    }

    pub fn by_kind(&self) -> ByKind {
        self.net().map(|(path, net, _)| (path, net)).collect()
    }
}

impl<'p> FromIterator<(&'p str, Net)> for ByKind {
    fn from_iter<I: IntoIterator<Item = (&'p str, Net)>>(files: I) -> Self {
        let mut lists = Self::default();
        for (path, net) in files {
            let list = match net {
                Net::Created => &mut lists.created,
                Net::Modified => &mut lists.modified,
                Net::Deleted => &mut lists.deleted,
            };
            list.push(path.to_owned());
        }
        lists
    }
}
