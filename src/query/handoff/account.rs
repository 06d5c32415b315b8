//! A session in a few sentences: its goal, and where it stopped.

use super::aftermath::Aftermath;
use super::delivery::closing_commit;
use crate::extract::ending::Status;
use crate::extract::prose::{left_open, outcome, remarks, request};
use crate::extract::stage::Stage;
use crate::extract::steps::{Run, Step, Touch, Verdict};
use crate::extract::{Said, Work};
use crate::history::Session;
use crate::query::Context;
use crate::sentences::{LeftOff, Stop, Underway};
use crate::shell::{Category, Script, is_among};
use crate::text::one_line;

/// With one of these, a search, a test run or a download may write files.
const WRITING_FLAGS: &str = "-exec -delete -u -update --update --update-snapshots --fix --write -o -O --output";
const MAX_COMMAND_CHARS: usize = 80;
/// After this much work, the agent is going on with something larger than the last thing that it was told.
const MAX_REQUEST_MINUTES: u64 = 90;
/// A request that comes later than this is a turn in the work, and not what it set out to do.
const MAX_REQUESTS_BEFORE_GOAL: usize = 6;
/// A turn that changed less than one part in this many of the largest only touched the work up.
const SHARE_OF_LARGEST_CHANGE: u64 = 5;

/// Takes the session's folder off the paths in what was said. A full path would be cut to its file's name, which several
/// files may have.
pub fn shorten_paths(work: &mut Work, folder: &str) {
    // Of no folder, or of the root, only the slash would be looked for.
    if folder.trim_end_matches('/').is_empty() {
        return;
    }
    let start = format!("{folder}/");
    let closings = work.closings.iter_mut().chain(&mut work.requests).map(|said| &mut said.text);
    let others =
        work.landmarks.recap.iter_mut().chain(&mut work.remarks).chain(&mut work.findings).map(|(_, said)| said);
    for said in closings.chain(&mut work.ending.last_message).chain(others) {
        *said = said.replace(&start, "");
    }
}

/// The first request that names something. `None` where the session's title says more than any.
pub fn goal(work: &Work) -> Option<String> {
    let Some(opening) = work.requests.first() else { return work.brief.clone() };
    if request::is_template(&opening.text) {
        return None;
    }
    if request::is_plan(&opening.text) {
        return request::title(&opening.text);
    }
    let first_change = work.steps.iter().find(|step| step.touch().is_some()).map(|step| step.at);
    let early = work.requests.iter().take(MAX_REQUESTS_BEFORE_GOAL);
    let mut leading = early.take_while(|request| first_change.is_none_or(|changed| request.at <= changed));
    leading.find(|request| request::has_content(&request.text)).map(|request| request.text.clone())
}

/// Its last plan, if most of the changes came after that.
pub fn main_plan(work: &Work) -> Option<&str> {
    let approved = work.plan_gists.last()?.at;
    work.plan.as_deref().filter(|_| work.changed_lines_before(approved) * 2 <= work.changed_lines())
}

/// `None` for one that a program wrote, or that the work has long left behind.
pub fn last_request(work: &Work) -> Option<String> {
    let last = work.requests.last()?;
    let is_fed = work.requests.first().is_some_and(|opening| request::is_template(&opening.text));
    let since_then = work.activity.between(last.at, None).minutes();
    (!is_fed && !request::is_plan(&last.text) && since_then <= MAX_REQUEST_MINUTES).then(|| last.text.clone())
}

/// The agent's reply to its last change, if that was a large one. An earlier reply may since have become untrue.
pub fn outcome(work: &Work) -> Option<String> {
    let sizes = work.changed_lines_by_turn();
    let largest = *sizes.iter().max().filter(|largest| **largest > 0)?;
    let turn =
        sizes.iter().rposition(|size| *size > 0).filter(|turn| sizes[*turn] * SHARE_OF_LARGEST_CHANGE >= largest)?;
    Some(outcome::account(&work.closings.get(turn)?.text)).filter(|account| !account.is_empty())
}

/// Whether it ended on a reply or on a commit, and not in the middle of something that is still to be merged.
pub fn came_to_an_end(work: &Work, status: Status, aftermath: &Aftermath) -> bool {
    let only_wraps_up = |run: &Run| run.commits.is_empty() && (only_looks(run) || run.stage == Some(Stage::Push));
    let last_step = work.steps.iter().rfind(|step| !step.run().is_some_and(only_wraps_up));
    let last_run = last_step.and_then(Step::run).filter(|_| work.ending.unfinished_call.is_none());
    let is_a_chore = |last: &Said| !request::has_content(&last.text) && !work.has_changes_after(last.at);
    let is_only_a_chore_left = work.requests.last().is_some_and(is_a_chore);
    match status {
        Status::Completed | Status::Waiting => true,
        Status::Interrupted => {
            let is_committed_since = closing_commit(work).is_none()
                && aftermath.sequel().last_commit >= work.activity.bounds().map(|(_, ended)| ended);
            let ends_on_its_commit = last_step.and_then(Step::run).is_some_and(|run| {
                !run.commits.is_empty() && aftermath.commits.iter().any(|commit| run.command.contains(&commit.subject))
            });
            let has_delivered = is_committed_since
                || ends_on_its_commit
                || aftermath.is_merged_after(work)
                || last_run.is_some_and(|run| !run.commits.is_empty());
            is_only_a_chore_left || (has_delivered && has_acted_on_the_last_request(work))
        }
        Status::Active | Status::Failed => false,
    }
}

/// A formatter, a script or `find -exec` may change files that no record names.
pub fn has_only_looked(work: &Work) -> bool {
    let changes_nothing = |run: &Run| {
        let is_harmless = only_looks(run) || matches!(run.category, Category::Test | Category::Network);
        is_harmless && !run.changes_git && !run.command.split(' ').any(|word| is_among(word, WRITING_FLAGS))
    };
    !work.has_changes() && work.steps.iter().filter_map(Step::run).all(changes_nothing)
}

/// No command has gone on with the merge or the rebase in which it last resolved a conflict.
pub fn has_left_a_merge_open(work: &Work) -> bool {
    let resolves = |step: &Step| step.touch().is_some_and(Touch::resolves_a_conflict);
    let concludes = |run: &Run| !run.commits.is_empty() || (run.changes_git && run.command.contains(" --continue"));
    work.steps.iter().rfind(|step| resolves(step) || step.run().is_some_and(concludes)).is_some_and(resolves)
}

fn only_looks(run: &Run) -> bool {
    run.category == Category::Explore || (run.category == Category::Git && !run.changes_git && run.stage.is_none())
}

/// An edit or a commit followed it.
fn has_acted_on_the_last_request(work: &Work) -> bool {
    let acts = |step: &&Step| step.touch().is_some() || step.run().is_some_and(|run| run.changes_git);
    work.requests.last().is_none_or(|last| work.steps.iter().filter(acts).any(|step| step.at >= last.at))
}

/// What the agent listed as left for later, in a reply that no change followed.
pub fn left_for_later(work: &Work) -> Vec<String> {
    let Some(changed) = work.steps.iter().rfind(|step| step.touch().is_some()) else { return Vec::new() };
    let replies = work.closings.iter().rev().take_while(|reply| reply.at >= changed.at);
    replies.map(|reply| left_open::items(&reply.text)).find(|items| !items.is_empty()).unwrap_or_default()
}

/// Nothing followed its last request.
fn ends_on_a_request(work: &Work) -> bool {
    work.requests.last().is_some_and(|last| work.activity.bounds().is_some_and(|(_, ended)| ended <= last.at))
}

pub fn left_off(
    context: &Context,
    work: &Work,
    status: Status,
    aftermath: &Aftermath,
    successor: Option<&Session>,
    last_words: Option<String>,
) -> String {
    // Which file it was reading says nothing of the work.
    let is_telling = |run: &&Run| run.category != Category::Other && !only_looks(run);
    let is_in_the_last_turn = |step: &&Step| work.closings.last().is_none_or(|reply| reply.at <= step.at);
    let last_run = work.steps.iter().rev().take_while(is_in_the_last_turn).find_map(Step::run).filter(is_telling);
    let underway = match (&work.ending.unfinished_call, last_run) {
        // A tool's bare name, such as `Task`.
        (Some(call), _) if call.starts_with(char::is_uppercase) && !call.contains(' ') => Underway::Unknown,
        (Some(call), _) if Script::parse(call).only_looks() => Underway::Unknown,
        (Some(call), _) => Underway::UnfinishedCall(one_line(call, MAX_COMMAND_CHARS)),
        (None, Some(run)) => Underway::LastCommand(one_line(&run.command, MAX_COMMAND_CHARS)),
        (None, None) => Underway::Unknown,
    };
    let ended = work.activity.bounds().map(|(_, last)| last);
    let recap = work.landmarks.recap.as_ref().filter(|(at, _)| Some(*at) >= ended).map(|(_, recap)| recap.clone());
    let findings = work.ending.last_message.as_deref().and_then(outcome::findings);
    let committed = || {
        let run = work.steps.last()?.run()?;
        let in_git =
            aftermath.commits.iter().find(|commit| run.command.contains(&commit.subject)).map(|commit| &commit.subject);
        in_git.or(run.commits.last().and_then(|claim| claim.subject.as_ref())).cloned()
    };
    let passed = || {
        let step = work.steps.last().filter(|step| work.requests.last().is_none_or(|last| last.at <= step.at))?;
        let run = step.run().filter(is_telling).filter(|run| matches!(run.verdict, Verdict::Passed))?;
        let command = one_line(&run.command, MAX_COMMAND_CHARS);
        work.ending.unfinished_call.is_none().then_some(Stop::Passed { command })
    };
    let stop = match (status, successor, findings) {
        (_, Some(successor), _) => {
            let plan = successor.facts().map(|facts| context.title(successor, &facts)).unwrap_or_default();
            let stop = Stop::HandedOver { plan, to: successor.id.clone() };
            return context.say(&LeftOff { stop, last_words: None });
        }
        (_, _, Some(findings)) => return context.say(&crate::sentences::Outcome::Findings(findings)),
        (Status::Completed, ..) => return recap.or(last_words).unwrap_or_default(),
        (Status::Waiting, ..) if work.ending.unfinished_call.is_none() => {
            return recap.or(last_words).unwrap_or_default();
        }
        (Status::Waiting, ..) => Stop::Waiting { question: work.ending.question().unwrap_or("").to_owned() },
        (Status::Failed, ..) => Stop::ApiError,
        (Status::Active, ..) => Stop::StillWorking(underway),
        (Status::Interrupted, ..) if ends_on_a_request(work) => Stop::Unanswered,
        (Status::Interrupted, ..) => committed()
            .map(|subject| Stop::Committed { subject })
            .or_else(passed)
            .unwrap_or(Stop::Interrupted(underway)),
    };
    // Before a step that went well, the last request or a merge, the words say nothing of where it stopped.
    // But where nothing was changed, an earlier reply is all of the work.
    let has_changes = work.has_changes();
    let is_stale = matches!(stop, Stop::Committed { .. } | Stop::Passed { .. })
        || (matches!(stop, Stop::ApiError | Stop::Interrupted(_)) && has_changes && aftermath.is_merged_after(work))
        || work.closings.last().zip(work.requests.last()).is_some_and(|(closing, request)| {
            has_changes && closing.at < request.at && Some(&closing.text) == last_words.as_ref()
        });
    context.say(&LeftOff { stop, last_words: last_words.filter(|words| !is_stale && !remarks::only_announces(words)) })
}
