//! `get_session_conversation`.

use std::ops::ControlFlow;

use providers::{Action, Call, Focus, Kind, Order, Outcome};

use super::keys::{self, Speaker};
use super::{Context, Draft};
use crate::answer::Answer;
use crate::answer::session::{Conversation, Message, Role};
use crate::extract::own;
use crate::history::{InlineSubagents, Project, Session};
use crate::reply::{Keep, Paging};
use crate::sentences::Empty;
use crate::text::{Redactor, clip};

const MAX_TOOL_CHARS: usize = 400;

pub fn answer(context: &Context) -> Result<Draft, String> {
    let session = context.session()?;
    // An export is the whole conversation.
    let page = context.page(if context.wants_document() { usize::MAX } else { 50 });
    let mut all = messages(context, &session);
    let total = all.len();
    // An offset comes from an earlier page, and leads on from it.
    let around = if page.offset > 0 { None } else { context.arguments.get(&keys::AROUND) };
    let centre = around.map(|around| all.partition_point(|message| message.index < around as u64));
    let end = match centre {
        Some(centre) => centre.saturating_sub(page.limit / 2).saturating_add(page.limit).min(total),
        None => total.saturating_sub(page.offset),
    };
    let start = end.saturating_sub(page.limit);
    let messages = all.drain(start..end).collect();
    let keep = centre.map_or(Keep::Last, |centre| Keep::Around(centre.saturating_sub(start)));
    let title = context.describe(&session).map(|info| info.title).unwrap_or_default();
    let paging = Paging { keep, readable_level: 20.0, ..Paging::of(&["messages"], total - end) };
    Ok(Draft::new(Answer::Conversation(Conversation { title, messages }))
        .paged(paging, (start > 0).then_some(total - start))
        .hint_if(start == end, || Empty::Messages { total }))
}

/// Those of the roles that were asked for, in order.
fn messages(context: &Context, session: &Session) -> Vec<Message> {
    let speaker = context.arguments.get(&keys::ROLE).unwrap_or(Speaker::All);
    let shows_tools = context.arguments.get(&keys::INCLUDE_TOOLS) == Some(true);
    let project = context.history().project_of(session);
    let mut messages = Vec::new();
    session.read(&Focus::default(), InlineSubagents::LeftOut, |event| {
        let (role, text) = match &event.kind {
            Kind::Request(text) | Kind::Brief(text) => (Role::User, (*text).to_owned()),
            Kind::Answer { question, answer } => (Role::User, format!("{question} → {answer}")),
            Kind::Message { text, .. } => (Role::Assistant, text.get().trim().to_owned()),
            Kind::Call(call) if shows_tools => (Role::Tool, call_text(call, &project, context.settings.redactor)),
            _ => return ControlFlow::Continue(()),
        };
        let is_wanted = match role {
            Role::User => speaker != Speaker::Assistant,
            Role::Assistant => speaker != Speaker::User,
            Role::Tool => true,
        };
        if is_wanted && !text.is_empty() {
            messages.push(Message { index: event.index, role, text, at: context.time(event.at) });
        }
        ControlFlow::Continue(())
    });
    messages.order_by_key(|message| message.index);
    messages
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
