//! Starts `git` so that it cannot write, fetch, prompt or hang.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::lossy;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// Other `GIT_*` variables, as a hook would inherit them, could point at another repository or at a trace file.
const INHERITED: &[&str] = &["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"];

const ENVIRONMENT: &[(&str, &str)] = &[
    ("GIT_NO_LAZY_FETCH", "1"),
    // Stops the fetch in versions that predate the variable above.
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    ("LC_ALL", "C"),
];

/// Empty, not `false`, which older versions would take for the name of a program.
const SETTINGS: &[&str] = &["core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false"];

pub(super) struct Finished {
    pub code: Option<i32>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Finished {
    /// The output of a success, else git's own words for the cause.
    pub fn output(self) -> Result<Vec<u8>, String> {
        if self.code == Some(0) {
            return Ok(self.stdout);
        }
        let stderr = lossy(&self.stderr);
        let fatal = stderr.lines().find_map(|line| line.strip_prefix("fatal: "));
        Err(format!("git: {}", fatal.or(stderr.lines().next()).unwrap_or("failed without a message")))
    }
}

pub(super) fn git_in(worktree: &Path) -> Command {
    let mut command = Command::new("git");
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("GIT_") && !INHERITED.contains(&name)) {
            command.env_remove(name);
        }
    }
    command.envs(ENVIRONMENT.iter().copied());
    // If this repository is damaged, git must not answer for the one around it.
    command.envs(worktree.parent().map(|parent| ("GIT_CEILING_DIRECTORIES", parent)));
    command.arg("--no-pager").arg("-C").arg(worktree);
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command
}

pub(super) fn run(command: &mut Command, input: String) -> Result<Finished, String> {
    let deadline = Instant::now() + TIME_LIMIT;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|error| format!("the git program is needed, but did not start: {error}"))?;
    if let Some(mut stdin) = child.stdin.take()
        && !input.is_empty()
    {
        // A git that stops reading has failed, and its exit code says so.
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let stdout = child.stdout.take().map(drain);
    let stderr = child.stderr.take().map(drain);
    let finish = |pipe: Option<Receiver<Vec<u8>>>| {
        let bytes = pipe?.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?;
        ((bytes.len() as u64) < MAX_OUTPUT_BYTES).then_some(bytes)
    };
    let output = finish(stdout).and_then(|stdout| Some((stdout, finish(stderr)?)));
    if output.is_none() {
        _ = child.kill();
    }
    let status = child.wait().map_err(|error| format!("git: {error}"))?;
    let (stdout, stderr) = output.ok_or_else(|| {
        format!("git was stopped at the limit of {} s or {} MiB", TIME_LIMIT.as_secs(), MAX_OUTPUT_BYTES >> 20)
    })?;
    Ok(Finished { code: status.code(), stdout, stderr })
}

fn drain(pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        if pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).is_ok() {
            _ = sender.send(bytes);
        }
    });
    receiver
}
