//! The subcommands and their flags. A tool's are made from its parameters, so the two doors cannot drift apart.

use std::ffi::OsString;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, ValueHint, value_parser};
use providers::REGISTRY;

use crate::query::{EXPORT_PARAMETERS, Parameter, Shape, TOOLS, Tool, keys};
use crate::render::{self, Format};

pub const ERROR_FILE: &str = "error-file";
pub const FULL: &str = "full";
pub const FORMATS: &[(&str, Format)] =
    &[("text", Format::Text), ("markdown", Format::Markdown), ("html", Format::Html)];

/// By subcommand: what it does, for a person, and examples.
const WORDS: &[(&str, &str, &[&str])] = &[
    (
        "report",
        "What happened in a day, a week or any range",
        &["", "yesterday --format markdown", "--since monday --format html > week.html"],
    ),
    ("handoff", "Where a session left off, and what is next", &["", "--project shop --source codex --since yesterday"]),
    ("trace", "The session and request behind a commit, a file or a line", &["src/tax.py:12", "--commit HEAD"]),
    ("recall", "Whether an error was met before, and what fixed it", &["--command 'cargo test' --error-file log.txt"]),
    (
        "lessons",
        "Past decisions, dead ends, fixes, preferences and notes",
        &["rounding", "--project . --format markdown > LESSONS.md"],
    ),
    (
        "usage",
        "Tokens, and their cost estimated at API list prices",
        &["", "model --since 7d", "work --project shop", "project --since 2026-11-01 --until 2026-11-30"],
    ),
    ("git-log", "Commits across all projects", &["--since 7d --author dev@example.com"]),
    ("list", "Sessions, last active first", &["--project shop --since 7d"]),
    ("search", "Sessions that mention words", &["'\"rate limit\" redis'", "--regex 'E0\\d{3}'"]),
    ("collect", "Each session in a window, with its requests and files", &["--since yesterday --until yesterday"]),
    ("show", "One session's status, tokens and resume command", &["4f2a91c0"]),
    ("summary", "Everything about one session", &["4f2a91c0 --since today"]),
    ("changes", "The files that a session changed and read", &["4f2a91c0 --include-subagents=false"]),
    ("requests", "What was asked in a session", &["4f2a91c0"]),
    ("todos", "A session's todo list over time", &["4f2a91c0"]),
    ("errors", "What went wrong in a session, and what fixed it", &["4f2a91c0"]),
    ("decisions", "The choices made in a session", &["4f2a91c0"]),
    (
        "conversation",
        "A session's messages",
        &["4f2a91c0 --around 120 --include-tools", "4f2a91c0 --format markdown > transcript.md"],
    ),
    ("export", "The history as JSON Lines of flat rows", &["--since 30d > laptop.jsonl"]),
    ("serve", "The MCP server on stdio; also the default when stdin is not a terminal", &[]),
    ("setup", "Print the settings that register the server and its hooks with an agent", &["claude"]),
    ("doctor", "Where history is looked for, what was found, and why a session may be missing", &[""]),
    ("hook", "Answer an agent's hook, whose payload is on stdin", &[]),
    ("completions", "Print shell completions", &["zsh > ~/.zfunc/_session-insight"]),
];

/// For parameters whose name is enough for a model.
const HELP: &[(&str, &str)] = &[
    (keys::LIMIT.name, "The most items to show"),
    (keys::OFFSET.name, "Items to pass over"),
    (keys::MAX_BYTES.name, "Fit the JSON into 2000 to 36000 bytes, as over MCP"),
    (keys::ROLL_IN_SUBAGENTS.name, "Take in subagents"),
    (keys::INCLUDE_TOOLS.name, "Show tool calls too"),
    (keys::REGEX.name, "The keyword is a regular expression"),
    (keys::LINE.name, "A line of the file as it is now"),
    (keys::ID.name, "One lesson in full"),
    (keys::TAGS.name, "Tags, separated by commas"),
];

fn subcommand(name: &'static str) -> Command {
    let (about, examples) =
        WORDS.iter().find(|(known, ..)| *known == name).map_or(("", &[][..]), |(_, about, examples)| (about, examples));
    let lines: String =
        examples.iter().map(|example| format!("\n  session-insight {name} {example}").trim_end().to_owned()).collect();
    let command = Command::new(name).about(about);
    if lines.is_empty() { command } else { command.after_help(format!("Examples:{lines}")) }
}

pub fn command() -> Command {
    let agent = || Arg::new("agent").required(true).help(providers::names());
    Command::new(env!("CARGO_PKG_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help("Examples:\n  session-insight --demo report\n  session-insight report --since monday\n  session-insight handoff\n  session-insight setup claude")
        .args(global_flags())
        .subcommands(TOOLS.iter().filter_map(|tool| Some(of_tool(tool, tool.command?))))
        .subcommand(subcommand("export").args(EXPORT_PARAMETERS.iter().map(flag)))
        .subcommand(subcommand("serve"))
        .subcommand(subcommand("setup").arg(agent()))
        .subcommand(subcommand("doctor").args(output_flags("doctor")))
        .subcommand(subcommand("hook").arg(agent().help("claude or codex")))
        .subcommand(subcommand("completions").arg(Arg::new("shell").required(true).value_parser(value_parser!(clap_complete::Shell))))
}

fn global_flags() -> Vec<Arg> {
    let global = |name: String| {
        Arg::new(name.clone())
            .long(name)
            .global(true)
            .help_heading("Where and what to read (each also a SESSION_INSIGHT_* variable)")
    };
    let folder = |name| {
        global(name)
            .value_name("DIR")
            .value_hint(ValueHint::DirPath)
            .value_parser(value_parser!(OsString))
            .action(ArgAction::Append)
    };
    let switch = |name: &str| global(name.into()).action(ArgAction::SetTrue);
    let roots = REGISTRY
        .iter()
        .map(|provider| folder(format!("{}-dir", provider.name())).help(format!("{}'s folder", provider.label())));
    let others = [
        global("exclude".into())
            .value_name("GLOB")
            .value_parser(value_parser!(OsString))
            .action(ArgAction::Append)
            .help("Hide the projects with this name or path"),
        global("prices".into())
            .value_name("FILE")
            .value_hint(ValueHint::FilePath)
            .value_parser(value_parser!(OsString))
            .help("Add or override models' prices, from JSON"),
        switch("no-redact").help("Show secrets"),
        switch("demo").help("Use a built-in sample history"),
    ];
    [folder("home".into()).help("Read this home instead of yours; repeat for several")]
        .into_iter()
        .chain(roots)
        .chain(others)
        .collect()
}

fn of_tool(tool: &Tool, name: &'static str) -> Command {
    let positional = |parameter: &Parameter| {
        let argument =
            Arg::new(positional_id(parameter)).value_name(parameter.name.to_uppercase()).help(help(parameter));
        argument.num_args(1..).conflicts_with(parameter.name)
    };
    let error_file =
        Arg::new(ERROR_FILE).long(ERROR_FILE).value_name("FILE").help("Read the output from a file, or - for stdin");
    let full = Arg::new(FULL).long(FULL).action(ArgAction::SetTrue).help("Show everything, not the short form");
    subcommand(name)
        .args(tool.parameters.iter().filter(|parameter| parameter.is_main).map(positional))
        .args(tool.parameters.iter().map(flag))
        .args(takes_error_file(tool).then_some(error_file))
        .args(matches!(name, "report" | "handoff").then_some(full))
        .args(output_flags(name))
}

pub fn takes_error_file(tool: &Tool) -> bool {
    tool.parameters.iter().any(|parameter| parameter.name == keys::OUTPUT.name)
}

pub fn positional_id(parameter: &Parameter) -> String {
    format!("main_{}", parameter.name)
}

fn help(parameter: &Parameter) -> String {
    let detail = parameter.help();
    match HELP.iter().find(|(name, _)| *name == parameter.name) {
        Some((_, words)) if detail.starts_with(char::is_lowercase) => format!("{words} ({detail})"),
        Some((_, words)) => (*words).to_owned(),
        None => detail,
    }
}

fn flag(parameter: &Parameter) -> Arg {
    let flag = Arg::new(parameter.name)
        .long(parameter.name.replace('_', "-"))
        .value_name(parameter.name.to_uppercase())
        .help(help(parameter));
    match parameter.shape {
        Shape::Flag => flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL"),
        Shape::List => flag.action(ArgAction::Append),
        Shape::Count(_) => flag.value_name("N").allow_negative_numbers(true),
        // An offset such as -08:00 is no flag.
        _ => flag.allow_hyphen_values(parameter.name == keys::TIMEZONE.name || parameter.is_main),
    }
}

fn output_flags(command: &str) -> [Arg; 3] {
    let offered = FORMATS.iter().filter(|(_, format)| render::formats(command).contains(format)).map(|(name, _)| *name);
    [
        Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the JSON that MCP returns"),
        Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(PossibleValuesParser::new(offered.chain(["json"]))),
        Arg::new("lang").long("lang").value_name("LANG").value_parser(["en", "zh"]).help("Default: from the locale"),
    ]
}

/// Lets `--flag false` stand for `--flag=false`, while `--flag word` still leaves the word to be the main argument.
pub fn joined_flag_values(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_switch = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")).map(|name| name.replace('-', "_"));
        TOOLS
            .iter()
            .flat_map(|tool| tool.parameters)
            .any(|parameter| parameter.shape == Shape::Flag && Some(parameter.name) == name.as_deref())
    };
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match joined.last_mut().filter(|last| (word == "true" || word == "false") && is_switch(last)) {
            Some(switch) => switch.extend([OsString::from("="), word]),
            None => joined.push(word),
        }
    }
    joined
}

/// The subcommand that the words name, even if the rest of them is wrong.
pub fn subcommand_in(words: &[OsString]) -> Option<Command> {
    let command = command();
    words.iter().skip(1).find_map(|word| command.find_subcommand(word)).cloned()
}

pub fn known_flags(subcommand: &Command) -> String {
    let flags: Vec<String> =
        subcommand.get_arguments().filter_map(Arg::get_long).map(|long| format!("--{long}")).collect();
    format!("The flags of `{}` are: {}.", subcommand.get_name(), flags.join(", "))
}
