//! One session's part in a report, reduced as soon as it is read: a long range holds thousands.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use providers::{Focus, Window};

use super::abroad;
use super::spending::SessionSpending;
use crate::answer::SessionId;
use crate::answer::report::SessionLine;
use crate::extract::prose::outcome::MAX_OUTCOME_CHARS;
use crate::extract::prose::shortened;
use crate::extract::steps::{Diffs, Step, StepKind, TouchKind, Verdict};
use crate::extract::{Work, stints};
use crate::history::{Project, Session};
use crate::query::commits::Witnesses;
use crate::query::edit_evidence::{self, Edit};
use crate::query::open_items::{LooseEnd, Proposal};
use crate::query::pieces::Member;
use crate::query::{Context, titles};
use crate::shell::RunKey;
use crate::text::one_line;

pub const MAX_REQUEST_CHARS: usize = 200;
/// A long prompt that is all there is to this many sessions was sent by a program.
const MIN_TEMPLATE_USES: usize = 4;

pub struct Part {
    pub member: Member,
    pub project: Arc<Project>,
    /// The other repositories in which it changed files.
    pub visited: Vec<Arc<Project>>,
    pub abroad: Vec<abroad::Delivery>,
    pub line: SessionLine,
    pub bounds: (Timestamp, Timestamp),
    /// When its last turn in the window ended.
    pub last_reply: Option<Timestamp>,
    pub spending: SessionSpending,
    /// Every day on which it was active.
    pub days: BTreeSet<Date>,
    pub decisions: Vec<(Timestamp, String)>,
    pub loose_ends: Vec<LooseEnd>,
    pub proposal: Option<Proposal>,
    pub witnesses: Witnesses,
    pub edits: Vec<Edit>,
    /// Changes and stages, with paths relative to the repository: another session may mend what this one broke.
    pub steps: Vec<Step>,
}

impl Part {
    /// `None` if the session did nothing in the window.
    pub fn read(context: &Context, session: &Session, window: Window) -> Option<Self> {
        let mut work = context.family_work(session, &Focus { window, ..Focus::default() }, Diffs::Marks);
        let bounds = work.activity.bounds()?;
        let project = context.history().project_of(session);
        let member = member(context, session, &project, &work);
        let line = line(context, &member, &work, bounds, window);
        let date = |at| context.zone().to_datetime(at).date();
        let spending = SessionSpending::of(context, &work.usage);
        let mut days: BTreeSet<Date> = spending.by_day.iter().map(|(day, _)| *day).collect();
        for (start, end) in work.activity.stretches() {
            days.extend([date(start), date(end)]);
        }
        let ends_here = session.last_active().is_some_and(|last| window.contains(last));
        let status = ends_here.then_some(line.status);
        Some(Self {
            member,
            line,
            bounds,
            last_reply: work.closings.last().map(|reply| reply.at),
            days,
            visited: visited(context, &project, &work.steps),
            abroad: abroad::deliveries(context, &work),
            decisions: work.settled_decisions().into_iter().map(|(decision, at)| (at, context.say(decision))).collect(),
            loose_ends: LooseEnd::left_by(&work, status),
            proposal: Proposal::left_by(&work, status),
            witnesses: Witnesses::of(context, session, &work.steps),
            edits: edit_evidence::take_edits(session, &mut work.steps),
            steps: reduced(work.steps, &project),
            spending,
            project,
        })
    }
}

/// Fills in what only a project's sessions together can tell.
pub fn link(parts: &mut [Part]) {
    let handovers: Vec<(String, String)> = parts
        .iter()
        .filter_map(|part| Some((part.member.continued_in.clone()?, part.member.session.id.clone())))
        .collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for prompt in parts.iter().filter_map(sole_long_prompt) {
        *uses.entry(prompt.to_owned()).or_default() += 1;
    }
    for part in parts {
        let origin = handovers.iter().find(|(successor, _)| *successor == part.member.session.id);
        part.line.continues = origin.map(|(_, origin)| origin.clone());
        part.member.is_automated |= sole_long_prompt(part).is_some_and(|prompt| uses[prompt] >= MIN_TEMPLATE_USES);
        part.line.automated = part.member.is_automated;
    }
}

fn sole_long_prompt(part: &Part) -> Option<&str> {
    let [prompt] = &part.line.requests[..] else { return None };
    prompt.ends_with('…').then_some(prompt)
}

fn member(context: &Context, session: &Session, project: &Project, work: &Work) -> Member {
    let facts = session.facts();
    let in_project = |path: &str| Some(project.in_repository(path)).filter(|inside| *inside != path).map(str::to_owned);
    let mut stints = stints::of(work, in_project);
    for (place, spend) in work.usage.by(&context.settings.prices, |at, _| stints::at(&stints, at)) {
        stints[place].spend = spend;
    }
    Member {
        session: session.clone(),
        name: facts.as_ref().and_then(|facts| context.name(facts)),
        title: facts.as_ref().map(|facts| context.title(session, facts)).unwrap_or_default(),
        is_automated: facts.as_ref().is_some_and(|facts| titles::is_automated(session, facts)),
        forked_from: facts.and_then(|facts| facts.details.forked_from),
        continued_in: context.successor(session, &work.ending).map(|successor| successor.id.clone()),
        stints,
        activity: work.activity.clone(),
        recap: work.landmarks.recap.clone(),
    }
}

fn line(
    context: &Context,
    member: &Member,
    work: &Work,
    bounds: (Timestamp, Timestamp),
    window: Window,
) -> SessionLine {
    let session = &member.session;
    SessionLine {
        id: SessionId::new(&session.id),
        source: session.source().to_owned(),
        title: member.title.clone(),
        status: context.status(session, &work.ending, window),
        started_at: context.time(bounds.0),
        ended_at: context.time(bounds.1),
        requests: work
            .distinct_requests()
            .into_iter()
            .map(|request| one_line(&request.text, MAX_REQUEST_CHARS))
            .collect(),
        outcome: titles::outcome(work).map(|outcome| shortened(&context.say(&outcome), MAX_OUTCOME_CHARS)),
        automated: member.is_automated,
        continues: None,
        pull_requests: work.landmarks.pull_requests.iter().filter_map(|pull_request| pull_request.number).collect(),
    }
}

fn visited(context: &Context, project: &Project, steps: &[Step]) -> Vec<Arc<Project>> {
    let paths = steps.iter().filter_map(Step::touch).map(|touch| touch.path.as_str());
    let outside = paths.filter(|path| project.location.is_none() || project.in_repository(path) == *path);
    let folders: BTreeSet<&str> = outside.filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
    folders
        .into_iter()
        .map(|folder| context.history().project_at(folder))
        .filter(|other| other.location.is_some())
        .collect()
}

/// Only what a project's files, tests and open failures are told from.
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
                diagnosis.parts = Vec::new();
            }
            run.key = RunKey::default();
            run.stage.is_some() || run.changes_git
        }
        StepKind::Failed(_) => false,
    });
    steps.shrink_to_fit();
    steps
}
