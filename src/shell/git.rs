//! Which version-control commands change something, and what their commits are called.

use super::command::{SimpleCommand, Word, first_operand, has_flag, operands, short_flags};
use super::is_among;

const GLOBAL_VALUED_FLAGS: &str = "-C -c --git-dir --work-tree -R --repo --repository";

const GIT_CHANGES: &str = "add am apply checkout cherry-pick clean clone commit filter-branch filter-repo gc init \
    merge mv prune pull push rebase reset restore revert rm switch update-index update-ref";

/// Subcommands that only list or show, unless one of these words follows.
const GIT_GROUPS: &[(&str, &str)] = &[
    ("remote", "add remove rm rename set-url set-head prune"),
    ("worktree", "add remove move prune lock unlock repair"),
    ("submodule", "add update init deinit sync"),
    ("notes", "add append edit remove"),
    ("bisect", "start good bad reset run skip"),
    ("sparse-checkout", "init set add disable"),
    ("lfs", "install track untrack pull push migrate"),
];

const LISTING_FLAGS: &str = "-l --list -a --all -r --remotes -v -vv -n --contains --no-contains --merged --no-merged \
    --points-at --show-current --sort --format";

const FORGE_CHANGES: &str = "create merge close reopen edit comment review ready delete checkout clone fork sync \
    rename archive upload run rerun cancel enable disable set add remove approve update update-branch";

const JJ_CHANGES: &str = "new commit ci describe desc squash split rebase abandon edit restore undo absorb duplicate \
    revert push create set move delete forget init clone";

pub(super) fn subcommand(command: &SimpleCommand) -> Option<(&str, &[Word])> {
    first_operand(&command.args, GLOBAL_VALUED_FLAGS)
}

pub(super) fn changes_something(command: &SimpleCommand) -> bool {
    if !matches!(command.program.as_str(), "git" | "gh" | "glab" | "jj") {
        return false;
    }
    let Some((subcommand, args)) = subcommand(command).filter(|(_, args)| !has_flag(args, "--dry-run --help --check"))
    else {
        return false;
    };
    let action = first_operand(args, GLOBAL_VALUED_FLAGS).map_or("", |(action, _)| action);
    match (command.program.as_str(), subcommand) {
        ("git", "stash") => !is_among(action, "list show"),
        ("git", "branch" | "tag") => {
            has_flag(args, "-d -D -m -M -f -u --delete --move --set-upstream-to --unset-upstream")
                || (subcommand == "tag" && has_flag(args, "-a"))
                || (!action.is_empty() && !has_flag(args, LISTING_FLAGS))
        }
        ("git", "config") => {
            has_flag(args, "--unset --unset-all") || (action != "get" && operands(args, "-f --file").len() > 1)
        }
        ("git", "clean") => !args.iter().any(|arg| short_flags(&arg.text).contains('n')),
        ("git", _) => {
            is_among(subcommand, GIT_CHANGES)
                || GIT_GROUPS.iter().any(|&(group, changes)| group == subcommand && is_among(action, changes))
        }
        ("jj", "git" | "bookmark") => is_among(action, JJ_CHANGES),
        ("jj", _) => is_among(subcommand, JJ_CHANGES),
        (_, "api") => api_call_writes(action, args),
        _ => is_among(action, FORGE_CHANGES),
    }
}

fn api_call_writes(endpoint: &str, args: &[Word]) -> bool {
    let mentions = |methods| args.iter().any(|arg| is_among(arg.text.trim_start_matches("-X"), methods));
    if endpoint == "graphql" {
        return args.iter().any(|arg| arg.text.contains("mutation"));
    }
    mentions("POST PUT PATCH DELETE") || (has_flag(args, "-f -F --field --raw-field --input") && !mentions("GET"))
}

pub(super) fn makes_commit(command: &SimpleCommand) -> bool {
    is_among(&command.program, "git jj")
        && subcommand(command).is_some_and(|(name, args)| match name {
            "commit" => !has_flag(args, "--dry-run --help"),
            "merge" | "cherry-pick" | "revert" => {
                !has_flag(args, "--abort --quit --no-commit --squash --ff-only --help")
            }
            _ => false,
        })
}

/// The first paragraph of the message on one line, which is what git calls the subject.
pub(super) fn commit_subject(command: &SimpleCommand) -> Option<String> {
    let (_, args) = subcommand(command).filter(|(name, _)| *name == "commit")?;
    let (message, expands) = message(args, command.heredoc.as_ref())?;
    let lines = message.lines().map(str::trim).skip_while(|line| line.is_empty());
    let subject = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let is_unknown = subject.is_empty() || (expands && subject.contains(['$', '`']));
    (!is_unknown).then_some(subject)
}

/// The message, and whether the shell expands a part of it.
fn message<'a>(args: &'a [Word], stdin: Option<&'a Word>) -> Option<(&'a str, bool)> {
    let whole = |word: &'a Word| (word.text.as_str(), word.expands);
    args.iter().enumerate().find_map(|(index, arg)| {
        let next = args.get(index + 1);
        // `-am` bundles flags that take no value before the one that does.
        let bundled = short_flags(&arg.text).trim_start_matches(['a', 'q', 's', 'n', 'v']).strip_prefix('m');
        match (arg.text.as_str(), bundled.or_else(|| arg.text.strip_prefix("--message="))) {
            ("--message", _) | (_, Some("")) => next.map(whole),
            (_, Some(attached)) => Some((attached, arg.expands)),
            ("-F" | "--file", _) if next.is_some_and(|file| is_among(&file.text, "- /dev/stdin")) => stdin.map(whole),
            ("-F-" | "--file=-", _) => stdin.map(whole),
            _ => None,
        }
    })
}
