//! A sample project's files and repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use git2::{Repository, RepositoryInitOptions, Signature, Time};
use jiff::ZonedDateTime;

use super::story::Seed;
use super::{Outcome, write_file};

pub const BRANCH: &str = "main";
const NAME: &str = "Dev";
const EMAIL: &str = "dev@example.com";

pub struct Project {
    pub folder: PathBuf,
    repository: Repository,
    remote: String,
    uncommitted: BTreeSet<String>,
}

impl Project {
    pub fn create(folder: PathBuf, seed: &Seed, at: &ZonedDateTime) -> Outcome<Project> {
        let repository =
            Repository::init_opts(&folder, RepositoryInitOptions::new().initial_head(BRANCH).external_template(false))?;
        let remote = format!("https://git.example.com/{}.git", seed.name);
        let settings = [
            ("user.name", NAME),
            ("user.email", EMAIL),
            ("remote.origin.url", &remote),
            ("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"),
            (&format!("branch.{BRANCH}.remote"), "origin"),
            (&format!("branch.{BRANCH}.merge"), &format!("refs/heads/{BRANCH}")),
        ];
        let mut config = repository.config()?;
        for (key, value) in settings {
            config.set_str(key, value)?;
        }
        let mut project = Project { folder, repository, remote, uncommitted: BTreeSet::new() };
        for (path, content) in &seed.files {
            project.write(path, content)?;
        }
        project.commit("Start the project", at)?;
        project.push()?;
        Ok(project)
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        path.split('/').fold(self.folder.clone(), |folder, name| folder.join(name))
    }

    pub fn read(&self, path: &str) -> Outcome<String> {
        Ok(fs::read_to_string(self.absolute(path))?)
    }

    pub fn write(&mut self, path: &str, content: &str) -> Outcome {
        self.uncommitted.insert(path.to_owned());
        write_file(&self.absolute(path), content)
    }

    /// Returns what `git commit` would print.
    pub fn commit(&mut self, subject: &str, at: &ZonedDateTime) -> Outcome<String> {
        let repository = &self.repository;
        let mut index = repository.index()?;
        for path in std::mem::take(&mut self.uncommitted) {
            index.add_path(Path::new(&path))?;
        }
        index.write()?;
        let tree = repository.find_tree(index.write_tree()?)?;
        let author = Signature::new(NAME, EMAIL, &Time::new(at.timestamp().as_second(), at.offset().seconds() / 60))?;
        let parent = repository.head().and_then(|head| head.peel_to_commit()).ok();
        let parents: Vec<_> = parent.iter().collect();
        let hash = repository.commit(Some("HEAD"), &author, &author, &format!("{subject}\n"), &tree, &parents)?;
        Ok(format!("[{BRANCH} {:.7}] {subject}\n", hash.to_string()))
    }

    /// Moves the remote-tracking branch, and returns what `git push` would print.
    pub fn push(&self) -> Outcome<String> {
        let tracking = format!("refs/remotes/origin/{BRANCH}");
        let after = self.repository.refname_to_id("HEAD")?;
        let before = self.repository.refname_to_id(&tracking).unwrap_or(after);
        self.repository.reference(&tracking, after, true, "update by push")?;
        Ok(format!(
            "To {}\n   {:.7}..{:.7}  {BRANCH} -> {BRANCH}\n",
            self.remote,
            before.to_string(),
            after.to_string()
        ))
    }
}
