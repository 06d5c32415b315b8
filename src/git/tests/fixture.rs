//! Real repositories, made by the `git` program in a temporary folder.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use super::super::{Repository, locate};

pub const START: i64 = 1_700_000_000;
pub const DAY: i64 = 86_400;

pub struct Fixture {
    _folder: tempfile::TempDir,
    top: PathBuf,
    clock: Cell<i64>,
}

impl Fixture {
    pub fn new() -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        // Git records resolved paths, and macOS reaches its temporary folder through a link.
        let top = if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() };
        Fixture { _folder: folder, top, clock: Cell::new(START) }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.top.join(relative)
    }

    fn command(&self, folder: &str) -> Command {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command
            .current_dir(self.path(folder))
            .env("HOME", &self.top)
            .env("XDG_CONFIG_HOME", &self.top)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for setting in
            ["user.name=Dev", "user.email=dev@example.com", "protocol.file.allow=always", "maintenance.auto=false"]
        {
            command.args(["-c", setting]);
        }
        command
    }

    /// Arguments are split at spaces.
    pub fn git(&self, folder: &str, arguments: &str) -> String {
        run(self.command(folder).args(arguments.split(' ')))
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Commits everything, a day after the last commit.
    pub fn commit(&self, folder: &str, subject: &str) -> String {
        self.clock.set(self.clock.get() + DAY);
        self.commit_at(folder, subject, self.clock.get(), self.clock.get())
    }

    pub fn commit_at(&self, folder: &str, subject: &str, authored: i64, committed: i64) -> String {
        self.git(folder, "add -A");
        let dates =
            [("GIT_AUTHOR_DATE", format!("{authored} +0200")), ("GIT_COMMITTER_DATE", format!("{committed} +0000"))];
        run(self.command(folder).envs(dates).args(["commit", "--allow-empty", "-m", subject]));
        self.git(folder, "rev-parse HEAD")
    }

    /// As the product opens it, and with the `git` program alone.
    pub fn both_ways(&self, folder: &str) -> [Repository; 2] {
        let open = || Repository::open(&locate(&self.path(folder)).unwrap()).unwrap();
        [open(), Repository { library: None, ..open() }]
    }

    /// Every name, time and byte.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
        let mut found = BTreeMap::new();
        let mut pending = vec![self.top.clone()];
        while let Some(path) = pending.pop() {
            pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            found.insert(path.clone(), (modified(&path), fs::read(&path).unwrap_or_default()));
        }
        found
    }

    pub fn assert_unchanged(&self, before: &BTreeMap<PathBuf, (SystemTime, Vec<u8>)>) {
        let after = self.snapshot();
        let changed: Vec<_> =
            before.keys().chain(after.keys()).filter(|&path| before.get(path) != after.get(path)).collect();
        assert!(changed.is_empty(), "{changed:#?}");
    }
}

pub fn git_is_at_least(minor: u32) -> bool {
    let version = run(Command::new("git").arg("version"));
    let numbers: Vec<u32> = version.split([' ', '.']).filter_map(|part| part.parse().ok()).collect();
    (numbers[0], numbers[1]) >= (2, minor)
}

fn modified(path: &Path) -> SystemTime {
    path.symlink_metadata().unwrap().modified().unwrap()
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
