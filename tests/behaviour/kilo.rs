//! Where Kilo CLI differs from OpenCode.

use serde_json::json;

use crate::expect::*;
use crate::support::{Home, OpenCode};

#[test]
fn the_folder_and_not_the_files_name_tells_the_source() {
    let home = Home::new();
    let path = OpenCode::kilo(&home, "ses_a", APP).ask("Add taxes").path.clone();
    std::fs::rename(&path, path.with_file_name("opencode-beta.db")).unwrap();
    assert_like(&home.json(&["list"])["sessions"], json!([{"sessionId": "ses_a", "source": "kilo"}]));
}

#[test]
fn a_subagents_cost_counts_once_though_its_caller_includes_it() {
    let home = Home::new();
    let costing = |usd: f64| json!({"cost": usd, "modelID": "open-test", "tokens": {"input": 1}});
    let mut parent = OpenCode::kilo(&home, "ses_parent", APP);
    parent.ask("Have it documented").message("assistant", costing(3.0), &[]);
    let mut child = OpenCode::kilo(&home, "ses_child", APP);
    child.at("2026-03-10T09:00:25Z").set("parent_id", "ses_parent").ask("Document it");
    child.message("assistant", costing(2.0), &[]);
    parent.at("2026-03-10T09:05:00Z").message("assistant", costing(0.5), &[]);
    assert_like(&summary(&home, "ses_child"), json!({"costUsd": 2.0}));
    assert_like(&summary(&home, "ses_parent"), json!({"costUsd": 3.5}));
}
