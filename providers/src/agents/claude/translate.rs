//! Turns the lines of one file into events.

use std::borrow::Cow;
use std::collections::VecDeque;

use jiff::Timestamp;

use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::InheritedCost;
use super::record::{BOOKKEEPING, Block, Record, WORDLESS_BLOCKS};
use super::tools::{Pending, Tasks};
use super::trace::hash;
use super::words::{self, Words};
use crate::event::{Emitter, MAX_PENDING_CALLS, Place};
use crate::kit::jsonl::Marks;
use crate::text::{element, number_after};
use crate::{Kind, Outcome, Outline, Scan, Sink, Text, Tokens};

pub static MARKS: Marks = Marks {
    state: &["\"TaskCreate\"", "\"TaskUpdate\"", "\"cost-state\"", "\"queue-operation\""],
    request: &["\"user\"", "\"queue"],
    call: &["\"tool_use\""],
    result: &["\"tool_use_id\""],
    request_in_result: &["the user said:", "\"userFeedback\""],
};
/// Tool results can lie between the lines of a response, but other responses rarely do.
const OPEN_RESPONSES: usize = 8;
const NO_MODEL: &str = "<synthetic>";

struct Response {
    id: u64,
    place: Place<'static>,
    model: String,
    tokens: Tokens,
}

pub struct Translator<'s> {
    out: Emitter<'s>,
    scan: &'s Scan,
    is_subagent: bool,
    clock: Timestamp,
    folder: String,
    seen_lines: FxHashSet<u64>,
    seen_responses: FxHashSet<u64>,
    responses: VecDeque<Response>,
    pending: VecDeque<Pending>,
    tasks: Tasks,
    /// Messages typed while a turn ran, not yet taken from the queue.
    queue: VecDeque<String>,
    /// Messages that were given to the running turn. The queue and an attachment may each tell of one.
    absorbed: Vec<String>,
    held_command: Option<(Place<'static>, String)>,
    /// For each line of an inline subagent, the subagent.
    inline_agents: FxHashMap<u64, String>,
    cost: InheritedCost,
}

impl<'s> Translator<'s> {
    pub fn new(outline: &Outline, is_subagent: bool, cost: InheritedCost, scan: &'s Scan, sink: Sink<'s>) -> Self {
        Self {
            out: Emitter::new(sink),
            scan,
            is_subagent,
            clock: outline.opened,
            folder: outline.folder.clone(),
            seen_lines: FxHashSet::default(),
            seen_responses: FxHashSet::default(),
            responses: VecDeque::new(),
            pending: VecDeque::new(),
            tasks: Tasks::default(),
            queue: VecDeque::new(),
            absorbed: Vec::new(),
            held_command: None,
            inline_agents: FxHashMap::default(),
            cost,
        }
    }

    pub fn is_done(&self) -> bool {
        self.out.is_done
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Moves the clock past lines that were not parsed.
    pub fn advance(&mut self, to: Option<Timestamp>) {
        self.clock = self.clock.max(to.unwrap_or(self.clock));
    }

    /// `None` for a line of conversation that holds nothing that we can read.
    pub fn take(&mut self, record: &Record, index: u64) -> Option<()> {
        if record.is_conversation() && !record.message.content.is_readable {
            return None;
        }
        self.clock = record.timestamp.time().unwrap_or(self.clock);
        let uuid = record.uuid.str();
        if !uuid.is_empty() && !self.seen_lines.insert(hash(&uuid)) {
            return Some(());
        }
        if let Some(folder) = record.cwd.string().filter(|folder| *folder != self.folder) {
            self.folder = folder.into_owned();
        }
        let inline_agent = self.inline_agent(record, &uuid);
        let record_id = if uuid.is_empty() { record.timestamp.str() } else { uuid };
        let place = Place { index, at: self.clock, record: record_id, inline_agent };
        match (&*record.kind.str(), &*record.subtype.str()) {
            ("user", _) => self.user(record, &place),
            ("assistant", _) => self.assistant(record, &place),
            ("system", "compact_boundary") => self.out.emit(&place, Kind::Compaction),
            ("system", _) => {}
            ("attachment", _) => self.attachment(record, &place),
            ("queue-operation", _) => self.queue_operation(record, &place),
            ("cost-state", _) => self.cost_state(record, &place),
            (kind, _) if BOOKKEEPING.contains(&kind) => {}
            (kind, _) => self.scan.unknown_kind(kind),
        }
        Some(())
    }

    pub fn finish(&mut self) {
        for response in std::mem::take(&mut self.responses) {
            self.close(&response);
        }
        for call in std::mem::take(&mut self.pending) {
            call.end(if call.is_in_background { Outcome::Stopped } else { Outcome::Unanswered }, "", &mut self.out);
        }
    }

    /// The first versions keep a subagent in its parent's file, as a chain of lines that starts from nothing.
    fn inline_agent(&mut self, record: &Record, uuid: &str) -> Option<String> {
        if self.is_subagent || !record.is_sidechain.is_true() {
            return None;
        }
        let inherited = self.inline_agents.get(&hash(&record.parent_uuid.str())).cloned();
        let agent = inherited.unwrap_or_else(|| uuid.chars().take(8).collect());
        self.inline_agents.insert(hash(uuid), agent.clone());
        Some(agent)
    }

    fn user(&mut self, record: &Record, place: &Place) {
        let content = &record.message.content;
        let mut texts: Vec<Cow<str>> = content.string.as_deref().map(Cow::Borrowed).into_iter().collect();
        for block in &content.list {
            match &*block.kind.str() {
                "tool_result" => self.result(block, record, place),
                "text" => texts.push(block.text.str()),
                kind => self.pass_over_block(kind),
            }
        }
        let held_command = self.held_command.take();
        if record.is_meta.is_true() {
            let is_body = texts.first().is_some_and(|text| matches!(words::classify(text), Words::Typed(_)));
            // A built-in command's report is marked like a body, but is a string and not a list of blocks.
            if let Some((place, command)) = held_command.filter(|_| is_body && content.string.is_none()) {
                self.out.emit(&place, Kind::Request(&command));
            }
            return;
        }
        texts.iter().for_each(|text| self.notification(text));
        if !record.is_compact_summary.is_true()
            && matches!(record.origin.kind.string().as_deref(), None | Some("human"))
        {
            self.said(&texts, place);
        }
    }

    fn said(&mut self, texts: &[Cow<str>], place: &Place) {
        let mut typed = Vec::new();
        for text in texts {
            match words::classify(text) {
                Words::Typed(text) => typed.push(text),
                Words::Command(command) => self.held_command = Some((place.kept(), command)),
                Words::Plan(plan) => {
                    self.out.emit(place, Kind::Plan(&plan));
                    typed.push(words::plan_request(&plan));
                }
                Words::Interrupt => self.out.emit(place, Kind::Interrupt),
                Words::Injected => {}
            }
        }
        if !typed.is_empty() {
            let text = typed.join("\n");
            let is_brief = self.is_subagent || place.inline_agent.is_some();
            self.out.emit(place, if is_brief { Kind::Brief(&text) } else { Kind::Request(&text) });
        }
    }

    fn result(&mut self, block: &Block, record: &Record, place: &Place) {
        let id = block.tool_use_id.str();
        let found = self.pending.iter().rposition(|call| call.id == id && !call.is_in_background);
        if let Some(mut call) = found.and_then(|found| self.pending.remove(found)) {
            call.settle(block, record, place, &mut self.tasks, &mut self.out);
            if call.is_in_background {
                self.pending.push_back(call);
            }
        }
    }

    /// Ends the background command that a notification tells of. The same one is stored several times.
    fn notification(&mut self, text: &str) {
        let id = text.starts_with("<task-notification>").then(|| element(text, "tool-use-id")).flatten();
        let found = self.pending.iter().position(|call| call.is_in_background && Some(&*call.id) == id);
        let Some(status) = element(text, "status").filter(|_| found.is_some()) else { return };
        if let Some(call) = found.and_then(|found| self.pending.remove(found)) {
            let summary = element(text, "summary").unwrap_or("");
            let code = summary.rfind("exit code ").and_then(|start| number_after(&summary[start..], "exit code "));
            let outcome = match (status, code) {
                ("completed" | "failed", Some(code)) => Outcome::Exited(code),
                ("completed", None) => Outcome::Unknown,
                ("failed", None) => Outcome::Failed,
                _ => Outcome::Stopped,
            };
            call.end(outcome, "", &mut self.out);
        }
    }

    fn assistant(&mut self, record: &Record, place: &Place) {
        let message = &*record.message;
        self.held_command = None;
        if record.is_api_error_message.is_true() {
            let text = message.content.list.first().map(|block| block.text.str()).or(message.content.string.clone());
            return self.out.emit(place, Kind::ApiError(&text.unwrap_or_default()));
        }
        if message.model.str() == NO_MODEL {
            return;
        }
        self.count(record, place);
        let interim = message.stop_reason.str() == "tool_use";
        if let Some(text) = &message.content.string {
            self.out.emit(place, Kind::Message { text: Text::plain(&**text), interim });
        }
        for block in &message.content.list {
            match &*block.kind.str() {
                "text" => self.out.emit(place, Kind::Message { text: Text::stored(block.text), interim }),
                "thinking" if block.thinking.json().len() > "\"\"".len() => {
                    self.out.emit(place, Kind::Reasoning(Text::stored(block.thinking)));
                }
                "tool_use" => self.start_call(block, place),
                kind => self.pass_over_block(kind),
            }
        }
    }

    fn pass_over_block(&self, kind: &str) {
        if !WORDLESS_BLOCKS.contains(&kind) && !kind.ends_with("_tool_result") {
            self.scan.unknown_kind(&format!("content/{kind}"));
        }
    }

    fn start_call(&mut self, block: &Block, place: &Place) {
        if self.pending.len() >= MAX_PENDING_CALLS
            && let Some(oldest) = self.pending.pop_front()
        {
            oldest.end(Outcome::Stopped, "", &mut self.out);
        }
        self.pending.push_back(Pending {
            id: block.id.str().into(),
            place: place.kept(),
            name: block.name.str().into(),
            input: block.input.json().to_owned(),
            folder: self.folder.clone(),
            is_in_background: false,
        });
    }

    /// Every line of a response repeats its usage, and early ones may hold a count from the stream's start.
    fn count(&mut self, record: &Record, place: &Place) {
        let (message, usage) = (&*record.message, &*record.message.usage);
        let tokens = Tokens {
            input: usage.input_tokens.number(),
            cache_read: usage.cache_read_input_tokens.number(),
            cache_write: usage.cache_creation_input_tokens.number(),
            output: usage.output_tokens.number(),
        };
        let id = message.id.string().map_or(place.index, |id| hash(&id));
        if let Some(open) = self.responses.iter_mut().rfind(|open| open.id == id) {
            open.tokens = open.tokens.combine(tokens, u64::max);
        } else if self.seen_responses.insert(id) {
            self.responses.push_back(Response { id, place: place.kept(), model: message.model.str().into(), tokens });
            if self.responses.len() > OPEN_RESPONSES
                && let Some(oldest) = self.responses.pop_front()
            {
                self.close(&oldest);
            }
        }
    }

    fn close(&mut self, response: &Response) {
        self.out.emit(&response.place, Kind::Usage { model: &response.model, tokens: response.tokens });
    }

    fn attachment(&mut self, record: &Record, place: &Place) {
        let attachment = &*record.attachment;
        if attachment.kind.str() == "queued_command" {
            let text = attachment.prompt.text();
            self.notification(&text);
            if matches!(attachment.command_mode.string().as_deref(), None | Some("prompt"))
                && !attachment.is_meta.is_true()
            {
                self.absorb(&text, place);
            }
        }
    }

    fn queue_operation(&mut self, record: &Record, place: &Place) {
        let text = record.content.text();
        match &*record.operation.str() {
            "enqueue" => {
                self.notification(&text);
                self.absorbed.retain(|absorbed| *absorbed != text);
                self.queue.push_back(text.into_owned());
            }
            "remove" => {
                let found = self.queue.iter().position(|queued| text.is_empty() || *queued == text);
                if let Some(text) = found.and_then(|found| self.queue.remove(found)) {
                    self.absorb(&text, place);
                }
            }
            "dequeue" => drop(self.queue.pop_front()),
            "popAll" => self.queue.clear(),
            _ => {}
        }
    }

    fn absorb(&mut self, text: &str, place: &Place) {
        match self.absorbed.iter().rposition(|absorbed| absorbed == text) {
            Some(told) => drop(self.absorbed.swap_remove(told)),
            None => {
                self.absorbed.push(text.to_owned());
                self.said(&[Cow::Borrowed(text)], place);
            }
        }
    }

    fn cost_state(&mut self, record: &Record, place: &Place) {
        let Some(total) = record.total_cost_usd.number::<f64>().filter(|total| total.is_finite()) else { return };
        let this_run = record.start_time.number().unwrap_or(0);
        let before = match self.cost {
            InheritedCost::Unknown => return,
            InheritedCost::Of { run, usd } if run == this_run && usd <= total => usd,
            _ => 0.0,
        };
        self.cost = InheritedCost::Of { run: this_run, usd: total };
        self.out.emit(place, Kind::Cost(total - before));
    }
}
