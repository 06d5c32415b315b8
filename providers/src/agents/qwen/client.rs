//! Qwen Code as our client.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Qwen, settings_folder};
use crate::agents::gemini::shell;
use crate::kit::files;
use crate::kit::hooks::{self, CommonHooks};
use crate::{Client, HookPayload, Hooks, Installation, Launch, Variables};

const COMMAND_EVENTS: &[&str] = &["PostToolUse", "PostToolUseFailure"];

impl Client for Qwen {
    fn resume_command(&self) -> &'static str {
        "qwen --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().starts_with("qwen")
    }

    /// Past 28,000 characters the model gets only a preview.
    fn max_result_bytes(&self) -> Option<usize> {
        Some(27_000)
    }

    fn setup(&self, launch: &Launch) -> String {
        let mut settings = launch.server_settings(&[]);
        let timeout = 1_000 * hooks::TIMEOUT_SECONDS;
        let hook = json!({"type": "command", "command": launch.hook_command("qwen"), "timeout": timeout});
        settings["hooks"] = hooks::events(hook, shell::TOOL, COMMAND_EVENTS);
        format!(
            "# Merge this into ~/.qwen/settings.json.\n\
             # \"hooks\" gives hints at session start and after a failed command, and can be left out.\n{settings:#}\n"
        )
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        let settings = settings_folder(home, variables).join("settings.json");
        Installation {
            is_registered: files::registers_us(&settings),
            has_hooks: Some(files::runs_our_hook(&settings, "qwen")),
            advice: Vec::new(),
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&Qwen)
    }
}

impl Hooks for Qwen {
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload> {
        shell::hook_payload(stdin, COMMAND_EVENTS)
    }

    fn reply(&self, payload: &HookPayload, hint: &str) -> String {
        CommonHooks.reply(payload, hint)
    }
}
