//! One session's part in a report, reduced as soon as it is read: a long range holds thousands.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use providers::{Focus, Tokens, Window};

use crate::answer::report::SessionLine;
use crate::answer::{OpenItem, SessionId};
use crate::extract::Work;
use crate::extract::activity::Activity;
use crate::extract::ledger::Ledger;
use crate::extract::steps::{Diffs, Step, StepKind, TouchKind, Verdict};
use crate::history::{Project, Session};
use crate::query::Context;
use crate::query::commits::Witnesses;
use crate::text::{clip, one_line};

const MAX_REQUEST_CHARS: usize = 200;
const MAX_OUTCOME_CHARS: usize = 300;
const MAX_SIGN_OFF_BYTES: usize = 40;

pub struct Part {
    pub session: Session,
    pub project: Arc<Project>,
    pub line: SessionLine,
    pub bounds: (Timestamp, Timestamp),
    pub activity: Activity,
    pub usage: Ledger,
    /// Every day on which it was active.
    pub days: BTreeMap<Date, Tokens>,
    pub decisions: Vec<(Timestamp, String)>,
    pub open_items: Vec<OpenItem>,
    pub witnesses: Witnesses,
    /// Changes and checks, with paths relative to the repository: another session may mend what this one broke.
    pub steps: Vec<Step>,
}

impl Part {
    /// `None` if the session did nothing in the window.
    pub fn read(context: &Context, session: &Session, window: Window) -> Option<Self> {
        let mut work = context.family_work(session, &Focus { window, ..Focus::default() }, Diffs::None);
        let bounds = work.activity.bounds()?;
        let project = context.history().project_of(session);
        let status = context.status(session, &work.ending, window);
        let stretches = work.activity.stretches();
        let date = |at| context.zone().to_datetime(at).date();
        let mut days = work.usage.by(|at, _| date(at));
        for (start, end) in &stretches {
            days.entry(date(*start)).or_default();
            days.entry(date(*end)).or_default();
        }
        let span = |(start, end): &(Timestamp, Timestamp)| vec![context.time(*start), context.time(*end)];
        let line = SessionLine {
            id: SessionId::new(&session.id),
            source: session.source().to_owned(),
            title: context.describe(session).map(|info| info.title).unwrap_or_default(),
            status,
            started_at: context.time(bounds.0),
            ended_at: context.time(bounds.1),
            requests: work
                .distinct_requests()
                .into_iter()
                .map(|request| one_line(&request.text, MAX_REQUEST_CHARS))
                .collect(),
            outcome: outcome(&work),
            spans: if context.wants_document() { stretches.iter().map(span).collect() } else { Vec::new() },
        };
        let ends_here = session.last_active().is_some_and(|last| window.contains(last));
        let witnesses = Witnesses::of(session, &project, &work.steps);
        Some(Self {
            steps: reduced(std::mem::take(&mut work.steps), &project),
            session: session.clone(),
            line,
            bounds,
            days,
            decisions: work
                .distinct_decisions()
                .into_iter()
                .map(|(decision, at)| (at, context.say(decision)))
                .collect(),
            open_items: OpenItem::left_by(&work, ends_here.then_some(status), Some(session)),
            witnesses,
            activity: work.activity,
            usage: work.usage,
            project,
        })
    }
}

/// The last closing message. "Committed." says little, so after a turn that only committed, the one before leads.
fn outcome(work: &Work) -> Option<String> {
    let only_committed = |since: Timestamp| {
        let mut steps = work.steps.iter().filter(|step| step.at > since);
        steps.clone().all(|step| step.touch().is_none())
            && steps.any(|step| step.run().is_some_and(|run| run.changes_git))
    };
    match &work.closings[..] {
        [.., before, last] if last.text.len() <= MAX_SIGN_OFF_BYTES && only_committed(before.at) => {
            Some(format!("{}\n{}", clip(&before.text, MAX_OUTCOME_CHARS - MAX_SIGN_OFF_BYTES), last.text))
        }
        closings => closings.last().map(|last| clip(&last.text, MAX_OUTCOME_CHARS).into_owned()),
    }
}

fn reduced(mut steps: Vec<Step>, project: &Project) -> Vec<Step> {
    let mut read = std::collections::HashSet::new();
    steps.retain_mut(|step| match &mut step.kind {
        StepKind::Read(path) => {
            read.insert(std::mem::take(path));
            false
        }
        StepKind::Touched(touch) => {
            if touch.kind == TouchKind::Written && read.contains(&touch.path) {
                touch.kind = TouchKind::Modified;
            }
            touch.path = project.in_repository(&touch.path).to_owned();
            true
        }
        StepKind::Ran(run) => {
            if let Verdict::Failed(diagnosis) = &mut run.verdict {
                diagnosis.context = String::new();
            }
            run.is_check() && !matches!(run.verdict, Verdict::Unknown)
        }
        StepKind::Failed(_) => false,
    });
    steps.shrink_to_fit();
    steps
}
