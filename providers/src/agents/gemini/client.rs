//! Gemini CLI as our client.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Gemini, shell};
use crate::kit::files;
use crate::kit::hooks::{self, CommonHooks};
use crate::{Advice, Client, HookPayload, Hooks, Installation, Launch, Variables};

const DEFAULT_KEPT_DAYS: u64 = 30;
const DAYS_PER_UNIT: &[(char, u64)] = &[('h', 0), ('d', 1), ('w', 7), ('m', 30)];

impl Client for Gemini {
    fn resume_command(&self) -> &'static str {
        "gemini --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("gemini")
    }

    fn setup(&self, launch: &Launch) -> String {
        let mut settings = launch.server_settings(&[]);
        let timeout = 1_000 * hooks::TIMEOUT_SECONDS;
        let hook = json!({"type": "command", "command": launch.native_hook_command("gemini"), "timeout": timeout});
        settings["hooks"] = hooks::events(hook, shell::TOOL, &["AfterTool"]);
        let root = launch.root_or("~/.gemini");
        format!(
            "# Merge this into {root}/settings.json.\n\
             # \"hooks\" gives hints at session start and after a failed command, and can be left out.\n{settings:#}\n"
        )
    }

    fn installation(&self, _: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let Some(settings) = roots.first().map(|root| root.join("settings.json")) else {
            return Installation::default();
        };
        let setting = "general.sessionRetention.maxAge";
        Installation {
            is_registered: files::registers_us(&settings),
            has_hooks: Some(files::runs_our_hook(&settings, "gemini")),
            advice: match kept_days(&settings) {
                Some(days) if days < 365 => vec![Advice::DeletesTranscripts { days, setting, example: "\"3650d\"" }],
                _ => Vec::new(),
            },
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&Gemini)
    }
}

/// `None` if sessions are kept for good.
fn kept_days(settings: &Path) -> Option<u64> {
    let settings: Value = serde_json::from_str(&files::read_small(settings).unwrap_or_default()).unwrap_or_default();
    let retention = &settings["general"]["sessionRetention"];
    if retention["enabled"] == false {
        return None;
    }
    let Some(age) = retention["maxAge"].as_str() else { return Some(DEFAULT_KEPT_DAYS) };
    DAYS_PER_UNIT
        .iter()
        .find_map(|(unit, days)| Some(age.strip_suffix(*unit)?.parse::<u64>().ok()?.saturating_mul(*days)))
}

impl Hooks for Gemini {
    fn parse(&self, stdin: &[u8]) -> Option<HookPayload> {
        shell::hook_payload(stdin, &["AfterTool"])
    }

    fn reply(&self, payload: &HookPayload, hint: &str) -> String {
        CommonHooks.reply(payload, hint)
    }
}
