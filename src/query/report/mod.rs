//! `get_activity_report`: all agents and git, by project.

mod part;
mod project;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Tokens, Window};
use rayon::prelude::*;

use super::commits::Witnesses;
use super::{Context, Draft, keys};
use crate::answer::report::{Day, ProjectReport, Report, Totals};
use crate::answer::{Answer, Table};
use crate::extract::activity::Activity;
use crate::extract::ledger::Ledger;
use crate::history::time::Period;
use crate::history::{Filter, Project};
use crate::reply::Paging;
use crate::sentences::Empty;
use part::Part;

/// A longer range lists only its days with activity.
const MAX_PADDED_DAYS: usize = 92;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let Period { start, end } = period(context)?;
    let history = context.history();
    let window = Window { since: Some(start), until: Some(end) };
    let filter = context.filter(window)?;
    let mut parts = history.map(history.select(&filter), |session| Part::read(context, session, window));
    parts.sort_by(|a, b| (a.bounds, &a.session.id).cmp(&(b.bounds, &b.session.id)));
    let witnesses: Witnesses = parts.iter_mut().map(|part| std::mem::take(&mut part.witnesses)).collect();

    let mut activity = Activity::default();
    let mut usage = Ledger::default();
    let mut days: BTreeMap<String, Day> = BTreeMap::new();
    for part in &parts {
        activity.join(&part.activity);
        usage.merge(&part.usage);
        for (date, spent) in &part.days {
            let day = days.entry(date.to_string()).or_default();
            day.sessions += 1;
            day.tokens += *spent;
        }
    }
    let sessions = parts.len();
    let requests = parts.iter().map(|part| part.line.requests.len()).sum();
    let projects = projects(context, &filter, parts, &witnesses);
    for commit in projects.iter().flat_map(|project| &project.commits) {
        days.entry(context.zoned(commit.authored).date().to_string()).or_default().commits += 1;
    }

    let totals = Totals {
        projects: projects.len(),
        sessions,
        requests,
        commits: projects.iter().map(|project| project.commits.len()).sum(),
        files_changed: projects.iter().map(ProjectReport::files_changed).sum(),
        active_minutes: activity.minutes(),
        // With no session at all, nothing was spent; with sessions that store no counts, it is unknown.
        tokens: if sessions == 0 { Tokens::ZERO } else { usage.tokens() },
        cost_usd: usage.recorded_usd(),
    };
    let timezone = match context.zone().iana_name() {
        Some(name) => name.to_owned(),
        None => context.zoned(start).strftime("%:z").to_string(),
    };
    let has_several_days = context.day_of(start).is_some_and(|first| first.end < end);
    let is_empty = projects.is_empty();
    let report = Report {
        since: context.time(start),
        until: context.time(end),
        timezone,
        totals,
        days: has_several_days.then(|| calendar(context, days, start, end, &activity)),
        models: models(&usage),
        projects,
    };
    Ok(Draft::new(Answer::Report(report))
        .paged(Paging { fields: &["projects"], ..Paging::NONE }, None)
        .hint_if(is_empty, || context.nothing_found(Empty::Report)))
}

/// Those with a session or a commit in the window, the busiest first.
fn projects(context: &Context, filter: &Filter, parts: Vec<Part>, witnesses: &Witnesses) -> Vec<ProjectReport> {
    let mut by_root: HashMap<String, (Arc<Project>, Vec<Part>)> = HashMap::new();
    for project in context.history().projects(filter.project.as_ref()) {
        by_root.insert(project.root.clone(), (project, Vec::new()));
    }
    for part in parts {
        by_root.entry(part.project.root.clone()).or_insert_with(|| (part.project.clone(), Vec::new())).1.push(part);
    }
    let mut projects: Vec<ProjectReport> = by_root
        .into_par_iter()
        .filter_map(|(_, (project, parts))| project::report(context, &project, parts, witnesses, filter.window))
        .collect();
    let size = |project: &ProjectReport| (project.active_minutes, project.sessions.len(), project.commits.len());
    projects.sort_by(|a, b| size(b).cmp(&size(a)).then(a.project.cmp(&b.project)));
    projects
}

/// The most used first.
fn models(usage: &Ledger) -> Table<Tokens> {
    let mut models: Vec<(&str, Tokens)> = usage.by(|_, model| model).into_iter().collect();
    models.sort_by_key(|(_, spent)| std::cmp::Reverse(spent.total()));
    let name = |model: &str| if model.is_empty() { "unknown".to_owned() } else { model.to_owned() };
    models.into_iter().map(|(model, spent)| (name(model), spent)).collect()
}

fn period(context: &Context) -> Result<Period, String> {
    let end_of_today = context.day_of(context.now).map_or(context.now, |today| today.end);
    match context.period(&keys::DATE)? {
        Some(_) if !context.window()?.is_open() => Err("date: give either date, or since and until.".into()),
        // A span such as `7d` runs up to now; any other moment stands for its day.
        Some(moment)
            if moment.start == moment.end
                && context.arguments.get(&keys::DATE).is_some_and(|text| !text.contains(':') && text != "now") =>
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
        for date in dates {
            days.entry(date).or_default();
        }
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
