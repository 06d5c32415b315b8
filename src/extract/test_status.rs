//! The last test run, and what was edited after it.

use jiff::Timestamp;

use super::diagnosis::Diagnosis;
use super::stage::{self, Stage};
use super::steps::{Run, Step, Verdict};
use crate::shell::{self, is_among};

/// Editing a file with any other ending, such as a document, a picture or a setting, does not call for tests.
const SOURCE_ENDINGS: &str = "astro bash c cc cjs clj cpp cs cts cu cxx dart elm erl ex exs fs go groovy h hpp hs java jl js jsx \
    kt kts lua m mjs ml mm mts nim php pl proto ps1 py r rb rs scala sh sol sql svelte swift ts tsx vue zig";

pub struct TestStatus<'s> {
    pub command: &'s str,
    pub has_passed: bool,
    pub at: Timestamp,
    /// Each source file once.
    pub edited_since: Vec<&'s str>,
    /// Beside a pass: another run that failed on the same code.
    pub still_failing: Option<&'s str>,
}

/// A run whose result is unknown is no evidence either way.
pub fn test_status<'s>(steps: &[&'s Step]) -> Option<TestStatus<'s>> {
    let is_test = |step: &&Step| {
        step.run().is_some_and(|run| {
            run.hook_passed_tests
                || (run.stage == Some(Stage::Test)
                    && !matches!(run.verdict, Verdict::Unknown)
                    && !stage::is_slip(run)
                    && !only_prepares(&run.command))
        })
    };
    let place = steps.iter().rposition(is_test)?;
    let run = steps[place].run()?;
    let mut edited_since: Vec<&str> =
        steps[place..].iter().filter_map(|step| step.touch()).map(|touch| touch.path.as_str()).collect();
    edited_since.retain(|path| is_source(path));
    edited_since.sort_unstable();
    edited_since.dedup();
    let has_passed = run.hook_passed_tests || matches!(run.verdict, Verdict::Passed);
    Some(TestStatus {
        command: if run.hook_passed_tests && run.stage != Some(Stage::Test) { "git commit" } else { &run.command },
        has_passed,
        still_failing: if has_passed && !run.hook_passed_tests { other_failure(&steps[..place], run) } else { None },
        at: steps[place].at,
        edited_since,
    })
}

/// The last run that failed after the last edit, if no later pass ran all that it did.
fn other_failure<'s>(before: &[&'s Step], passed: &Run) -> Option<&'s str> {
    // A stash or a checkout changes the code too.
    let changes_code = |step: &Step| {
        step.touch().is_some_and(|touch| is_source(&touch.path))
            || step.run().is_some_and(|run| run.changes_git && run.stage != Some(Stage::Commit))
    };
    let on_the_same_code = before.iter().rev().take_while(|step| !changes_code(step)).filter_map(|step| step.run());
    let covers = |first: &Run, second: &Run| first.key.clears(&second.key, Some(shell::Stage::Test));
    let mut passes = vec![passed];
    for run in on_the_same_code.filter(|run| run.stage == Some(Stage::Test) && !stage::is_slip(run)) {
        // A run may also fail for a wrong path, or in a linter on the same line.
        let is_of_a_test = |failure: &Diagnosis| {
            failure.test.is_some() || (covers(run, passed) && failure.stage != Some(shell::Stage::Build))
        };
        match &run.verdict {
            Verdict::Passed => passes.push(run),
            Verdict::Failed(failure) if is_of_a_test(failure) && !passes.iter().any(|later| covers(later, run)) => {
                return Some(&run.command);
            }
            _ => {}
        }
    }
    None
}

/// It builds or lists the tests, and runs none.
fn only_prepares(command: &str) -> bool {
    let has = |flags| command.split_whitespace().any(|word| is_among(word, flags));
    has("--no-run --collect-only --listTests") || (command.starts_with("go test ") && has("-c -list"))
}

pub fn is_source(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| is_among(&ending.to_lowercase(), SOURCE_ENDINGS))
}

pub fn is_test_file(path: &str) -> bool {
    path.to_lowercase().split(['/', '.', '_', '-']).any(|word| is_among(word, "test tests spec specs testdata"))
}
