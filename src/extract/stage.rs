//! The stages that work goes through, and which of them still fail.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::steps::{Run, Step, Verdict};
use crate::shell::{Category, Script};

/// A failure that says one of these is a slip in the command, or the machine's refusal: the work is not at fault.
const SLIPS: &[&str] = &[
    "= not found",
    "build constraints exclude all",
    "command not found",
    "did not match any file",
    "directory not found",
    "does not exist or no longer",
    "illegal option",
    "invalid option",
    "missing script",
    "no changes added to commit",
    "no matches found",
    "no rule to make target",
    "no such file or directory",
    "no task ",
    "no test files",
    "no tests found",
    "not expected in this context",
    "nothing added to commit",
    "nothing to commit",
    "operation not permitted",
    "sandbox",
    "script not found",
    "the command timed out",
    "unexpected argument",
    "unknown command",
    "unknown flag",
    "unknown option",
    "unrecognized ",
    "usage:",
];
/// What git prints when it got as far as the remote.
const REMOTE_WORDS: &[&str] = &["failed to push", "remote repository", "unable to access", "remote:", "cannot pull"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// With lints and type checks.
    Build,
    Test,
    Commit,
    Push,
}

impl Stage {
    /// The furthest stage that a command line reached.
    pub fn of(script: &Script, output: &str, verdict: &Verdict) -> Option<Self> {
        let got_to_push =
            || !matches!(verdict, Verdict::Failed(_)) || REMOTE_WORDS.iter().any(|word| output.contains(word));
        match script.category() {
            _ if script.pushes() && (!script.runs_git_commit() || got_to_push()) => Some(Self::Push),
            Category::Test
                if matches!(verdict, Verdict::Failed(_))
                    && script.checks_after_its_tests()
                    && shows_no_failed_tests(output) =>
            {
                Some(Self::Build)
            }
            Category::Test => Some(Self::Test),
            _ if script.runs_git_commit() => Some(Self::Commit),
            Category::Build => Some(Self::Build),
            _ => None,
        }
    }
}

/// The last failure of each stage, where nothing in the steps or in git shows that the work moved on. Oldest first.
///
/// `requests` are when the person spoke, and `last_commit` is the latest commit that git has of this work.
pub fn still_failing<'s>(steps: &[&'s Step], requests: &[Timestamp], last_commit: Option<Timestamp>) -> Vec<&'s Step> {
    let mut failing: Vec<(&Step, Stage)> = Vec::new();
    let mut is_stashed = false;
    for &step in steps {
        if step.touch().is_some() {
            // The person saw the failure, and had the code changed since.
            let is_outdated = |failed: &Step| requests.iter().any(|at| (failed.at..=step.at).contains(at));
            failing.retain(|(failed, stage)| *stage == Stage::Push || !is_outdated(failed));
        }
        let Some(run) = step.run() else { continue };
        let stashes = run.command.contains("git stash") && !run.command.contains("git stash list");
        // A run between `git stash` and `git stash pop` tries the code without the work.
        let is_on_purpose = is_stashed || stashes;
        if stashes {
            is_stashed = !run.command.contains("stash pop") && !run.command.contains("stash apply");
        }
        if !run.commits.is_empty() {
            failing.retain(|(_, stage)| *stage == Stage::Push);
        }
        let Some(stage) = run.stage else { continue };
        if is_slip(run) || (is_on_purpose && matches!(stage, Stage::Build | Stage::Test)) {
            continue;
        }
        // Tests that ran were built first.
        failing.retain(|(_, failed)| *failed != stage && (*failed, stage) != (Stage::Build, Stage::Test));
        if matches!(run.verdict, Verdict::Failed(_)) {
            failing.push((step, stage));
        }
    }
    failing.retain(|(step, stage)| *stage == Stage::Push || last_commit.is_none_or(|commit| commit < step.at));
    failing.into_iter().map(|(step, _)| step).collect()
}

pub fn is_slip(run: &Run) -> bool {
    let Verdict::Failed(diagnosis) = &run.verdict else { return false };
    let message = diagnosis.message.to_lowercase();
    SLIPS.iter().any(|slip| message.contains(slip))
}

/// Whether the output of a commit holds a runner's word that tests passed, as when a hook ran them.
pub fn shows_passing_tests(output: &str) -> bool {
    static PASSED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ =]*(?:Tests:? +)?[1-9][0-9]* pass(?:ed|ing)?(?: |,|$)|^test result: ok\. [1-9]|^ok  +\t")
            .expect("it is a constant")
    });
    PASSED.is_match(output)
}

/// A runner's count of failures is there and is nought, and it counts no errors beside them.
fn shows_no_failed_tests(output: &str) -> bool {
    static FAILURES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(?:^|[ ;,])([0-9]+) fail(?:ed|ures)?\b").expect("it is a constant"));
    static ERRORS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(?:^ *|, )[1-9][0-9]* errors?\b").expect("it is a constant"));
    let mut counts = FAILURES.captures_iter(output).peekable();
    counts.peek().is_some() && counts.all(|count| &count[1] == "0") && !ERRORS.is_match(output)
}

/// Whether a runner found nothing to run, which is no pass.
pub fn ran_no_tests(output: &str) -> bool {
    let is_empty = |line: &str| line.contains("[no tests to run]") || line.starts_with("test result: ok. 0 passed");
    let mut results =
        output.lines().filter(|line| line.starts_with("ok ") || line.starts_with("test result: ")).peekable();
    results.peek().is_some() && results.all(is_empty)
}
