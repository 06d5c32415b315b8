//! The issues that a session filed in a tracker, which is how people put work off.

use std::sync::LazyLock;

use providers::{Action, Call, Outcome};
use regex::Regex;
use serde_json::Value;

use crate::shell::{Script, is_among};
use crate::text::{Redactor, one_line};

const MAX_TITLE_CHARS: usize = 200;
/// How the names of the trackers' MCP tools end.
const TOOL_ENDINGS: &[&str] = &["create_issue", "createJiraIssue"];
const UPDATE_ENDINGS: &[&str] = &["update_issue"];
const CLOSED_STATES: &str = "canceled cancelled closed done duplicate";

/// Adds the issue that a call filed, or takes out one that it closed.
pub fn note(filed: &mut Vec<String>, call: &Call, redactor: Redactor) {
    if !matches!(call.outcome, Outcome::Exited(0) | Outcome::Succeeded | Outcome::Unknown) {
        return;
    }
    if let Some(closed) = closed_by(call) {
        let is_it = |name: &str| name.trim_start_matches('#') == closed.trim_start_matches('#');
        filed.retain(|issue| !issue.split(' ').next().is_some_and(is_it));
    }
    filed.extend(filed_by(call, redactor));
}

/// Its number or key.
fn closed_by(call: &Call) -> Option<String> {
    match &call.action {
        Action::Shell { command, .. } if command.contains("issue close") => Script::parse(command).closes_issue(),
        Action::Other { arguments } if UPDATE_ENDINGS.iter().any(|ending| call.tool.ends_with(ending)) => {
            let arguments: Value = serde_json::from_str(arguments).ok()?;
            let is_closed = is_among(&arguments["state"].as_str()?.to_lowercase(), CLOSED_STATES);
            let number = || Some(arguments["issue_number"].as_u64()?.to_string());
            arguments["id"].as_str().map(str::to_owned).or_else(number).filter(|_| is_closed)
        }
        _ => None,
    }
}

/// "#12 Totals are a cent short", or with a tracker's key such as `SHOP-12`.
fn filed_by(call: &Call, redactor: Redactor) -> Option<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^https://\S+/issues/([0-9]+)|"(?:html_)?url": ?"[^"]+/issues/([0-9]+)"|"(?:identifier|key)": ?"([A-Z][A-Z0-9]*-[0-9]+)""#)
            .expect("it is a constant")
    });
    let title = match &call.action {
        Action::Shell { command, .. } if command.contains("issue create") => Script::parse(command).files_issue()?,
        Action::Other { arguments } if TOOL_ENDINGS.iter().any(|ending| call.tool.ends_with(ending)) => {
            let arguments: Value = serde_json::from_str(arguments).ok()?;
            arguments.get("title").or(arguments.get("summary"))?.as_str()?.to_owned()
        }
        _ => return None,
    };
    let output = call.output.get();
    let found = output.lines().find_map(|line| NAME.captures(line))?;
    let number = found.get(1).or(found.get(2)).map(|number| format!("#{}", number.as_str()));
    let name = number.unwrap_or_else(|| found[3].to_owned());
    Some(format!("{name} {}", one_line(&redactor.apply(&title), MAX_TITLE_CHARS)))
}
