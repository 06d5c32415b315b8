//! A parent's `progress` records repeat its subagents' calls. They stand in for a subagent whose own file is gone.

use std::ops::Deref;

use rustc_hash::FxHashSet;

use super::record::Record;
use crate::kit::json;

/// The subagent's id and its record, unless it has a file of its own, which counts instead.
pub fn stand_in<'a>(
    record: &Record<'a>,
    filed: &impl Deref<Target = FxHashSet<String>>,
) -> Option<(String, Record<'a>)> {
    let progress = &record.data;
    if progress.kind.str() != "agent_progress" {
        return None;
    }
    let agent = progress.agent_id.non_empty().filter(|agent| !filed.contains(agent))?;
    Some((agent, json::object(progress.message.json())?))
}
