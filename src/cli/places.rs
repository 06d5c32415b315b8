//! From flags and variables to the settings: where to read, and what to hide.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgMatches;
use providers::{REGISTRY, paths};

use crate::demo::Demo;
use crate::history::{Exclusion, ProjectFilter, Settings, Source};
use crate::prices::Prices;
use crate::sentences::BadArgument;
use crate::text::Redactor;

pub struct Places {
    pub settings: Arc<Settings>,
    /// As they were given, with paths made absolute.
    pub exclusions: Vec<String>,
    /// Removed when this is dropped.
    pub demo: Option<Demo>,
}

fn variable(flag: &str) -> Option<OsString> {
    std::env::var_os(format!("SESSION_INSIGHT_{}", flag.to_uppercase().replace('-', "_")))
        .filter(|value| !value.is_empty())
}

fn flagged(matches: &ArgMatches, flag: &str) -> Option<Vec<PathBuf>> {
    matches.get_many::<OsString>(flag).map(|values| values.map(PathBuf::from).collect())
}

/// A variable lists its values as `PATH` does.
fn listed(flag: &str) -> Option<Vec<PathBuf>> {
    variable(flag).map(|value| std::env::split_paths(&value).filter(|path| !path.as_os_str().is_empty()).collect())
}

fn is_on(matches: &ArgMatches, flag: &str) -> bool {
    matches.get_flag(flag)
        || variable(flag)
            .is_some_and(|value| ["1", "true", "yes", "on"].iter().any(|yes| value.eq_ignore_ascii_case(yes)))
}

/// An agent's settings are not read by a shell, so `~` arrives as it is.
fn absolute(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let expanded = |path: PathBuf| {
        path.strip_prefix("~")
            .ok()
            .zip(std::env::home_dir())
            .map_or_else(|| path.clone(), |(rest, home)| home.join(rest))
    };
    paths.into_iter().map(expanded).map(|path| std::path::absolute(&path).unwrap_or(path)).collect()
}

impl Places {
    pub fn resolve(matches: &ArgMatches) -> Result<Self, BadArgument> {
        let demo = is_on(matches, "demo").then(|| Demo::create(&jiff::ZonedDateTime::now())).transpose()?;
        let named = demo.as_ref().map(|demo| vec![demo.home().to_owned()]).or_else(|| flagged(matches, "home"));
        // A flag beats every variable, or a test's `--home` could be undone by its surroundings.
        let reads_own_variables = named.is_none();
        let named = named.or_else(|| listed("home")).filter(|homes| !homes.is_empty()).map(absolute);
        let mut settings = Settings {
            sources: Vec::new(),
            reads_variables: named.is_none(),
            homes: named.or_else(|| Some(vec![std::env::home_dir()?])).ok_or(BadArgument::NoHome)?,
            working_folder: demo
                .as_ref()
                .map_or_else(|| std::env::current_dir().unwrap_or_default(), Demo::working_folder),
            exclusions: Vec::new(),
            redactor: Redactor { is_on: !is_on(matches, "no-redact") },
            prices: prices(matches)?,
        };
        for &provider in REGISTRY {
            let flag = format!("{}-dir", provider.name());
            let given = flagged(matches, &flag)
                .filter(|_| demo.is_none())
                .or_else(|| listed(&flag).filter(|_| reads_own_variables));
            let defaults = || {
                settings.homes.iter().flat_map(|home| provider.roots(home, &|name| settings.variable(name))).collect()
            };
            let roots = absolute(given.unwrap_or_else(defaults));
            settings.sources.push(Source { provider, roots });
        }
        // Flag and variable add up: nothing that the person hid comes back by accident.
        let patterns = flagged(matches, "exclude").into_iter().chain(listed("exclude")).flatten();
        let exclusions: Vec<String> = patterns.flat_map(|pattern| split_patterns(&pattern, &settings)).collect();
        for pattern in &exclusions {
            settings.exclusions.push(Exclusion::new(pattern).map_err(|problem| problem.of("--exclude"))?);
        }
        Ok(Self { settings: Arc::new(settings), exclusions, demo })
    }
}

fn prices(matches: &ArgMatches) -> Result<Prices, BadArgument> {
    let given = flagged(matches, "prices").or_else(|| Some(vec![variable("prices")?.into()]));
    match absolute(given.unwrap_or_default()).first() {
        Some(file) => Prices::with_file(file).map_err(|problem| problem.of("--prices")),
        None => Ok(Prices::default()),
    }
}

fn split_patterns(patterns: &Path, settings: &Settings) -> Vec<String> {
    let text = patterns.to_string_lossy();
    let parts = text
        .split(|c| c == ',' && !text.contains('{') && !patterns.exists())
        .map(str::trim)
        .filter(|part| !part.is_empty());
    let resolved = |part: &str| match part {
        _ if ProjectFilter::is_path(part) => settings.resolve(part),
        _ if part.trim_end_matches('/').contains('/') && !part.starts_with('*') => {
            format!("**/{}", paths::normalize(part))
        }
        _ => paths::normalize(part),
    };
    parts.map(resolved).collect()
}
