//! Claude Code: one JSON Lines file for each session, under `projects/<slug>/`.

mod copies;
mod head;
mod record;
mod store;
mod titles;
mod tools;
mod trace;
mod translate;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::kit::files;
use crate::kit::json::{self, record};
use crate::{Installation, Launch, Provider, Scan, Transcript, Variables, hook};

const DEFAULT_KEPT_DAYS: u64 = 30;

pub struct Claude;

record!(
    #[serde(rename_all = "camelCase")]
    Settings { cleanup_period_days }
);

impl Provider for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn label(&self) -> &'static str {
        "Claude Code"
    }

    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf> {
        if let Some(root) = variables("CLAUDE_CONFIG_DIR") {
            return vec![root.into()];
        }
        // Releases around 1.0.30 kept their history here.
        let former = variables("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from).join("claude");
        [home.join(".claude")].into_iter().chain(former.join("projects").is_dir().then_some(former)).collect()
    }

    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
        store::discover(roots, scan)
    }

    fn resume_command(&self) -> &'static str {
        "claude --resume"
    }

    fn own_folders(&self) -> &'static [&'static str] {
        &["/.claude/plans/", "/.claude/projects/", "/.claude/tasks/", "/.claude/todos/", "/.claude/shell-snapshots/"]
    }

    fn setup(&self, launch: &Launch) -> String {
        format!(
            "# Register the server by running:\nclaude mcp add --scope user session-insight -- {} serve\n\n\
             # For hints at session start and after a failed command, merge this into ~/.claude/settings.json:\n{}\n",
            launch.shell_line,
            hook::settings(launch, self.name(), &["PostToolUse", "PostToolUseFailure"])
        )
    }

    fn installation(&self, home: &Path, roots: &[PathBuf], _: Variables) -> Installation {
        let mut registries = roots.iter().map(PathBuf::as_path).chain([home]).map(|folder| folder.join(".claude.json"));
        let settings: Vec<PathBuf> = roots.iter().map(|root| root.join("settings.json")).collect();
        let kept_days = |path| json::object::<Settings>(&files::read_small(path).ok()?)?.cleanup_period_days.number();
        let days: u64 = settings.iter().map(PathBuf::as_path).find_map(kept_days).unwrap_or(DEFAULT_KEPT_DAYS);
        let advice = format!(
            "Claude Code deletes transcripts, and the notes in them, after {days} days. \
             To keep them, raise \"cleanupPeriodDays\" in its settings.json, for example to 3650."
        );
        Installation {
            is_registered: registries.any(|path| files::registers_us(&path)),
            has_hooks: Some(settings.iter().any(|path| files::holds(path, &["session-insight", "hook claude"]))),
            advice: (days < 365).then_some(advice).into_iter().collect(),
        }
    }

    fn memory_files(&self, roots: &[PathBuf], repository: &str) -> Vec<PathBuf> {
        let slug = store::slug(repository);
        roots.iter().map(|root| root.join("projects").join(&slug).join("memory").join("MEMORY.md")).collect()
    }
}
