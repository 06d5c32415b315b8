//! Words a cause for the reader, and attaches its fingerprint.

use super::cause::Cause;
use super::output::Output;
use super::rules::Kind;
use super::{Clarity, Diagnosis, Subject, fingerprint, pattern, subject};
use crate::shell::Stage;

const MAX_MESSAGE_BYTES: usize = 300;
const MAX_CONTEXT_BYTES: usize = 800;
const LINES_BEFORE_CAUSE: usize = 3;
const LINES_SEARCHED_FOR_FILE: usize = 40;

/// Parts of paths that are not the project's own code.
const FOREIGN_PATHS: &[&str] = &[
    "node_modules",
    "site-packages",
    "/lib/python",
    "/rustc/",
    "/.cargo/",
    "/usr/",
    "/pkg/mod/",
    "/gems/",
    "node:",
    "libsanitizer",
    "<",
];

/// `program` stands in for the tool when the wording does not tell who wrote it.
pub(super) fn describe(output: &Output, cause: &Cause, program: &str, raw_output: &str) -> Diagnosis {
    let mut identity = cause.identity.clone();
    if let (Some(Kind::Test), Some((name, details))) = (cause.kind, identity.split_first_mut()) {
        *name = fingerprint::test_name(name);
        details.iter_mut().for_each(|detail| *detail = fingerprint::assertion(detail));
    }
    let words = fingerprint::stable_words(&identity);
    let parts = parts(output, cause);
    let message = message(&parts, cause);
    let subject = subject::of(output, cause, &message);
    let stage = match subject {
        Subject::Test => Some(Stage::Test),
        Subject::Build => Some(Stage::Build),
        _ if cause.kind == Some(Kind::Test) => Some(Stage::Test),
        _ if matches!(cause.tool, "git" | "ssh") || subject == Subject::Conflict => Some(Stage::Git),
        _ => None,
    };
    Diagnosis {
        message,
        parts,
        context: context(output, cause),
        fingerprint: fingerprint::hash(if cause.tool.is_empty() { program } else { cause.tool }, &words),
        related_file: related_file(output, cause),
        literal: fingerprint::literal(&words, &identity, raw_output),
        clarity: Clarity::Named,
        subject,
        stage,
        test: identity.first().filter(|_| cause.kind == Some(Kind::Test)).map(|name| (*name).to_owned()),
    }
}

/// For a failure that printed nothing of use.
pub(super) fn silent(message: String, program: &str) -> Diagnosis {
    let fingerprint = fingerprint::hash(program, &[&message]);
    Diagnosis {
        parts: vec![message.clone()],
        message,
        context: String::new(),
        fingerprint,
        related_file: None,
        literal: None,
        clarity: Clarity::Vague,
        subject: Subject::Other,
        stage: None,
        test: None,
    }
}

/// For an output that says only that `task` failed. Its counts and timings change from run to run, so they are left out.
pub(super) fn vague(output: &Output, cause: &Cause, task: &str) -> Diagnosis {
    // Go at least names the package.
    let package =
        (0..output.len()).find_map(|index| pattern::captures("$FAIL {%} #.#s || $FAIL {%} [*]", output.line(index)));
    let message = match package {
        Some(package) => format!("{task} failed in {}", package.concat()),
        None => format!("{task} failed"),
    };
    Diagnosis { context: context(output, cause), ..silent(shortened(&message, MAX_MESSAGE_BYTES), "") }
}

fn parts(output: &Output, cause: &Cause) -> Vec<String> {
    let mut lines: Vec<&str> = cause.lines.iter().map(|&index| output.line(index).trim()).collect();
    // A heading such as `____ test_tax ____` reads better as just the name.
    if let (Some(Kind::Test), Some(heading), Some(name)) = (cause.kind, lines.first_mut(), cause.identity.first())
        && heading.starts_with(['_', '-'])
    {
        *heading = name;
    }
    let tidy = |line: &str| {
        let label = pattern::captures("| *^ {*} || E {*} || {(fail) *} [#%s]", line);
        label.map_or_else(|| line.trim_end_matches([':', '─', '━', ' ']).to_owned(), |label| label.concat())
    };
    lines.into_iter().map(tidy).collect()
}

fn message(parts: &[String], cause: &Cause) -> String {
    let message = parts.join(" — ");
    // A long path in front must not push the cause out.
    let cause_at = cause.identity.first().and_then(|words| message.find(words)).unwrap_or(0);
    if message.len() > MAX_MESSAGE_BYTES && cause_at > MAX_MESSAGE_BYTES / 3 {
        return shortened(&format!("…{}", &message[cause_at..]), MAX_MESSAGE_BYTES);
    }
    shortened(&message, MAX_MESSAGE_BYTES)
}

fn shortened(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes - '…'.len_utf8())])
}

/// The cause's own lines first, then the few above it, then as many below as fit.
fn context(output: &Output, cause: &Cause) -> String {
    let last = cause.lines.last().copied().unwrap_or(cause.start);
    let above = (last.saturating_sub(LINES_BEFORE_CAUSE)..last).rev();
    let wanted = cause.lines.iter().copied().chain([cause.start]).chain(above).chain(cause.start..output.len());
    let mut chosen = Vec::new();
    let mut bytes = 0;
    for index in wanted.filter(|&index| !output.line(index).trim().is_empty()) {
        if chosen.contains(&index) {
            continue;
        }
        bytes += output.line(index).len() + 1;
        if bytes > MAX_CONTEXT_BYTES {
            break;
        }
        chosen.push(index);
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|index| output.line(index).trim_end()).collect::<Vec<_>>().join("\n")
}

/// The nearest of the project's files that the report points at.
fn related_file(output: &Output, cause: &Cause) -> Option<String> {
    if matches!(cause.kind, None | Some(Kind::Trailer)) {
        return None;
    }
    let is_traceback = output.line(cause.start).trim_start().starts_with("File \"");
    let reach = if matches!(cause.kind, Some(Kind::Tool | Kind::Generic)) { 1 } else { LINES_SEARCHED_FOR_FILE };
    let below = (cause.start..output.len()).take(if is_traceback { 1 } else { reach });
    // Python's outer frames, Node's throw site and ESLint's heading stand above the cause.
    let above = (0..cause.start).rev().take(reach - 1);
    below.chain(above).find_map(|index| file_in(output.line(index))).map(str::to_owned)
}

fn file_in(line: &str) -> Option<&str> {
    if line.trim_start().starts_with("at java.") {
        return None;
    }
    let named = pattern::captures(
        "File \"{*}\", line #* || FAILED {%}::* || FAIL {%.%} > * || ${/%.%} || * at {%} line #* || \
         * in {%} on line # || {%.sh}: line #: *",
        line,
    );
    let named = named.and_then(|captures| captures.first().copied());
    let file = named.map(|file| fingerprint::split_position(file).unwrap_or(file)).or_else(|| {
        let words = line.split_whitespace().map(|word| word.trim_start_matches(['(', '[', '\'', '"']));
        let file = words.filter_map(fingerprint::split_position).next()?;
        // A Java frame reads `at shop.Cart.total(Cart.java:9)`.
        Some(file.rsplit_once('(').filter(|(_, name)| !name.contains(')')).map_or(file, |(_, name)| name))
    })?;
    let file = file.trim_start_matches("file://").trim_start_matches("./");
    (!FOREIGN_PATHS.iter().any(|part| file.contains(part))).then_some(file)
}
