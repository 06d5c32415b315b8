//! What each of Codex's tools does, and the events that it gives.

use std::borrow::Cow;

use super::output;
use super::record::Item;
use crate::kit::json::{self, Raw, record};
use crate::kit::out::{Out, Place};
use crate::kit::patch;
use crate::{Action, Call, Change, ChangeKind, Diff, Kind, Outcome, Text, paths, todo};

const SHELL_TOOLS: &[&str] = &["exec_command", "shell", "shell_command", "local_shell", "container.exec"];
const SHELL_FLAGS: &[&str] = &["-lc", "-c", "-Command", "/c"];

record!(Arguments { cmd, command, workdir, input, plan, path, questions, session_id, cell_id });
record!(Question { id, question });
record!(Answers { answers });
record!(FileChange { kind = "type", content, unified_diff, move_path });
record!(Invocation { server, tool, arguments });
record!(McpResult { content, message, is_error = "isError", ok = "Ok": McpReply<'a>, err = "Err" });
record!(McpReply { content, is_error = "isError" });

/// A call as the model made it, directly or from a script.
pub struct ToolCall {
    pub place: Place<'static>,
    pub tool: String,
    /// JSON, or a custom tool's free text.
    pub arguments: String,
    pub folder: String,
    pub purpose: Purpose,
}

#[derive(PartialEq)]
pub enum Purpose {
    /// `None` when a script builds the command as it runs.
    Command(Option<String>),
    Patch(String),
    /// Waits for, or types into, a process that an earlier call started.
    Poll(Option<u64>),
    Other,
}

impl ToolCall {
    pub fn new(place: &Place, tool: String, arguments: String, folder: &str) -> Self {
        let given: Arguments = json::object(&arguments).unwrap_or_default();
        let purpose = match tool.as_str() {
            "apply_patch" => Purpose::Patch(given.input.non_empty().unwrap_or_else(|| arguments.clone())),
            "write_stdin" => Purpose::Poll(given.session_id.number()),
            tool if SHELL_TOOLS.contains(&tool) => match command_line(given.cmd).or(command_line(given.command)) {
                Some(line) if is_patch(&line) => Purpose::Patch(line),
                line => Purpose::Command(line),
            },
            _ => Purpose::Other,
        };
        let folder =
            given.workdir.string().map_or_else(|| folder.to_owned(), |workdir| paths::resolve(folder, &workdir));
        Self { place: place.kept(), tool, arguments, folder, purpose }
    }

    pub fn cell(&self) -> Option<String> {
        if self.tool != "wait" {
            return None;
        }
        Some(json::object::<Arguments>(&self.arguments)?.cell_id.key().into_owned())
    }

    /// Emits the call from its arguments and what the model was told of its result.
    pub fn emit(&self, outcome: Outcome, output: &str, out: &mut Out) {
        let given: Arguments = json::object(&self.arguments).unwrap_or_default();
        let mut changes = Vec::new();
        let action = match (&self.purpose, self.tool.as_str()) {
            (Purpose::Command(Some(command)), _) => {
                Action::Shell { command: command.into(), folder: (&self.folder).into() }
            }
            (Purpose::Patch(text), _) => {
                changes = patch::changes(text, &self.folder);
                Action::Edit
            }
            (_, "view_image") => Action::Read { path: paths::resolve(&self.folder, &given.path.str()) },
            (_, "request_user_input") => Action::Question { arguments: &self.arguments },
            _ => Action::Other { arguments: &self.arguments },
        };
        let outcome = match (outcome, &action) {
            (_, Action::Shell { .. }) => outcome,
            (Outcome::Exited(0) | Outcome::Unknown, _) => Outcome::Succeeded,
            (Outcome::Exited(_), _) => Outcome::Failed,
            _ => outcome,
        };
        out.emit(
            &self.place,
            Kind::Call(Call { tool: &self.tool, action, outcome, output: Text::plain(output), changes }),
        );
        if outcome == Outcome::Succeeded && self.tool == "update_plan" && given.plan.is_present() {
            out.emit(&self.place, Kind::Todos(&todo::list(given.plan)));
        }
        for question in given.questions.list::<Question>() {
            let answers = json::object::<Answers>(output).unwrap_or_default().answers.members();
            let chosen = answers
                .get(&*question.id.str())
                .map(|given| given.object::<Answers>().answers.items())
                .unwrap_or_default();
            let answer = chosen.into_iter().map(Raw::str).collect::<Vec<_>>().join(", ");
            if !answer.is_empty() {
                out.emit(&self.place, Kind::Answer { question: &question.question.str(), answer: &answer });
            }
        }
    }
}

/// A command as it was written, from a string or from an argument list with a shell around it.
fn command_line(command: Raw) -> Option<String> {
    let words: Vec<Cow<str>> = command.items().into_iter().map(Raw::str).collect();
    let quoted = |word: &Cow<str>| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,@%+".contains(c));
        if is_plain { word.to_string() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    match &words[..] {
        [] => command.non_empty(),
        [program, patch] if program == "apply_patch" => Some(format!("apply_patch\n{patch}")),
        [shell, .., flag, line] if SHELL_FLAGS.contains(&&**flag) && is_shell(shell) => Some(line.to_string()),
        _ => Some(words.iter().map(quoted).collect::<Vec<_>>().join(" ")),
    }
}

fn is_shell(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).trim_end_matches(".exe");
    name.ends_with("sh") || matches!(name, "powershell" | "cmd")
}

fn is_patch(line: &str) -> bool {
    let first_line = line.trim_start().lines().next().unwrap_or("");
    first_line.rsplit("&& ").next().is_some_and(|last| last.starts_with("apply_patch"))
        && line.contains("*** Begin Patch")
}

/// A call that an event tells of whole. It knows more than the text that the model was shown.
pub enum Finished {
    Command(String),
    Patch,
    Mcp(String),
}

impl Finished {
    pub fn of(item: &Item) -> Option<Self> {
        match &*item.kind.str() {
            "CommandExecution" | "exec_command_end" => command_line(item.command).map(Self::Command),
            "FileChange" | "patch_apply_end" => Some(Self::Patch),
            "McpToolCall" | "mcp_tool_call_end" => {
                let called: Invocation = item.invocation.object();
                let either = |new: Raw, old: Raw| new.non_empty().or(old.non_empty()).unwrap_or_default();
                Some(Self::Mcp(format!(
                    "mcp__{}__{}",
                    either(item.server, called.server),
                    either(item.tool, called.tool)
                )))
            }
            _ => None,
        }
    }

    pub fn is(&self, call: &ToolCall) -> bool {
        match (self, &call.purpose) {
            (Self::Command(ran), Purpose::Command(Some(written))) => ran == written,
            (Self::Patch, Purpose::Patch(_)) => true,
            // In a script, a server's name is made fit for JavaScript.
            (Self::Mcp(tool), Purpose::Other) => tool.replace('-', "_") == call.tool.replace('-', "_"),
            _ => false,
        }
    }

    pub fn emit(&self, item: &Item, place: &Place, tool: Option<&str>, folder: &str, out: &mut Out) {
        let status = item.status.str();
        let mut call = match self {
            Self::Command(command) => {
                let code = item.exit_code.number();
                Call {
                    tool: tool.unwrap_or("exec_command"),
                    action: Action::Shell {
                        command: command.into(),
                        folder: item.cwd.string().map_or(folder.into(), folder_of_url),
                    },
                    outcome: code.map_or(Outcome::Unknown, |code| output::exit(code, item.aggregated_output.json())),
                    output: Text::stored(item.aggregated_output),
                    changes: Vec::new(),
                }
            }
            Self::Patch => Call {
                tool: tool.unwrap_or("apply_patch"),
                action: Action::Edit,
                outcome: if status == "failed" || item.success.json() == "false" {
                    Outcome::Failed
                } else {
                    Outcome::Succeeded
                },
                output: Text::stored(item.stderr),
                changes: changes(item.changes, folder),
            },
            Self::Mcp(tool) => mcp_call(tool, item),
        };
        if status == "declined" {
            call.outcome = Outcome::Refused;
        }
        out.emit(place, Kind::Call(call));
    }
}

fn mcp_call<'a>(tool: &'a str, item: &Item<'a>) -> Call<'a> {
    let result: McpResult = item.result.object();
    let error: McpResult = item.error.object();
    let first = |fields: &[Raw<'a>]| fields.iter().copied().find(|field| field.is_present()).unwrap_or_default();
    let output = Text::stored(first(&[result.content, result.ok.content, result.err, error.message]));
    let has_failed = first(&[result.is_error, result.ok.is_error]).is_true()
        || result.err.is_present()
        || item.status.str() == "failed";
    let is_refused = || ["user cancelled", "user rejected"].iter().any(|refusal| output.get().starts_with(refusal));
    let outcome = if !has_failed {
        Outcome::Succeeded
    } else if is_refused() {
        Outcome::Refused
    } else {
        Outcome::Failed
    };
    let arguments = first(&[item.arguments, item.invocation.object::<Invocation>().arguments]).json();
    Call { tool, action: Action::Other { arguments }, outcome, output, changes: Vec::new() }
}

fn changes<'a>(listed: Raw<'a>, folder: &str) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for (path, change) in listed.members() {
        let change: FileChange = change.object();
        let mut add = |path: &str, kind, diff| changes.push(Change { path: paths::resolve(folder, path), kind, diff });
        let updated = Diff::unified(Text::stored(change.unified_diff));
        match (&*change.kind.str(), change.move_path.string()) {
            ("add", _) => add(&path, ChangeKind::Created, Diff::added(Text::stored(change.content))),
            ("delete", _) => add(&path, ChangeKind::Deleted, Diff::removed(Text::stored(change.content))),
            (_, Some(target)) => {
                add(&path, ChangeKind::Deleted, Diff::default());
                add(&target, ChangeKind::Created, updated);
            }
            _ => add(&path, ChangeKind::Modified, updated),
        }
    }
    changes
}

fn folder_of_url(folder: Cow<str>) -> Cow<str> {
    let Some(path) = folder.strip_prefix("file://") else { return folder };
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    // On Windows the drive follows a slash.
    path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(&path).to_owned().into()
}
