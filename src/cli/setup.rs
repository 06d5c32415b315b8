//! `setup`: the settings with which an agent starts us as we are started now.

use std::io;
use std::path::PathBuf;

use clap::ArgMatches;
use providers::Launch;

use super::places::Places;
use crate::history::{Settings, Source};
use crate::sentences::{BadArgument, BadValue};
use crate::shell;

pub fn settings_for(matches: &ArgMatches, places: &Places) -> Result<String, BadArgument> {
    let agent = matches.get_one::<String>("agent").map_or("", String::as_str);
    let provider = providers::named(agent).ok_or_else(|| BadValue::not_an_agent(agent).of("agent"))?;
    let program = lasting_path().map_err(|error| BadArgument::NoOwnPath { cause: error.to_string() })?;
    let program = program.display().to_string();
    let flags = flags(places);
    let shell_line = [&program].into_iter().chain(&flags).map(|word| shell::quote(word)).collect::<Vec<_>>().join(" ");
    let settings = &*places.settings;
    let source = settings.sources.iter().find(|source| source.provider.name() == provider.name());
    let moved_root =
        source.filter(|source| is_moved(source, settings)).and_then(|source| source.roots.first().cloned());
    let config_home = settings.variable("XDG_CONFIG_HOME").map(PathBuf::from);
    Ok(provider.setup(&Launch { program, flags, shell_line, moved_root, config_home }))
}

/// Whether we were started by `npx` or `uvx`, whose copy does not last.
pub fn is_run_from_cache() -> bool {
    let is_cache = |folder: &str| folder == "_npx" || folder.starts_with("archive-v");
    std::env::current_exe().is_ok_and(|program| program.iter().filter_map(|folder| folder.to_str()).any(is_cache))
}

/// The path by which we were started. Package managers keep that link, and remove the versioned file behind it.
fn lasting_path() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    let typed = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let candidates = if typed.components().count() > 1 {
        vec![std::path::absolute(&typed)?]
    } else {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).map(|folder| folder.join(&typed)).collect()
    };
    let file = program.canonicalize()?;
    let leads_here = |path: &PathBuf| path.is_absolute() && path.canonicalize().is_ok_and(|target| target == file);
    Ok(candidates.into_iter().find(leads_here).unwrap_or(program))
}

fn is_moved(source: &Source, settings: &Settings) -> bool {
    let usual: Vec<PathBuf> = settings.homes.iter().flat_map(|home| source.provider.roots(home, &|_| None)).collect();
    source.roots != usual
}

/// Agents do not pass their own variables on to servers, so whatever those decide here becomes a flag.
fn flags(places: &Places) -> Vec<String> {
    let settings = &*places.settings;
    let mut flags = Vec::new();
    let mut add = |flag: &str, paths: &[PathBuf]| {
        flags.extend(paths.iter().flat_map(|path| [format!("--{flag}"), path.display().to_string()]))
    };
    if places.demo.is_none() {
        add("home", if settings.reads_variables { &[] } else { &settings.homes });
        for source in settings.sources.iter().filter(|source| is_moved(source, settings)) {
            add(&format!("{}-dir", source.provider.name()), &source.roots);
        }
    }
    add("prices", settings.prices.file.as_slice());
    flags.extend(places.exclusions.iter().map(|pattern| format!("--exclude={pattern}")));
    let switches = [(places.demo.is_some(), "--demo"), (!settings.redactor.is_on, "--no-redact")];
    flags.extend(switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned()));
    flags
}
