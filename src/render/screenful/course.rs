//! A short handoff of work that is under way. Its course has the requests and the replies, so nothing repeats them.

use crate::answer::handoff::Handoff;
use crate::extract::ending::Status;
use crate::extract::prose::{self, request, subject};

/// A request is known again by so much of it.
const OPENING_CHARS: usize = 30;

pub fn leave_to_it(handoff: &mut Handoff) {
    handoff.outcome = None;
    handoff.left_off = std::mem::take(&mut handoff.stop);
    handoff.last_request.clear();
    let goal = prose::opening_words(request::without_lead_in(&handoff.goal), usize::MAX).to_lowercase();
    let opening: String = goal.chars().take(OPENING_CHARS).collect();
    if handoff.course.iter().flat_map(|exchange| &exchange.request).any(|asked| asked.to_lowercase().contains(&opening))
    {
        handoff.goal.clear();
    }
    handoff.next_steps.retain(|step| !handoff.steps_in_the_course.contains(step));
    // It is then made of the same replies.
    if handoff.commits.is_empty() && handoff.delivered.is_none() {
        handoff.description = None;
    }
    tell_a_lone_reply_as_the_summary(handoff);
}

/// One finished turn is the goal and what came of it.
fn tell_a_lone_reply_as_the_summary(handoff: &mut Handoff) {
    let is_lone = handoff.course.len() == 1
        && handoff.description.is_none()
        && handoff.commits.is_empty()
        && handoff.goal.is_empty();
    let Some(only) = handoff.course.pop_if(|only| is_lone && !only.is_unfinished) else { return };
    handoff.goal = only.request.filter(|asked| !subject::repeats(asked, &handoff.title)).unwrap_or_default();
    match handoff.session.status {
        Status::Waiting if handoff.left_off.is_empty() => handoff.left_off = only.reply,
        _ if handoff.files.is_empty() => handoff.last_reply = only.reply,
        _ => handoff.description = Some(only.reply),
    }
}
