//! One pass over a session's events that keeps only what answers are made of.

use std::collections::BTreeMap;

use jiff::Timestamp;
use providers::{Call, Event, Kind, Outcome, Todo, Tokens};

use super::activity::Activity;
use super::ending::Ending;
use super::notes::Note;
use super::steps::{self, Diffs, Step, StepKind};
use super::{cues, own, requests};
use crate::text::{Redactor, clip, one_line};

/// A request can hold a pasted log of any size. The conversation has it whole.
const MAX_SAID_CHARS: usize = 4_000;
/// Opens the decision that stands for a whole plan.
pub const PLAN_LABEL: &str = "Approved plan: ";
/// Of a longer list only the latest state is kept, as its history would grow with the square of its length.
const MAX_TODOS_WITH_HISTORY: usize = 100;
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

pub struct Spent {
    pub at: Timestamp,
    /// A place in [`Work::models`].
    pub model: usize,
    pub tokens: Tokens,
}

#[derive(Default)]
pub struct Work {
    /// Without acknowledgements; repeats are still apart.
    pub requests: Vec<Said>,
    pub brief: Option<String>,
    /// Each turn's final message.
    pub closings: Vec<Said>,
    /// By record, the sentences that decide something.
    pub decisions: Vec<Said<Vec<String>>>,
    pub plan: Option<String>,
    pub notes: Vec<Said<Note>>,
    pub todos: Vec<(Timestamp, Vec<Todo>)>,
    /// In the order in which they began.
    pub steps: Vec<Step>,
    pub spent: Vec<Spent>,
    pub models: Vec<String>,
    pub cost: Option<f64>,
    pub tool_counts: BTreeMap<String, usize>,
    pub message_count: usize,
    pub activity: Activity,
    pub ending: Ending,
}

impl Work {
    pub fn tokens(&self) -> Tokens {
        let mut total = Tokens::default();
        self.spent.iter().for_each(|spent| total += spent.tokens);
        total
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

    /// The request that was being worked on.
    pub fn request_at(&self, at: Timestamp) -> Option<&str> {
        self.requests.iter().rfind(|request| request.at <= at).map(|request| &*request.text).or(self.brief.as_deref())
    }

    /// Each decision once, with when it was first made.
    pub fn distinct_decisions(&self) -> Vec<(&str, Timestamp)> {
        let all = self.decisions.iter().flat_map(|said| said.text.iter().map(|sentence| (sentence.as_str(), said.at)));
        requests::distinct(all, |(sentence, _)| sentence)
    }
}

/// Gathers the work of a session and then that of its subagents.
pub struct Gatherer<'a> {
    wants: Wants<'a>,
    work: Work,
    /// Where the steps of the transcript that is being read begin.
    first_step: usize,
    /// The last message, until a call after it shows that it did not close its turn.
    closing: Option<(u64, Said)>,
}

impl<'a> Gatherer<'a> {
    pub fn new(wants: Wants<'a>) -> Self {
        Self { wants, work: Work::default(), first_step: 0, closing: None }
    }

    /// A subagent's event is `delegated`: its work counts, but the conversation and the todos are its parent's.
    pub fn take(&mut self, event: &Event, delegated: bool) {
        if event.kind.is_activity() {
            self.work.activity.note(event.at);
        }
        if !delegated {
            self.work.ending.take(event, self.wants.redactor);
            self.converse(event);
        }
        match &event.kind {
            Kind::Message { text, .. } | Kind::Reasoning(text) => self.find_decisions(&text.get(), event),
            Kind::Plan(plan) => self.find_decisions(plan, event),
            Kind::Answer { question, answer } => {
                let redact = |text, max| one_line(&self.wants.redactor.apply(text), max);
                self.decide(vec![format!("{} → {}", redact(question, 200), redact(answer, 300))], event);
            }
            Kind::Call(call) => self.call(call, event),
            Kind::ApiError(message) => self.step(steps::failure("api", message, None, self.wants.redactor), event),
            Kind::Usage { model, tokens } => {
                let models = &mut self.work.models;
                let model = models.iter().rposition(|known| known == model).unwrap_or_else(|| {
                    models.push((*model).to_owned());
                    models.len() - 1
                });
                self.work.spent.push(Spent { at: event.at, model, tokens: *tokens });
            }
            Kind::Cost(usd) => *self.work.cost.get_or_insert(0.0) += usd,
            _ => {}
        }
    }

    /// Calls arrive as they settle, and times step back, so a transcript's steps are put in order by their places.
    pub fn end_transcript(&mut self) {
        self.close_turn();
        let steps = &mut self.work.steps[self.first_step..];
        steps.sort_by_key(|step| step.index);
        let mut latest = Timestamp::MIN;
        for step in steps {
            latest = latest.max(step.at);
            step.order = latest;
        }
        self.first_step = self.work.steps.len();
    }

    pub fn finish(mut self) -> Work {
        self.end_transcript();
        self.work.steps.sort_by_key(|step| step.order);
        self.work.decisions.sort_by_key(|decision| decision.at);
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
                self.work.message_count += 1;
                if !requests::is_acknowledgement(text) {
                    self.work.requests.push(self.said(text, event));
                }
            }
            Kind::Brief(text) if self.work.brief.is_none() => self.work.brief = Some(self.said(text, event).text),
            Kind::Message { interim, .. } => {
                self.work.message_count += 1;
                self.closing = self
                    .work
                    .ending
                    .last_message
                    .clone()
                    .filter(|_| !interim)
                    .map(|text| (event.index, Said { text, at: event.at, record: event.record.to_owned() }));
            }
            Kind::Call(_) => drop(self.closing.take_if(|(index, _)| *index <= event.index)),
            Kind::Interrupt => self.closing = None,
            Kind::TurnEnd => self.close_turn(),
            Kind::Plan(plan) => {
                self.work.plan = Some(clip(&self.wants.redactor.apply(plan.trim()), MAX_PLAN_CHARS).into_owned())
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
        self.work.closings.extend(self.closing.take().map(|(_, said)| said));
    }

    fn find_decisions(&mut self, text: &str, event: &Event) {
        let text = own::without_hint(text);
        let mut sentences = cues::decisions_in(text);
        if !sentences.is_empty()
            && let Some(redacted) = self.wants.redactor.changed(text)
        {
            sentences = cues::decisions_in(&redacted);
        }
        // The plan itself was decided, even where none of its sentences says so.
        if let Kind::Plan(plan) = event.kind {
            let plan = self.wants.redactor.apply(plan);
            let is_marker = |c: char| c.is_ascii_digit() || "#*-.) ".contains(c);
            let points =
                plan.lines().map(|line| line.trim_start_matches(is_marker).trim_end_matches(['.', '。', ':', ' ']));
            let points: Vec<&str> = points.filter(|point| !point.is_empty()).take(8).collect();
            sentences.insert(0, format!("{PLAN_LABEL}{}", one_line(&points.join("; "), 200)));
        }
        self.decide(sentences, event);
    }

    fn decide(&mut self, mut sentences: Vec<String>, event: &Event) {
        match self.work.decisions.last_mut() {
            _ if sentences.is_empty() => {}
            Some(last) if last.record == event.record => last.text.append(&mut sentences),
            _ => self.work.decisions.push(Said { text: sentences, at: event.at, record: event.record.to_owned() }),
        }
    }

    fn call(&mut self, call: &Call, event: &Event) {
        if call.outcome == Outcome::Refused {
            return;
        }
        match self.work.tool_counts.get_mut(call.tool) {
            Some(count) => *count += 1,
            None => drop(self.work.tool_counts.insert(call.tool.to_owned(), 1)),
        }
        if let Some(note) = Note::recorded_by(call) {
            self.work.notes.push(Said {
                text: note.redacted(self.wants.redactor),
                at: event.at,
                record: event.record.to_owned(),
            });
        }
        for kind in steps::of_call(call, self.wants) {
            self.step(kind, event);
        }
    }

    fn step(&mut self, kind: StepKind, event: &Event) {
        let record = if kind.diagnosis().is_some() { event.record.into() } else { Box::default() };
        self.work.steps.push(Step { at: event.at, order: event.at, index: event.index, record, kind });
    }
}
