//! A sample project's files and repository.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use git2::{Buf, Repository, RepositoryInitOptions, Signature, Time};
use jiff::ZonedDateTime;

use super::story::Seed;
use super::{Outcome, write_file};

pub const BRANCH: &str = "main";
const NAME: &str = "Dev";
const EMAIL: &str = "dev@example.com";
const ABOVE_DISK_PRIORITY: i32 = 1000;

pub struct Project<'r> {
    pub folder: PathBuf,
    repository: &'r Repository,
    remote: String,
    uncommitted: BTreeSet<String>,
}

impl Project<'_> {
    /// Makes the first commit, lets `work` make the rest, and stores them all as one pack: on some disks, removing
    /// a hundred loose objects takes longer than the rest of the command.
    pub fn build(folder: PathBuf, seed: &Seed, at: &ZonedDateTime, work: impl Fn(&mut Project) -> Outcome) -> Outcome {
        let repository =
            Repository::init_opts(&folder, RepositoryInitOptions::new().initial_head(BRANCH).external_template(false))?;
        let remote = format!("https://git.example.com/{}.git", seed.name);
        let settings = [
            ("user.name", NAME),
            ("user.email", EMAIL),
            ("core.logAllRefUpdates", "false"),
            ("remote.origin.url", &remote),
            ("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"),
            (&format!("branch.{BRANCH}.remote"), "origin"),
            (&format!("branch.{BRANCH}.merge"), &format!("refs/heads/{BRANCH}")),
        ];
        let mut config = repository.config()?;
        for (key, value) in settings {
            config.set_str(key, value)?;
        }
        let objects = repository.odb()?;
        let in_memory = objects.add_new_mempack_backend(ABOVE_DISK_PRIORITY)?;
        let mut project = Project { folder, repository: &repository, remote, uncommitted: BTreeSet::new() };
        for (path, content) in &seed.files {
            project.write(path, content)?;
        }
        project.commit("Start the project", at)?;
        project.push()?;
        work(&mut project)?;

        let mut pack = Buf::new();
        in_memory.dump(&repository, &mut pack)?;
        let mut writer = objects.packwriter()?;
        writer.write_all(&pack)?;
        writer.commit()?;
        Ok(())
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
        let repository = self.repository;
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
