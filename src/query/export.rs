//! `export`: the history as JSON Lines of flat rows, written as it is read.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use providers::{Action, Call, Event, Focus, Kind, Outcome, Tokens};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Arguments, Caller, Context, EXPORT_PARAMETERS};
use crate::extract::steps::{self, Diffs, StepKind};
use crate::history::{Project, Session, Settings};
use crate::shell::Category;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'r> {
    source: &'static str,
    session_id: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_id: Option<&'r str>,
    project: &'r str,
    index: u64,
    at: &'r str,
    #[serde(flatten)]
    content: Content,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<Category>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(skip_serializing_if = "Tokens::is_unknown")]
    tokens: Tokens,
}

/// The outer error is a bad argument. On success, gives the warnings.
pub fn export(
    given: Map<String, Value>,
    settings: &Arc<Settings>,
    caller: &Caller,
    out: &mut dyn Write,
) -> Result<io::Result<Vec<String>>, String> {
    let arguments = Arguments::check(EXPORT_PARAMETERS, given)?;
    let context = Context::new(&arguments, settings, caller, 0)?;
    let (filter, history) = (context.filter(context.window()?)?, context.history());
    let (focus, rolls_in) =
        (Focus { window: filter.window, ..Focus::default() }, arguments.flag("include_subagents") != Some(false));
    let mut sessions: Vec<Session> = history.newest_first(&filter).collect();
    sessions.reverse();
    let mut members =
        sessions.iter().flat_map(|session| if rolls_in { history.family(session) } else { vec![session.clone()] });
    let written = members
        .try_for_each(|member| write_session(&context, &member, &focus, rolls_in, out))
        .and_then(|()| out.flush());
    let hint = sessions.is_empty().then(|| context.nothing_found("No session matches."));
    Ok(written.map(|()| hint.into_iter().chain(super::warnings(&context.tally())).collect()))
}

fn write_session(
    context: &Context,
    session: &Session,
    focus: &Focus,
    rolls_in: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (project, folder) = (context.history().project_of(session), context.settings.redactor.apply(session.folder()));
    let mut written = Ok(());
    session.read(focus, rolls_in, |event| {
        let (inline_id, at) = (session.inline_id(event), context.time(event.at));
        let parent_id = inline_id.as_ref().map(|_| &session.id).or(session.parent_id()).map(String::as_str);
        let session_id = inline_id.as_ref().unwrap_or(&session.id);
        written = contents(context, event, session, &project).into_iter().try_for_each(|content| {
            let row = Row {
                source: session.source(),
                session_id,
                parent_id,
                project: &folder,
                index: event.index,
                at: &at,
                content,
            };
            writeln!(out, "{}", crate::text::inert_json(&serde_json::to_string(&row)?))
        });
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written
}

fn contents(context: &Context, event: &Event, session: &Session, project: &Project) -> Vec<Content> {
    let hidden = |text: &str| context.settings.redactor.apply(text.trim()).into_owned();
    let words = |kind, text: &str| {
        Some(hidden(text)).filter(|text| !text.is_empty()).map(|text| Content {
            kind,
            text: Some(text),
            ..Content::default()
        })
    };
    let content = match &event.kind {
        Kind::Request(text) => words("request", text),
        Kind::Message { text, .. } => words("message", &text.get()),
        Kind::Reasoning(text) => words("reasoning", &text.get()),
        Kind::Usage { model, tokens } => Some(Content {
            kind: "usage",
            model: Some(hidden(model)).filter(|model| !model.is_empty()),
            tokens: *tokens,
            ..Content::default()
        }),
        Kind::Call(call) if call.outcome != Outcome::Refused => return call_contents(context, call, session, project),
        _ => None,
    };
    content.into_iter().collect()
}

/// A `command` or a `tool` row, whose text is the error if it failed, and a `change` row for what it changed.
fn call_contents(context: &Context, call: &Call, session: &Session, project: &Project) -> Vec<Content> {
    let hidden = |text: &str| context.settings.redactor.apply(text).into_owned();
    let row = |kind| Content { kind, tool: Some(hidden(call.tool)), ..Content::default() };
    let (mut called, mut change) = (row("tool"), row("change"));
    for kind in
        steps::of_call(call, context.wants(Diffs::None)).into_iter().filter(|kind| context.counts(session, kind))
    {
        called.text = kind.diagnosis().map(|error| error.message.clone());
        match (kind, &call.action) {
            (StepKind::Ran(run), Action::Shell { command, .. }) => {
                (called.kind, called.command, called.category, called.exit_code) =
                    ("command", Some(hidden(command)), Some(run.category), run.exit_code);
            }
            (StepKind::Touched(touch), _) => change.paths.push(hidden(project.in_folder(&touch.path))),
            (StepKind::Read(path), _) => called.paths.push(hidden(project.in_folder(&path))),
            _ => {}
        }
    }
    match (change.paths.is_empty(), &call.action) {
        (true, _) => vec![called],
        (false, Action::Edit) => vec![change],
        (false, _) => vec![called, change],
    }
}
