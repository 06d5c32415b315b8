//! Decides whether a command failed, finds the line that says why, and gives the error an identity.

mod cause;
mod fingerprint;
mod output;
mod pasted;
mod pattern;
mod report;
mod rules;
mod subject;
mod summary;
#[cfg(test)]
mod tests;
mod wording;

use cause::Cause;
use output::Output;
pub use pasted::as_printed;
use rules::Kind;
pub use subject::Subject;

use crate::shell::{Category, Script, Stage};

#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// The line that names the cause, with the few that complete it.
    pub message: String,
    /// The lines that the message was joined from.
    pub parts: Vec<String>,
    /// The telling part of the output.
    pub context: String,
    /// Twelve hex digits, the same for the same error in another file, folder or run.
    pub fingerprint: String,
    pub related_file: Option<String>,
    /// A plain word that every output with this fingerprint contains, for searching raw bytes.
    pub literal: Option<String>,
    pub clarity: Clarity,
    pub subject: Subject,
    /// The part of the command line that failed, where the wording tells.
    pub stage: Option<Stage>,
    /// The name of the test that failed.
    pub test: Option<String>,
}

/// How surely the message is the cause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clarity {
    Named,
    /// It may be only the last thing that was printed, or something that a passing test logged.
    Guessed,
    /// The output says no more than that the run failed. Two such errors are not known to be the same.
    Vague,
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
const MAX_COMPLAINT_LINES: usize = 20;

/// `None` when the command did not fail.
pub fn diagnose_command(script: &Script, output: &str, exit: Exit) -> Option<Diagnosis> {
    // A wrapper around git may exit 0 although a hook refused the commit.
    let is_refused = || script.runs_git_commit() && output.lines().next_back().is_some_and(summary::says_failed);
    let code = match exit {
        Exit::Code(0) if !script.hides_status() && !is_refused() => return None,
        Exit::Code(0) | Exit::Unknown => return judge_by_output(script, output),
        Exit::Code(code) => Some(code),
        Exit::Failed => None,
    };
    let may_be_fine = match code {
        Some(code) => CUT_SHORT.contains(&code) || script.may_answer_with(code, output),
        None => output.trim().is_empty() && script.may_answer_with(1, output),
    };
    let complains = || output.lines().take(1).chain(output.lines().next_back()).any(|line| is_complaint(script, line));
    // A search that finds nothing prints nothing, so these words come from the shell or from earlier in the pipe.
    let was_never_searched = || {
        output.lines().next_back().is_some_and(|line| pattern::matches(rules::SHELL_REFUSAL, line))
            || (script.ends_in_one_search() && output.lines().next().is_some_and(wording::outranks_verdict))
    };
    if may_be_fine && !(script.only_looks() && complains()) && !(code == Some(1) && was_never_searched()) {
        return judge_by_output(script, output);
    }
    Some(explain_failure(script, output, code))
}

/// Describes a known failure that is no command. `origin` is `edit`, `api` or the name of a tool.
pub fn diagnose_text(origin: &str, text: &str) -> Diagnosis {
    let unwrapped = text.trim().trim_start_matches("<tool_use_error>").trim_end_matches("</tool_use_error>");
    let output = Output::new(unwrapped);
    // These begin with their cause, and may go on to quote code that looks like another.
    let cause = if matches!(origin, "edit" | "api") {
        cause::first_line(&output)
    } else {
        cause::by_rule(&output).or_else(|| cause::by_cue(&output)).or_else(|| cause::first_line(&output))
    };
    match cause {
        Some(cause) if origin.is_empty() && is_vague(&output, &cause) => report::vague(&output, &cause, "The command"),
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
    let has_passed = match script.category() {
        Category::Git => summary::git_is_done(&output),
        _ => summary::success(&output).is_some_and(speaks_for_run),
    };
    has_passed && evident_cause(script, &output).is_none()
}

fn judge_by_output(script: &Script, raw: &str) -> Option<Diagnosis> {
    if !shows_stored_text(script) {
        let output = Output::new(raw);
        return evident_cause(script, &output).map(|cause| describe(script, &output, &cause, raw));
    }
    // Between the parts that `;` and `echo` join, one may never have started, or git may have given up.
    let is_missing = |line: &&str| line.contains("command not found") && is_complaint(script, line);
    let is_fatal =
        |line: &&str| line.starts_with("fatal: ") && script.runs_program("git") && raw.len() <= MAX_COMPLAINT_BYTES;
    if !script.has_fallback()
        && let Some(line) =
            raw.lines().take(MAX_COMPLAINT_LINES).find(is_missing).or(raw.lines().next_back().filter(is_fatal))
    {
        return Some(explain_failure(script, line, None));
    }
    // `ls x || echo none` expects that there may be no `x`.
    if raw.len() > MAX_COMPLAINT_BYTES || script.runs_program("echo") || script.runs_program("true") {
        return None;
    }
    if !is_complaint(script, raw.lines().next()?) {
        return None;
    }
    Some(explain_failure(script, raw, None))
}

/// Whether an error in the output would be quoted from a file or a log, and not this command's own.
fn shows_stored_text(script: &Script) -> bool {
    script.only_looks() || (script.quotes_text() && matches!(script.category(), Category::Other | Category::Debug))
}

/// Whether the line is one of the command's own programs saying that it could not do its job, or being missed.
fn is_complaint(script: &Script, line: &str) -> bool {
    if line.contains("not found")
        && let Some(program) = pattern::captures(rules::MISSING_PROGRAM, line)
    {
        return script.starts(&program.concat());
    }
    line.split_once(": ").is_some_and(|(speaker, rest)| match speaker {
        "fatal" => script.runs_program("git"),
        "parse error" => script.runs_program("jq"),
        _ if speaker.starts_with("Expecting ") || speaker == "Extra data" => script.runs_program("json.tool"),
        "which" => false,
        _ if rest.starts_with("parser error") => script.runs_program("xmllint"),
        _ if speaker.strip_suffix(" error").is_some_and(|program| script.runs_program(program)) => true,
        _ => script.runs_program(speaker) && !rest.starts_with("warning") && !rest.ends_with("binary file matches"),
    })
}

/// A complaint that is neither a count of the errors above it nor a warning about a file.
fn names_own_fault(script: &Script, line: &str) -> bool {
    is_complaint(script, line) && !wording::is_verdict(line) && !line.contains(": warning: ")
}

/// The cause of a failure that the output itself proves.
fn evident_cause<'a>(script: &Script, output: &'a Output) -> Option<Cause<'a>> {
    let category = script.category();
    let quotes_text = script.quotes_text();
    // A response, a diff or a commit message can hold any compiler's or runner's words.
    let shows_foreign_text = category == Category::Network || (category == Category::Git && quotes_text);
    if let Some(summary) = summary::failure(output).filter(|_| !shows_foreign_text) {
        let by_rule = cause::by_rule(output).map(|cause| better_than_trailer(output, cause));
        return by_rule.or_else(|| telling_words(output)).or_else(|| Some(Cause::whole_line(output, summary)));
    }
    let passed_at = summary::success(output);
    let after_pass = passed_at.map_or(0, |line| line + 1);
    // A suite's buffered logging can come out after its summary.
    let trusts_any_words = !quotes_text && passed_at.is_none_or(|line| summary::is_about_the_build(output.line(line)));
    let by_rule = cause::by_rule_from(output, |kind| match kind {
        Kind::Tool | Kind::Trailer => Some(after_pass),
        _ if shows_foreign_text => None,
        // A compiler's error stands even if another step passed later; anything else was logged by a passing run.
        Kind::Build => Some(0),
        Kind::Test | Kind::Crash => Some(after_pass),
        Kind::Generic => trusts_any_words.then_some(after_pass),
    });
    if by_rule.is_some() || !trusts_any_words {
        return by_rule.map(|cause| better_than_trailer(output, cause));
    }
    let complains = |line| names_own_fault(script, line) && wording::cue_rank(line).is_some();
    if let Some(line) = (after_pass..output.len()).find(|&line| complains(output.line(line))) {
        return Some(Cause::whole_line(output, line));
    }
    // Plain sentences also come from a response, a commit message or the command's own `echo`.
    let may_be_quoted = matches!(category, Category::Network | Category::Git) || script.runs_program("echo");
    if may_be_quoted || !cause::is_admitted(output, after_pass) {
        return None;
    }
    cause::by_cue(output)
}

fn explain_failure(script: &Script, raw: &str, code: Option<i32>) -> Diagnosis {
    let output = Output::new(raw);
    // Some programs sign their progress lines too.
    let complaint = || {
        let signed = (0..output.len()).filter(|&line| names_own_fault(script, output.line(line)));
        signed.min_by_key(|&line| wording::cue_rank(output.line(line)).is_none())
    };
    let own_words_from = if shows_stored_text(script) { complaint().unwrap_or(0) } else { 0 };
    let cause = cause::by_rule_from(&output, |_| Some(own_words_from))
        .map(|cause| better_than_trailer(&output, cause))
        .or_else(|| complaint().map(|line| Cause::whole_line(&output, line)))
        .or_else(|| cause::by_cue(&output).filter(|cause| !is_vague(&output, cause)))
        .or_else(|| cause::by_position(&output))
        .or_else(|| cause::by_cue(&output))
        .or_else(|| summary::failure(&output).map(|line| Cause::whole_line(&output, line)));
    if let Some(cause) = cause {
        return describe(script, &output, &cause, raw);
    }
    let status = code.map_or_else(|| "failed".to_owned(), |code| format!("exit code {code}"));
    match cause::last_line(&output).filter(|cause| !is_vague(&output, cause)) {
        Some(cause) => {
            let mut diagnosis = describe(script, &output, &cause, raw);
            diagnosis.message = format!("{status}: {}", diagnosis.message);
            diagnosis.parts = vec![diagnosis.message.clone()];
            diagnosis.clarity = Clarity::Guessed;
            diagnosis
        }
        None => report::silent(status, &script.task().unwrap_or_default()),
    }
}

/// A trailer comes with the words of the program that failed, even if no rule knows them.
fn better_than_trailer<'a>(output: &'a Output, cause: Cause<'a>) -> Cause<'a> {
    if cause.kind != Some(Kind::Trailer) || !cause.tool.is_empty() {
        return cause;
    }
    if summary::failure(output).is_some() {
        return telling_words(output).or_else(|| cause::by_position(output)).unwrap_or(cause);
    }
    cause::by_cue(output)
        .filter(|cue| cue.start < cause.start)
        .or_else(|| cause::line_above(output, cause.start))
        .unwrap_or(cause)
}

/// A line that says more than a runner's summary would.
fn telling_words(output: &Output) -> Option<Cause<'_>> {
    cause::by_cue(output).filter(|cue| wording::outranks_verdict(output.line(cue.start)) && !is_vague(output, cue))
}

/// Whether the cause says only that the run failed, or how often.
fn is_vague(output: &Output, cause: &Cause) -> bool {
    let line = output.line(cause.start);
    match cause.kind {
        Some(Kind::Trailer) => cause.tool.is_empty(),
        Some(_) => false,
        None => summary::says_failed(line) || wording::is_count(line),
    }
}

fn describe(script: &Script, output: &Output, cause: &Cause, raw: &str) -> Diagnosis {
    if is_vague(output, cause) {
        return report::vague(output, cause, script.task().as_deref().unwrap_or("The command"));
    }
    // A line that begins with its program's name needs no other to go with it.
    let is_signed = cause.kind.is_none() && is_complaint(script, output.line(cause.start));
    let mut diagnosis = report::describe(output, cause, script.main_tool().filter(|_| !is_signed).unwrap_or(""), raw);
    // When a runner counts failed tests and we see none of them, what we do see may be any test's logging.
    let may_be_logged = || {
        matches!(cause.kind, None | Some(Kind::Generic))
            && script.category() == Category::Test
            && summary::failure(output).is_some()
    };
    let says_only_failed = cause.kind.is_none() && !is_signed && !wording::outranks_verdict(output.line(cause.start));
    if diagnosis.subject == Subject::Other && (says_only_failed || may_be_logged()) {
        diagnosis.clarity = Clarity::Guessed;
    }
    diagnosis
}
