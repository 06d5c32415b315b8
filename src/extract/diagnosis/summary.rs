//! What a test runner or build tool says about the whole run.

use std::sync::LazyLock;

use super::output::Output;
use super::pattern::{self, Anchored};

const FAILED: &[&str] = &[
    // Rust, Go
    "test result: FAILED* || error: could not compile * || error: test run failed || Summary [*] * + failed*",
    "$FAIL || $FAIL % #.#s || $FAIL % [* failed]",
    // Python
    "=* + failed* in #* || =* + error* in #* || + failed* in #.#s* || + error* in #.#s* || + passed*, + error* in #*",
    "$FAILED (%=#* || Found + error? in * || Found + error in * || Found + errors. || Found + error.",
    "Found # error* (# fixed, + remaining). || + error*, # warning*, # information* || + file* would be reformatted*",
    // JavaScript
    "Tests: + failed* || Test Suites: + failed* || Tests + failed* || Test Files + failed* || Errors + error*",
    "+ failing || + failed || + fail || ? fail + || ✖ # problem* (+ error* || FAILED | # passed | + failed*",
    // JVM, .NET, Swift
    "BUILD FAILED* || [INFO] BUILD FAILURE || FAILURES??? || Build FAILED. || Failed? - Failed: +,*",
    "?? BUILD FAILED ?? || ?? TEST FAILED ?? || Executed # test*, with + failure*",
    // Ruby, PHP, Perl, Elixir, C
    "# example*, + failure* || # runs, # assertions, + failures* || # runs, # assertions, # failures, + errors*",
    "# test*, + failure* || $FAILURES? || $ERRORS? || Result: FAIL || #? tests passed, + tests failed out of #",
    "[ FAILED ] + test* || # example*, 0 failures, + error*",
    // Task runners and git's hooks
    "$error: script \"*\" exited with code + || $error Command failed with exit code +. || $ERROR task failed",
    "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL * || $husky - % script failed*",
];

const PASSED: &[&str] = &[
    "test result: ok.* || Finished *target(s) in * || Summary [*] # test* run: # passed*",
    "$PASS || $ok % #.#s* || $ok % (cached)*",
    "=* + passed* in #* || + passed* in #.#s* || $OK || $OK (* || All checks passed? || Success: no issues found*",
    "Found # error* (# fixed, 0 remaining). || 0 errors, # warning* || Successfully installed * || 0 issues.",
    "Tests: *+ passed* || Tests + passed* || + passing* || + passed (* || 0 fail || ? fail 0 || ok | + passed*",
    "✓ built in * || *Compiled successfully* || webpack * compiled successfully* || ✖ # problem* (0 errors*",
    "BUILD SUCCESSFUL* || [INFO] BUILD SUCCESS || Build succeeded* || Passed? - Failed: 0,* || Build complete?*",
    "?? BUILD SUCCEEDED ?? || ?? TEST SUCCEEDED ?? || Executed + test*, with 0 failures*",
    "+ example*, 0 failures* || + runs, # assertions, 0 failures, 0 errors* || + test*, 0 failures* || Result: PASS",
    "100? tests passed* || [ PASSED ] + test* || + test passed || + tests passed || + spec*, 0 failures*",
];

/// A commit, a push or a rebase that went through.
const GIT_DONE: &str = "# file* changed* || %..% % -> % || ? [new branch] % -> % || Everything up-to-date || \
    Already up to date. || Successfully rebased and updated *";

pub(super) fn git_is_done(output: &Output) -> bool {
    static PATTERNS: LazyLock<Vec<Anchored>> = LazyLock::new(|| Anchored::all(GIT_DONE));
    !output.find(&PATTERNS).is_empty()
}

/// The last line that calls a run failed.
pub(super) fn failure(output: &Output) -> Option<usize> {
    static PATTERNS: LazyLock<Vec<Anchored>> = LazyLock::new(|| anchored(FAILED));
    output.find(&PATTERNS).last().map(|&(index, _)| index)
}

pub(super) fn says_failed(line: &str) -> bool {
    FAILED.iter().any(|patterns| pattern::matches(patterns, line))
}

/// The last line that calls a run passed.
pub(super) fn success(output: &Output) -> Option<usize> {
    static PATTERNS: LazyLock<Vec<Anchored>> = LazyLock::new(|| anchored(PASSED));
    output.find(&PATTERNS).last().map(|&(index, _)| index)
}

/// Cargo says this of the build, before it starts the tests or the program.
pub(super) fn is_about_the_build(line: &str) -> bool {
    line.trim_start().starts_with("Finished ")
}

fn anchored(table: &[&'static str]) -> Vec<Anchored> {
    table.iter().flat_map(|patterns| Anchored::all(patterns)).collect()
}
