//! The files that a command reads, writes, moves or deletes.

use super::command::{SimpleCommand, Word, base_name, flag_value, has_flag, operands, resolve, short_flags};
use super::{git, inline_scripts, is_among};

/// Paths use `/`, and are absolute or relative to the folder in which the line started.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Effect {
    /// The file may or may not have existed before.
    Write(String),
    /// The file existed before.
    Edit(String),
    Delete(String),
    Move {
        from: String,
        to: String,
    },
    Read(String),
}

type MakeEffect = fn(String) -> Effect;

/// Programs that do one thing to each operand, and their flags that take a value.
const PER_OPERAND: &[(&str, MakeEffect, &str)] = &[
    ("cat bat less more tac", Effect::Read, "-r --line-range -l"),
    ("head tail", Effect::Read, "-n -c"),
    ("nl", Effect::Read, "-b -w -s -v -n"),
    ("get-content", Effect::Read, "-TotalCount -Tail -Head -First -Encoding"),
    ("rm unlink trash remove-item", Effect::Delete, "-ErrorAction"),
    ("tee", Effect::Write, ""),
];

/// Package managers, the subcommands that record the packages which they are given, and the file in which they do.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("go", "get", "go.mod"),
    ("cargo", "add remove", "Cargo.toml"),
    ("npm pnpm yarn bun", "add install i remove uninstall", "package.json"),
    ("uv poetry pdm", "add remove", "pyproject.toml"),
    ("bundle", "add remove", "Gemfile"),
    ("composer", "require remove", "composer.json"),
];
const VALUED_PACKAGE_FLAGS: &str = "--cache --cache-folder --store-dir --registry --userconfig --loglevel --reporter --omit \
    --include --only --tag --network-timeout --network-concurrency --install-strategy --before --cpu --os";
/// With these, no manifest changes, or that of another folder does.
const OTHER_PLACE_FLAGS: &str = "-g --global --no-save --dry-run -h --help -C -p --package --manifest-path --prefix \
    --cwd --dir --directory --project --script -w --workspace -F --filter -r --recursive";

pub(super) fn of(command: &SimpleCommand) -> Vec<Effect> {
    let folder = command.folder.as_deref();
    let mut effects = each(folder, &command.redirected_from, Effect::Read);
    effects.extend(match command.program.as_str() {
        "git" => of_git(command),
        "mv" => transfers(folder, &command.args).into_iter().flat_map(moved).collect(),
        "touch" => touched(folder, &command.args),
        "cp" => transfers(folder, &command.args).into_iter().flat_map(copied).collect(),
        "sed" | "gsed" | "perl" if edits_in_place(command) => each(folder, edited_files(&command.args), Effect::Edit),
        "sed" | "gsed" => each(folder, edited_files(&command.args), Effect::Read),
        program => PER_OPERAND
            .iter()
            .find(|(names, ..)| is_among(program, names))
            .map(|&(_, make, valued_flags)| each(folder, operands(&command.args, valued_flags), make))
            .unwrap_or_default(),
    });
    effects.extend(each(folder, &edited_manifest(command), Effect::Edit));
    effects.extend(each(folder, &inline_scripts::edited_files(command), Effect::Edit));
    effects.extend(each(folder, &command.redirected_to, Effect::Write));
    effects
}

pub(super) fn edits_in_place(command: &SimpleCommand) -> bool {
    let is_in_place = |arg: &Word| {
        let after_plain_flags =
            short_flags(&arg.text).trim_start_matches(['p', 'n', 'l', 'w', 'E', 'r', 'z', '0', '7']);
        after_plain_flags.starts_with('i') || arg.text.starts_with("--in-place") || arg.text == "--inplace"
    };
    matches!(command.program.as_str(), "sed" | "gsed" | "perl" | "yq") && command.args.iter().any(is_in_place)
}

fn edited_manifest(command: &SimpleCommand) -> Option<Word> {
    let (_, subcommands, manifest) = MANIFESTS.iter().find(|(programs, ..)| is_among(&command.program, programs))?;
    let [subcommand, _package, ..] = operands(&command.args, VALUED_PACKAGE_FLAGS)[..] else {
        return None;
    };
    (is_among(&subcommand.text, subcommands) && !has_flag(&command.args, OTHER_PLACE_FLAGS))
        .then(|| Word { text: (*manifest).to_owned(), expands: false })
}

fn each<'a>(folder: Option<&str>, paths: impl IntoIterator<Item = &'a Word>, make: MakeEffect) -> Vec<Effect> {
    paths.into_iter().filter_map(|path| file(folder, path)).map(make).collect()
}

fn file(folder: Option<&str>, path: &Word) -> Option<String> {
    let is_device = |path: &str| ["/dev/", "/proc/", "/sys/"].iter().any(|root| path.starts_with(root));
    resolve(folder, path).filter(|path| !path.is_empty() && !is_device(path))
}

/// An empty file above the folder of the work is a marker for some process, and no change.
fn touched(folder: Option<&str>, args: &[Word]) -> Vec<Effect> {
    let paths = operands(args, "-d -t -r").into_iter().filter_map(|path| file(folder, path));
    paths.filter(|path| !path.starts_with("../")).map(Effect::Write).collect()
}

/// The operands of `sed` or `perl` that are not its script.
fn edited_files(args: &[Word]) -> Vec<&Word> {
    const SCRIPT_FLAGS: &str = "-e -f -ne -pe -Ee -0pe --expression --file";
    let mut files = operands(args, SCRIPT_FLAGS);
    // BSD sed takes the backup suffix as a word of its own.
    files.retain(|word| !word.text.is_empty() && !is_among(&word.text, ".bak .orig"));
    files.split_off(files.len().min(usize::from(!has_flag(args, SCRIPT_FLAGS))))
}

fn of_git(command: &SimpleCommand) -> Vec<Effect> {
    let Some((subcommand, args)) =
        git::subcommand(command).filter(|(_, args)| !has_flag(args, "--cached -n --dry-run"))
    else {
        return Vec::new();
    };
    let folder = match flag_value(&command.args[..command.args.len() - args.len()], "-C") {
        Some(path) => resolve(command.folder.as_deref(), path),
        None => command.folder.as_deref().map(str::to_owned),
    };
    match subcommand {
        "rm" => each(folder.as_deref(), operands(args, ""), Effect::Delete),
        "mv" => transfers(folder.as_deref(), args).into_iter().flat_map(moved).collect(),
        _ => Vec::new(),
    }
}

/// The source and the destination of one file, where they are known.
type Transfer = (Option<String>, Option<String>);

fn transfers(folder: Option<&str>, args: &[Word]) -> Vec<Transfer> {
    let mut sources = operands(args, "-t -S");
    let named_folder = flag_value(args, "-t");
    let Some(target) = named_folder.or_else(|| sources.pop()) else {
        return Vec::new();
    };
    let has_extension = |word: &Word| base_name(&word.text).rfind('.').is_some_and(|dot| dot > 0);
    // The disk is not consulted, so `mv a.py lib` is taken to name a folder, and `mv a.env .env` a file.
    let looks_like_folder = |source| {
        has_extension(source) && !base_name(&target.text).contains(|c: char| c == '.' || c.is_ascii_uppercase())
    };
    let is_folder = named_folder.is_some() || sources.len() > 1 || matches!(base_name(&target.text), "" | "." | "..");
    let destination = |source: &'_ Word, into_folder: bool| {
        if !into_folder {
            return file(folder, target);
        }
        let text = format!("{}/{}", target.text, base_name(source.text.trim_end_matches('/')));
        file(folder, &Word { text, expands: target.expands || source.expands })
    };
    sources
        .iter()
        .map(|&source| {
            let into_folder = is_folder || looks_like_folder(source);
            // A pattern may match many files, which makes the target a folder.
            (file(folder, source), destination(source, into_folder || source.text.contains('*')))
        })
        .collect()
}

fn moved(transfer: Transfer) -> Option<Effect> {
    match transfer {
        (Some(from), Some(to)) => Some(Effect::Move { from, to }),
        (from, to) => from.map(Effect::Delete).or(to.map(Effect::Write)),
    }
}

fn copied((from, to): Transfer) -> impl Iterator<Item = Effect> {
    from.map(Effect::Read).into_iter().chain(to.map(Effect::Write))
}
