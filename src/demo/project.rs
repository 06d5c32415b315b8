//! A sample project's files and repository.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use git2::{Buf, Repository, RepositoryInitOptions, Signature, Time};
use jiff::ZonedDateTime;

use super::story::Seed;
use super::{Outcome, write_file};

const MAIN_BRANCH: &str = "main";
const OWNER: &str = "shop";
const NAME: &str = "Dev";
const EMAIL: &str = "dev@example.com";
const ABOVE_DISK_PRIORITY: i32 = 1000;

pub struct Project<'r> {
    pub folder: PathBuf,
    pub branch: String,
    repository: &'r Repository,
    /// Its page on the forge.
    address: String,
    /// The number and the title of the one that is open.
    pull_request: Option<(u32, String)>,
    uncommitted: BTreeSet<String>,
}

impl Project<'_> {
    /// Makes the first commit, lets `work` make the rest, and stores them all as one pack: on some disks, removing
    /// a hundred loose objects takes longer than the rest of the command.
    pub fn build(folder: PathBuf, seed: &Seed, at: &ZonedDateTime, work: impl Fn(&mut Project) -> Outcome) -> Outcome {
        let repository = Repository::init_opts(
            &folder,
            RepositoryInitOptions::new().initial_head(MAIN_BRANCH).external_template(false),
        )?;
        let address = format!("https://git.example.com/{OWNER}/{}", seed.name);
        let settings = [
            ("user.name", NAME),
            ("user.email", EMAIL),
            ("core.logAllRefUpdates", "false"),
            ("remote.origin.url", &format!("{address}.git")),
            ("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"),
        ];
        let mut config = repository.config()?;
        for (key, value) in settings {
            config.set_str(key, value)?;
        }
        track(&repository, MAIN_BRANCH)?;
        let objects = repository.odb()?;
        let in_memory = objects.add_new_mempack_backend(ABOVE_DISK_PRIORITY)?;
        let mut project = Project {
            folder,
            branch: MAIN_BRANCH.to_owned(),
            repository: &repository,
            address,
            pull_request: None,
            uncommitted: BTreeSet::new(),
        };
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
        let author = signature(at)?;
        let parent = repository.head().and_then(|head| head.peel_to_commit()).ok();
        let parents: Vec<_> = parent.iter().collect();
        let hash = repository.commit(Some("HEAD"), &author, &author, &format!("{subject}\n"), &tree, &parents)?;
        Ok(format!("[{} {:.7}] {subject}\n", self.branch, hash.to_string()))
    }

    /// Moves the remote-tracking branch, and returns what `git push` would print.
    pub fn push(&self) -> Outcome<String> {
        let branch = &self.branch;
        let tracking = format!("refs/remotes/origin/{branch}");
        let after = self.repository.refname_to_id("HEAD")?;
        let moved = match self.repository.refname_to_id(&tracking) {
            Ok(before) => format!("   {:.7}..{:.7}", before.to_string(), after.to_string()),
            Err(_) => " * [new branch]".to_owned(),
        };
        self.repository.reference(&tracking, after, true, "update by push")?;
        Ok(format!("To {}.git\n{moved}  {branch} -> {branch}\n", self.address))
    }

    /// Returns what `git switch -c` would print.
    pub fn start_branch(&mut self, name: &str) -> Outcome<String> {
        self.repository.branch(name, &self.repository.head()?.peel_to_commit()?, false)?;
        track(self.repository, name)?;
        self.switch_to(name)?;
        Ok(format!("Switched to a new branch '{name}'\n"))
    }

    /// Returns what `gh pr create` would print.
    pub fn open_pull_request(&mut self, number: u32, title: &str) -> String {
        self.pull_request = Some((number, title.to_owned()));
        format!("{}/pull/{number}\n", self.address)
    }

    /// As a forge does it. The main branch has stood still meanwhile, so no file changes.
    pub fn merge_pull_request(&mut self, at: &ZonedDateTime) -> Outcome {
        let repository = self.repository;
        let (number, title) = self.pull_request.take().ok_or("no pull request is open")?;
        let branch = self.branch.clone();
        let tip = repository.head()?.peel_to_commit()?;
        self.switch_to(MAIN_BRANCH)?;
        let main = repository.head()?.peel_to_commit()?;
        let message = format!("Merge pull request #{number} from {OWNER}/{branch}\n\n{title}\n");
        let author = signature(at)?;
        repository.commit(Some("HEAD"), &author, &author, &message, &tip.tree()?, &[&main, &tip])?;
        self.push()?;
        for place in ["heads", "remotes/origin"] {
            repository.find_reference(&format!("refs/{place}/{branch}"))?.delete()?;
        }
        Ok(())
    }

    fn switch_to(&mut self, branch: &str) -> Outcome {
        self.branch = branch.to_owned();
        Ok(self.repository.set_head(&format!("refs/heads/{branch}"))?)
    }
}

fn signature(at: &ZonedDateTime) -> Outcome<Signature<'static>> {
    Ok(Signature::new(NAME, EMAIL, &Time::new(at.timestamp().as_second(), at.offset().seconds() / 60))?)
}

/// Gives a branch its upstream.
fn track(repository: &Repository, branch: &str) -> Outcome {
    let mut config = repository.config()?;
    config.set_str(&format!("branch.{branch}.remote"), "origin")?;
    Ok(config.set_str(&format!("branch.{branch}.merge"), &format!("refs/heads/{branch}"))?)
}
