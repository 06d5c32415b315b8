//! Crashes of running programs, and the errors of tools that neither build nor test.

use super::Reach::{Paragraph, Section};
use super::{Rule, rule};

/// As bash, dash and zsh word it.
pub const MISSING_PROGRAM: &str = "%: *: {%}: command not found || %: {%}: command not found || \
    {%}: command not found || %: #: {%}: not found || %: command not found: {%}";

/// The shell did not start the command.
pub const SHELL_REFUSAL: &str = "$zsh:#: * || $zsh: * || $(eval):#: * || $bash: * || $/bin/bash: * || $sh: #: *";

pub(super) const CRASHES: &[Rule] = &[
    rule("sanitizer", "*==ERROR: {%Sanitizer: %} on * || *==ERROR: {%Sanitizer: *} || SUMMARY: {%Sanitizer: %} *"),
    rule("sanitizer", "%:#:#: {runtime error: *} || $WARNING: {DATA RACE} || WARNING: {ThreadSanitizer: *} (pid=#)")
        .even_warnings(),
    rule("valgrind", "==#== {Invalid % of size #} || ==#== {Invalid free}*"),
    rule("panic", "thread '*' *panicked at '{*}', %:#:# || thread '*' *{has overflowed its stack}"),
    rule("panic", "thread '*' *panicked at *").needs(Paragraph, &["{*}", "{left: *}", "{right: *}"]),
    rule("go", "$panic: {*} [recovered* || $panic: {*} || $fatal error: {*}"),
    // An assertion without a message is told by its source.
    rule("exception", "{assert *}").last().needs(Paragraph, &["${AssertionError}"]),
    // Of chained exceptions, the last one ended the program.
    rule("exception", "File \"*\", line #, in * || File \"*\", line #").last().needs(Paragraph, &["${%: *} || ${%}"]),
    rule("exception", "$E {%Error: *}"),
    rule("java", "Error: {Could not find or load main class *} || Error: {Unable to access jarfile *}"),
    rule("exception", "Exception in thread \"*\" {*}").then(Section, &["$Caused by: {*}"]),
    rule("exception", "$Caused by: {%.%Exception*} || $Caused by: {%.%Error*}").last(),
    rule("exception", "Unhandled exception. {*} || ?? {(%Error) *} || ?? {(Mix) *}"),
    rule("exception", "PHP Fatal error: {*} || Fatal error: {*} || %.swift:#: Fatal error: {*}"),
    rule("exception", "%:#:in *': {* (%)} || %:#:in *': {*}"),
    rule("exception", "terminate called after throwing an instance of {*}").then(Paragraph, &["what(): {*}"]),
    rule("exception", "%: %:#: *: {Assertion * failed}. || {Assertion failed: *}, function *"),
    // Values follow the first line of Node's assertion errors.
    rule("exception", "{AssertionError [%]: *:}").then(Section, &["{*}", "? {*}", "? {*}"]),
    rule("exception", "${% [*Error]: *}"),
    rule(
        "exception",
        "${%Error: *} || ${%Error [%]: *} || ${Error [%]: *} || ${%Exception: *} || *Uncaught {%Error: *} || \
         *Uncaught (in promise) {*} || [{%Error: *}] ? || [{Error: *}] ? || {Error: Cannot find module *}",
    ),
    rule("exception", "{%Error: *} || {Error: *}").needs(Paragraph, &["at *:#:#*"]),
    rule("exception", "{Cannot find module '%'} from '*' || Exception during run: {*}"),
    rule("exception", "${%Error:} || ${%Exception:}").needs(Paragraph, &["{*}"]),
    rule("exception", "rake aborted? || rails aborted?").needs(Paragraph, &["{*}"]),
    rule("exception", "$In %.php line #:").needs(Section, &["{*}"]),
    // The message is wrapped, below the marked source.
    rule("powershell", "$Line |").needs(Paragraph, &["| ~*", "| {*}", "| {*}", "| {*}"]),
    rule("perl", "{Can't locate} % in ?INC (you may need to install the {%} module)*"),
    rule(
        "perl",
        "{Can't locate % in ?INC}* || {*} at %.p? line #. || {*} at %.p? line #, * || {*} at -e line #* || \
         {*} at %.t line #.",
    ),
    rule("lua", "lua%: %:#: {*} || lua: %:#: {*}"),
];

pub(super) const TOOL_ERRORS: &[Rule] = &[
    rule("signal", "%: line #: # {%}*(core dumped)* || %: line #: # {Segmentation} fault* || %: line #: # {Killed} *"),
    rule("signal", "%: line #: # {Aborted} * || %: line #: # {Floating} point * || %: line #: # {Bus} error *"),
    rule("shell", MISSING_PROGRAM),
    rule("shell", "'{%}' is not recognized as * || *The term '{%}' is not recognized *"),
    rule("shell", "%: line #: {*} || %sh: -c: line #: {*} || %: eval: line #: {*} || %.sh: #: {*} || sh: #: {*}"),
    rule("shell", "bash: {*} || /bin/bash: {*} || zsh:#: {*} || zsh: {*} || (eval):#: {*} || (eval):{%}:#: {*}"),
    // Package managers and task runners
    rule("npm", "npm error code {ERESOLVE} || npm ERR? code {ERESOLVE}")
        .then(Section, &["npm % {peer %} from * || npm % {peer *} from *"]),
    rule("npm", "npm % 404 {Not Found} - GET {*} || npm % notarget {No matching *} || npm % enoent {*: *}"),
    rule("npm", "npm error {Missing script: *} || npm ERR? {Missing script: *} || npm % {could not determine *}"),
    rule("npm", "npm error code {E%} || npm ERR? code {E%}")
        .needs(Paragraph, &["npm % syscall * || npm % path * || npm % {*}"]),
    rule("pnpm", "*{ERR_PNPM_NO_% *} || *{ERR_PNPM_FETCH% *} || *{ERR_PNPM_OUTDATED% *}"),
    rule("pnpm", "Error: {ERR_PNPM_%}").then(Section, &["× {*}"]),
    rule("pnpm", "ERR_PNPM_% {Command \"%\" not found}"),
    rule("yarn", "error {Command \"%\" not found}. || Usage Error: {*} || error {Couldn't find *}"),
    rule("pip", "ERROR: {Could not find a version that satisfies the requirement %}*"),
    rule(
        "pip",
        "ERROR: {No matching distribution *} || ERROR: {Could not open requirements *} || ERROR: {Cannot install *}",
    ),
    rule("pip", "error: {externally-managed-environment} || ERROR: {Failed building wheel *}"),
    rule("uv", "× {No solution found *}").then(Paragraph, &["╰─▶ {*}"]),
    rule("python", "%: {No module named *} || %: {can't open file *}"),
    rule("pytest", "ERROR: {file or directory not found: *} || ERROR: {not found: *}"),
    rule("cargo", "$error: {failed to *}").needs(Section, &["Caused by:", "{*}"]),
    rule("cargo", "$error: {no matching package *}").then(Paragraph, &["searched package name: {*}"]),
    rule("cargo", "$error: {could not find `Cargo.toml`} in * || $error: {no such command: *}"),
    rule("go", "$go: {*not found*} || $go: {*cannot *} || $go: {*: invalid *} || $go: {*unknown *} || $go: {no %*}"),
    rule("go", "${no required module provides *} || ${package % is not in std}* || *{import cycle not allowed}*"),
    rule("go", "$package %: {build constraints exclude all Go files} in *"),
    rule("apt", "$E: {*}"),
    rule("bundler", "{Could not find gem %}* || {Could not locate Gemfile}*"),
    rule("gem", "ERROR: While executing gem ... {*}").then(Paragraph, &["{*}"]),
    rule("make", "%: ??? {No rule to make target %}, needed by * || %: ??? {No rule to make target %}. Stop."),
    rule("make", "%: ??? {*}. Stop. || %: ??? {No rule to make target *}"),
    rule("gradle", "? What went wrong:")
        .needs(Paragraph, &["Execution failed for task * || A problem occurred * || {*}", "> {*}"]),
    rule("maven", "[ERROR] {*} ? line #, column #"),
    rule("maven", "[ERROR] Failed to execute goal *on project %: {*} || [ERROR] {*} -> [Help #]"),
    // Git
    rule("git", "{CONFLICT (%): Merge conflict} in * || {CONFLICT (*):} * || ? {[rejected]} * -> % {(*)}"),
    rule("git", "? {[remote rejected]} * -> % {(*)} || %: {Permission denied (publickey*} || remote: {*not found.}"),
    rule(
        "git",
        "error: {Your local changes *} by %: || error: {pathspec *} || error: {src refspec *} || git: {*}. See *",
    ),
    rule("git", "error: {The following untracked *} by %: || error: {patch failed}: * || {Author identity unknown}"),
    // Git follows these with a vaguer line of its own.
    rule("ssh", "ssh: {*} || {Host key verification failed.}"),
    rule("git", "error: {gpg failed to sign *} || error: {1Password: *} || *{Couldn't sign message*}"),
    rule("git", "$fatal: {*}"),
    rule(
        "git",
        "merge: {* not something we can merge} || {The following paths are ignored} by * || {No stash entries *}",
    ),
    rule(
        "git",
        "{There is no tracking information} * || error: {cannot % with rebase: *} || error: {failed to push} *",
    ),
    rule("patch", "patch: ???? {*} || {Hunk} ?# {FAILED} at #*"),
    // Networks, containers, clouds
    rule("curl", "*curl: {(#) *} after # ms* || *curl: {(#) *}"),
    rule(
        "docker",
        "*Error response from daemon: {*} || *{Cannot connect to the Docker daemon}* || *{failed to solve: *}",
    ),
    rule(
        "kubectl",
        "Error from server {*} || {The connection to the server * was refused}* || {Unable to connect to *}",
    ),
    // The explanation is wrapped to fit its frame, so only the first name that it quotes counts.
    rule("terraform", "│ Error: {*} || $Error: {*}")
        .needs(Section, &["*on %.tf* line #*", "#: * || │ #: *", "*\"{%}\"*"]),
    rule("terraform", "│ Error: {*}").then(Paragraph, &["│ *\"{%}\"*"]),
    rule("aws", "{An error occurred (%) *} || {Unable to locate credentials}*"),
    // Data
    rule("sqlite", "Error: in prepare, {*} || Error: stepping, {*} || Parse error*: {*} || Runtime error*: {*}"),
    rule(
        "psql",
        "psql:%:#: ERROR: {*} || %: error: connection to *FATAL: {*} || psql: error: *FATAL: {*} || psql: error: {*}",
    ),
    rule("psql", "$ERROR: {*}").needs(Paragraph, &["LINE #: * || DETAIL: *"]),
    rule("mysql", "ERROR {# (%)} at line #: {*} || ERROR {# (%): *}"),
    rule("redis", "(error) {*} || {Could not connect to Redis *}"),
    rule(
        "jq",
        "jq: error (at *): {*} || jq: error: {*} at <top-level>* || jq: error: {*} || jq: {parse error: *} || \
         ${parse error: *}",
    ),
    rule("python json", "{Expecting *}: line # column # (char #) || {Extra data}: line # column # (char #)"),
    rule("sed", "sed: -e expression ?#, char #: {*}"),
    rule("timeout", "{Command timed out}* || {command timed out}*"),
];

pub(super) const GENERIC_ERRORS: &[Rule] = &[
    rule(
        "",
        "$error: {*} || $Error: {*} || $ERROR: {*} || $FATAL: {*} || $Fatal: {*} || $error {@*} || $FATAL ERROR: {*}",
    )
    .then(Section, &["Caused by:", "{*}"]),
    rule("", "%: error: {*} || %: fatal error: {*} || %: fatal: {*} || %: ERROR: {*}"),
    // The same in other dress: in brackets, after a mark or a name, or as a structured log's last words.
    rule("", "$[ERROR] {*} || $[error] {*} || $[FATAL] {*} || $[?] %rror: {*} || $[?] {%Error: *} || $%: Error: {*}"),
    rule("", "$Error in *: {*} || $FAILED: {% % *} || E# #:#:#.# # %.go:#] \"command failed\" {*}"),
    // The C library's words for an error number, after the program's name or alone.
    rule(
        "libc",
        "${%: *No such file or directory*} || ${%: *Permission denied*} || ${%: *Is a directory} || \
         ${%: *Not a directory} || ${%: *File exists} || ${%: *Directory not empty} || \
         ${%: *Operation not permitted} || \
         ${%: *No space left on device} || ${%: *Read-only file system} || ${%: *Connection refused} || \
         ${%: *ddress already in use}",
    ),
    rule("libc", "${%: invalid option *} || ${%: unrecognized option *} || ${%: illegal option *} || ${%: cannot *}"),
    rule("libc", "${tar: *not *} || ${gzip: *not *} || ${%: missing *operand*}"),
];

pub(super) const TRAILERS: &[Rule] = &[
    rule("signal", "*{Segmentation} fault* || {Bus} error* || {Aborted} (core dumped) || {Floating} point exception*"),
    rule("", "%: ??? [*] {Error #} || $exit status {+} || *ELIFECYCLE* {failed}* || npm error {Lifecycle script *}"),
    rule(
        "",
        "error: {Recipe * failed} * || [%] ERROR {task failed} || $ERROR {task failed} || *ERROR {run failed}: * || {ninja: build stopped}*",
    ),
];
