//! What an error is about, which says what could put it right.

use super::Diagnosis;
use super::cause::Cause;
use super::output::Output;
use super::rules::Kind;
use super::wording;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Subject {
    /// A test failed, or the tests' own code does not build.
    Test,
    /// A compiler or a linter refused the code.
    Build,
    /// The command itself was wrong: a flag, a launcher, a pattern or the folder.
    Invocation,
    /// A sandbox, the network, a lock or a time limit, which no edit changes.
    Surroundings,
    /// A merge conflict. Two that read alike have nothing else in common.
    Conflict,
    Other,
}

/// In lower case, separated by `|`.
const INVOCATION: &str = "unknown option|unknown flag|unknown shorthand|unknown argument|unknown command|\
    unknown subcommand|unknown json field|unrecognized option|unrecognized argument|unrecognized subcommand|\
    unexpected argument|illegal option|invalid option|flag provided but not defined|no such command|no such option|\
    command not found|is not recognized as|missing script|script not found|no matches found|no task |\
    could not find `cargo.toml`|go.mod file not found|cannot find main module|not a git repository|\
    no rule to make target|no makefile found|could not read package.json|directory not found|\
    no configuration file provided|build constraints exclude|file or directory not found|no test files found";
const SURROUNDINGS: &str = "operation not permitted|read-only file system|no space left|command timed out|\
    operation timed out|connection timed out|connection refused|econnrefused|error connecting to|\
    address already in use|eaddrinuse|index.lock|could not read from remote|permission denied (publickey|rate limit|\
    cannot connect to the docker";
/// These are about the surroundings even from a compiler, which gives the place of the import that it could not fetch.
const OFFLINE: &str = "could not resolve host|no such host|network is unreachable|i/o timeout";

/// A compiler's words for work that is half done. They say what to do, and it is something else each time.
const SLIPS: &str = "undefined:|undefined (|not used|unused|never read|never used|not defined|undeclared|redeclared|\
    cannot find name|cannot find value|cannot find function|cannot find type|cannot find symbol|no method named|\
    no field|no exported member|does not exist on type|is missing in type|missing the following|missing field|\
    arguments in call|arguments, but got|arguments but|assignment mismatch|return values|missing return|cannot use |\
    mismatched types|invalid operation|used as value|no new variables|unknown field|does not implement|\
    already declared|syntax error|expected declaration|expected a statement|, found '|could not import|(typecheck)";
/// What was missing or was not to be found depends on the moment.
const CIRCUMSTANCES: &str = "no such file|is a directory|nothing to commit|added to commit|did not match any|\
    unknown revision|unstaged changes|local changes|file exists|directory not found";

impl Diagnosis {
    /// Whether a test got another value than it wanted, as against an error from what it calls.
    pub fn is_assertion(&self) -> bool {
        self.test.as_ref().is_some_and(|test| wording::is_comparison(&self.message.replace(test, "")))
    }

    /// Whether what helped another time says nothing that the message does not.
    pub fn explains_itself(&self) -> bool {
        let message = self.message.to_ascii_lowercase();
        let says = |phrases: &str| phrases.split('|').any(|phrase| message.contains(phrase));
        match &self.test {
            // With only its name to go by, the same test may have failed for any reason.
            Some(_) => self.parts.len() < 2 && !self.is_assertion(),
            None => says(CIRCUMSTANCES) || (matches!(self.subject, Subject::Build | Subject::Test) && says(SLIPS)),
        }
    }
}

pub(super) fn of(output: &Output, cause: &Cause, message: &str) -> Subject {
    let message = message.to_ascii_lowercase();
    let says = |phrases: &str| phrases.split('|').any(|phrase| message.contains(phrase));
    match cause.kind {
        _ if says(OFFLINE) => Subject::Surroundings,
        Some(Kind::Build) if was_building_tests(output) => Subject::Test,
        Some(Kind::Build) => Subject::Build,
        _ if says(SURROUNDINGS) => Subject::Surroundings,
        Some(Kind::Test) => Subject::Test,
        _ if message.starts_with("conflict (") || says("could not apply|unmerged files|unresolved conflict") => {
            Subject::Conflict
        }
        _ if says(INVOCATION) || (cause.tool == "shell" && message.ends_with(": not found")) => Subject::Invocation,
        _ => Subject::Other,
    }
}

/// Go and Cargo say so.
fn was_building_tests(output: &Output) -> bool {
    let mut lines = (0..output.len()).map(|index| output.line(index));
    lines.any(|line| line.ends_with("[build failed]") || line.contains(" test) due to ") || line.contains("` (test "))
}
