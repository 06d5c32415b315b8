//! One simple command, and ways to read its arguments.

use std::sync::Arc;

use super::category::{Purpose, Weight};
use super::is_among;

/// A word with its quotes removed. Variables stay as written and a substitution reads `$()`.
#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub text: String,
    /// The shell would replace a part of it, so `text` is not what the program saw.
    pub expands: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SimpleCommand {
    /// Empty for a bare assignment or redirect.
    pub program: String,
    /// The words before the arguments, as written: variables, launchers and the program.
    pub head: Vec<Word>,
    pub args: Vec<Word>,
    /// It is started by its path or through a package's launcher, as a project's own programs are.
    pub is_local: bool,
    pub redirected_from: Vec<Word>,
    pub redirected_to: Vec<Word>,
    pub heredoc: Option<Word>,
    /// Relative to the starting folder, or absolute; `None` when it cannot be told.
    pub folder: Option<Arc<str>>,
    pub purpose: Purpose,
    /// It may have failed, or not run at all, in a line that exited 0.
    pub is_unsure: bool,
    /// Its failure does not reach the line's exit code.
    pub is_masked: bool,
    /// An `||` follows it, and the line goes on if it fails.
    pub has_fallback: bool,
    /// It reads from a pipe.
    pub is_piped: bool,
    /// It reads from a pipe, and only reshapes what a weightier command printed.
    pub is_filter: bool,
    /// It runs inside `$()`.
    pub is_captured: bool,
}

impl SimpleCommand {
    pub fn does_work(&self) -> bool {
        self.purpose.weight > Weight::Chore && !self.is_filter
    }
}

/// Whether one of `flags` is given, alone or as `--flag=value`.
pub(super) fn has_flag(args: &[Word], flags: &str) -> bool {
    args.iter().any(|arg| arg.text.starts_with('-') && is_among(flag_name(&arg.text), flags))
}

pub(super) fn flag_name(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

/// The letters of a bundle of short flags such as `-rf`.
pub(super) fn short_flags(arg: &str) -> &str {
    arg.strip_prefix('-').filter(|letters| !letters.starts_with('-')).unwrap_or("")
}

/// The word after the first of `flags`.
pub(super) fn flag_value<'a>(args: &'a [Word], flags: &str) -> Option<&'a Word> {
    args.iter().skip_while(|arg| !is_among(&arg.text, flags)).nth(1)
}

/// The first argument that is neither a flag nor the value of one of `valued_flags`, and all that follows it.
pub(super) fn first_operand<'a>(mut args: &'a [Word], valued_flags: &str) -> Option<(&'a str, &'a [Word])> {
    loop {
        let (arg, rest) = args.split_first()?;
        if !arg.text.starts_with(['-', '+']) {
            return Some((&arg.text, rest));
        }
        args = rest.get(usize::from(is_among(&arg.text, valued_flags))..)?;
    }
}

/// The arguments that are neither flags nor the values of `valued_flags`.
pub(super) fn operands<'a>(args: &'a [Word], valued_flags: &str) -> Vec<&'a Word> {
    let mut found = Vec::new();
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        if arg.text == "--" {
            found.extend(args.by_ref());
        } else if !arg.text.starts_with('-') {
            found.push(arg);
        } else if is_among(&arg.text, valued_flags) {
            args.next();
        }
    }
    found
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Longer than any real path; without a cap, a run of `cd`s would take quadratic time.
const MAX_PATH_BYTES: usize = 4096;

/// `path` as seen from the starting folder, without `.` and inner `..`. The starting folder itself is "".
pub(super) fn resolve(folder: Option<&str>, path: &Word) -> Option<String> {
    if path.expands || path.text.is_empty() {
        return None;
    }
    let has_drive = path.text.get(1..3) == Some(":/");
    let folder = if path.text.starts_with('/') || has_drive { "" } else { folder? };
    if folder.len() + path.text.len() > MAX_PATH_BYTES {
        return None;
    }
    let is_absolute = folder.starts_with('/') || path.text.starts_with('/');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.text.split('/')) {
        match part {
            "" | "." => {}
            ".." if is_absolute || parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/")))
}
