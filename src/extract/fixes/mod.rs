//! What put an error right, and what was tried in vain.

mod clues;
mod dead_ends;
mod worth;

use providers::Order;
use serde::{Deserialize, Serialize};

use super::diagnosis::{Clarity, Diagnosis, Subject};
use super::errors::ErrorHistory;
use super::steps::{Run, Step, Touch, TouchKind, Verdict};
use super::test_status::is_test_file;
use crate::shell::{Category, Remedy, RemedyKind, Script, is_among};
use crate::text::{clip, one_line};
use clues::Clues;
pub use clues::holds_word;
pub use dead_ends::{DeadEnd, dead_ends};
pub use worth::Worth;

/// What is done further than this after a failure is other work.
const MAX_STEPS: usize = 300;
/// More than this many files, commands or edits are a piece of work, and no longer a fix.
const FEW: usize = 3;
const MAX_DIFF_CHARS: usize = 1_500;
const PROSE_FILES: &[&str] = &[".md", ".mdx", ".rst", ".adoc"];
/// An error that a formatter can put right has one of these in it.
const ABOUT_LAYOUT: &str = "format formatted formatter formatting reformat reformatted unformatted fmt gofmt gofumpt goimports \
    rustfmt prettier prettier/prettier diff style sorted whitespace";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub files: Vec<FileDiff>,
    pub commands: Vec<String>,
    /// The command that was wrong, when the fix was to run another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instead_of: Option<String>,
    pub verified_by: String,
    /// Little else happened that could have made the command pass.
    #[serde(skip)]
    is_sure: bool,
    /// It edits something that the error names or quotes, or corrects the command without giving up a part of it.
    #[serde(skip)]
    is_direct: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: String,
    pub diff: String,
}

/// Gives the path under which a file is shown.
pub type Name<'n> = &'n dyn Fn(&str) -> &str;

/// Lets the compiler see that a closure is a [`Name`].
pub fn namer<F: Fn(&str) -> &str>(name: F) -> F {
    name
}

/// The corrected command, or the few changes that bear on the error. `None` if there are none, as with a flaky test.
pub fn fix(error: &ErrorHistory, steps: &[&Step], name: Name) -> Option<Fix> {
    let resolution = error.resolution.as_ref()?;
    let failed_at = *resolution.failures.last()?;
    let failure = Failure::at(steps[failed_at])?;
    let proof = steps[resolution.passed].run()?;
    let proof_script = Script::parse(&proof.command);
    let subject = failure.error.subject;
    if subject == Subject::Conflict || (proof_script.is_reckless() && !failure.script.is_reckless()) {
        return None;
    }
    let mut attempt = Attempt::after(&failure, &steps[failed_at + 1..=resolution.passed]);
    let is_unchanged = attempt.edits.is_empty() && attempt.remedies.is_empty();
    if let Some(correction) = proof_script.correction_of(&failure.script, &failure.error.message)
        && (subject == Subject::Invocation
            || (correction.sets_variable && (is_unchanged || subject == Subject::Surroundings)))
    {
        return Some(Fix {
            files: Vec::new(),
            commands: vec![correction.right],
            instead_of: Some(correction.wrong),
            verified_by: proof.command.clone(),
            is_sure: true,
            is_direct: correction.keeps_arguments,
        });
    }
    let is_sure = attempt.narrow(&failure);
    let is_direct = attempt.edits.iter().any(|edit| failure.is_touched_by(edit));
    let files = attempt.files(&failure, name);
    let commands = attempt.commands();
    if !(1..=FEW).contains(&(files.len() + commands.len())) {
        return None;
    }
    Some(Fix { files, commands, instead_of: None, verified_by: proof.command.clone(), is_sure, is_direct })
}

impl Fix {
    /// Whether someone who meets `error` again would be the wiser for it.
    pub fn is_worth_telling(&self, error: &Diagnosis) -> bool {
        // Laying out one file by hand says nothing about the next.
        let is_by_hand = error.subject == Subject::Build && self.commands.is_empty() && is_about_layout(&error.message);
        self.is_sure && !is_by_hand && error.clarity == Clarity::Named && !error.explains_itself()
    }

    /// Whether it could be followed where the error has come back.
    pub fn carries_over_to(&self, error: &Diagnosis) -> bool {
        // Removed lines alone do not show what to write, and tests meet a linter's rule in ways of their own.
        let shows_a_way = |file: &FileDiff| {
            let is_of_its_kind =
                error.related_file.as_deref().is_none_or(|now| is_test_file(now) == is_test_file(&file.path));
            error.subject != Subject::Build || (is_of_its_kind && file.diff.lines().any(|line| line.starts_with('+')))
        };
        !self.commands.is_empty() || self.files.iter().any(shows_a_way)
    }

    pub fn in_brief(&self, max_chars: usize) -> String {
        describe(&self.files, &self.commands, max_chars)
    }
}

fn is_about_layout(said: &str) -> bool {
    let said = said.to_lowercase();
    said.split(|c: char| c.is_whitespace() || "()[]:".contains(c))
        .any(|word| is_among(word.trim_end_matches('.'), ABOUT_LAYOUT))
}

struct Failure<'s> {
    run: &'s Run,
    script: Script,
    error: &'s Diagnosis,
    clues: Clues<'s>,
}

impl<'s> Failure<'s> {
    fn at(step: &'s Step) -> Option<Self> {
        let run = step.run()?;
        let error = step.kind.diagnosis()?;
        Some(Self { run, script: Script::parse(&run.command), error, clues: Clues::of(error) })
    }

    fn is_touched_by(&self, edit: &Touch) -> bool {
        edit.diff.as_deref().is_some_and(|diff| self.clues.line_in(diff).is_some())
    }

    /// Whether this kind of command could help with this kind of error.
    fn calls_for(&self, remedy: &Remedy) -> bool {
        let subject = self.error.subject;
        match remedy.kind {
            RemedyKind::Supplies => subject != Subject::Surroundings,
            RemedyKind::StartsService => subject != Subject::Build,
            RemedyKind::Builds => {
                matches!(self.run.category, Category::Test | Category::Run) && subject != Subject::Surroundings
            }
            RemedyKind::Formats => {
                matches!(subject, Subject::Build | Subject::Other) && is_about_layout(&self.error.context)
            }
            RemedyKind::FixesLint => matches!(subject, Subject::Build | Subject::Other),
            RemedyKind::UpdatesGit => self.run.category == Category::Git && subject == Subject::Other,
            RemedyKind::PreparesFile => {
                let target = remedy.command.rsplit(['/', ' ']).find(|name| !name.is_empty()).unwrap_or("");
                self.error.message.contains(target)
            }
        }
    }
}

/// What was done about a failure before the next run.
struct Attempt<'s> {
    edits: Vec<&'s Touch>,
    remedies: Vec<Remedy>,
    /// A script, a checkout or a deletion changed files too.
    has_unseen_changes: bool,
}

impl<'s> Attempt<'s> {
    /// The last of the steps is the next run, which may begin with a remedy.
    fn after(failure: &Failure, steps: &[&'s Step]) -> Self {
        let mut attempt = Self { edits: Vec::new(), remedies: Vec::new(), has_unseen_changes: steps.len() > MAX_STEPS };
        let routine: Vec<String> = failure.script.remedies().into_iter().map(|remedy| remedy.command).collect();
        for step in steps.iter().take(MAX_STEPS) {
            if let Some(edit) = step.touch() {
                let is_prose = PROSE_FILES.iter().any(|ending| edit.path.ends_with(ending));
                if edit.kind == TouchKind::Deleted {
                    attempt.has_unseen_changes = true;
                } else if !is_prose || failure.clues.points_at(&edit.path) {
                    attempt.edits.push(edit);
                }
            } else if let Some(run) =
                step.run().filter(|run| run.category != Category::Explore && run.command != failure.run.command)
            {
                let script = Script::parse(&run.command);
                attempt.has_unseen_changes |= script.changes_unseen();
                if !matches!(run.verdict, Verdict::Failed(_)) {
                    let remedies = script.remedies().into_iter();
                    let is_new = |remedy: &Remedy| !routine.iter().any(|command| command.ends_with(&remedy.command));
                    attempt.remedies.extend(remedies.filter(|remedy| failure.calls_for(remedy) && is_new(remedy)));
                }
            }
        }
        attempt
    }

    /// Keeps what bears on the error, and says whether that is surely what put it right.
    fn narrow(&mut self, failure: &Failure) -> bool {
        let is_in_file = |edit: &&Touch| failure.clues.points_at(&edit.path);
        let is_touched = |edit: &&Touch| failure.is_touched_by(edit);
        let is_both = |edit: &&Touch| is_in_file(edit) && is_touched(edit);
        let is_sure = match failure.error.subject {
            Subject::Surroundings | Subject::Conflict => {
                self.edits.clear();
                !self.has_unseen_changes
            }
            Subject::Invocation => {
                self.edits.retain(is_touched);
                self.edits.len() < FEW && !self.has_unseen_changes
            }
            Subject::Build if self.edits.iter().any(is_both) => {
                self.edits.retain(is_both);
                self.edits.len() <= FEW
            }
            Subject::Build if self.edits.iter().any(is_in_file) => {
                self.edits.retain(is_in_file);
                self.edits.len() == 1 && !self.has_unseen_changes
            }
            _ if self.edits.len() <= FEW => {
                !self.has_unseen_changes
                    && (self.edits.len() <= usize::from(failure.run.is_check()) || self.edits.iter().any(is_touched))
            }
            _ => {
                self.edits.retain(|edit| is_in_file(edit) || is_touched(edit));
                false
            }
        };
        // Formatting and building follow any edit.
        if !self.edits.is_empty() {
            self.remedies.retain(|remedy| remedy.kind == RemedyKind::Supplies);
        }
        is_sure && self.edits.iter().all(|edit| edit.diff.is_some())
    }

    /// The file that the error points at comes first, and each diff begins near what the error names.
    fn files(&self, failure: &Failure, name: Name) -> Vec<FileDiff> {
        let mut edits = self.edits.clone();
        edits.order_by_key(|edit| !failure.clues.points_at(&edit.path));
        let mut files: Vec<FileDiff> = Vec::new();
        for edit in edits {
            let whole = edit.diff.as_deref().unwrap_or("");
            let diff = match failure.clues.line_in(whole) {
                // One edit often mends several findings.
                Some(line) if failure.error.subject == Subject::Build => hunks(whole, line).take(1).collect(),
                Some(line) => hunks(whole, line).collect::<Vec<_>>().join("\n"),
                None => whole.to_owned(),
            };
            match files.iter_mut().find(|file| file.path == name(&edit.path)) {
                Some(file) => file.diff = clip(format!("{}\n{diff}", file.diff).trim(), MAX_DIFF_CHARS).into_owned(),
                None => files.push(FileDiff { path: name(&edit.path).to_owned(), diff }),
            }
            if files.len() > FEW {
                break;
            }
        }
        files
    }

    fn commands(&self) -> Vec<String> {
        let mut commands = Vec::new();
        for remedy in &self.remedies {
            if !commands.contains(&remedy.command) {
                commands.push(remedy.command.clone());
            }
        }
        commands
    }
}

/// From the hunk that holds this line on. A hunk is some removed lines, and the added ones that follow them.
fn hunks(diff: &str, line: usize) -> impl Iterator<Item = String> {
    let lines: Vec<(usize, &str)> = diff.lines().enumerate().collect();
    let all = lines.chunk_by(|(_, above), (_, below)| !(above.starts_with('+') && below.starts_with('-')));
    let later = all.skip_while(|hunk| hunk[hunk.len() - 1].0 < line);
    let joined = |hunk: &[(usize, &str)]| hunk.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n");
    later.map(joined).collect::<Vec<_>>().into_iter()
}

/// On one line, with the room shared among the parts.
fn describe(files: &[FileDiff], commands: &[String], max_chars: usize) -> String {
    let share = (max_chars / (files.len() + commands.len()).max(1)).max(80);
    let edit = |file: &FileDiff| {
        let lines = || file.diff.lines().filter(|line| line.chars().skip(1).any(char::is_alphanumeric));
        let joined = |lines: Vec<&str>| one_line(&format!("{}: {}", file.path, lines.join(" ")), usize::MAX);
        let whole = joined(lines().collect());
        let added: Vec<&str> = lines().filter(|line| line.starts_with('+')).collect();
        // When room is short, what was written says more than what was removed.
        let first_removed = lines().take(1).filter(|line| line.starts_with('-'));
        let shown =
            if whole.len() <= share || added.is_empty() { whole } else { joined(first_removed.chain(added).collect()) };
        clip(shown.trim_end_matches(':'), share).into_owned()
    };
    let commands = commands.iter().map(|command| format!("`{}`", one_line(command, share)));
    let parts: Vec<String> = commands.chain(files.iter().map(edit)).collect();
    clip(&parts.join("; "), max_chars).into_owned()
}
