//! What a tool call did: ran a command, changed or read a file, or failed.

use std::borrow::Cow;
use std::cell::Cell;

use jiff::Timestamp;
use providers::{Action, Call, Change, ChangeKind, Outcome, paths};

use super::commits::{self, Claim};
use super::diagnosis::{self, Diagnosis, Exit};
use super::marks::{self, Mark};
use super::stage::{self, Stage};
use super::{Wants, own};
use crate::shell::{Category, Effect, RunKey, Script};
use crate::text::{Redactor, clip};

const MAX_COMMAND_CHARS: usize = 2_000;
const MAX_BRIEF_DIFF_CHARS: usize = 1_200;
/// Filters that can drop the end of an output, where a test runner says how it went.
const LOSSY_FILTERS: &[&str] = &["grep", "rg", "head", "wc", "awk", "sed"];

#[derive(Clone, Copy)]
pub enum Diffs<'a> {
    None,
    /// Line counts, and the marks by which each edit is found in a commit.
    Marks,
    /// Line counts, and the opening of each diff.
    Brief,
    /// Both of those.
    BriefAndMarks,
    /// Whole, for the files with this name.
    Of(&'a str),
}

pub struct Step {
    pub at: Timestamp,
    /// `at`, made to never step back within a transcript.
    pub order: Timestamp,
    pub index: u64,
    /// Kept only for a failure.
    pub record: Box<str>,
    pub kind: StepKind,
}

pub enum StepKind {
    Ran(Box<Run>),
    Touched(Touch),
    Read(String),
    Failed(Box<Failure>),
}

pub struct Run {
    /// The agent's name for its shell. Kept only for a failure.
    pub tool: Box<str>,
    pub command: String,
    pub category: Category,
    pub exit_code: Option<i32>,
    pub verdict: Verdict,
    pub key: RunKey,
    pub changes_git: bool,
    pub commits: Vec<Claim>,
    pub stage: Option<Stage>,
    /// Where it ran, if it has a stage and the line tells.
    pub folder: Option<Box<str>>,
    /// That folder is outside the session's project, so its commits and branches are not the project's.
    pub is_elsewhere: bool,
    /// It is a commit whose hook ran the tests, and they passed.
    pub hook_passed_tests: bool,
}

pub enum Verdict {
    Passed,
    Failed(Box<Diagnosis>),
    Unknown,
}

pub struct Touch {
    pub path: String,
    pub kind: TouchKind,
    /// Removed and added lines.
    pub diff: Option<Box<str>>,
    /// Added and removed.
    pub lines: Option<(u32, u32)>,
    pub marks: Box<[Mark]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TouchKind {
    /// It was not there before, unless we have seen it.
    Written,
    Modified,
    Deleted,
}

/// A failure of anything but a command.
pub struct Failure {
    /// The tool, or `api`.
    pub trigger: String,
    /// The files that an edit was meant for.
    pub paths: Vec<String>,
    pub diagnosis: Diagnosis,
}

impl StepKind {
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match self {
            Self::Ran(run) => {
                if let Verdict::Failed(diagnosis) = &run.verdict {
                    Some(diagnosis)
                } else {
                    None
                }
            }
            Self::Failed(failure) => Some(&failure.diagnosis),
            _ => None,
        }
    }
}

impl Step {
    pub fn run(&self) -> Option<&Run> {
        if let StepKind::Ran(run) = &self.kind { Some(run) } else { None }
    }

    pub fn touch(&self) -> Option<&Touch> {
        if let StepKind::Touched(touch) = &self.kind { Some(touch) } else { None }
    }
}

impl Touch {
    /// Added and removed together.
    pub fn changed_lines(&self) -> u64 {
        let (added, removed) = self.lines.unwrap_or_default();
        u64::from(added) + u64::from(removed)
    }

    /// It took the marks of a merge conflict out.
    pub fn resolves_a_conflict(&self) -> bool {
        self.diff.as_deref().is_some_and(|diff| providers::lines(diff).any(|line| line.starts_with("-<<<<<<< ")))
    }
}

impl Run {
    /// What is run there is given no stage.
    pub fn is_in_a_scratch_folder(&self) -> bool {
        self.is_elsewhere && self.stage.is_none()
    }

    /// A build, a test or the program itself: when one fails, there is work left.
    pub fn is_check(&self) -> bool {
        matches!(self.category, Category::Build | Category::Test | Category::Run)
    }
}

pub fn of_call(call: &Call, wants: Wants) -> Vec<StepKind> {
    match (&call.action, call.outcome) {
        (_, Outcome::Refused) => Vec::new(),
        (Action::Shell { command, folder }, _) => of_command(command, folder, call, wants),
        (_, Outcome::Failed | Outcome::TimedOut) if !own::is_call(call) => {
            vec![failure(call.tool, &call.output.get(), Some(call), wants.redactor)]
        }
        (Action::Read { path }, _) if call.may_have_succeeded() => vec![StepKind::Read(path.clone())],
        (Action::Edit, _) if call.may_have_succeeded() => {
            call.changes.iter().map(|change| recorded(change, wants)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn failure(trigger: &str, text: &str, call: Option<&Call>, redactor: Redactor) -> StepKind {
    let paths: Vec<String> = call.iter().flat_map(|call| &call.changes).map(|change| change.path.clone()).collect();
    let mut diagnosis =
        diagnosis::diagnose_text(if paths.is_empty() { trigger } else { "edit" }, &redactor.apply(text));
    let read = call.and_then(|call| if let Action::Read { path } = &call.action { Some(path) } else { None });
    let named = paths.iter().find(|path| text.contains(paths::name(path))).or(paths.first()).or(read);
    diagnosis.related_file = named.cloned().or(diagnosis.related_file);
    StepKind::Failed(Box::new(Failure { trigger: trigger.to_owned(), paths, diagnosis }))
}

/// What a command's output says went wrong, if anything. Secrets are hidden before any of it is cut.
pub fn diagnose(script: &Script, output: &str, outcome: Outcome, redactor: Redactor) -> Option<Diagnosis> {
    let exit = match outcome {
        Outcome::Exited(code) => Exit::Code(code),
        Outcome::Failed => Exit::Failed,
        Outcome::Unknown => Exit::Unknown,
        Outcome::TimedOut => return Some(timed_out(script, &redactor.apply(output))),
        _ => return None,
    };
    let output = own::without_hint(output);
    let diagnosis = diagnosis::diagnose_command(script, output, exit)?;
    Some(hiding_secrets(diagnosis, output, redactor, |redacted| diagnosis::diagnose_command(script, redacted, exit)))
}

/// The diagnosis with its words taken `again` from the output without its secrets.
pub fn hiding_secrets(
    diagnosis: Diagnosis,
    output: &str,
    redactor: Redactor,
    again: impl Fn(&str) -> Option<Diagnosis>,
) -> Diagnosis {
    let Some(redacted) = redactor.changed(output) else { return diagnosis };
    let hidden = again(&redacted).unwrap_or_else(|| diagnosis::diagnose_text("", &redacted));
    // The stored bytes still hold the secret, so only the first literal is sure to be in them.
    Diagnosis { fingerprint: diagnosis.fingerprint, literal: diagnosis.literal, ..hidden }
}

fn timed_out(script: &Script, output: &str) -> Diagnosis {
    let says_so = |line: &&str| line.contains("timeout") || line.contains("timed out");
    let message =
        output.lines().rev().take(5).chain(output.lines().take(1)).find(says_so).unwrap_or("The command timed out");
    diagnosis::diagnose_text(script.main_program().unwrap_or("timeout"), message)
}

fn of_command(command: &str, folder: &str, call: &Call, wants: Wants) -> Vec<StepKind> {
    let script = Script::parse(command);
    let has_exited_well = call.outcome == Outcome::Exited(0);
    let is_silent = (has_exited_well && script.only_looks() && !script.hides_status()) || own::is_command(command);
    let output = if is_silent { "".into() } else { call.output.get() };
    let category = script.category();
    let verdict = match diagnose(&script, &output, call.outcome, wants.redactor).filter(|_| !is_silent) {
        Some(diagnosis) => Verdict::Failed(Box::new(diagnosis)),
        None if category == Category::Test && stage::ran_no_tests(&output) => Verdict::Unknown,
        None if has_exited_well && !(category == Category::Test && may_have_lost_its_summary(&script)) => {
            Verdict::Passed
        }
        None if matches!(call.outcome, Outcome::Exited(0) | Outcome::Unknown)
            && diagnosis::shows_success(&script, &output) =>
        {
            Verdict::Passed
        }
        None => Verdict::Unknown,
    };
    let has_failed = matches!(verdict, Verdict::Failed(_));
    let changes_git = script.changes_git();
    // A run that never ended leaves the one before it as the last word.
    let has_ended = !matches!(call.outcome, Outcome::Unanswered | Outcome::Stopped);
    let stage = Stage::of(&script, &output, &verdict).filter(|stage| has_ended || *stage >= Stage::Commit);
    let is_placed = stage.is_some() || changes_git || command.contains("r create");
    let run = Run {
        stage,
        folder: script.main_folder().filter(|_| is_placed).map(|inner| paths::resolve(folder, &inner).into()),
        is_elsewhere: false,
        hook_passed_tests: !has_failed && script.runs_git_commit() && stage::shows_passing_tests(&output),
        tool: if has_failed { call.tool.into() } else { Box::default() },
        command: clip(&wants.redactor.apply(command), MAX_COMMAND_CHARS).into_owned(),
        category,
        exit_code: if let Outcome::Exited(code) = call.outcome { Some(code) } else { None },
        verdict,
        key: script.run_key(),
        changes_git,
        commits: if changes_git { commits::claims(&script, &output, has_failed) } else { Vec::new() },
    };
    let mut kinds: Vec<StepKind> = call.changes.iter().map(|change| recorded(change, wants)).collect();
    let may_have_read = has_exited_well || (call.outcome == Outcome::Unknown && !has_failed);
    for effect in if may_have_read { script.effects() } else { Vec::new() } {
        let touch = |path: &str, kind| {
            let written = |view: View| here_document(&view(command)).filter(|_| kind == TouchKind::Written);
            touched(paths::resolve(folder, path), kind, written, wants)
        };
        match effect {
            Effect::Read(path) => kinds.push(StepKind::Read(paths::resolve(folder, &path))),
            // What the store saw beats what the command says.
            _ if !has_exited_well || !call.changes.is_empty() => {}
            Effect::Write(path) => kinds.push(touch(&path, TouchKind::Written)),
            Effect::Edit(path) => kinds.push(touch(&path, TouchKind::Modified)),
            Effect::Delete(path) => kinds.push(touch(&path, TouchKind::Deleted)),
            Effect::Move { from, to } => {
                kinds.extend([touch(&from, TouchKind::Deleted), touch(&to, TouchKind::Written)])
            }
        }
    }
    // The run comes last: in `sed -i … && make test`, the tests saw the change.
    kinds.push(StepKind::Ran(Box::new(run)));
    kinds
}

fn may_have_lost_its_summary(script: &Script) -> bool {
    script.hides_status() && LOSSY_FILTERS.iter().any(|filter| script.runs_program(filter))
}

/// The lines of a command's only here-document, as added lines.
fn here_document(command: &str) -> Option<String> {
    let (opening, body) = command.split_once("<<")?.1.split_once('\n')?;
    let end = opening.trim_start_matches(['-', ' ']).split_whitespace().next()?.trim_matches(['\'', '"']);
    let lines: Vec<&str> = body.lines().collect();
    let (inside, after) = lines.split_at(lines.iter().position(|line| line.trim() == end)?);
    (!after.iter().any(|line| line.contains("<<"))).then(|| inside.iter().flat_map(|line| ["+", line, "\n"]).collect())
}

fn recorded(change: &Change, wants: Wants) -> StepKind {
    let kind = match change.kind {
        ChangeKind::Created => TouchKind::Written,
        ChangeKind::Modified => TouchKind::Modified,
        ChangeKind::Deleted => TouchKind::Deleted,
    };
    touched(change.path.clone(), kind, |view| change.diff.lines(view), wants)
}

type View<'v> = &'v dyn Fn(&str) -> Cow<str>;

fn touched(path: String, kind: TouchKind, diff: impl Fn(View) -> Option<String>, wants: Wants) -> StepKind {
    let stored = || diff(&|text| text.into());
    let mut touch = Touch { path, kind, diff: None, lines: None, marks: Box::default() };
    match wants.diffs {
        Diffs::Marks => {
            if let Some(diff) = stored() {
                touch.lines = Some(line_counts(&diff));
                touch.marks = marks::of_edit(&diff);
            }
        }
        Diffs::Brief | Diffs::BriefAndMarks => {
            if matches!(wants.diffs, Diffs::BriefAndMarks) {
                touch.marks = stored().map(|diff| marks::of_edit(&diff)).unwrap_or_default();
            }
            let has_secret = Cell::new(false);
            let hidden = diff(&|text| {
                let shown = wants.redactor.apply(text);
                has_secret.set(has_secret.get() || shown != text);
                shown
            });
            // Hiding joins lines, so those are counted as they are stored.
            let unhidden = if has_secret.get() { stored() } else { None };
            touch.lines = unhidden.as_deref().or(hidden.as_deref()).map(line_counts);
            let hidden = if wants.redactor.is_on { hidden.map(crate::redact::lone_values) } else { hidden };
            touch.diff = hidden.map(|diff| clip(diff.trim_end(), MAX_BRIEF_DIFF_CHARS).into());
        }
        // These are compared and never shown.
        Diffs::Of(name) if paths::name(&touch.path) == name => touch.diff = stored().map(String::into_boxed_str),
        Diffs::Of(_) | Diffs::None => {}
    }
    StepKind::Touched(touch)
}

/// Added and removed.
fn line_counts(diff: &str) -> (u32, u32) {
    providers::lines(diff).fold((0, 0), |(added, removed), line| {
        (added + u32::from(line.starts_with('+')), removed + u32::from(line.starts_with('-')))
    })
}
