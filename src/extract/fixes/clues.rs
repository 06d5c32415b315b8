//! Which edits bear on an error: those in the file that it points at, and those that touch what it names or quotes.

use providers::paths;

use crate::extract::diagnosis::{Diagnosis, Subject};

const MIN_NAME_BYTES: usize = 3;
/// A shorter line, such as `return nil`, is in the output by chance.
const MIN_QUOTED_LINE_BYTES: usize = 12;
const QUOTES: [char; 5] = ['"', '\'', '`', '‘', '’'];
/// Words that are spelled like names but are the tool's own.
const NOT_NAMES: &[&str] = &["FAIL", "FAILED", "FIXABLE", "ERROR", "AssertionError", "TypeError"];

pub struct Clues<'e> {
    file: Option<&'e str>,
    names: Vec<&'e str>,
    output: &'e str,
}

impl<'e> Clues<'e> {
    pub fn of(error: &'e Diagnosis) -> Self {
        let mut names = Vec::new();
        for part in &error.parts {
            names.extend(part.split(QUOTES).skip(1).step_by(2).filter(|quoted| !quoted.contains(' ')));
            let words =
                part.split_whitespace().filter(|word| !word.contains('/') && !word.trim_end_matches(':').contains(':'));
            names.extend(
                words.flat_map(|word| word.split(|c| !is_in_name(c))).filter(|word| is_spelled_like_code(word)),
            );
            // `undefined: total`, and a linter's `(rule)`.
            let last =
                part.rsplit_once(": ").map(|(_, last)| last).or_else(|| part.strip_suffix(')')?.rsplit('(').next());
            names.extend(last.filter(|last| last.chars().all(is_in_name)));
        }
        names.retain(|name| {
            name.len() >= MIN_NAME_BYTES && !NOT_NAMES.contains(name) && error.test.as_deref() != Some(name)
        });
        Self { file: error.related_file.as_deref(), names, output: own_excerpt(error) }
    }

    pub fn points_at(&self, path: &str) -> bool {
        self.file.is_some_and(|file| {
            let file = paths::normalize(file);
            let is_end_of = |long: &str, short: &str| {
                long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
            };
            is_end_of(path, file.trim_start_matches("../")) || is_end_of(&file, path)
        })
    }

    /// The first line of a diff that holds one of the error's names, or removes a line that the output quotes.
    pub fn line_in(&self, diff: &str) -> Option<usize> {
        let is_quoted = |line: &str| {
            line.strip_prefix('-')
                .map(str::trim)
                .is_some_and(|code| code.len() >= MIN_QUOTED_LINE_BYTES && self.output.contains(code))
        };
        let has_name = |line: &str| self.names.iter().any(|name| holds_word(line, name));
        diff.lines().position(is_quoted).or_else(|| diff.lines().position(has_name))
    }
}

/// The output from the message on, up to the next finding in a file of the same kind.
fn own_excerpt(error: &Diagnosis) -> &str {
    let start = error.parts.first().and_then(|first| error.context.find(first)).unwrap_or(0);
    let (_, below) = error.context[start..].split_once('\n').unwrap_or_default();
    let extension = error.related_file.as_deref().and_then(|file| file.rsplit('.').next());
    let next_finding = extension.filter(|_| error.subject == Subject::Build).and_then(|extension| {
        // Some compilers give the place on a line of its own, right below the message.
        let after_place = below.find('\n').filter(|_| below.trim_start().starts_with("-->")).unwrap_or(0);
        Some(after_place + below[after_place..].find(&format!(".{extension}:"))?)
    });
    match next_finding {
        Some(end) => &below[..end],
        None => &error.context,
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_spelled_like_code(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().skip(1).any(|c| c.is_uppercase() || c == '_')
}

/// Whether `word` is in the line, and not as a part of a longer name.
pub fn holds_word(line: &str, word: &str) -> bool {
    line.match_indices(word)
        .any(|(at, _)| !line[..at].ends_with(is_in_name) && !line[at + word.len()..].starts_with(is_in_name))
}
