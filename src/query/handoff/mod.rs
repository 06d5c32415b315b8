//! `get_handoff`: all that a fresh session needs to carry on.

mod remembered;
mod repository;

use jiff::SignedDuration;
use providers::{Focus, Window};
use rayon::prelude::*;

use super::{Context, Draft, keys, open_items};
use crate::answer::handoff::{Earlier, Handoff, NoHandoff, WithStatus};
use crate::answer::{Answer, OpenItem, Tests};
use crate::extract::Work;
use crate::extract::ending::Status;
use crate::extract::errors::{ErrorHistory, histories};
use crate::extract::fixes;
use crate::extract::requests::distinct;
use crate::extract::steps::Diffs;
use crate::history::{Filter, ProjectFilter, Session};
use crate::memory::imported;
use crate::sentences::{Empty, LeftOff, NextStep, Stop, Underway};
use crate::text::one_line;
pub use remembered::Reach;
use remembered::Remembered;

const WRITE_DELAY: std::time::Duration = std::time::Duration::from_millis(600);
const LOOKS: u32 = 12;
const EARLIER_SESSIONS: usize = 3;
/// Of an earlier session, only its last day is read.
const LAST_STRETCH: SignedDuration = SignedDuration::from_hours(24);
const MAX_ERROR_STEPS: usize = 3;
const MAX_STEP_CHARS: usize = 240;

pub fn answer(context: &Context) -> Result<Draft, String> {
    if context.arguments.has(&keys::SESSION_ID) {
        return Ok(Draft::new(Answer::Handoff(of(context, &context.session()?, Reach::Everything)?)));
    }
    let mut filter = context.filter(context.window()?)?;
    filter.project.get_or_insert_with(|| context.current_project("."));
    let Some(session) = latest(context, &filter).next() else {
        let draft = Draft::new(Answer::NoHandoff(NoHandoff::default()));
        return Ok(draft.hint_if(true, || context.nothing_found(Empty::Handoff)));
    };
    let (handoff, earlier) = rayon::join(|| of(context, &session, Reach::Everything), || earlier(context, &session));
    Ok(Draft::new(Answer::Handoff(Handoff { earlier, ..handoff? })))
}

/// The sessions that could be carried on, newest first. The one that is asking is never among them.
pub fn latest<'c>(context: &'c Context, filter: &'c Filter) -> impl Iterator<Item = Session> + 'c {
    let has_worked = |session: &Session| filter.window.is_open() || session.has_event_in(filter.window);
    context.history().newest_first(filter).filter(move |session| has_worked(session) && can_hand_over(context, session))
}

fn can_hand_over(context: &Context, session: &Session) -> bool {
    context.caller.session_id.as_ref() != Some(&session.id) && session.facts().is_some() && !is_asking(context, session)
}

/// An agent writes its call a moment after making it, so a session in mid-turn is watched for that long. One that
/// has only just begun has nothing to hand over either way.
fn is_asking(context: &Context, session: &Session) -> bool {
    let ending = context.ending_of(session);
    if ending.is_calling_us || ending.status(session.last_active(), context.now) != Status::Active {
        return ending.is_calling_us;
    }
    let work = context.own_work(session, &Focus::default(), Diffs::None);
    let has_only_begun = work.closings.is_empty() && work.steps.is_empty() && work.todos.is_empty();
    let calls_soon = || {
        std::thread::sleep(WRITE_DELAY / LOOKS);
        context.ending_of(session).is_calling_us
    };
    has_only_begun || (context.caller.session_id.is_none() && (0..LOOKS).any(|_| calls_soon()))
}

fn earlier(context: &Context, session: &Session) -> Vec<Earlier> {
    let filter = Filter {
        project: Some(ProjectFilter::Root(context.history().project_of(session).root.clone())),
        window: Window::default(),
    };
    let before: Vec<Session> = context
        .history()
        .newest_first(&filter)
        .filter(|other| session.newer_first(other).is_lt() && can_hand_over(context, other))
        .take(EARLIER_SESSIONS)
        .collect();
    let brief = |other: &Session| {
        let window =
            Window { since: other.last_active().and_then(|last| last.checked_sub(LAST_STRETCH).ok()), until: None };
        let work = context.family_work(other, &Focus { window, ..Focus::default() }, Diffs::None);
        let info = context.describe(other)?;
        let status = context.status(other, &work.ending, window);
        let mut open_items = OpenItem::left_by(&work, Some(status), None);
        let open = histories(&work.step_list()).into_iter().rev().filter(ErrorHistory::is_open).take(MAX_ERROR_STEPS);
        open_items.extend(open.map(|error| OpenItem::error(&error, None)));
        Some(Earlier { id: info.id, title: info.title, ended_at: info.ended_at, status, open_items })
    };
    before.par_iter().filter_map(brief).collect()
}

pub fn of(context: &Context, session: &Session, reach: Reach) -> Result<Handoff, String> {
    let history = context.history();
    let info = context.describe_asked(session)?;
    let work = context.family_work(session, &Focus::default(), Diffs::Brief);
    let project = history.project_of(session);
    let remembered = Remembered::gather(context, session, &work, reach);
    let steps = work.step_list();
    let name = fixes::namer(|path| project.in_folder(path));
    let status = context.status(session, &work.ending, Window::default());
    let histories = histories(&steps);
    let is_last = |error: &ErrorHistory| {
        status == Status::Failed && steps.last().is_some_and(|last| std::ptr::eq(*last, error.last))
    };
    let mut open: Vec<&ErrorHistory> = histories.iter().filter(|error| error.is_open() || is_last(error)).collect();
    open.sort_by_key(|error| error.last.order);
    let tests = context.tests(&steps, &name);
    let next_steps = next_steps(&remembered, &work, status, &open, tests.as_ref());
    let opening = work.requests.first().map(|request| &request.text).or(work.brief.as_ref());
    Ok(Handoff {
        goal: opening.unwrap_or(&info.title).clone(),
        last_request: work.requests.last().map(|request| &request.text).or(opening).cloned().unwrap_or_default(),
        left_off: left_off(context, &work, status),
        next_steps: distinct(next_steps.iter().map(|step| one_line(&context.say(step), MAX_STEP_CHARS)), |step| step),
        plan: work.plan.clone(),
        decisions: remembered.decisions(context),
        dead_ends: remembered.dead_ends(context),
        preferences: remembered.preferences(context),
        open_errors: open.iter().map(|error| context.error(error, &steps, &name)).collect(),
        tests,
        files: repository::files(context, &project, &work),
        commits_since: repository::commits_since(context, &project, session),
        earlier: Vec::new(),
        phase: imported::phase(history, &project),
        resume_command: context.resume_command(session),
        session: WithStatus { info, status },
    })
}

fn left_off(context: &Context, work: &Work, status: Status) -> String {
    let last_command = work.steps.iter().rev().find_map(|step| step.run());
    let underway = match (&work.ending.unfinished_call, last_command) {
        (Some(call), _) => Underway::UnfinishedCall(call.clone()),
        (None, Some(run)) => Underway::LastCommand(one_line(&run.command, 120)),
        (None, None) => Underway::Unknown,
    };
    let last_words = work.ending.last_message.clone();
    let stop = match status {
        Status::Completed => return last_words.unwrap_or_default(),
        Status::Waiting if work.ending.unfinished_call.is_none() => return last_words.unwrap_or_default(),
        Status::Waiting => Stop::Waiting { question: work.ending.question().unwrap_or("").to_owned() },
        Status::Failed => Stop::ApiError,
        Status::Active => Stop::StillWorking(underway),
        Status::Interrupted => Stop::Interrupted(underway),
    };
    context.say(&LeftOff { stop, last_words })
}

fn next_steps(
    remembered: &Remembered,
    work: &Work,
    status: Status,
    open: &[&ErrorHistory],
    tests: Option<&Tests>,
) -> Vec<NextStep> {
    let mut steps: Vec<NextStep> = remembered.noted_steps().into_iter().map(NextStep::Written).collect();
    steps.extend(match status {
        Status::Waiting => work.ending.question().map(|question| NextStep::GetAnswer { question: question.into() }),
        Status::Interrupted | Status::Failed => {
            work.requests.last().map(|request| NextStep::Finish { request: request.text.clone() })
        }
        Status::Completed | Status::Active => None,
    });
    for todo in work.final_todos().iter().filter(|todo| todo.status.is_open()) {
        steps.push(NextStep::Written(todo.content.clone()));
    }
    for error in open.iter().rev().filter(|error| error.is_open()).take(MAX_ERROR_STEPS) {
        steps.push(NextStep::Fix { error: error.diagnosis.message.clone() });
    }
    if let Some(tests) = tests {
        let files = open_items::untested_files(tests);
        if !files.is_empty() {
            steps.push(NextStep::Retest {
                command: one_line(&tests.command, 80),
                files: one_line(&files.join(", "), 100),
            });
        }
    }
    steps.extend(remembered.imported_steps().into_iter().map(NextStep::Written));
    steps
}
