//! Reads a shell command line without running it: what it is for, which files it touches, what its exit code means.

mod category;
mod effects;
mod git;
mod launchers;
mod programs;
mod run_key;
mod split;
mod step;
#[cfg(test)]
mod tests;
mod words;

use std::borrow::Cow;

pub use category::Category;
pub use effects::Effect;
pub use run_key::RunKey;
use step::Step;

/// The simple commands of a command line, in the order in which they run.
#[derive(Clone, Debug)]
pub struct Script {
    steps: Vec<Step>,
}

impl Script {
    /// Never fails: input that a shell would reject yields the steps that can be made out.
    pub fn parse(line: &str) -> Script {
        Script { steps: split::split(line) }
    }

    pub fn category(&self) -> Category {
        self.main_step().map_or(Category::Other, |step| step.purpose.category)
    }

    /// What happened to literal paths, in order, given that the whole line exited 0.
    pub fn effects(&self) -> Vec<Effect> {
        self.steps.iter().filter(|step| !step.is_unsure).flat_map(effects::of).collect()
    }

    pub fn changes_git(&self) -> bool {
        self.steps.iter().any(git::changes_something)
    }

    /// One entry for each step that makes a commit: its subject, where the line spells it out.
    pub fn commit_subjects(&self) -> Vec<Option<String>> {
        self.steps.iter().filter(|step| git::makes_commit(step)).map(git::commit_subject).collect()
    }

    pub fn run_key(&self) -> RunKey {
        RunKey::new(&self.steps)
    }

    /// Whether the line can exit 0 although a program that matters failed: `| tail`, `|| true`, `; echo`.
    pub fn hides_status(&self) -> bool {
        self.main_step().is_some_and(|step| step.is_masked)
            || self.steps.iter().any(|step| step.is_masked && step.does_work())
    }

    pub fn runs_program(&self, name: &str) -> bool {
        self.steps.iter().any(|step| step.program.eq_ignore_ascii_case(name))
    }

    /// Whether all that the line prints is the content of files, of history or of its own `echo`s.
    pub fn only_looks(&self) -> bool {
        !self.steps.is_empty() && self.steps.iter().all(|step| step.purpose.only_looks || step.is_filter)
    }

    /// Whether a step prints the text of a file or of history, next to whatever else the line prints.
    pub fn quotes_text(&self) -> bool {
        self.steps.iter().any(|step| step.purpose.only_looks && !step.is_piped && programs::quotes_text(step))
    }

    /// Whether `code` may be a step's way to answer "no": `grep` without a match, `diff` with one, `test -f`.
    pub fn may_answer_with(&self, code: i32, printed_something: bool) -> bool {
        // In `test -f x && make`, any output shows that the question was answered with "yes".
        let last_work = self.steps.iter().rposition(Step::does_work).filter(|_| printed_something);
        self.steps[last_work.unwrap_or(0)..].iter().any(|step| !step.is_masked && programs::answers_with(step, code))
    }

    /// The program that gives the line its purpose, in lower case and without folder or launcher.
    pub fn main_program(&self) -> Option<&str> {
        self.main_step().map(|step| step.program.as_str())
    }

    /// The main program, if it speaks for itself: not a task runner, an interpreter or the project's own program.
    pub fn main_tool(&self) -> Option<&str> {
        self.main_step().filter(|step| programs::speaks_for_itself(step)).map(|step| step.program.as_str())
    }

    /// The first of the weightiest steps.
    fn main_step(&self) -> Option<&Step> {
        self.steps
            .iter()
            .rev()
            .filter(|step| !step.is_filter)
            .max_by_key(|step| (step.purpose.weight, !step.is_captured))
    }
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
    names.as_bytes().split(|&byte| byte == b' ').any(|name| !name.is_empty() && name == word.as_bytes())
}
