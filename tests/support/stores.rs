//! The home that `fixtures/stores` describes.

use super::{Clock, Home, Repository};

pub const CLAUDE: &str = "c1a0de00-1111-4000-8000-000000000001";
pub const CODEX: &str = "019cd7a0-2222-7000-8000-000000000002";
pub const OPENCODE: &str = "ses_3f00000000000000000sample3";
/// In alphabetical order.
pub const SESSIONS: [&str; 3] = [CODEX, CLAUDE, OPENCODE];

pub fn home() -> Home {
    let home = Home::new();
    let here = home.path.to_str().unwrap().replace('\\', "/");
    let read = |name: &str| {
        let text = std::fs::read_to_string(format!("{}/fixtures/stores/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        text.replace("file:///home/dev", &format!("file:///{}", here.trim_start_matches('/')))
            .replace("/home/dev", &here)
    };
    let transcripts = [
        format!("claude/projects/-home-dev-work-garden/{CLAUDE}.jsonl"),
        format!("codex/sessions/2026/03/10/rollout-2026-03-10T11-00-00-{CODEX}.jsonl"),
    ];
    for name in transcripts {
        home.write(format!(".{name}"), read(&name));
    }
    let database = rusqlite::Connection::open(home.write(".local/share/opencode/opencode.db", "")).unwrap();
    database.execute_batch(&format!("PRAGMA synchronous = OFF; {}", read("opencode.sql"))).unwrap();
    // The transcript holds this commit's hash.
    Repository::new(&home, "garden")
        .write("src/water.py", "def litres(area, rain):\n    return max(0, area * 4 - rain)\n")
        .commit("Never water below zero", Clock::at("2026-03-10T09:08:45Z").0);
    home
}
