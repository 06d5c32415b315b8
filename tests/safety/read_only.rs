//! Nothing that we read is changed, locked or sent anywhere, and credentials are not read at all.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::everything::{Heard, Questions, assert_all_answered, assert_nowhere};
use crate::story::{self};
use crate::support::{AGENTS, Claude, Home, OpenCode, Server, column};

const CREDENTIAL_TABLES: &[&str] = &["account", "control_account", "credential", "session_share"];
/// It looks like no secret, so redaction cannot be what keeps it out.
const CREDENTIAL: &str = "marmalade";

fn credential_files() -> impl Iterator<Item = &'static str> {
    AGENTS.iter().flat_map(|agent| agent.credential_files).copied().chain([".git-credentials"])
}

type Snapshot = BTreeMap<PathBuf, (SystemTime, Vec<u8>)>;

/// A folder's time shows a file that came and went.
pub fn snapshot(path: &Path) -> Snapshot {
    let metadata = path.symlink_metadata().unwrap();
    let bytes = if metadata.is_file() { fs::read(path).unwrap() } else { Vec::new() };
    let mut all = Snapshot::from([(path.to_owned(), (metadata.modified().unwrap(), bytes))]);
    for entry in metadata.is_dir().then(|| fs::read_dir(path).unwrap()).into_iter().flatten() {
        all.extend(snapshot(&entry.unwrap().path()));
    }
    all
}

pub fn assert_unchanged(path: &Path, before: &Snapshot) {
    let after = snapshot(path);
    let changed: Vec<_> =
        before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).collect();
    assert!(changed.is_empty(), "changed: {changed:#?}");
}

/// The story with credentials beside it, and OpenCode gone, having left these side files.
fn stopped_with(home: &Home, side_files: &[&str]) -> String {
    let story = story::whole(home, "shop", "today");
    for file in credential_files() {
        home.write(file, json!({"note": CREDENTIAL}).to_string());
    }
    for table in CREDENTIAL_TABLES {
        let sql = format!("CREATE TABLE {table} (id, data); INSERT INTO {table} VALUES ('a', '{CREDENTIAL}')");
        story.opencode.database.execute_batch(&sql).unwrap();
    }
    let beside = |ending: &str| PathBuf::from(format!("{}{ending}", story.opencode.path.display()));
    let endings = side_files.iter().chain(side_files.first().map(|_| &""));
    // Windows does not let us read the index while it is locked; SQLite rebuilds a blank one.
    let left: Vec<_> = endings
        .map(|ending| (beside(ending), fs::read(beside(ending)).unwrap_or_else(|_| vec![0; 32 << 10])))
        .collect();
    drop(story.opencode);
    left.into_iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    story.folder
}

fn ask_everything(home: &Home, folder: &str, start: &dyn Fn(&[&str]) -> Command) -> Vec<Heard> {
    let before = snapshot(&home.path);
    let heard = Questions { ids: story::ids(), folder, text: "today" }.through_every_door(start);
    assert_unchanged(&home.path, &before);
    assert_all_answered(&heard);
    assert_nowhere(&heard, &[CREDENTIAL, "\"warnings\"", "warning:"]);
    heard
}

fn leaves_no_trace(side_files: &[&str]) {
    let home = Home::new();
    let temporary = Home::new();
    let folder = stopped_with(&home, side_files);
    ask_everything(&home, &folder, &|arguments| {
        let mut command = home.command(arguments);
        command.env("TMPDIR", &temporary.path);
        command
    });
    assert_eq!(fs::read_dir(&temporary.path).unwrap().count(), 0, "a private copy was left behind");
}

#[test]
fn nothing_changes_beside_a_database_with_no_log() {
    leaves_no_trace(&[]);
}

#[test]
fn nothing_changes_beside_a_database_with_a_log_and_an_index() {
    leaves_no_trace(&["-wal", "-shm"]);
}

#[test]
fn nothing_changes_beside_a_database_with_a_log_alone() {
    leaves_no_trace(&["-wal"]);
}

#[cfg(unix)]
#[test]
fn a_read_only_home_is_read_in_full() {
    for side_files in [&[][..], &["-wal", "-shm"], &["-wal"]] {
        let home = Home::new();
        let folder = stopped_with(&home, side_files);
        let user = crate::process::Unprivileged::owning(&home);
        let chmod = |mode| assert!(home.program("chmod").args(["-R", mode, "."]).status().unwrap().success());
        chmod("a-w");
        let heard = Questions { ids: story::ids(), folder: &folder, text: "today" }
            .over_mcp(&mut user.command(&home, &["serve"]));
        chmod("u+w");
        assert_all_answered(&heard);
        assert_nowhere(&heard, &["\"warnings\""]);
    }
}

#[test]
fn answers_stay_valid_while_agents_write_and_no_writer_waits() {
    let home = Home::new();
    let request = |number: usize| format!("Rename table_{number}");
    let mut claude = Claude::new(&home, "live", "/p/shop");
    let mut opencode = OpenCode::new(&home, "ses_live", "/p/shop");
    // A write that would have to wait now fails instead.
    opencode.database.busy_timeout(Duration::ZERO).unwrap();
    claude.ask(&request(0));
    opencode.ask(&request(0));
    let mut server = Server::start(&home);
    let (permit, permits) = mpsc::channel();
    let writer = std::thread::spawn(move || {
        for (number, ()) in (1..).zip(permits) {
            claude.ask(&request(number)).say(&"Renamed. ".repeat(50));
            opencode.ask(&request(number)).say("Renamed.");
            if number % 16 == 0 {
                opencode.database.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").unwrap();
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        opencode
    });
    let mut seen = [1, 1];
    let mut read = |place: usize| {
        let id = ["live", "ses_live"][place];
        let answer = server.call("get_session_requests", json!({"session_id": id, "limit": 999, "max_bytes": 36_000}));
        let texts = column(&answer["requests"], "text");
        assert_eq!(texts, (0..texts.len()).map(request).collect::<Vec<_>>());
        assert!(answer["warnings"].is_null() && texts.len() >= seen[place], "{answer}");
        seen[place] = texts.len();
        texts.len()
    };
    for round in 0..30 {
        (0..8).for_each(|_| permit.send(()).unwrap());
        read(round % 2);
    }
    drop(permit);
    let opencode = writer.join().unwrap();
    assert_eq!([read(0), read(1)], [241, 241]);
    let is_blocked: bool =
        opencode.database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)).unwrap();
    assert!(!is_blocked, "an idle server holds the log");
}

#[cfg(target_os = "linux")]
#[test]
fn no_system_call_opens_a_socket_or_a_credential_or_writes() {
    let home = Home::new();
    let traces = Home::new();
    if !home.program("strace").args(["-o", "/dev/null", "true"]).status().is_ok_and(|status| status.success()) {
        return crate::process::skip("strace is absent, or may not trace here");
    }
    let folder = stopped_with(&home, &["-wal", "-shm"]);
    let log = traces.path.join("log");
    ask_everything(&home, &folder, &|arguments| {
        let mut command = home.program("strace");
        // With -D the binary is our child, so ending it ends the trace too.
        command.args(["-D", "-f", "--seccomp-bpf", "-qq", "-A", "-e", "trace=%network,%file", "-o"]).arg(&log);
        command.arg(env!("CARGO_BIN_EXE_session-insight")).args(arguments);
        command
    });
    let log = fs::read_to_string(log).unwrap();
    assert!(log.contains("opencode.db") && log.contains(story::CLAUDE), "the trace is empty");
    let forbidden = [" socket(", " connect(", "O_WRONLY", "O_RDWR", "O_CREAT", " mkdir", " unlink", " rename"];
    let is_opening = |line: &str| line.contains(" open") && credential_files().any(|file| line.contains(file));
    let is_bad = |line: &&str| is_opening(line) || forbidden.iter().any(|word| line.contains(word));
    let mut bad: Vec<&str> = log.lines().filter(|line| !line.contains("/dev/null")).filter(is_bad).collect();
    // SQLite asks for write access to the log even on a read-only connection. The snapshot shows that it writes nothing.
    bad.retain(|line| !line.contains("opencode.db-wal"));
    assert!(bad.is_empty(), "{:#?}", &bad[..bad.len().min(10)]);
}
