//! Turns the lines of one file into events.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::VecDeque;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::InheritedCost;
use super::progress;
use super::record::{BOOKKEEPING, Block, Record, WORDLESS_BLOCKS};
use super::tasks::Tasks;
use super::tools::{OpenCall, Surroundings};
use super::trace::hash;
use super::usage::Meter;
use super::words::{self, Words};
use crate::kit::json;
use crate::kit::jsonl::Marks;
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::kit::pending::Pending;
use crate::text::{element, number_after};
use crate::{Kind, Outcome, Text};

static MARKS: Marks = Marks {
    state: &["\"TaskCreate\"", "\"TaskUpdate\"", "\"cost-state\"", "\"queue-operation\""],
    request: &["\"user\"", "\"queue"],
    call: &["\"tool_use\""],
    result: &["\"tool_use_id\""],
    request_in_result: &["the user said:", "\"userFeedback\""],
};
const RECAP_FOOTER: &str = "(disable recaps in /config)";
const NO_MODEL: &str = "<synthetic>";

type FindSubagents<'s> = Box<dyn Fn() -> FxHashSet<String> + 's>;

#[derive(Default)]
pub struct Translator<'s> {
    seen_lines: FxHashSet<u64>,
    meter: Meter,
    pending: Pending<OpenCall>,
    tasks: Tasks,
    surroundings: Surroundings,
    /// Messages typed while a turn ran, not yet taken from the queue.
    queue: VecDeque<String>,
    /// Messages that were given to the running turn. The queue and an attachment may each tell of one.
    absorbed: Vec<String>,
    held_command: Option<(Place<'static>, String)>,
    /// For each line of an inline subagent, the subagent.
    inline_agents: FxHashMap<u64, String>,
    cost: InheritedCost,
    /// The subagents that have a file. Few sessions need to know, and it takes a listing of their folder.
    filed_subagents: Option<LazyCell<FxHashSet<String>, FindSubagents<'s>>>,
}

impl Format for Translator<'_> {
    type Record<'a> = Record<'a>;

    const MARKS: Option<&'static Marks> = Some(&MARKS);
    const USAGE_MARKS: &'static [&'static str] = &["\"assistant\"", "\"cost-state\""];

    fn parse(line: &str) -> Option<Record<'_>> {
        json::object(line)
    }

    fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    fn take(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        if record.is_conversation() && !record.message.content.is_readable {
            return Err(Damaged);
        }
        let uuid = record.uuid.str();
        let id = if uuid.is_empty() { record.timestamp.str() } else { uuid.clone() };
        let mut place = out.place(id, record.timestamp.time());
        if !uuid.is_empty() && !self.seen_lines.insert(hash(&uuid)) {
            return Ok(());
        }
        out.move_to(&record.cwd.str());
        if let Some(branch) = record.git_branch.string().filter(|branch| *branch != out.branch) {
            out.branch = branch.into_owned();
        }
        if record.is_sidechain.is_true() && !out.is_subagent {
            place.inline_agent = Some(self.inline_agent(record, &uuid));
        }
        match (&*record.kind.str(), &*record.subtype.str()) {
            ("user", _) => self.user(record, &place, out),
            ("assistant", _) => self.assistant(record, &place, out),
            ("system", "compact_boundary") => out.emit(&place, Kind::Compaction),
            ("system", "away_summary") => {
                out.emit(&place, Kind::Recap(record.content.str().trim_end_matches(RECAP_FOOTER).trim()));
            }
            // Some versions log a message that was typed in mid-turn only after the turn's last reply.
            ("system", "turn_duration") => out.emit(&place, Kind::TurnEnd),
            ("system", _) => {}
            ("pr-link", _) => {
                if let Some(number) = record.pr_number.number() {
                    out.emit(&place, Kind::PullRequest { number, url: &record.pr_url.str() });
                }
            }
            ("progress", _) => self.progress(record, place, out),
            ("attachment", _) => self.attachment(record, &place, out),
            ("queue-operation", _) => self.queue_operation(record, &place, out),
            ("cost-state", _) => self.cost_state(record, &place, out),
            (kind, _) => out.pass_over(kind, BOOKKEEPING),
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out) {
        self.meter.finish(out);
        self.tasks.tell(out);
        while let Some(call) = self.pending.take_oldest() {
            call.end(if call.is_in_background { Outcome::Stopped } else { Outcome::Unanswered }, "", out);
        }
    }
}

impl<'s> Translator<'s> {
    pub fn new(cost: InheritedCost, surroundings: Surroundings, filed_subagents: FindSubagents<'s>) -> Self {
        Self { cost, surroundings, filed_subagents: Some(LazyCell::new(filed_subagents)), ..Self::default() }
    }

    fn progress(&mut self, record: &Record, mut place: Place, out: &mut Out) {
        let Some(filed) = self.filed_subagents.as_ref().filter(|_| !out.is_subagent) else { return };
        let Some((agent, own)) = progress::stand_in(record, filed) else { return };
        let uuid = own.uuid.str();
        if !uuid.is_empty() && !self.seen_lines.insert(hash(&uuid)) {
            return;
        }
        place.inline_agent = Some(agent);
        match &*own.kind.str() {
            "user" => self.user(&own, &place, out),
            "assistant" => self.assistant(&own, &place, out),
            _ => {}
        }
    }

    /// The first versions keep a subagent in its parent's file, as a chain of lines that starts from nothing.
    fn inline_agent(&mut self, record: &Record, uuid: &str) -> String {
        let inherited = self.inline_agents.get(&hash(&record.parent_uuid.str())).cloned();
        let agent = inherited.unwrap_or_else(|| uuid.chars().take(8).collect());
        self.inline_agents.insert(hash(uuid), agent.clone());
        agent
    }

    fn user(&mut self, record: &Record, place: &Place, out: &mut Out) {
        let content = &record.message.content;
        let mut texts: Vec<Cow<str>> = content.string.as_deref().map(Cow::Borrowed).into_iter().collect();
        for block in &content.list {
            match &*block.kind.str() {
                "tool_result" => self.result(block, record, place, out),
                "text" => texts.push(block.text.str()),
                kind => pass_over_block(kind, out),
            }
        }
        let held_command = self.held_command.take();
        if record.is_meta.is_true() {
            let is_body = texts.first().is_some_and(|text| matches!(words::classify(text), Words::Typed(_)));
            // A built-in command's report is marked like a body, but is a string and not a list of blocks.
            if let Some((place, command)) = held_command
                && is_body
                && content.string.is_none()
            {
                out.emit(&place, Kind::Request(&command));
            }
            return;
        }
        for text in &texts {
            self.notification(text, out);
        }
        if !record.is_compact_summary.is_true()
            && matches!(record.origin.kind.string().as_deref(), None | Some("human"))
        {
            self.said(&texts, place, out);
        }
    }

    fn said(&mut self, texts: &[Cow<str>], place: &Place, out: &mut Out) {
        let mut typed = Vec::new();
        for text in texts {
            match words::classify(text) {
                Words::Typed(text) => typed.push(text),
                Words::Command(command) => self.held_command = Some((place.kept(), command)),
                Words::Plan(plan) => {
                    out.emit(place, Kind::Plan(&plan));
                    typed.push(words::plan_request(&plan));
                }
                Words::Interrupt => out.emit(place, Kind::Interrupt),
                Words::Injected => {}
            }
        }
        if !typed.is_empty() {
            out.ask(place, &typed.join("\n"));
        }
    }

    fn result(&mut self, block: &Block, record: &Record, place: &Place, out: &mut Out) {
        let id = block.tool_use_id.str();
        let Some(mut call) = self.pending.take_if(&id, |call| !call.is_in_background) else { return };
        call.settle(block, record, place, &mut self.tasks, &self.surroundings, out);
        if call.is_in_background {
            self.wait_for(&id, call, out);
        }
    }

    fn wait_for(&mut self, id: &str, call: OpenCall, out: &mut Out) {
        if let Some(oldest) = self.pending.add(id, call) {
            oldest.end(Outcome::Stopped, "", out);
        }
    }

    /// Ends the background command that a notification tells of. The same one is stored several times.
    fn notification(&mut self, text: &str, out: &mut Out) {
        if !text.starts_with("<task-notification>") {
            return;
        }
        let Some(id) = element(text, "tool-use-id") else { return };
        let Some(status) = element(text, "status") else { return };
        let Some(call) = self.pending.take_if(id, |call| call.is_in_background) else { return };
        let summary = element(text, "summary").unwrap_or("");
        let code = summary.rfind("exit code ").and_then(|start| number_after(&summary[start..], "exit code "));
        let outcome = match (status, code) {
            ("completed" | "failed", Some(code)) => Outcome::Exited(code),
            ("completed", None) => Outcome::Unknown,
            ("failed", None) => Outcome::Failed,
            _ => Outcome::Stopped,
        };
        call.end(outcome, "", out);
    }

    fn assistant(&mut self, record: &Record, place: &Place, out: &mut Out) {
        let message = &record.message;
        self.held_command = None;
        if record.is_api_error_message.is_true() {
            let text = message.content.list.first().map(|block| block.text.str()).or(message.content.string.clone());
            return out.emit(place, Kind::ApiError(&text.unwrap_or_default()));
        }
        if message.model.str() == NO_MODEL {
            return;
        }
        self.meter.count(message, place, out);
        if out.wants_only_usage {
            return;
        }
        let interim = message.stop_reason.str() == "tool_use";
        if let Some(text) = &message.content.string {
            out.emit(place, Kind::Message { text: Text::plain(&**text), interim });
        }
        for block in &message.content.list {
            match &*block.kind.str() {
                "text" => out.emit(place, Kind::Message { text: Text::stored(block.text), interim }),
                "thinking" if block.thinking.json().len() > "\"\"".len() => {
                    out.emit(place, Kind::Reasoning(Text::stored(block.thinking)));
                }
                "tool_use" => self.start_call(block, place, out),
                kind => pass_over_block(kind, out),
            }
        }
    }

    fn start_call(&mut self, block: &Block, place: &Place, out: &mut Out) {
        let call = OpenCall {
            place: place.kept(),
            name: block.name.str().into(),
            input: block.input.json().to_owned(),
            folder: out.folder.clone(),
            is_in_background: false,
        };
        self.wait_for(&block.id.str(), call, out);
    }

    fn attachment(&mut self, record: &Record, place: &Place, out: &mut Out) {
        let attachment = &record.attachment;
        if attachment.kind.str() == "hook_additional_context" {
            out.hook_context(place, attachment.content.json());
        } else if attachment.kind.str() == "queued_command" {
            let text = attachment.prompt.text();
            self.notification(&text, out);
            if matches!(attachment.command_mode.string().as_deref(), None | Some("prompt"))
                && !attachment.is_meta.is_true()
            {
                self.absorb(&text, place, out);
            }
        }
    }

    fn queue_operation(&mut self, record: &Record, place: &Place, out: &mut Out) {
        let text = record.content.text();
        match &*record.operation.str() {
            "enqueue" => {
                self.notification(&text, out);
                self.absorbed.retain(|absorbed| *absorbed != text);
                self.queue.push_back(text.into_owned());
            }
            "remove" => {
                let found = self.queue.iter().position(|queued| text.is_empty() || *queued == text);
                if let Some(text) = found.and_then(|found| self.queue.remove(found)) {
                    self.absorb(&text, place, out);
                }
            }
            "dequeue" => drop(self.queue.pop_front()),
            "popAll" => self.queue.clear(),
            _ => {}
        }
    }

    fn absorb(&mut self, text: &str, place: &Place, out: &mut Out) {
        match self.absorbed.iter().rposition(|absorbed| absorbed == text) {
            Some(told) => drop(self.absorbed.swap_remove(told)),
            None => {
                self.absorbed.push(text.to_owned());
                self.said(&[Cow::Borrowed(text)], place, out);
            }
        }
    }

    fn cost_state(&mut self, record: &Record, place: &Place, out: &mut Out) {
        let Some(total) = record.total_cost_usd.number::<f64>().filter(|total| total.is_finite()) else { return };
        let this_run = record.start_time.number().unwrap_or(0);
        let before = match self.cost {
            InheritedCost::Unknown => return,
            InheritedCost::Of { run, usd } if run == this_run && usd <= total => usd,
            _ => 0.0,
        };
        self.cost = InheritedCost::Of { run: this_run, usd: total };
        let started = record.start_time.number().and_then(|time| Timestamp::from_millisecond(time).ok());
        out.emit(place, Kind::Cost { usd: total - before, since: started.unwrap_or_default() });
    }
}

fn pass_over_block(kind: &str, out: &Out) {
    if !WORDLESS_BLOCKS.contains(&kind) && !kind.ends_with("_tool_result") {
        out.pass_over(&format!("content/{kind}"), &[]);
    }
}
