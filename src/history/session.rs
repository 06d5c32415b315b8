//! One session of one source.

use std::cmp::Ordering;
use std::ops::{ControlFlow, Deref};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use jiff::{SignedDuration, Timestamp};
use providers::{Details, Event, Focus, Kind, Needle, Provider, Starter, Transcript, Window};

use crate::redact;
use crate::text::Redactor;

/// Records step back in time, by five hours in the worst case measured. A file whose head and tail lie further than
/// this from a window is passed over.
const MAX_STEP_BACK: SignedDuration = SignedDuration::from_hours(6);
/// Joins a session's id to that of a subagent that is stored inside it.
pub const INLINE_MARK: char = ':';

#[derive(Clone)]
pub struct Session(Arc<SessionState>);

/// What the clones of a [`Session`] share.
pub struct SessionState {
    pub id: String,
    pub provider: &'static dyn Provider,
    transcript: Arc<dyn Transcript>,
    redactor: Redactor,
    /// The top-level session that this one is stored beneath or inside.
    owner_id: Option<String>,
    inline_agent: Option<String>,
    last_active: OnceLock<Option<Timestamp>>,
    nested: OnceLock<Vec<Session>>,
}

/// Whether a read also gives the events of subagents that are stored inside the session.
#[derive(Clone, Copy, PartialEq)]
pub enum InlineSubagents {
    Included,
    LeftOut,
}

/// What a list shows of a session.
pub struct Facts {
    pub details: Details,
    /// The first request or brief.
    pub opening: Option<String>,
    pub started: Timestamp,
    pub ended: Timestamp,
}

impl Deref for Session {
    type Target = SessionState;

    fn deref(&self) -> &SessionState {
        &self.0
    }
}

impl Session {
    pub(super) fn new(
        provider: &'static dyn Provider,
        transcript: Box<dyn Transcript>,
        owner_id: Option<String>,
        redactor: Redactor,
    ) -> Self {
        let id = transcript.id().to_owned();
        let transcript = Arc::from(transcript);
        Self(Arc::new(SessionState {
            id,
            provider,
            transcript,
            redactor,
            owner_id,
            inline_agent: None,
            last_active: OnceLock::new(),
            nested: OnceLock::new(),
        }))
    }

    pub fn source(&self) -> &'static str {
        self.provider.name()
    }

    /// Tells sessions apart within one call.
    pub fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn path(&self) -> &Path {
        self.transcript.path()
    }

    pub fn agent_kind(&self) -> Option<String> {
        self.transcript.agent_kind()
    }

    pub fn size(&self) -> u64 {
        self.transcript.size()
    }

    pub fn can_resume(&self) -> bool {
        self.transcript.can_resume()
    }

    pub fn has_results(&self) -> bool {
        self.transcript.has_results()
    }

    /// Where it started, unless the agent moved it out of there.
    pub fn folder(&self) -> &str {
        self.folders().last().unwrap_or("")
    }

    pub(super) fn remote(&self) -> Option<String> {
        self.transcript.remote()
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &str> {
        let first = self.transcript.outline().map_or("", |outline| &outline.folder);
        [first].into_iter().chain(self.transcript.moved_to())
    }

    /// `None` for a file that holds no session.
    pub fn opened(&self) -> Option<Timestamp> {
        self.transcript.outline().map(|outline| outline.opened)
    }

    pub fn starter(&self) -> Starter {
        self.transcript.starter()
    }

    pub fn parent_id(&self) -> Option<&String> {
        if self.inline_agent.is_some() {
            return self.owner_id.as_ref();
        }
        if !self.transcript.may_have_parent() {
            return None;
        }
        self.transcript.outline()?.parent_id.as_ref()
    }

    pub(super) fn owner_id(&self) -> Option<&String> {
        self.owner_id.as_ref()
    }

    pub fn last_active(&self) -> Option<Timestamp> {
        *self.last_active.get_or_init(|| self.transcript.last_active().or_else(|| self.opened()))
    }

    pub fn newer_first(&self, other: &Self) -> Ordering {
        (other.last_active(), &self.id).cmp(&(self.last_active(), &other.id))
    }

    /// A file is too old only if both its records and its modification time say so: either alone can be wrong.
    pub fn may_overlap(&self, window: Window) -> bool {
        let Window { since, until } = window.widened(MAX_STEP_BACK);
        let is_too_old = since.is_some() && self.transcript.modified() < since && self.last_active() < since;
        !is_too_old && until.is_none_or(|until| self.opened().is_some_and(|opened| opened < until))
    }

    /// By its records' times, unless it was last written in the window: its last line may be the damaged one. For a file
    /// that holds no session, there is only that time.
    pub(super) fn lies_outside(&self, window: Window) -> bool {
        let Window { since, until } = window.widened(MAX_STEP_BACK);
        let modified = self.transcript.modified();
        if modified.is_some_and(|modified| window.contains(modified)) {
            return false;
        }
        let has_ended = self.last_active().or(modified).is_some_and(|last| Some(last) < since);
        has_ended || self.opened().zip(until).is_some_and(|(opened, until)| opened >= until)
    }

    /// Those of [`Self::nested`], if they have been listed.
    pub(super) fn known_nested(&self) -> &[Session] {
        self.nested.get().map_or(&[], Vec::as_slice)
    }

    /// Whether the last records are sure to be in the window, even if their times step back.
    pub fn ends_within(&self, window: Window, now: Timestamp) -> bool {
        let Some(last) = self.last_active() else { return false };
        let Window { since, until } = Window { since: Some(last), until: Some(last) }.widened(MAX_STEP_BACK);
        [since, until.map(|until| until.min(now).max(last))]
            .into_iter()
            .all(|end| end.is_some_and(|end| window.contains(end)))
    }

    pub(super) fn nested(&self) -> Vec<Session> {
        let beneath = |transcript| Self::new(self.provider, transcript, Some(self.id.clone()), self.redactor);
        self.nested.get_or_init(|| self.transcript.nested().into_iter().map(beneath).collect()).clone()
    }

    /// The subagents that are stored inside this session. Finding them takes a full read.
    pub fn inline_subagents(&self) -> Vec<Session> {
        let mut agents: Vec<(String, Timestamp)> = Vec::new();
        self.read(&Focus::default(), InlineSubagents::Included, |event| {
            if self.inline_agent.is_none()
                && let Some(agent) = event.inline_agent
            {
                match agents.iter_mut().rfind(|(known, _)| known == agent) {
                    Some((_, last)) => *last = event.at.max(*last),
                    None => agents.push((agent.to_owned(), event.at)),
                }
            }
            ControlFlow::Continue(())
        });
        let session = |(agent, last): (String, Timestamp)| SessionState {
            id: format!("{}{INLINE_MARK}{agent}", self.id),
            provider: self.provider,
            transcript: self.transcript.clone(),
            redactor: self.redactor,
            owner_id: Some(self.id.clone()),
            inline_agent: Some(agent),
            last_active: Some(last).into(),
            nested: Vec::new().into(),
        };
        agents.into_iter().map(|agent| Self(Arc::new(session(agent)))).collect()
    }

    /// The id of the subagent inside this session that an event belongs to.
    pub fn inline_id(&self, event: &Event) -> Option<String> {
        if self.inline_agent.is_some() {
            return None;
        }
        Some(format!("{}{INLINE_MARK}{}", self.id, event.inline_agent?))
    }

    pub fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        self.transcript.mentions(needles)
    }

    /// Gives the events in the focus's window.
    pub fn read(&self, focus: &Focus, inline: InlineSubagents, mut sink: impl FnMut(&Event) -> ControlFlow<()>) {
        let own = self.inline_agent.as_deref();
        // An inline subagent is a chain of lines that can be followed only from its start.
        let needed = if own.is_some() { Focus::default() } else { *focus };
        self.transcript.read(&needed, &mut |event| {
            let is_wanted = event.inline_agent == own || (inline == InlineSubagents::Included && own.is_none());
            if !is_wanted || !focus.window.contains(event.at) {
                return ControlFlow::Continue(());
            }
            let withheld = if self.redactor.is_on { redact::withhold(event) } else { None };
            sink(withheld.as_ref().unwrap_or(event))
        });
    }

    pub fn has_event_in(&self, window: Window) -> bool {
        let mut found = false;
        self.read(&Focus { window, ..Focus::default() }, InlineSubagents::Included, |event| {
            found = event.kind.is_activity();
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    /// `None` if nothing ever happened in it.
    pub fn facts(&self) -> Option<Facts> {
        let mut started: Option<Timestamp> = None;
        let mut opening = None;
        self.read(&Focus::default(), InlineSubagents::LeftOut, |event| {
            if event.kind.is_activity() {
                started = Some(started.map_or(event.at, |started| started.min(event.at)));
            }
            let (Kind::Request(text) | Kind::Brief(text)) = event.kind else { return ControlFlow::Continue(()) };
            opening = Some(text.to_owned());
            ControlFlow::Break(())
        });
        let started = started?;
        let mut details = self.transcript.details();
        if self.inline_agent.is_some() {
            details = Details { branch: details.branch, ..Details::default() };
        }
        Some(Facts { details, opening, started, ended: self.last_active().map_or(started, |last| last.max(started)) })
    }
}
