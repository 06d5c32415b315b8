//! What a session left to do, as far as nothing in git has overtaken it.

use providers::Order;

use super::aftermath::Aftermath;
use crate::answer::{OpenItem, OpenKind, Tests};
use crate::extract::Work;
use crate::extract::ending::Status;
use crate::extract::errors::{ErrorHistory, histories};
use crate::extract::prose::{asked, request};
use crate::extract::stage::Stage;
use crate::extract::steps::Step;
use crate::extract::test_status::is_source;
use crate::query::open_items::{self, LooseEnd, Proposal};
use crate::sentences::NextStep;
use crate::shell::{test_step, without_plumbing};
use crate::text::one_line;

const MAX_COMMAND_CHARS: usize = 80;
const MAX_FILES_CHARS: usize = 100;

#[derive(Default)]
pub struct Open<'w> {
    ends: Vec<LooseEnd>,
    failures: Vec<&'w Step>,
}

impl<'w> Open<'w> {
    pub fn of(work: &'w Work, status: Status, aftermath: &Aftermath) -> Self {
        let sequel = aftermath.sequel();
        let mut ends = LooseEnd::left_by(work, Some(status));
        ends.retain(|end| end.is_open(sequel) && !end.is_overtaken(aftermath.commits.iter()));
        let mut failures = open_items::failing(work, sequel.last_commit);
        failures.retain(|step| sequel.moved_on < Some(step.at) && !aftermath.has_pushed(step));
        Self { ends, failures }
    }

    pub fn has_todos(&self) -> bool {
        self.ends.iter().any(|end| end.kind == OpenKind::Todo)
    }

    pub fn items(&self) -> Vec<OpenItem> {
        let errors = self.failures.iter().rev().filter_map(|step| OpenItem::error(step, None));
        self.ends.iter().map(|end| end.item(None)).chain(errors).collect()
    }

    /// Its failures, and the error that the session ended on. Oldest first.
    pub fn errors<'s>(&self, steps: &[&'s Step], status: Status) -> Vec<ErrorHistory<'s>> {
        let ended_on = steps.last().filter(|_| status == Status::Failed);
        let mut errors = histories(steps);
        errors.retain(|error| self.failures.iter().chain(ended_on).any(|step| std::ptr::eq(*step, error.last)));
        errors.order_by_key(|error| error.last.order);
        errors
    }

    /// `tests` are given only while the changes after them are not committed.
    pub fn next_steps(&self, work: &Work, tests: Option<&Tests>, proposal: Option<Proposal>) -> Vec<NextStep> {
        let ends = self.ends.iter().filter_map(|end| self.step_for_an_end(end));
        let failures = self.failures.iter().rev().filter_map(|failed| step_for_a_failure(work, failed));
        let proposed = proposal.map(|proposal| NextStep::Proposed(proposal.step));
        ends.chain(failures).chain(tests.and_then(retest)).chain(proposed).collect()
    }

    fn step_for_an_end(&self, end: &LooseEnd) -> Option<NextStep> {
        let text = end.text.clone();
        Some(match end.kind {
            OpenKind::Question => NextStep::GetAnswer { question: text },
            OpenKind::Interrupted => match request::title(&text).filter(|_| request::is_plan(&text)) {
                // Its tasks say better what is left of it.
                Some(_) if self.has_todos() => return None,
                Some(plan) => NextStep::FinishPlan(plan),
                None if self.has_todos() && asked::only_agrees(&text) => return None,
                None => NextStep::Finish { request: text },
            },
            _ if end.is_begun => NextStep::GoOn { task: text },
            _ => NextStep::Written(text),
        })
    }
}

fn step_for_a_failure(work: &Work, failed: &Step) -> Option<NextStep> {
    let stage = failed.run().and_then(|run| run.stage);
    let error = failed.kind.diagnosis()?.message.clone();
    let mut later = work.steps.iter().filter(|step| step.at > failed.at).filter_map(Step::touch);
    let was_seen_to = stage < Some(Stage::Commit) && later.any(|touch| is_source(&touch.path));
    Some(if was_seen_to { NextStep::Recheck { error } } else { NextStep::Fix { stage, error } })
}

fn retest(tests: &Tests) -> Option<NextStep> {
    // A project's tests seldom run its scripts.
    if tests.edited_since.iter().all(|file| file.ends_with(".sh")) {
        return None;
    }
    // Run again, a here-document would write its file twice.
    let command = if tests.command.contains("<<") { test_step(&tests.command)? } else { &tests.command };
    Some(NextStep::Retest {
        command: one_line(without_plumbing(command), MAX_COMMAND_CHARS),
        files: one_line(&tests.edited_since.join(", "), MAX_FILES_CHARS),
    })
}
