//! Joins calls to their results, and a command that goes on in the background to its end.

use super::record::{Data, ShellEnd};
use crate::kit::out::{Out, Place};
use crate::kit::pending::Pending;
use crate::kit::tools::{Role, ToolCall, ToolResult, Vocabulary};
use crate::text::number_after;
use crate::{Kind, Outcome, Text};

static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        ("bash", Role::Shell),
        ("powershell", Role::Shell),
        ("view", Role::Read),
        ("create", Role::Write),
        ("edit", Role::Edit),
        ("apply_patch", Role::Patch),
        ("ask_user", Role::Question),
        ("exit_plan_mode", Role::Question),
    ],
    path: &["path"],
    folder: &[],
    content: &["file_text"],
    old: &["old_str"],
    new: &["new_str"],
};
/// Openings of the marks by which a result says that its command goes on. The shell's id follows.
const STILL_RUNNING: &[&str] = &["<command started in ", "<command with shellId: "];
/// Tools that tell of a command that goes on.
const POLLS: &[&str] =
    &["read_bash", "write_bash", "stop_bash", "read_powershell", "write_powershell", "stop_powershell"];
const ANSWER_LABELS: &[&str] = &["User responded:", "User selected:"];
/// The most output that is kept of a running command: its end tells how it went.
const MAX_RUNNING_OUTPUT: usize = 256 << 10;

#[derive(Default)]
pub struct Calls {
    pending: Pending<ToolCall>,
    /// By their shell's id.
    running: Pending<Running>,
}

struct Running {
    call: ToolCall,
    output: String,
    outcome: Outcome,
}

impl Running {
    fn emit(self, out: &mut Out) {
        self.call.emit(ToolResult::new(self.outcome, Text::plain(self.output)), out);
    }
}

impl Calls {
    pub fn is_waiting(&self) -> bool {
        !(self.pending.is_empty() && self.running.is_empty())
    }

    pub fn start(&mut self, data: &Data, place: &Place, out: &mut Out) {
        let name = match (data.mcp_server_name.string(), data.mcp_tool_name.string()) {
            (Some(server), Some(tool)) => format!("mcp__{server}__{tool}").into(),
            _ => data.tool_name.str(),
        };
        let call = VOCABULARY.call(&name, data.arguments.json(), place, out);
        self.pending.start(&data.tool_call_id.str(), call, out);
    }

    /// A call's start is written before permission is asked.
    pub fn refuse(&mut self, data: &Data, out: &mut Out) {
        if let Some(call) = self.pending.take(&data.tool_call_id.str()) {
            call.emit(ToolResult::silent(Outcome::Refused), out);
        }
    }

    pub fn complete(&mut self, data: &Data, place: &Place, out: &mut Out) {
        let Some(call) = self.pending.take(&data.tool_call_id.str()) else { return };
        if data.error.code.str() == "denied" || data.error.code.str() == "rejected" {
            call.emit(ToolResult::silent(Outcome::Refused), out);
        } else if !data.success.is_true() {
            let outcome = data.shell_execution.exit_code.number().map_or(Outcome::Failed, Outcome::Exited);
            call.emit(ToolResult::new(outcome, Text::stored(data.error.message)), out);
        } else if call.is_shell() {
            self.command_returned(call, data, out);
        } else if POLLS.contains(&&*call.name) {
            self.polled(&call, &data.result.content.str(), out);
        } else {
            call.emit(ToolResult::new(Outcome::Succeeded, Text::stored(data.result.content)), out);
            if call.role == Some(Role::Question) {
                answered(&call, &data.result.content.str(), place, out);
            }
        }
    }

    /// A command that failed is a success too.
    fn command_returned(&mut self, call: ToolCall, data: &Data, out: &mut Out) {
        let text = data.result.content.str();
        let recorded = data.shell_execution.exit_code.number();
        if recorded.is_none()
            && let Some((output, shell)) = running_in(&text)
        {
            let running = Running { call, output: output.to_owned(), outcome: Outcome::Stopped };
            return self.keep(shell, running, out);
        }
        let (output, outcome) = match exit_in(&text) {
            Some((output, code)) => (output, Outcome::Exited(recorded.unwrap_or(code))),
            None => (&*text, recorded.map_or(Outcome::Unknown, Outcome::Exited)),
        };
        call.emit(ToolResult::new(outcome, Text::plain(output)), out);
    }

    fn keep(&mut self, shell: &str, running: Running, out: &mut Out) {
        if let Some(oldest) = self.running.add(shell, running) {
            oldest.emit(out);
        }
    }

    fn polled(&mut self, poll: &ToolCall, text: &str, out: &mut Out) {
        let shell = poll.argument("shellId").key();
        let Some(mut running) = self.running.take(&shell) else {
            return poll.emit(ToolResult::new(Outcome::Succeeded, Text::plain(text)), out);
        };
        poll.emit(ToolResult::silent(Outcome::Succeeded), out);
        if let Some((output, code)) = exit_in(text) {
            running.output.push_str(output);
            running.outcome = Outcome::Exited(code);
            running.emit(out);
        } else if poll.name.starts_with("stop_") {
            running.emit(out);
        } else {
            running.output.push_str(running_in(text).map_or(text, |(output, _)| output));
            let excess = running.output.len().saturating_sub(MAX_RUNNING_OUTPUT);
            running.output.drain(..running.output.floor_char_boundary(excess));
            self.keep(&shell, running, out);
        }
    }

    /// A notification has the code but not the output, which a poll may still bring.
    pub fn notified(&mut self, end: &ShellEnd, out: &mut Out) {
        let shell = end.shell_id.key();
        if let Some(code) = end.exit_code.number()
            && let Some(running) = self.running.take(&shell)
        {
            self.keep(&shell, Running { outcome: Outcome::Exited(code), ..running }, out);
        }
    }

    /// An interrupted call gets no completion.
    pub fn stop_pending(&mut self, out: &mut Out) {
        self.pending.give_up(Outcome::Stopped, out);
    }

    /// At the end of a run; in the next, shell ids start again.
    pub fn give_up(&mut self, outcome: Outcome, out: &mut Out) {
        self.pending.give_up(outcome, out);
        while let Some(running) = self.running.take_oldest() {
            running.emit(out);
        }
    }
}

fn answered(call: &ToolCall, text: &str, place: &Place, out: &mut Out) {
    if let Some(answer) = ANSWER_LABELS.iter().find_map(|label| text.strip_prefix(label)) {
        out.emit(place, Kind::Answer { question: &call.argument("question").str(), answer: answer.trim() });
    } else if text.starts_with("Plan approved")
        && let Some(plan) = call.argument("summary").non_empty()
    {
        out.emit(place, Kind::Plan(&plan));
    }
}

/// The output before a result's last exit mark, and the code in that. A hook's words can follow the mark.
pub fn exit_in(text: &str) -> Option<(&str, i32)> {
    const LABEL: &str = " with exit code ";
    text.rmatch_indices(LABEL).find_map(|(at, _)| {
        let start = text[..at].rfind(['<', '\n'])?;
        let is_mark = text[start..].starts_with("<exited") || text[start..].starts_with("<shellId: ");
        if is_mark { Some((&text[..start], number_after(&text[at..], LABEL)?)) } else { None }
    })
}

/// The output so far and the shell's id, if the command goes on.
fn running_in(text: &str) -> Option<(&str, &str)> {
    let start = STILL_RUNNING.iter().filter_map(|mark| text.rfind(mark)).max()?;
    if exit_in(&text[start..]).is_some() {
        return None;
    }
    let (_, rest) = text[start..].split_once("shellId: ")?;
    Some((&text[..start], rest.split([' ', '>']).next()?))
}
