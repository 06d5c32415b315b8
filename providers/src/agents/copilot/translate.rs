//! Turns the events of a session, or of one subagent in its file, into ours.

use memchr::memmem;

use super::calls::Calls;
use super::record::{Data, FAMILIES, Record};
use super::todos;
use super::usage::{self, Meter};
use crate::kit::json;
use crate::kit::jsonl::Marks;
use crate::kit::log::{Damaged, Format, Log};
use crate::kit::out::{Out, Place};
use crate::text::decode;
use crate::{Billing, Kind, Outcome, Text, Tokens};

static MARKS: Marks = Marks {
    state: &["\"session.", "\"assistant.message\"", "\"sql\""],
    request: &["\"user.message\"", "\"feedback\""],
    call: &["\"tool.execution_start\""],
    result: &[],
    request_in_result: &[],
};

pub struct Translator<'s> {
    log: &'s Log,
    /// The subagent whose events are wanted, or `None` for the session's own.
    agent: Option<&'s str>,
    model: String,
    calls: Calls,
    meter: Meter,
    /// Totals are put here, as the person may quit days after the work.
    last_response: Option<Place<'static>>,
    last_use_of_todos: Option<Place<'static>>,
    /// A refusal can still follow an abort, so the calls that it stopped are given up only later.
    is_aborted: bool,
}

impl Format for Translator<'_> {
    type Record<'a> = Record<'a>;

    const MARKS: Option<&'static Marks> = Some(&MARKS);
    const USAGE_MARKS: &'static [&'static str] = &["\"session.", "\"assistant.message\""];

    fn parse(line: &str) -> Option<Record<'_>> {
        json::object(line)
    }

    fn is_waiting(&self) -> bool {
        self.calls.is_waiting()
    }

    fn may_own(&self, line: &[u8]) -> bool {
        let holds = |text: &str| memmem::find(line, text.as_bytes()).is_some();
        self.agent.is_none_or(|agent| holds(agent) || holds("\"session.model_change\""))
    }

    /// A fork's totals include its origin's.
    fn pass_copied(&mut self, line: &[u8]) {
        let text = decode(line);
        let Some(record) = Self::parse(&text) else { return };
        match &*record.kind.str() {
            "assistant.message" => self.meter.note_counted(),
            "session.shutdown" => drop(self.meter.shut_down(&record.data)),
            _ => self.follow_model(&record),
        }
    }

    fn take(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        let data = &record.data;
        let kind = record.kind.str();
        match &*kind {
            "assistant.message" => self.meter.note_response(data),
            "session.usage_record" => self.meter.note_counted(),
            _ => self.follow_model(record),
        }
        if record.agent_id.string().as_deref() != self.agent {
            return Ok(());
        }
        let place = &out.place(record.id.str(), record.timestamp.time());
        match &*kind {
            "user.message" => self.user(data, place, out)?,
            "assistant.message" => self.assistant(data, place, out),
            "tool.execution_start" => {
                if data.tool_name.str() == "sql" && data.arguments.json().contains("todos") {
                    self.last_use_of_todos = Some(place.kept());
                }
                self.calls.start(data, place, out);
            }
            "tool.execution_complete" => self.calls.complete(data, place, out),
            "permission.completed" => self.permission(data, place, out),
            "system.notification" => self.calls.notified(&data.kind, out),
            "hook.end" => out.hook_context(place, data.output.json()),
            "abort" => {
                self.is_aborted = true;
                out.emit(place, Kind::Interrupt);
            }
            "session.usage_record" => self.count(&data.usage.model.str(), usage::tokens(&data.usage), place, out),
            "session.compaction_complete" => {
                let used = &data.compaction_tokens_used;
                self.count(&used.model.str(), usage::tokens(used), place, out);
                out.emit(place, Kind::Compaction);
            }
            "session.task_complete" => {
                out.emit(place, Kind::Message { text: Text::stored(data.summary), interim: false })
            }
            "session.error" => out.emit(place, Kind::ApiError(&data.message.str())),
            "session.context_changed" => {
                out.move_to(&data.cwd.str());
                out.check_out(&data.branch.str());
            }
            "session.start" | "session.resume" => {
                self.calls.give_up(Outcome::Stopped, out);
                out.move_to(&data.context.cwd.str());
                out.check_out(&data.context.branch.str());
            }
            "session.shutdown" => {
                for (model, tokens) in self.meter.shut_down(data) {
                    let billing = Billing { is_sum: true, ..Billing::default() };
                    out.emit(
                        self.last_response.as_ref().unwrap_or(place),
                        Kind::Usage { model: &model, tokens, billing },
                    );
                }
            }
            kind if kind.split_once('.').is_some_and(|(family, _)| FAMILIES.contains(&family)) => {}
            kind => out.pass_over(kind, &[]),
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out) {
        self.calls.give_up(if self.is_aborted { Outcome::Stopped } else { Outcome::Unanswered }, out);
        if self.agent.is_none()
            && !out.is_done()
            && let Some(place) = &self.last_use_of_todos
            && let Some(todos) = todos::read(&self.log.file().path.with_file_name("session.db"), &self.log.scan)
        {
            out.emit(place, Kind::Todos(&todos));
        }
    }
}

impl<'s> Translator<'s> {
    pub fn new(log: &'s Log, agent: Option<&'s str>) -> Self {
        Self {
            log,
            agent,
            model: String::new(),
            calls: Calls::default(),
            meter: Meter::default(),
            last_response: None,
            last_use_of_todos: None,
            is_aborted: false,
        }
    }

    /// Early versions name the model only when it changes. A subagent begins with its session's.
    fn follow_model(&mut self, record: &Record) {
        if record.agent_id.string().is_none_or(|agent| Some(&*agent) == self.agent)
            && let Some(model) = record.data.new_model.non_empty().or(record.data.selected_model.non_empty())
        {
            self.model = model;
        }
    }

    fn user(&mut self, data: &Data, place: &Place, out: &mut Out) -> Result<(), Damaged> {
        let text = data.content.string().ok_or(Damaged)?;
        if std::mem::take(&mut self.is_aborted) {
            self.calls.stop_pending(out);
        }
        let source = data.source.str();
        let is_typed = matches!(&*source, "" | "user") && !data.is_autopilot_continuation.is_true();
        let is_brief = self.agent.is_some() && source.starts_with("agent-");
        if (is_typed || is_brief) && !text.trim().is_empty() {
            out.ask(place, text.trim());
        }
        Ok(())
    }

    fn assistant(&mut self, data: &Data, place: &Place, out: &mut Out) {
        self.last_response = Some(place.kept());
        let tokens = Tokens { output: data.output_tokens.number(), ..Tokens::default() };
        self.count(&data.model.str(), tokens, place, out);
        if data.reasoning_text.has_text() {
            out.emit(place, Kind::Reasoning(Text::stored(data.reasoning_text)));
        }
        if data.content.has_text() {
            let interim = data.phase.str() == "commentary" || !data.tool_requests.items().is_empty();
            out.emit(place, Kind::Message { text: Text::stored(data.content), interim });
        }
    }

    fn permission(&mut self, data: &Data, place: &Place, out: &mut Out) {
        let answer = data.result.kind.str();
        if answer == "cancelled" || answer.starts_with("denied") {
            self.calls.refuse(data, out);
        }
        if let Some(said) = data.result.feedback.non_empty() {
            out.emit(place, Kind::Request(&said));
        }
    }

    fn count(&self, model: &str, tokens: Tokens, place: &Place, out: &mut Out) {
        if !tokens.is_unknown() {
            let model = if model.is_empty() { &self.model } else { model };
            out.emit(place, Kind::Usage { model, tokens, billing: Billing::default() });
        }
    }
}
