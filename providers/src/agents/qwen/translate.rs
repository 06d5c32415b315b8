//! Turns the lines of one file into events.

use super::record::{Function, Record, Telemetry, Usage, Wrapped};
use crate::agents::gemini::shell;
use crate::kit::json::{self, Raw};
use crate::kit::jsonl::Marks;
use crate::kit::log::{Damaged, Format};
use crate::kit::out::{Out, Place};
use crate::kit::pending::Pending;
use crate::kit::tools::{Role, ToolCall, ToolResult, Vocabulary};
use crate::{Billing, Diff, Kind, Outcome, Text, Tokens};

static MARKS: Marks = Marks {
    state: &[],
    request: &["\"user\"", "\"slash_command\""],
    call: &["\"functionCall\""],
    result: &["\"functionResponse\""],
    request_in_result: &[],
};
static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        (shell::TOOL, Role::Shell),
        ("read_file", Role::Read),
        ("write_file", Role::Write),
        ("edit", Role::Edit),
        ("replace", Role::Edit),
        ("todo_write", Role::Todos),
        ("ask_user_question", Role::Question),
        ("exit_plan_mode", Role::Question),
    ],
    path: &["file_path", "absolute_path"],
    folder: &["directory"],
    content: &["content"],
    old: &["old_string"],
    new: &["new_string"],
};
/// Openings of errors that are no failure.
const NON_FAILURES: &[(&str, Outcome)] = &[
    ("[Operation Cancelled] Reason: User did not allow", Outcome::Refused),
    ("[Operation Cancelled]", Outcome::Stopped),
    ("Blocked: ", Outcome::Refused),
    ("Qwen Code requires permission", Outcome::Refused),
];

#[derive(Default)]
pub struct Translator {
    pending: Pending<ToolCall>,
    /// A custom command as it was typed. The request that follows holds its expansion.
    typed_command: Option<String>,
    /// It is a failure only if no retry mends it.
    api_error: Option<(Place<'static>, String)>,
    /// Some providers report no usage at all. With the others, a reply without any was interrupted.
    has_usage: bool,
}

impl Format for Translator {
    type Record<'a> = Record<'a>;

    const MARKS: Option<&'static Marks> = Some(&MARKS);
    const USAGE_MARKS: &'static [&'static str] = &["\"usageMetadata\"", "\"compress-"];

    fn parse(line: &str) -> Option<Record<'_>> {
        json::object(line)
    }

    fn is_waiting(&self) -> bool {
        !self.pending.is_empty() || self.api_error.is_some() || self.typed_command.is_some()
    }

    fn take(&mut self, record: &Record, out: &mut Out) -> Result<(), Damaged> {
        // Each line that a fork copied says so.
        if record.forked_from.session_id.is_present() {
            return Ok(());
        }
        let place = &out.place(record.uuid.str(), record.timestamp.time());
        out.move_to(&record.cwd.str());
        out.check_out(&record.git_branch.str());
        let payload = &record.system_payload;
        match (&*record.kind.str(), &*record.subtype.str()) {
            ("user", "" | "mid_turn_user_message") => self.user(record, place, out)?,
            ("assistant", _) => self.assistant(record, place, out),
            ("tool_result", _) => {
                for part in &record.message.parts.list {
                    self.result(&part.function_response, record, place, out);
                }
            }
            ("system", "slash_command") if payload.sent_to_model.is_true() => {
                self.typed_command = payload.raw_command.non_empty();
            }
            ("system", "ui_telemetry") => self.telemetry(&payload.ui_event, place, out),
            ("system", "chat_compression") => out.emit(place, Kind::Compaction),
            (kind, _) => out.pass_over(kind, &["system", "user"]),
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out) {
        self.release_error(out);
        self.pending.give_up(Outcome::Unanswered, out);
    }
}

impl Translator {
    /// Parts after the first hold attached files and what hooks added.
    fn user(&mut self, record: &Record, place: &Place, out: &mut Out) -> Result<(), Damaged> {
        self.release_error(out);
        let first = record.message.parts.list.iter().map(|part| part.text).find(|text| text.is_present());
        let stored = record.system_payload.display_text.string().or(first.map_or(Some("".into()), Raw::string));
        let text = self.typed_command.take().map(Into::into).or(stored).ok_or(Damaged)?;
        if !text.trim().is_empty() {
            out.ask(place, text.trim());
        }
        Ok(())
    }

    fn assistant(&mut self, record: &Record, place: &Place, out: &mut Out) {
        self.api_error = None;
        self.typed_command = None;
        let tokens = tokens(&record.usage_metadata);
        if let Some(tokens) = tokens {
            self.has_usage = true;
            out.emit(place, Kind::Usage { model: &record.model.str(), tokens, billing: Billing::default() });
        }
        let parts = &record.message.parts.list;
        let has_calls = parts.iter().any(|part| part.function_call.name.is_present());
        for part in parts {
            if part.function_call.name.is_present() {
                self.start_call(&part.function_call, place, out);
            } else if part.text.has_text() && part.thought.is_true() {
                out.emit(place, Kind::Reasoning(Text::stored(part.text)));
            } else if part.text.has_text() {
                out.emit(place, Kind::Message { text: Text::stored(part.text), interim: has_calls });
            }
        }
        if self.has_usage && tokens.is_none() && !has_calls && !out.is_subagent {
            out.emit(place, Kind::Interrupt);
        }
    }

    fn start_call(&mut self, function: &Function, place: &Place, out: &mut Out) {
        let call = if function.name.str() == "tool_call" {
            let wrapped: Wrapped = function.args.object();
            VOCABULARY.call(&wrapped.name.str(), &wrapped.arguments.key(), place, out)
        } else {
            VOCABULARY.call(&function.name.str(), function.args.json(), place, out)
        };
        self.pending.start(&function.id.str(), call, out);
    }

    /// Goes by the response alone, as a subagent's file has no status.
    fn result(&mut self, function: &Function, record: &Record, place: &Place, out: &mut Out) {
        let Some(call) = self.pending.take(&function.id.str()) else { return };
        let response = &function.response;
        let error = response.error.string();
        if let Some(error) = &error
            && let Some((_, outcome)) = NON_FAILURES.iter().find(|(opening, _)| error.starts_with(opening))
        {
            return call.emit(ToolResult::silent(*outcome), out);
        }
        if call.is_shell() {
            let unparsed = if error.is_some() { Outcome::Failed } else { Outcome::Unknown };
            let shown = error.unwrap_or_else(|| response.output.str());
            out.hook_context(place, &shown);
            let (outcome, output) = match shell::parse(&shown) {
                // The code is only that of starting it.
                Some((Outcome::Exited(0), output)) if call.argument("is_background").is_true() => {
                    (Outcome::Stopped, output)
                }
                Some(parsed) => parsed,
                None => (unparsed, &*shown),
            };
            return call.emit(ToolResult::new(outcome, Text::plain(output)), out);
        }
        if let Some(error) = error {
            return call.emit(ToolResult::new(Outcome::Failed, Text::plain(error)), out);
        }
        let mut result = ToolResult::new(Outcome::Succeeded, Text::output(response.output));
        if response.output.json().starts_with("\"Successfully overwrote") {
            let diff = record.tool_call_result.result_display.file_diff;
            result.overwritten =
                Some(if diff.is_present() { Diff::unified(Text::stored(diff)) } else { Diff::default() });
        }
        call.emit(result, out);
        if call.name == "exit_plan_mode"
            && response.output.json().starts_with("\"User approved")
            && let Some(plan) = call.argument("plan").non_empty()
        {
            out.emit(place, Kind::Plan(&plan));
        }
    }

    /// Telemetry repeats what other lines hold, but for API errors and the tokens of a compression.
    fn telemetry(&mut self, event: &Telemetry, place: &Place, out: &mut Out) {
        match &*event.name.str() {
            "qwen-code.api_error" if !event.subagent_id.is_present() => {
                self.api_error = Some((place.kept(), event.error_message.str().into()));
            }
            "qwen-code.api_response" if event.prompt_id.str().starts_with("compress-") => {
                let usage = Usage {
                    prompt_token_count: event.input_token_count,
                    cached_content_token_count: event.cached_content_token_count,
                    candidates_token_count: event.output_token_count,
                    ..Usage::default()
                };
                if let Some(tokens) = tokens(&usage) {
                    out.emit(place, Kind::Usage { model: &event.model.str(), tokens, billing: Billing::default() });
                }
            }
            _ => {}
        }
    }

    fn release_error(&mut self, out: &mut Out) {
        if let Some((place, message)) = self.api_error.take() {
            out.emit(&place, Kind::ApiError(&message));
        }
    }
}

/// The prompt includes what was cached. Whether the candidates include thoughts depends on the API; the total tells.
fn tokens(usage: &Usage) -> Option<Tokens> {
    let count = |count: Raw| count.number::<u64>().unwrap_or(0);
    let prompt: u64 = usage.prompt_token_count.number()?;
    let cached = count(usage.cached_content_token_count);
    let candidates = count(usage.candidates_token_count);
    let with_thoughts = candidates.saturating_add(count(usage.thoughts_token_count));
    let are_thoughts_apart = count(usage.total_token_count) == prompt.saturating_add(with_thoughts);
    Some(Tokens {
        input: Some(prompt.saturating_sub(cached)),
        cache_read: Some(cached),
        cache_write: Some(0),
        output: Some(if are_thoughts_apart { with_thoughts } else { candidates }),
    })
}
