//! Running the binary under a watchdog, a cap on memory, or another user's rights.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Home, Ran};

/// Only so that a hang fails a test instead of stalling the suite.
const PATIENCE: Duration = Duration::from_secs(120);
#[cfg(unix)]
pub const NOBODY: u32 = 65534;

/// Says so past the test harness, which would swallow `eprintln!`.
pub fn skip(reason: &str) {
    _ = writeln!(std::io::stderr(), "SKIPPED {}: {reason}", std::thread::current().name().unwrap_or(""));
}

/// `None` if nothing came within the watchdog's time.
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        match look() {
            None => std::thread::sleep(Duration::from_millis(5)),
            seen => return seen,
        }
    }
    None
}

pub fn exit_of(child: &mut Child) -> ExitStatus {
    eventually(|| child.try_wait().unwrap()).unwrap_or_else(|| {
        child.kill().unwrap();
        panic!("the program did not end");
    })
}

/// As [`Ran::of`], but a hang or a panic fails the test.
pub fn watched(command: &mut Command, stdin: &str) -> Ran {
    fn drain(mut pipe: impl Read + Send + 'static) -> std::thread::JoinHandle<String> {
        std::thread::spawn(move || std::io::read_to_string(&mut pipe).expect("the output is UTF-8"))
    }
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let stdout = drain(child.stdout.take().unwrap());
    let stderr = drain(child.stderr.take().unwrap());
    // The program may rightly exit without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let code = exit_of(&mut child).code();
    let ran = Ran { code, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() };
    assert!(matches!(code, Some(0..=2)) && !ran.stderr.contains("panicked at"), "{command:?}: {code:?} {}", ran.stderr);
    ran
}

/// The binary with at most this much address space, where the system can enforce that.
pub fn capped(home: &Home, mebibytes: u64, arguments: &[&str]) -> Command {
    if !cfg!(target_os = "linux") {
        return home.command(arguments);
    }
    let mut command = home.program("sh");
    let script = format!("ulimit -v {} && exec \"$@\"", mebibytes << 10);
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_session-insight")]).args(arguments);
    // Each thread and each arena reserves address space that it never uses.
    command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1");
    command
}

#[cfg(unix)]
pub fn is_root(home: &Home) -> bool {
    std::os::unix::fs::MetadataExt::uid(&home.path.metadata().unwrap()) == 0
}

/// Runs the binary as someone whom permissions bind, which root is not.
#[cfg(unix)]
pub struct Unprivileged {
    program: std::path::PathBuf,
    is_root: bool,
    _folder: Home,
}

#[cfg(unix)]
impl Unprivileged {
    /// Under root, this hands the home over to that user.
    pub fn owning(home: &Home) -> Self {
        let folder = Home::new();
        let is_root = is_root(home);
        let mut program = std::path::PathBuf::from(env!("CARGO_BIN_EXE_session-insight"));
        if is_root {
            // The build folder may be closed to others.
            watched(folder.program("cp").arg(&program).arg("."), "").text();
            program = folder.path.join("session-insight");
            for path in [&home.path, &folder.path] {
                watched(home.program("chown").args(["-R", &format!("{NOBODY}:{NOBODY}")]).arg(path), "").text();
            }
        }
        Self { program, is_root, _folder: folder }
    }

    pub fn command(&self, home: &Home, arguments: &[&str]) -> Command {
        use std::os::unix::process::CommandExt;
        let mut command = home.program(&self.program);
        command.args(arguments);
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}
