//! `get_activity_report`: all agents and git, by project.

mod part;
mod project;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Tokens, Window};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::commits::Witnesses;
use super::{Answer, Context, shapes};
use crate::extract::activity::Activity;
use crate::history::Project;
use crate::history::time::Period;
use crate::reply::Paging;
use part::Part;
use project::ProjectReport;

/// A longer range lists only its days with activity.
const MAX_PADDED_DAYS: usize = 92;

#[derive(Serialize)]
struct Report {
    since: String,
    until: String,
    timezone: String,
    totals: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    days: Option<Vec<Day>>,
    models: Map<String, Value>,
    projects: Vec<ProjectReport>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    projects: usize,
    sessions: usize,
    requests: usize,
    commits: usize,
    files_changed: usize,
    active_minutes: u64,
    #[serde(skip_serializing_if = "Tokens::is_unknown")]
    tokens: Tokens,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_usd: Option<f64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Day {
    date: String,
    sessions: usize,
    commits: usize,
    active_minutes: u64,
    #[serde(skip_serializing_if = "Tokens::is_unknown")]
    tokens: Tokens,
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    let Period { start, end } = period(context)?;
    let (history, window) = (context.history(), Window { since: Some(start), until: Some(end) });
    let filter = context.filter(window)?;
    let mut parts = history.map(history.select(&filter), |session| Part::read(context, session, window));
    parts.sort_by(|a, b| (a.bounds, &a.session.id).cmp(&(b.bounds, &b.session.id)));
    let witnesses: Witnesses = parts.iter_mut().map(|part| std::mem::take(&mut part.witnesses)).collect();

    let (mut activity, mut tokens, mut models) =
        (Activity::default(), Tokens::default(), BTreeMap::<String, Tokens>::new());
    let mut days: BTreeMap<String, Day> = BTreeMap::new();
    for part in &parts {
        activity.join(&part.activity);
        tokens += part.tokens;
        part.models.iter().for_each(|(model, spent)| *models.entry(model.clone()).or_default() += *spent);
        for (date, spent) in &part.days {
            let day = days.entry(date.to_string()).or_default();
            day.sessions += 1;
            day.tokens += *spent;
        }
    }
    // With no session at all, nothing was spent; with sessions that store no counts, it is unknown.
    let tokens = if parts.is_empty() { Tokens::ZERO } else { tokens };
    let (sessions, requests) = (parts.len(), parts.iter().map(|part| part.line.requests.len()).sum());
    let cost_usd = shapes::dollars(parts.iter().filter_map(|part| part.cost).reduce(|sum, cost| sum + cost));

    let mut by_root: HashMap<String, (Arc<Project>, Vec<Part>)> = HashMap::new();
    by_root.extend(
        history
            .projects(filter.project.as_ref())
            .into_iter()
            .map(|project| (project.root.clone(), (project, Vec::new()))),
    );
    for part in parts {
        by_root.entry(part.project.root.clone()).or_insert_with(|| (part.project.clone(), Vec::new())).1.push(part);
    }
    let build = |(_, (project, parts)): (String, (Arc<Project>, _))| {
        ProjectReport::build(context, &project, parts, &witnesses, window)
    };
    let mut projects: Vec<ProjectReport> = by_root.into_par_iter().filter_map(build).collect();
    projects.sort_by(|a, b| {
        (b.active_minutes, b.sessions.len(), b.commits.len(), &a.project).cmp(&(
            a.active_minutes,
            a.sessions.len(),
            a.commits.len(),
            &b.project,
        ))
    });
    for commit in projects.iter().flat_map(|project| &project.commits) {
        days.entry(context.zoned(commit.authored).date().to_string()).or_default().commits += 1;
    }

    let mut models: Vec<(String, Tokens)> = models.into_iter().collect();
    models.sort_by_key(|(_, spent)| std::cmp::Reverse(spent.total()));
    let is_empty = projects.is_empty();
    let report = Report {
        since: context.time(start),
        until: context.time(end),
        timezone: context
            .zone()
            .iana_name()
            .map_or_else(|| context.zoned(start).strftime("%:z").to_string(), str::to_owned),
        totals: Totals {
            projects: projects.len(),
            sessions,
            requests,
            commits: projects.iter().map(|project| project.commits.len()).sum(),
            files_changed: projects.iter().map(ProjectReport::files_changed).sum(),
            active_minutes: activity.minutes(),
            tokens,
            cost_usd,
        },
        days: context
            .day_of(start)
            .is_some_and(|first| first.end < end)
            .then(|| calendar(context, days, start, end, &activity)),
        models: models
            .into_iter()
            .map(|(model, spent)| (if model.is_empty() { "unknown".into() } else { model }, json!(spent)))
            .collect(),
        projects,
    };
    let answer = Answer::new(report).paged(Paging { fields: &["projects"], ..Paging::NONE }, None);
    Ok(answer.hint_if(is_empty, || context.nothing_found("Nothing happened in this window.")))
}

fn period(context: &Context) -> Result<Period, String> {
    let end_of_today = context.day_of(context.now).map_or(context.now, |today| today.end);
    match context.period("date")? {
        Some(_) if !context.window()?.is_open() => Err("date: give either date, or since and until.".into()),
        // A span such as `7d` runs up to now; any other moment stands for its day.
        Some(moment)
            if moment.start == moment.end
                && context.arguments.text("date").is_some_and(|text| !text.contains(':') && text != "now") =>
        {
            Ok(Period { start: moment.start, end: end_of_today })
        }
        Some(moment) if moment.start == moment.end => Ok(context.day_of(moment.start).unwrap_or(moment)),
        Some(days) => Ok(days),
        None => {
            let window = context.window_or_today()?;
            let start = window.since.unwrap_or(context.now);
            Ok(Period { start, end: window.until.unwrap_or(end_of_today.max(start)) })
        }
    }
}

fn calendar(
    context: &Context,
    mut days: BTreeMap<String, Day>,
    start: Timestamp,
    end: Timestamp,
    activity: &Activity,
) -> Vec<Day> {
    let periods = std::iter::successors(context.day_of(start), |day| context.day_of(day.end))
        .take_while(|day| day.start < end.min(context.now));
    let dates: Vec<String> =
        periods.take(MAX_PADDED_DAYS + 1).map(|day| context.zoned(day.start).date().to_string()).collect();
    if dates.len() <= MAX_PADDED_DAYS {
        dates.into_iter().for_each(|date| _ = days.entry(date).or_default());
    }
    let stretches = activity.stretches();
    let finish = |(date, day): (String, Day)| {
        let period = date.parse().ok().and_then(|first| Period::of_days(first, 1, context.zone()));
        let window = Window { since: period.map(|day| day.start), until: period.map(|day| day.end) };
        let tokens = if day.sessions == 0 { Tokens::ZERO } else { day.tokens };
        Day { date, active_minutes: Activity::minutes_of(&stretches, window), tokens, ..day }
    };
    days.into_iter().map(finish).collect()
}
