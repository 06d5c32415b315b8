//! Cursor as our client.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Cursor;
use crate::kit::json::{self, record};
use crate::kit::{files, hooks};
use crate::text::decode;
use crate::{Client, HookEvent, HookPayload, Hooks, Installation, Launch, Outcome, Variables};

record!(Payload {
    hook_event_name, cursor_version, conversation_id, workspace_roots, cwd, tool_name,
    tool_input: hooks::Input<'a>, tool_output, error_message, is_interrupt,
});
record!(ShellOutput in camelCase { output, exit_code });

impl Client for Cursor {
    fn resume_command(&self) -> &'static str {
        "cursor-agent --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("cursor")
    }

    fn setup(&self, launch: &Launch) -> String {
        let server = launch.server_settings(&[]);
        let hook = json!([{"command": launch.hook_command("cursor"), "timeout": hooks::TIMEOUT_SECONDS}]);
        let hooks =
            json!({"version": 1, "hooks": {"sessionStart": hook, "postToolUse": hook, "postToolUseFailure": hook}});
        format!(
            "# Merge this into ~/.cursor/mcp.json:\n{server:#}\n\n\
             # For hints at session start and after a failed command, merge this into ~/.cursor/hooks.json:\n{hooks:#}\n"
        )
    }

    fn installation(&self, home: &Path, _: &[PathBuf], _: Variables) -> Installation {
        let folder = home.join(".cursor");
        Installation {
            is_registered: files::registers_us(&folder.join("mcp.json")),
            has_hooks: Some(files::runs_our_hook(&folder.join("hooks.json"), "cursor")),
            advice: Vec::new(),
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&Cursor)
    }
}

impl Hooks for Cursor {
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload> {
        let text = decode(stdin);
        let payload: Payload = json::object(&text)?;
        let name = payload.hook_event_name.str().into_owned();
        let is_shell = payload.tool_name.str() == "Shell" && !payload.is_interrupt.is_true();
        let command = payload.tool_input.command.str().into_owned();
        let event = match &*name.to_ascii_lowercase() {
            "sessionstart" => HookEvent::SessionStart { is_fresh: true },
            "posttooluse" if is_shell => {
                let stored = payload.tool_output.key();
                let result: ShellOutput = json::object(&stored)?;
                let outcome = result.exit_code.number().map_or(Outcome::Unknown, Outcome::Exited);
                HookEvent::CommandEnded { command, output: result.output.str().into(), outcome }
            }
            "posttoolusefailure" if is_shell => HookEvent::CommandEnded {
                command,
                output: payload.error_message.str().into(),
                outcome: Outcome::Failed,
            },
            _ => return None,
        };
        let folder = payload.cwd.non_empty().or_else(|| payload.workspace_roots.items().first()?.non_empty())?;
        Some(HookPayload { name, session_id: payload.conversation_id.str().into(), folder, event })
    }

    fn reply(&self, _: &HookPayload, hint: &str) -> String {
        json!({"additional_context": hint}).to_string()
    }

    /// Cursor also runs the hooks in Claude Code's settings.
    fn recognises(&self, stdin: &[u8]) -> bool {
        json::object::<Payload>(&decode(stdin)).is_some_and(|payload| payload.cursor_version.is_present())
    }
}
