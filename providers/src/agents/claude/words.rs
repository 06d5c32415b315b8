//! Tells the person's words from the rest of what is stored in the user's role.

use std::borrow::Cow;

use crate::kit::json::{self, record};
use crate::text::{element, without_element};

/// Openings of text that Claude Code, a hook or an editor wrote.
const INJECTED: &[&str] = &[
    "<task-notification>",
    "<local-command-",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<system-reminder>",
    "<user-prompt-submit-hook>",
    "<session-start-hook>",
    "<post-tool-use-hook>",
    "<teammate-message",
    "<user-memory-input>",
    "<bash-notification>",
    "<agent-notification>",
    "<tick>",
    "Caveat: The messages below",
    "Base directory for this skill",
    "This session is being continued from a previous",
    "Your task is to create a detailed summary",
    "Stop hook feedback:",
    "Operation stopped by hook:",
    "The user wants to clarify these questions.",
    "[Image: source:",
    "Unknown slash command:",
    "Unknown skill:",
];
const INJECTED_WHOLE: &[&str] = &["Warmup", "Tool loaded.", "Continue from where you left off."];
/// Context that is added around the person's words.
const CONTEXT_ELEMENTS: &[&str] = &["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"];
const PLAN_OPENING: &str = "Implement the following plan";
const PLAN_FOOTER: &str = "If you need specific details from before exiting plan mode";

record!(Task { task_id, task_type });

pub enum Words {
    Typed(String),
    /// A slash command that is a request only if a body follows it, which built-in ones lack.
    Command(String),
    /// A plan that the person approved with "clear context", which opens a new session.
    Plan(String),
    Interrupt,
    Injected,
}

pub fn classify(text: &str) -> Words {
    let text = CONTEXT_ELEMENTS.iter().fold(Cow::Borrowed(text), |text, tag| without_element(text, tag));
    let text = text.trim();
    if text.starts_with("[Request interrupted by user") {
        Words::Interrupt
    } else if text.starts_with("<command-message>") || (text.starts_with("<command-name>") && sets_a_goal(text)) {
        command(text).map_or(Words::Injected, Words::Typed)
    } else if text.starts_with("<command-name>") {
        command(text).map_or(Words::Injected, Words::Command)
    } else if let Some(plan) = text.strip_prefix(PLAN_OPENING).and_then(|rest| rest.strip_prefix(":\n")) {
        Words::Plan(plan.split(PLAN_FOOTER).next().unwrap_or(plan).trim().to_owned())
    } else if INJECTED.iter().any(|opening| text.starts_with(opening))
        || INJECTED_WHOLE.contains(&text)
        || is_task_record(text)
    {
        Words::Injected
    } else {
        let typed = without_paste_marks(text);
        if typed.is_empty() { Words::Injected } else { Words::Typed(typed) }
    }
}

/// The request that an approved plan stands for.
pub fn plan_request(plan: &str) -> String {
    format!("{PLAN_OPENING}: {}", plan.lines().next().unwrap_or("").trim_start_matches(['#', ' ']))
}

/// `/goal` is built in, but what follows it is a task, unless it only ends the last one.
fn sets_a_goal(text: &str) -> bool {
    let goal = element(text, "command-args").unwrap_or("").trim();
    element(text, "command-name") == Some("/goal")
        && !["", "clear", "stop", "off", "reset", "none", "cancel"].contains(&goal)
}

/// A task that starts in the background is put in the queue of the person's messages, as JSON.
fn is_task_record(text: &str) -> bool {
    text.starts_with('{')
        && json::object::<Task>(text).is_some_and(|task| task.task_id.is_present() && task.task_type.is_present())
}

fn command(text: &str) -> Option<String> {
    let name = element(text, "command-name")?.trim().trim_start_matches('/');
    Some(format!("/{name} {}", element(text, "command-args").unwrap_or("").trim()).trim_end().to_owned())
}

pub fn without_paste_marks(text: &str) -> String {
    let mut text = text.to_owned();
    for (opening, closing) in [("[Image #", ']'), ("<pasted_content", '>'), ("</pasted_content", '>')] {
        let mut pieces = text.split(opening);
        let first = pieces.next().unwrap_or("");
        text = [first]
            .into_iter()
            .chain(pieces.map(|piece| piece.split_once(closing).map_or(piece, |(_, rest)| rest)))
            .collect();
    }
    text.trim().to_owned()
}
