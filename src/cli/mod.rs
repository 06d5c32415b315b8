//! The command-line door: decode, call a query, print.

mod chinese;
mod definition;
mod output;
mod places;
mod setup;
mod typed;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use serde_json::{Map, Value};

use crate::history::Settings;
use crate::query::{self, Caller, Parameter, Shape, TOOLS, Tool, keys};
use crate::sentences::command_line::{ERROR, FLAGS_ARE, HINT, RUN_FROM_CACHE, WARNING};
use crate::sentences::{BadArgument, BadValue, Expected, Language, Sentence};
use crate::{hook, mcp};
use definition::PROGRAM;
use output::Output;
use places::Places;

const IDLE_VARIABLE: &str = "SESSION_INSIGHT_IDLE_TIMEOUT_MS";
const MAX_ERROR_BYTES: u64 = 128 << 20;

enum Failure {
    Usage(clap::Error),
    BadArgument(BadArgument),
    /// By a query, which has already put it into words.
    Refused(String),
    Io(io::Error),
}

impl From<BadArgument> for Failure {
    fn from(problem: BadArgument) -> Self {
        Self::BadArgument(problem)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub fn run() -> ExitCode {
    let words = typed::joined_flag_values(std::env::args_os());
    let language = typed::language(&words);
    let Err(failure) = parse(&words, language).and_then(|matches| dispatch(&matches, language)) else {
        return ExitCode::SUCCESS;
    };
    let program = definition::command(language);
    let subcommand = typed::subcommand(&words, &program);
    let code = explain(failure, subcommand, language);
    // An agent takes a hook's failure as a reason to block, so even one that is set up wrongly exits 0.
    let is_excused = subcommand.is_some_and(|subcommand| subcommand.get_name() == "hook");
    ExitCode::from(if is_excused { 0 } else { code })
}

fn parse(words: &[OsString], language: Language) -> Result<ArgMatches, Failure> {
    definition::command(language).try_get_matches_from(words).map_err(Failure::Usage)
}

/// Gives the exit code.
fn explain(failure: Failure, subcommand: Option<&Command>, language: Language) -> u8 {
    let (code, message) = match failure {
        Failure::Usage(error) => return explain_usage(&error, subcommand, language),
        Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Failure::Io(error) => (1, error.to_string()),
        Failure::BadArgument(problem) => (2, problem.worded(language)),
        Failure::Refused(message) => (2, message),
    };
    output::say(ERROR, &message, language);
    code
}

/// clap also hands over the help and the version as errors.
fn explain_usage(error: &clap::Error, subcommand: Option<&Command>, language: Language) -> u8 {
    if error.use_stderr() && language == Language::Chinese {
        output::say(ERROR, &chinese::problem(error), language);
        for tip in chinese::tips(error, subcommand) {
            output::say(HINT, &tip, language);
        }
    } else {
        let _ = error.print();
    }
    if let Some(subcommand) = subcommand.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
        let flags: Vec<String> =
            subcommand.get_arguments().filter_map(Arg::get_long).map(|long| format!("--{long}")).collect();
        output::say(HINT, &FLAGS_ARE.filled(language, &[subcommand.get_name(), &flags.join(", ")]), language);
    }
    if error.use_stderr() { 2 } else { 0 }
}

fn dispatch(all: &ArgMatches, language: Language) -> Result<(), Failure> {
    let (name, matches) = match all.subcommand() {
        Some(chosen) => chosen,
        None if io::stdin().is_terminal() => return Ok(definition::command(language).print_help()?),
        None => ("serve", all),
    };
    // Only in Chinese; clap answers its own.
    if name == "help" {
        let command = matches.get_one::<String>("command").map(String::as_str);
        let words: Vec<OsString> = [PROGRAM].into_iter().chain(command).chain(["--help"]).map(OsString::from).collect();
        return parse(&words, language).map(drop);
    }
    if name == "completions"
        && let Some(shell) = matches.get_one::<clap_complete::Shell>("shell")
    {
        let mut script = Vec::new();
        clap_complete::generate(*shell, &mut definition::command(language), PROGRAM, &mut script);
        return Ok(output::print(&String::from_utf8_lossy(&script))?);
    }
    let places = Places::resolve(matches)?;
    let settings = places.settings.clone();
    match name {
        "serve" => Ok(mcp::serve(settings, idle_timeout()?)?),
        "hook" => {
            hook::run(matches.get_one::<String>("agent").map_or("", String::as_str), settings);
            Ok(())
        }
        "setup" => {
            output::print(&setup::settings_for(matches, &places)?)?;
            if setup::is_run_from_cache() {
                output::say(WARNING, RUN_FROM_CACHE.text(language), language);
            }
            Ok(())
        }
        "doctor" => {
            let output = Output::chosen(matches, language);
            let caller = output.caller();
            let reply = output::with_progress(&caller.progress, || query::doctor::examine(&settings, &caller));
            Ok(output.show(name, reply)?)
        }
        "export" => export(matches, &settings, language),
        _ => TOOLS
            .iter()
            .filter(|tool| tool.command == Some(name))
            .try_for_each(|tool| ask(tool, name, matches, &settings, language)),
    }
}

fn export(matches: &ArgMatches, settings: &Arc<Settings>, language: Language) -> Result<(), Failure> {
    let arguments = arguments(query::EXPORT_PARAMETERS, matches);
    let caller = Caller { language, ..Caller::default() };
    let mut out = io::BufWriter::new(io::stdout().lock());
    let warnings = query::export::export(arguments, settings, &caller, &mut out).map_err(Failure::Refused)??;
    for warning in warnings {
        output::say(WARNING, &settings.redactor.apply(&warning), language);
    }
    Ok(())
}

fn ask(
    tool: &Tool,
    command: &str,
    matches: &ArgMatches,
    settings: &Arc<Settings>,
    language: Language,
) -> Result<(), Failure> {
    let output = Output::chosen(matches, language);
    let mut arguments = arguments(tool.parameters, matches);
    if definition::takes_error_file(tool) {
        let file = matches.get_one::<String>(definition::ERROR_FILE);
        let is_piped = !arguments.contains_key(keys::OUTPUT.name) && !io::stdin().is_terminal();
        if let Some(file) = file.map(String::as_str).or(is_piped.then_some("-")) {
            let text = read_error(file).map_err(|error| {
                BadValue::Unreadable { path: file.into(), cause: error.to_string() }.of("--error-file")
            })?;
            // In `make 2>&1 | recall --error-file -`, a quiet command is no mistake.
            if text.trim().is_empty() && matches.contains_id(definition::ERROR_FILE) {
                return Ok(());
            }
            arguments.insert(keys::OUTPUT.name.into(), text.into());
        }
    }
    let caller = output.caller();
    let reply = output::with_progress(&caller.progress, || query::ask(tool, arguments, settings, &caller))
        .map_err(Failure::Refused)?;
    Ok(output.show(command, reply)?)
}

/// The arguments as MCP would carry them. Checking them is the query's job, so both doors refuse alike.
fn arguments(parameters: &[Parameter], matches: &ArgMatches) -> Map<String, Value> {
    let value = |parameter: &Parameter| {
        let ids = [parameter.name.to_owned(), definition::positional_id(parameter)];
        let words: Vec<&str> = ids
            .iter()
            .filter_map(|id| matches.try_get_many::<String>(id).ok()?)
            .flatten()
            .map(String::as_str)
            .collect();
        let separator = if parameter.shape == Shape::List { "," } else { " " };
        (!words.is_empty()).then(|| (parameter.name.to_owned(), words.join(separator).into()))
    };
    parameters.iter().filter_map(value).collect()
}

fn read_error(file: &str) -> io::Result<String> {
    let mut bytes = Vec::new();
    match file {
        "-" => io::stdin().take(MAX_ERROR_BYTES).read_to_end(&mut bytes)?,
        file if std::path::Path::new(file).is_file() => return providers::read_small(file.as_ref()),
        // Such as the pipe behind `<(make 2>&1)`.
        file => std::fs::File::open(file)?.take(MAX_ERROR_BYTES).read_to_end(&mut bytes)?,
    };
    Ok(providers::decode(&bytes).into_owned())
}

/// Unset, empty or 0 means never.
fn idle_timeout() -> Result<Option<Duration>, BadArgument> {
    let text = std::env::var(IDLE_VARIABLE).unwrap_or_default();
    if text.trim().is_empty() {
        return Ok(None);
    }
    match text.trim().parse() {
        Ok(0) => Ok(None),
        Ok(milliseconds) => Ok(Some(Duration::from_millis(milliseconds))),
        Err(_) => {
            Err(BadValue::Unexpected { expected: Expected::Milliseconds, given: format!("{text:?}") }.of(IDLE_VARIABLE))
        }
    }
}

#[cfg(test)]
pub fn demo_places() -> Places {
    Places::resolve(&definition::command(Language::English).get_matches_from([PROGRAM, "--demo"])).unwrap()
}
