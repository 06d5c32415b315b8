//! Copilot CLI as our client.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Copilot, calls};
use crate::kit::json::{self, record};
use crate::kit::{files, hooks};
use crate::text::decode;
use crate::{Client, HookEvent, HookPayload, Hooks, Installation, Launch, Outcome, Scan, Variables};

record!(Payload in camelCase { session_id, cwd, source, tool_name, tool_args, tool_result: ShownResult<'a> });
record!(ShownResult in camelCase { text_result_for_llm });

impl Client for Copilot {
    fn resume_command(&self) -> &'static str {
        "copilot --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("copilot")
    }

    /// Past 20,480 bytes the model gets only a preview.
    fn max_result_bytes(&self) -> Option<usize> {
        Some(20_000)
    }

    fn setup(&self, launch: &Launch) -> String {
        let server = launch.server_settings(&[("type", json!("local")), ("tools", json!(["*"]))]);
        let command = launch.native_hook_command("copilot");
        let shell = if launch.is_on_windows() { "powershell" } else { "bash" };
        let hook = json!([{"type": "command", shell: command, "timeoutSec": hooks::TIMEOUT_SECONDS}]);
        let hooks = json!({"version": 1, "hooks": {"sessionStart": hook, "postToolUse": hook}});
        let root = launch.root_or("~/.copilot");
        format!(
            "# Merge this into {root}/mcp-config.json:\n{server:#}\n\n\
             # For hints at session start and after a failed command, save this as {root}/hooks/session-insight.json:\n\
             {hooks:#}\n"
        )
    }

    fn installation(&self, _: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let hook_files = |root: &PathBuf| files::list_files(&root.join("hooks"), 1, ".json", &Scan::default());
        Installation {
            is_registered: roots.iter().any(|root| files::registers_us(&root.join("mcp-config.json"))),
            has_hooks: Some(roots.iter().flat_map(hook_files).any(|path| files::runs_our_hook(&path, "copilot"))),
            advice: Vec::new(),
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&Copilot)
    }
}

impl Hooks for Copilot {
    /// A payload does not name its event.
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload> {
        let text = decode(stdin);
        let payload: Payload = json::object(&text)?;
        let event = match payload.tool_name.string().as_deref() {
            None => HookEvent::SessionStart { is_fresh: payload.source.string()? != "resume" },
            Some("bash" | "powershell") => {
                // Early versions send the arguments as a string of JSON.
                let arguments = payload.tool_args.key();
                let command = json::object::<hooks::Input>(&arguments)?.command.string()?.into_owned();
                let shown = payload.tool_result.text_result_for_llm.str();
                let (output, code) = calls::exit_in(&shown)?;
                HookEvent::CommandEnded { command, output: output.into(), outcome: Outcome::Exited(code) }
            }
            Some(_) => return None,
        };
        let session_id = payload.session_id.str().into();
        Some(HookPayload { name: String::new(), session_id, folder: payload.cwd.str().into(), event })
    }

    fn reply(&self, _: &HookPayload, hint: &str) -> String {
        json!({"additionalContext": hint}).to_string()
    }
}
