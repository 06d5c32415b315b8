//! Attempts after which a command failed in the same way.

use super::{Attempt, FEW, Failure, MAX_STEPS, Name, describe};
use crate::extract::diagnosis::{Clarity, Subject};
use crate::extract::errors::ErrorHistory;
use crate::extract::steps::{Step, Touch};
use crate::extract::test_status::is_test_file;
use crate::shell::RemedyKind;

const MAX_DEAD_ENDS: usize = 5;
const MAX_TEXT_CHARS: usize = 300;
/// In lower case. An edit that adds one of these looks for the cause, and is not meant to remove it.
const PROBES: &[&str] = &["print", "console.", "debug", "dbg!", ".log(", ".logf(", "stderr"];

pub struct DeadEnd<'s> {
    pub text: String,
    /// The failure that showed it.
    pub proof: &'s Step,
    /// The same check was run again, after an install or the like, or after edits that were then taken back.
    pub is_real_attempt: bool,
    pub only_edits_tests: bool,
}

/// The last few, oldest first.
pub fn dead_ends<'s>(error: &ErrorHistory, steps: &[&'s Step], name: Name) -> Vec<DeadEnd<'s>> {
    if error.diagnosis.clarity == Clarity::Vague || error.diagnosis.subject == Subject::Conflict {
        return Vec::new();
    }
    let pairs = error.failures().windows(2).rev().take(MAX_STEPS);
    let mut found: Vec<DeadEnd> =
        pairs.filter_map(|pair| between(pair[0], pair[1], steps, name)).take(MAX_DEAD_ENDS).collect();
    found.reverse();
    found
}

fn between<'s>(first: usize, second: usize, steps: &[&'s Step], name: Name) -> Option<DeadEnd<'s>> {
    let failure = Failure::at(steps[first])?;
    let rerun = steps[second].run()?;
    let mut attempt = Attempt::after(&failure, &steps[first + 1..=second]);
    attempt.edits.retain(|edit| !is_probe(edit));
    attempt.narrow(&failure);
    let files = attempt.files(&failure, name);
    let commands = attempt.commands();
    if !(1..=FEW).contains(&(files.len() + commands.len())) {
        return None;
    }
    let later: Vec<&Touch> = steps[second..].iter().take(MAX_STEPS).filter_map(|step| step.touch()).collect();
    let is_real_attempt = failure.run.is_check()
        && failure.error.clarity == Clarity::Named
        && rerun.key.clears(&failure.run.key, failure.error.stage)
        && (!attempt.edits.is_empty() || attempt.remedies.iter().all(|remedy| remedy.kind == RemedyKind::Supplies))
        && attempt.edits.iter().all(|edit| later.iter().any(|other| undoes(other, edit)));
    let only_edits_tests = commands.is_empty() && files.iter().all(|file| is_test_file(&file.path));
    let text = describe(&files, &commands, MAX_TEXT_CHARS);
    Some(DeadEnd { text, proof: steps[second], is_real_attempt, only_edits_tests })
}

fn changed_lines(edit: &Touch, sign: char) -> impl Iterator<Item = &str> {
    let lines = edit.diff.as_deref().unwrap_or("").lines();
    lines
        .filter_map(move |line| line.strip_prefix(sign))
        .map(str::trim)
        .filter(|line| line.contains(char::is_alphanumeric))
}

fn is_probe(edit: &Touch) -> bool {
    changed_lines(edit, '+').any(|line| {
        let line = line.to_lowercase();
        PROBES.iter().any(|probe| line.contains(probe))
    })
}

fn undoes(later: &Touch, edit: &Touch) -> bool {
    let is_removed = |line| changed_lines(later, '-').any(|removed| removed == line);
    later.path == edit.path && changed_lines(edit, '+').next().is_some() && changed_lines(edit, '+').all(is_removed)
}
