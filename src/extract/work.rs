//! One pass over a session's events that keeps only what answers are made of.

use std::collections::BTreeMap;

use jiff::Timestamp;
use providers::{Call, Event, Kind, Order, Outcome, Todo};

use super::activity::Activity;
use super::decisions::{DecisionFinder, Decisions};
use super::ending::Ending;
use super::landmarks::Landmarks;
use super::ledger::Ledger;
use super::notes::Note;
use super::steps::{self, Diffs, Step, StepKind, Touch};
use super::{filed_issues, prose, requests};
use crate::sentences::{Decision, Sentence};
use crate::text::{Redactor, clip};

/// A request can hold a pasted log of any size. The conversation has it whole.
const MAX_SAID_CHARS: usize = 4_000;
/// Of a longer list only the latest state is kept, as its history would grow with the square of its length.
const MAX_TODOS_WITH_HISTORY: usize = 100;
const MAX_REMARKS: usize = 6;
const MAX_FINDING_CHARS: usize = 1_500;
const MAX_PLAN_CHARS: usize = 20_000;

/// What to spend time and memory on.
#[derive(Clone, Copy)]
pub struct Wants<'a> {
    pub diffs: Diffs<'a>,
    pub redactor: Redactor,
}

/// Words, with the record that holds them.
#[derive(Clone)]
pub struct Said<T = String> {
    pub text: T,
    pub at: Timestamp,
    pub record: String,
}

#[derive(Default)]
pub struct Work {
    /// Without acknowledgements; repeats are still apart.
    pub requests: Vec<Said>,
    pub brief: Option<String>,
    /// Each turn's final message.
    pub closings: Vec<Said>,
    /// What the agent last said between its calls, in a turn that has no final message.
    pub remarks: Vec<(Timestamp, String)>,
    /// What it said just before each turn's first edit of code, which is often what it found to be wrong.
    pub findings: Vec<(Timestamp, String)>,
    /// All that reads like a decision.
    pub decisions: Decisions,
    /// The decisions that were settled and that stand alone.
    pub settled: Decisions,
    pub plan: Option<String>,
    /// Of each plan that was approved.
    pub plan_gists: Vec<Said>,
    pub notes: Vec<Said<Note>>,
    pub filed_issues: Vec<String>,
    pub todos: Vec<(Timestamp, Vec<Todo>)>,
    /// In the order in which they began.
    pub steps: Vec<Step>,
    pub usage: Ledger,
    pub tool_counts: BTreeMap<String, usize>,
    pub message_count: usize,
    pub activity: Activity,
    pub ending: Ending,
    pub landmarks: Landmarks,
}

impl Work {
    /// The place of the closing that ended the turn, or one past the last.
    pub fn turn_at(&self, at: Timestamp) -> usize {
        self.closings.partition_point(|closing| closing.at < at)
    }

    /// For each of the closings, and last for a turn that has not ended.
    pub fn changed_lines_by_turn(&self) -> Vec<u64> {
        let mut changed = vec![0; self.closings.len() + 1];
        for step in &self.steps {
            changed[self.turn_at(step.at)] += changed_lines(step);
        }
        changed
    }

    pub fn touches(&self) -> impl DoubleEndedIterator<Item = &Touch> {
        self.steps.iter().filter_map(Step::touch)
    }

    pub fn has_changes(&self) -> bool {
        self.touches().next().is_some()
    }

    pub fn has_changes_after(&self, time: Timestamp) -> bool {
        self.steps.iter().any(|step| step.at > time && step.touch().is_some())
    }

    /// Also where it changed nothing.
    pub fn has_only_markdown(&self) -> bool {
        self.touches().all(|touch| touch.path.ends_with(".md"))
    }

    pub fn changed_lines(&self) -> u64 {
        self.steps.iter().map(changed_lines).sum()
    }

    pub fn changed_lines_before(&self, time: Timestamp) -> u64 {
        self.steps.iter().filter(|step| step.at < time).map(changed_lines).sum()
    }

    /// Adds a subagent's work, or that of a later session. What it says of the plan and of the ending prevails.
    pub fn append(&mut self, more: Self) {
        self.plan_gists.extend(more.plan_gists);
        self.requests.extend(more.requests);
        self.brief = self.brief.take().or(more.brief);
        self.closings.extend(more.closings);
        self.findings.extend(more.findings);
        self.decisions.extend(more.decisions);
        self.decisions.order_by_key(|decision| decision.at);
        self.settled.extend(more.settled);
        self.settled.order_by_key(|decision| decision.at);
        self.plan = more.plan.or(self.plan.take());
        self.notes.extend(more.notes);
        self.filed_issues.extend(more.filed_issues);
        self.todos.extend(more.todos);
        self.steps.extend(more.steps);
        self.steps.order_by_key(|step| step.order);
        self.usage.merge(&more.usage);
        for (tool, count) in more.tool_counts {
            *self.tool_counts.entry(tool).or_default() += count;
        }
        self.message_count += more.message_count;
        self.activity.join(&more.activity);
        self.landmarks.append(more.landmarks);
        if more.ending.is_known() {
            self.remarks = more.remarks;
            self.ending = more.ending;
        }
    }

    pub fn step_list(&self) -> Vec<&Step> {
        self.steps.iter().collect()
    }

    pub fn distinct_requests(&self) -> Vec<&Said> {
        requests::distinct(&self.requests, |request| &request.text)
    }

    pub fn final_todos(&self) -> &[Todo] {
        self.todos.last().map_or(&[], |(_, todos)| todos)
    }

    /// The request that was being worked on: the nearest that names something, not "commit this" or "1".
    pub fn request_at(&self, at: Timestamp) -> Option<&str> {
        let mut earlier = self.requests.iter().rev().filter(|request| request.at <= at).map(|request| &*request.text);
        let nearest = earlier.clone().next();
        earlier.find(|text| prose::request::has_content(text)).or(nearest).or(self.brief.as_deref())
    }

    /// Each decision once, with when it was first made.
    pub fn distinct_decisions(&self) -> Vec<(&Decision, Timestamp)> {
        distinct(&self.decisions)
    }

    pub fn settled_decisions(&self) -> Vec<(&Decision, Timestamp)> {
        distinct(&self.settled)
    }
}

fn distinct(decisions: &Decisions) -> Vec<(&Decision, Timestamp)> {
    let mut all = Vec::new();
    for said in decisions {
        all.extend(said.text.iter().map(|decision| (decision.english(), decision, said.at)));
    }
    requests::distinct(all, |(text, ..)| text).into_iter().map(|(_, decision, at)| (decision, at)).collect()
}

/// Whose event it is. A subagent's work counts, but the conversation and the todos are its session's.
#[derive(Clone, Copy, PartialEq)]
pub enum Worker {
    Session,
    Subagent,
}

/// Gathers the work in one transcript.
pub struct Gatherer<'a> {
    wants: Wants<'a>,
    work: Work,
    decisions: DecisionFinder,
    /// The last message, until a call after it shows that it did not close its turn.
    closing: Option<(u64, Said)>,
    has_edited_in_turn: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(wants: Wants<'a>) -> Self {
        Self {
            wants,
            work: Work::default(),
            decisions: DecisionFinder::default(),
            closing: None,
            has_edited_in_turn: false,
        }
    }

    pub fn take(&mut self, event: &Event, worker: Worker) {
        if event.kind.is_activity() {
            self.work.activity.note(event.at);
        }
        if worker == Worker::Session {
            self.work.ending.take(event, self.wants.redactor);
            self.work.landmarks.take(event, self.wants.redactor);
            self.converse(event);
        } else {
            self.work.landmarks.take_delegated(event, self.wants.redactor);
        }
        self.decisions.take(event, worker, self.wants.redactor);
        match &event.kind {
            Kind::Call(call) => self.call(call, event),
            Kind::ApiError(message) => self.step(steps::failure("api", message, None, self.wants.redactor), event),
            Kind::Usage { .. } | Kind::Cost { .. } => self.work.usage.add(event),
            _ => {}
        }
    }

    /// Calls arrive as they settle, and times step back, so the steps are put in order by their places.
    pub fn finish(mut self) -> Work {
        self.close_turn();
        self.work.landmarks.sort();
        self.work.steps.order_by_key(|step| step.index);
        let mut latest = Timestamp::MIN;
        for step in &mut self.work.steps {
            latest = latest.max(step.at);
            step.order = latest;
        }
        (self.work.decisions, self.work.settled) = self.decisions.finish();
        self.work
    }

    fn said(&self, text: &str, event: &Event) -> Said {
        let text = clip(&self.wants.redactor.apply(text.trim()), MAX_SAID_CHARS).into_owned();
        Said { text, at: event.at, record: event.record.to_owned() }
    }

    fn converse(&mut self, event: &Event) {
        match &event.kind {
            Kind::Request(text) => {
                self.close_turn();
                self.work.remarks.clear();
                self.work.message_count += 1;
                if !requests::is_acknowledgement(text) {
                    self.work.requests.push(self.said(text, event));
                }
            }
            Kind::Brief(text) if self.work.brief.is_none() => self.work.brief = Some(self.said(text, event).text),
            Kind::Message { interim, text } => {
                self.work.message_count += 1;
                // The last message is then still that of the turn before.
                if text.get().trim().is_empty() {
                    return;
                }
                self.note_remark(event.at);
                let closing = if *interim { None } else { self.work.ending.last_message.clone() };
                self.closing =
                    closing.map(|text| (event.index, Said { text, at: event.at, record: event.record.to_owned() }));
            }
            Kind::Call(_) if self.closing.as_ref().is_some_and(|(index, _)| *index <= event.index) => {
                self.closing = None
            }
            Kind::Interrupt => self.closing = None,
            Kind::TurnEnd => self.close_turn(),
            Kind::Plan(plan) => {
                let plan = self.wants.redactor.apply(plan.trim());
                self.work.plan_gists.push(self.said(&super::prose::plan_gist(&plan), event));
                self.work.plan = Some(clip(&plan, MAX_PLAN_CHARS).into_owned());
            }
            Kind::Todos(todos) => {
                let hidden = |todo: &Todo| Todo {
                    content: self.wants.redactor.apply(&todo.content).into_owned(),
                    status: todo.status,
                };
                let todos: Vec<Todo> = todos.iter().map(hidden).collect();
                if self.work.final_todos() != todos {
                    self.work.todos.pop_if(|(_, last)| last.len() > MAX_TODOS_WITH_HISTORY);
                    self.work.todos.push((event.at, todos));
                }
            }
            _ => {}
        }
    }

    fn close_turn(&mut self) {
        self.has_edited_in_turn = false;
        if let Some((_, said)) = self.closing.take() {
            self.work.closings.push(said);
            self.work.remarks.clear();
        }
    }

    fn note_remark(&mut self, at: Timestamp) {
        let Work { remarks, ending, .. } = &mut self.work;
        remarks.extend(ending.last_message.as_deref().map(|said| (at, said.to_owned())));
        remarks.dedup_by(|later, earlier| later.1 == earlier.1);
        remarks.drain(..remarks.len().saturating_sub(MAX_REMARKS));
    }

    fn call(&mut self, call: &Call, event: &Event) {
        if call.outcome == Outcome::Refused {
            return;
        }
        match self.work.tool_counts.get_mut(call.tool) {
            Some(count) => *count += 1,
            None => {
                self.work.tool_counts.insert(call.tool.to_owned(), 1);
            }
        }
        if let Some(note) = Note::recorded_by(call) {
            self.work.notes.push(Said {
                text: note.redacted(self.wants.redactor),
                at: event.at,
                record: event.record.to_owned(),
            });
        }
        filed_issues::note(&mut self.work.filed_issues, call, self.wants.redactor);
        for kind in steps::of_call(call, self.wants) {
            self.step(kind, event);
        }
    }

    fn step(&mut self, kind: StepKind, event: &Event) {
        let edits_code = matches!(&kind, StepKind::Touched(touch) if !touch.path.ends_with(".md"));
        if edits_code && !std::mem::replace(&mut self.has_edited_in_turn, true) {
            let said = self.work.remarks.last().map(|(_, remark)| clip(remark, MAX_FINDING_CHARS).into_owned());
            self.work.findings.extend(said.map(|said| (event.at, said)));
        }
        let record = if kind.diagnosis().is_some() { event.record.into() } else { Box::default() };
        self.work.steps.push(Step { at: event.at, order: event.at, index: event.index, record, kind });
    }
}

fn changed_lines(step: &Step) -> u64 {
    step.touch().map_or(0, Touch::changed_lines)
}
