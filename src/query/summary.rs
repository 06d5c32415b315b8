//! `get_session_summary`: every fact about one session, joined.

use std::collections::BTreeMap;

use super::{Context, Draft, shapes};
use crate::answer::session::{Command, Density, FileGroup, ModifiedFile, Summary};
use crate::answer::{Answer, Cost};
use crate::extract::changes::{Changes, Net};
use crate::extract::steps::Diffs;
use crate::extract::{errors, fixes, requests};
use crate::sentences::Empty;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let session = context.session()?;
    let window = context.window()?;
    let (work, info) = rayon::join(
        || context.work_of(&session, context.subagents_of_session(), window, Diffs::Brief),
        || context.describe_asked(&session),
    );
    let project = context.history().project_of(&session);
    let name = fixes::namer(|path| project.in_folder(path));
    let steps = work.step_list();
    let changes = Changes::of(&work.steps, name);
    let runs = || steps.iter().filter_map(|step| step.run());
    let minutes = work.activity.bounds().map_or(0.0, |(first, last)| last.duration_since(first).as_secs_f64() / 60.0);
    let per_minute = work.requests.len() as f64 / minutes.max(1.0);
    let spend = work.usage.total(&context.settings.prices);
    let summary = Summary {
        session: info?,
        status: context.status(&session, &work.ending, window),
        session_duration: format!("{}min", minutes.round()),
        active_minutes: work.activity.minutes(),
        message_density: density(per_minute),
        deduped_requests: work.distinct_requests().into_iter().map(|request| request.text.clone()).collect(),
        deduped_summaries: requests::distinct(work.closings.iter().map(|closing| closing.text.clone()), |text| text),
        decisions: work.distinct_decisions().into_iter().map(|(decision, _)| context.say(decision)).collect(),
        classified_bash: runs()
            .map(|run| Command { cmd: run.command.clone(), category: run.category, exit_code: run.exit_code })
            .collect(),
        git_actions: runs().filter(|run| run.changes_git).map(|run| run.command.clone()).collect(),
        errors_with_context: errors::histories(&steps)
            .iter()
            .map(|error| context.error(error, &steps, &name))
            .collect(),
        file_change_groups: groups(&changes),
        tool_stats: shapes::tool_stats(&work),
        todo_final_state: work.final_todos().to_vec(),
        tests: context.tests(&steps, &name),
        tokens: spend.tokens,
        cost: Cost::from(&spend),
        unpriced: shapes::unpriced(&spend),
    };
    let draft =
        Draft::new(Answer::Summary(Box::new(summary))).hint_if(!session.has_results(), || Empty::ResultsNotStored);
    Ok(draft.hint_if(work.activity.bounds().is_none(), || Empty::Summary))
}

fn density(requests_per_minute: f64) -> Density {
    if requests_per_minute > 2.0 {
        Density::High
    } else if requests_per_minute > 0.5 {
        Density::Medium
    } else {
        Density::Low
    }
}

fn groups(changes: &Changes) -> Vec<FileGroup> {
    let mut groups: BTreeMap<&str, FileGroup> = BTreeMap::new();
    for (path, net, history) in changes.net() {
        let (directory, file) = match path.rsplit_once('/') {
            Some(("", file)) => ("/", file),
            Some(parts) => parts,
            None => (".", path),
        };
        let group = groups
            .entry(directory)
            .or_insert_with(|| FileGroup { directory: directory.into(), ..FileGroup::default() });
        let file = file.to_owned();
        match net {
            Net::Created => group.created.push(file),
            Net::Modified => group.modified.push(ModifiedFile { file, count: history.touches }),
            Net::Deleted => group.deleted.push(file),
        }
    }
    groups.into_values().collect()
}
