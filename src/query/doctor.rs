//! `doctor`: why a session may be missing, and what to do about it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Focus, Installation, Kind, Tally};

use super::{Caller, Reply, payoff, warnings};
use crate::answer::doctor::{Examination, Findings, HintCounts, Root};
use crate::answer::{Answer, Json};
use crate::history::{Filter, History, InlineSubagents, Session, Settings, Source};
use crate::parallel;
use crate::reply;
use crate::sentences::{Advice, Sentence};

/// A session in which something happened.
struct Surveyed {
    /// The session, and then its subagents.
    family: Vec<Session>,
    first: Timestamp,
    last: Timestamp,
    /// The members that hold a hint of ours.
    hinted: Vec<Session>,
}

/// Reads everything, as damage and drift can be anywhere.
pub fn examine(settings: &Arc<Settings>, caller: &Caller) -> Reply {
    let sources: Vec<Findings> = settings.sources.iter().map(|source| findings(source, settings, caller)).collect();
    let mut advice = Vec::new();
    if sources.iter().all(|source| source.sessions == 0) {
        advice.push(Advice::NoHistory.worded(caller.language));
    }
    if settings.has_exclusions() {
        advice.push(Advice::ProjectsHidden.worded(caller.language));
    }
    let version = env!("CARGO_PKG_VERSION").to_owned();
    let mut json = Json::from(Answer::Doctor(Examination { version, sources, advice }));
    reply::redact_all(&mut json.value, settings.redactor);
    Reply { json, aside: Vec::new() }
}

fn findings(source: &Source, settings: &Arc<Settings>, caller: &Caller) -> Findings {
    let provider = source.provider;
    let history = History::open(settings, Some(provider), &caller.progress);
    let sessions = history.map(history.select(&Filter::default()), |session| survey(history.family(session)));
    let tally = history.tally();
    let hints = hint_counts(&sessions, settings);
    let installation = provider.installation(&settings.homes[0], &source.roots, &|name| settings.variable(name));
    let advice = advice(source, &sessions, &tally, &installation);
    let time =
        |at: Timestamp| format!("{:.0}", at.display_with_offset(crate::history::time::system_zone().to_offset(at)));
    let roots = source.roots.iter().map(|root| Root { path: root.display().to_string(), exists: root.exists() });
    Findings {
        source: provider.name().to_owned(),
        label: provider.label().to_owned(),
        roots: roots.collect(),
        sessions: sessions.len(),
        subagents: sessions.iter().map(|session| session.family.len() - 1).sum(),
        bytes: stored_bytes(&sessions),
        oldest: sessions.iter().map(|session| session.first).min().map(time),
        newest: sessions.iter().map(|session| session.last).max().map(time),
        skipped_lines: tally.skipped.values().sum(),
        problems: warnings::unread(&tally).iter().map(|warning| warning.worded(caller.language)).collect(),
        unknown_kinds: tally.unknown_kinds.into_iter().map(|(kind, count)| (kind, count as usize)).collect(),
        registered: installation.is_registered,
        hooks: installation.has_hooks,
        hints,
        advice: advice.iter().map(|advice| advice.worded(caller.language)).collect(),
    }
}

fn survey(family: Vec<Session>) -> Option<Surveyed> {
    let mut first = Timestamp::MAX;
    let mut last = Timestamp::MIN;
    let mut hinted = Vec::new();
    for member in &family {
        let mut has_hint = false;
        member.read(&Focus::default(), InlineSubagents::Included, |event| {
            has_hint |= matches!(event.kind, Kind::Hint(_));
            if event.kind.is_activity() {
                first = first.min(event.at);
                last = last.max(event.at);
            }
            ControlFlow::Continue(())
        });
        if has_hint {
            hinted.push(member.clone());
        }
    }
    (first <= last).then_some(Surveyed { family, first, last, hinted })
}

fn hint_counts(sessions: &[Surveyed], settings: &Settings) -> Option<HintCounts> {
    let hinted: Vec<_> = sessions.iter().flat_map(|session| &session.hinted).collect();
    let counts = parallel::map(&hinted, |member| payoff::count(member, settings.redactor));
    counts.into_iter().reduce(|a, b| HintCounts {
        at_start: a.at_start + b.at_start,
        after_failure: a.after_failure + b.after_failure,
        then_passed: a.then_passed + b.then_passed,
    })
}

/// A file counts once, however many sessions it holds.
fn stored_bytes(sessions: &[Surveyed]) -> u64 {
    let mut files = BTreeMap::new();
    let mut in_folders = 0;
    for member in sessions.iter().flat_map(|session| &session.family) {
        match member.path().metadata() {
            Ok(metadata) if metadata.is_file() => {
                files.insert(member.path(), metadata.len());
            }
            _ => in_folders += member.size(),
        }
    }
    in_folders + files.values().sum::<u64>()
}

fn advice(source: &Source, sessions: &[Surveyed], tally: &Tally, installation: &Installation) -> Vec<Advice> {
    let agent = source.provider.label();
    let name = source.provider.name();
    let mut advice = Vec::new();
    if sessions.is_empty() {
        advice.push(Advice::NoSessions { agent, source: name });
    }
    if !tally.unreadable.is_empty() {
        advice.push(Advice::CheckPermissions);
    }
    if !tally.skipped.is_empty() {
        advice.push(Advice::DamagedLines);
    }
    if !tally.unknown_kinds.is_empty() {
        advice.push(Advice::UnknownKinds { agent });
    }
    let is_used = source.roots.iter().any(|root| root.exists());
    if !is_used {
        return advice;
    }
    if !installation.is_registered {
        advice.push(Advice::NotRegistered { agent, source: name });
    }
    for setting in &installation.advice {
        advice.push(match *setting {
            providers::Advice::DeletesTranscripts { days, setting, example } => {
                Advice::DeletesTranscripts { agent, days, setting, example }
            }
        });
    }
    advice
}
