//! `get_session_conversation`.

use std::ops::ControlFlow;

use jiff::Timestamp;
use providers::{Action, Call, Focus, Kind, Outcome};
use serde::Serialize;

use super::{Answer, Context};
use crate::extract::own;
use crate::history::Project;
use crate::reply::{Keep, Paging};
use crate::text::{Redactor, clip};

const MAX_TOOL_CHARS: usize = 400;

#[derive(Serialize)]
struct Conversation {
    title: String,
    messages: Vec<Message>,
}

#[derive(Serialize)]
struct Message {
    index: u64,
    role: &'static str,
    text: String,
    at: String,
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    let (session, arguments) = (context.session()?, context.arguments);
    // An export is the whole conversation.
    let page = context.page(if context.caller.wants_document { usize::MAX } else { 50 });
    let (wanted_role, shows_tools) =
        (arguments.text("role").unwrap_or("all"), arguments.flag("include_tools") == Some(true));
    let project = context.history().project_of(&session);
    let mut all: Vec<(u64, &'static str, String, Timestamp)> = Vec::new();
    session.read(&Focus::default(), false, |event| {
        let (role, text) = match &event.kind {
            Kind::Request(text) | Kind::Brief(text) => ("user", (*text).to_owned()),
            Kind::Answer { question, answer } => ("user", format!("{question} → {answer}")),
            Kind::Message { text, .. } => ("assistant", text.get().trim().to_owned()),
            Kind::Call(call) if shows_tools => ("tool", call_text(call, &project, context.settings.redactor)),
            _ => return ControlFlow::Continue(()),
        };
        if !text.is_empty() && (role == "tool" || wanted_role == "all" || wanted_role == role) {
            all.push((event.index, role, text, event.at));
        }
        ControlFlow::Continue(())
    });
    all.sort_by_key(|(index, ..)| *index);
    let total = all.len();
    let centre = arguments.count("around").map(|around| all.partition_point(|(index, ..)| *index < around as u64));
    let end = match centre {
        Some(centre) => centre.saturating_sub(page.limit / 2).saturating_add(page.limit).min(total),
        None => total.saturating_sub(page.offset),
    };
    let start = end.saturating_sub(page.limit);
    let messages = all
        .drain(start..end)
        .map(|(index, role, text, at)| Message { index, role, text, at: context.time(at) })
        .collect();
    let keep = centre.map_or(Keep::Last, |centre| Keep::Around(centre.saturating_sub(start)));
    let title = context.describe(&session).map(|info| info.title).unwrap_or_default();
    let answer = Answer::new(Conversation { title, messages });
    let paging = Paging { keep, readable_level: 20.0, ..Paging::of(&["messages"], total - end) };
    Ok(answer
        .paged(paging, (start > 0).then_some(total - start))
        .hint_if(start == end, || format!("The session has {total} such messages.")))
}

/// What was called, how it went, and the opening of what it printed.
fn call_text(call: &Call, project: &Project, redactor: Redactor) -> String {
    let brief = |text: &str| clip(redactor.apply(text).trim(), MAX_TOOL_CHARS).into_owned();
    let subject = match &call.action {
        Action::Shell { command, .. } => brief(command),
        Action::Read { path } => project.in_folder(path).to_owned(),
        Action::Edit => {
            call.changes.iter().map(|change| project.in_folder(&change.path)).collect::<Vec<_>>().join(", ")
        }
        // Written anew, so that the text does not depend on how the store ordered, spaced or escaped it.
        Action::Question { arguments } | Action::Other { arguments } => {
            let sorted = |mut value: serde_json::Value| {
                value.sort_all_objects();
                value.to_string()
            };
            brief(&serde_json::from_str(arguments).map_or_else(|_| (*arguments).to_owned(), sorted))
        }
    };
    let outcome = match call.outcome {
        Outcome::Succeeded | Outcome::Unknown | Outcome::Exited(0) => String::new(),
        Outcome::Exited(code) => format!(" [exit {code}]"),
        Outcome::Failed => " [failed]".into(),
        Outcome::TimedOut => " [timed out]".into(),
        Outcome::Refused => " [refused]".into(),
        Outcome::Stopped | Outcome::Unanswered => " [unfinished]".into(),
    };
    let is_routine = matches!(call.action, Action::Read { .. } | Action::Edit) && call.outcome == Outcome::Succeeded;
    let output = if is_routine || own::is_call(call) { String::new() } else { brief(&call.output.get()) };
    format!("{}: {subject}{outcome}\n{output}", call.tool).trim_end().to_owned()
}
