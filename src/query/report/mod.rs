//! `get_activity_report`: all agents and git, by project.

mod abroad;
mod commit_size;
mod new_project;
mod part;
mod partial;
mod project;
mod replaced;
mod repository;
mod spending;
mod standing;
mod work;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use providers::{Order, Starter, Tokens, Window};
use rayon::prelude::*;

use super::{Context, Draft, keys, shapes};
use crate::answer::report::{Day, PartialSession, ProjectReport, Report, Totals};
use crate::answer::{Answer, Cost, Table};
use crate::extract::activity::Activity;
use crate::history::time::Period;
use crate::history::{Filter, Project};
use crate::reply::Paging;
use crate::sentences::{BadValue, Empty};
use part::Part;
use partial::Remains;
use project::Evidence;
use spending::Spending;

/// A longer range lists only its days with activity.
const MAX_PADDED_DAYS: usize = 92;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let period = period(context)?;
    let mut report = report(context, period)?;
    if context.wants_document()
        && let Some(before) = period_before(context, period)
    {
        report.previous = Some(self::report(context, before)?.totals);
    }
    let is_empty = report.projects.is_empty();
    let offset = context.arguments.get(&keys::OFFSET).unwrap_or(0);
    Ok(Draft::new(Answer::Report(report))
        .paged(Paging { fields: &["projects"], pieces_from: Some(offset), ..Paging::NONE }, None)
        .hint_if(is_empty, || context.nothing_found(Empty::Report)))
}

pub fn report(context: &Context, Period { start, end }: Period) -> Result<Report, String> {
    let history = context.history();
    let window = Window { since: Some(start), until: Some(end) };
    let filter = context.filter(window)?;
    let mut parts = history.map(history.select(&filter), |session| Part::read(context, session, window));
    parts.order_by(|a, b| (a.bounds, &a.member.session.id).cmp(&(b.bounds, &b.member.session.id)));
    let evidence = Evidence {
        witnesses: parts.iter_mut().map(|part| std::mem::take(&mut part.witnesses)).collect(),
        edits: parts.iter_mut().flat_map(|part| std::mem::take(&mut part.edits)).collect(),
    };

    let mut activity = Activity::default();
    let mut spending = Spending::default();
    let mut days: BTreeMap<String, Day> = BTreeMap::new();
    for part in &parts {
        // An agent's own upkeep costs tokens, but is no one's work.
        let is_work = part.member.session.starter() != Starter::Upkeep;
        if is_work {
            activity.join(&part.member.activity);
        }
        spending.add(&part.spending);
        for date in &part.days {
            days.entry(date.to_string()).or_default().sessions += usize::from(is_work);
        }
    }
    for (date, spend) in &spending.by_day {
        let day = days.entry(date.to_string()).or_default();
        day.tokens = spend.tokens;
        day.cost = Cost::from(spend);
        day.cost_by_model = spending.cost_by_model_on(*date);
    }
    let remains = partial::find(context, &filter, &parts);
    let partial_days: BTreeSet<String> = remains.iter().map(|remains| remains.date.to_string()).collect();
    for date in &partial_days {
        days.entry(date.clone()).or_default();
    }
    let is_idle = parts.is_empty() && remains.is_empty();
    parts.retain(|part| part.member.session.starter() != Starter::Upkeep);
    let sessions = parts.len();
    let left_requests = remains.iter().map(|remains| remains.answer.requests.len());
    let requests = parts.iter().map(|part| part.line.requests.len()).chain(left_requests).sum();
    let projects = projects(context, &filter, parts, remains, &evidence);
    for commit in projects.iter().flat_map(|project| &project.commits) {
        days.entry(context.zoned(commit.authored).date().to_string()).or_default().commits += 1;
    }

    let totals = Totals {
        projects: projects.len(),
        sessions,
        requests,
        commits: projects.iter().map(|project| project.commits.len()).sum(),
        merged: projects
            .iter()
            .flat_map(|project| &project.work)
            .filter(|piece| piece.is_merged_pull_request())
            .count(),
        files_changed: projects.iter().map(ProjectReport::files_changed).sum(),
        active_minutes: activity.minutes(),
        // With no session at all, nothing was spent; with sessions that store no counts, it is unknown.
        tokens: if is_idle { Tokens::ZERO } else { spending.total.tokens },
        cost: Cost::from(&spending.total),
    };
    let timezone = match context.zone().iana_name() {
        Some(name) => name.to_owned(),
        None => context.zoned(start).strftime("%:z").to_string(),
    };
    let has_several_days = context.day_of(start).is_some_and(|first| first.end < end);
    Ok(Report {
        previous: None,
        since: context.time(start),
        until: context.time(end),
        timezone,
        totals,
        days: has_several_days.then(|| calendar(context, days, &partial_days, start, end, &activity)),
        as_of: context.wants_document().then(|| context.time(end.min(context.now))),
        partial_days: partial_days.into_iter().collect(),
        models: spending.tokens_by_model(),
        unpriced: shapes::unpriced(&spending.total),
        cost_by_model: if context.wants_document() { spending.cost_by_model() } else { Table::default() },
        projects,
    })
}

/// The week before a week, or the month before a month. One that is not over is held against as many days.
fn period_before(context: &Context, period: Period) -> Option<Period> {
    let first = context.zoned(period.start).date();
    let end = period.end.min(context.day_of(context.now)?.end);
    let after = context.zoned(end).date();
    let length = match (after - first).get_days() {
        4..=7 => 7.days(),
        8..=31 if first.day() == 1 => 1.month(),
        _ => return None,
    };
    let start_of = |date: Date| Some(Period::of_days(date.checked_sub(length).ok()?, 1, context.zone())?.start);
    Some(Period { start: start_of(first)?, end: start_of(after)? })
}

/// Those with a session, a request or a commit in the window, the busiest first.
fn projects(
    context: &Context,
    filter: &Filter,
    parts: Vec<Part>,
    remains: Vec<Remains>,
    evidence: &Evidence,
) -> Vec<ProjectReport> {
    let mut by_root: HashMap<String, (Arc<Project>, Vec<Part>)> = HashMap::new();
    for project in context.history().projects(filter.project.as_ref()) {
        by_root.insert(project.root.clone(), (project, Vec::new()));
    }
    let visited = parts.iter().flat_map(|part| &part.visited).chain(evidence.witnesses.projects());
    for project in visited.filter(|project| context.may_show(project, filter)) {
        by_root.entry(project.root.clone()).or_insert_with(|| (project.clone(), Vec::new()));
    }
    let mut partial: HashMap<String, Vec<PartialSession>> = HashMap::new();
    for Remains { project, answer, .. } in remains {
        partial.entry(project.root.clone()).or_default().push(answer);
        by_root.entry(project.root.clone()).or_insert_with(|| (project, Vec::new()));
    }
    for part in parts {
        by_root.entry(part.project.root.clone()).or_insert_with(|| (part.project.clone(), Vec::new())).1.push(part);
    }
    let mut projects: Vec<ProjectReport> = by_root
        .into_par_iter()
        .filter_map(|(root, (project, parts))| {
            let partial = partial.get(&root).cloned().unwrap_or_default();
            project::report(context, &project, parts, partial, evidence, filter.window)
        })
        .collect();
    let size = |project: &ProjectReport| (project.active_minutes, project.sessions.len(), project.commits.len());
    projects.order_by(|a, b| size(b).cmp(&size(a)).then(a.project.cmp(&b.project)));
    projects
}

fn period(context: &Context) -> Result<Period, String> {
    let end_of_today = context.day_of(context.now).map_or(context.now, |today| today.end);
    match context.period(&keys::DATE)? {
        Some(_) if !context.window()?.is_open() => Err(context.refuse(&keys::DATE, BadValue::DateWithWindow)),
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
    partial_days: &BTreeSet<String>,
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
        let is_idle = day.sessions == 0 && !partial_days.contains(&date);
        let tokens = if is_idle && day.tokens.is_unknown() { Tokens::ZERO } else { day.tokens };
        Day { date, active_minutes: Activity::minutes_of(&stretches, window), tokens, ..day }
    };
    days.into_iter().map(finish).collect()
}
