//! One morning's work in each agent, with a chosen text in every place where text can be.

use serde_json::json;

use crate::support::{Claude, Codex, Home, OpenCode, Repository};

pub const CLAUDE: &str = "c1a0de00-0000-4000-8000-000000000001";
pub const CODEX: &str = "019c0000-0001-7000-8000-000000000000";
pub const OPENCODE: &str = "ses_first";
pub const IDS: &[&str] = &[CLAUDE, CODEX, OPENCODE];
/// The story's failing command, which an edit then fixes.
pub const COMMAND: &str = "python3 -m pytest";
pub const FILE: &str = "cart.py";
/// A word that is in every request.
pub const WORD: &str = "invoice";

pub fn failure(text: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"cart.py\", line 1\nValueError: cannot round the total {text}")
}

/// The same beats in any agent's writer.
macro_rules! tell {
    ($writer:expr, $text:expr) => {{
        let text = $text;
        $writer
            .ask(&format!("Fix the {WORD} {text}"))
            .say(&format!("I decided to use Decimal instead of float because {text}"))
            .ask(&format!("From now on always run the linter {text}"))
            .run(&format!("echo {text}"), text, 0)
            .run(COMMAND, &failure(text), 1)
            .edit(FILE, "total = 0", &format!("total = 1 {text}"))
            .run(COMMAND, &failure(text), 1)
            .edit(FILE, "total = 1", &format!("total = 2 {text}"))
            .run(COMMAND, "1 passed in 0.01s", 0)
            .run(&format!("make {text}"), &format!("error: no rule for {text}"), 2)
    }};
}

pub fn claude(home: &Home, id: &str, folder: &str, text: &str) -> Claude {
    let mut session = Claude::new(home, id, folder);
    tell!(session, text).todos(&[(&format!("Check {text}"), "pending")]).create("notes.txt", text);
    session.respond(json!({"type": "thinking", "thinking": format!("I'll go with a queue since {text}")}), "tool_use");
    session.tool("ExitPlanMode", json!({"plan": format!("# Plan\n{text}")}), "Approved.", false);
    session.tool("mcp__docs__fetch", json!({"query": text}), text, true);
    let question = session.begin("AskUserQuestion", json!({"questions": [{"question": "Which?"}]}));
    session.end(&question, "Answered.", false, json!({"toolUseResult": {"answers": {format!("Which {text}"): text}}}));
    for kind in ["fix", "dead_end", "checkpoint"] {
        let title = format!("A {kind} {text}");
        let note = json!({"kind": kind, "title": title, "body": failure(text), "tags": [text], "next_steps": [text]});
        session.tool("mcp__session-insight__record_note", note, "{}", false);
    }
    session.subagent(&format!("a{id}")).ask(&format!("Review the {WORD} {text}")).say(text);
    session.bare(json!({"type": "custom-title", "customTitle": format!("Title {text}")}));
    session.say(&format!("Done: {text}\nShall I keep {text} there?"));
    session
}

pub fn codex(home: &Home, number: u32, folder: &str, text: &str) -> Codex {
    let mut session = Codex::new(home, number, folder);
    tell!(session, text).function("update_plan", json!({"plan": [{"step": text, "status": "pending"}]}), "Updated");
    let script = format!("const r = await tools.exec_command({{cmd: {}}}); text(r);", json!(format!("ls {text}")));
    session.script(&script, &[], &[text]).say(&format!("Done: {text}"));
    session
}

pub fn opencode(mut session: OpenCode, text: &str) -> OpenCode {
    tell!(session, text).tool("todowrite", json!({"todos": [{"content": text, "status": "pending"}]}), "", json!({}));
    let error = json!({"error": {"name": "APIError", "data": {"message": text}}});
    session.set("title", format!("Title {text}")).say(&format!("Done: {text}")).message("assistant", error, &[]);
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
    /// Still open, as when OpenCode runs.
    pub opencode: OpenCode,
}

/// The sessions of [`IDS`] in the repository `work/NAME`, which has an unpushed commit and an uncommitted file.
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
    claude(home, CLAUDE, &folder, text);
    codex(home, 1, &folder, text);
    Story { opencode: opencode(OpenCode::new(home, OPENCODE, &folder), text), folder }
}
