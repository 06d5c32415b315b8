//! What a rollout's first records say.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::record::{Envelope, Payload};
use super::store::Thread;
use crate::kit::json::{Raw, record};
use crate::kit::jsonl::Extent;
use crate::text::{decode, element};
use crate::{Outline, Starter, paths};

/// Where there is no `cwd` in the header, one of the first messages has it.
const MAX_HEAD_RECORDS: u64 = 12;
const SHORT_HEAD_BYTES: u64 = 2 << 10;
pub const IMPORTED_TURN: &str = "external-import-turn-";

#[derive(Default)]
pub struct Head {
    folder: Option<String>,
    pub opened: Option<Timestamp>,
    parent_id: Option<String>,
    pub is_subagent: bool,
    pub agent_kind: Option<String>,
    /// It begins with another agent's session, which counts where it was held.
    pub is_imported: bool,
    pub starter: Starter,
    pub task_name: Option<String>,
    pub branch: Option<String>,
    pub remote: Option<String>,
    pub forked_from: Option<String>,
    /// The thread whose header follows this one's, when history was copied.
    pub copied_from: Option<String>,
    pub own_start_ordinal: Option<u64>,
    pub has_envelope: bool,
    /// Whether each command is stored as an event when it ends.
    pub is_paginated: bool,
}

record!(Origin { subagent: Subagent<'a> });
record!(
    /// A built-in subagent, such as the reviewer, is only named.
    NamedOrigin { subagent }
);
record!(Subagent { thread_spawn: Spawn<'a> });
record!(Spawn { parent_thread_id, agent_path, agent_role });
record!(Git { branch, repository_url });

impl Head {
    pub fn read(thread: &Thread) -> Self {
        let mut head = Self::default();
        let mut has_header = false;
        thread.each_record(|record, number| {
            let payload = &record.payload;
            if record.kind() != "session_meta" {
                let context = || element(&payload.content.text(), "cwd").map(str::to_owned);
                head.folder = head.folder.take().or_else(|| payload.cwd.non_empty()).or_else(context);
                head.opened = head.opened.or(record.timestamp.time());
                head.has_envelope |= !record.is_bare;
                head.is_imported |= payload.turn_id.str().starts_with(IMPORTED_TURN);
            } else if !has_header {
                has_header = true;
                head = Self::from_header(record);
                return ControlFlow::Continue(());
            } else {
                head.copied_from = payload.id.non_empty().filter(|id| *id != thread.id);
            }
            if head.folder.is_some() || number >= MAX_HEAD_RECORDS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        head
    }

    fn from_header(record: &Envelope) -> Self {
        let header: &Payload = &record.payload;
        let origin: Origin = header.source.object();
        let spawn = &origin.subagent.thread_spawn;
        Self {
            folder: header.cwd.non_empty(),
            opened: header.timestamp.time().or(record.timestamp.time()),
            parent_id: header.parent_thread_id.non_empty().or(spawn.parent_thread_id.non_empty()),
            is_subagent: header.source.json().contains("\"subagent\"") || header.parent_thread_id.is_present(),
            agent_kind: spawn.agent_role.non_empty().or(header.source.object::<NamedOrigin>().subagent.non_empty()),
            starter: starter(header.source),
            task_name: spawn.agent_path.non_empty().map(|path| paths::name(&path).replace('_', " ")),
            branch: header.git.object::<Git>().branch.non_empty(),
            remote: header.git.object::<Git>().repository_url.non_empty(),
            forked_from: header.forked_from_id.non_empty(),
            copied_from: None,
            is_imported: false,
            own_start_ordinal: header.subagent_history_start_ordinal.number(),
            has_envelope: !record.is_bare,
            is_paginated: header.history_mode.str() == "paginated",
        }
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline {
            folder: self.folder.clone().unwrap_or_default(),
            opened: self.opened?,
            parent_id: self.parent_id.clone(),
        })
    }
}

/// `source` is a word, or an object that names a kind of subagent.
fn starter(source: Raw) -> Starter {
    const STARTERS: &[(&str, Starter)] = &[
        ("\"thread_spawn\"", Starter::Person),
        ("\"review\"", Starter::Reviewer),
        ("\"guardian\"", Starter::Upkeep),
        ("\"memory_consolidation\"", Starter::Upkeep),
        ("\"compact\"", Starter::Upkeep),
        ("\"internal\"", Starter::Upkeep),
        ("\"exec\"", Starter::Program),
        ("\"mcp\"", Starter::Program),
    ];
    STARTERS.iter().find(|(mark, _)| source.json().contains(mark)).map_or(Starter::Person, |(_, starter)| *starter)
}

pub fn outline(thread: &Thread) -> Option<Outline> {
    let outline = short_outline(thread).or_else(|| thread.head().outline());
    if outline.is_none() {
        let mut ended_lines = 0;
        let lost = thread.log.file().lines(Extent::Whole, &thread.log.scan, |line| {
            ended_lines += u64::from(line.is_ended);
            ControlFlow::Continue(())
        });
        thread.log.report_damage(lost + ended_lines);
    }
    outline
}

/// The header is mostly the model's instructions, tens of kilobytes of them, and what we need comes before those.
fn short_outline(thread: &Thread) -> Option<Outline> {
    let opening = thread.log.file().opening(SHORT_HEAD_BYTES);
    let cut = memchr::memmem::find(&opening, b"\"base_instructions\"")?;
    let closed = format!("{}\"cut\":0}}}}", decode(&opening[..cut]));
    let record = Envelope::parse(&closed).filter(|record| record.kind() == "session_meta")?;
    let head = Head::from_header(&record);
    let is_complete =
        head.folder.is_some() && record.payload.source.is_present() && head.is_subagent == head.parent_id.is_some();
    if is_complete { head.outline() } else { None }
}
