//! Claude Desktop's Cowork tasks.

use serde_json::json;

use crate::expect::*;
use crate::support::{Claude, Home};

#[test]
fn a_task_is_a_claude_session_with_its_records_title_and_folder() {
    for application_folder in ["Library/Application Support", ".config", "AppData/Roaming"] {
        let home = Home::new();
        let task = format!("{application_folder}/Claude/local-agent-mode-sessions/account/organisation/local_1");
        home.write(
            format!("{task}.json"),
            json!({"title": "Quarterly figures", "userSelectedFolders": [APP]}).to_string(),
        );
        let mut session = Claude::new(&home, "task", "/sessions/calm-owl");
        session.path = home.path.join(format!("{task}/.claude/projects/-sessions-calm-owl/task.jsonl"));
        session.ask("Add up the invoices").say("Added up.");
        // The application keeps a second copy of the conversation.
        std::fs::copy(&session.path, home.path.join(format!("{task}/audit.jsonl"))).unwrap();
        let listed = json!([{"sessionId": "task", "source": "claude", "title": "Quarterly figures", "project": APP}]);
        assert_like(&home.json(&["list"])["sessions"], listed);
        assert_like(&home.json(&["show", "task"]), json!({"resumeCommand": "", "tokens": responses(1)}));
        assert_lacks(home.run(&["show", "task"]).text(), &["Resume"]);
    }
}
