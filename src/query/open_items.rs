//! What a session left open, and whether it still is.

use jiff::Timestamp;
use providers::{Todo, TodoStatus};

use crate::answer::{OpenItem, OpenKind, SessionId, Tests};
use crate::extract::Work;
use crate::extract::ending::Status;
use crate::extract::prose::{description, next, outcome, plain, request, subject};
use crate::extract::stage::{self, Stage};
use crate::extract::steps::{Run, Step, Verdict};
use crate::extract::test_status::{TestStatus, test_status};
use crate::git::Commit;
use crate::history::Session;
use crate::text::one_line;

const MAX_TEXT_CHARS: usize = 200;
/// A list that was not touched through more requests or commits than this has been abandoned.
const MAX_REQUESTS_AFTER_TODOS: usize = 2;
const MAX_COMMITS_AFTER_TODOS: usize = 2;

/// Something that was open when the session last told of it.
pub struct LooseEnd {
    pub kind: OpenKind,
    pub text: String,
    pub at: Timestamp,
    /// It is the task that was under way, and edits followed.
    pub is_begun: bool,
    /// A commit shows that it was seen to.
    ends_with_a_commit: bool,
}

/// A step that the agent proposed. No one has agreed to it, so it is not open.
pub struct Proposal {
    pub step: String,
    pub at: Timestamp,
}

/// What is known to have followed, in git or in other sessions.
#[derive(Clone, Copy, Default)]
pub struct Sequel {
    pub last_commit: Option<Timestamp>,
    /// The work was merged, or another session took it up.
    pub moved_on: Option<Timestamp>,
}

impl LooseEnd {
    /// Its open todos and, if `status` is given, how it ended.
    pub fn left_by(work: &Work, status: Option<Status>) -> Vec<Self> {
        let mut ends: Vec<Self> = match status {
            Some(Status::Waiting) => Self::question(work).into_iter().collect(),
            Some(Status::Interrupted | Status::Failed) => Self::interruption(work).into_iter().collect(),
            _ => Vec::new(),
        };
        let Some((listed, todos)) = work.todos.last() else { return ends };
        if work.requests.iter().filter(|request| request.at > *listed).count() <= MAX_REQUESTS_AFTER_TODOS {
            let has_finished = status == Some(Status::Completed) && ends_well(work, *listed, todos);
            let is_left =
                |todo: &&Todo| todo.status.is_open() && !(has_finished && todo.status == TodoStatus::InProgress);
            ends.extend(todos.iter().filter(is_left).map(|todo| Self {
                kind: OpenKind::Todo,
                text: todo.content.clone(),
                at: *listed,
                is_begun: todo.status == TodoStatus::InProgress
                    && work.changed_lines_before(*listed) < work.changed_lines(),
                ends_with_a_commit: todo.status == TodoStatus::InProgress || next::is_delivery(&todo.content),
            }));
        }
        let sequel = Sequel { last_commit: last_own_commit(work), moved_on: None };
        ends.retain(|end| end.is_open(sequel));
        ends
    }

    pub fn is_open(&self, sequel: Sequel) -> bool {
        let is_committed = self.ends_with_a_commit && sequel.last_commit >= Some(self.at);
        !is_committed && sequel.moved_on < Some(self.at)
    }

    /// Whether later commits show that a todo list has fallen behind the work.
    pub fn is_overtaken<'c>(&self, commits: impl Iterator<Item = &'c Commit>) -> bool {
        let later: Vec<&Commit> = commits.filter(|commit| commit.authored >= self.at && !commit.is_merge()).collect();
        let does_it = |commit: &&Commit| subject::repeats(&self.text, &commit.subject);
        self.kind == OpenKind::Todo && (later.len() > MAX_COMMITS_AFTER_TODOS || later.iter().any(does_it))
    }

    pub fn item(&self, session: Option<&Session>) -> OpenItem {
        OpenItem::new(self.kind, &self.text, session)
    }

    /// An offer holds nothing up, unless it is the way round a failure.
    fn question(work: &Work) -> Option<Self> {
        let question = work.ending.question()?;
        let last_stage = work.steps.iter().filter_map(Step::run).rfind(|run| run.stage.is_some());
        let ends_on_a_failure = last_stage.is_some_and(|run| matches!(run.verdict, Verdict::Failed(_)));
        let is_offer = work.ending.unfinished_call.is_none() && next::is_offer(question) && !ends_on_a_failure;
        let at = work.activity.bounds()?.1;
        (!is_offer).then(|| Self {
            kind: OpenKind::Question,
            text: plain(question),
            at,
            is_begun: false,
            ends_with_a_commit: true,
        })
    }

    /// The request that was cut off before it got an answer.
    fn interruption(work: &Work) -> Option<Self> {
        let last = work.requests.last()?;
        let was_answered = work.closings.last().is_some_and(|closing| closing.at >= last.at);
        let is_committed = last_own_commit(work) >= Some(last.at);
        let has_changes = work.has_changes();
        if was_answered
            || is_committed
            || request::is_template(&last.text)
            || !(has_changes || request::has_content(&last.text))
        {
            return None;
        }
        Some(Self {
            kind: OpenKind::Interrupted,
            text: last.text.clone(),
            at: last.at,
            is_begun: false,
            ends_with_a_commit: true,
        })
    }
}

/// An agent that ends on passing tests and good news often forgets to strike off its last task.
fn ends_well(work: &Work, listed: Timestamp, todos: &[Todo]) -> bool {
    let is_ahead = |todo: &Todo| todo.status == TodoStatus::Pending && !next::is_delivery(&todo.content);
    let is_tested = |tests: TestStatus| tests.has_passed && tests.at > listed && tests.edited_since.is_empty();
    todos.iter().any(|todo| todo.status == TodoStatus::InProgress)
        && !todos.iter().any(is_ahead)
        && work.closings.last().is_some_and(|reply| !description::is_qualified(&reply.text))
        && test_status(&work.step_list()).is_some_and(is_tested)
}

impl Proposal {
    /// From a recap that nothing followed, else from a closing offer.
    pub fn left_by(work: &Work, status: Option<Status>) -> Option<Self> {
        let ended = work.activity.bounds()?.1;
        let recap = work.landmarks.recap.as_ref().filter(|(at, _)| *at >= ended);
        let recapped = recap.and_then(|(_, recap)| next::step(outcome::split_recap(recap).1?));
        let offered = || next::of_offer(work.ending.question().filter(|_| status == Some(Status::Waiting))?);
        Some(Self { step: recapped.or_else(offered)?, at: ended })
    }

    pub fn is_open(&self, sequel: Sequel) -> bool {
        sequel.last_commit.max(sequel.moved_on) < Some(self.at)
    }
}

/// The failures of a session that nothing has put right.
pub fn failing(work: &Work, last_commit: Option<Timestamp>) -> Vec<&Step> {
    let requests: Vec<Timestamp> = work.requests.iter().map(|request| request.at).collect();
    stage::still_failing(&work.step_list(), &requests, last_commit)
}

pub fn last_own_commit(work: &Work) -> Option<Timestamp> {
    let commits = |run: &Run| !run.commits.is_empty() && !run.is_in_a_scratch_folder();
    work.steps.iter().rfind(|step| step.run().is_some_and(commits)).map(|step| step.at)
}

impl OpenItem {
    fn new(kind: OpenKind, text: &str, session: Option<&Session>) -> Self {
        let session = session.map(|session| SessionId::new(&session.id));
        Self { kind, text: one_line(text, MAX_TEXT_CHARS), stage: None, count: None, session }
    }

    /// `None` for an empty list.
    pub fn listing(kind: OpenKind, names: &[&str]) -> Option<Self> {
        let text = names[..names.len().min(MAX_TEXT_CHARS)].join(", ");
        (!names.is_empty()).then(|| Self { count: Some(names.len()), ..Self::new(kind, &text, None) })
    }

    /// For a step that failed.
    pub fn error(step: &Step, session: Option<&Session>) -> Option<Self> {
        let stage: Option<Stage> = step.run()?.stage;
        Some(Self { stage, ..Self::new(OpenKind::Error, &step.kind.diagnosis()?.message, session) })
    }

    pub fn untested(tests: &Tests) -> Option<Self> {
        Self::listing(OpenKind::Untested, &tests.edited_since.iter().map(String::as_str).collect::<Vec<_>>())
    }
}
