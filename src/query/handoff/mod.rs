//! `get_handoff`: all that a fresh session needs to carry on.

mod remembered;
mod repository;

use jiff::SignedDuration;
use providers::{Focus, Window};
use rayon::prelude::*;
use serde::Serialize;

use super::open_items::{self, OpenItem};
use super::shapes::{Error, SessionInfo, Tests};
use super::{Answer, Context};
use crate::extract::ending::Status;
use crate::extract::errors::{ErrorHistory, histories};
use crate::extract::fixes;
use crate::extract::notes::LessonKind;
use crate::extract::requests::distinct;
use crate::extract::steps::Diffs;
use crate::extract::{PLAN_LABEL, Work};
use crate::history::{Filter, ProjectFilter, Session};
use crate::memory::imported;
use crate::text::one_line;
pub use remembered::Reach;
use remembered::Remembered;
use repository::{CommitLine, File};

const WRITE_DELAY: std::time::Duration = std::time::Duration::from_millis(600);
const LOOKS: u32 = 12;
const EARLIER_SESSIONS: usize = 3;
/// Of an earlier session, only its last day is read.
const LAST_STRETCH: SignedDuration = SignedDuration::from_hours(24);
const MAX_ERROR_STEPS: usize = 3;
const MAX_STEP_CHARS: usize = 240;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    pub session: WithStatus,
    pub goal: String,
    pub last_request: String,
    pub left_off: String,
    pub next_steps: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    pub decisions: Vec<String>,
    pub dead_ends: Vec<String>,
    pub preferences: Vec<String>,
    open_errors: Vec<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Tests>,
    files: Vec<File>,
    commits_since: Vec<CommitLine>,
    earlier: Vec<Earlier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    resume_command: String,
}

#[derive(Serialize)]
pub struct WithStatus {
    #[serde(flatten)]
    pub info: SessionInfo,
    pub status: Status,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Earlier {
    session_id: String,
    title: String,
    ended_at: String,
    status: Status,
    open_items: Vec<OpenItem>,
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    if context.arguments.text("session_id").is_some() {
        return Ok(Answer::new(Handoff::of(context, &context.session()?, Reach::Everything)?));
    }
    let mut filter = context.filter(context.window()?)?;
    filter.project.get_or_insert_with(|| context.current_project("."));
    let Some(session) = latest(context, &filter).next() else {
        let what = "No earlier session matches; without `project`, only the working folder's project is looked at.";
        return Ok(Answer::new(serde_json::json!({"earlier": []})).hint_if(true, || context.nothing_found(what)));
    };
    let (handoff, earlier) =
        rayon::join(|| Handoff::of(context, &session, Reach::Everything), || earlier(context, &session));
    Ok(Answer::new(Handoff { earlier, ..handoff? }))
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
    let work = context.gather(std::slice::from_ref(session), false, &Focus::default(), Diffs::None);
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
        let (info, status) = (context.describe(other)?, context.status(other, &work.ending, window));
        let mut open_items = OpenItem::left_by(&work, Some(status), None);
        let open = histories(&work.step_list()).into_iter().rev().filter(ErrorHistory::is_open).take(MAX_ERROR_STEPS);
        open_items.extend(open.map(|error| OpenItem::error(&error, None)));
        Some(Earlier { session_id: info.session_id, title: info.title, ended_at: info.ended_at, status, open_items })
    };
    before.par_iter().filter_map(brief).collect()
}

impl Handoff {
    pub fn of(context: &Context, session: &Session, reach: Reach) -> Result<Self, String> {
        let (history, info) = (context.history(), context.describe_asked(session)?);
        let (work, project) =
            (context.family_work(session, &Focus::default(), Diffs::Brief), history.project_of(session));
        let remembered = Remembered::gather(context, session, &work, reach);
        let (steps, name) = (work.step_list(), fixes::namer(|path| project.in_folder(path)));
        let (status, histories) = (context.status(session, &work.ending, Window::default()), histories(&steps));
        let is_last = |error: &ErrorHistory| {
            status == Status::Failed && steps.last().is_some_and(|last| std::ptr::eq(*last, error.last))
        };
        let mut open: Vec<&ErrorHistory> = histories.iter().filter(|error| error.is_open() || is_last(error)).collect();
        open.sort_by_key(|error| error.last.order);
        let tests = context.tests(&steps, &name);
        let opening = work.requests.first().map(|request| &request.text).or(work.brief.as_ref());
        Ok(Self {
            goal: opening.unwrap_or(&info.title).clone(),
            last_request: work.requests.last().map(|request| &request.text).or(opening).cloned().unwrap_or_default(),
            left_off: left_off(&work, status),
            next_steps: next_steps(&remembered, &work, status, &open, tests.as_ref()),
            plan: work.plan.clone(),
            decisions: remembered
                .texts(LessonKind::Decision)
                .into_iter()
                .filter(|text| !text.starts_with(PLAN_LABEL))
                .collect(),
            dead_ends: remembered.texts(LessonKind::DeadEnd),
            preferences: remembered.texts(LessonKind::Preference).into_iter().rev().collect(),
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
}

fn left_off(work: &Work, status: Status) -> String {
    let last_command = || work.steps.iter().rev().find_map(|step| step.run()).map(|run| one_line(&run.command, 120));
    let during = match (&work.ending.unfinished_call, last_command()) {
        (Some(call), _) => format!(" during `{call}`, whose result is unknown"),
        (None, Some(command)) => format!(", its last command being `{command}`"),
        (None, None) => String::new(),
    };
    let last_words = work.ending.last_message.as_deref().unwrap_or("");
    let state = match status {
        Status::Completed => return last_words.to_owned(),
        Status::Waiting if work.ending.unfinished_call.is_none() => return last_words.to_owned(),
        Status::Waiting => format!("Waiting for an answer to: {}", work.ending.question().unwrap_or("")),
        Status::Failed => "The last turn ended on an API error.".to_owned(),
        Status::Active => format!("Still in mid-turn{during}."),
        Status::Interrupted => format!("Stopped in mid-turn{during}."),
    };
    if last_words.is_empty() { state } else { format!("{state} Last said: {last_words}") }
}

fn next_steps(
    remembered: &Remembered,
    work: &Work,
    status: Status,
    open: &[&ErrorHistory],
    tests: Option<&Tests>,
) -> Vec<String> {
    let ending = match status {
        Status::Waiting => work.ending.question().map(|question| format!("Get the person's answer: {question}")),
        Status::Interrupted | Status::Failed => {
            work.requests.last().map(|request| format!("Finish the last request: {}", request.text))
        }
        _ => None,
    };
    let todos = work.final_todos().iter().filter(|todo| todo.status.is_open()).map(|todo| todo.content.clone());
    let errors = open
        .iter()
        .rev()
        .filter(|error| error.is_open())
        .take(MAX_ERROR_STEPS)
        .map(|error| format!("Fix: {}", error.diagnosis.message));
    let untested = tests.map(|tests| (tests, open_items::untested_files(tests))).filter(|(_, files)| !files.is_empty());
    let retest = untested.map(|(tests, files)| {
        format!(
            "Run `{}` again; {} changed after the last test run",
            one_line(&tests.command, 80),
            one_line(&files.join(", "), 100)
        )
    });
    let all = remembered
        .noted_steps()
        .into_iter()
        .chain(ending)
        .chain(todos)
        .chain(errors)
        .chain(retest)
        .chain(remembered.imported_steps());
    distinct(all.map(|step| one_line(&step, MAX_STEP_CHARS)), |step| step)
}
