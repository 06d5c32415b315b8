//! The shapes in which tools report a failure. The first rule that matches anywhere in the output names the cause.
//!
//! What a rule captures (see `pattern`) is the error's identity, so it leaves out files, lines and counts.
//! Fingerprints are kept in transcripts: changing a rule's `tool` or its captures changes them.

mod builds;
mod programs;
mod test_runners;

pub(super) use programs::{MISSING_PROGRAM, SHELL_REFUSAL};

/// In order of precedence.
pub(super) const GROUPS: &[(Kind, &[Rule])] = &[
    (Kind::Test, test_runners::FAILED_TESTS),
    (Kind::Build, builds::DIAGNOSTICS),
    (Kind::Crash, programs::CRASHES),
    (Kind::Tool, programs::TOOL_ERRORS),
    (Kind::Generic, programs::GENERIC_ERRORS),
    (Kind::Trailer, programs::TRAILERS),
];

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Kind {
    /// A failed test; the first capture is its name.
    Test,
    /// From a compiler, linker or linter.
    Build,
    /// An uncaught exception or a panic.
    Crash,
    /// From a tool that can be told by its wording.
    Tool,
    /// Worded like an error, by anyone.
    Generic,
    /// Says that something failed, but not why.
    Trailer,
}

/// Where the lines that complete a cause may stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Before the next blank line.
    Paragraph,
    /// Further down, past blank lines and source excerpts.
    Section,
    /// Right below, or else above, from where the test is first mentioned.
    Around,
    /// The nearest above.
    Above,
    /// In the log of the test, where the first complaint counts.
    TestLog,
}

pub(super) struct Rule {
    /// Who words errors this way; empty when the command has to tell.
    pub tool: &'static str,
    pub line: &'static str,
    /// Patterns for later lines that complete the cause, each searched from the match of the one before.
    pub details: &'static [&'static str],
    pub reach: Reach,
    /// Without the first detail, the rule does not match.
    pub needs_detail: bool,
    pub takes_last: bool,
    /// The tool fails a run for what it calls a warning or a note.
    pub takes_warnings: bool,
}

const fn rule(tool: &'static str, line: &'static str) -> Rule {
    Rule {
        tool,
        line,
        details: &[],
        reach: Reach::Paragraph,
        needs_detail: false,
        takes_last: false,
        takes_warnings: false,
    }
}

impl Rule {
    const fn then(self, reach: Reach, details: &'static [&'static str]) -> Rule {
        Rule { reach, details, ..self }
    }

    const fn needs(self, reach: Reach, details: &'static [&'static str]) -> Rule {
        Rule { reach, details, needs_detail: true, ..self }
    }

    const fn even_warnings(self) -> Rule {
        Rule { takes_warnings: true, ..self }
    }

    const fn last(self) -> Rule {
        Rule { takes_last: true, ..self }
    }
}

/// Lines that look like a cause but only announce, repeat or soften one.
pub(super) const NEVER_A_CAUSE: &str = "*unittest.loader._FailedTest* || _* ERROR collecting * || ● Console || \
    ● Test suite failed to run || ● Validation * || ● Deprecation * || ✖ failing tests: || ✖ # problem* || \
    *: warning: * || *: note: * || warning* || Warning* || WARN* || %Warning: * || *(ignored) || not ok * ? TODO* || \
    not ok # - /* || ✖ /* || error: could not compile * || error: aborting due to * || \
    error: test failed, to rerun* || \
    error: # target* failed: || error: test run failed || *error: ld returned # exit status || \
    *error: linker command failed * || error: script \"*\" exited with * || error Command failed with exit code * || \
    Error: Process completed with exit code * || %: Entering directory * || %: Leaving directory * || \
    Exit code # || Failure/Error:* || [ERROR] [ERROR] * || %|%Error: * || \
    ERROR: usage: * || [ERROR] Tests run: * || %.go:#:#: can inline * || %.go:#:#: inlining call * || \
    %.go:#:#: * to heap* || %.go:#:#: * does not escape || Use of uninitialized value * || Wide character in * || \
    Argument * isn't numeric * || Name * used only once: * || * variable % masks earlier declaration *";
