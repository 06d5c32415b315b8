//! Seeded histories with everything that could mislead a shortcut.

use std::path::Path;
use std::time::SystemTime;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::support::{Claude, Codex, Home, OpenCode};

/// Each is stored differently from how it reads, in at least some of the files.
pub const WORDS: &[&str] = &["ledger", "a/b.rs", "c:\\temp", "税率", "größe", "привет", "<tag>", "😀"];
pub const CHECK: &str = "python3 check.py";
const FOLDER: &str = "/work/shop";
const STEPS: usize = 24;

pub fn failure(word: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"check.py\", line 3, in <module>\nKeyError: '{word}'")
}

/// Mostly seconds; sometimes a night, or a step back, to at most five hours before the latest time so far.
fn jump(random: &mut Rng, now: Timestamp, latest: &mut Timestamp) -> Timestamp {
    *latest = now.max(*latest);
    let next = now + SignedDuration::from_mins([0, 0, 0, 2, 50, 600, 1_500, -3, -300][random.usize(..9)]);
    next.max(*latest - SignedDuration::from_hours(5))
}

/// Some steps of a story that all three writers can tell.
macro_rules! tell {
    ($session:expr, $random:expr, $note:expr) => {
        $session.ask(&format!("Always keep number {} short.", $random.u32(..))).say("I will.");
        let mut latest = $session.clock.0;
        for _ in 0..STEPS {
            $session.clock.0 = jump($random, $session.clock.0, &mut latest);
            let (word, number) = (WORDS[$random.usize(..WORDS.len())], $random.u32(..));
            let note = json!({"kind": "journal", "title": format!("Entry {number}")});
            match $random.u8(..8) {
                // Answered at once, because a subagent's brief alone leaves no row in an export.
                0 => $session.ask(&format!("Look at {word} in part {number}.")).say("Looking."),
                1 => $session.say(&format!("Part {number} of {word} is done.")),
                2 => $session.run(CHECK, &failure(word), 1),
                3 => $session.run(CHECK, "ok", 0),
                4 => $session.edit("src/a.py", "old", word),
                5 => $note(&mut $session, note),
                // Long enough to push earlier records out of a tail, and a word across the edge of a read.
                _ => $session.run("cat log.txt", &format!("{} {word}", "filler ".repeat($random.usize(..20_000))), 0),
            };
        }
    };
}

fn claude_note(session: &mut Claude, note: serde_json::Value) -> &mut Claude {
    session.tool("mcp__history__record_note", note, "{}", false)
}

fn codex_note(thread: &mut Codex, note: serde_json::Value) -> &mut Codex {
    thread.function("mcp__history__record_note", note, "{}")
}

fn opencode_note(session: &mut OpenCode, note: serde_json::Value) -> &mut OpenCode {
    session.tool("history_record_note", note, "{}", json!({}))
}

pub fn home(seed: u64) -> Home {
    let (home, random) = (Home::new(), &mut Rng::with_seed(seed));
    let mut origin = Claude::new(&home, "origin", FOLDER);
    tell!(origin, random, claude_note);
    let mut helper = origin.subagent("helper");
    tell!(helper, random, claude_note);
    origin.clock.0 = helper.clock.0.max(origin.clock.0);
    origin.say("The helper is back.");

    let mut fork = Claude::new(&home, "fork", FOLDER);
    std::fs::copy(&origin.path, &fork.path).unwrap();
    fork.clock.0 = origin.clock.0;
    tell!(fork, random, claude_note);

    let mut thread = Codex::new(&home, 1, FOLDER);
    tell!(thread, random, codex_note);
    let mut first = OpenCode::new(&home, "ses_first", FOLDER);
    tell!(first, random, opencode_note);
    let mut second = OpenCode::second_generation(&home, "ses_second", FOLDER);
    tell!(second, random, opencode_note);

    for path in [&origin.path, &helper.path, &fork.path, &thread.path] {
        disguise(path, random);
    }
    home
}

/// Escapes what JSON lets be escaped, and gives the file a time that stood still, or a fresh one.
fn disguise(path: &Path, random: &mut Rng) {
    if random.bool() {
        let escaped = |character: char| match character {
            '/' => r"\/".to_owned(),
            _ if character.is_ascii() && character != '<' => character.to_string(),
            _ => character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect(),
        };
        std::fs::write(path, std::fs::read_to_string(path).unwrap().chars().map(escaped).collect::<String>()).unwrap();
    }
    if random.bool() {
        std::fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
}
