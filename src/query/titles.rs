//! What a session is called, what came of it, and which session carried it on.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use jiff::SignedDuration;
use providers::{Action, Focus, Kind, Needle, Starter, Wanted, Window, paths};

use super::Context;
use crate::extract::ending::Ending;
use crate::extract::prose::request::{self, MAX_TITLE_CHARS};
use crate::extract::prose::{outcome, plain, shortened, subject};
use crate::extract::{Work, commits};
use crate::history::{Facts, Filter, InlineSubagents, ProjectFilter, Session};
use crate::sentences::Outcome;
use crate::shell::Script;

/// A session that has named no work by then is called after what it has said.
const MAX_REQUESTS_READ: usize = 40;
const EARLY_REQUESTS: usize = 3;
/// A plan is handed to a new session within a second or two.
const MAX_HANDOVER: SignedDuration = SignedDuration::from_secs(60);
const MAX_LISTED: usize = 3;

impl Context<'_> {
    pub fn title(&self, session: &Session, facts: &Facts) -> String {
        let redact = |text: &str| self.settings.redactor.apply(text).into_owned();
        let opening = redact(facts.opening.as_deref().unwrap_or(""));
        let title = (self.name(facts))
            .or_else(|| request::task_title(&opening))
            .or_else(|| self.title_from_later_work(session, facts))
            .or_else(|| facts.details.title.as_deref().map(redact))
            .unwrap_or_else(|| request::last_resort_title(&opening));
        shortened(&plain(&title), MAX_TITLE_CHARS)
    }

    /// The person's or the agent's name for a session. An agent names a template's sessions after the template.
    pub fn name(&self, facts: &Facts) -> Option<String> {
        let name =
            facts.details.title.as_deref().filter(|_| !facts.opening.as_deref().is_some_and(request::is_template))?;
        Some(self.settings.redactor.apply(name).into_owned())
    }

    /// The first commit that says what it is, else an early request that stands alone, else the branch, else any request.
    fn title_from_later_work(&self, session: &Session, facts: &Facts) -> Option<String> {
        static COMMIT: LazyLock<Needle> = LazyLock::new(|| Needle::exactly("commit"));
        let focus = Focus { only: Some(Wanted { requests: true, calls: Some(&COMMIT) }), ..Focus::default() };
        let mut committed = None;
        let mut requests = Vec::new();
        session.read(&focus, InlineSubagents::LeftOut, |event| {
            match &event.kind {
                Kind::Request(text) | Kind::Brief(text) => {
                    requests.push(self.settings.redactor.apply(text).into_owned())
                }
                Kind::Call(call) if call.outcome != providers::Outcome::Refused => {
                    if let Action::Shell { command, folder } = &call.action
                        && command.contains("commit")
                    {
                        let script = Script::parse(&self.settings.redactor.apply(command));
                        if !script
                            .main_folder()
                            .is_some_and(|inner| self.is_scratch(session, &paths::resolve(folder, &inner)))
                        {
                            committed = script
                                .commit_subjects()
                                .into_iter()
                                .flatten()
                                .find(|subject| subject::is_telling(subject));
                        }
                    }
                }
                _ => {}
            }
            if committed.is_some() || requests.len() >= MAX_REQUESTS_READ {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        committed
            .or_else(|| requests.iter().take(EARLY_REQUESTS).find_map(|request| request::topic_title(request)))
            .or_else(|| request::branch_title(facts.details.branch.as_ref()?))
            .or_else(|| requests.iter().find_map(|request| request::title(request)))
    }

    /// The plan that a session began with.
    pub fn opening_plan(&self, session: &Session) -> Option<String> {
        let mut plan = None;
        session.read(&Focus::default(), InlineSubagents::LeftOut, |event| match &event.kind {
            Kind::Plan(text) => {
                plan = Some(self.settings.redactor.apply(text).into_owned());
                ControlFlow::Break(())
            }
            Kind::Message { .. } | Kind::Call(_) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        plan
    }

    /// The session that began with the plan that this one ended on: "accept and clear context" is stored as a refusal.
    pub fn successor(&self, session: &Session, ending: &Ending) -> Option<Session> {
        let refused = ending.plan_refused_at?;
        let ended = session.last_active().map_or(refused, |last| last.max(refused));
        let window = Window { since: Some(refused), until: ended.checked_add(MAX_HANDOVER).ok() };
        let project = ProjectFilter::Root(self.history().project_of(session).root.clone());
        let began_with_a_plan = |other: Session| {
            let facts = other.facts().filter(|facts| facts.opening.as_deref().is_some_and(request::is_plan))?;
            let gap = facts.started.duration_since(ended).abs();
            (gap <= MAX_HANDOVER && other.id != session.id).then_some((gap, other))
        };
        let near = self.history().select(&Filter { project: Some(project), window }).into_iter();
        let near =
            near.filter(|other| other.opened().is_some_and(|opened| window.widened(MAX_HANDOVER).contains(opened)));
        near.filter_map(began_with_a_plan).min_by_key(|(gap, other)| (*gap, other.id.clone())).map(|(_, other)| other)
    }
}

/// Whether a program started a session, or fed it a template.
pub fn is_automated(session: &Session, facts: &Facts) -> bool {
    session.starter() != Starter::Person || facts.opening.as_deref().is_some_and(request::is_template)
}

/// The pull requests that a session opened, else at most `most` of its commits, without those `told_apart`.
pub fn delivered(work: &Work, most: usize, told_apart: impl Fn(&str) -> bool) -> Option<Outcome> {
    let opened = work.landmarks.pull_requests.iter().filter(|pull_request| pull_request.is_opened);
    let opened = opened.filter_map(|opened| {
        let repository = opened.repository().filter(|_| opened.is_elsewhere).unwrap_or("");
        Some(format!("{repository}#{} {}", opened.number?, opened.title.as_deref().unwrap_or("")))
    });
    let opened: Vec<String> = opened.map(|line| line.trim_end().to_owned()).collect();
    if !opened.is_empty() {
        return Some(Outcome::Opened(opened));
    }
    let runs = work.steps.iter().filter_map(|step| step.run()).filter(|run| !run.is_in_a_scratch_folder());
    let mut subjects = commits::standing_subjects(runs);
    subjects.retain(|subject| subject::is_telling(subject) && !told_apart(subject));
    let listed: Vec<String> =
        subject::selection(&subjects, most).into_iter().map(|place| plain(subjects[place])).collect();
    (!listed.is_empty()).then_some(Outcome::Committed(listed))
}

/// What a session delivered, else its own account of what it did.
pub fn outcome(work: &Work) -> Option<Outcome> {
    if let Some(delivered) = delivered(work, MAX_LISTED, |_| false) {
        return Some(delivered);
    }
    if let Some(findings) = work.closings.last().and_then(|last| outcome::findings(&last.text)) {
        return Some(Outcome::Findings(findings));
    }
    let last_change = work.steps.iter().rfind(|step| step.touch().is_some()).map(|step| step.at);
    let recap = work.landmarks.recap.as_ref().filter(|(at, _)| Some(*at) >= last_change);
    if let Some((_, recap)) = recap {
        return Some(Outcome::Said(plain(outcome::split_recap(recap).0)));
    }
    let reply = match last_change {
        Some(changed) => work.closings.iter().find(|closing| closing.at >= changed),
        None => work.closings.last(),
    };
    outcome::of_reply(&reply?.text).map(Outcome::Said)
}
