//! Turns messages and their parts into events.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::Edition;
use super::record::{BOOKKEEPING, Message, Part};
use super::store::{Header, Layout, ListedMessage, MAX_MESSAGE_SPAN, Piece, Visit};
use super::tools;
use crate::kit::json;
use crate::kit::out::{Out, Place};
use crate::text::decode;
use crate::{Billing, Kind, Text, Tokens, Wanted};

/// A message's parts share this many indexes.
const INDEXES_PER_MESSAGE: u64 = 100;
const TYPED_COMMAND: &str = "The following tool was executed by the user";

type Fetch<'f> = &'f mut dyn FnMut(Piece, Visit);

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Kept,
    /// The message was undone, but its tokens were spent.
    Reverted,
}

pub struct Translator<'s> {
    pub out: Out<'s>,
    edition: &'s Edition,
    header: &'s Header,
    only: Option<Wanted<'s>>,
    /// The next message only holds a command that the person typed.
    follows_typed_command: bool,
    pub damaged: u64,
    /// The part of the next message's cost that is not its own.
    pub delegated_cost: f64,
}

/// What a message's own record says about its parts and its end.
#[derive(Default)]
struct Frame {
    is_user: bool,
    is_silent: bool,
    is_interim: bool,
    closing: Option<Closing>,
    typed: Vec<String>,
}

enum Closing {
    TurnEnd,
    Interrupt,
    ApiError(String),
}

impl<'s> Translator<'s> {
    pub fn new(edition: &'s Edition, header: &'s Header, only: Option<Wanted<'s>>, out: Out<'s>) -> Self {
        Self { out, edition, header, only, follows_typed_command: false, damaged: 0, delegated_cost: 0.0 }
    }

    pub fn message(&mut self, listed: &ListedMessage, number: u64, at: Timestamp, standing: Standing, fetch: Fetch) {
        let mut place =
            Place { index: number * INDEXES_PER_MESSAGE, at, record: listed.id.as_str().into(), inline_agent: None };
        let mut frame = None;
        fetch(Piece::Record, &mut |bytes| {
            if let Some(message) = json::object(&decode(bytes)) {
                frame = self.open(&message, &listed.layout, standing, &mut place);
            }
            self.damaged += u64::from(frame.is_none());
            ControlFlow::Break(())
        });
        let Some(mut frame) = frame else { return };
        if standing == Standing::Reverted {
            return;
        }
        let wants_parts =
            self.only.is_none_or(|wanted| if frame.is_user { wanted.requests } else { wanted.calls.is_some() });
        if matches!(listed.layout, Layout::Message) && !frame.is_silent && wants_parts {
            fetch(Piece::Parts, &mut |bytes| {
                if frame.is_user || self.only.and_then(|wanted| wanted.calls).is_none_or(|needle| needle.is_in(bytes)) {
                    match json::object(&decode(bytes)) {
                        Some(part) => self.part(&part, &mut frame, &mut place),
                        None => self.damaged += 1,
                    }
                }
                ControlFlow::Continue(())
            });
        }
        if !frame.typed.is_empty() {
            self.out.ask(&place, &frame.typed.join("\n"));
        }
        place.index = (number + 1) * INDEXES_PER_MESSAGE - 1;
        match frame.closing {
            Some(Closing::TurnEnd) => self.out.emit(&place, Kind::TurnEnd),
            Some(Closing::Interrupt) => self.out.emit(&place, Kind::Interrupt),
            Some(Closing::ApiError(message)) => self.out.emit(&place, Kind::ApiError(&message)),
            None => {}
        }
    }

    /// `None` for a record that is of no kind at all.
    fn open(&mut self, message: &Message, layout: &Layout, standing: Standing, place: &mut Place) -> Option<Frame> {
        let kind = match layout {
            Layout::Row(kind) => kind.into(),
            Layout::Message => message.role.string()?,
        };
        let is_typed_command = std::mem::take(&mut self.follows_typed_command);
        let mut frame = Frame::default();
        match &*kind {
            "user" => {
                frame.is_user = true;
                frame.typed.extend(message.text.non_empty().map(|text| as_typed(&text)));
            }
            "assistant" if is_typed_command => frame.is_silent = true,
            "assistant" => {
                self.count(message, place);
                frame.is_silent = message.summary.is_true() || standing == Standing::Reverted;
                frame.is_interim = message.finish.str() == "tool-calls";
                frame.closing =
                    closing(message).filter(|closing| !frame.is_silent || !matches!(closing, Closing::TurnEnd));
                if !frame.is_silent {
                    message.content.list().iter().for_each(|part| self.part(part, &mut frame, place));
                }
            }
            "compaction" => {
                self.count(message, place);
                self.out.emit(place, Kind::Compaction);
            }
            // A failure is already on the response that failed.
            "idle" if message.outcome.str() == "interrupted" => frame.closing = Some(Closing::Interrupt),
            "idle" => {}
            kind => self.out.pass_over(kind, BOOKKEEPING),
        }
        Some(frame)
    }

    fn part(&mut self, part: &Part, frame: &mut Frame, place: &mut Place) {
        let kind = part.kind.str();
        if matches!(&*kind, "text" | "reasoning" | "tool")
            && place.index % INDEXES_PER_MESSAGE < INDEXES_PER_MESSAGE - 2
        {
            place.index += 1;
        }
        let started =
            [part.state.time.start, part.time.start, part.time.created].into_iter().find_map(|time| time.time());
        let at =
            started.filter(|at| *at > place.at && at.duration_since(place.at) < MAX_MESSAGE_SPAN).unwrap_or(place.at);
        let place = &Place { at, record: (&*place.record).into(), inline_agent: None, index: place.index };
        match &*kind {
            "text" if !part.text.is_string() => self.damaged += 1,
            "text" if part.synthetic.is_true() || part.ignored.is_true() => {
                self.follows_typed_command |= frame.is_user && part.text.str().starts_with(TYPED_COMMAND);
            }
            "text" if frame.is_user => frame.typed.extend(part.text.non_empty().map(|text| as_typed(&text))),
            "text" => self.out.emit(place, Kind::Message { text: Text::stored(part.text), interim: frame.is_interim }),
            "reasoning" => self.out.emit(place, Kind::Reasoning(Text::stored(part.text))),
            "tool" => {
                // Some models finish with `stop` after a call, and OpenCode goes on all the same.
                frame.closing.take_if(|closing| matches!(closing, Closing::TurnEnd));
                tools::emit(part, &self.header.directory, place, &mut self.out);
            }
            "subtask" => frame.typed.extend(part.command.non_empty().map(|command| format!("/{command}"))),
            "compaction" => self.out.emit(place, Kind::Compaction),
            kind => self.out.pass_over(kind, BOOKKEEPING),
        }
    }

    fn count(&mut self, message: &Message, place: &Place) {
        let counts = &message.tokens;
        let mut tokens = Tokens {
            input: counts.input.number(),
            cache_read: counts.cache.read.number(),
            cache_write: counts.cache.write.number(),
            output: counts.output.number(),
        };
        let version =
            || self.header.version.split('.').take(3).map(|part| part.parse().unwrap_or(u32::MAX)).collect::<Vec<_>>();
        // A message that 2.x wrote itself has a `rawFinish`; one that it migrated follows its session.
        let is_old = || {
            !message.raw_finish.is_present()
                && (vec![0, 1]..self.edition.reasoning_apart_since.to_vec()).contains(&version())
        };
        let holds_reasoning = counts.total.number().map_or_else(is_old, |total: u64| total == tokens.total());
        if !holds_reasoning {
            tokens += Tokens { output: counts.reasoning.number(), ..Tokens::default() };
        }
        if !tokens.is_unknown() {
            let model = message.model_id.string().unwrap_or_else(|| message.model.id.str());
            self.out.emit(place, Kind::Usage { model: &model, tokens, billing: Billing::default() });
        }
        // OpenCode writes 0 when it does not know the price.
        if let Some(cost) = message
            .cost
            .number::<f64>()
            .map(|cost| cost - self.delegated_cost)
            .filter(|cost| *cost > 0.0 && cost.is_finite())
        {
            self.out.emit(place, Kind::Cost { usd: cost, since: place.at });
        }
    }
}

fn closing(message: &Message) -> Option<Closing> {
    let error = &message.error;
    match error.name.string().or(error.kind.string()) {
        Some(name) if matches!(&*name, "MessageAbortedError" | "aborted") => Some(Closing::Interrupt),
        Some(name) => {
            Some(Closing::ApiError(error.data.message.string().or(error.message.string()).unwrap_or(name).into_owned()))
        }
        None if message.finish.str() == "stop" => Some(Closing::TurnEnd),
        None => None,
    }
}

/// `opencode run "a b"` stores its argument with added quotes and escapes.
fn as_typed(text: &str) -> String {
    let text = text.trim();
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inner.filter(|inner| inner.contains(' ') && !inner.replace("\\\"", "").contains('"')) {
        Some(inner) => inner.replace("\\\"", "\""),
        None => text.to_owned(),
    }
}
