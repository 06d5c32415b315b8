//! A scratch home, and the command line run in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Home {
    pub path: PathBuf,
    _folder: TempDir,
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // macOS keeps temporary folders behind a link, and Windows under a short name. Git does not take its prefix.
        let resolved = folder.path().canonicalize().unwrap();
        let path = PathBuf::from(resolved.to_str().unwrap().trim_start_matches(r"\\?\"));
        Self { path, _folder: folder }
    }

    /// Writes a file below the home, with its folders.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path.join(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Every file below the home whose name ends so, by path.
    pub fn files(&self, ending: &str) -> Vec<PathBuf> {
        providers::list_files(&self.path, usize::MAX, ending, &providers::Scan::default())
    }

    /// A program that knows of no other home, and of none of the agents' variables.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let kept =
            ["PATH", "SYSTEMROOT", "TEMP", "TMP"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(kept).env("HOME", &self.path).env("USERPROFILE", &self.path);
        command.env("TZ", "UTC").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.path);
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_session-insight"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments), "")
    }

    /// The answer with `--json`, which must succeed.
    pub fn json(&self, arguments: &[&str]) -> Value {
        Ran::of(self.command(arguments).arg("--json"), "").json()
    }

    /// The text with this home's path replaced by `~`, for a snapshot.
    pub fn anonymous(&self, text: &str) -> String {
        let path = self.path.to_str().unwrap();
        text.replace(&path.replace('\\', "\\\\"), "~").replace(&path.replace('\\', "/"), "~").replace(path, "~")
    }
}

impl Ran {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The program may rightly exit without reading.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Stdout, of a run that must have succeeded.
    pub fn text(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }
}
