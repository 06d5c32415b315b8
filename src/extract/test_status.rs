//! The last test run, and what was edited after it.

use jiff::Timestamp;

use super::steps::{Step, Verdict};
use crate::shell::Category;

pub struct TestStatus<'s> {
    pub command: &'s str,
    pub has_passed: bool,
    pub at: Timestamp,
    /// Each file once.
    pub edited_since: Vec<&'s str>,
}

/// A run whose result is unknown is no evidence either way.
pub fn test_status<'s>(steps: &[&'s Step]) -> Option<TestStatus<'s>> {
    let is_test = |step: &&Step| {
        step.run().is_some_and(|run| run.category == Category::Test && !matches!(run.verdict, Verdict::Unknown))
    };
    let place = steps.iter().rposition(is_test)?;
    let run = steps[place].run()?;
    let mut edited_since: Vec<&str> =
        steps[place..].iter().filter_map(|step| step.touch()).map(|touch| touch.path.as_str()).collect();
    edited_since.sort_unstable();
    edited_since.dedup();
    Some(TestStatus {
        command: &run.command,
        has_passed: matches!(run.verdict, Verdict::Passed),
        at: steps[place].at,
        edited_since,
    })
}
