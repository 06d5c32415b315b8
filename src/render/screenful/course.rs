//! A short handoff of work that is under way. Its course has the requests and the replies, so nothing repeats them.

use super::MAX_GOAL_CHARS;
use crate::answer::handoff::Handoff;
use crate::extract::ending::Status;
use crate::extract::prose::{asked, request, subject};

/// A request is known again by so much of it.
const OPENING_CHARS: usize = 30;

/// `goal` is whole. Even one that is not put plainly tells what the later turns are about.
pub fn leave_to_it(handoff: &mut Handoff, goal: &str) {
    handoff.outcome = None;
    handoff.left_off = std::mem::take(&mut handoff.stop);
    handoff.last_request.clear();
    handoff.next_steps.retain(|step| !handoff.steps_in_the_course.contains(step));
    // It is then made of the same replies.
    let has_delivered = handoff.has_delivered();
    handoff.description.take_if(|_| !has_delivered);
    let goal = asked::in_brief(request::without_lead_in(goal), MAX_GOAL_CHARS);
    let opening: String = goal.to_lowercase().chars().take(OPENING_CHARS).collect();
    let mut requests = handoff.course.iter().flat_map(|exchange| &exchange.request);
    let is_in_the_course = !goal.is_empty() && requests.any(|asked| asked.to_lowercase().contains(&opening));
    let is_told = has_delivered || handoff.purpose.is_some() || subject::repeats(&goal, &handoff.title);
    handoff.goal = if is_told || is_in_the_course { String::new() } else { goal };
    if !has_delivered {
        tell_a_lone_turn_as_any_other_work(handoff, is_in_the_course);
    }
}

/// One finished turn is a request and what came of it.
fn tell_a_lone_turn_as_any_other_work(handoff: &mut Handoff, is_the_first: bool) {
    let is_lone = handoff.course.len() == 1;
    let Some(only) = handoff.course.pop_if(|only| is_lone && !only.is_unfinished) else { return };
    let request = only.request.filter(|asked| !subject::repeats(asked, &handoff.title)).unwrap_or_default();
    if is_the_first {
        handoff.goal = request;
    } else {
        handoff.last_request = request;
    }
    match handoff.session.status {
        Status::Waiting if handoff.left_off.is_empty() => handoff.left_off = only.reply,
        _ if handoff.files.is_empty() => handoff.last_reply = only.reply,
        _ => handoff.description = Some(only.reply),
    }
}
