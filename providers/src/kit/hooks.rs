//! The hook protocol that Claude Code began and others have taken up.

use serde_json::{Value, json};

use crate::kit::json::{self, Raw, record};
use crate::text::{decode, number_after};
use crate::{HookEvent, HookPayload, Hooks, Launch, Outcome};

/// The agent stops a hook after this long; we give up well before.
pub const TIMEOUT_SECONDS: u32 = 5;

pub struct CommonHooks;

record!(Payload {
    hook_event_name, session_id, cwd, source, tool_name, tool_input: Input<'a>, tool_response, error,
    is_interrupt,
});
record!(Input { command });
record!(Response in camelCase { stdout, stderr, return_code_interpretation, background_task_id });

impl Payload<'_> {
    pub fn session_start(&self) -> HookEvent {
        HookEvent::SessionStart { is_fresh: !matches!(&*self.source.str(), "resume" | "compact" | "fork") }
    }

    pub fn with_event(&self, event: HookEvent) -> HookPayload {
        let name = self.hook_event_name.str().into();
        HookPayload { name, session_id: self.session_id.str().into(), folder: self.cwd.str().into(), event }
    }
}

impl Hooks for CommonHooks {
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload> {
        let text = decode(stdin);
        let payload: Payload = json::object(&text)?;
        let is_shell = matches!(&*payload.tool_name.str(), "Bash" | "PowerShell") && !payload.is_interrupt.is_true();
        let command = payload.tool_input.command.str().into_owned();
        let event = match &*payload.hook_event_name.str() {
            "SessionStart" => payload.session_start(),
            "PostToolUse" if is_shell => ended(command, payload.tool_response)?,
            "PostToolUseFailure" if is_shell => failed(command, &payload.error.str()),
            _ => return None,
        };
        Some(payload.with_event(event))
    }

    fn reply(&self, payload: &HookPayload, hint: &str) -> String {
        json!({"hookSpecificOutput": {"hookEventName": payload.name, "additionalContext": hint}}).to_string()
    }
}

fn ended(command: String, response: Raw) -> Option<HookEvent> {
    // Codex sends the bare output, whatever the exit code was. Claude Code sends an object, and only on success.
    if let Some(output) = response.string() {
        return Some(HookEvent::CommandEnded { command, output: output.into(), outcome: Outcome::Unknown });
    }
    let response: Response = response.object();
    if response.background_task_id.is_present() {
        return None;
    }
    let output = format!("{}\n{}", response.stdout.str(), response.stderr.str());
    let outcome = Outcome::Exited(response.return_code_interpretation.is_present().into());
    Some(HookEvent::CommandEnded { command, output, outcome })
}

fn failed(command: String, error: &str) -> HookEvent {
    let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
    let (output, outcome) = match number_after(first, "Exit code ") {
        Some(code) => (rest, Outcome::Exited(code)),
        None => (error, Outcome::Failed),
    };
    HookEvent::CommandEnded { command, output: output.into(), outcome }
}

/// Runs `hook AGENT` through a POSIX shell.
pub fn shell_hook(launch: &Launch, agent: &str) -> Value {
    json!({"type": "command", "command": launch.hook_command(agent), "timeout": TIMEOUT_SECONDS})
}

/// The settings that run `hook` at session start, and on the `command_events` of the tools that `shells` matches.
pub fn settings(hook: Value, shells: &str, command_events: &[&str]) -> String {
    format!("{:#}", json!({"hooks": events(hook, shells, command_events)}))
}

/// The `hooks` member of those settings.
pub fn events(hook: Value, shells: &str, command_events: &[&str]) -> Value {
    let mut events = json!({"SessionStart": [{"hooks": [hook]}]});
    for event in command_events {
        events[event] = json!([{"matcher": shells, "hooks": [hook]}]);
    }
    events
}
