//! Reads a shell command line without running it: what it is for, which files it touches, what its exit code means.

mod category;
mod command;
mod delivery;
mod effects;
mod git;
mod inline_scripts;
mod launchers;
mod programs;
mod remedy;
mod run_key;
mod split;
#[cfg(test)]
mod tests;
mod words;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

pub use category::Category;
use command::SimpleCommand;
pub use delivery::ViewedPullRequest;
pub use effects::Effect;
pub use remedy::{Remedy, RemedyKind};
pub use run_key::{RunKey, Stage};

/// The simple commands of a command line, in the order in which they run.
#[derive(Clone, Debug)]
pub struct Script {
    commands: Vec<SimpleCommand>,
}

impl Script {
    /// Never fails: input that a shell would reject yields the commands that can be made out.
    pub fn parse(line: &str) -> Script {
        Script { commands: split::split(line) }
    }

    pub fn category(&self) -> Category {
        self.main_command().map_or(Category::Other, |command| command.purpose.category)
    }

    /// What happened to literal paths, in order, given that the whole line exited 0.
    pub fn effects(&self) -> Vec<Effect> {
        self.commands.iter().filter(|command| !command.is_unsure).flat_map(effects::of).collect()
    }

    pub fn changes_git(&self) -> bool {
        self.commands.iter().any(git::changes_something)
    }

    /// One entry for each command that makes a commit: its subject, where the line spells it out.
    pub fn commit_subjects(&self) -> Vec<Option<String>> {
        self.commands.iter().filter(|command| git::makes_commit(command)).map(git::commit_subject).collect()
    }

    pub fn run_key(&self) -> RunKey {
        RunKey::new(&self.commands)
    }

    /// Whether the line can exit 0 although a program that matters failed: `| tail`, `|| true`, `; echo`.
    pub fn hides_status(&self) -> bool {
        self.main_command().is_some_and(|command| command.is_masked)
            || self.commands.iter().any(|command| command.is_masked && command.does_work())
    }

    /// As in `make test && make lint`, where a failure may be the linter's.
    pub fn checks_after_its_tests(&self) -> bool {
        let last = self.commands.iter().rfind(|command| command.does_work());
        last.is_some_and(|last| last.purpose.category == Category::Build)
    }

    /// Whether a command is followed by `||`, as when its failure is expected.
    pub fn has_fallback(&self) -> bool {
        self.commands.iter().any(|command| command.has_fallback)
    }

    /// Whether all that the line prints goes through a final `grep`, apart from complaints.
    pub fn ends_in_one_search(&self) -> bool {
        let mut sources = self.commands.iter().filter(|command| !command.is_piped && command.program != "cd");
        let is_search = |command: &SimpleCommand| command.is_piped && is_among(&command.program, "grep egrep rg");
        sources.nth(1).is_none() && self.commands.last().is_some_and(is_search)
    }

    pub fn runs_program(&self, name: &str) -> bool {
        self.commands.iter().any(|command| command.program.eq_ignore_ascii_case(name))
    }

    /// As [`Self::runs_program`], launchers included.
    pub fn starts(&self, name: &str) -> bool {
        self.runs_program(name) || self.commands.iter().flat_map(|command| &command.head).any(|word| word.text == name)
    }

    /// Whether all that the line prints is the content of files, of history or of its own `echo`s.
    pub fn only_looks(&self) -> bool {
        !self.commands.is_empty() && self.commands.iter().all(|command| command.purpose.only_looks || command.is_filter)
    }

    /// Whether a command prints the text of a file or of history, next to whatever else the line prints.
    pub fn quotes_text(&self) -> bool {
        self.commands
            .iter()
            .any(|command| command.purpose.only_looks && !command.is_piped && programs::quotes_text(command))
    }

    /// Whether `code` may be a command's way to answer "no": `grep` without a match, `diff` with one, `test -f`.
    pub fn may_answer_with(&self, code: i32, output: &str) -> bool {
        // In `test -f x && make`, any output shows that the question was answered with "yes".
        let last_work = self.commands.iter().rposition(SimpleCommand::does_work).unwrap_or(0);
        let first = if output.trim().is_empty() { 0 } else { last_work };
        self.commands[first..].iter().any(|command| !command.is_masked && programs::answers_with(command, code))
    }

    /// The program that gives the line its purpose, in lower case and without folder or launcher.
    pub fn main_program(&self) -> Option<&str> {
        self.main_command().map(|command| command.program.as_str())
    }

    /// The main program, if it speaks for itself: not a task runner, an interpreter or the project's own program.
    pub fn main_tool(&self) -> Option<&str> {
        self.main_command()
            .filter(|command| programs::speaks_for_itself(command))
            .map(|command| command.program.as_str())
    }

    /// The first of the weightiest commands.
    fn main_command(&self) -> Option<&SimpleCommand> {
        self.commands
            .iter()
            .rev()
            .filter(|command| !command.is_filter)
            .max_by_key(|command| (command.purpose.weight, !command.is_captured))
    }
}

/// The part of a command line that runs tests. It is the last, as a here-document may have lines that look like one.
pub fn test_step(line: &str) -> Option<&str> {
    let steps: Vec<&str> = line.split(['\n', ';']).flat_map(|part| part.split("&&")).collect();
    steps.into_iter().rfind(|step| Script::parse(step).category() == Category::Test)
}

/// Without the redirects and filters at its end.
pub fn without_plumbing(step: &str) -> &str {
    static PLUMBING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?: 2>&1| \| (?:cat|grep|head|tail|tee|rg|sed|awk|sort|wc)\b(?:"[^"]*"|'[^']*'|[^&;|])*)+ *$"#)
            .expect("it is a constant")
    });
    step[..PLUMBING.find(step).map_or(step.len(), |plumbing| plumbing.start())].trim()
}

/// Makes `word` one word for a POSIX shell.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:@%+,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// Tables of names are written as one string with spaces between the names.
pub fn is_among(word: &str, names: &str) -> bool {
    let names = names.as_bytes();
    let Some(&first) = word.as_bytes().first() else { return false };
    // Some lists are long, so only the names with the same first letter are compared.
    let mut starts = memchr::memchr_iter(first, names).filter(|&at| at == 0 || names[at - 1] == b' ');
    let ends_a_name = |at: usize| names.get(at).is_none_or(|&byte| byte == b' ');
    starts.any(|start| ends_a_name(start + word.len()) && names[start..].starts_with(word.as_bytes()))
        && !word.contains(' ')
}
