//! Cuts a handoff down to what fits one screen.

use crate::answer::handoff::{ChangeState, Handoff};
use crate::extract::prose::{self, request, shortened};

const MAX_GOAL_CHARS: usize = 280;
const MAX_REQUEST_CHARS: usize = 240;
const MAX_LEFT_OFF_CHARS: usize = 480;
const MAX_ITEM_CHARS: usize = 160;
const MAX_COMMAND_CHARS: usize = 80;
const MAX_STEPS: usize = 5;
const MAX_REMEMBERED: usize = 2;
const MAX_FILES: usize = 5;
const MAX_COMMITS: usize = 3;

pub fn shorten(handoff: &mut Handoff) {
    let adds_something = handoff.last_request != handoff.goal && request::has_content(&handoff.last_request);
    handoff.goal = prose::digest(request::without_lead_in(&handoff.goal), MAX_GOAL_CHARS);
    let last_request = prose::digest(request::without_lead_in(&handoff.last_request), MAX_REQUEST_CHARS);
    handoff.last_request = if adds_something { last_request } else { handoff.goal.clone() };
    handoff.delivered = handoff.delivered.take().map(|delivered| shortened(&delivered, MAX_GOAL_CHARS));
    if let Some(tests) = &mut handoff.tests {
        tests.command = shortened(without_plumbing(&tests.command), MAX_COMMAND_CHARS);
    }
    handoff.left_off = prose::digest(&handoff.left_off, MAX_LEFT_OFF_CHARS);
    handoff.plan = None;
    // The next steps name them.
    handoff.open_errors.clear();
    handoff.next_steps.truncate(MAX_STEPS);
    handoff.preferences.truncate(MAX_REMEMBERED);
    for list in [&mut handoff.decisions, &mut handoff.dead_ends] {
        list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
    }
    for item in [&mut handoff.decisions, &mut handoff.dead_ends, &mut handoff.preferences].into_iter().flatten() {
        *item = shortened(item, MAX_ITEM_CHARS);
    }
    // Git has the files that are committed.
    let count = handoff.files.len();
    handoff.files.retain(|file| !matches!(file.state, Some(ChangeState::Committed | ChangeState::Missing)));
    handoff.files.sort_by_key(|file| file.state.is_none());
    handoff.files.truncate(MAX_FILES);
    handoff.more_files = count - handoff.files.len();
    handoff.commits_since.drain(..handoff.commits_since.len().saturating_sub(MAX_COMMITS));
    handoff.earlier.retain(|session| !session.open_items.is_empty());
    for session in &mut handoff.earlier {
        session.open_items.truncate(MAX_REMEMBERED);
    }
}

/// A command without the `cd` before it and the redirects and filters after it.
fn without_plumbing(command: &str) -> &str {
    let after_cd = command.strip_prefix("cd ").and_then(|rest| rest.split_once(['&', ';', '\n'])).map(|(_, rest)| rest);
    let command = after_cd.unwrap_or(command).trim_start_matches(['&', ' ']);
    let last_step = command.rfind("&& ").map_or(0, |start| start + "&& ".len());
    let plumbing = [" 2>&1", " | "].iter().filter_map(|mark| command[last_step..].find(mark)).min();
    plumbing.map_or(command, |end| &command[..last_step + end])
}
