//! Joins calls to their results.
//!
//! One call can be told of three times: by the model's call, by an event when it ends, and by the output that the model
//! was shown. Any of the three may be missing or late, and a script hides many calls behind one.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde_json::Value;

use super::output::Reported;
use super::record::Item;
use super::script;
use super::tools::{Finished, Purpose, ToolCall};
use crate::Outcome;
use crate::kit::json::Raw;
use crate::kit::out::{Out, Place};
use crate::kit::pending::MAX_PENDING_CALLS;

/// How many commands without an exit code wait for a late event or poll before the oldest is emitted as it is.
const MAX_UNFINISHED: usize = 32;
/// The most output that is kept of a running process: its end tells how it went.
const MAX_RUNNING_OUTPUT: usize = 256 << 10;

#[derive(Default)]
pub struct Calls {
    /// Direct calls, by id.
    direct: VecDeque<(String, ToolCall)>,
    scripts: VecDeque<Script>,
    unfinished: VecDeque<Unfinished>,
    /// The last calls that their output settled, in case an event follows.
    settled: VecDeque<String>,
}

struct Script {
    /// The call whose output is awaited: the script's own, or that of a `wait` for it.
    call_id: String,
    cell: Option<String>,
    whole: ToolCall,
    /// The calls in its text that no event has told of, each with whether it is sure to run.
    calls: Vec<(ToolCall, bool)>,
    has_events: bool,
    printed: Vec<String>,
}

/// A command whose exit code may still come.
struct Unfinished {
    call_id: String,
    call: ToolCall,
    process: Option<u64>,
    outcome: Outcome,
    output: String,
}

impl Calls {
    pub fn is_waiting(&self) -> bool {
        !(self.direct.is_empty() && self.scripts.is_empty() && self.unfinished.is_empty())
    }

    pub fn start(&mut self, call_id: String, call: ToolCall, out: &mut Out) {
        if self.direct.len() + self.scripts.len() >= MAX_PENDING_CALLS {
            self.finish(out);
        }
        let cell = call.cell();
        if let Some(script) = self.scripts.iter_mut().find(|script| cell.is_some() && script.cell == cell) {
            script.call_id = call_id;
        } else if call.tool == "exec" {
            let inner = |found: script::Invocation| {
                let arguments = match found.argument {
                    Value::String(text) => text,
                    other => other.to_string(),
                };
                (ToolCall::new(&call.place, found.tool, arguments, &call.folder), found.is_certain)
            };
            let calls = script::invocations(&call.arguments).into_iter().map(inner).collect();
            self.scripts.push_back(Script {
                call_id,
                cell: None,
                whole: call,
                calls,
                has_events: false,
                printed: Vec::new(),
            });
        } else {
            self.direct.push_back((call_id, call));
        }
    }

    pub fn event(&mut self, finished: &Finished, item: &Item, place: &Place, out: &mut Out) {
        let id = item.call_id.string().unwrap_or_else(|| item.id.str());
        if item.source.str() == "user_shell" || self.settled.iter().any(|settled| *settled == id) {
            return;
        }
        match self.claim(&id, finished) {
            // The output of a poll holds nothing that the event of its command will not.
            Some(ToolCall { purpose: Purpose::Poll(_), .. }) => {}
            Some(call) => finished.emit(item, &call.place, Some(&call.tool), &call.folder, out),
            None => finished.emit(item, place, None, &out.folder.clone(), out),
        }
    }

    /// Takes the call that an event tells of. Inside a script, an event's id is linked to nothing.
    fn claim(&mut self, id: &str, finished: &Finished) -> Option<ToolCall> {
        if let Some(found) = self.direct.iter().position(|(call_id, _)| call_id == id) {
            return self.direct.remove(found).map(|(_, call)| call);
        }
        if let Some(found) = self.unfinished.iter().position(|command| command.call_id == id) {
            return self.unfinished.remove(found).map(|command| command.call);
        }
        for script in self.scripts.iter_mut().rev() {
            if let Some(found) = script.calls.iter().position(|(call, _)| finished.is(call)) {
                script.has_events = true;
                return Some(script.calls.remove(found).0);
            }
        }
        if let Some(found) = self.unfinished.iter().rposition(|command| finished.is(&command.call)) {
            return self.unfinished.remove(found).map(|command| command.call);
        }
        self.scripts.iter_mut().for_each(|script| script.has_events = true);
        None
    }

    pub fn output(&mut self, call_id: &str, output: Raw, out: &mut Out) {
        if let Some((_, call)) =
            self.direct.iter().position(|(id, _)| id == call_id).and_then(|found| self.direct.remove(found))
        {
            let text = output.text();
            let reported = if call.purpose == Purpose::Other { Reported::bare(&text) } else { Reported::parse(&text) };
            self.report(call_id, call, reported, out);
        } else if let Some(found) = self.scripts.iter().position(|script| script.call_id == call_id)
            && let Some(script) = self.scripts.remove(found)
        {
            self.script_output(script, output, out);
        }
    }

    fn report(&mut self, call_id: &str, call: ToolCall, reported: Reported, out: &mut Out) {
        let Reported { outcome, process, text } = reported;
        match call.purpose {
            Purpose::Poll(polled) => {
                call.emit(Outcome::Succeeded, "", out);
                let Some(found) =
                    self.unfinished.iter().rposition(|command| polled.is_some() && command.process == polled)
                else {
                    return;
                };
                let output = &mut self.unfinished[found].output;
                output.push_str(&text);
                output.drain(..output.floor_char_boundary(output.len().saturating_sub(MAX_RUNNING_OUTPUT)));
                if let Outcome::Exited(_) | Outcome::TimedOut = outcome
                    && let Some(command) = self.unfinished.remove(found)
                {
                    self.settle(&command.call_id, &command.call, outcome, &command.output, out);
                }
            }
            Purpose::Command(_) if matches!(outcome, Outcome::Unknown | Outcome::Stopped) => {
                let outcome = if process.is_some() { Outcome::Stopped } else { outcome };
                self.unfinished.push_back(Unfinished {
                    call_id: call_id.to_owned(),
                    call,
                    process,
                    outcome,
                    output: text.into_owned(),
                });
                if self.unfinished.len() > MAX_UNFINISHED {
                    // One that is known to run is the likelier to end later.
                    let oldest = self.unfinished.iter().position(|command| command.process.is_none()).unwrap_or(0);
                    if let Some(command) = self.unfinished.remove(oldest) {
                        command.call.emit(command.outcome, &command.output, out);
                    }
                }
            }
            _ => self.settle(call_id, &call, outcome, &text, out),
        }
    }

    fn settle(&mut self, call_id: &str, call: &ToolCall, outcome: Outcome, output: &str, out: &mut Out) {
        call.emit(outcome, output, out);
        if !call_id.is_empty() {
            self.settled.truncate(MAX_UNFINISHED);
            self.settled.push_front(call_id.to_owned());
        }
    }

    fn script_output(&mut self, mut script: Script, output: Raw, out: &mut Out) {
        // The usual case: events told of every call, so this second copy of their output need not be decoded.
        let opening = &output.json().as_bytes()[..output.json().len().min(80)];
        if script.has_events
            && script.calls.is_empty()
            && memchr::memmem::find(opening, b"\"Script completed").is_some()
        {
            return;
        }
        let mut parts: VecDeque<String> = output.texts().into_iter().map(Cow::into_owned).collect();
        let first = parts.pop_front().unwrap_or_default();
        let (header, first_printed) = first.split_once("Output:\n").unwrap_or((&first, ""));
        script.printed.extend([first_printed.to_owned()].into_iter().filter(|text| !text.is_empty()).chain(parts));
        if let Some(cell) = header.strip_prefix("Script running with cell ID ") {
            script.cell = cell.split_whitespace().next().map(str::to_owned);
            return self.scripts.push_back(script);
        }
        if header.starts_with("Script completed") {
            return self.script_completed(script, out);
        }
        let last = script.printed.pop().unwrap_or_else(|| header.to_owned());
        let error = last.rsplit_once("Script error:\n").map_or(&*last, |(_, error)| error);
        self.script_failed(script, error, out);
    }

    /// Gives each call the text that was printed for it, where that can be told.
    fn script_completed(&mut self, script: Script, out: &mut Out) {
        let Script { whole, mut calls, has_events, printed, .. } = script;
        let is_readable = calls.iter().all(|(call, is_certain)| *is_certain && call.purpose != Purpose::Command(None));
        calls.retain(|(call, is_certain)| *is_certain && call.purpose != Purpose::Command(None));
        if !has_events && (calls.is_empty() || !is_readable) {
            whole.emit(Outcome::Succeeded, &printed.join("\n"), out);
        }
        let prints = |call: &ToolCall| matches!(call.purpose, Purpose::Command(_) | Purpose::Poll(_));
        let printing = calls.iter().filter(|(call, _)| prints(call)).count();
        let mut texts: VecDeque<String> = printed.into_iter().filter(|text| text != "{}").collect();
        if texts.iter().filter(|text| Reported::structured(text).is_some()).count() == printing && printing > 0 {
            texts.retain(|text| Reported::structured(text).is_some());
        } else if printing <= 1 {
            texts = [Vec::from(texts).join("\n")].into();
        }
        if !is_readable
            || texts.len() != printing.max(1)
            || (has_events && printing > 0 && Reported::structured(&texts[0]).is_none())
        {
            texts.clear();
        }
        for (call, _) in calls {
            let text =
                if prints(&call) || printing == 0 { texts.pop_front().unwrap_or_default() } else { String::new() };
            let unknown = || Reported { outcome: Outcome::Unknown, process: None, text: Cow::Borrowed(text.as_str()) };
            self.report("", call, Reported::structured(&text).unwrap_or_else(unknown), out);
        }
    }

    fn script_failed(&mut self, mut script: Script, error: &str, out: &mut Out) {
        let reported = Reported::bare(error);
        let is_culprit = |(call, _): &(ToolCall, bool)| match (&call.purpose, reported.outcome) {
            (Purpose::Patch(_), Outcome::Failed | Outcome::Refused) => error.contains("patch"),
            (Purpose::Command(Some(_)), Outcome::Failed | Outcome::Refused) => error.starts_with("exec_command"),
            (Purpose::Command(Some(_)), Outcome::Stopped) => true,
            _ => false,
        };
        let Some(culprit) = script.calls.iter().position(is_culprit) else {
            if !matches!(reported.outcome, Outcome::Refused | Outcome::Stopped) {
                script.whole.emit(Outcome::Failed, error, out);
            }
            // Of the commands that no event told of, only those whose results were printed are known to have run.
            let results =
                script.printed.iter().filter_map(|text| Reported::structured(text)).filter(|_| !script.has_events);
            let commands = script.calls.into_iter().take_while(|(_, is_certain)| *is_certain).map(|(call, _)| call);
            for (call, result) in commands.filter(|call| matches!(call.purpose, Purpose::Command(Some(_)))).zip(results)
            {
                self.report("", call, result, out);
            }
            return;
        };
        script.calls.truncate(culprit + 1);
        if let Some((call, _)) = script.calls.pop() {
            script.has_events |= script.calls.is_empty();
            self.script_completed(script, out);
            self.report("", call, reported, out);
        }
    }

    /// Emits what is still open.
    pub fn finish(&mut self, out: &mut Out) {
        for command in self.unfinished.drain(..) {
            command.call.emit(command.outcome, &command.output, out);
        }
        for (_, call) in self.direct.drain(..) {
            call.emit(Outcome::Unanswered, "", out);
        }
        for script in self.scripts.drain(..) {
            let next = script.calls.iter().find(|(_, is_certain)| *is_certain).map(|(call, _)| call);
            let outcome = if script.cell.is_some() { Outcome::Stopped } else { Outcome::Unanswered };
            if let Some(call) = next {
                call.emit(outcome, "", out);
            } else if !script.has_events {
                script.whole.emit(outcome, "", out);
            }
        }
    }
}
