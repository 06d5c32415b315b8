//! Failures grouped by fingerprint, and whether each was put right.

use rustc_hash::FxHashMap;

use super::diagnosis::Diagnosis;
use super::steps::{Run, Step, StepKind, Verdict};
use crate::shell::RunKey;

/// One error, however often it came. Numbers are places among the steps.
pub struct Trouble<'s> {
    pub first: &'s Step,
    pub last: &'s Step,
    pub diagnosis: &'s Diagnosis,
    pub count: usize,
    pub is_resolved: bool,
    /// The failures since it was last resolved.
    streak: Vec<usize>,
    /// The last time that it was resolved: the failures in a row, and the step that passed.
    pub cure: Option<(Vec<usize>, usize)>,
}

impl Trouble<'_> {
    /// The failures in a row that its dead ends lie between.
    pub fn failures(&self) -> &[usize] {
        self.cure.as_ref().filter(|_| self.streak.len() < 2).map_or(&self.streak, |(failures, _)| failures)
    }

    /// Only an unresolved build, test or run failure is work that is left.
    pub fn is_open(&self) -> bool {
        !self.is_resolved && self.last.run().is_some_and(Run::is_check)
    }
}

/// In the order in which they first came.
pub fn troubles<'s>(steps: &[&'s Step]) -> Vec<Trouble<'s>> {
    let mut troubles: Vec<Trouble> = Vec::new();
    let mut by_fingerprint: FxHashMap<&str, usize> = FxHashMap::default();
    let mut by_command: FxHashMap<&RunKey, Vec<usize>> = FxHashMap::default();
    let mut by_file: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (place, &step) in steps.iter().enumerate() {
        let mut cured = Vec::new();
        match (&step.kind, step.kind.diagnosis()) {
            (kind, Some(diagnosis)) => {
                let number = *by_fingerprint.entry(&diagnosis.fingerprint).or_insert(troubles.len());
                if number == troubles.len() {
                    troubles.push(Trouble {
                        first: step,
                        last: step,
                        diagnosis,
                        count: 0,
                        is_resolved: false,
                        streak: Vec::new(),
                        cure: None,
                    });
                }
                let trouble = &mut troubles[number];
                (trouble.last, trouble.diagnosis, trouble.count, trouble.is_resolved) =
                    (step, diagnosis, trouble.count + 1, false);
                trouble.streak.push(place);
                match kind {
                    StepKind::Ran(run) => by_command.entry(&run.key).or_default().push(number),
                    StepKind::Failed(failure) => {
                        let file = diagnosis.related_file.as_deref().filter(|_| !failure.paths.is_empty());
                        file.into_iter().for_each(|file| by_file.entry(file).or_default().push(number));
                    }
                    _ => {}
                }
            }
            (StepKind::Ran(run), _) if matches!(run.verdict, Verdict::Passed) => {
                // It must cover the latest failure: a narrower command may have met the same error before.
                let is_covered =
                    |number: &usize| troubles[*number].last.run().is_some_and(|failed| run.key.covers(&failed.key));
                cured.extend(
                    by_command
                        .extract_if(|failed, _| run.key.covers(failed))
                        .flat_map(|(_, numbers)| numbers)
                        .filter(is_covered),
                );
            }
            (StepKind::Touched(touch), _) => {
                let is_latest = |number: &usize| troubles[*number].diagnosis.related_file.as_ref() == Some(&touch.path);
                cured.extend(by_file.remove(&*touch.path).into_iter().flatten().filter(is_latest));
            }
            _ => {}
        }
        for number in cured {
            let trouble = &mut troubles[number];
            if !std::mem::replace(&mut trouble.is_resolved, true) {
                trouble.cure = Some((std::mem::take(&mut trouble.streak), place));
            }
        }
    }
    troubles
}
