//! One morning's work in each agent, with a chosen text in every place where text can be.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::{AGENTS, Claude, Home, OpenCode, Repository, Writer};

pub const CLAUDE: &str = "c1a0de00-0000-4000-8000-000000000001";
pub const CODEX: &str = "019c0000-0001-7000-8000-000000000000";
/// The story's failing command, which an edit then fixes.
pub const COMMAND: &str = "python3 -m pytest";
pub const FILE: &str = "cart.py";
/// A word that is in every request.
pub const WORD: &str = "invoice";

pub fn failure(text: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"cart.py\", line 1\nValueError: cannot round the total {text}")
}

/// The id of each agent's session in the story, Claude Code's first.
pub fn ids() -> &'static [&'static str] {
    static IDS: LazyLock<Vec<&str>> = LazyLock::new(|| AGENTS.iter().map(|agent| &*(agent.id)(1).leak()).collect());
    &IDS
}

pub fn tell(session: &mut dyn Writer, text: &str) {
    session.ask(&format!("Fix the {WORD} {text}"));
    session.say(&format!("I decided to use Decimal instead of float because {text}"));
    session.ask(&format!("From now on always run the linter {text}"));
    session.run(&format!("echo {text}"), text, 0);
    session.run(COMMAND, &failure(text), 1);
    session.edit(FILE, "total = 0", &format!("total = 1 {text}"));
    session.run(COMMAND, &failure(text), 1);
    session.edit(FILE, "total = 1", &format!("total = 2 {text}"));
    session.run(COMMAND, "1 passed in 0.01s", 0);
    session.run(&format!("make {text}"), &format!("error: no rule for {text}"), 2);
    for kind in ["fix", "dead_end", "checkpoint"] {
        let title = format!("A {kind} {text}");
        session
            .note(json!({"kind": kind, "title": title, "body": failure(text), "tags": [text], "next_steps": [text]}));
    }
    session.fill_other_places(text);
    session.say(&format!("Done: {text}\nShall I keep {text} there?"));
}

/// The sessions of [`ids`], with nothing around them.
pub fn in_every_agent(home: &Home, folder: &str, text: &str) {
    for agent in AGENTS {
        tell(&mut *agent.session(home, folder), text);
    }
}

pub fn claude(home: &Home, id: &str, folder: &str, text: &str) -> Claude {
    let mut session = Claude::new(home, id, folder);
    tell(&mut session, text);
    session
}

/// Other tools' memory of a project.
pub fn imported(home: &Home, repository: &Repository, name: &str, text: &str) {
    let title = json!(format!("Ledger {text}"));
    let record =
        format!("---\nid: a\ntype: fix\ntitle: {title}\ncreated: 2026-03-10T09:00:00Z\n---\n{}", failure(text));
    repository.write(".forgelore/records/a.md", &record);
    let decision = json!({"timestamp": "2026-03-10T09:00:00Z", "choice": text, "reasoning": text, "project": name});
    home.write(".session-forge/decisions.json", json!({"decisions": [decision]}).to_string());
    let slug = repository.folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    home.write(format!(".claude/projects/{slug}/memory/MEMORY.md"), format!("- Remember {text}\n"));
}

pub struct Story {
    pub folder: String,
    /// An empty session that keeps the database open, as when OpenCode runs.
    pub opencode: OpenCode,
}

/// The sessions of [`ids`] in the repository `work/NAME`, which has an unpushed commit and an uncommitted file.
pub fn whole(home: &Home, name: &str, text: &str) -> Story {
    let repository = Repository::new(home, name);
    repository.write(FILE, "total = 0\n").commit("Start", "2026-03-09T09:00:00Z".parse().unwrap());
    repository.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    imported(home, &repository, name, text);
    // From a file, as a command line has a limit.
    repository.write(".git/message", &format!("Round {text}")).git(&["add", "-A"]);
    repository.git_at("2026-03-10T09:05:00Z".parse().unwrap(), &["commit", "-F", ".git/message"]);
    repository.write(FILE, &format!("total = 2 {text}\n"));
    let folder = repository.folder;
    let opencode = OpenCode::new(home, "ses_running", &folder);
    in_every_agent(home, &folder, text);
    Story { folder, opencode }
}
