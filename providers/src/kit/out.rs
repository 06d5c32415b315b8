//! Where a translator puts its events, and how far the session has got.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::Timestamp;
use memchr::memmem::Finder;

use super::wrappers;
use crate::{Event, HINT_MARK, Kind, Outline, Scan, Sink};

/// Where an event stands. A call keeps its place while it waits for a result.
#[derive(Clone, Debug, Default)]
pub struct Place<'a> {
    pub index: u64,
    pub at: Timestamp,
    pub record: Cow<'a, str>,
    pub inline_agent: Option<String>,
}

impl Place<'_> {
    pub fn kept(&self) -> Place<'static> {
        let record = Cow::Owned(self.record.to_string());
        Place { index: self.index, at: self.at, record, inline_agent: self.inline_agent.clone() }
    }
}

pub struct Out<'s> {
    sink: Sink<'s>,
    scan: &'s Scan,
    /// The sink has had enough.
    is_done: bool,
    /// The index of the record that is being translated.
    pub index: u64,
    /// The time of the last record that had one.
    pub clock: Timestamp,
    /// Where the agent is working now.
    pub folder: String,
    /// The git branch that it is on; empty if the store does not say.
    pub branch: String,
    pub is_subagent: bool,
    /// A translator may then leave out all other events.
    pub wants_only_usage: bool,
}

impl<'s> Out<'s> {
    pub fn new(outline: &Outline, scan: &'s Scan, sink: Sink<'s>) -> Self {
        Self {
            sink,
            scan,
            is_done: false,
            index: 0,
            clock: outline.opened,
            folder: outline.folder.clone(),
            branch: String::new(),
            is_subagent: outline.parent_id.is_some(),
            wants_only_usage: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The place of the current record, which has this id. Its time, if it has one, moves the clock.
    pub fn place<'a>(&mut self, record: Cow<'a, str>, time: Option<Timestamp>) -> Place<'a> {
        self.clock = time.unwrap_or(self.clock);
        Place { index: self.index, at: self.clock, record, inline_agent: None }
    }

    /// Follows the agent to the folder that a record names, if it names one.
    pub fn move_to(&mut self, folder: &str) {
        if !folder.is_empty() && folder != self.folder {
            self.folder = folder.to_owned();
        }
    }

    /// The same for the git branch.
    pub fn check_out(&mut self, branch: &str) {
        if !branch.is_empty() && branch != self.branch {
            self.branch = branch.to_owned();
        }
    }

    pub fn emit(&mut self, place: &Place, kind: Kind) {
        if !self.is_done {
            let inline_agent = place.inline_agent.as_deref();
            let branch = Some(self.branch.as_str()).filter(|branch| !branch.is_empty());
            let event = Event { index: place.index, at: place.at, record: &place.record, inline_agent, branch, kind };
            self.is_done = (self.sink)(&event).is_break();
        }
    }

    /// Words in the user's role: the person's request, or a subagent's brief.
    pub fn ask(&mut self, place: &Place, text: &str) {
        let is_brief = self.is_subagent || place.inline_agent.is_some();
        let text = wrappers::unwrapped(text);
        if !text.is_empty() {
            self.emit(place, if is_brief { Kind::Brief(&text) } else { Kind::Request(&text) });
        }
    }

    /// Text or JSON in which the agent keeps what hooks added. Only our own hint gives an event.
    pub fn hook_context(&mut self, place: &Place, stored: &str) {
        static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(HINT_MARK));
        let Some(start) = MARK.find(stored.as_bytes()) else { return };
        let rest = &stored[start + HINT_MARK.len()..];
        if let Some(hint) = rest.strip_prefix('\n').or_else(|| rest.strip_prefix("\\n")) {
            self.emit(place, Kind::Hint(hint));
        }
    }

    /// A kind of record that gives no event. Unless it is among the `known`, `doctor` shows it as drift.
    pub fn pass_over(&self, kind: &str, known: &[&str]) {
        if !known.contains(&kind) {
            self.scan.unknown_kind(kind);
        }
    }
}
