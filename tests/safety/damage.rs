//! Damage costs only what is damaged, and a warning says what that was.

use serde_json::{Value, json};

use crate::everything::{Questions, assert_nowhere, hear};
use crate::process::watched;
use crate::story::{self};
use crate::support::{AGENTS, Agent, Claude, Codex, Home, OpenCode, Server, column, with};

const PLACEHOLDER: &str = "PLACEHOLDER";

/// A session of an agent that writes JSON Lines, with a third request between two others.
pub struct Sandwich {
    pub home: Home,
    pub source: &'static str,
    pub id: String,
    pub path: std::path::PathBuf,
    pub before: Vec<u8>,
    /// The line that makes the request in the middle, without its line break.
    line: String,
    pub after: Vec<u8>,
}

impl Sandwich {
    pub fn all() -> impl Iterator<Item = Self> {
        AGENTS.iter().filter_map(Self::of)
    }

    /// `None` for an agent that has a database.
    pub fn of(agent: &Agent) -> Option<Self> {
        let home = Home::new();
        let mut session = agent.session(&home, "/p/shop");
        let path = session.path().to_owned();
        if path.extension()? != "jsonl" {
            return None;
        }
        session.ask("Add taxes");
        let before = std::fs::read(&path).unwrap();
        session.ask(PLACEHOLDER);
        let middle = std::fs::read_to_string(&path).unwrap();
        session.ask("Write the manual");
        let after = std::fs::read(&path).unwrap().split_off(middle.len());
        // Of a request that is stored twice, the last line is the one that counts.
        let line = middle.lines().rfind(|line| line.contains(PLACEHOLDER)).unwrap().to_owned();
        Some(Self { home, source: agent.name, id: session.id().into(), path, before, line, after })
    }

    /// A line that asks for these bytes, which are not escaped.
    pub fn request(&self, text: &[u8]) -> Vec<u8> {
        let (start, end) = self.line.split_once(PLACEHOLDER).unwrap();
        [start.as_bytes(), text, end.as_bytes(), b"\n"].concat()
    }

    pub fn fill(&self, middle: &[u8]) {
        std::fs::write(&self.path, [&self.before, middle, &self.after].concat()).unwrap();
    }

    fn requests(&self) -> Value {
        watched(&mut self.home.command(&["requests", &self.id, "--json"]), "").json()
    }

    fn doctor(&self) -> Value {
        let report = self.home.json(&["doctor"]);
        report["sources"].as_array().unwrap().iter().find(|found| found["source"] == self.source).unwrap().clone()
    }

    /// Only the middle is lost, and one warning names the file and counts one line.
    pub fn assert_one_line_lost(&self, answer: &Value) {
        assert_eq!(column(&answer["requests"], "text"), ["Add taxes", "Write the manual"], "{}", self.source);
        let warning = answer["warnings"][0].as_str().unwrap_or_else(|| panic!("no warning: {answer}"));
        assert!(
            warning.contains(self.path.file_name().unwrap().to_str().unwrap()) && warning.contains(" 1 "),
            "{warning}"
        );
    }
}

#[test]
fn a_half_written_last_line_is_ignored_without_a_warning() {
    for session in Sandwich::all() {
        let last = session.request("添加税率".as_bytes());
        let in_a_character = last.iter().position(|byte| !byte.is_ascii()).unwrap() + 1;
        for length in [1, 20, in_a_character, last.len() - 2] {
            std::fs::write(&session.path, [&session.before, &last[..length]].concat()).unwrap();
            let answer = session.requests();
            assert_eq!(column(&answer["requests"], "text"), ["Add taxes"]);
            assert!(answer["warnings"].is_null(), "{answer}");
        }
    }
}

#[test]
fn a_torn_line_or_padding_costs_one_line_and_is_counted() {
    for session in Sandwich::all() {
        let torn = &session.request(b"Lost")[..60];
        let padding = [0; 5_000];
        // After a power loss the next record follows the padding directly, even on a line that was begun.
        let middles: [&[&[u8]]; 5] =
            [&[torn, b"\n"], &[b"\xff\xfe rubbish\n"], &[&padding, b"\n"], &[&padding], &[torn, &padding]];
        for middle in middles {
            session.fill(&middle.concat());
            session.assert_one_line_lost(&session.requests());
            assert_eq!(session.doctor()["skippedLines"], 1);
        }
    }
}

#[test]
fn a_torn_first_line_does_not_lose_the_session_silently() {
    for session in Sandwich::all() {
        std::fs::write(&session.path, [&session.before[30..], &session.after].concat()).unwrap();
        // A file's name may hold only the start of the id.
        let ran = session.home.run(&["requests", &session.id[..8], "--json"]);
        assert!(ran.stdout.contains("Write the manual") && ran.stdout.contains("warnings"), "{}", ran.stderr);
    }
}

#[test]
fn broken_characters_are_replaced_and_the_record_is_kept() {
    for session in Sandwich::all() {
        for broken in [&br"\ud83d"[..], br"\ude00", b"\xff", b"\xe7\xa8"] {
            session.fill(&session.request(&[b"Mend ", broken, b" gearbox"].concat()));
            let answer = session.requests();
            assert_eq!(answer["requests"][1]["text"], "Mend \u{fffd} gearbox");
            assert!(answer["warnings"].is_null(), "{answer}");
            assert_eq!(column(&session.home.json(&["search", "gearbox"])["matches"], "sessionId"), [&session.id]);
        }
    }
}

#[test]
fn a_record_that_cannot_be_understood_costs_only_itself_and_doctor_counts_it() {
    for session in Sandwich::all() {
        // The string that holds the request may hold more.
        let words = regex::Regex::new(&format!(r#""[^"]*{PLACEHOLDER}[^"]*""#)).unwrap();
        let line = words.replace(&session.line, "\"X\"") + "\n";
        let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
        for (what, middle) in [
            ("an unknown kind", "{\"type\":\"hologram\"}\n".to_owned()),
            ("a kind of the wrong type", "{\"type\":[7]}\n".to_owned()),
            ("no object", deep("[", "]") + "\n"),
            ("unclosed nesting", "{\"a\":".repeat(100_000) + "\n"),
            ("words of the wrong type", line.replace("\"X\"", "7")),
            ("deep lists", line.replace("\"X\"", &deep("[", "]"))),
            ("deep objects", line.replace("\"X\"", &deep("{\"a\":", "}"))),
        ] {
            session.fill(middle.as_bytes());
            assert_eq!(column(&session.requests()["requests"], "text"), ["Add taxes", "Write the manual"], "{what}");
            let doctor = session.doctor();
            let is_counted = doctor["skippedLines"] == 1 || doctor["unknownKinds"] != json!({});
            assert!(is_counted, "{what} in {}: {doctor}", session.source);
        }
    }
}

fn assert_others_answer_and_a_warning_names(answer: &Value, name: &str) {
    assert_eq!(column(&answer["sessions"], "sessionId"), ["sound"], "{answer}");
    assert!(answer["warnings"].to_string().contains(name), "{answer}");
}

fn list_beside_a_sound_session(home: &Home) -> Value {
    Claude::new(home, "sound", "/p/shop").ask("Add taxes");
    watched(&mut home.command(&["list", "--json"]), "").json()
}

#[test]
fn a_corrupt_database_is_a_warning() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.fill(b'x'), |bytes| bytes.truncate(1_000), |bytes| bytes[4_096..].fill(0xff)];
    for damage in damages {
        let home = Home::new();
        let path = OpenCode::new(&home, "ses_a", "/p/shop").ask("Lost").path.clone();
        let mut bytes = std::fs::read(&path).unwrap();
        damage(&mut bytes);
        std::fs::write(&path, bytes).unwrap();
        assert_others_answer_and_a_warning_names(&list_beside_a_sound_session(&home), "opencode.db");
    }
}

#[test]
fn a_locked_database_is_a_warning_after_a_bounded_wait() {
    let home = Home::new();
    let mut session = OpenCode::new(&home, "ses_a", "/p/shop");
    session.ask("Locked").database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();
    assert_others_answer_and_a_warning_names(&list_beside_a_sound_session(&home), "opencode.db");
}

#[test]
fn a_damaged_row_costs_only_itself() {
    let home = Home::new();
    let mut session = OpenCode::new(&home, "ses_a", "/p/shop");
    session.ask("Add taxes").ask("Lost").ask("Write the manual");
    session.database.execute("UPDATE part SET data = '{\"type\":\"te' WHERE data LIKE '%Lost%'", []).unwrap();
    let answer = home.json(&["requests", "ses_a"]);
    assert_eq!(column(&answer["requests"], "text"), ["Add taxes", "Write the manual"]);
    assert!(answer["warnings"].to_string().contains("opencode.db"), "{answer}");
}

#[test]
fn a_corrupt_archive_is_a_warning() {
    let home = Home::new();
    let path = Codex::new(&home, 1, "/p/shop").ask("Lost").path.clone();
    std::fs::rename(&path, path.with_extension("jsonl.zst")).unwrap();
    assert_others_answer_and_a_warning_names(&list_beside_a_sound_session(&home), ".jsonl.zst");
}

#[cfg(unix)]
#[test]
fn an_unreadable_folder_or_file_is_a_warning() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    Claude::new(&home, "sound", "/p/shop").ask("Add taxes");
    let file = Claude::new(&home, "closed", "/p/shop").ask("Lost").path.clone();
    let folder = Codex::new(&home, 1, "/p/shop").ask("Lost").path.parent().unwrap().to_owned();
    let user = crate::process::Unprivileged::owning(&home);
    let chmod =
        |mode| [&file, &folder].map(|path| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap());
    chmod(0);
    let ran = watched(&mut user.command(&home, &["list", "--json"]), "");
    chmod(0o700);
    let answer = ran.json();
    assert_others_answer_and_a_warning_names(&answer, "closed.jsonl");
    assert_others_answer_and_a_warning_names(&answer, "sessions/2026/03/10");
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_loop_of_links_hangs_nothing() {
    let home = Home::new();
    let folder = Claude::new(&home, "sound", "/p/shop").path.with_file_name("");
    std::fs::create_dir_all(&folder).unwrap();
    watched(home.program("mkfifo").arg(folder.join("pipe.jsonl")), "").text();
    for (name, target) in [("self.jsonl", "self.jsonl"), ("up", ".."), ("endless.jsonl", "/dev/zero")] {
        std::os::unix::fs::symlink(target, folder.join(name)).unwrap();
    }
    assert_others_answer_and_a_warning_names(&list_beside_a_sound_session(&home), "pipe.jsonl");
}

#[test]
fn cuts_fall_on_character_boundaries() {
    // Characters of three and four bytes, shifted so that a cut at any byte falls inside one.
    for shift in ["", "a", "ab"] {
        let home = Home::new();
        let text = format!("{shift}{}", "税😀率".repeat(200));
        let story = story::whole(&home, "shop", &text);
        let mut server = Server::start(&home);
        let mut heard = Vec::new();
        for (tool, _, arguments) in (Questions { ids: story::ids(), folder: &story.folder, text: &text }).calls() {
            heard.push(hear(&mut server, tool, with(arguments, json!({"max_bytes": 2_000}))));
        }
        heard.push(hear(&mut server, "search_sessions", json!({"keyword": "😀率税"})));
        assert!(heard.iter().any(|heard| heard.text.contains('…')));
        assert_nowhere(&heard, &["\u{fffd}", "\\ud8"]);
    }
}
