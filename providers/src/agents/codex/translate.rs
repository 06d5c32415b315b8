//! Turns the records of one thread into events.

use memchr::memmem;

use super::calls::Calls;
use super::head::Head;
use super::questions::{self, OpenQuestion};
use super::record::{BOOKKEEPING, Document, EndEvent, Envelope, Item, Payload};
use super::tools::{Finished, ToolCall};
use super::usage::Meter;
use super::words;
use crate::kit::json::{self, Raw, record};
use crate::kit::jsonl::Marks;
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::text::decode;
use crate::{Billing, Kind, Outcome, Speed, Text};

const SETTINGS_MARK: &str = "\"thread_settings_applied\"";
static MARKS: Marks = Marks {
    state: &[
        "\"turn_context\"",
        SETTINGS_MARK,
        "_token_usage\"",
        "_review_mode\"",
        "ReviewMode\"",
        "\"objective\"",
        "\"Plan\"",
    ],
    request: &["\"user", "\"UserMessage\"", "_review_mode\"", "ReviewMode\"", "\"objective\""],
    call: &["_call\"", "_end\"", "\"CommandExecution\"", "\"FileChange\"", "\"McpToolCall\""],
    result: &[],
    request_in_result: &[],
};

record!(ThreadSettings { service_tier });
record!(Goal { objective });
record!(Failure { message, error: Cause<'a> });
record!(Cause { message });

/// Messages are stored as an event and as a response item, in either order; the oldest threads have only the item.
/// The event is the cleaner, so an item is held until it is clear that no event comes.
#[derive(Default)]
struct Speaker {
    has_events: bool,
    held: Option<(Place<'static>, String)>,
}

#[derive(Default)]
pub struct Translator {
    model: String,
    billing: Billing,
    calls: Calls,
    meter: Meter,
    person: Speaker,
    assistant: Speaker,
    /// A review's records are repeated here from the reviewer's own thread.
    is_in_review: bool,
    goal: String,
    proposed_plan: Option<String>,
    question: OpenQuestion,
}

impl Format for Translator {
    type Record<'a> = Envelope<'a>;

    const MARKS: Option<&'static Marks> = Some(&MARKS);
    /// The counts, the model and speed, and whatever begins or ends a review.
    const USAGE_MARKS: &'static [&'static str] = &[
        "\"token_",
        "\"turn_context\"",
        SETTINGS_MARK,
        "_review_mode\"",
        "ReviewMode\"",
        "\"task_complete\"",
        "\"turn_aborted\"",
    ];

    fn parse(line: &str) -> Option<Envelope<'_>> {
        Envelope::parse(line)
    }

    /// The earliest rollouts are one document, of a header and items.
    fn lines_of_document(document: &str) -> Option<Vec<&str>> {
        let document: Document = json::object(document)?;
        Some([document.session].into_iter().chain(document.items.items()).map(Raw::json).collect())
    }

    fn is_waiting(&self) -> bool {
        self.calls.is_waiting()
    }

    /// Notes the running total, as the thread's first count may only repeat it, and the settings, which still hold.
    fn pass_copied(&mut self, line: &[u8]) {
        if memmem::find(line, b"total_token_usage").is_some()
            && let Some(record) = Envelope::parse(&decode(line))
        {
            self.meter.count(&record.payload.info);
        }
        if memmem::find(line, SETTINGS_MARK.as_bytes()).is_some()
            && let Some(record) = Envelope::parse(&decode(line))
            && record.payload.thread_settings.is_present()
        {
            self.apply_settings(&record.payload);
        }
    }

    fn take(&mut self, record: &Envelope, out: &mut Out) -> Result<(), Damaged> {
        let payload = &record.payload;
        // Times outlast a migration, which renumbers lines and gives events new ids.
        let id = payload.call_id.string().or(record.timestamp.string()).unwrap_or_else(|| out.index.to_string().into());
        let place = out.place(id, record.timestamp.time());
        let kind = payload.item.kind.string().or(payload.kind.string()).unwrap_or_default();
        match (&*record.kind(), &*kind) {
            (_, "entered_review_mode" | "EnteredReviewMode") => self.is_in_review = true,
            (_, "exited_review_mode" | "ExitedReviewMode") => self.is_in_review = false,
            ("event_msg", "task_complete" | "turn_aborted") => self.end_turn(payload, &place, out),
            _ if self.is_in_review => {}
            ("event_msg", "user_message" | "agent_message") if !payload.message.is_string() => return Err(Damaged),
            ("response_item", kind) => self.response_item(kind, payload, &place, out),
            ("event_msg", kind) if kind.ends_with("_end") => {
                self.item(kind, &json::object::<EndEvent>(record.line).ok_or(Damaged)?.payload, &place, out)
            }
            ("event_msg", kind) if payload.item.kind.is_present() => self.item(kind, &payload.item, &place, out),
            ("event_msg", kind) => self.event(kind, payload, &place, out),
            ("turn_context", _) => {
                self.model = payload.model.non_empty().unwrap_or(std::mem::take(&mut self.model));
                out.move_to(&payload.cwd.str());
            }
            ("token_usage_record", _) => {
                let model = payload.model.string();
                let tokens = self.meter.record(&payload.usage);
                out.emit(
                    &place,
                    Kind::Usage { model: model.as_deref().unwrap_or(&self.model), tokens, billing: self.billing },
                );
            }
            ("compacted", _) => {
                // The summary is also stored as if the assistant had said it.
                self.assistant.held = None;
                out.emit(&place, Kind::Compaction);
            }
            (kind, _) => out.pass_over(kind, BOOKKEEPING),
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out) {
        self.release(out);
        self.calls.finish(out);
        let end = out.place("".into(), None);
        self.question.close(Outcome::Unanswered, &end, out);
    }
}

impl Translator {
    pub fn new(head: &Head) -> Self {
        let speaker = || Speaker { has_events: head.is_paginated, held: None };
        Self { person: speaker(), assistant: speaker(), ..Self::default() }
    }

    fn apply_settings(&mut self, payload: &Payload) {
        self.billing.speed = Speed::named(&payload.thread_settings.object::<ThreadSettings>().service_tier.str());
    }

    fn release(&mut self, out: &mut Out) {
        if let Some((place, text)) = self.person.held.take() {
            self.request(&text, &place, out);
        }
        if let Some((place, text)) = self.assistant.held.take() {
            out.emit(&place, Kind::Message { text: Text::plain(text), interim: false });
        }
    }

    fn response_item(&mut self, kind: &str, payload: &Payload, place: &Place, out: &mut Out) {
        let call_id = payload.call_id.string().unwrap_or_else(|| payload.id.str());
        match (kind, &*payload.role.str()) {
            ("message", "user") if !self.person.has_events => {
                if let Some(text) = words::typed(payload.content) {
                    self.release(out);
                    self.person.held = Some((place.kept(), text));
                }
            }
            ("message", "assistant") if !self.assistant.has_events => {
                self.release(out);
                self.assistant.held = Some((place.kept(), payload.content.text().into_owned()));
            }
            ("message", "developer") => out.hook_context(place, payload.content.json()),
            ("message" | "agent_message", _) => {}
            ("reasoning", _) if payload.summary.json().len() <= "[ ]".len() => {}
            ("reasoning", _) => out.emit(place, Kind::Reasoning(Text::stored(payload.summary))),
            ("function_call", _) if payload.name.str() == questions::TOOL => {
                self.question.ask(payload.arguments.key().into_owned(), place, out);
            }
            ("function_call" | "custom_tool_call" | "local_shell_call", _) => {
                self.release(out);
                let name = payload.name.non_empty().unwrap_or_else(|| "local_shell".into());
                let tool = match payload.namespace.string().filter(|namespace| namespace.starts_with("mcp__")) {
                    Some(namespace) => format!("{}__{name}", namespace.trim_end_matches('_')),
                    None => name,
                };
                let given =
                    [payload.arguments, payload.input, payload.action].into_iter().find(|given| given.is_present());
                let call = ToolCall::new(place, tool, given.unwrap_or_default().key().into_owned(), &out.folder);
                self.calls.start(call_id.into_owned(), call, out);
            }
            ("function_call_output" | "custom_tool_call_output" | "local_shell_call_output", _) => {
                self.calls.output(&call_id, payload.output, out);
            }
            ("web_search_call", _) => {
                let call = ToolCall::new(place, "web_search".into(), payload.action.json().to_owned(), &out.folder);
                call.emit(Outcome::Succeeded, "", out);
            }
            _ => out.pass_over(kind, BOOKKEEPING),
        }
    }

    fn event(&mut self, kind: &str, payload: &Payload, place: &Place, out: &mut Out) {
        match kind {
            "user_message" => self.user_event(payload.message, place, out),
            "agent_message" => self.assistant_event(payload.message, payload.phase, place, out),
            "token_count" => {
                if let Some(tokens) = self.meter.count(&payload.info) {
                    out.emit(place, Kind::Usage { model: &self.model, tokens, billing: self.billing });
                }
            }
            "thread_goal_updated" => {
                if let Some(goal) =
                    payload.goal.object::<Goal>().objective.non_empty().filter(|goal| *goal != self.goal)
                {
                    self.request(&goal, place, out);
                    self.goal = goal;
                }
            }
            "thread_settings_applied" => self.apply_settings(payload),
            "error" => self.fail(payload.message, place, out),
            "task_started" => {}
            _ => out.pass_over(kind, BOOKKEEPING),
        }
    }

    fn item(&mut self, kind: &str, item: &Item, place: &Place, out: &mut Out) {
        match (kind, Finished::of(item)) {
            (_, Some(finished)) => self.calls.event(&finished, item, place, out),
            ("UserMessage", _) => self.user_event(item.content, place, out),
            ("AgentMessage", _) => self.assistant_event(item.content, item.phase, place, out),
            ("Plan", _) => {
                out.emit(place, Kind::Message { text: Text::stored(item.text), interim: false });
                self.proposed_plan = item.text.non_empty();
            }
            _ => out.pass_over(kind, BOOKKEEPING),
        }
    }

    fn user_event(&mut self, content: Raw, place: &Place, out: &mut Out) {
        self.person = Speaker { has_events: true, held: None };
        self.release(out);
        if self.question.take_reply(content, place, out) {
            return;
        }
        if let Some(text) = words::typed(content) {
            self.request(&text, place, out);
        }
    }

    fn assistant_event(&mut self, content: Raw, phase: Raw, place: &Place, out: &mut Out) {
        self.assistant = Speaker { has_events: true, held: None };
        self.release(out);
        let interim = matches!(&*phase.str(), "commentary" | "partial_answer");
        out.emit(place, Kind::Message { text: Text::stored(content), interim });
    }

    fn request(&mut self, text: &str, place: &Place, out: &mut Out) {
        // Approving a plan sends a request to implement it.
        if let Some(plan) = self.proposed_plan.take()
            && text.to_lowercase().contains("implement")
        {
            out.emit(place, Kind::Plan(&plan));
        }
        out.ask(place, text);
    }

    fn end_turn(&mut self, payload: &Payload, place: &Place, out: &mut Out) {
        self.release(out);
        self.is_in_review = false;
        self.question.close(Outcome::Unanswered, place, out);
        if payload.error.is_present() {
            self.fail(payload.error.object::<Cause>().message, place, out);
        } else {
            out.emit(place, if payload.kind.str() == "turn_aborted" { Kind::Interrupt } else { Kind::TurnEnd });
        }
    }

    /// The message is often the API's JSON reply, with the real one inside.
    fn fail(&mut self, message: Raw, place: &Place, out: &mut Out) {
        let message = message.str();
        let inner = json::object::<Failure>(&message)
            .and_then(|failure| failure.error.message.string().or(failure.message.string()));
        out.emit(place, Kind::ApiError(inner.as_deref().unwrap_or(&message)));
    }
}
