//! An agent that exits, a signal, a closed folder or few descriptors: nothing is left behind, and nothing lost silently.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::process::{Unprivileged, watched};
use crate::support::{Claude, DAY, Home, MORNING, OpenCode, Ran, Repository, column};

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_database_that_closes_during_a_call_is_read_and_gains_no_file() {
    let home = Home::new();
    let mut opencode = OpenCode::new(&home, "ses_1", "/p/shop");
    opencode.ask("Print the invoice").say("Printed.");
    let folder = opencode.path.parent().unwrap().to_owned();
    // The lock that a writer holds while it closes.
    opencode.database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; UPDATE session SET title = 'Invoice'").unwrap();
    let reader = home.command(&["list", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(400));
    drop(opencode);
    let answer: serde_json::Value = serde_json::from_slice(&reader.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(column(&answer["sessions"], "title"), ["Invoice"]);
    assert!(answer["warnings"].is_null());
    assert_eq!(names_in(&folder), ["opencode.db"]);
}

#[test]
fn a_signal_leaves_no_copy_of_a_database() {
    let live = Home::new();
    let mut opencode = OpenCode::new(&live, "ses_1", "/p/shop");
    // More than a pipe holds, so the export waits for us.
    for number in 0..8 {
        opencode.ask(&format!("{number} {}", "word ".repeat(10_000)));
    }
    let home = Home::new();
    for ending in ["", "-wal"] {
        let bytes = fs::read(format!("{}{ending}", opencode.path.display())).unwrap();
        home.write(format!(".local/share/opencode/opencode.db{ending}"), bytes);
    }
    for signal in ["INT", "TERM", "HUP"] {
        let temporary = Home::new();
        let mut export =
            home.command(&["export"]).env("TMPDIR", &temporary.path).stdout(Stdio::piped()).spawn().unwrap();
        let mut rows = BufReader::new(export.stdout.take().unwrap());
        rows.read_line(&mut String::new()).unwrap();
        assert_eq!(names_in(&temporary.path).len(), 1);
        watched(home.program("sh").args(["-c", &format!("kill -s {signal} {}", export.id())]), "").text();
        export.wait().unwrap();
        assert_eq!(names_in(&temporary.path), [""; 0], "{signal}");
    }
}

#[test]
fn a_repository_that_may_not_be_read_is_named() {
    let home = Home::new();
    let repository = Repository::new(&home, "shop");
    repository.write("a.py", "a").commit("Start", MORNING.parse().unwrap());
    Claude::new(&home, "s", &repository.folder).ask("Edit it").edit("a.py", "a", "b");
    let user = Unprivileged::owning(&home);
    for closed in ["work/shop", "work/shop/.git"] {
        let chmod = |mode| watched(home.program("chmod").args([mode, closed]), "").text();
        chmod("0");
        let [report, handoff] = [["report", DAY], ["handoff", "s"]]
            .map(|words| Ran::of(user.command(&home, &words).arg("--json"), "").json());
        chmod("755");
        assert!(report["warnings"][0].as_str().unwrap().contains("work/shop"), "{report}");
        assert!(handoff["files"][0]["state"].is_null(), "{handoff}");
    }
}

#[test]
fn more_packs_than_the_usual_limit_on_descriptors_are_read() {
    let home = Home::new();
    let repository = Repository::new(&home, "shop");
    let start = MORNING.parse::<jiff::Timestamp>().unwrap().as_second();
    let commit = |number: i64| {
        let time = start + number;
        format!("commit refs/heads/main\ncommitter Dev <dev@example.com> {time} +0000\ndata 1\na\ncheckpoint\n")
    };
    let mut import = home.program("git");
    import.current_dir(&repository.folder).args(["-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"]);
    Ran::of(&mut import, &(0..80).map(commit).collect::<String>()).text();
    Claude::new(&home, "s", &repository.folder).ask("Look around");
    let mut limited = home.program("sh");
    limited.args(["-c", "ulimit -Sn 64 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_session-insight")]);
    assert_eq!(watched(limited.args(["report", DAY, "--json"]), "").json()["totals"]["commits"], 80);
}
