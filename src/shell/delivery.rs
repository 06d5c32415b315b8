//! What a command line does to get work out: branches, commits, pushes and pull requests.

use super::command::{SimpleCommand, Word, base_name, first_operand, has_flag, operands};
use super::{Script, git, is_among};

/// What `gh pr create` or `glab mr create` was given.
pub struct PullRequestDraft {
    pub title: Option<String>,
    pub body: Option<String>,
    pub branch: Option<String>,
}

pub enum ViewedPullRequest {
    /// That of the branch that is checked out.
    OfOwnBranch,
    Numbered(u32),
}

impl Script {
    pub fn pushes(&self) -> bool {
        self.git_calls("push").any(|args| !has_flag(args, "--dry-run -n --delete -d --help"))
    }

    pub fn runs_git_commit(&self) -> bool {
        self.git_calls("commit").any(|args| !has_flag(args, "--dry-run --help"))
    }

    /// The branch that the line leaves checked out, where it is sure to be a branch.
    pub fn switches_to(&self) -> Option<String> {
        let target = |command: &SimpleCommand| {
            let (name, args) = git::subcommand(command).filter(|_| command.program == "git")?;
            match (name, &operands(args, "")[..]) {
                ("checkout" | "switch", _) if has_flag(args, "-b -B -c -C") => {
                    value_of(args, &["-b", "-B", "-c", "-C"])
                }
                ("switch", [branch]) if !has_flag(args, "--detach -d") => literal(branch),
                ("checkout", [branch]) if args.len() == 1 && matches!(&*branch.text, "main" | "master") => {
                    literal(branch)
                }
                _ => None,
            }
        };
        self.commands.iter().rev().find_map(target)
    }

    pub fn opens_pull_request(&self) -> Option<PullRequestDraft> {
        let args = self.forge_calls("pr mr", "create").next()?;
        Some(PullRequestDraft {
            title: value_of(args, &["--title", "-t"]),
            body: value_of(args, &["--body", "-b", "--description"]),
            branch: value_of(args, &["--head", "-H", "--source-branch"]),
        })
    }

    /// The title that `gh issue create` or `glab issue create` was given.
    pub fn files_issue(&self) -> Option<String> {
        value_of(self.forge_calls("issue", "create").next()?, &["--title", "-t"])
    }

    /// The number that `gh issue close` or `glab issue close` was given.
    pub fn closes_issue(&self) -> Option<String> {
        let args = self.forge_calls("issue", "close").next()?;
        Some(base_name(first_operand(args, "-c --comment -r --reason -R --repo")?.0).to_owned())
    }

    /// The first `gh pr view` of this repository.
    pub fn views_pull_request(&self) -> Option<ViewedPullRequest> {
        let args = self.forge_calls("pr mr", "view").next().filter(|args| !has_flag(args, "-R --repo --web -w"))?;
        match &operands(args, "--json --jq -q --template -t")[..] {
            [] => Some(ViewedPullRequest::OfOwnBranch),
            [number, ..] => number.text.parse().ok().map(ViewedPullRequest::Numbered),
        }
    }

    /// Where the line's main program runs: relative to the starting folder, or absolute.
    pub fn main_folder(&self) -> Option<String> {
        let command = self.main_command()?;
        let folder = command.folder.as_deref()?;
        let told = command.args.first().filter(|flag| flag.text == "-C").and(command.args.get(1));
        match told {
            Some(told) if told.text.starts_with('/') || folder.is_empty() => literal(told),
            Some(told) => Some(format!("{folder}/{}", literal(told)?)),
            None => Some(folder.to_owned()),
        }
    }

    /// The arguments of each `git NAME`.
    fn git_calls(&self, name: &str) -> impl Iterator<Item = &[Word]> {
        let calls = self.commands.iter().filter(|command| command.program == "git").filter_map(git::subcommand);
        calls.filter(move |(subcommand, _)| *subcommand == name).map(|(_, args)| args)
    }

    /// The arguments of each `gh NOUN ACTION` or `glab NOUN ACTION`.
    fn forge_calls(&self, nouns: &str, action: &str) -> impl Iterator<Item = &[Word]> {
        let calls = self.commands.iter().filter(|command| matches!(&*command.program, "gh" | "glab"));
        let calls = calls.filter_map(git::subcommand).filter(move |(noun, _)| is_among(noun, nouns));
        let actions = calls.filter_map(|(_, args)| first_operand(args, "-R --repo"));
        actions.filter(move |(name, args)| *name == action && !has_flag(args, "--help --dry-run")).map(|(_, args)| args)
    }
}

fn value_of(args: &[Word], flags: &[&str]) -> Option<String> {
    args.iter().enumerate().find_map(|(place, arg)| match arg.text.split_once('=') {
        Some((flag, value)) if flags.contains(&flag) && !arg.expands => Some(value.to_owned()),
        None if flags.contains(&&*arg.text) => literal(args.get(place + 1)?),
        _ => None,
    })
}

fn literal(word: &Word) -> Option<String> {
    (!word.expands && !word.text.is_empty()).then(|| word.text.clone())
}
