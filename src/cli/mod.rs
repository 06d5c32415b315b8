//! The command-line door: decode, call a query, print.

mod definition;
mod output;
mod places;
mod setup;

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::ArgMatches;
use serde_json::{Map, Value};

use crate::history::Settings;
use crate::query::{self, Caller, Parameter, Shape, TOOLS, Tool, keys};
use crate::{hook, mcp};
use output::Output;
use places::Places;

const IDLE_VARIABLE: &str = "SESSION_INSIGHT_IDLE_TIMEOUT_MS";
const MAX_ERROR_BYTES: u64 = 128 << 20;

enum Failure {
    BadArgument(String),
    Io(io::Error),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::BadArgument(message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub fn run() -> ExitCode {
    let words = definition::joined_flag_values(std::env::args_os());
    let code = match definition::command().try_get_matches_from(&words).map(|matches| dispatch(&matches)) {
        Ok(Ok(())) => 0,
        Ok(Err(Failure::Io(error))) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Ok(Err(Failure::Io(error))) => {
            output::say("error", &error.to_string());
            1
        }
        Ok(Err(Failure::BadArgument(message))) => {
            output::say("error", &message);
            2
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.kind() == clap::error::ErrorKind::UnknownArgument
                && let Some(subcommand) = definition::subcommand_in(&words)
            {
                output::say("hint", &definition::known_flags(&subcommand));
            }
            if usage.use_stderr() { 2 } else { 0 }
        }
    };
    // An agent takes a hook's failure as a reason to block, so even one that is set up wrongly exits 0.
    let is_excused =
        code != 0 && definition::subcommand_in(&words).is_some_and(|subcommand| subcommand.get_name() == "hook");
    ExitCode::from(if is_excused { 0 } else { code })
}

fn dispatch(all: &ArgMatches) -> Result<(), Failure> {
    let (name, matches) = match all.subcommand() {
        Some(chosen) => chosen,
        None if io::stdin().is_terminal() => return Ok(definition::command().print_help()?),
        None => ("serve", all),
    };
    if name == "completions"
        && let Some(shell) = matches.get_one::<clap_complete::Shell>("shell")
    {
        let mut script = Vec::new();
        clap_complete::generate(*shell, &mut definition::command(), env!("CARGO_PKG_NAME"), &mut script);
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
        "setup" => Ok(output::print(&setup::settings_for(matches, &places)?)?),
        "doctor" => {
            let output = Output::chosen(matches);
            let caller = output.caller();
            let reply = output::with_progress(&caller.progress, || query::doctor::examine(&settings, &caller));
            Ok(output.show(name, reply)?)
        }
        "export" => {
            let arguments = arguments(query::EXPORT_PARAMETERS, matches);
            let warnings = query::export::export(
                arguments,
                &settings,
                &Caller::default(),
                &mut io::BufWriter::new(io::stdout().lock()),
            )??;
            warnings.iter().for_each(|warning| output::say("warning", &settings.redactor.apply(warning)));
            Ok(())
        }
        _ => TOOLS
            .iter()
            .filter(|tool| tool.command == Some(name))
            .try_for_each(|tool| ask(tool, name, matches, &settings)),
    }
}

fn ask(tool: &Tool, command: &str, matches: &ArgMatches, settings: &Arc<Settings>) -> Result<(), Failure> {
    let output = Output::chosen(matches);
    let mut arguments = arguments(tool.parameters, matches);
    if definition::takes_error_file(tool) {
        let file = matches.get_one::<String>(definition::ERROR_FILE);
        let is_piped = !arguments.contains_key(keys::OUTPUT.name) && !io::stdin().is_terminal();
        if let Some(file) = file.map(String::as_str).or(is_piped.then_some("-")) {
            let text = read_error(file).map_err(|error| format!("--error-file: cannot read {file}: {error}."))?;
            // In `make 2>&1 | recall --error-file -`, a quiet command is no mistake.
            if text.trim().is_empty() && matches.contains_id(definition::ERROR_FILE) {
                return Ok(());
            }
            arguments.insert(keys::OUTPUT.name.into(), text.into());
        }
    }
    let caller = output.caller();
    let reply = output::with_progress(&caller.progress, || query::ask(tool, arguments, settings, &caller))?;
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
fn idle_timeout() -> Result<Option<Duration>, String> {
    let text = std::env::var(IDLE_VARIABLE).unwrap_or_default();
    if text.trim().is_empty() {
        return Ok(None);
    }
    match text.trim().parse() {
        Ok(0) => Ok(None),
        Ok(milliseconds) => Ok(Some(Duration::from_millis(milliseconds))),
        Err(_) => Err(format!("{IDLE_VARIABLE}: expected milliseconds, not {text:?}.")),
    }
}

#[cfg(test)]
pub fn demo_places() -> Places {
    Places::resolve(&definition::command().get_matches_from([env!("CARGO_PKG_NAME"), "--demo"])).unwrap()
}
