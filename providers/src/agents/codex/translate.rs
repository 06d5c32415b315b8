//! Turns the records of one thread into events.

use jiff::Timestamp;
use memchr::memmem;

use super::calls::Calls;
use super::head::Head;
use super::record::{BOOKKEEPING, EndEvent, Envelope, Item, Payload};
use super::tools::{Finished, Step};
use super::usage::Meter;
use super::words;
use crate::event::{Emitter, Place};
use crate::kit::json::{self, Object, Raw, record};
use crate::kit::jsonl::Marks;
use crate::{Kind, Outcome, Outline, Scan, Sink, Text};

pub static MARKS: Marks = Marks {
    state: &["\"turn_context\"", "_token_usage\"", "_review_mode\"", "ReviewMode\"", "\"objective\"", "\"Plan\""],
    request: &["\"user", "\"UserMessage\"", "_review_mode\"", "ReviewMode\"", "\"objective\""],
    call: &["_call\"", "_end\"", "\"CommandExecution\"", "\"FileChange\"", "\"McpToolCall\""],
    result: &[],
    request_in_result: &[],
};

record!(Goal { objective });
record!(Failure { message, error: Object<Cause<'a>> });
record!(Cause { message });

/// Messages are stored as an event and as a response item, in either order; the oldest threads have only the item.
/// The event is the cleaner, so an item is held until it is clear that no event comes.
#[derive(Default)]
struct Speaker {
    has_events: bool,
    held: Option<(Place<'static>, String)>,
}

pub struct Translator<'s> {
    out: Emitter<'s>,
    scan: &'s Scan,
    is_subagent: bool,
    clock: Timestamp,
    folder: String,
    model: String,
    calls: Calls,
    meter: Meter,
    person: Speaker,
    assistant: Speaker,
    /// A review's records are repeated here from the reviewer's own thread.
    is_in_review: bool,
    goal: String,
    proposed_plan: Option<String>,
}

impl<'s> Translator<'s> {
    pub fn new(outline: &Outline, head: &Head, scan: &'s Scan, sink: Sink<'s>) -> Self {
        let speaker = || Speaker { has_events: head.is_paginated, held: None };
        Self {
            out: Emitter::new(sink),
            scan,
            is_subagent: head.is_subagent,
            clock: outline.opened,
            folder: outline.folder.clone(),
            model: String::new(),
            calls: Calls::default(),
            meter: Meter::default(),
            person: speaker(),
            assistant: speaker(),
            is_in_review: false,
            goal: String::new(),
            proposed_plan: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.out.is_done
    }

    pub fn is_waiting(&self) -> bool {
        self.calls.is_waiting()
    }

    /// Notes the running total in a copied line, as the thread's first count may only repeat it.
    pub fn inherit(&mut self, line: &[u8]) {
        if memmem::find(line, b"total_token_usage").is_some() {
            json::with_text(line, |text| Envelope::parse(text).map(|record| self.meter.count(&record.payload.info)));
        }
    }

    /// `None` if the line cannot be parsed.
    pub fn take(&mut self, line: &str, index: u64) -> Option<()> {
        let record = Envelope::parse(line)?;
        let payload = &*record.payload;
        self.clock = record.timestamp.time().unwrap_or(self.clock);
        // Times outlast a migration, which renumbers lines and gives events new ids.
        let id = payload.call_id.string().or(record.timestamp.string()).unwrap_or_else(|| index.to_string().into());
        let place = Place { index, at: self.clock, record: id, inline_agent: None };
        let kind = payload.item.kind.string().or(payload.kind.string()).unwrap_or_default();
        match (&*record.kind(), &*kind) {
            (_, "entered_review_mode" | "EnteredReviewMode") => self.is_in_review = true,
            (_, "exited_review_mode" | "ExitedReviewMode") => self.is_in_review = false,
            ("event_msg", "task_complete" | "turn_aborted") => self.end_turn(payload, &place),
            _ if self.is_in_review => {}
            ("event_msg", "user_message" | "agent_message") if !payload.message.is_string() => return None,
            ("response_item", kind) => self.response_item(kind, payload, &place),
            ("event_msg", kind) if kind.ends_with("_end") => {
                self.item(kind, &json::object::<EndEvent>(line)?.payload, &place)
            }
            ("event_msg", kind) if payload.item.kind.is_present() => self.item(kind, &payload.item, &place),
            ("event_msg", kind) => self.event(kind, payload, &place),
            ("turn_context", _) => {
                self.model = payload.model.non_empty().unwrap_or(std::mem::take(&mut self.model));
                self.folder = payload.cwd.non_empty().unwrap_or(std::mem::take(&mut self.folder));
            }
            ("token_usage_record", _) => {
                let (model, tokens) = (payload.model.string(), self.meter.record(&payload.usage));
                self.out.emit(&place, Kind::Usage { model: model.as_deref().unwrap_or(&self.model), tokens });
            }
            ("compacted", _) => {
                // The summary is also stored as if the assistant had said it.
                self.assistant.held = None;
                self.out.emit(&place, Kind::Compaction);
            }
            (kind, _) => self.pass_over(kind),
        }
        Some(())
    }

    pub fn finish(&mut self) {
        self.release();
        self.calls.finish(&mut self.out);
    }

    fn pass_over(&self, kind: &str) {
        if !BOOKKEEPING.contains(&kind) {
            self.scan.unknown_kind(kind);
        }
    }

    fn release(&mut self) {
        if let Some((place, text)) = self.person.held.take() {
            self.request(&text, &place);
        }
        if let Some((place, text)) = self.assistant.held.take() {
            self.out.emit(&place, Kind::Message { text: Text::plain(text), interim: false });
        }
    }

    fn response_item(&mut self, kind: &str, payload: &Payload, place: &Place) {
        let call_id = payload.call_id.string().unwrap_or_else(|| payload.id.str());
        match (kind, &*payload.role.str()) {
            ("message", "user") if !self.person.has_events => {
                if let Some(text) = words::typed(payload.content) {
                    self.release();
                    self.person.held = Some((place.kept(), text));
                }
            }
            ("message", "assistant") if !self.assistant.has_events => {
                self.release();
                self.assistant.held = Some((place.kept(), payload.content.text().into_owned()));
            }
            ("message" | "agent_message", _) => {}
            ("reasoning", _) if payload.summary.json().len() <= "[ ]".len() => {}
            ("reasoning", _) => self.out.emit(place, Kind::Reasoning(Text::stored(payload.summary))),
            ("function_call" | "custom_tool_call" | "local_shell_call", _) => {
                self.release();
                let name = payload.name.non_empty().unwrap_or_else(|| "local_shell".into());
                let tool = match payload.namespace.string().filter(|namespace| namespace.starts_with("mcp__")) {
                    Some(namespace) => format!("{}__{name}", namespace.trim_end_matches('_')),
                    None => name,
                };
                let given =
                    [payload.arguments, payload.input, payload.action].into_iter().find(|given| given.is_present());
                let step = Step::new(place, tool, given.unwrap_or_default().key().into_owned(), &self.folder);
                self.calls.start(call_id.into_owned(), step, &mut self.out);
            }
            ("function_call_output" | "custom_tool_call_output" | "local_shell_call_output", _) => {
                self.calls.output(&call_id, payload.output, &mut self.out);
            }
            ("web_search_call", _) => {
                let step = Step::new(place, "web_search".into(), payload.action.json().to_owned(), &self.folder);
                step.emit(Outcome::Succeeded, "", &mut self.out);
            }
            _ => self.pass_over(kind),
        }
    }

    fn event(&mut self, kind: &str, payload: &Payload, place: &Place) {
        match kind {
            "user_message" => self.user_event(payload.message, place),
            "agent_message" => self.assistant_event(payload.message, payload.phase, place),
            "token_count" => {
                if let Some(tokens) = self.meter.count(&payload.info) {
                    self.out.emit(place, Kind::Usage { model: &self.model, tokens });
                }
            }
            "thread_goal_updated" => {
                if let Some(goal) =
                    payload.goal.object::<Goal>().objective.non_empty().filter(|goal| *goal != self.goal)
                {
                    self.request(&goal, place);
                    self.goal = goal;
                }
            }
            "error" => self.fail(payload.message, place),
            "task_started" => {}
            _ => self.pass_over(kind),
        }
    }

    fn item(&mut self, kind: &str, item: &Item, place: &Place) {
        match (kind, Finished::of(item)) {
            (_, Some(finished)) => self.calls.event(&finished, item, place, &self.folder, &mut self.out),
            ("UserMessage", _) => self.user_event(item.content, place),
            ("AgentMessage", _) => self.assistant_event(item.content, item.phase, place),
            ("Plan", _) => {
                self.out.emit(place, Kind::Message { text: Text::stored(item.text), interim: false });
                self.proposed_plan = item.text.non_empty();
            }
            _ => self.pass_over(kind),
        }
    }

    fn user_event(&mut self, content: Raw, place: &Place) {
        self.person = Speaker { has_events: true, held: None };
        self.release();
        if let Some(text) = words::typed(content) {
            self.request(&text, place);
        }
    }

    fn assistant_event(&mut self, content: Raw, phase: Raw, place: &Place) {
        self.assistant = Speaker { has_events: true, held: None };
        self.release();
        self.out.emit(place, Kind::Message { text: Text::stored(content), interim: phase.str() == "commentary" });
    }

    fn request(&mut self, text: &str, place: &Place) {
        // Approving a plan sends a request to implement it.
        if let Some(plan) = self.proposed_plan.take().filter(|_| text.to_lowercase().contains("implement")) {
            self.out.emit(place, Kind::Plan(&plan));
        }
        self.out.emit(place, if self.is_subagent { Kind::Brief(text) } else { Kind::Request(text) });
    }

    fn end_turn(&mut self, payload: &Payload, place: &Place) {
        self.release();
        self.is_in_review = false;
        if payload.error.is_present() {
            self.fail(payload.error.object::<Cause>().message, place);
        } else {
            self.out.emit(place, if payload.kind.str() == "turn_aborted" { Kind::Interrupt } else { Kind::TurnEnd });
        }
    }

    /// The message is often the API's JSON reply, with the real one inside.
    fn fail(&mut self, message: Raw, place: &Place) {
        let message = message.str();
        let inner = json::object::<Failure>(&message)
            .and_then(|failure| failure.error.message.string().or(failure.message.string()));
        self.out.emit(place, Kind::ApiError(inner.as_deref().unwrap_or(&message)));
    }
}
