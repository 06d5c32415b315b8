//! Finds the program that a command really runs, behind `sudo`, `npx`, `uv run`, `python -m` and their like.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::command::{SimpleCommand, Word, base_name, first_operand, has_flag, short_flags};
use super::is_among;

/// Where the launched command begins among a launcher's arguments.
enum Start {
    FirstOperand,
    SecondOperand,
    /// At the operand after one of these subcommands.
    AfterSubcommand(&'static str),
    /// Right after one of these flags, which must come before any operand.
    AfterLeadingFlag(&'static str),
    /// Right after one of these flags, wherever it stands.
    AfterFlag(&'static str),
}
use Start::{AfterFlag, AfterLeadingFlag, AfterSubcommand, FirstOperand, SecondOperand};

/// The launchers, where their command starts, and their flags that take a value.
const LAUNCHERS: &[(&str, Start, &str)] = &[
    ("sudo doas", FirstOperand, "-u -g -h -p"),
    ("env cross-env", FirstOperand, "-u -C"),
    ("command builtin exec nohup setsid time unbuffer chronic caffeinate winpty xvfb-run corepack", FirstOperand, "-f"),
    ("nice ionice stdbuf watch", FirstOperand, "-n -c -o -e -i"),
    ("timeout gtimeout flock taskset", SecondOperand, "-k -s --signal --kill-after -w"),
    ("xargs", FirstOperand, "-n -I -P -L -d -a"),
    ("npx pnpx bunx uvx", FirstOperand, "-p --package --from --with --python --prefix -w --workspace"),
    ("npm pnpm yarn bun", AfterSubcommand("exec dlx x"), "-F --filter -C --dir --prefix --cwd --workspace --package"),
    (
        "uv poetry pipenv pdm rye pipx conda mamba micromamba",
        AfterSubcommand("run"),
        "--with --python -p --project --directory --extra --group --package --env-file -n --name -C",
    ),
    ("bundle composer asdf pyenv rbenv opam", AfterSubcommand("exec"), ""),
    ("coverage", AfterLeadingFlag("-m"), "run --source"),
    ("python py pypy", AfterLeadingFlag("-m"), "-W -X"),
    ("mise dotenv dotenvx doppler op infisical aws-vault fnm", AfterFlag("--"), ""),
    ("nix", AfterFlag("-c --command"), ""),
    ("rtk", AfterSubcommand("proxy err summary test"), ""),
    ("rtk", FirstOperand, ""),
];

/// More launchers in a row than anyone writes.
const MAX_LAUNCHERS: usize = 8;

/// Fills in the program and the arguments of `command`.
pub(super) fn see_through(mut words: Vec<Word>, command: &mut SimpleCommand) {
    let mut launchers = 0;
    loop {
        let assignments = words.iter().take_while(|word| is_assignment(&word.text)).count();
        let program = words.get(assignments).map(|word| program_name(&word.text)).unwrap_or_default();
        command.is_local |= words.get(assignments).is_some_and(|word| word.expands || word.text.contains('/'));
        command.head.extend(words.drain(..words.len().min(assignments + 1)));
        let Some(start) = launched_at(&program, &words).filter(|_| launchers < MAX_LAUNCHERS) else {
            command.program = program;
            command.args = words;
            return;
        };
        command.head.extend(words.drain(..start));
        command.is_local |= !is_among(&program, "sudo doas env command time timeout xargs rtk");
        launchers += 1;
    }
}

fn is_assignment(word: &str) -> bool {
    let name_length = word.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    word.starts_with("$env:") || (name_length > 0 && word[name_length..].trim_start_matches('+').starts_with('='))
}

/// `C:\Tools\Python3.12.exe` is `python`, and `typescript@5` is `typescript`.
fn program_name(word: &str) -> String {
    let base = base_name(word);
    let mut name = base.split_once('@').map_or(base, |(name, _)| name).to_ascii_lowercase();
    if let Some((stem, "exe" | "cmd" | "bat")) = name.rsplit_once('.') {
        name.truncate(stem.len());
    }
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    if unversioned.len() < name.len() && is_among(unversioned, "python pypy pip php ruby lua gcc g++ clang clang++") {
        name.truncate(unversioned.len());
    }
    name
}

fn launched_at(program: &str, args: &[Word]) -> Option<usize> {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| LAUNCHERS.iter().flat_map(|(names, ..)| names.split(' ')).collect());
    if !NAMES.contains(program) || args.is_empty() || (program == "command" && has_flag(&args[..1], "-v -V")) {
        return None;
    }
    LAUNCHERS.iter().filter(|(names, ..)| is_among(program, names)).find_map(|(_, start, valued_flags)| {
        let operand_in = |words| first_operand(words, valued_flags).map(|(_, rest)| args.len() - rest.len() - 1);
        let after = |flags| args.iter().position(|arg| is_among(&arg.text, flags)).map(|flag| flag + 1);
        let index = match *start {
            FirstOperand => operand_in(args),
            SecondOperand => operand_in(first_operand(args, valued_flags)?.1),
            AfterSubcommand(names) => {
                operand_in(first_operand(args, valued_flags).filter(|(name, _)| is_among(name, names))?.1)
            }
            AfterLeadingFlag(flags) => after(flags).filter(|&index| {
                first_operand(&args[..index], valued_flags).is_none_or(|(word, _)| is_among(word, valued_flags))
            }),
            AfterFlag(flags) => after(flags).filter(|_| args[0].text != "run" || program != "mise"),
        }?;
        args[index..].iter().any(|word| !is_assignment(&word.text)).then_some(index)
    })
}

/// The script that a shell is given on its command line.
pub(super) fn inline_script(program: &str, args: &[Word]) -> Option<String> {
    let joined = |words: &[Word]| words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    match program {
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "fish" => {
            let (script, rest) = first_operand(args, "-o -eo -euo")?;
            let flags = &args[..args.len() - rest.len()];
            flags.iter().any(|flag| short_flags(&flag.text).contains('c')).then(|| script.to_owned())
        }
        "powershell" | "pwsh" | "cmd" => {
            let flag = args.iter().position(|arg| is_among(&arg.text.to_ascii_lowercase(), "-c -command /c"))?;
            Some(joined(&args[flag + 1..]))
        }
        "eval" => Some(joined(args)),
        _ => None,
    }
}
