//! A real git repository in a scratch home.

use std::path::Path;

use jiff::Timestamp;

use super::{Home, Ran};

pub struct Repository<'h> {
    home: &'h Home,
    /// As an agent would record it.
    pub folder: String,
}

impl<'h> Repository<'h> {
    /// In `work/NAME`, on `main`, with an identity and no commit.
    pub fn new(home: &'h Home, name: &str) -> Self {
        Self::with_options(home, name, &[])
    }

    /// `options` are for `git init`.
    pub fn with_options(home: &'h Home, name: &str, options: &[&str]) -> Self {
        let repository = Self::at(home, name);
        std::fs::create_dir_all(&repository.folder).unwrap();
        repository.git(&[&["init", "-q", "-b", "main"], options].concat());
        repository.git(&["config", "user.name", "Dev"]);
        repository.git(&["config", "user.email", "dev@example.com"]);
        repository
    }

    /// A checkout in `work/NAME` that a clone or a worktree makes.
    pub fn at(home: &'h Home, name: &str) -> Self {
        Self { home, folder: home.path.join("work").join(name).to_str().unwrap().replace('\\', "/") }
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        self.git_at("2026-01-01T00:00:00Z".parse().unwrap(), arguments)
    }

    pub fn git_at(&self, time: Timestamp, arguments: &[&str]) -> String {
        let mut git = self.home.program("git");
        let date = format!("{} +0000", time.as_second());
        git.current_dir(&self.folder).env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        Ran::of(git.args(arguments), "").text().trim_end().to_owned()
    }

    pub fn write(&self, file: &str, content: &str) -> &Self {
        self.home.write(Path::new(&self.folder).join(file), content);
        self
    }

    /// Commits every change, and gives what git printed.
    pub fn commit(&self, subject: &str, time: Timestamp) -> String {
        self.git(&["add", "-A"]);
        self.git_at(time, &["commit", "--allow-empty", "-m", subject])
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }
}
