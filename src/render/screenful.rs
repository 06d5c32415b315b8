//! Cuts a handoff down to what fits one screen.

use crate::answer::handoff::{ChangeState, Handoff};
use crate::extract::prose::{self, shortened};

const MAX_GOAL_CHARS: usize = 280;
const MAX_REQUEST_CHARS: usize = 160;
const MAX_LEFT_OFF_CHARS: usize = 480;
const MAX_ITEM_CHARS: usize = 160;
const MAX_STEPS: usize = 5;
const MAX_REMEMBERED: usize = 2;
const MAX_FILES: usize = 5;
const MAX_COMMITS: usize = 3;

pub fn shorten(handoff: &mut Handoff) {
    let is_only_request = handoff.last_request == handoff.goal;
    handoff.goal = prose::digest(&handoff.goal, MAX_GOAL_CHARS);
    handoff.last_request =
        if is_only_request { handoff.goal.clone() } else { prose::digest(&handoff.last_request, MAX_REQUEST_CHARS) };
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
    // What still needs attention comes first. Of work that is all committed, the files tell little.
    let needs_attention = handoff.files.iter().filter(|file| file.state == Some(ChangeState::Uncommitted)).count();
    handoff.more_files = handoff.files.len().saturating_sub(if needs_attention > 0 {
        needs_attention.min(MAX_FILES)
    } else {
        MAX_FILES
    });
    handoff.files.truncate(handoff.files.len() - handoff.more_files);
    handoff.commits_since.drain(..handoff.commits_since.len().saturating_sub(MAX_COMMITS));
    handoff.earlier.retain(|session| !session.open_items.is_empty());
    for session in &mut handoff.earlier {
        session.open_items.truncate(MAX_REMEMBERED);
    }
}
