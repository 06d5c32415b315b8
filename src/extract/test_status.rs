//! The last test run, and what was edited after it.

use jiff::Timestamp;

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
    /// Beside a pass: a wider run that failed on the same code.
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
        still_failing: if has_passed && !run.hook_passed_tests { wider_failure(&steps[..place], run) } else { None },
        at: steps[place].at,
        edited_since,
    })
}

/// The last run that failed after the last edit, if it ran all that `passed` did and more.
fn wider_failure<'s>(before: &[&'s Step], passed: &Run) -> Option<&'s str> {
    // A stash or a checkout changes the code too.
    let changes_code = |step: &Step| {
        step.touch().is_some_and(|touch| is_source(&touch.path))
            || step.run().is_some_and(|run| run.changes_git && run.stage != Some(Stage::Commit))
    };
    let mut on_the_same_code = before.iter().rev().take_while(|step| !changes_code(step)).filter_map(|step| step.run());
    let covers = |first: &Run, second: &Run| first.key.clears(&second.key, Some(shell::Stage::Test));
    let wider =
        on_the_same_code.find(|run| run.stage == Some(Stage::Test) && covers(run, passed) && !covers(passed, run))?;
    (matches!(wider.verdict, Verdict::Failed(_)) && !stage::is_slip(wider)).then_some(&wider.command)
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
