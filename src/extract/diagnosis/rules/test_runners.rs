//! Failed tests. A runner's detailed report comes before its one-line forms, and all forms capture the same words.

use super::Reach::{Above, Around, Paragraph, Section, TestLog};
use super::{Rule, rule};

const RUST_PANIC: &[&str] = &["thread *panicked at *", "{*}", "{left: *}", "{right: *}"];
const THROWN: &str = "{%Error: *} || {%Error [%]: *} || {Error: *} || {%Exception: *} || {%Error}";
const EXPECTED: &str = "{Expected*: *} || {expected*: *}";
const RECEIVED: &str = "{Received*: *} || {got: *} || {Actual*: *} || {But was: *}";

pub(super) const FAILED_TESTS: &[Rule] = &[
    rule("libtest", "---- {%} stdout ----").needs(Section, RUST_PANIC),
    rule("libtest", "---- {%} stdout ----").then(Paragraph, &["{*}"]),
    rule("libtest", "thread '{%::%}' *panicked at *").then(Paragraph, &["{*}", "{left: *}", "{right: *}"]),
    rule("libtest", "test {%} ... FAILED || test % - {%} (line #) ... FAILED || FAIL [ *s] * {%}")
        .then(Around, RUST_PANIC),
    rule("go test", "--- FAIL: {%} (*)")
        .then(TestLog, &["%.go:#: {*} || Error: {*} || {panic: *} [recovered* || {panic: *}"]),
    rule("pytest", "__% ERROR at % of {%} __% || __% {test*} __% || __% {Test*} __% || _ {test*} _")
        .needs(Section, &["$E {*} || ${%Error: *}"]),
    // The summary is cut to the width of the terminal.
    rule("pytest", "$FAILED %::{*} - *...").needs(Around, &["$E {*} || %.py:#: {% *}"]),
    rule("pytest", "$FAILED %::{*} - {*} || $ERROR %::{*} - {*} || $FAILED %::{*} || %.py::{*} FAILED*"),
    rule("unittest", "$FAIL: {%} (%)* || $ERROR: {%} (%)*")
        .then(Section, &["${%Error: *} || ${%Exception: *} || ${%Error} || ${%.%: *}"]),
    rule("doctest", "$File \"*\", line #, in {%}").needs(Paragraph, &["$Failed example:", "{*}"]),
    rule("vitest", "FAIL *% > {*}").then(Paragraph, &[THROWN]),
    rule("vitest", "× {*} #ms || × {*}").needs(Paragraph, &["→ {*}"]),
    rule("jest", "● {*}").then(Section, &["{*}", EXPECTED, RECEIVED]),
    rule("jest", "✕ {*} (# ms) || ✕ {*}"),
    rule("playwright", "#) *%:#:# › {*} ─* || #) *%:#:# › {*}").then(Section, &[THROWN, EXPECTED, RECEIVED]),
    rule("bun test", "? {Unhandled error} between tests")
        .needs(Paragraph, &["error: {*} from '*' || error: {*} || {%Error: *}"]),
    rule("bun test", "(fail) {*} [%s] || (fail) {*}").then(Above, &["error: {*}", EXPECTED, RECEIVED]),
    rule("node:test", "✖ {*} (%ms)").needs(Paragraph, &[THROWN]),
    rule("node:test", "not ok # - {*}").needs(Section, &["error: |- || error: {*}", "code: * || {*}"]),
    rule("node:test", "✖ {*} (%ms)"),
    // Mocha lists the suites above the test, whose name ends with a colon.
    rule("mocha", "+ failing").needs(Section, &["#) {*}: || {*}:", THROWN]),
    rule("deno test", "{*} => %:#:#").needs(Paragraph, &["error: {*}"]),
    rule("jasmine", "#) {*}").needs(Paragraph, &["Message:", "{*}"]),
    rule("rspec", "#) {*}").needs(Paragraph, &["Failure/Error:*", "{*}", RECEIVED]),
    rule("rspec", "rspec %:# ? {*}"),
    rule("minitest", "#) Failure: || #) Error: || $Failure: || $Error:")
        .needs(Paragraph, &["%Test?{test_%} [*]: || %Test?{test_%}: || %?{test_%} [*]:", "{*}", RECEIVED]),
    rule("phpunit", "#) {%::%}*").then(Paragraph, &["{*}"]),
    rule("phpunit", "✘ {*}").needs(Paragraph, &["│ {*}"]),
    rule("ava", "✘ [fail]: {*}"),
    rule("exunit", "#) test {*} (%)").then(Paragraph, &["%.exs:#", "{*}"]),
    rule("junit", "[ERROR] {%} *Time elapsed: *<<< @? || #) {%}(%.%)").needs(Paragraph, &[THROWN]),
    rule("junit", "[ERROR] {%Test.%}:# {*}"),
    rule("junit", "% > {*} FAILED").then(Paragraph, &["{%} at %:# || {*}"]),
    rule("dotnet test", "Failed {%} [*s]").then(Paragraph, &["Error Message:", "{*}", EXPECTED, RECEIVED]),
    rule("xctest", "%:#: error: -[% {%}] : {*} || %:#: error: {%.test%} : {*}"),
    rule("swift test", "✘ Test {*} recorded an issue at %: {*}"),
    rule("googletest", "[ FAILED ] {%.%} (# ms)").then(Around, &["%:#: Failure", "{*}"]),
    rule("ctest", "# - {%} (Failed)* || # - {%} (SEGFAULT)* || # - {%} (Timeout)*"),
    rule("meson test", "#/# {*} FAIL #.#s * || #/# {*} TIMEOUT #.#s *"),
    rule("tap", "not ok # - {*} || not ok # {*} || ? Failed test '{*}'"),
];
