//! Claude Code as our client.

use std::path::{Path, PathBuf};

use super::Claude;
use crate::kit::json::{self, record};
use crate::kit::{files, hooks};
use crate::{Advice, Client, Hooks, Installation, Launch, Variables};

const DEFAULT_KEPT_DAYS: u64 = 30;

record!(Settings in camelCase { cleanup_period_days });

impl Client for Claude {
    fn resume_command(&self) -> &'static str {
        "claude --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        // Claude Desktop is `claude-ai`, and keeps no transcript that we can read.
        let name = name.to_ascii_lowercase();
        name.contains("claude") && !name.starts_with("claude-ai")
    }

    fn setup(&self, launch: &Launch) -> String {
        let mut hook = hooks::shell_hook(launch, "claude");
        if launch.is_on_windows() {
            // With `args` no shell is involved.
            hook["command"] = launch.program.as_str().into();
            hook["args"] = launch.flags.iter().map(String::as_str).chain(["hook", "claude"]).collect();
        }
        format!(
            "# Register the server by running:\nclaude mcp add --scope user session-insight -- {} serve\n\n\
             # For hints at session start and after a failed command, merge this into {}/settings.json:\n{}\n",
            launch.shell_line,
            launch.root_or("~/.claude"),
            hooks::settings(hook, "Bash|PowerShell", &["PostToolUse", "PostToolUseFailure"])
        )
    }

    fn installation(&self, home: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let mut registries = roots.iter().map(PathBuf::as_path).chain([home]).map(|folder| folder.join(".claude.json"));
        let settings: Vec<PathBuf> = roots.iter().map(|root| root.join("settings.json")).collect();
        let kept_days = |path| json::object::<Settings>(&files::read_small(path).ok()?)?.cleanup_period_days.number();
        let days: u64 = settings.iter().map(PathBuf::as_path).find_map(kept_days).unwrap_or(DEFAULT_KEPT_DAYS);
        let advice = Advice::DeletesTranscripts { days, setting: "cleanupPeriodDays", example: "3650" };
        let has_plugin = settings.iter().any(|path| files::enables_our_plugin(path));
        Installation {
            is_registered: has_plugin || registries.any(|path| files::registers_us(&path)),
            has_hooks: Some(has_plugin || settings.iter().any(|path| files::runs_our_hook(path, "claude"))),
            advice: if days < 365 { vec![advice] } else { Vec::new() },
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&hooks::CommonHooks)
    }
}
