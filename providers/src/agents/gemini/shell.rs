//! The shell tool's result, which is only text. Qwen Code, a fork, has kept its form.

use crate::kit::hooks::Payload;
use crate::kit::json::{self, record};
use crate::text::decode;
use crate::{HookEvent, HookPayload, Outcome};

pub const TOOL: &str = "run_shell_command";
/// Where the tool's own words end. A hook's can follow.
const ENDS: &[&str] = &["\nProcess Group PGID: ", "\n</untrusted_context>", "\n\n<hook_context>"];
/// Openings of results that have no exit code.
const CUT_SHORT: &[(&str, Outcome)] = &[
    ("Command was automatically cancelled", Outcome::TimedOut),
    ("Command timed out", Outcome::TimedOut),
    ("Command was cancelled", Outcome::Stopped),
    ("Command moved to background", Outcome::Stopped),
    ("Command is running in background", Outcome::Stopped),
    ("Background ", Outcome::Stopped),
];
const NONE: &str = "(none)";

record!(Response in camelCase { llm_content });

/// How a command ended, and its output. `None` for text that is no command's result.
pub fn parse(text: &str) -> Option<(Outcome, &str)> {
    let text = text.strip_prefix("<untrusted_context>\n").unwrap_or(text);
    let mut body = ENDS.iter().find_map(|end| text.rsplit_once(end)).map_or(text, |(body, _)| body);
    if let Some((_, outcome)) = CUT_SHORT.iter().find(|(opening, _)| body.starts_with(opening)) {
        return Some((*outcome, body));
    }
    // The last lines are the tool's, and each of them is left out when it has nothing to say.
    take_last_line(&mut body, "Background PIDs: ");
    let signal = take_last_line(&mut body, "Signal: ");
    let code = take_last_line(&mut body, "Exit Code: ");
    body = body.strip_suffix("\nError: (none)").unwrap_or(body);
    let output = body.strip_prefix("Output: ").or_else(|| Some(body.split_once("\nOutput: ")?.1))?;
    let outcome = match code.map(str::parse) {
        _ if signal.is_some_and(|signal| signal != NONE && signal != "0") => Outcome::Stopped,
        Some(Ok(code)) => Outcome::Exited(code),
        Some(Err(_)) => Outcome::Unknown,
        None => Outcome::Exited(0),
    };
    Some((outcome, if output == "(empty)" { "" } else { output }))
}

fn take_last_line<'t>(text: &mut &'t str, label: &str) -> Option<&'t str> {
    let (before, line) = text.rsplit_once('\n')?;
    let value = line.strip_prefix(label)?;
    *text = before;
    Some(value.trim())
}

/// A hook's payload, for an agent that names the events after a command so.
pub fn hook_payload(stdin: &[u8], command_events: &[&str]) -> Option<HookPayload> {
    let text = decode(stdin);
    let payload: Payload = json::object(&text)?;
    let name = payload.hook_event_name.str();
    if name == "SessionStart" {
        return Some(payload.with_event(payload.session_start()));
    }
    if !command_events.contains(&&*name) || payload.tool_name.str() != TOOL || payload.is_interrupt.is_true() {
        return None;
    }
    let shown = payload.error.string().unwrap_or_else(|| payload.tool_response.object::<Response>().llm_content.text());
    let (outcome, output) = parse(&shown)?;
    let command = payload.tool_input.command.str().into();
    Some(payload.with_event(HookEvent::CommandEnded { command, output: output.into(), outcome }))
}
