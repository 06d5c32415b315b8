//! Seeded histories with everything that could mislead a shortcut.

use std::path::Path;
use std::time::SystemTime;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::support::{AGENTS, Claude, Home, Writer};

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

fn tell(session: &mut dyn Writer, random: &mut Rng) {
    session.ask(&format!("Always keep number {} short.", random.u32(..)));
    session.say("I will.");
    let mut latest = session.clock().0;
    for _ in 0..STEPS {
        session.clock().0 = jump(random, session.clock().0, &mut latest);
        let word = WORDS[random.usize(..WORDS.len())];
        let number = random.u32(..);
        match random.u8(..8) {
            0 => {
                session.ask(&format!("Look at {word} in part {number}."));
                // Answered at once, because a subagent's brief alone leaves no row in an export.
                session.say("Looking.");
            }
            1 => session.say(&format!("Part {number} of {word} is done.")),
            2 => session.run(CHECK, &failure(word), 1),
            3 => session.run(CHECK, "ok", 0),
            4 => session.edit("src/a.py", "old", word),
            5 => session.note(json!({"kind": "journal", "title": format!("Entry {number}")})),
            // Long enough to push earlier records out of a tail, and a word across the edge of a read.
            _ => session.run("cat log.txt", &format!("{} {word}", "filler ".repeat(random.usize(..20_000))), 0),
        }
    }
}

pub fn home(seed: u64) -> Home {
    let home = Home::new();
    let random = &mut Rng::with_seed(seed);
    let mut origin = Claude::new(&home, "origin", FOLDER);
    tell(&mut origin, random);
    let mut helper = origin.subagent("helper");
    tell(&mut helper, random);
    origin.clock.0 = helper.clock.0.max(origin.clock.0);
    origin.say("The helper is back.");

    let mut fork = Claude::new(&home, "fork", FOLDER);
    std::fs::copy(&origin.path, &fork.path).unwrap();
    fork.clock.0 = origin.clock.0;
    tell(&mut fork, random);

    for agent in AGENTS {
        // An agent's writer may vary its format with the session's number.
        tell(&mut *(agent.begin)(&home, seed as u32 + 1, FOLDER), random);
    }
    for path in home.files(".jsonl") {
        disguise(&path, random);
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
