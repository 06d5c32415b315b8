//! Claude Code as our client.

use std::path::{Path, PathBuf};

use super::Claude;
use crate::kit::json::{self, record};
use crate::kit::{files, hooks};
use crate::{Advice, Client, Hooks, Installation, Launch, Variables};

const DEFAULT_KEPT_DAYS: u64 = 30;

record!(
    #[serde(rename_all = "camelCase")]
    Settings { cleanup_period_days }
);

impl Client for Claude {
    fn resume_command(&self) -> &'static str {
        "claude --resume"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("claude")
    }

    fn setup(&self, launch: &Launch) -> String {
        format!(
            "# Register the server by running:\nclaude mcp add --scope user session-insight -- {} serve\n\n\
             # For hints at session start and after a failed command, merge this into ~/.claude/settings.json:\n{}\n",
            launch.shell_line,
            hooks::settings(launch, "claude", &["PostToolUse", "PostToolUseFailure"])
        )
    }

    fn installation(&self, home: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let mut registries = roots.iter().map(PathBuf::as_path).chain([home]).map(|folder| folder.join(".claude.json"));
        let settings: Vec<PathBuf> = roots.iter().map(|root| root.join("settings.json")).collect();
        let kept_days = |path| json::object::<Settings>(&files::read_small(path).ok()?)?.cleanup_period_days.number();
        let days: u64 = settings.iter().map(PathBuf::as_path).find_map(kept_days).unwrap_or(DEFAULT_KEPT_DAYS);
        let advice = Advice::DeletesTranscripts { days, setting: "cleanupPeriodDays" };
        Installation {
            is_registered: registries.any(|path| files::registers_us(&path)),
            has_hooks: Some(settings.iter().any(|path| files::holds(path, &["session-insight", "hook claude"]))),
            advice: if days < 365 { vec![advice] } else { Vec::new() },
        }
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&hooks::CommonHooks)
    }
}
