//! `doctor`: why a session may be missing, and what to do about it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Advice, Focus};
use serde::Serialize;
use serde_json::{Value, json};

use crate::history::{Filter, History, Progress, Settings, Source};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Findings {
    source: &'static str,
    label: &'static str,
    roots: Vec<Root>,
    sessions: usize,
    subagents: usize,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    oldest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    newest: Option<String>,
    skipped_lines: u64,
    unknown_kinds: BTreeMap<String, u64>,
    problems: Vec<String>,
    registered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    hooks: Option<bool>,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct Root {
    path: String,
    exists: bool,
}

/// Reads everything, as damage and drift can be anywhere.
pub fn examine(settings: &Arc<Settings>, progress: &Arc<Progress>) -> Value {
    let sources: Vec<Findings> = settings.sources.iter().map(|source| of_source(source, settings, progress)).collect();
    let advice = [
        (
            sources.iter().all(|source| source.sessions == 0),
            "No history was found. --demo shows what the answers look like.",
        ),
        (
            settings.has_exclusions(),
            "Some projects are hidden by --exclude or SESSION_INSIGHT_EXCLUDE, and are not counted here.",
        ),
    ];
    let advice: Vec<&str> = advice.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect();
    let mut report = json!({"version": env!("CARGO_PKG_VERSION"), "sources": sources, "advice": advice});
    crate::reply::redact_all(&mut report, settings.redactor);
    report
}

fn of_source(source: &Source, settings: &Arc<Settings>, progress: &Arc<Progress>) -> Findings {
    let (provider, history) = (source.provider, History::open(settings, Some(source.provider), progress));
    let read = history.map(history.select(&Filter::default()), |session| {
        let (family, mut bounds) = (history.family(session), None::<(Timestamp, Timestamp)>);
        for member in &family {
            member.read(&Focus::default(), true, |event| {
                if event.kind.is_activity() {
                    bounds = Some(
                        bounds.map_or((event.at, event.at), |(first, last)| (first.min(event.at), last.max(event.at))),
                    );
                }
                ControlFlow::Continue(())
            });
        }
        Some((bounds?, family))
    });
    let sizes: BTreeMap<_, u64> = read
        .iter()
        .flat_map(|(_, family)| family)
        .map(|member| {
            let stored =
                member.path().metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
            stored.map_or_else(
                || ((member.path(), member.id.as_str()), member.size()),
                |bytes| ((member.path(), ""), bytes),
            )
        })
        .collect();
    let time = |at: Timestamp| format!("{:.0}", at.display_with_offset(jiff::tz::TimeZone::system().to_offset(at)));
    let (tally, name, label) = (history.tally(), provider.name(), provider.label());
    let installation = provider.installation(&settings.homes[0], &source.roots, &|name| settings.variable(name));
    let is_used = source.roots.iter().any(|root| root.exists());
    let advice = [
        (
            read.is_empty(),
            format!(
                "No sessions here. If {label} keeps them elsewhere, pass --{name}-dir DIR; `setup` carries it into an agent's settings."
            ),
        ),
        (
            !tally.unreadable.is_empty(),
            "Check the permissions of what could not be read; a database that is locked or damaged is named above."
                .into(),
        ),
        (
            !tally.skipped.is_empty(),
            "Damaged lines are lost, usually to a crash or a full disk. The rest of each session is read.".into(),
        ),
        (
            !tally.unknown_kinds.is_empty(),
            format!(
                "{label} writes records that this version does not know. Update session-insight, or report the kinds."
            ),
        ),
        (
            is_used && !installation.is_registered,
            format!("Not registered with {label}: `session-insight setup {name}` prints the settings."),
        ),
    ];
    let advice = advice.into_iter().filter_map(|(applies, text)| applies.then_some(text)).chain(
        installation.advice.into_iter().filter(|_| is_used).map(|Advice::DeletesTranscripts { days, setting }| {
            format!(
                "{label} deletes transcripts, and the notes in them, after {days} days. \
                 To keep them, raise \"{setting}\" in its settings.json, for example to 3650."
            )
        }),
    );
    Findings {
        source: name,
        label,
        roots: source
            .roots
            .iter()
            .map(|root| Root { path: root.display().to_string(), exists: root.exists() })
            .collect(),
        sessions: read.len(),
        subagents: read.iter().map(|(_, family)| family.len() - 1).sum(),
        bytes: sizes.values().sum(),
        oldest: read.iter().map(|((first, _), _)| *first).min().map(time),
        newest: read.iter().map(|((_, last), _)| *last).max().map(time),
        skipped_lines: tally.skipped.values().sum(),
        problems: super::problems(&tally).collect(),
        unknown_kinds: tally.unknown_kinds,
        registered: installation.is_registered,
        hooks: installation.has_hooks,
        advice: advice.collect(),
    }
}
