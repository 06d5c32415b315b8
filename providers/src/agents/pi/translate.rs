//! Turns the entries of one file into events. Going back in the tree undoes nothing, so every branch counts.

use std::borrow::Cow;

use super::record::{BOOKKEEPING, Child, Entry, Message, NestedCall, Usage};
use crate::kit::json;
use crate::kit::jsonl::Marks;
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::kit::pending::Pending;
use crate::kit::tools::{Role, ToolCall, ToolResult, Vocabulary};
use crate::{Billing, Kind, Outcome, Text, Tokens};

static MARKS: Marks = Marks {
    state: &["\"model_change\"", "\"results\""],
    request: &["\"user\""],
    call: &["\"toolCall\""],
    result: &[],
    request_in_result: &[],
};
static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        ("bash", Role::Shell),
        ("powershell", Role::Shell),
        ("read", Role::Read),
        // It does not say whether the file was there.
        ("write", Role::Write),
        ("edit", Role::Edit),
    ],
    path: &["path"],
    folder: &[],
    content: &["content"],
    old: &["oldText"],
    new: &["newText"],
};

#[derive(Default)]
pub struct Translator {
    pending: Pending<ToolCall>,
    model: String,
    /// It is a failure only if no retry mends it.
    api_error: Option<(Place<'static>, String)>,
}

impl Format for Translator {
    type Record<'a> = Entry<'a>;

    const MARKS: Option<&'static Marks> = Some(&MARKS);
    const USAGE_MARKS: &'static [&'static str] = &["\"usage\"", "\"model_change\""];

    fn parse(line: &str) -> Option<Entry<'_>> {
        json::object(line)
    }

    fn is_waiting(&self) -> bool {
        !self.pending.is_empty() || self.api_error.is_some()
    }

    fn take(&mut self, entry: &Entry, out: &mut Out) -> Result<(), Damaged> {
        // The first version has no ids.
        let id = entry.id.string().unwrap_or_else(|| entry.timestamp.str());
        let place = &out.place(id, entry.timestamp.time());
        match &*entry.kind.str() {
            "message" => self.message(&entry.message, place, out)?,
            "model_change" => self.model = entry.model_id.str().into(),
            "compaction" => {
                count(&self.model, &entry.usage, place, out);
                out.emit(place, Kind::Compaction);
            }
            "branch_summary" | "usage" => {
                count(entry.model.string().as_deref().unwrap_or(&self.model), &entry.usage, place, out);
            }
            kind => out.pass_over(kind, BOOKKEEPING),
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out) {
        self.release_error(out);
        self.pending.give_up(Outcome::Unanswered, out);
    }
}

impl Translator {
    fn message(&mut self, message: &Message, place: &Place, out: &mut Out) -> Result<(), Damaged> {
        match &*message.role.str() {
            "user" => {
                self.release_error(out);
                let typed = as_typed(&text_of(message).ok_or(Damaged)?);
                if !typed.is_empty() {
                    out.ask(place, &typed);
                }
            }
            "assistant" => self.assistant(message, place, out),
            "toolResult" => self.result(message, place, out),
            role => out.pass_over(role, BOOKKEEPING),
        }
        Ok(())
    }

    fn assistant(&mut self, message: &Message, place: &Place, out: &mut Out) {
        self.api_error = None;
        count(&message.model.str(), &message.usage, place, out);
        let stop_reason = message.stop_reason.str();
        let is_cut_short = matches!(&*stop_reason, "aborted" | "error");
        for part in &message.content.list {
            match &*part.kind.str() {
                "text" => {
                    out.emit(place, Kind::Message { text: Text::stored(part.text), interim: stop_reason == "toolUse" })
                }
                "thinking" if part.thinking.has_text() => out.emit(place, Kind::Reasoning(Text::stored(part.thinking))),
                // The calls of a response that was cut short never run.
                "toolCall" if !is_cut_short => {
                    let call = VOCABULARY.call(&part.name.str(), part.arguments.json(), place, out);
                    self.pending.start(&part.id.str(), call, out);
                }
                _ => {}
            }
        }
        match &*stop_reason {
            "aborted" => out.emit(place, Kind::Interrupt),
            "error" => self.api_error = Some((place.kept(), message.error_message.str().into())),
            _ => {}
        }
    }

    fn result(&mut self, message: &Message, place: &Place, out: &mut Out) {
        let children: Vec<Child> = message.details.results.list();
        // Beside children, the usage only repeats theirs.
        if children.iter().all(|child| !child.messages.is_present()) {
            count(&self.model, &message.usage, place, out);
        } else if place.inline_agent.is_none() {
            for (child, number) in children.iter().zip(1..) {
                translate_child(child, format!("{}-{number}", place.record), place, out);
            }
        }
        let Some(call) = self.pending.take(&message.tool_call_id.str()) else { return };
        // A script's own calls have no entries.
        for nested in message.nested_calls.calls.list::<NestedCall>() {
            let inner = VOCABULARY.call(&nested.name.str(), nested.arguments.json(), &call.place, out);
            match &*nested.status.str() {
                "ok" => inner.emit(succeeded(&inner, Text::default()), out),
                "error" => inner.emit(failed(&inner, &nested.error.str()), out),
                _ => inner.emit(ToolResult::silent(Outcome::Stopped), out),
            }
        }
        let output = match &message.content.list[..] {
            [part] => Text::stored(part.text),
            _ => Text::plain(text_of(message).unwrap_or_default()),
        };
        if message.is_error.is_true() {
            call.emit(failed(&call, &output.get()), out);
        } else {
            call.emit(succeeded(&call, output), out);
        }
    }

    fn release_error(&mut self, out: &mut Out) {
        if let Some((place, message)) = self.api_error.take() {
            out.emit(&place, Kind::ApiError(&message));
        }
    }
}

/// A child has no file: its messages lie in the result of the call that ran it.
fn translate_child(child: &Child, agent: String, result: &Place, out: &mut Out) {
    let mut translator = Translator::default();
    let mut place = Place { inline_agent: Some(agent), ..result.clone() };
    for message in child.messages.list::<Message>() {
        place.at = message.timestamp.time().unwrap_or(place.at);
        // The line is whole, and what is wrong inside it is the extension's.
        let _ = translator.message(&message, &place, out);
    }
    translator.finish(out);
}

/// `None` if the content is neither text nor a list of parts whose texts are text.
fn text_of<'m>(message: &'m Message) -> Option<Cow<'m, str>> {
    let content = &message.content;
    if let Some(text) = &content.string {
        return Some(Cow::Borrowed(text));
    }
    let parts = content.list.iter().filter(|part| part.kind.str() == "text");
    let texts: Vec<Cow<str>> = parts.map(|part| part.text.string()).collect::<Option<_>>()?;
    if content.is_readable { Some(texts.join("\n").into()) } else { None }
}

/// pi puts attached files first, and expands `/skill:NAME`.
fn as_typed(text: &str) -> String {
    let mut text = text.trim();
    while text.starts_with("<file name=\"")
        && let Some((_, rest)) = text.split_once("</file>")
    {
        text = rest.trim_start();
    }
    if let Some((name, rest)) = text.strip_prefix("<skill name=\"").and_then(|rest| rest.split_once('"'))
        && let Some((_, arguments)) = rest.rsplit_once("</skill>")
    {
        return format!("/skill:{name} {}", arguments.trim()).trim_end().to_owned();
    }
    text.to_owned()
}

fn succeeded<'a>(call: &ToolCall, output: Text<'a>) -> ToolResult<'a> {
    ToolResult::new(if call.is_shell() { Outcome::Exited(0) } else { Outcome::Succeeded }, output)
}

/// Only the last line tells how a command ended.
fn failed<'a>(call: &ToolCall, text: &'a str) -> ToolResult<'a> {
    let (output, last_line) = text.rsplit_once('\n').unwrap_or(("", text));
    let code = last_line.strip_prefix("Command exited with code ").and_then(|code| code.parse().ok());
    let (outcome, output) = match code {
        Some(code) if call.is_shell() => (Outcome::Exited(code), output),
        _ if matches!(last_line, "Command aborted" | "Operation aborted") => (Outcome::Stopped, output),
        _ if last_line.starts_with("Command timed out") => (Outcome::TimedOut, text),
        _ if text.starts_with("Skipped due to queued user message") => (Outcome::Refused, ""),
        _ => (Outcome::Failed, text),
    };
    ToolResult::new(outcome, Text::plain(output))
}

fn count(model: &str, usage: &Usage, place: &Place, out: &mut Out) {
    let tokens = Tokens {
        input: usage.input.number(),
        cache_read: usage.cache_read.number(),
        cache_write: usage.cache_write.number(),
        output: usage.output.number(),
    };
    // A response that was cut short has zeros.
    if tokens.total() > 0 {
        let billing = Billing { hour_cache_write: usage.cache_write_1h.number().unwrap_or(0), ..Billing::default() };
        out.emit(place, Kind::Usage { model, tokens, billing });
    }
    if let Some(cost) = usage.cost.total.number::<f64>().filter(|cost| *cost > 0.0 && cost.is_finite()) {
        out.emit(place, Kind::Cost { usd: cost, since: place.at });
    }
}
