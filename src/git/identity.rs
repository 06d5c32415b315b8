//! Whose commits are the person's own.
//!
//! People keep an address for each employer, and choose among them by conditions that libgit2 does not all know. Every
//! address in their git settings is theirs, so the conditions need not be worked out.

use std::path::{Path, PathBuf};

use git2::Config;

use super::{Commit, lossy};

/// Settings can include each other in a circle.
const MAX_FILES: usize = 64;

pub struct Identity {
    /// After mailmap.
    pub(super) addresses: Vec<String>,
    pub(super) names: Vec<String>,
}

impl Identity {
    /// With no address set, every commit is taken to be the person's.
    pub fn owns(&self, commit: &Commit) -> bool {
        // People commit from other machines, and a forge signs with an address of its own. But many are called "dev".
        let tells_who = commit.author.contains(' ') || commit.email.contains("noreply.");
        self.addresses.is_empty() || self.has_address_of(commit) || (tells_who && self.names.contains(&commit.author))
    }

    /// Adds the names under which the person's addresses have committed.
    pub fn learn_names(&mut self, commits: &[Commit]) {
        let own: Vec<&Commit> = commits.iter().filter(|commit| self.has_address_of(commit)).collect();
        self.names.extend(own.into_iter().map(|commit| commit.author.clone()));
    }

    fn has_address_of(&self, commit: &Commit) -> bool {
        self.addresses.iter().any(|address| address.eq_ignore_ascii_case(&commit.email))
    }
}

#[derive(Default)]
pub(super) struct Configured {
    pub name: String,
    pub addresses: Vec<String>,
}

pub(super) fn configured(git_dir: &Path, shared_git_dir: &Path) -> Configured {
    let mut found = Configured::default();
    let mut files = personal_files();
    files.extend([shared_git_dir.join("config"), git_dir.join("config.worktree")]);
    let mut next = 0;
    while next < files.len().min(MAX_FILES) {
        let included = found.read(&files[next]);
        files.extend(included);
        next += 1;
    }
    found.addresses.extend(std::env::var("GIT_AUTHOR_EMAIL"));
    if found.addresses.is_empty() {
        found.addresses.extend(std::env::var("EMAIL"));
    }
    found.addresses.retain(|address| !address.is_empty());
    found.addresses.sort();
    found.addresses.dedup();
    found
}

fn personal_files() -> Vec<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let mut files = Vec::new();
    if variable("GIT_CONFIG_NOSYSTEM").is_none() {
        files.extend(variable("GIT_CONFIG_SYSTEM").or_else(|| Config::find_system().ok()));
    }
    match variable("GIT_CONFIG_GLOBAL") {
        Some(file) => files.push(file),
        None => files.extend([Config::find_xdg(), Config::find_global()].into_iter().flatten()),
    }
    files
}

impl Configured {
    /// Takes one file's own entries, and gives the files that it includes.
    fn read(&mut self, file: &Path) -> Vec<PathBuf> {
        let mut included = Vec::new();
        if !file.is_file() {
            return included;
        }
        let Ok(config) = Config::open(file) else { return included };
        let Ok(mut entries) = config.entries(None) else { return included };
        while let Some(Ok(entry)) = entries.next() {
            if entry.include_depth() > 0 || !entry.has_value() {
                continue;
            }
            let value = lossy(entry.value_bytes());
            match lossy(entry.name_bytes()).as_str() {
                "user.email" | "author.email" => self.addresses.push(value),
                "user.name" | "author.name" => self.name = value,
                name if name.starts_with("include") && name.ends_with(".path") => {
                    included.push(match (value.strip_prefix("~/"), std::env::home_dir()) {
                        (Some(rest), Some(home)) => home.join(rest),
                        _ => file.with_file_name("").join(value),
                    });
                }
                _ => {}
            }
        }
        included
    }
}
