//! The commands of a line that could put an error right, and those that must never be passed on as advice.

use super::category::{self, Category, VALUED_FLAGS, Weight};
use super::command::{SimpleCommand, base_name, has_flag, operands, short_flags};
use super::{Script, git, is_among};

/// One command that changes the project or its surroundings without discarding or publishing anything.
pub struct Remedy {
    pub kind: RemedyKind,
    /// Without the pipes and other commands of its line.
    pub command: String,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum RemedyKind {
    /// Installs, generates or migrates something that the project needs.
    Supplies,
    StartsService,
    Builds,
    Formats,
    /// Applies a linter's own corrections.
    FixesLint,
    /// Catches up with a remote, or configures git.
    UpdatesGit,
    /// Makes a folder or a link, or changes a file's mode.
    PreparesFile,
}

/// The same command, once as it failed and once as it worked.
pub struct Correction {
    pub wrong: String,
    pub right: String,
    /// It differs in the variables that are set for it.
    pub sets_variable: bool,
    /// It still has all of its arguments, and so does what was meant.
    pub keeps_arguments: bool,
}

const FORMATTERS: &str = "gofmt gofumpt goimports rustfmt black isort autopep8 shfmt clang-format stylua prettier \
    dprint swiftformat pint";
/// Words in a task's name or in a flag.
const TASKS: &[(RemedyKind, &str)] = &[
    (RemedyKind::FixesLint, "fix autocorrect"),
    (RemedyKind::Formats, "fmt format write"),
    (
        RemedyKind::Supplies,
        "install i add get tidy download vendor sync update upgrade restore rebuild generate gen codegen migrate trust",
    ),
    (RemedyKind::Builds, "build compile"),
];
/// With one of these, a formatter only reports.
const ONLY_REPORTS: &str = "--check -l -d --diff --dry-run --list-different";
/// Subcommands of git that can throw away changes or commits.
const GIT_DISCARDS: &str = "reset restore checkout clean stash rm revert filter-branch filter-repo";
/// Subcommands of git after which the files are not those that were there before.
const GIT_REWRITES: &str = "reset restore checkout switch stash merge rebase pull cherry-pick revert apply am";
/// Two commands that share less of their words than this are not the same command.
const MIN_SHARED_WORDS: f64 = 0.6;
/// Bounds the comparison of two long lines.
const MAX_COMPARED: usize = 16;

impl Script {
    pub fn remedies(&self) -> Vec<Remedy> {
        let remedy = |command| Some(Remedy { kind: remedy_kind(command)?, command: spelled(command) });
        self.own_commands().filter(|command| !discards(command)).filter_map(remedy).collect()
    }

    /// Whether the line can lose work, or gets past a check by force.
    pub fn is_reckless(&self) -> bool {
        self.commands.iter().any(discards)
    }

    /// Whether the line may have changed files in ways that its text does not tell.
    pub fn changes_unseen(&self) -> bool {
        self.own_commands().any(|command| match command.program.as_str() {
            "git" => git::changes_something(command) && is_git(command, GIT_REWRITES),
            "patch" | "sd" => true,
            _ => command.purpose.category == Category::Run && command.heredoc.is_some(),
        })
    }

    /// How this line mends a command of `failed` that was refused with `complaint`.
    pub fn correction_of(&self, failed: &Script, complaint: &str) -> Option<Correction> {
        let is_repeated = |old: &SimpleCommand| self.typed_commands().any(|new| spelled(new) == spelled(old));
        let mut suspects = failed.typed_commands().filter(|old| !is_repeated(old));
        suspects.find_map(|old| {
            let mut candidates = self.typed_commands();
            let new = candidates.find(|new| !discards(new) && !publishes(new) && corrects(new, old, complaint))?;
            let sets_variable =
                new.head.iter().any(|word| word.text.contains('=') && !words(old).contains(&&*word.text));
            let keeps_arguments = old.args.iter().all(|arg| words(new).contains(&&*arg.text));
            Some(Correction { wrong: spelled(old), right: spelled(new), sets_variable, keeps_arguments })
        })
    }

    /// The main program with its subcommand or task, such as `npm run lint`.
    pub fn task(&self) -> Option<String> {
        let command = self.main_command().filter(|command| !command.program.is_empty())?;
        let mut words = vec![command.program.as_str()];
        if super::programs::has_subcommands(&command.program) {
            for word in operands(&command.args, VALUED_FLAGS) {
                if word.text.len() > 24
                    || !word.text.bytes().all(|byte| byte.is_ascii_lowercase() || b":-".contains(&byte))
                {
                    break;
                }
                words.push(&word.text);
                if !category::is_task_prefix(&word.text) {
                    break;
                }
            }
        }
        Some(words.join(" "))
    }

    /// The first few, with filters, whose flags can be wrong too.
    fn typed_commands(&self) -> impl Iterator<Item = &SimpleCommand> {
        self.commands
            .iter()
            .filter(|command| !command.is_captured && command.purpose.weight > Weight::SetUp)
            .take(MAX_COMPARED)
    }

    /// Without set-up, filters and substitutions.
    fn own_commands(&self) -> impl Iterator<Item = &SimpleCommand> {
        self.commands
            .iter()
            .filter(|command| !command.is_filter && !command.is_captured && command.purpose.weight > Weight::SetUp)
    }
}

fn is_git(command: &SimpleCommand, subcommands: &str) -> bool {
    command.program == "git" && git::subcommand(command).is_some_and(|(name, _)| is_among(name, subcommands))
}

fn discards(command: &SimpleCommand) -> bool {
    let is_forced = || {
        has_flag(&command.args, "--force --force-with-lease --no-verify --no-gpg-sign --hard --abort --skip --amend")
            || command
                .args
                .iter()
                .any(|arg| short_flags(&arg.text).contains(['f', 'D']) || arg.text.contains("gpgsign"))
    };
    match command.program.as_str() {
        "git" => git::changes_something(command) && (is_git(command, GIT_DISCARDS) || is_forced()),
        "rm" | "rmdir" | "unlink" | "trash" | "remove-item" | "truncate" => true,
        _ => command.args.iter().any(|arg| {
            arg.text
                .split([':', '-'])
                .any(|word| is_among(word, "reset drop destroy prune purge wipe fresh down delete"))
        }),
    }
}

fn publishes(command: &SimpleCommand) -> bool {
    command.purpose.category == Category::Deploy || git::changes_something(command)
}

pub(super) fn remedy_kind(command: &SimpleCommand) -> Option<RemedyKind> {
    let has_operand = |names| command.args.iter().take(4).any(|arg| is_among(&arg.text, names));
    match command.purpose.category {
        Category::Git if is_git(command, "fetch pull submodule lfs config") && !has_operand("push migrate") => {
            (git::changes_something(command) || is_git(command, "fetch")).then_some(RemedyKind::UpdatesGit)
        }
        Category::Deploy
            if is_among(&command.program, "docker docker-compose podman colima brew systemctl service") =>
        {
            has_operand("up start").then_some(RemedyKind::StartsService)
        }
        Category::Other if is_among(&command.program, "chmod mkdir ln") => Some(RemedyKind::PreparesFile),
        Category::Build | Category::Run => task_kind(command),
        _ => None,
    }
}

fn task_kind(command: &SimpleCommand) -> Option<RemedyKind> {
    if has_flag(&command.args, ONLY_REPORTS) || command.args.iter().any(|arg| arg.text.ends_with(":check")) {
        return None;
    }
    if is_among(&command.program, FORMATTERS) {
        return Some(RemedyKind::Formats);
    }
    if command.program == "npm" && command.args.first().is_some_and(|arg| arg.text == "ci") {
        return Some(RemedyKind::Supplies);
    }
    if command.purpose.category == Category::Run && !super::programs::has_subcommands(&command.program) {
        return None;
    }
    let tasks = operands(&command.args, VALUED_FLAGS);
    let task = tasks.iter().map(|word| word.text.as_str()).filter(|word| !category::is_task_prefix(word));
    let flags =
        command.args.iter().map(|arg| arg.text.as_str()).filter(|arg| is_among(arg, "--fix --write --autocorrect"));
    let names = task.take(2).filter(|name| !name.contains(['/', '.'])).chain(flags);
    let words: Vec<&str> = names.flat_map(|name| name.split([':', '-', '_'])).collect();
    TASKS.iter().find(|(_, names)| words.iter().any(|word| is_among(word, names))).map(|&(kind, _)| kind)
}

/// Whether `new` is `old` started in another way, with more flags, or without a word that the complaint names.
fn corrects(new: &SimpleCommand, old: &SimpleCommand, complaint: &str) -> bool {
    if new.heredoc.is_some() || new.args.iter().any(|arg| arg.text.contains(['\n', '$'])) {
        return false;
    }
    let old_words = words(old);
    let new_words = words(new);
    let dropped: Vec<&str> = old_words.iter().copied().filter(|word| !new_words.contains(word)).collect();
    let shared = old_words.len() - dropped.len();
    let is_named = |word: &str| {
        let name = word.split('=').next().unwrap_or(word);
        let mut named = complaint.split(|c: char| c.is_whitespace() || "'\"`:".contains(c));
        named.any(|named| {
            named == word || named == name || (name.starts_with('-') && named == name.trim_start_matches('-'))
        })
    };
    let has_same_arguments = new.args.iter().map(|arg| &arg.text).eq(old.args.iter().map(|arg| &arg.text));
    if new.program == old.program && has_same_arguments {
        return true;
    }
    if has_same_arguments {
        return dropped.into_iter().any(is_named);
    }
    let added = || new_words.iter().filter(|word| !old_words.contains(word));
    let swaps_a_flag = dropped.len() == 1 && added().count() == 1 && added().all(|word| word.starts_with('-'));
    let shares_most = (2 * shared) as f64 >= MIN_SHARED_WORDS * (old_words.len() + new_words.len()) as f64;
    let is_alike = new.program == old.program && (swaps_a_flag || shares_most);
    // With another file or task in its place, it would be another command.
    let is_mended = |word: &str| word.starts_with('-') || added().any(|other| other.contains(word));
    let only_adds_flags = !old.is_filter && dropped.is_empty() && added().any(|word| word.starts_with('-'));
    is_alike && (only_adds_flags || dropped.into_iter().any(|word| is_named(word) && is_mended(word)))
}

fn words(command: &SimpleCommand) -> Vec<&str> {
    command.head.iter().chain(&command.args).take(4 * MAX_COMPARED).map(|word| word.text.as_str()).collect()
}

/// As it could be typed by itself in the line's starting folder.
fn spelled(command: &SimpleCommand) -> String {
    let words = command.head.iter().chain(&command.args).map(|word| {
        let is_plain = !word.text.is_empty() && word.text.split('=').all(|part| super::quote(part) == part);
        if is_plain || (word.expands && !word.text.contains(' ')) {
            word.text.as_str().into()
        } else {
            super::quote(&word.text)
        }
    });
    let line = words.collect::<Vec<_>>().join(" ");
    match command.folder.as_deref() {
        Some(folder) if !base_name(folder).is_empty() => format!("cd {} && {line}", super::quote(folder)),
        _ => line,
    }
}
