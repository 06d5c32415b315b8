//! A tool part, which holds both the call and its result, in the vocabularies of 1.x and 2.x.

use super::record::{Failure, Metadata, Part, State};
use crate::kit::json::{Raw, record};
use crate::kit::out::{Out, Place};
use crate::kit::patch;
use crate::text::element;
use crate::{Action, Call, Change, ChangeKind, Diff, Kind, Outcome, Text, paths, todo};

/// Openings of errors that are no failure.
const NON_FAILURES: &[(&str, Outcome)] = &[
    ("The user rejected permission", Outcome::Refused),
    ("The user has specified a rule", Outcome::Refused),
    ("The user dismissed", Outcome::Refused),
    ("Permission denied: ", Outcome::Refused),
    ("Tool execution aborted", Outcome::Stopped),
    ("Tool execution interrupted", Outcome::Stopped),
];
const FEEDBACK_LABEL: &str = "with the following feedback: ";
/// Openings of the last part of a 2.x shell result, which only repeats how the command ended.
const STATUS_NOTES: &[&str] = &["Exited with code", "Command exited with code", "Timed out before"];

record!(Input in camelCase {
    command, workdir, file_path, path, content, old_string, new_string, edits, patch_text, todos, questions,
    error,
});
record!(Question { question });
record!(InnerCall { tool, status, input });

pub fn emit(part: &Part, directory: &str, place: &Place, out: &mut Out) {
    let state = &part.state;
    let tool = part.tool.string().unwrap_or_else(|| part.name.str());
    let input: Input = state.input.object();
    let metadata = if state.structured.exit.is_present() || state.structured.existed.is_present() {
        &state.structured
    } else {
        &state.metadata
    };
    let (outcome, output) = result(state);
    let patch_text = input.patch_text.str();
    let path = input.file_path.string().or(input.path.string()).map(|path| paths::resolve(directory, &path));
    let mut call = Call { tool: &tool, action: Action::Edit, outcome, output, changes: Vec::new() };
    match (&*tool, path, input.command.string()) {
        ("bash" | "shell", _, Some(command)) => {
            call.action = Action::Shell { command, folder: paths::resolve(directory, &input.workdir.str()).into() };
            if outcome == Outcome::Succeeded {
                (call.outcome, call.output) = shell_result(state, metadata);
            }
        }
        ("read", Some(path), _) if !state.output.json().contains("<type>directory<") => {
            call.action = Action::Read { path }
        }
        ("write" | "edit" | "multiedit", Some(path), _) => {
            call.changes.push(edit(path, &input, metadata, &call.output))
        }
        ("apply_patch" | "patch", ..) => call.changes = patch::changes(&patch_text, directory),
        ("question" | "plan_exit", ..) => call.action = Action::Question { arguments: state.input.json() },
        ("invalid", ..) => {
            call.action = Action::Other { arguments: "" };
            call.outcome = Outcome::Failed;
            call.output = Text::stored(input.error);
        }
        _ => call.action = Action::Other { arguments: state.input.json() },
    }
    let inner: Vec<InnerCall> = metadata.tool_calls.list();
    if !inner.is_empty() {
        return emit_script(call, &inner, place, out);
    }
    let feedback = match outcome {
        Outcome::Refused => call.output.get().split_once(FEEDBACK_LABEL).map(|(_, said)| said.to_owned()),
        _ => None,
    };
    out.emit(place, Kind::Call(call));
    if let Some(said) = feedback {
        out.emit(place, Kind::Request(&said));
    }
    if outcome == Outcome::Succeeded && tool == "todowrite" {
        out.emit(place, Kind::Todos(&todo::list(input.todos)));
    }
    for (question, chosen) in input.questions.list::<Question>().iter().zip(metadata.answers.items()) {
        let answer = chosen.items().into_iter().map(Raw::str).collect::<Vec<_>>().join(", ");
        if !answer.is_empty() {
            out.emit(place, Kind::Answer { question: &question.question.str(), answer: &answer });
        }
    }
}

fn result<'a>(state: &State<'a>) -> (Outcome, Text<'a>) {
    let output = Text::output(if state.output.is_present() { state.output } else { state.content });
    match &*state.status.str() {
        "completed" if state.metadata.error.is_true() => (Outcome::Failed, output),
        "completed" => (Outcome::Succeeded, output),
        "error" => {
            let failure: Failure = state.error.object();
            let message = state.error.string().unwrap_or_else(|| failure.message.str());
            let message = message.strip_prefix("Error: ").unwrap_or(&message);
            let outcome = match &*failure.kind.str() {
                _ if state.metadata.interrupted.is_true() => Outcome::Stopped,
                "aborted" => Outcome::Stopped,
                kind if kind.starts_with("permission") => Outcome::Refused,
                _ => NON_FAILURES
                    .iter()
                    .find(|(opening, _)| message.starts_with(opening))
                    .map_or(Outcome::Failed, |(_, outcome)| *outcome),
            };
            (outcome, Text::plain(message.to_owned()))
        }
        _ => (Outcome::Unanswered, Text::default()),
    }
}

/// A command that failed is `completed` too.
fn shell_result<'a>(state: &State<'a>, metadata: &Metadata) -> (Outcome, Text<'a>) {
    let output = if state.output.is_present() {
        Text::output(state.output)
    } else {
        let mut parts = state.content.texts();
        parts.retain(|part| part != "(no output)" && !STATUS_NOTES.iter().any(|note| part.starts_with(note)));
        Text::plain(parts.join("\n"))
    };
    if let Some(code) = metadata.exit.number() {
        return (Outcome::Exited(code), output);
    }
    let text = output.get();
    let note = element(&text, "shell_metadata").or(element(&text, "bash_metadata")).unwrap_or("").trim();
    if note.contains("timeout") {
        (Outcome::TimedOut, Text::plain(note.to_owned()))
    } else if metadata.timeout.is_true() {
        (Outcome::TimedOut, output)
    } else {
        (if note.contains("abort") { Outcome::Stopped } else { Outcome::Unknown }, output)
    }
}

fn edit<'a>(path: String, input: &Input<'a>, metadata: &Metadata<'a>, output: &Text) -> Change<'a> {
    let is_write = input.content.is_present();
    let existed = [metadata.exists, metadata.existed].into_iter().find(|existed| existed.is_present());
    let is_new = match existed {
        Some(existed) => !existed.is_true(),
        None if is_write => output.get().starts_with("Created"),
        None => input.old_string.json() == "\"\"",
    };
    let pair = |step: &Input<'a>| (Text::stored(step.old_string), Text::stored(step.new_string));
    let diff = match input.edits.list::<Input>() {
        _ if metadata.diff.is_present() => Diff::unified(Text::stored(metadata.diff)),
        _ if is_write => Diff::added(Text::stored(input.content)),
        steps if steps.is_empty() => Diff::replacements(vec![pair(input)]),
        steps => Diff::replacements(steps.iter().map(pair).collect()),
    };
    Change { path, kind: if is_new { ChangeKind::Created } else { ChangeKind::Modified }, diff }
}

/// 2.x calls MCP tools from a script, and lists them. The script's output goes with the last, which ended it.
fn emit_script(script: Call, inner: &[InnerCall], place: &Place, out: &mut Out) {
    let mut output = Some(script.output);
    for (number, call) in inner.iter().enumerate() {
        let is_last = number + 1 == inner.len();
        let outcome = match &*call.status.str() {
            "completed" => Outcome::Succeeded,
            "error" if is_last && script.outcome != Outcome::Succeeded => script.outcome,
            // The script caught the error, and its text is not kept.
            "error" => Outcome::Stopped,
            _ => Outcome::Unanswered,
        };
        let failed_later = is_last && outcome == Outcome::Succeeded && script.outcome == Outcome::Failed;
        let own_output = output.take_if(|_| is_last && !failed_later).unwrap_or_default();
        let tool = call.tool.str();
        let action = Action::Other { arguments: call.input.json() };
        out.emit(place, Kind::Call(Call { tool: &tool, action, outcome, output: own_output, changes: Vec::new() }));
    }
    if let Some(output) = output {
        out.emit(place, Kind::Call(Call { output, ..script }));
    }
}
