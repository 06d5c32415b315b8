//! `get_handoff`: all that a fresh session needs to carry on.

mod account;
mod aftermath;
mod choice;
mod course;
mod delivery;
mod destination;
mod document;
mod elsewhere;
mod followers;
mod gist;
mod headline;
mod open;
mod quotes;
mod remembered;
mod repository;
mod search;
mod summary;
mod tasks;
mod turns;
mod whereabouts;

use jiff::SignedDuration;
use providers::{Focus, Window};

use super::open_items::{self, Proposal};
use super::{Context, Draft, edit_evidence, keys, titles};
use crate::answer::handoff::{Commit, Earlier, Handoff, NoHandoff, WithStatus};
use crate::answer::{Answer, SessionInfo, TestResult};
use crate::extract::Work;
use crate::extract::fixes;
use crate::extract::prose::{self, description, request};
use crate::extract::requests::distinct;
use crate::extract::steps::Diffs;
use crate::history::{Filter, ProjectFilter, Session};
use crate::memory::imported;
use crate::parallel;
use crate::sentences::{Empty, Headline, NextStep};
use crate::text::one_line;
use aftermath::Aftermath;
pub use choice::latest;
use delivery::Delivery;
use destination::Destination;
use open::Open;
pub use remembered::Reach;
use remembered::Remembered;

const EARLIER_SESSIONS: usize = 3;
/// Of an earlier session, only its last day is read.
const LAST_STRETCH: SignedDuration = SignedDuration::from_hours(24);
const MAX_STEP_CHARS: usize = 240;
const MAX_DELIVERED: usize = 10;

pub fn answer(context: &Context) -> Result<Draft, String> {
    if context.arguments.has(&keys::SESSION_ID) {
        return Ok(Draft::new(Answer::Handoff(Box::new(of(context, &context.session()?, Reach::Everything)?))));
    }
    let mut filter = context.filter(context.window()?)?;
    filter.project.get_or_insert_with(|| context.current_project("."));
    let Some(session) = latest(context, &filter) else {
        let draft = Draft::new(Answer::NoHandoff(NoHandoff::default()));
        return Ok(draft.hint_if(true, || context.nothing_found(Empty::Handoff)));
    };
    let (handoff, earlier) = rayon::join(|| of(context, &session, Reach::Everything), || earlier(context, &session));
    Ok(Draft::new(Answer::Handoff(Box::new(Handoff { earlier, ..handoff? }))))
}

pub fn of(context: &Context, session: &Session, reach: Reach) -> Result<Handoff, String> {
    let history = context.history();
    let mut info = context.describe_asked(session)?;
    let mut work = context.family_work(session, &Focus::default(), Diffs::BriefAndMarks);
    let project = history.project_of(session);
    account::shorten_paths(&mut work, &project.path);
    let turns = turns::of(&work);
    let edits = edit_evidence::take_edits(session, &mut work.steps).into_iter().collect();
    let delivery = Delivery::of(context, session, &project, &work, &edits, reach);
    let remembered = Remembered::gather(context, session, &work, reach);
    let steps = work.step_list();
    let name = fixes::namer(|path| project.in_folder(path));
    let status = context.status(session, &work.ending, Window::default());
    let successor = context.successor(session, &work.ending);
    let aftermath = Aftermath::of(context, &project, &work, &delivery);
    let open = if successor.is_some() { Open::default() } else { Open::of(&work, status, &aftermath) };
    let tests = context.tests(&steps, &name);
    let files = repository::files(context, &project, &work, &delivery, &aftermath.destination);
    let is_clean = files.iter().all(|file| !file.is_uncommitted());
    let is_all_committed = project.location.is_some() && is_clean;
    let proposal = Proposal::left_by(&work, Some(status)).filter(|proposal| proposal.is_open(aftermath.sequel()));

    let mut next_steps: Vec<NextStep> = remembered.noted_steps().into_iter().map(NextStep::Written).collect();
    next_steps.extend(open.next_steps(&work, tests.as_ref().filter(|_| !is_all_committed), proposal));
    next_steps.extend(remembered.imported_steps().into_iter().map(NextStep::Written));
    let destination = &aftermath.destination;
    info.branch = destination.own_branch(&work).or(info.branch).filter(|branch| branch != "HEAD");
    let goal = account::goal(&work).unwrap_or_else(|| info.title.clone());
    let description = summary::of(&work, &turns, &delivery, destination, info.automated);
    let planned = successor.as_ref().filter(|_| description.is_none() && headline::only_planned(&work, &delivery));
    let plan_made = planned.and_then(|successor| context.opening_plan(successor));
    let (title, purpose) = title_and_purpose(context, &work, &delivery, destination, &info, plan_made.as_deref());
    let left_off_with =
        |last_words| account::left_off(context, &work, status, &aftermath, successor.as_ref(), last_words);
    let left_off = left_off_with(work.ending.last_message.clone());
    let committed = delivery.is_complete && is_clean && !repository::has_lost_most(&project, &delivery, &files);
    // A last edit that no commit holds was given up, if the branch was merged without it.
    let is_delivered = committed || (is_clean && !delivery.commits.is_empty() && aftermath.is_merged_after(&work));
    let has_failed_tests = tests.as_ref().is_some_and(|tests| tests.result == TestResult::Failed);
    let is_accepted = !has_failed_tests || aftermath.is_merged_after(&work);
    let is_all_done = next_steps.is_empty() && is_accepted && successor.is_none();
    let finished = is_delivered && is_all_done && account::came_to_an_end(&work, status, &aftermath);
    // Once a commit has taken the work or gone on from it, the talk on the way only misleads.
    let has_commits = !delivery.holders().is_empty() || open_items::last_own_commit(&work).is_some();
    let is_under_way = !is_clean || !(has_commits || delivery.is_not_found || aftermath.has_gone_on(&work));
    let mut course = match reach {
        Reach::Everything if is_under_way && !info.automated && successor.is_none() => {
            course::of(&work, &turns, delivery.told_until(&work))
        }
        _ => Vec::new(),
    };
    // A program gets the last reply whole, and would pay for it twice.
    if !context.is_for_a_person() && work.ending.last_message.as_ref() == Some(&left_off) {
        course.pop_if(|last| !last.is_unfinished);
    }
    let worded = |step: &NextStep| one_line(&context.say(step), MAX_STEP_CHARS);
    let is_in_the_course = |step: &&NextStep| context.is_for_a_person() && course::ends_on(&course, step);
    let steps_in_the_course = next_steps.iter().filter(is_in_the_course).map(worded).collect();
    let mut commits_elsewhere = elsewhere::commits(context, &work, &delivery.commits);
    commits_elsewhere.truncate(MAX_DELIVERED);
    let is_listed_elsewhere = |subject: &str| {
        context.is_for_a_person() && commits_elsewhere.iter().any(|commit| commit.message == prose::plain(subject))
    };
    let delivered = titles::delivered(&work, MAX_DELIVERED, is_listed_elsewhere);
    let tasks_not_begun =
        if open.has_todos() || successor.is_some() { Vec::new() } else { tasks::not_begun(&work, &delivery.commits) };
    Ok(Handoff {
        description,
        purpose,
        title,
        committed,
        finished,
        commits: own_commits(context, &delivery, &aftermath),
        more_commits: 0,
        lost_commits: delivery.lost.iter().take(MAX_DELIVERED).map(|told| prose::plain(told)).collect(),
        commits_elsewhere,
        rest_committed_in: delivery
            .swept_into
            .as_ref()
            .filter(|_| delivery.is_rest_swept)
            .map(|commit| aftermath.line(commit)),
        committed_in: delivery
            .swept_into
            .as_ref()
            .filter(|_| delivery.commits.is_empty())
            .map(|commit| aftermath.line(commit)),
        edited_after_commit: repository::edited_after_commit(&project, &work, &delivery, &files),
        changes_not_found: delivery.is_not_found && is_clean,
        has_only_talked: context.is_for_a_person() && !course.is_empty() && account::has_only_looked(&work),
        resolved_conflicts: repository::resolved_conflicts(&project, &work),
        has_open_merge: context.is_for_a_person() && account::has_left_a_merge_open(&work),
        pushed_since: open_items::failing(&work, None).iter().any(|step| aftermath.has_pushed(step)),
        is_short: false,
        last_request: account::last_request(&work).unwrap_or_else(|| goal.clone()),
        goal,
        delivered: delivered.map(|delivered| context.say(&delivered)),
        outcome: account::outcome(&work).filter(|outcome| !left_off.contains(outcome)),
        stop: if context.is_for_a_person() && !course.is_empty() { left_off_with(None) } else { String::new() },
        course,
        left_off,
        last_reply: String::new(),
        next_steps: distinct(next_steps.iter().map(worded), |step| step),
        steps_in_the_course,
        tasks_done: if open.has_todos() { tasks::done(&work) } else { Vec::new() },
        tasks_not_begun: tasks_not_begun.iter().map(|task| one_line(task, MAX_STEP_CHARS)).collect(),
        left_for_later: account::left_for_later(&work),
        filed_issues: work.filed_issues.iter().take(MAX_DELIVERED).cloned().collect(),
        plan: work.plan.clone(),
        decisions: remembered.decisions(context),
        dead_ends: remembered.dead_ends(context),
        deliberate: if context.is_for_a_person() { remembered.deliberate(context, finished) } else { Vec::new() },
        preferences: remembered.preferences(context),
        open_errors: open.errors(&steps, status).iter().map(|error| context.error(error, &steps, &name)).collect(),
        tests,
        files,
        more_files: 0,
        are_more_files_committed: false,
        commits_since: aftermath.listed(),
        followed_by: aftermath.followed_by,
        commits_since_count: aftermath.commit_count,
        merged_with_branch: destination.anothers_branch(&work),
        pull_request: aftermath.destination.pull_request,
        pull_request_title: aftermath.destination.pull_request_title,
        merged_at: aftermath.destination.merged.map(|at| context.time(at)),
        ended_on_a_trunk: context.is_for_a_person() && aftermath.destination.ended_on_a_trunk,
        other_pull_requests: aftermath.destination.other_pull_requests,
        unmerged_branch: aftermath.destination.unmerged_branch,
        continued_in: successor.map(|successor| successor.id.clone()),
        earlier: Vec::new(),
        phase: imported::phase(history, &project),
        resume_command: context.resume_command(session),
        session: WithStatus { info, status },
    })
}

/// `plan_made` is the plan that it handed on, if that was all of its work.
fn title_and_purpose(
    context: &Context,
    work: &Work,
    delivery: &Delivery,
    destination: &Destination,
    info: &SessionInfo,
    plan_made: Option<&str>,
) -> (String, Option<String>) {
    let document = document::main(work).filter(|_| delivery.commits.is_empty() && !info.automated);
    let title = match plan_made.and_then(request::plan_title) {
        Some(heading) => context.say(&Headline::Plan(heading)),
        None => headline::of_document(context, document.as_ref(), info)
            .unwrap_or_else(|| headline::of(context, work, delivery, destination, info)),
    };
    let of_plan = plan_made.or(account::main_plan(work)).and_then(prose::plan_purpose);
    (title, of_plan.or(document.map(|document| document.purpose)))
}

fn own_commits(context: &Context, delivery: &Delivery, aftermath: &Aftermath) -> Vec<Commit> {
    let mut commits: Vec<Commit> = delivery.commits.iter().map(|commit| aftermath.own_line(commit)).collect();
    for (commit, quotes) in commits.iter_mut().zip(&delivery.quotes) {
        commit.quotes.clone_from(quotes);
    }
    if context.is_for_a_person() {
        // One commit's message would be taken for an account of all, so each gets its own.
        for (commit, told) in commits.iter_mut().zip(&delivery.descriptions) {
            commit.description = told.as_deref().and_then(description::in_brief);
        }
    }
    commits
}

fn earlier(context: &Context, session: &Session) -> Vec<Earlier> {
    let project = context.history().project_of(session);
    let filter = Filter { project: Some(ProjectFilter::Root(project.root.clone())), window: Window::default() };
    let before: Vec<Session> = choice::candidates(context, &filter)
        .filter(|other| session.newer_first(other).is_lt() && choice::is_the_persons_work(context, other))
        .take(EARLIER_SESSIONS)
        .collect();
    let brief = |other: &Session| {
        let window =
            Window { since: other.last_active().and_then(|last| last.checked_sub(LAST_STRETCH).ok()), until: None };
        let work = context.family_work(other, &Focus { window, ..Focus::default() }, Diffs::None);
        let info = context.describe(other)?;
        let status = context.status(other, &work.ending, window);
        let mut open_items = Vec::new();
        if context.successor(other, &work.ending).is_none() {
            let aftermath = Aftermath::of(context, &context.history().project_of(other), &work, &Delivery::default());
            open_items = Open::of(&work, status, &aftermath).items();
        }
        Some(Earlier { id: info.id, title: info.title, ended_at: info.ended_at, status, open_items })
    };
    parallel::filter_map(&before, brief)
}
