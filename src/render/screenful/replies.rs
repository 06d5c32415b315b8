//! Which of the agent's own words a short handoff keeps: its plan's, and those of its replies.

use super::{has_a_telling_commit, is_told_by_its_commits};
use crate::answer::handoff::Handoff;
use crate::extract::ending::Status;
use crate::extract::prose::{self, description, outcome};
use crate::render::figures::joined;

const MAX_LEFT_OFF_CHARS: usize = 800;
const MAX_FINDINGS_CHARS: usize = 1_800;

/// A plan was written for a reader who was not there, so it says what nothing else does.
pub fn tell_the_purpose(handoff: &mut Handoff) {
    let has_commit_messages = handoff.commits.iter().any(|commit| commit.description.is_some());
    let is_summed_up = handoff.description.is_some() && has_a_telling_commit(handoff);
    handoff.purpose.take_if(|_| has_commit_messages || is_summed_up);
    if handoff.purpose.is_some() {
        handoff.goal.clear();
    }
}

/// Work that is committed is told by its description. The last reply is needed only where it was left unfinished.
pub fn shorten(handoff: &mut Handoff) {
    let is_automated = handoff.session.info.automated;
    handoff.tasks_done.clear();
    handoff.outcome = None;
    let is_overtaken = match handoff.session.status {
        Status::Completed => false,
        Status::Interrupted => handoff.finished,
        _ => handoff.finished && handoff.committed_in.is_some(),
    };
    if is_told_by_its_commits(handoff) || is_overtaken {
        handoff.left_off.clear();
        handoff.last_request.clear();
        // What is left of a closing offer, or of a record that ends at its commit, is no news.
        handoff.session.status = Status::Completed;
        return;
    }
    let mut reply = handoff.left_off.clone();
    let is_merged_since = handoff.merged_at.as_ref().is_some_and(|at| *at > handoff.session.info.ended_at);
    let is_answered = is_merged_since || (handoff.committed && handoff.committed_in.is_some());
    if handoff.session.status == Status::Waiting && is_answered && handoff.next_steps.is_empty() {
        // The merge or the commit has answered its closing offer.
        let is_told = !handoff.committed && (handoff.description.is_some() || handoff.purpose.is_some());
        reply = if is_told { String::new() } else { outcome::account(&reply) };
        handoff.session.status = Status::Completed;
    }
    let has_made_changes = handoff.session.status == Status::Completed && !handoff.files.is_empty();
    if has_made_changes {
        reply = description::without_good_news(&reply);
    }
    // Where nothing was changed, the reply is all of the work.
    let room =
        if handoff.files.is_empty() && handoff.commits.is_empty() { MAX_FINDINGS_CHARS } else { MAX_LEFT_OFF_CHARS };
    let opening = description::of_automated_reply(&reply).filter(|_| is_automated);
    let excerpt = opening.unwrap_or_else(|| prose::excerpt(&reply, room));
    // Of a reply that is mostly code, only the words that led in to it may be left.
    let digest =
        || Some(prose::digest(&reply, room)).filter(|told| !reply.contains("```") || outcome::tells_of_work(told));
    handoff.left_off = if excerpt.is_empty() { digest().unwrap_or_default() } else { excerpt };
    tell_the_last_reply_once(handoff);
    // Under "Left off", an account of finished work would be taken for what is left to do.
    if handoff.session.status == Status::Completed && handoff.continued_in.is_none() {
        let reply = std::mem::take(&mut handoff.left_off);
        if handoff.description.is_none() || outcome::tells_of_work(&reply) {
            handoff.last_reply = reply;
        } else {
            // Without its answer, it would seem to have got none.
            handoff.last_request.clear();
        }
    }
}

/// The summary may be made of the same reply, or end with a line from it.
fn tell_the_last_reply_once(handoff: &mut Handoff) {
    let left_off = handoff.left_off.to_lowercase();
    let is_repeated = |line: &str| !line.is_empty() && left_off.contains(&line.trim_start_matches("- ").to_lowercase());
    let Some(description) = &handoff.description else { return };
    if description.lines().next().is_some_and(is_repeated) {
        let is_at_an_end = handoff.session.status == Status::Completed;
        handoff.description = is_at_an_end.then(|| std::mem::take(&mut handoff.left_off));
    } else {
        handoff.description = Some(joined(description.lines().filter(|line| !is_repeated(line)), "\n"));
    }
}
