//! The words of a command line, for what must be known before they are parsed, or when they cannot be.

use std::ffi::OsString;

use clap::Command;

use crate::query::{Shape, TOOLS};
use crate::sentences::Language;

/// The first that is set decides.
const LOCALE_VARIABLES: &[&str] = &["LC_ALL", "LC_MESSAGES", "LANG"];

/// Lets `--flag false` stand for `--flag=false`, while `--flag word` still leaves the word to be the main argument.
pub fn joined_flag_values(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_switch = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")).map(|name| name.replace('-', "_"));
        TOOLS
            .iter()
            .flat_map(|tool| tool.parameters)
            .any(|parameter| parameter.shape == Shape::Flag && Some(parameter.name) == name.as_deref())
    };
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match joined.last_mut().filter(|last| (word == "true" || word == "false") && is_switch(last)) {
            Some(switch) => switch.extend([OsString::from("="), word]),
            None => joined.push(word),
        }
    }
    joined
}

/// The subcommand that the words name, even if the rest of them is wrong.
pub fn subcommand<'c>(words: &[OsString], program: &'c Command) -> Option<&'c Command> {
    words.iter().skip(1).find_map(|word| program.find_subcommand(word))
}

/// From `--lang`, or else the locale. Whoever asks for JSON is taken for a program, and gets English.
pub fn language(words: &[OsString]) -> Language {
    let flags: Vec<&str> = words.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
    if flags.contains(&"--json") || value_of("--format", &flags) == Some("json") {
        return Language::English;
    }
    let locale = || LOCALE_VARIABLES.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    match value_of("--lang", &flags).map(str::to_owned).or_else(locale) {
        Some(name) if name.starts_with("zh") => Language::Chinese,
        _ => Language::English,
    }
}

/// The last value that a flag was given.
fn value_of<'w>(flag: &str, words: &[&'w str]) -> Option<&'w str> {
    words.iter().enumerate().rev().find_map(|(place, word)| match word.strip_prefix(flag)? {
        "" => words.get(place + 1).copied(),
        rest => rest.strip_prefix('='),
    })
}
