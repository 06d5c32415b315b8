//! `setup`: the settings with which an agent starts us as we are started now.

use std::path::PathBuf;

use clap::ArgMatches;
use providers::Launch;

use super::places::Places;
use crate::shell;

pub fn settings_for(matches: &ArgMatches, places: &Places) -> Result<String, String> {
    let agent = matches.get_one::<String>("agent").map_or("", String::as_str);
    let known: Vec<&str> = providers::REGISTRY.iter().map(|provider| provider.name()).collect();
    let provider = providers::named(agent)
        .ok_or_else(|| format!("agent: expected one of {}, not {agent:?}.", known.join(", ")))?;
    let program = std::env::current_exe().map_err(|error| format!("Cannot tell where this program is: {error}."))?;
    let (program, flags) = (program.display().to_string(), flags(places));
    let shell_line = [&program].into_iter().chain(&flags).map(|word| shell::quote(word)).collect::<Vec<_>>().join(" ");
    Ok(provider.setup(&Launch { program, flags, shell_line }))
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
        for source in &settings.sources {
            let plain: Vec<PathBuf> =
                settings.homes.iter().flat_map(|home| source.provider.roots(home, &|_| None)).collect();
            add(&format!("{}-dir", source.provider.name()), if source.roots == plain { &[] } else { &source.roots });
        }
    }
    add("prices", settings.prices.file.as_slice());
    flags.extend(places.exclusions.iter().map(|pattern| format!("--exclude={pattern}")));
    let switches = [(places.demo.is_some(), "--demo"), (!settings.redactor.is_on, "--no-redact")];
    flags.extend(switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned()));
    flags
}
