//! What put an error right, and what was tried in vain.

use serde::{Deserialize, Serialize};

use super::errors::ErrorHistory;
use super::steps::{Run, Step, TouchKind, Verdict};
use crate::shell::Category;
use crate::text::{clip, one_line};

/// What is done further than this after a failure is other work.
const MAX_STEPS: usize = 300;
const MAX_FILES: usize = 8;
const MAX_COMMANDS: usize = 5;
const MAX_DIFF_CHARS: usize = 1_500;
const MAX_DEAD_ENDS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub files: Vec<FileDiff>,
    pub commands: Vec<String>,
    pub verified_by: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: String,
    pub diff: String,
}

/// An attempt after which the command failed the same way.
pub struct DeadEnd<'s> {
    pub text: String,
    /// The failure that showed it.
    pub proof: &'s Step,
}

/// Gives the path under which a file is shown.
pub type Name<'n> = &'n dyn Fn(&str) -> &str;

/// Lets the compiler see that a closure is a [`Name`].
pub fn namer<F: Fn(&str) -> &str>(name: F) -> F {
    name
}

/// What changed between the last failure and the run that passed. `None` if nothing did, as with a flaky test.
pub fn fix(error: &ErrorHistory, steps: &[&Step], name: Name) -> Option<Fix> {
    let resolution = error.resolution.as_ref()?;
    let failed = *resolution.failures.last()?;
    let proof = steps[resolution.passed].run()?;
    let (mut files, commands) = attempt(&steps[failed..resolution.passed], name);
    // The file that the error names is the likeliest to matter.
    let named = error.diagnosis.related_file.as_deref().map(name);
    files.sort_by_key(|file| !named.is_some_and(|named| named.ends_with(&file.path) || file.path.ends_with(named)));
    files.truncate(MAX_FILES);
    (!files.is_empty() || !commands.is_empty()).then(|| Fix { files, commands, verified_by: proof.command.clone() })
}

/// The last few, oldest first.
pub fn dead_ends<'s>(error: &ErrorHistory, steps: &[&'s Step], name: Name) -> Vec<DeadEnd<'s>> {
    let between = |pair: &[usize]| {
        steps[pair[1]].run()?;
        let (files, commands) = attempt(&steps[pair[0]..pair[1]], name);
        let text = describe(&files, &commands, 300);
        (!text.is_empty()).then(|| DeadEnd { text, proof: steps[pair[1]] })
    };
    let mut found: Vec<DeadEnd> = error.failures().windows(2).rev().filter_map(between).take(MAX_DEAD_ENDS).collect();
    found.reverse();
    found
}

impl Fix {
    pub fn in_brief(&self, max_chars: usize) -> String {
        describe(&self.files, &self.commands, max_chars)
    }
}

/// The edits and commands that follow a failure, which is the first step.
fn attempt(steps: &[&Step], name: Name) -> (Vec<FileDiff>, Vec<String>) {
    let mut files: Vec<FileDiff> = Vec::new();
    let mut commands = Vec::new();
    let failed = steps.first().and_then(|step| step.run());
    for step in steps.iter().skip(1).take(MAX_STEPS) {
        if let Some(touch) = step.touch() {
            let diff = touch.diff.as_deref().unwrap_or(if touch.kind == TouchKind::Deleted { "(deleted)" } else { "" });
            let has_room = files.len() < MAX_FILES * MAX_FILES;
            match files.iter_mut().find(|file| file.path == name(&touch.path)) {
                Some(file) => file.diff = clip(format!("{}\n{diff}", file.diff).trim(), MAX_DIFF_CHARS).into_owned(),
                None if has_room => files.push(FileDiff { path: name(&touch.path).to_owned(), diff: diff.to_owned() }),
                None => {}
            }
        } else if let Some(run) = step.run().filter(|run| could_mend(run, failed) && !commands.contains(&run.command)) {
            commands.push(run.command.clone());
        }
    }
    commands.drain(..commands.len().saturating_sub(MAX_COMMANDS));
    (files, commands)
}

fn could_mend(run: &Run, failed: Option<&Run>) -> bool {
    let acts = match run.category {
        Category::Explore | Category::Test | Category::Network => false,
        Category::Debug => run.command.contains("kill"),
        Category::Git => run.changes_git && run.commits.is_empty() && !run.command.starts_with("git add"),
        Category::Build | Category::Deploy | Category::Run | Category::Other => true,
    };
    acts && matches!(run.verdict, Verdict::Passed) && !failed.is_some_and(|failed| failed.key.covers(&run.key))
}

/// On one line, with the room shared among the parts.
fn describe(files: &[FileDiff], commands: &[String], max_chars: usize) -> String {
    let share = (max_chars / (files.len() + commands.len()).max(1)).max(80);
    let edit = |file: &FileDiff| {
        // When room is short, what was written says more than what was removed.
        let lines = file.diff.lines().filter(|line| {
            line.len() > 1 && (file.diff.len() < share || !line.starts_with('-') || !file.diff.contains('+'))
        });
        let diff = lines.collect::<Vec<_>>().join(" ");
        one_line(&if diff.is_empty() { file.path.clone() } else { format!("{}: {diff}", file.path) }, share)
    };
    let parts: Vec<String> = commands
        .iter()
        .map(|command| format!("`{}`", one_line(command, share)))
        .chain(files.iter().map(edit))
        .collect();
    clip(&parts.join("; "), max_chars).into_owned()
}
