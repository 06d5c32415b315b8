//! Days whose transcripts were deleted. Only the requests are left, so these are no sessions and no pieces of work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use providers::{Order, TypedRequest};

use super::part::{MAX_REQUEST_CHARS, Part};
use crate::answer::report::PartialSession;
use crate::extract::requests;
use crate::history::{Filter, Project};
use crate::query::Context;
use crate::text::one_line;

/// A request is listed a little before its transcript has it.
const WRITING_TIME: SignedDuration = SignedDuration::from_mins(1);

/// What the person typed on one day of one deleted session.
pub struct Remains {
    pub project: Arc<Project>,
    pub date: Date,
    started: Timestamp,
    pub answer: PartialSession,
}

/// Oldest first. `parts` are the window's sessions that still have a transcript.
pub fn find(context: &Context, filter: &Filter, parts: &[Part]) -> Vec<Remains> {
    let history = context.history();
    // A fork that outlived its origin holds the origin's requests as its own.
    let known: BTreeSet<(&str, &str)> = parts
        .iter()
        .flat_map(|part| part.line.requests.iter().map(|request| (part.project.root.as_str(), request.as_str())))
        .collect();
    let mut found = BTreeMap::new();
    for (source, request) in history.requests_without_transcript(filter.window) {
        let project = history.project_at(request.folder.as_deref().unwrap_or(""));
        let may_be_hidden = request.folder.is_none() && context.settings.has_exclusions();
        if may_be_hidden || !context.may_show(&project, filter) || requests::is_acknowledgement(&request.text) {
            continue;
        }
        let text = one_line(&context.settings.redactor.apply(&request.text), MAX_REQUEST_CHARS);
        let is_known = known.contains(&(project.root.as_str(), text.as_str()));
        if is_known || (request.session_id.is_none() && falls_in_a_session(&request, source, &project, parts)) {
            continue;
        }
        let date = context.zoned(request.at).date();
        let remains = found.entry((date, source, request.session_id, project.root.clone())).or_insert_with(|| {
            let answer = PartialSession {
                source: source.to_owned(),
                started_at: context.time(request.at),
                requests: Vec::new(),
            };
            Remains { project, date, started: request.at, answer }
        });
        remains.answer.requests.push(text);
    }
    let mut found: Vec<Remains> = found.into_values().collect();
    for remains in &mut found {
        remains.answer.requests = requests::distinct(std::mem::take(&mut remains.answer.requests), String::as_str);
    }
    found.order_by_key(|remains| remains.started);
    found
}

fn falls_in_a_session(request: &TypedRequest, source: &str, project: &Project, parts: &[Part]) -> bool {
    parts.iter().any(|part| {
        let (first, last) = part.bounds;
        let is_during = first.duration_since(request.at) <= WRITING_TIME && request.at <= last;
        is_during && part.member.session.source() == source && part.project.root == project.root
    })
}
