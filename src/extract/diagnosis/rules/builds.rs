//! Compilers, linkers, type checkers, linters and bundlers.

use super::Reach::{Paragraph, Section};
use super::{Rule, rule};

const JAVA_SYMBOL: &[&str] = &["*symbol: {*}"];

pub(super) const DIAGNOSTICS: &[Rule] = &[
    // Linkers come first, because their drivers add a vaguer error of their own.
    rule("ld", "*{undefined reference to *} || *{multiple definition of %}; * || *ld*: {cannot find -l%}: *"),
    rule("ld", "*ld*: {cannot find -l%} || *ld*: error: {undefined symbol: *} || ld: {library *not found*}"),
    rule("ld", "{Undefined symbols} for architecture *").then(Paragraph, &["{%}, referenced from:"]),
    // Rust: a message that quotes no name is told apart by the label under the code.
    rule("rustc", "$error[E#]: {*`*} || %.rs:#:#: error[E#]: {*`*}: * || %.rs:#:#: error*: {*}"),
    rule("rustc", "$error[E#]: {*}").then(Paragraph, &["| *^ {*} || | *{expected *, found *} || = note: {expected *}"]),
    rule("rustc", "$error: {*}").needs(Paragraph, &["--> %:#:#"]),
    rule("rustfmt", "${Diff in} %.rs*:"),
    rule("go", "%.go:#:#: {*} || vet: %.go:#:#: {*} || %.go:#: {syntax error*}"),
    rule("tsc", "*error {TS#: *} || {TS#} [ERROR]: {*}"),
    rule("dotnet", "*: error {@#: *} [%proj*] || *: error {@#: *} || *: fatal error {@#: *}"),
    // JVM
    rule("javac", "%.java:#: error: {cannot find symbol} || [ERROR] %.java:[#,#] {cannot find symbol}")
        .then(Paragraph, JAVA_SYMBOL),
    rule("javac", "%.java:#: error: {*} || [ERROR] %.java:[#,#] {*}"),
    rule("kotlinc", "e: %.kt*:#:# {*} || e: %.kt*: (#, #): {*} || %.kt:#:#: error: {*}"),
    rule("scalac", "[error] %.scala:#:#: {*}"),
    // Python
    rule("mypy", "%.py:%: error: {* [%]} || %.pyi:%: error: {*}"),
    // `--pretty` wraps the message, which ends with its code.
    rule("mypy", "%.py:%: error: {*}").then(Paragraph, &["${* [%]} || ${[%]}"]),
    rule("pylint", "%.py:#:#: {E#: *} || %.py:#:#: {F#: *}"),
    rule("pylint", "%.py:#:#: {@#: *}"),
    rule("pyright", "%:#:# - error: {*}"),
    // Findings about the code come before those about its layout.
    rule("ruff", "%.py:#:#: {F#} [?] {*} || %.py:#:#: {F# *}"),
    rule("ruff", "%.py:#:#: {@#} [?] {*} || %.py:#:#: {@# *} || %.py:#:#: {invalid-syntax: *}"),
    rule("ruff", "${@#} [?] {*} || ${@# *} || ${invalid-syntax: *}").needs(Paragraph, &["--> %:#:#"]),
    rule("ty", "$error[{%}]: {*}").needs(Paragraph, &["--> %:#:#"]),
    rule("python format", "{Would reformat}: % || {would reformat} % || unformatted: {File would be reformatted}"),
    // JavaScript
    rule("eslint", "#:# error {*} || #:# ✖ {*} || #:# Error: {*} || %: line #, col #, Error - {*} ({%})"),
    rule("eslint", "{ESLint found too many warnings}* || {ESLint couldn't find *}"),
    rule("biome", "%:#:# {lint/%} *━ || %:#:# {parse} *━ || % {format} *━").needs(Section, &["× {*} || ✖ {*}"]),
    rule("biome", "%:#:# {assist/%} *━ || at %:#:# {lint/%} *━ || at %:#:# {assist/%} *━ || at % {format} *━")
        .needs(Section, &["× {*} || ✖ {*}"]),
    rule("markdownlint", "%.md:% error {MD#/%} * || %.md:% {MD#/%} *"),
    rule("oxlint", "× {%(%): *} || x {%(%): *}"),
    rule("prettier", "[error] %: {%Error: *} (#:#) || [warn] {Code style issues found} in *"),
    rule("esbuild", "✘ [ERROR] {*} || X [ERROR] {*} || %:#:#: ERROR: {*}"),
    rule("vite", "*{Rollup failed to resolve import %} from * || *{Failed to resolve import %} from *"),
    rule("vite", "*%: {\"%\" is not exported by} * || {Could not resolve \"%\"} from *"),
    rule("vite", "error during build:").needs(Paragraph, &["{*}"]),
    rule("webpack", "{Module not found: *} in '*' || {Module not found: *} || $Type error: {*}"),
    // Others
    rule("cmake", "{CMake Error} at *:").then(Paragraph, &["{*}", "{*}"]),
    rule("cmake", "CMake Error: {*}"),
    rule("php", "PHP {Parse error: *} || {Parse error: *} in % on line #"),
    rule("ruby", "*%.rb:#: {syntax error*}").then(Paragraph, &["| ^ {*} || | ^% {*}"]),
    rule("rubocop", "%.rb:#:#: @: [Correctable] {*} || %.rb:#:#: @: {*}"),
    rule("shellcheck", "*^* SC# (error): {*} || %:#:#: error: {*} [SC#]"),
    rule("shellcheck", "*^* SC# (%): {*} || %:#:#: %: {*} [SC#]").even_warnings(),
    rule("sqlfluff", "L: # | P: # | {*}"),
    rule("xml", "%:#: parser error : {*}"),
    rule("elixir", "?? (CompileError) %:#: {*}"),
    rule("dart", "%.dart:#:#: Error: {*} || error • {*} • % • %"),
    // GCC, Clang, and the many compilers that copy their format
    rule("cc", "%:#: error: {*} [-W%] || %:#: error: {*}; did you mean * || %:#: fatal error: {*} || %:#: error: {*}"),
    rule("cc", "%:#: Error: {*} || %:#: Fatal Error: {*} || %:#.%: error: {*} || %(%): Error: {*}"),
    rule("eslint", "%:#:#: [error] {*} || %:#:# error {*}"),
];
