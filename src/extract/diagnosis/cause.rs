//! Finds the lines of an output that name why it failed.

use std::sync::LazyLock;

use super::output::Output;
use super::pattern::{self, Anchored};
use super::rules::{GROUPS, Kind, NEVER_A_CAUSE, Reach, Rule};
use super::wording::{self, is_telling};

/// How far below its first line a cause's first detail may stand, and how far each further one below that.
const FIRST_DETAIL_LINES: usize = 80;
const NEXT_DETAIL_LINES: usize = 4;
/// Bounds the search for details when thousands of lines match one rule.
const MAX_TRIES_PER_RULE: usize = 20;
/// Further from both ends, a complaint is one that the program went on after.
const EDGE_LINES: usize = 3;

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

pub(super) fn by_rule(output: &Output) -> Option<Cause<'_>> {
    by_rule_from(output, |_| Some(0))
}

/// Tries each kind of rule from the line that `first_line` gives for it, or not at all.
pub(super) fn by_rule_from(output: &Output, first_line: impl Fn(Kind) -> Option<usize>) -> Option<Cause<'_>> {
    static RULES: LazyLock<Vec<(Kind, &Rule, Vec<Anchored>)>> = LazyLock::new(|| {
        let anchored = |kind, rule: &'static Rule| (kind, rule, Anchored::all(rule.line));
        GROUPS.iter().flat_map(|&(kind, rules)| rules.iter().map(move |rule| anchored(kind, rule))).collect()
    });
    RULES.iter().find_map(|(kind, rule, patterns)| {
        let first_line = first_line(*kind)?;
        let mut hits = output.find(patterns);
        if rule.takes_last {
            hits.reverse();
        }
        let is_cause = |index| rule.takes_warnings || !pattern::matches(NEVER_A_CAUSE, output.line(index));
        let hits = hits.into_iter().filter(|&(index, _)| index >= first_line && is_cause(index));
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
            (None, Reach::Above) => (0..cause.start).rev().take(FIRST_DETAIL_LINES).find_map(matching),
            (None, Reach::TestLog) => complaint_in_log(output, &cause, patterns),
            (None, _) => below(cause.start, FIRST_DETAIL_LINES).take_while(in_reach).find_map(matching),
        };
        match found {
            Some((index, captures)) => {
                if !captures.is_empty() {
                    cause.lines.push(index);
                }
                cause.identity.extend(captures);
                previous = Some(index);
            }
            None if previous.is_some() => {}
            None if rule.needs_detail => return None,
            None => break,
        }
    }
    if previous.is_none() && matches!(cause.kind, Some(Kind::Crash | Kind::Generic)) {
        return Some(continued(output, cause));
    }
    if cause.lines.is_empty() { None } else { Some(cause) }
}

/// A test's log stands indented below its verdict, or else between its start and its verdict.
fn complaint_in_log<'a>(output: &'a Output, cause: &Cause, patterns: &str) -> Option<(usize, Vec<&'a str>)> {
    let is_logged =
        |&index: &usize| output.line(index).starts_with([' ', '\t']) || output.line(index).starts_with("panic: ");
    let below = (cause.start + 1..output.len()).take_while(is_logged);
    let matching = |index| Some((index, pattern::captures(patterns, output.line(index))?));
    let mut log: Vec<(usize, Vec<&str>)> = below.filter_map(matching).collect();
    if log.is_empty() {
        log = (first_mention(output, cause)..cause.start).filter_map(matching).collect();
    }
    // Helpers in other files log what the test's commands print, errors included.
    let is_helpers =
        |index| pattern::matches("%.go:#: *", output.line(index)) && !output.line(index).contains("_test.go:");
    let is_own = |(index, _): &(usize, Vec<&str>)| !is_helpers(*index);
    let complains = |entry: &(usize, Vec<&str>)| wording::is_test_complaint(output.line(entry.0));
    let chosen = log.iter().position(|entry| is_own(entry) && complains(entry));
    let chosen = chosen.or_else(|| log.iter().rposition(is_own)).or(log.len().checked_sub(1))?;
    Some(log.swap_remove(chosen))
}

fn first_mention(output: &Output, cause: &Cause) -> usize {
    let mentions = |&index: &usize| cause.identity.first().is_some_and(|name| output.line(index).contains(name));
    (0..cause.start).find(mentions).unwrap_or(0)
}

/// For a known failure in an unknown format: the first line with the most telling kind of word.
pub(super) fn by_cue(output: &Output) -> Option<Cause<'_>> {
    let mut ranked = (0..output.len()).filter_map(|index| Some((wording::rank(output.line(index))?, index)));
    let mut best = ranked.next()?;
    while best.0 > 0
        && let Some(next) = ranked.next()
    {
        best = best.min(next);
    }
    let (_, index) = best;
    Some(continued(output, Cause::whole_line(output, index)))
}

/// A linter can fail a run for what it calls a warning.
pub(super) fn by_position(output: &Output) -> Option<Cause<'_>> {
    let has_position = |&index: &usize| wording::after_position(output.line(index)).is_some();
    (0..output.len()).find(has_position).map(|index| Cause::whole_line(output, index))
}

/// Whether a program that no rule knows gave up: it says so first or last.
pub(super) fn is_admitted(output: &Output, first_line: usize) -> bool {
    let written = (first_line..output.len()).map(|index| output.line(index)).filter(|line| !line.trim().is_empty());
    written.clone().take(EDGE_LINES).chain(written.rev().take(EDGE_LINES)).any(wording::admits_failure)
}

pub(super) fn first_line(output: &Output) -> Option<Cause<'_>> {
    let is_written = |&index: &usize| !output.line(index).trim().is_empty();
    (0..output.len()).find(is_written).map(|index| Cause::whole_line(output, index))
}

pub(super) fn last_line(output: &Output) -> Option<Cause<'_>> {
    line_above(output, output.len())
}

/// A line that ends with a colon has its point on the next one.
fn continued<'a>(output: &'a Output, mut cause: Cause<'a>) -> Cause<'a> {
    let index = cause.start;
    if output.line(index).trim_end().ends_with(':')
        && let Some(next) = (index + 1..output.len()).take(2).find(|&next| is_telling(output.line(next)))
        // A numbered line is an excerpt of the source.
        && !pattern::matches("# || # * || #: *", output.line(next))
    {
        cause.lines.push(next);
        cause.identity.push(output.line(next));
    }
    cause
}

pub(super) fn line_above(output: &Output, line: usize) -> Option<Cause<'_>> {
    (0..line).rfind(|&index| is_telling(output.line(index))).map(|index| Cause::whole_line(output, index))
}
