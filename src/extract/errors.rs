//! Failures grouped by fingerprint, and whether each was put right.

use rustc_hash::FxHashMap;

use super::diagnosis::{Diagnosis, Subject};
use super::steps::{Run, Step, StepKind, Verdict};
use crate::shell::{RunKey, Script, Stage};

/// A wrong command is corrected at once: within this many commands that pass.
const CORRECTION_REACH: usize = 3;

/// One error, however often it came. Numbers are places among the steps.
pub struct ErrorHistory<'s> {
    pub first: &'s Step,
    pub last: &'s Step,
    pub diagnosis: &'s Diagnosis,
    pub count: usize,
    pub is_resolved: bool,
    /// The failures since it was last resolved.
    streak: Vec<usize>,
    /// The last time that it was resolved.
    pub resolution: Option<Resolution>,
}

pub struct Resolution {
    /// The failures in a row that came before it.
    pub failures: Vec<usize>,
    /// The step that passed.
    pub passed: usize,
}

impl ErrorHistory<'_> {
    /// The failures in a row that its dead ends lie between.
    pub fn failures(&self) -> &[usize] {
        match &self.resolution {
            Some(resolution) if self.streak.len() < 2 => &resolution.failures,
            _ => &self.streak,
        }
    }
}

/// In the order in which they first came.
pub fn histories<'s>(steps: &[&'s Step]) -> Vec<ErrorHistory<'s>> {
    let mut tracker = Tracker::default();
    for (place, &step) in steps.iter().enumerate() {
        if let Some(diagnosis) = step.kind.diagnosis() {
            tracker.failed(step, diagnosis, place);
        } else if let Some(run) = step.run().filter(|run| matches!(run.verdict, Verdict::Passed)) {
            tracker.passed(run, place);
        } else if let Some(touch) = step.touch() {
            tracker.edited(&touch.path, place);
        }
    }
    tracker.errors
}

/// Whether the command that failed, or its correction, passed in one of the later steps.
pub fn passes_after(failure: &Step, later: &[Step]) -> bool {
    let (Some(failed), Some(diagnosis)) = (failure.run(), failure.kind.diagnosis()) else { return false };
    let passes = || later.iter().filter_map(Step::run).filter(|run| matches!(run.verdict, Verdict::Passed));
    passes().any(|run| FailedRun::new(failed, diagnosis).is_cleared_by(run))
        || passes().take(CORRECTION_REACH).any(|run| corrects(run, failed, diagnosis))
}

fn corrects(passed: &Run, failed: &Run, diagnosis: &Diagnosis) -> bool {
    let script = Script::parse(&passed.command);
    diagnosis.subject == Subject::Invocation
        && !script.has_fallback()
        && script.correction_of(&Script::parse(&failed.command), &diagnosis.message).is_some()
}

/// What has to pass for an error to count as resolved.
#[derive(PartialEq, Eq, Hash)]
struct FailedRun<'s> {
    key: &'s RunKey,
    stage: Option<Stage>,
    test: Option<&'s str>,
}

impl<'s> FailedRun<'s> {
    fn new(run: &'s Run, diagnosis: &'s Diagnosis) -> Self {
        Self { key: &run.key, stage: diagnosis.stage, test: diagnosis.test.as_deref() }
    }

    fn is_cleared_by(&self, passed: &Run) -> bool {
        passed.key.clears(self.key, self.stage) || self.test.is_some_and(|test| passed.key.selects(test))
    }
}

/// The maps hold places in `errors`.
#[derive(Default)]
struct Tracker<'s> {
    errors: Vec<ErrorHistory<'s>>,
    by_fingerprint: FxHashMap<&'s str, usize>,
    by_command: FxHashMap<FailedRun<'s>, Vec<usize>>,
    /// Commands that were themselves wrong, with how many more passes may be their correction.
    miscalled: Vec<(usize, usize)>,
    /// Edits that failed.
    by_file: FxHashMap<&'s str, Vec<usize>>,
}

impl<'s> Tracker<'s> {
    fn failed(&mut self, step: &'s Step, diagnosis: &'s Diagnosis, place: usize) {
        let number = *self.by_fingerprint.entry(&diagnosis.fingerprint).or_insert(self.errors.len());
        if number == self.errors.len() {
            self.errors.push(ErrorHistory {
                first: step,
                last: step,
                diagnosis,
                count: 0,
                is_resolved: false,
                streak: Vec::new(),
                resolution: None,
            });
        }
        let error = &mut self.errors[number];
        error.last = step;
        error.diagnosis = diagnosis;
        error.count += 1;
        error.is_resolved = false;
        error.streak.push(place);
        match (&step.kind, &diagnosis.related_file) {
            (StepKind::Ran(run), _) => {
                self.by_command.entry(FailedRun::new(run, diagnosis)).or_default().push(number);
                if diagnosis.subject == Subject::Invocation {
                    self.miscalled.retain(|(other, _)| *other != number);
                    self.miscalled.truncate(CORRECTION_REACH);
                    self.miscalled.insert(0, (number, CORRECTION_REACH));
                }
            }
            (StepKind::Failed(failure), Some(file)) if !failure.paths.is_empty() => {
                self.by_file.entry(file).or_default().push(number);
            }
            _ => {}
        }
    }

    fn passed(&mut self, run: &Run, place: usize) {
        let covered = self.by_command.extract_if(|failed, _| failed.is_cleared_by(run));
        for number in covered.flat_map(|(_, numbers)| numbers) {
            let error = &mut self.errors[number];
            // It must cover the latest failure: a narrower command may have met the same error before.
            if error.last.run().is_some_and(|failed| FailedRun::new(failed, error.diagnosis).is_cleared_by(run)) {
                error.resolve(place);
            }
        }
        self.miscalled.retain_mut(|(number, reach)| {
            let error = &mut self.errors[*number];
            if !error.is_resolved && error.last.run().is_some_and(|failed| corrects(run, failed, error.diagnosis)) {
                error.resolve(place);
            }
            *reach -= 1;
            *reach > 0 && !error.is_resolved
        });
    }

    fn edited(&mut self, path: &str, place: usize) {
        for number in self.by_file.remove(path).unwrap_or_default() {
            let error = &mut self.errors[number];
            if error.diagnosis.related_file.as_deref() == Some(path) {
                error.resolve(place);
            }
        }
    }
}

impl ErrorHistory<'_> {
    fn resolve(&mut self, passed: usize) {
        if !self.is_resolved {
            self.is_resolved = true;
            self.resolution = Some(Resolution { failures: std::mem::take(&mut self.streak), passed });
        }
    }
}
