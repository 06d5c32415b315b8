//! Decides whether a command failed, finds the line that says why, and gives the error an identity.

mod cause;
mod fingerprint;
mod output;
mod pattern;
mod report;
mod rules;
mod summary;
#[cfg(test)]
mod tests;

use cause::Cause;
use output::Output;
use rules::Kind;

use crate::shell::{Category, Script};

#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// The line that names the cause, with the few that complete it.
    pub message: String,
    /// The telling part of the output.
    pub context: String,
    /// Twelve hex digits, the same for the same error in another file, folder or run.
    pub fingerprint: String,
    pub related_file: Option<String>,
    /// A plain word that every output with this fingerprint contains, for searching raw bytes.
    pub literal: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Exit {
    Code(i32),
    /// Flagged as failed, with no code.
    Failed,
    /// Only the output can tell.
    Unknown,
}

/// The person pressed Ctrl-C, or `head` closed the pipe.
const CUT_SHORT: [i32; 2] = [130, 141];

/// A program that fails outright prints no more than this; a longer output is what it was asked to show.
const MAX_COMPLAINT_BYTES: usize = 1024;

/// `None` when the command did not fail.
pub fn diagnose_command(script: &Script, output: &str, exit: Exit) -> Option<Diagnosis> {
    let code = match exit {
        Exit::Code(0) if !script.hides_status() => return None,
        Exit::Code(0) | Exit::Unknown => return judge_by_output(script, output),
        Exit::Code(code) => Some(code),
        Exit::Failed => None,
    };
    let is_answer = match code {
        Some(code) => CUT_SHORT.contains(&code) || script.may_answer_with(code),
        None => output.trim().is_empty() && script.may_answer_with(1),
    };
    if is_answer { judge_by_output(script, output) } else { Some(explain_failure(script, output, code)) }
}

/// Describes a known failure that is no command. `origin` is `edit`, `api` or the name of a tool.
pub fn diagnose_text(origin: &str, text: &str) -> Diagnosis {
    let unwrapped = text.trim().trim_start_matches("<tool_use_error>").trim_end_matches("</tool_use_error>");
    let output = Output::new(unwrapped);
    // These begin with their cause, and may go on to quote code that looks like another.
    let cause = if matches!(origin, "edit" | "api") {
        cause::first_line(&output)
    } else {
        cause::by_rule(&output, |_, _| true).or_else(|| cause::by_cue(&output)).or_else(|| cause::first_line(&output))
    };
    match cause {
        Some(cause) => report::describe(&output, &cause, origin, text),
        None => report::silent("failed without a message".to_owned(), origin),
    }
}

/// Whether the runner's own summary says that the run passed.
pub fn shows_success(script: &Script, output: &str) -> bool {
    if script.only_looks() {
        return false;
    }
    let output = Output::new(output);
    let speaks_for_run = |line| script.category() == Category::Build || !summary::is_about_the_build(output.line(line));
    summary::success(&output).is_some_and(speaks_for_run) && evident_cause(script, &output).is_none()
}

fn judge_by_output(script: &Script, raw: &str) -> Option<Diagnosis> {
    if !shows_stored_text(script) {
        let output = Output::new(raw);
        return evident_cause(script, &output).map(|cause| describe(script, &output, &cause, raw));
    }
    // `ls x || echo none` expects that there may be no `x`.
    if raw.len() > MAX_COMPLAINT_BYTES || script.runs_program("echo") || script.runs_program("true") {
        return None;
    }
    is_complaint(script, raw.lines().next()?).then(|| explain_failure(script, raw, None))
}

/// Whether an error in the output would be quoted from a file or a log, and not this command's own.
fn shows_stored_text(script: &Script) -> bool {
    script.only_looks() || (script.quotes_text() && matches!(script.category(), Category::Other | Category::Debug))
}

/// Whether the line is one of the command's own programs saying that it could not do its job.
fn is_complaint(script: &Script, line: &str) -> bool {
    line.split_once(": ").is_some_and(|(speaker, rest)| match speaker {
        "fatal" => script.runs_program("git"),
        "which" => false,
        _ => script.runs_program(speaker) && !rest.starts_with("warning") && !rest.ends_with("binary file matches"),
    })
}

/// The cause of a failure that the output itself proves.
fn evident_cause<'a>(script: &Script, output: &'a Output) -> Option<Cause<'a>> {
    if let Some(summary) = summary::failure(output) {
        return cause::by_rule(output, |_, _| true).or_else(|| Some(Cause::whole_line(output, summary)));
    }
    let passed_at = summary::success(output);
    let quotes_text = script.quotes_text();
    let shows_a_response = script.category() == Category::Network;
    let cause = cause::by_rule(output, |kind, line| match kind {
        Kind::Tool | Kind::Trailer => passed_at.is_none_or(|passed| line > passed),
        _ if shows_a_response => false,
        Kind::Generic if quotes_text => false,
        // A compiler's error stands even if another step passed later; anything else was logged by a passing run.
        Kind::Build => true,
        Kind::Test | Kind::Crash | Kind::Generic => passed_at.is_none_or(|passed| line > passed),
    })?;
    Some(better_than_trailer(output, cause))
}

fn explain_failure(script: &Script, raw: &str, code: Option<i32>) -> Diagnosis {
    let output = Output::new(raw);
    let complaint = || (0..output.len()).find(|&line| is_complaint(script, output.line(line)));
    let own_words_from = if shows_stored_text(script) { complaint().unwrap_or(0) } else { 0 };
    let cause = cause::by_rule(&output, |_, line| line >= own_words_from)
        .map(|cause| better_than_trailer(&output, cause))
        .or_else(|| complaint().map(|line| Cause::whole_line(&output, line)))
        .or_else(|| cause::by_cue(&output));
    if let Some(cause) = cause {
        return describe(script, &output, &cause, raw);
    }
    let status = code.map_or_else(|| "failed".to_owned(), |code| format!("exit code {code}"));
    match cause::last_line(&output) {
        Some(cause) => {
            let diagnosis = describe(script, &output, &cause, raw);
            Diagnosis { message: format!("{status}: {}", diagnosis.message), ..diagnosis }
        }
        None => report::silent(status, script.main_program().unwrap_or("")),
    }
}

/// `make: *** Error 1` follows the words of the program that failed, even if no rule knows them.
fn better_than_trailer<'a>(output: &'a Output, cause: Cause<'a>) -> Cause<'a> {
    if cause.kind != Some(Kind::Trailer) || !cause.tool.is_empty() {
        return cause;
    }
    cause::by_cue(output)
        .filter(|cue| cue.start < cause.start)
        .or_else(|| cause::line_above(output, &cause))
        .unwrap_or(cause)
}

fn describe(script: &Script, output: &Output, cause: &Cause, raw: &str) -> Diagnosis {
    report::describe(output, cause, script.main_tool().unwrap_or(""), raw)
}
