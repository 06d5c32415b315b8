//! Reads a tool's result out of the text that the model was shown, in each of its generations.

use std::borrow::Cow;

use crate::Outcome;
use crate::kit::json::{self, record};
use crate::text::number_after;

/// Openings of the lines that stand before `Output:`.
const HEADERS: &[&str] = &["Exit code:", "Wall time", "Chunk ID:", "Command:", "Process "];
/// Openings of results that are Codex's own complaint and no program's output.
const COMPLAINTS: &[&str] = &[
    "apply_patch verification failed",
    "error: Failed to",
    "exec_command failed",
    "write_stdin failed",
    "execution error",
    "failed to parse function arguments",
    "unsupported call",
    "unsupported custom tool call",
    "tool call error",
    "tool call failed",
    "failed in sandbox",
    "invalid patch",
    "Invalid patch",
    "unable to locate image",
];
const TIMEOUT_CODE: i32 = 124;

record!(Structured { output, exit_code, session_id, wall_time_seconds, metadata: Metadata<'a> });
record!(Metadata { exit_code });

pub struct Reported<'t> {
    /// `Unknown` when the text does not say.
    pub outcome: Outcome,
    /// The id of a process that is still running.
    pub process: Option<u64>,
    pub text: Cow<'t, str>,
}

impl<'t> Reported<'t> {
    pub fn parse(text: &'t str) -> Self {
        Self::structured(text).or_else(|| Self::headed(text)).unwrap_or_else(|| Self::bare(text))
    }

    /// JSON, as the `shell` tool returns it and as a script prints a whole result.
    pub fn structured(text: &'t str) -> Option<Self> {
        let result: Structured = json::object(text)?;
        let code = result.exit_code.number().or(result.metadata.exit_code.number());
        if code.is_none() && !result.wall_time_seconds.is_present() {
            return None;
        }
        let output = result.output.string()?;
        Some(Self::ended(code, result.session_id.number(), output))
    }

    fn headed(text: &'t str) -> Option<Self> {
        HEADERS.iter().find(|start| text.starts_with(**start))?;
        let (header, output) = text.split_once("\nOutput:")?;
        // The command is quoted in the header too, so only whole lines count.
        let number = |label: &str| {
            header.lines().rev().find(|line| line.starts_with(label)).and_then(|line| number_after::<i64>(line, label))
        };
        let code = number("Process exited with code ").or(number("Exit code: ")).and_then(|code| code.try_into().ok());
        let process = number("Process running with session ID ").and_then(|id| id.try_into().ok());
        Some(Self::ended(code, process, Cow::Borrowed(output.strip_prefix('\n').unwrap_or(output))))
    }

    pub fn bare(text: &'t str) -> Self {
        let first_line = text.lines().next().unwrap_or("");
        let outcome = if first_line.contains("rejected by user")
            || first_line.contains("Rejected(")
            || first_line.starts_with("patch rejected")
        {
            Outcome::Refused
        } else if first_line.starts_with("aborted by user") || text == "aborted" {
            Outcome::Stopped
        } else if COMPLAINTS.iter().any(|complaint| text.starts_with(complaint)) {
            Outcome::Failed
        } else {
            Outcome::Unknown
        };
        Self { outcome, process: None, text: Cow::Borrowed(text) }
    }

    fn ended(code: Option<i32>, process: Option<u64>, text: Cow<'t, str>) -> Self {
        let outcome = code.map_or(Outcome::Unknown, |code| exit(code, &text));
        Self { outcome, process: if code.is_none() { process } else { None }, text }
    }
}

/// What an exit code means. A process that Codex killed has none of its own.
pub fn exit(code: i32, output: &str) -> Outcome {
    match code {
        TIMEOUT_CODE if output.trim_start_matches('"').starts_with("command timed out") => Outcome::TimedOut,
        ..0 => Outcome::Stopped,
        _ => Outcome::Exited(code),
    }
}
