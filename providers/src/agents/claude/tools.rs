//! Joins a tool call to its result.

use std::borrow::Cow;
use std::path::PathBuf;

use super::record::{Block, Record};
use super::tasks::Tasks;
use super::words;
use crate::kit::json::{self, Raw, record};
use crate::kit::out::{Out, Place};
use crate::text::{element, number_after};
use crate::{Action, Call, Change, ChangeKind, Diff, Kind, Outcome, Text, paths, todo};

/// Results that are flagged as errors though nothing ran.
const REFUSALS: &[&str] = &[
    "The user doesn't want to",
    "Claude requested permissions",
    "Permission to use",
    "Permission for this",
    " needs approval",
    " requires approval",
    " require approval",
    "User rejected",
    "Sibling tool call errored",
    "Cancelled: parallel tool call",
    "operation blocked by hook",
    " hook error: ",
    "was blocked. For security",
];
/// Results that are flagged as errors because the call was cut short.
const STOPS: &[&str] = &["[Tool call interrupted", "[Request interrupted by user", "Interrupted by user"];
const FEEDBACK_LABEL: &str = "the user said:\n";

record!(Input {
    command, file_path, notebook_path, content, old_string, new_string, new_source, edits, todos, subject,
    status, plan, run_in_background, task_id = "taskId",
});
record!(ShellEdits in camelCase { files, changed_files, created_files, deleted_files });
record!(ShellEdit in camelCase { file_path, hunks });
record!(Task { id });

/// A call whose result has not come yet.
pub struct OpenCall {
    pub place: Place<'static>,
    pub name: String,
    pub input: String,
    pub folder: String,
    pub is_in_background: bool,
}

/// What a session keeps outside its transcript.
#[derive(Default)]
pub struct Surroundings {
    /// The folder with the outputs that were too long to store.
    pub saved_outputs: Option<PathBuf>,
    /// Where the settings have moved the plans, which are no project work.
    pub plans: Option<String>,
}

impl Input<'_> {
    fn is_within_a_line(&self) -> bool {
        [self.old_string, self.new_string].iter().all(|text| !text.json().contains("\\n"))
    }
}

impl OpenCall {
    /// Emits the call, unless its result only says that it goes on in the background.
    pub fn settle(
        &mut self,
        result: &Block,
        record: &Record,
        place: &Place,
        tasks: &mut Tasks,
        surroundings: &Surroundings,
        out: &mut Out,
    ) {
        let input: Input = json::object(&self.input).unwrap_or_default();
        let detail = &record.tool_use_result;
        if result.is_error.is_true() {
            return self.fail(&input, &Text::output(result.content).get(), record, place, out);
        }
        let mut call = self.call(&input, Outcome::Succeeded, Text::output(result.content));
        match call.action {
            Action::Shell { .. } if detail.background_task_id.is_present() || input.run_in_background.is_true() => {
                self.is_in_background = true;
                return;
            }
            Action::Shell { .. } => {
                let code = detail.return_code_interpretation.is_present().into();
                call.outcome = if detail.interrupted.is_true() { Outcome::Stopped } else { Outcome::Exited(code) };
                call.changes = shell_changes(detail.bash_edit_diff.object());
                if detail.persisted_output_path.is_present() {
                    call.output = Text::output(detail.stdout);
                }
            }
            Action::Edit if self.name == "Write" => {
                let kind = detail.kind.string().or(record.tool_result_write_kind.string());
                let is_new =
                    kind.map_or_else(|| call.output.get().starts_with("File created"), |kind| kind == "create");
                for change in &mut call.changes {
                    if is_new {
                        change.kind = ChangeKind::Created;
                    } else if detail.structured_patch.is_present() {
                        change.diff = Diff::hunks(detail.structured_patch);
                    }
                }
            }
            // The patch has the whole line, and with it the name that shows a value to be secret.
            Action::Edit if input.is_within_a_line() && !detail.structured_patch.items().is_empty() => {
                for change in &mut call.changes {
                    change.diff = Diff::hunks(detail.structured_patch);
                }
            }
            _ => {}
        }
        if let Some(file) = surroundings.saved_output(result) {
            call.output = Text::saved(file, call.output);
        }
        if surroundings.holds_plan(&call) {
            call.changes.clear();
        }
        out.emit(&self.place, Kind::Call(call));
        match self.name.as_str() {
            "TodoWrite" => out.emit(&self.place, Kind::Todos(&todo::list(input.todos))),
            "TaskCreate" | "TaskUpdate" if detail.success.json() != "false" => {
                if self.name == "TaskCreate" {
                    let told = number_after::<u64>(&result.content.text(), "Task #").map(|id| id.to_string());
                    let id = told.unwrap_or_else(|| detail.task.object::<Task>().id.key().into());
                    tasks.create(id, input.subject.str().into());
                } else if !tasks.update(
                    &input.task_id.key(),
                    input.subject.non_empty(),
                    input.status.string().as_deref(),
                ) {
                    return;
                }
                tasks.changed(&self.place, out);
            }
            "AskUserQuestion" => {
                for (question, answer) in detail.answers.members() {
                    out.emit(place, Kind::Answer { question: &question, answer: &answer.str() });
                }
            }
            "ExitPlanMode" | "exit_plan_mode" => {
                if let Some(plan) = detail.plan.non_empty().or(input.plan.non_empty()) {
                    out.emit(place, Kind::Plan(&plan));
                }
            }
            _ => {}
        }
    }

    fn fail(&self, input: &Input, text: &str, record: &Record, place: &Place, out: &mut Out) {
        let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let code = first_line.strip_prefix("Exit code ").and_then(|code| code.trim().parse().ok());
        let is_stopped = STOPS.iter().any(|stop| first_line.starts_with(stop) || rest.starts_with(stop));
        let rejection = element(text, "tool_use_error");
        let (outcome, output) = match code {
            _ if is_stopped || record.tool_call_ended.is_present() => (Outcome::Stopped, ""),
            Some(_) if rest.starts_with("Command timed out") => (Outcome::TimedOut, rest),
            Some(code) => (Outcome::Exited(code), rest),
            None if record.tool_denial_kind.is_present()
                || REFUSALS.iter().any(|refusal| first_line.contains(refusal)) =>
            {
                (Outcome::Refused, "")
            }
            None if first_line.starts_with("Command timed out") => (Outcome::TimedOut, text),
            None => (Outcome::Failed, rejection.unwrap_or(text)),
        };
        let mut call = self.call(input, outcome, Text::plain(output));
        let never_started =
            outcome == Outcome::Failed && (rejection.is_some() || text.starts_with("InputValidationError"));
        if never_started && matches!(call.action, Action::Shell { .. }) {
            call.action = Action::Other { arguments: &self.input };
        }
        out.emit(&self.place, Kind::Call(call));
        let feedback = record
            .user_feedback
            .string()
            .or_else(|| text.split_once(FEEDBACK_LABEL).map(|(_, said)| Cow::Borrowed(said)));
        if outcome == Outcome::Refused
            && let Some(words::Words::Typed(said)) = feedback.map(|said| words::classify(&said))
        {
            out.emit(place, Kind::Request(&said));
        }
    }

    /// Emits a call that gets no ordinary result.
    pub fn end(&self, outcome: Outcome, output: &str, out: &mut Out) {
        let input: Input = json::object(&self.input).unwrap_or_default();
        out.emit(&self.place, Kind::Call(self.call(&input, outcome, Text::plain(output))));
    }

    fn call<'a>(&'a self, input: &Input<'a>, outcome: Outcome, output: Text<'a>) -> Call<'a> {
        let path =
            input.file_path.string().or(input.notebook_path.string()).map(|path| paths::resolve(&self.folder, &path));
        let mut changes = Vec::new();
        let action = match (self.name.as_str(), path, input.command.string()) {
            ("Bash" | "PowerShell", _, Some(command)) => Action::Shell { command, folder: Cow::Borrowed(&self.folder) },
            ("Read" | "NotebookRead", Some(path), _) => Action::Read { path },
            ("Write" | "Edit" | "MultiEdit" | "NotebookEdit", Some(path), _) => {
                changes.push(edit(path, input));
                Action::Edit
            }
            ("AskUserQuestion" | "ExitPlanMode", ..) => Action::Question { arguments: &self.input },
            _ => Action::Other { arguments: &self.input },
        };
        Call { tool: &self.name, action, outcome, output, changes }
    }
}

fn edit<'a>(path: String, input: &Input<'a>) -> Change<'a> {
    let steps: Vec<Input> = input.edits.list();
    let creates = steps.first().unwrap_or(input).old_string.json() == "\"\"";
    let pair = |step: &Input<'a>| {
        let new = [step.new_string, step.content, step.new_source].into_iter().find(|new| new.is_present());
        (Text::stored(step.old_string), Text::stored(new.unwrap_or_default()))
    };
    let diff = Diff::replacements(if steps.is_empty() { vec![pair(input)] } else { steps.iter().map(pair).collect() });
    Change { path, kind: if creates { ChangeKind::Created } else { ChangeKind::Modified }, diff }
}

fn shell_changes(edits: ShellEdits) -> Vec<Change> {
    let files: Vec<ShellEdit> = edits.files.list();
    let created = edits.created_files.items();
    let deleted = edits.deleted_files.items();
    let change = |path: Raw| {
        let lists = |paths: &[Raw]| paths.iter().any(|listed| listed.json() == path.json());
        let kind = if lists(&created) {
            ChangeKind::Created
        } else if lists(&deleted) {
            ChangeKind::Deleted
        } else {
            ChangeKind::Modified
        };
        let hunks = files.iter().find(|file| file.file_path.json() == path.json()).map(|file| Diff::hunks(file.hunks));
        Change { path: paths::normalize(&path.str()), kind, diff: hunks.unwrap_or_default() }
    };
    edits.changed_files.items().into_iter().map(change).collect()
}

impl Surroundings {
    /// Only the file's name is taken from the record, which must not lead us to any other place.
    fn saved_output(&self, result: &Block) -> Option<PathBuf> {
        let folder = self.saved_outputs.as_ref()?;
        if !result.content.json().starts_with("\"<persisted-output>") {
            return None;
        }
        let notice = result.content.text();
        let path = notice.split_once("saved to: ")?.1.lines().next()?;
        Some(folder.join(path.rsplit(['/', '\\', ':']).next()?.trim()))
    }

    fn holds_plan(&self, call: &Call) -> bool {
        let is_plan = |change: &Change| {
            change.path.ends_with(".md")
                && change.path.rsplit_once('/').map(|(folder, _)| folder) == self.plans.as_deref()
        };
        self.plans.is_some() && matches!(call.action, Action::Edit) && call.changes.iter().all(is_plan)
    }
}
