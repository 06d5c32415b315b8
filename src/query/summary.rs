//! `get_session_summary`: every fact about one session, joined.

use std::collections::BTreeMap;

use providers::{Todo, Tokens};
use serde::Serialize;
use serde_json::{Map, Value};

use super::shapes::{self, Error, SessionInfo, Tests};
use super::{Answer, Context};
use crate::extract::changes::{Changes, Net};
use crate::extract::ending::Status;
use crate::extract::steps::Diffs;
use crate::extract::{errors, requests};
use crate::shell::Category;

/// Above so many requests a minute.
const DENSITIES: &[(f64, &str)] = &[(2.0, "high"), (0.5, "medium")];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'w> {
    #[serde(flatten)]
    session: SessionInfo,
    status: Status,
    session_duration: String,
    active_minutes: u64,
    message_density: &'static str,
    deduped_requests: Vec<&'w str>,
    deduped_summaries: Vec<&'w str>,
    decisions: Vec<&'w str>,
    classified_bash: Vec<Command<'w>>,
    git_actions: Vec<&'w str>,
    errors_with_context: Vec<Error>,
    file_change_groups: Vec<Group<'w>>,
    tool_stats: Map<String, Value>,
    todo_final_state: &'w [Todo],
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Tests>,
    #[serde(skip_serializing_if = "Tokens::is_unknown")]
    tokens: Tokens,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_usd: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Command<'w> {
    cmd: &'w str,
    category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
}

#[derive(Default, Serialize)]
struct Group<'w> {
    directory: &'w str,
    created: Vec<&'w str>,
    modified: Vec<Modified<'w>>,
    deleted: Vec<&'w str>,
}

#[derive(Serialize)]
struct Modified<'w> {
    file: &'w str,
    count: usize,
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    let (session, window) = (context.session()?, context.window()?);
    let (work, info) =
        rayon::join(|| context.work_of(&session, window, Diffs::Brief), || context.describe_asked(&session));
    let project = context.history().project_of(&session);
    let name = crate::extract::fixes::namer(|path| project.in_folder(path));
    let (steps, changes) = (work.step_list(), Changes::of(&work.steps, name));
    let runs = || steps.iter().filter_map(|step| step.run());
    let minutes = work.activity.bounds().map_or(0.0, |(first, last)| last.duration_since(first).as_secs_f64() / 60.0);
    let per_minute = work.requests.len() as f64 / minutes.max(1.0);
    let summary = Summary {
        session: info?,
        status: context.status(&session, &work.ending, window),
        session_duration: format!("{}min", minutes.round()),
        active_minutes: work.activity.minutes(),
        message_density: DENSITIES.iter().find(|(least, _)| per_minute > *least).map_or("low", |(_, density)| density),
        deduped_requests: work.distinct_requests().into_iter().map(|request| &*request.text).collect(),
        deduped_summaries: requests::distinct(work.closings.iter().map(|closing| &*closing.text), |text| text),
        decisions: work.distinct_decisions().into_iter().map(|(text, _)| text).collect(),
        classified_bash: runs()
            .map(|run| Command { cmd: &run.command, category: run.category, exit_code: run.exit_code })
            .collect(),
        git_actions: runs().filter(|run| run.changes_git).map(|run| &*run.command).collect(),
        errors_with_context: errors::histories(&steps)
            .iter()
            .map(|error| context.error(error, &steps, &name))
            .collect(),
        file_change_groups: groups(&changes),
        tool_stats: shapes::tool_stats(&work),
        todo_final_state: work.final_todos(),
        tests: context.tests(&steps, &name),
        tokens: work.tokens(),
        cost_usd: shapes::dollars(work.cost),
    };
    Ok(Answer::new(summary).hint_if(work.activity.bounds().is_none(), || {
        "The session did nothing in this window; see startedAt and endedAt.".into()
    }))
}

fn groups(changes: &Changes) -> Vec<Group<'_>> {
    let mut groups: BTreeMap<&str, Group> = BTreeMap::new();
    for (path, net, history) in changes.net() {
        let (directory, file) = path
            .rsplit_once('/')
            .map_or((".", path), |(directory, file)| (if directory.is_empty() { "/" } else { directory }, file));
        let group = groups.entry(directory).or_insert_with(|| Group { directory, ..Group::default() });
        match net {
            Net::Created => group.created.push(file),
            Net::Modified => group.modified.push(Modified { file, count: history.touches }),
            Net::Deleted => group.deleted.push(file),
        }
    }
    groups.into_values().collect()
}
