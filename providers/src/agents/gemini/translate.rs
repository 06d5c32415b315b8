//! Turns messages into events.
//!
//! A message is written again whenever it changes, and its last line wins. `$patch` and `$rewindTo` change only what the
//! model remembers, so they are not applied. As any line may repeat an earlier one, none can be passed over unparsed.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::record::{Counts, Part, Record, StoredCall, Thought};
use super::shell;
use crate::kit::json::{self, Raw};
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::kit::pending::Pending;
use crate::kit::tools::{Role, ToolCall, ToolResult, Vocabulary};
use crate::text::{element, without_element};
use crate::{Billing, Diff, Kind, Outcome, Text, Tokens};

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        (shell::TOOL, Role::Shell),
        ("read_file", Role::Read),
        ("write_file", Role::Write),
        ("replace", Role::Edit),
        ("write_todos", Role::Todos),
        ("ask_user", Role::Question),
        ("exit_plan_mode", Role::Question),
    ],
    path: &["file_path", "absolute_path"],
    folder: &["dir_path", "directory"],
    content: &["content"],
    old: &["old_string"],
    new: &["new_string"],
};
/// Openings of text in the user's role that Gemini CLI wrote.
const INJECTED: &[&str] = &["<session_context>", "I ran the following shell command:", "System: Please continue."];
/// Openings of text in the model's role that Gemini CLI wrote.
const STAND_INS: &[&str] = &["Got it. Thanks for the", "[The previous response was interrupted"];
const ATTACHMENTS_OPENING: &str = "--- Content from referenced files ---";

#[derive(Default)]
pub struct Translator {
    /// The latest line of the newest response, which is likely to be written again.
    held: Option<(Place<'static>, String)>,
    seen_messages: FxHashSet<String>,
    /// Calls that had no result when their message was emitted.
    scheduled: Pending<ToolCall>,
}

impl Format for Translator {
    type Record<'a> = Record<'a>;

    fn parse(line: &str) -> Option<Record<'_>> {
        Some(Record { line, ..json::object(line)? })
    }

    /// The document stands for its own header.
    fn lines_of_document(document: &str) -> Option<Vec<&str>> {
        let messages = Self::parse(document)?.messages.items();
        Some([document].into_iter().chain(messages.into_iter().map(Raw::json)).collect())
    }

    fn take(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        if record.set.is_present() {
            let messages = record.set.object::<Record>().messages.items();
            messages
                .iter()
                .filter_map(|message| Self::parse(message.json()))
                .try_for_each(|message| self.message(&message, out))
        } else if record.patch.is_present() || record.rewind_to.is_present() || record.session_id.is_present() {
            Ok(())
        } else {
            self.message(record, out)
        }
    }

    fn finish(&mut self, out: &mut Out) {
        self.release(out);
        self.scheduled.give_up(Outcome::Unanswered, out);
    }
}

impl Translator {
    fn message(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        let id = record.id.str();
        if let Some((place, line)) = &mut self.held
            && place.record == id
        {
            record.line.clone_into(line);
            return Ok(());
        }
        if !id.is_empty() && !self.seen_messages.insert(id.to_string()) {
            for stored in record.tool_calls.list::<StoredCall>().iter().filter(|stored| has_ended(stored)) {
                if let Some(call) = self.scheduled.take(&stored.id.str()) {
                    settle(&call, stored, out);
                }
            }
            return Ok(());
        }
        self.release(out);
        let place = out.place(id, record.timestamp.time());
        match &*record.kind.str() {
            "gemini" => self.held = Some((place.kept(), record.line.to_owned())),
            "user" => user(record, &place, out)?,
            "info" if record.content.text().starts_with("Request cancelled") => out.emit(&place, Kind::Interrupt),
            "error" if record.content.json().contains("API Error") => {
                out.emit(&place, Kind::ApiError(&record.content.text()));
            }
            kind => out.pass_over(kind, &["info", "error", "warning"]),
        }
        Ok(())
    }

    fn release(&mut self, out: &mut Out) {
        let Some((place, line)) = self.held.take() else { return };
        let Some(record) = Self::parse(&line) else { return };
        let tokens = tokens(&record.tokens);
        if let Some(tokens) = tokens {
            out.emit(&place, Kind::Usage { model: &record.model.str(), tokens, billing: Billing::default() });
        }
        for thought in record.thoughts.list::<Thought>() {
            let text = if thought.description.has_text() { thought.description } else { thought.subject };
            out.emit(&place, Kind::Reasoning(Text::stored(text)));
        }
        let calls: Vec<StoredCall> = record.tool_calls.list();
        let text = texts(record.content).concat();
        let is_stand_in = tokens.is_none() && STAND_INS.iter().any(|opening| text.starts_with(opening));
        if !text.is_empty() && !is_stand_in {
            out.emit(&place, Kind::Message { text: Text::plain(text), interim: !calls.is_empty() });
        }
        for stored in &calls {
            let call = VOCABULARY.call(&stored.name.str(), stored.args.json(), &place, out);
            if has_ended(stored) {
                settle(&call, stored, out);
            } else {
                self.scheduled.start(&stored.id.str(), call, out);
            }
            // This is how a subagent ends.
            if stored.name.str() == "complete_task" {
                out.emit(&place, Kind::TurnEnd);
            }
        }
    }
}

/// A string, or the parts of a list that are text and no thought.
fn texts(content: Raw<'_>) -> Vec<Cow<'_, str>> {
    if let Some(text) = content.string() {
        return vec![text];
    }
    content.list::<Part>().iter().filter(|part| !part.thought.is_true()).filter_map(|part| part.text.string()).collect()
}

fn user(record: &Record, place: &Place, out: &mut Out) -> Result<(), Damaged> {
    let content = if record.display_content.is_present() { record.display_content } else { record.content };
    let parts: Vec<Part> = content.list();
    let has_wrong_type = parts.iter().any(|part| part.text.is_present() && !part.text.is_string());
    if has_wrong_type || (parts.is_empty() && !content.is_string()) {
        return Err(Damaged);
    }
    let text = texts(content).join("\n");
    out.hook_context(place, element(&text, "hook_context").unwrap_or(""));
    let text = without_element(text.into(), "hook_context");
    let typed = text.split(ATTACHMENTS_OPENING).next().unwrap_or("").trim();
    if typed.starts_with("<state_snapshot>") {
        out.emit(place, Kind::Compaction);
    } else if !typed.is_empty() && !INJECTED.iter().any(|opening| typed.starts_with(opening)) {
        out.ask(place, typed);
    }
    Ok(())
}

/// `input` includes what was cached, and `output` leaves out thoughts. Nothing is written to a cache at a price.
fn tokens(counts: &Counts) -> Option<Tokens> {
    let count = |count: Raw| count.number::<u64>().unwrap_or(0);
    let uncached = counts.input.number::<u64>()?.saturating_sub(count(counts.cached));
    Some(Tokens {
        input: Some(uncached.saturating_add(count(counts.tool))),
        cache_read: Some(count(counts.cached)),
        cache_write: Some(0),
        output: Some(count(counts.output).saturating_add(count(counts.thoughts))),
    })
}

fn has_ended(stored: &StoredCall) -> bool {
    matches!(&*stored.status.str(), "success" | "error" | "cancelled")
}

fn settle(call: &ToolCall, stored: &StoredCall, out: &mut Out) {
    let parts: Vec<Part> = stored.result.list();
    let response = parts.first().map(|part| &part.function_response.response);
    let output = response.map(|response| response.output).unwrap_or_default();
    let error = response.map(|response| response.error.str()).unwrap_or_default();
    let shown: Cow<str>;
    let result = match &*stored.status.str() {
        "cancelled" if error.contains("denied") || error.contains("did not allow") => {
            ToolResult::silent(Outcome::Refused)
        }
        "cancelled" => ToolResult::silent(Outcome::Stopped),
        "error" if error.contains("denied by policy") => ToolResult::silent(Outcome::Refused),
        "error" => ToolResult::new(Outcome::Failed, Text::plain(without_element(error, "hook_context"))),
        // A command that failed is a success too.
        _ if call.is_shell() => {
            shown = output.str();
            out.hook_context(&call.place, element(&shown, "hook_context").unwrap_or(""));
            let (outcome, output) = shell::parse(&shown).unwrap_or((Outcome::Unknown, &shown));
            ToolResult::new(outcome, Text::plain(output))
        }
        _ => {
            let display = &stored.result_display;
            let was_there =
                display.is_new_file.json() == "false" || output.json().starts_with("\"Successfully overwrote");
            let overwritten = if was_there { Some(Diff::unified(Text::stored(display.file_diff))) } else { None };
            ToolResult { outcome: Outcome::Succeeded, output: Text::stored(output), overwritten }
        }
    };
    call.emit(result, out);
}
