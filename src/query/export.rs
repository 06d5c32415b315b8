//! `export`: the history as JSON Lines of flat rows, written as it is read.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use providers::{Action, Call, Event, Focus, Kind, Outcome, Tokens};
use serde::Serialize;
use serde_json::{Map, Value};

use super::gathering::Subagents;
use super::{Arguments, Caller, Context, EXPORT_PARAMETERS, warnings};
use crate::answer::Cost;
use crate::extract::steps::{self, Diffs, StepKind};
use crate::history::{InlineSubagents, Project, Session, Settings};
use crate::sentences::{Empty, Sentence};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_cost_usd: Option<f64>,
}

/// The outer error is a bad argument. On success, gives the warnings.
pub fn export(
    given: Map<String, Value>,
    settings: &Arc<Settings>,
    caller: &Caller,
    out: &mut dyn Write,
) -> Result<io::Result<Vec<String>>, String> {
    let arguments = Arguments::check(EXPORT_PARAMETERS, given, caller.language)
        .map_err(|problem| problem.worded(caller.language))?;
    let context = Context::new(&arguments, settings, caller, 0)?;
    let filter = context.filter(context.window()?)?;
    let mut sessions: Vec<Session> = context.history().newest_first(&filter).collect();
    sessions.reverse();
    let focus = Focus { window: filter.window, ..Focus::default() };
    if let Err(error) = write_sessions(&context, &sessions, &focus, out) {
        return Ok(Err(error));
    }
    let mut remarks = Vec::new();
    if sessions.is_empty() {
        remarks.push(context.say(&context.nothing_found(Empty::Sessions)));
    }
    remarks.extend(warnings::of(&context.tally()).iter().map(|warning| context.say(warning)));
    Ok(Ok(remarks))
}

fn write_sessions(context: &Context, sessions: &[Session], focus: &Focus, out: &mut dyn Write) -> io::Result<()> {
    for session in sessions {
        let members = match context.subagents_of_session() {
            Subagents::LeftOut => vec![session.clone()],
            Subagents::RolledIn | Subagents::Listed => context.history().family(session),
        };
        for member in &members {
            write_session(context, member, focus, out)?;
        }
    }
    out.flush()
}

fn write_session(context: &Context, session: &Session, focus: &Focus, out: &mut dyn Write) -> io::Result<()> {
    let inline = match context.subagents_of_session() {
        Subagents::LeftOut => InlineSubagents::LeftOut,
        _ => InlineSubagents::Included,
    };
    let project = context.history().project_of(session);
    let folder = context.settings.redactor.apply(session.folder());
    let mut written = Ok(());
    session.read(focus, inline, |event| {
        let inline_id = session.inline_id(event);
        let at = context.time(event.at);
        let parent_id = if inline_id.is_some() { Some(&session.id) } else { session.parent_id() };
        let session_id = inline_id.as_ref().unwrap_or(&session.id);
        written = contents(context, event, session, &project).into_iter().try_for_each(|content| {
            let row = Row {
                source: session.source(),
                session_id,
                parent_id: parent_id.map(String::as_str),
                project: &folder,
                index: event.index,
                at: &at,
                content,
            };
            crate::text::write_json_line(&mut *out, &row)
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
        Kind::Usage { model, tokens, billing } => {
            let tariff = context.settings.prices.tariff(model);
            Some(Content {
                kind: "usage",
                model: Some(hidden(model)).filter(|model| !model.is_empty()),
                tokens: *tokens,
                estimated_cost_usd: tariff
                    .and_then(|tariff| tariff.dollars(event.at, *tokens, *billing))
                    .map(Cost::rounded),
                ..Content::default()
            })
        }
        Kind::Call(call) if call.outcome != Outcome::Refused => return call_contents(context, call, session, project),
        _ => None,
    };
    content.into_iter().collect()
}

/// A `command` or a `tool` row, whose text is the error if it failed, and a `change` row for what it changed.
fn call_contents(context: &Context, call: &Call, session: &Session, project: &Project) -> Vec<Content> {
    let hidden = |text: &str| context.settings.redactor.apply(text).into_owned();
    let row = |kind| Content { kind, tool: Some(hidden(call.tool)), ..Content::default() };
    let mut called = row("tool");
    let mut change = row("change");
    for kind in
        steps::of_call(call, context.wants(Diffs::None)).into_iter().filter(|kind| context.counts(session, kind))
    {
        called.text = kind.diagnosis().map(|error| error.message.clone());
        match (kind, &call.action) {
            (StepKind::Ran(run), Action::Shell { command, .. }) => {
                called.kind = "command";
                called.command = Some(hidden(command));
                called.category = Some(run.category);
                called.exit_code = run.exit_code;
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
