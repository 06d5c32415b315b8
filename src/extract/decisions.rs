//! Decisions in two tiers: all that reads like one, and those that were settled and stand alone.

use providers::{Action, Event, Kind, Order, Outcome};

use super::cues::{Firmness, Statement};
use super::work::{Said, Worker};
use super::{cues, own};
use crate::sentences::Decision;
use crate::shell::is_among;
use crate::text::{Redactor, one_line};

const MAX_PLAN_POINTS: usize = 8;
/// A plan's heading of fewer words, such as "Implementation plan", names nothing.
const MIN_HEADING_WORDS: usize = 3;
/// A longer first line is a paragraph.
const MAX_HEADING_CHARS: usize = 120;

/// A plan with one of these in its heading decides nothing about the product.
const CHORE_WORDS: &str =
    "assessment changelog cleanup comments coverage documentation docs feedback issues labels lint readme review tests";

/// By record.
pub type Decisions = Vec<Said<Vec<Decision>>>;

#[derive(Default)]
pub struct DecisionFinder {
    all: Decisions,
    settled: Decisions,
    turn: Turn,
    /// What the last finished turn settled, until the person has had a chance to object.
    unopposed: Decisions,
}

/// The agent's choices count once it has acted on them and finished.
#[derive(Default)]
struct Turn {
    /// Stated since the last edit, with those that were not said outright marked so.
    stated: Decisions,
    acted_on: Decisions,
    has_edits: bool,
    /// The last message, if no call has followed it.
    closing: Option<Closing>,
}

struct Closing {
    firm: Decisions,
    /// These count even in a turn without edits.
    outright: Decisions,
}

impl DecisionFinder {
    pub fn take(&mut self, event: &Event, worker: Worker, redactor: Redactor) {
        let is_own = worker == Worker::Session;
        match &event.kind {
            Kind::Request(text) if is_own => self.request(text, event, redactor),
            Kind::Message { text, interim } => {
                let text = text.get();
                let statements = self.prose(&text, event, redactor);
                if is_own {
                    add(&mut self.turn.stated, statements.iter().filter_map(in_passing).collect(), event);
                    let earlier = self.turn.closing.take().map(|closing| closing.firm);
                    let mut closing = Closing { firm: earlier.unwrap_or_default(), outright: Decisions::new() };
                    // One record can hold several messages.
                    closing.firm.retain(|said| said.record == event.record);
                    add(&mut closing.firm, at_least(Firmness::Firm, &statements), event);
                    // Before a question, it is a proposal.
                    if !text.trim_end().ends_with(['?', '？']) {
                        add(&mut closing.outright, at_least(Firmness::Outright, &statements), event);
                    }
                    self.turn.closing = (!interim).then_some(closing);
                }
            }
            Kind::Reasoning(text) => {
                self.prose(&text.get(), event, redactor);
            }
            Kind::Plan(plan) => self.plan(&redactor.apply(plan), event, redactor),
            Kind::Answer { question, answer } => self.answer(&redactor.apply(question), &redactor.apply(answer), event),
            Kind::Call(call) if is_own => {
                self.turn.closing = None;
                if matches!(call.action, Action::Edit) && call.outcome == Outcome::Succeeded {
                    self.turn.has_edits = true;
                    self.turn.acted_on.append(&mut self.turn.stated);
                }
            }
            Kind::Interrupt if is_own => self.turn.closing = None,
            Kind::TurnEnd if is_own => self.end_turn(),
            _ => {}
        }
    }

    /// All decisions, and the settled ones.
    pub fn finish(mut self) -> (Decisions, Decisions) {
        self.end_turn();
        self.settled.append(&mut self.unopposed);
        self.all.order_by_key(|said| said.at);
        self.settled.order_by_key(|said| said.at);
        (self.all, self.settled)
    }

    fn end_turn(&mut self) {
        // What an unfinished turn has built waits for the turn that finishes it.
        let Some(closing) = self.turn.closing.take() else { return self.turn.stated.clear() };
        let turn = std::mem::take(&mut self.turn);
        if turn.has_edits {
            self.unopposed.extend(turn.acted_on);
            self.unopposed.extend(closing.firm);
        } else {
            self.unopposed.extend(closing.outright);
        }
    }

    fn request(&mut self, text: &str, event: &Event, redactor: Redactor) {
        self.end_turn();
        let text = own::without_hint(text);
        if self.unopposed.len() + self.turn.acted_on.len() > 0 && cues::objects(text) {
            self.unopposed.clear();
            self.turn.acted_on.clear();
        }
        self.settled.append(&mut self.unopposed);
        let choices: Vec<Decision> =
            redacted(cues::choices_in, text, redactor).into_iter().map(Decision::Said).collect();
        add(&mut self.all, choices.clone(), event);
        add(&mut self.settled, choices, event);
    }

    fn prose(&mut self, text: &str, event: &Event, redactor: Redactor) -> Vec<Statement> {
        let statements = redacted(cues::decisions_in, own::without_hint(text), redactor);
        add(&mut self.all, at_least(Firmness::Loose, &statements), event);
        statements
    }

    /// The plan itself was decided, even where none of its sentences says so.
    fn plan(&mut self, plan: &str, event: &Event, redactor: Redactor) {
        let is_marker = |c: char| c.is_ascii_digit() || "#*-.) ".contains(c);
        let points =
            plan.lines().map(|line| line.trim_start_matches(is_marker).trim_end_matches(['.', '。', ':', ' ']));
        let points: Vec<&str> = points.filter(|point| !point.is_empty()).take(MAX_PLAN_POINTS).collect();
        add(&mut self.all, vec![Decision::Plan(one_line(&points.join("; "), 200))], event);
        self.prose(plan, event, redactor);
        let first = points.first().copied().unwrap_or("");
        let heading = first
            .split_once([':', '：'])
            .filter(|(label, _)| is_plan_label(label.trim_end()))
            .map_or(first, |(_, rest)| rest);
        let names_something = heading.split_whitespace().count() >= MIN_HEADING_WORDS || !heading.is_ascii();
        let is_chore = heading.to_lowercase().split([' ', ':']).any(|word| is_among(word, CHORE_WORDS));
        let is_heading = heading.chars().count() <= MAX_HEADING_CHARS && !heading.ends_with(['?', '？']);
        if is_heading && names_something && !is_chore {
            add(&mut self.settled, vec![Decision::Plan(one_line(heading, 200))], event);
        }
    }

    fn answer(&mut self, question: &str, answer: &str, event: &Event) {
        add(
            &mut self.all,
            vec![Decision::Answered { question: one_line(question, 200), answer: one_line(answer, 300) }],
            event,
        );
        if cues::settles(question, answer) {
            let question = question.split_inclusive(['?', '？']).next().unwrap_or(question);
            let answer = one_line(answer.trim_end_matches("(Recommended)"), 300);
            add(&mut self.settled, vec![Decision::Answered { question: one_line(question, 200), answer }], event);
        }
    }
}

fn at_least(firmness: Firmness, statements: &[Statement]) -> Vec<Decision> {
    let firm = statements.iter().filter(|statement| statement.firmness >= firmness);
    firm.map(|statement| Decision::Said(statement.text.clone())).collect()
}

fn in_passing(statement: &Statement) -> Option<Decision> {
    match statement.firmness {
        Firmness::Loose => None,
        // In mid-turn, a step with only a reason is narration.
        Firmness::Firm if !cues::names_the_alternative(&statement.text) => None,
        Firmness::Firm => Some(Decision::InPassing(statement.text.clone())),
        Firmness::Outright => Some(Decision::Said(statement.text.clone())),
    }
}

fn is_plan_label(label: &str) -> bool {
    label.len() <= 24 && (label.to_lowercase().ends_with("plan") || label.ends_with("计划"))
}

/// Secrets are hidden before a text is cut into sentences, but only in the few texts that hold a find.
fn redacted<T>(find: fn(&str) -> Vec<T>, text: &str, redactor: Redactor) -> Vec<T> {
    let found = find(text);
    if found.is_empty() {
        return found;
    }
    redactor.changed(text).map_or(found, |hidden| find(&hidden))
}

fn add(list: &mut Decisions, decisions: Vec<Decision>, event: &Event) {
    if decisions.is_empty() {
        return;
    }
    match list.last_mut() {
        Some(last) if last.record == event.record => last.text.extend(decisions),
        _ => list.push(Said { text: decisions, at: event.at, record: event.record.to_owned() }),
    }
}
