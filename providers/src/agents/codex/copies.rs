//! Finds where the history that a fork, a resume or a subagent copied ends.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use jiff::SignedDuration;
use rustc_hash::FxBuildHasher;

use super::head::{Head, IMPORTED_TURN};
use super::record::Envelope;
use super::store::{Store, Thread};
use super::words;
use crate::Order;

/// A copy is written at once, with new times.
const COPYING_TIME: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default)]
pub struct Inheritance {
    /// The last line that is copied; 0 if none is.
    pub last_line: u64,
    pub origin: Option<String>,
}

pub fn inheritance<'t>(store: &Store, thread: &'t Thread) -> &'t Inheritance {
    thread.inheritance.get_or_init(|| {
        let head = thread.head();
        if !head.has_envelope {
            return of_bare_resume(store, thread, head);
        }
        if head.is_imported {
            let is_own = |record: &Envelope| {
                record.payload.turn_id.string().is_some_and(|turn| !turn.starts_with(IMPORTED_TURN))
            };
            return Inheritance { last_line: line_before(thread, is_own), origin: None };
        }
        let by_comparison = || {
            let id = head.copied_from.as_ref()?;
            let origin = &store.threads[store.threads.binary_search_by_key(&id, |other| &other.id).ok()?];
            Some(shared_opening(&signatures(thread), &signatures(origin)).map_or(0, |last| last.line))
        };
        let last_line = match (head.own_start_ordinal, &head.forked_from, &head.copied_from) {
            (Some(start), ..) => Some(line_before(thread, |record| record.ordinal.number() >= Some(start))),
            (None, None, None) => Some(0),
            (None, Some(_), _) => by_turn_ids(thread).or_else(by_comparison),
            (None, None, Some(_)) => by_comparison(),
        };
        let by_time = || {
            let end = head.opened.and_then(|opened| opened.checked_add(COPYING_TIME).ok());
            if head.copied_from.is_some() { line_before(thread, |record| record.timestamp.time() > end) } else { 0 }
        };
        Inheritance { last_line: last_line.unwrap_or_else(by_time), origin: head.copied_from.clone() }
    })
}

/// The last line before the first record that is the thread's own.
fn line_before(thread: &Thread, mut is_own: impl FnMut(&Envelope) -> bool) -> u64 {
    let mut last = 0;
    thread.each_record(|record, number| {
        if is_own(record) {
            return ControlFlow::Break(());
        }
        last = number;
        ControlFlow::Continue(())
    });
    last
}

/// Thread and turn ids sort by time, so a thread's own turns are those after its id. `None` without such ids.
fn by_turn_ids(thread: &Thread) -> Option<u64> {
    let sorts_by_time = |id: &str| id.as_bytes().get("xxxxxxxx-xxxx-".len()) == Some(&b'7');
    let mut has_ids = false;
    let last_line = line_before(thread, |record| {
        let turn = record.payload.turn_id.str();
        let is_dated_turn =
            record.payload.kind.str() == "task_started" && sorts_by_time(&turn) && sorts_by_time(&thread.id);
        has_ids |= is_dated_turn;
        is_dated_turn && *turn >= *thread.id
    });
    if has_ids { Some(last_line) } else { None }
}

/// Before the envelope, a resume starts a new file that repeats every item and names no origin.
fn of_bare_resume(store: &Store, thread: &Thread, head: &Head) -> Inheritance {
    let first_action = |thread: &Thread| *thread.first_action.get_or_init(|| first_identified(thread));
    let Some(own_action) = first_action(thread) else { return Inheritance::default() };
    let is_elder = |other: &&Thread| {
        let other_head = other.head();
        !other_head.has_envelope && other_head.opened < head.opened && first_action(other) == Some(own_action)
    };
    let mut elders: Vec<&Thread> = store.threads.iter().filter(is_elder).collect();
    elders.order_by_key(|elder| std::cmp::Reverse(elder.head().opened));
    let own = if elders.is_empty() { Vec::new() } else { signatures(thread) };
    let shared =
        elders.into_iter().filter_map(|elder| Some((shared_opening(&own, &signatures(elder))?.line, &elder.id)));
    let nearest = shared.max_by_key(|(line, _)| *line);
    nearest.map_or_else(Inheritance::default, |(last_line, id)| Inheritance { last_line, origin: Some(id.clone()) })
}

/// What a record shares with its copy, whose time differs.
struct Signature {
    hash: u64,
    line: u64,
}

fn signature(record: &Envelope) -> Option<u64> {
    let payload = &record.payload;
    let kind = payload.kind.str();
    let text = payload.content.text();
    let is_story = matches!(&*record.kind(), "response_item" | "event_msg") && kind != "reasoning";
    let is_context = kind == "message" && payload.role.str() != "assistant" && words::typed(payload.content).is_none();
    let total = &payload.info.total_token_usage;
    let parts = (
        kind,
        text,
        payload.call_id.str(),
        payload.message.str(),
        total.input_tokens.json(),
        total.output_tokens.json(),
    );
    if is_story && !is_context { Some(FxBuildHasher.hash_one(parts)) } else { None }
}

fn signatures(thread: &Thread) -> Vec<Signature> {
    let mut all = Vec::new();
    thread.each_record(|record, line| {
        all.extend(signature(record).map(|hash| Signature { hash, line }));
        ControlFlow::Continue(())
    });
    all
}

/// The first thing that the model did: two threads that only begin with the same request are no copies.
fn first_identified(thread: &Thread) -> Option<u64> {
    let mut found = None;
    line_before(thread, |record| {
        let payload = &record.payload;
        let is_models = payload.call_id.is_present() || payload.role.str() == "assistant";
        found = if is_models { signature(record) } else { None };
        found.is_some()
    });
    found
}

fn shared_opening<'s>(copy: &'s [Signature], origin: &[Signature]) -> Option<&'s Signature> {
    copy.iter()
        .zip(origin)
        .take_while(|(copied, original)| copied.hash == original.hash)
        .map(|(copied, _)| copied)
        .last()
}
