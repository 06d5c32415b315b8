//! The files that a Python or Node script, written out in the command, reads and then writes back.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::{SimpleCommand, Word, flag_value};
use super::is_among;

const NAME: &str = "[A-Za-z_][A-Za-z0-9_]*";
/// A string with nothing to fill in, or a variable.
const PATH: &str = r#"(?:(?:pathlib\.)?Path\()?('[^'\n]+'|"[^"\n]+"|\bNAME)\)?"#;

#[derive(Clone, Copy)]
enum Use {
    Assigns,
    /// The variable may now hold anything.
    Forgets,
    Writes,
    Reads,
}

/// Where two begin at one place, the first counts.
const USES: &[(Use, &str)] = &[
    (Use::Assigns, r"(?m)\b(NAME) *= *PATH *(?:;|$)"),
    (Use::Forgets, r"\b(NAME) *[+/]?=[^=]"),
    (Use::Forgets, r"\b(?:for|def \w+\() *(NAME)"),
    (Use::Writes, r#"\bopen\(PATH, *(?:mode=)?['"]w"#),
    (Use::Writes, r"\bPath\(PATH\)\.write_text\("),
    (Use::Writes, r"(?:^|[^.\w])(NAME)\.write_text\("),
    (Use::Writes, r"\bwriteFileSync\(PATH,"),
    (Use::Reads, r"\b(?:open|readFileSync)\(PATH[,)]"),
    (Use::Reads, r"\bPath\(PATH\)\.read_text\("),
    (Use::Reads, r"(?:^|[^.\w])(NAME)\.read_text\("),
];

/// A file that is only written is most often the script's output, and no edit.
pub(super) fn edited_files(command: &SimpleCommand) -> Vec<Word> {
    let Some(script) = script_of(command).filter(|script| !script.text.contains("chdir(")) else { return Vec::new() };
    let mut variables: FxHashMap<&str, &str> = FxHashMap::default();
    let mut read: FxHashSet<&str> = FxHashSet::default();
    let mut edited = Vec::new();
    for (kind, name, value) in uses(&script.text) {
        let path = |term| literal(term).or_else(|| variables.get(term).copied());
        match (kind, path(value)) {
            (Use::Assigns, Some(path)) => drop(variables.insert(name, path)),
            (Use::Assigns | Use::Forgets, _) => drop(variables.remove(name)),
            (Use::Reads, path) => read.extend(path),
            (Use::Writes, path) => edited.extend(path.filter(|path| read.remove(path))),
        }
    }
    let word = |path: &str| Word { text: path.to_owned(), expands: script.expands && path.contains(['$', '`']) };
    edited.into_iter().map(word).collect()
}

fn script_of(command: &SimpleCommand) -> Option<&Word> {
    let is_an_interpreter = is_among(&command.program, "node bun") || command.program.starts_with("python");
    // With the name of a script, a here-document is only its input.
    let input = command.heredoc.as_ref().filter(|_| command.args.first().is_none_or(|first| first.text == "-"));
    flag_value(&command.args, "-c -e").or(input).filter(|_| is_an_interpreter)
}

/// In the script's order, each with its first term and its last.
fn uses(script: &str) -> Vec<(Use, &str, &str)> {
    static PATTERNS: LazyLock<Vec<(Use, Regex)>> = LazyLock::new(|| {
        let compiled =
            |source: &str| Regex::new(&source.replace("PATH", PATH).replace("NAME", NAME)).expect("it is a constant");
        USES.iter().map(|(kind, source)| (*kind, compiled(source))).collect()
    });
    let mut by_place = BTreeMap::new();
    for (kind, pattern) in PATTERNS.iter() {
        for found in pattern.captures_iter(script) {
            let term = |place| found.get(place).map_or("", |term| term.as_str());
            by_place.entry(found.get_match().start()).or_insert((*kind, term(1), term(found.len() - 1)));
        }
    }
    by_place.into_values().collect()
}

fn literal(term: &str) -> Option<&str> {
    term.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])
}
