//! Which fixes are worth reading for someone who has not met the error. The hook gives the others when it comes back.

use super::{Clues, FileDiff, Fix, is_about_layout};
use crate::extract::diagnosis::{Diagnosis, Subject};
use crate::extract::test_status::is_test_file;
use crate::shell::is_among;

/// A linter that says one of these has said what to do.
const ROUTINE_FINDINGS: &str = "not checked|not allowed|rewrite|missing cases|lacks|should |must |can be |could be |\
    prefer|instead| use |unnecessary|useless|redundant|always |occurrences|avoid|don't|do not|forbidden|complexity|\
    may be a mistake|(gocritic)|(staticcheck)|(revive)";
/// An edit that adds one of these only silences the finding.
const SUPPRESSIONS: &str = "nolint|nosec|noqa|-disable|-ignore|: ignore|: disable|[allow(|[expect(|Suppress";
/// A command that ends in one of these fetches what the project already asks for.
const ROUTINE_TASKS: &str = "install i ci tidy download sync restore vendor fetch pull";

/// What something found in a session is worth once that session's work is done.
#[derive(Clone, Copy, PartialEq)]
pub enum Worth {
    Lasting,
    /// An edit says little unless the agent said what was wrong.
    IfExplained,
    Passing,
}

impl Worth {
    pub fn lasting_if(lasts: bool) -> Self {
        if lasts { Self::Lasting } else { Self::Passing }
    }
}

impl Fix {
    pub fn worth(&self, error: &Diagnosis) -> Worth {
        // A format string is source code, and no message.
        if !self.is_worth_telling(error) || is_about_layout(&error.message) || error.message.contains("%v") {
            return Worth::Passing;
        }
        match self.files.as_slice() {
            _ if self.instead_of.is_some() => Worth::lasting_if(self.is_direct),
            // A sandbox's refusal is got round by asking.
            _ if error.subject == Subject::Surroundings => Worth::Passing,
            [] => Worth::lasting_if(!self.commands.iter().all(|command| is_routine(command))),
            [file] => self.worth_of_edit(file, error),
            // Some of them were for something else.
            _ => Worth::Passing,
        }
    }

    fn worth_of_edit(&self, file: &FileDiff, error: &Diagnosis) -> Worth {
        let has_line =
            |sign: char, text: &str| file.diff.lines().any(|line| line.starts_with(sign) && line.contains(text));
        let message = error.message.to_lowercase();
        let is_obvious = ROUTINE_FINDINGS.split('|').any(|phrase| message.contains(phrase));
        let is_silenced = SUPPRESSIONS.split('|').any(|mark| has_line('+', mark));
        let is_elsewhere = !self.is_direct && !Clues::of(error).points_at(&file.path);
        let is_one_line = file.diff.lines().filter(|line| line.starts_with('+')).count() == 1;
        if error.subject == Subject::Build && (is_obvious || is_silenced || is_elsewhere) {
            Worth::Passing
        } else if names_a_lint_rule(error) {
            // A rule stays in force, so one line that shows how to meet it can be used again.
            Worth::lasting_if(self.is_direct && is_one_line)
        } else if is_test_file(&file.path) {
            // Bringing a test up to date teaches nothing, but a value that the code refused shows one of its rules.
            let mut values = error.message.split('"').skip(1).step_by(2).filter(|value| !value.is_empty());
            Worth::lasting_if(!error.is_assertion() && values.any(|value| has_line('-', value)))
        } else if (is_one_line && error.is_assertion()) || (self.is_direct && error.subject == Subject::Other) {
            // The diff shows the cause by itself.
            Worth::Lasting
        } else {
            Worth::IfExplained
        }
    }

    /// Fixes with the same topic teach the same: one command or change to a command, or else one error.
    pub fn topic(&self, error: &Diagnosis) -> String {
        let wrong: Vec<&str> = self.instead_of.iter().flat_map(|command| command.split(' ')).collect();
        let words = self.commands.iter().flat_map(|command| command.split(' '));
        let mut added: Vec<&str> = words.filter(|word| !wrong.contains(word) && *word != "env").collect();
        // Flags may have been added along with the launcher, the folder or the variable that mattered.
        if !wrong.is_empty() {
            added.truncate(2);
        }
        if added.is_empty() { error.fingerprint.clone() } else { added.join(" ") }
    }
}

fn is_routine(command: &str) -> bool {
    command.rsplit(' ').find(|word| !word.starts_with('-')).is_some_and(|task| is_among(task, ROUTINE_TASKS))
}

/// As in `… (errorlint)` and `… [no-shadow]`.
fn names_a_lint_rule(error: &Diagnosis) -> bool {
    let last = error.parts.first().and_then(|line| line.rsplit(' ').next()).unwrap_or("");
    error.subject == Subject::Build && last.starts_with(['(', '[']) && last.ends_with([')', ']'])
}
