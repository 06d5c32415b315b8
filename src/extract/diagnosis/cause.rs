//! Finds the lines of an output that name why it failed.

use std::sync::LazyLock;

use super::output::Output;
use super::pattern::{self, Anchored};
use super::rules::{GROUPS, Kind, NEVER_A_CAUSE, Reach, Rule};

/// How far below its first line a cause's first detail may stand, and how far each further one below that.
const FIRST_DETAIL_LINES: usize = 80;
const NEXT_DETAIL_LINES: usize = 4;
/// Bounds the search for details when thousands of lines match one rule.
const MAX_TRIES_PER_RULE: usize = 20;

/// Words that make a line in an unknown format worth reporting, the more telling ones first.
const CUES: &[&[&str]] = &[
    &["error", "fatal", "exception", "panic", "错误"],
    &[
        "cannot",
        "can't",
        "could not",
        "couldn't",
        "unable to",
        "not found",
        "no such",
        "denied",
        "refused",
        "invalid",
        "unknown",
        "unexpected",
        "unrecognized",
        "missing",
        "not set",
        "required",
        "timed out",
        "does not",
        "nothing to",
    ],
    &["fail", "abort", "killed", "失败"],
];

/// Lines that hold a cue, or end an output, without saying anything about the cause.
const UNTELLING: &str = "at * || * 0 errors* || * 0 failed* || 0 errors* || ✓* || ✔* || PASS* || ok * || *... ok || > * || \
    ? * || Compiling * || npm notice* || npm warn* || *A complete log of this run* || Node.js v* || ?sage: * || \
    Try '* || For more information* || hint: *";

pub(super) struct Cause<'a> {
    /// `None` when no rule knows the format.
    pub kind: Option<Kind>,
    pub tool: &'static str,
    /// The line at which the report begins.
    pub start: usize,
    /// The lines that say what went wrong.
    pub lines: Vec<usize>,
    /// The words that set this error apart from others.
    pub identity: Vec<&'a str>,
}

impl<'a> Cause<'a> {
    pub fn whole_line(output: &'a Output, index: usize) -> Cause<'a> {
        Cause { kind: None, tool: "", start: index, lines: vec![index], identity: vec![output.line(index)] }
    }
}

/// The cause according to the first rule that matches on a line for which `admits(kind, line)` holds.
pub(super) fn by_rule(output: &Output, admits: impl Fn(Kind, usize) -> bool) -> Option<Cause<'_>> {
    static RULES: LazyLock<Vec<(Kind, &Rule, Vec<Anchored>)>> = LazyLock::new(|| {
        let anchored = |kind, rule: &'static Rule| (kind, rule, Anchored::all(rule.line));
        GROUPS.iter().flat_map(|&(kind, rules)| rules.iter().map(move |rule| anchored(kind, rule))).collect()
    });
    RULES.iter().filter(|(kind, ..)| admits(*kind, usize::MAX)).find_map(|(kind, rule, patterns)| {
        let mut hits = output.find(patterns);
        if rule.takes_last {
            hits.reverse();
        }
        // A race report calls itself a warning.
        let is_cause = |index| rule.tool == "sanitizer" || !pattern::matches(NEVER_A_CAUSE, output.line(index));
        let hits = hits.into_iter().filter(|&(index, _)| admits(*kind, index) && is_cause(index));
        hits.take(MAX_TRIES_PER_RULE).find_map(|(start, identity)| {
            let lines = if identity.is_empty() { Vec::new() } else { vec![start] };
            with_details(output, rule, Cause { kind: Some(*kind), tool: rule.tool, start, lines, identity })
        })
    })
}

fn with_details<'a>(output: &'a Output, rule: &Rule, mut cause: Cause<'a>) -> Option<Cause<'a>> {
    let mut previous = None;
    for patterns in rule.details {
        let matching = |index| Some((index, pattern::captures(patterns, output.line(index))?));
        let below = |line: usize, count| (line + 1..output.len()).take(count);
        let in_reach = |&index: &usize| rule.reach != Reach::Paragraph || !output.line(index).trim().is_empty();
        let found = match (previous, rule.reach) {
            (Some(line), _) => below(line, NEXT_DETAIL_LINES).take_while(in_reach).find_map(matching),
            (None, Reach::Around) => {
                let is_same_test = |&index: &usize| !output.line(index).starts_with("=== ");
                let right_below = below(cause.start, NEXT_DETAIL_LINES).take_while(is_same_test);
                right_below.chain(first_mention(output, &cause)..cause.start).find_map(matching)
            }
            (None, _) => below(cause.start, FIRST_DETAIL_LINES).take_while(in_reach).find_map(matching),
        };
        match found {
            Some((index, captures)) => {
                cause.lines.extend((!captures.is_empty()).then_some(index));
                cause.identity.extend(captures);
                previous = Some(index);
            }
            None if previous.is_some() => {}
            None if rule.needs_detail => return None,
            None => break,
        }
    }
    (!cause.lines.is_empty()).then_some(cause)
}

fn first_mention(output: &Output, cause: &Cause) -> usize {
    let mentions = |&index: &usize| cause.identity.first().is_some_and(|name| output.line(index).contains(name));
    (0..cause.start).find(mentions).unwrap_or(0)
}

fn telling_lines(output: &Output) -> impl DoubleEndedIterator<Item = usize> {
    (0..output.len()).filter(|&index| is_telling(output.line(index)))
}

fn is_telling(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && !pattern::matches(UNTELLING, line) && !pattern::matches(NEVER_A_CAUSE, line)
}

/// For a known failure in an unknown format: the first line with the most telling kind of word.
pub(super) fn by_cue(output: &Output) -> Option<Cause<'_>> {
    let strength = |index: usize| {
        let line = output.line(index).to_ascii_lowercase();
        let strength = CUES.iter().position(|cues| cues.iter().any(|cue| line.contains(cue)))?;
        is_telling(output.line(index)).then_some((strength, index))
    };
    let (_, index) = (0..output.len()).filter_map(strength).min()?;
    Some(continued(output, index))
}

pub(super) fn first_line(output: &Output) -> Option<Cause<'_>> {
    let is_written = |&index: &usize| !output.line(index).trim().is_empty();
    (0..output.len()).find(is_written).map(|index| Cause::whole_line(output, index))
}

pub(super) fn last_line(output: &Output) -> Option<Cause<'_>> {
    telling_lines(output).next_back().map(|index| Cause::whole_line(output, index))
}

/// A line that ends with a colon has its point on the next one.
fn continued(output: &Output, index: usize) -> Cause<'_> {
    let mut cause = Cause::whole_line(output, index);
    if output.line(index).trim_end().ends_with(':')
        && let Some(next) = (index + 1..output.len()).take(2).find(|&next| is_telling(output.line(next)))
    {
        cause.lines.push(next);
        cause.identity.push(output.line(next));
    }
    cause
}

pub(super) fn line_above<'a>(output: &'a Output, cause: &Cause) -> Option<Cause<'a>> {
    (0..cause.start).rfind(|&index| is_telling(output.line(index))).map(|index| Cause::whole_line(output, index))
}
