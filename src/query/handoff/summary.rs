//! What a session's work is, in words that were written about it.

use super::delivery::Delivery;
use super::destination::Destination;
use super::gist;
use super::headline::{has_moved_on, opened, subjects};
use super::turns::Turn;
use crate::extract::landmarks::PullRequest;
use crate::extract::prose::subject::{self, Kind};
use crate::extract::prose::{description, request};
use crate::extract::steps::Step;
use crate::extract::{Work, commits};
use crate::git::Commit;

/// Of more commits than this, the subjects tell more than the replies.
const MAX_COMMITS_TOLD_BY_REPLIES: usize = 1;
/// A reply tells only of its own turn, so the others may have made no more than one part in this many of the changes.
const SHARE_OF_OTHER_TURNS: u64 = 3;
const MAX_VAGUE_COMMITS: usize = 4;

/// Pull requests and commits are written for those who were not there, so their words come before a reply's.
pub fn of(
    work: &Work,
    turns: &[Turn],
    delivery: &Delivery,
    destination: &Destination,
    is_automated: bool,
) -> Option<String> {
    // Of two tasks, it would be taken for the wrong one's.
    if has_moved_on(work) || opened(work).count() > 1 {
        return None;
    }
    let subjects = subjects(work, delivery);
    let has_other_work = destination.is_mostly_earlier_work && !subjects.is_empty();
    let tells_its_work = |opened: &&PullRequest| !has_other_work && !is_outgrown(work, opened);
    let of_pull_request = || opened(work).next().filter(tells_its_work)?.description.clone();
    let explained = delivery.descriptions.iter().flatten().count();
    let of_commit = || {
        let is_all_of_it = |commit: &Commit| delivery.commits.len() == 1 || subjects == [commit.subject.as_str()];
        let place = delivery.commits.iter().position(is_all_of_it)?;
        delivery.descriptions.get(place)?.clone().filter(|_| explained == 1)
    };
    let is_told_by_messages = explained > 1 || (explained == 1 && subjects.len() > 1);
    of_pull_request().or_else(of_commit).or_else(|| match is_automated {
        _ if is_told_by_messages => None,
        true => description::of_automated_reply(main_reply(work, turns, subjects.is_empty())?),
        false => of_replies(work, turns, delivery, &subjects),
    })
}

/// `subjects` are those that name work.
fn of_replies(work: &Work, turns: &[Turn], delivery: &Delivery, subjects: &[&str]) -> Option<String> {
    let is_all_there_is =
        !delivery.commits.iter().any(|commit| subject::can_be_a_title(&commit.subject)) && subjects.is_empty();
    let reply = main_reply(work, turns, is_all_there_is).filter(|_| subjects.len() <= MAX_COMMITS_TOLD_BY_REPLIES);
    let whole = reply.and_then(description::of_reply);
    let gist = || gist::of(work, turns, delivery);
    let are_vague = subjects.len() <= MAX_VAGUE_COMMITS && subjects.iter().all(|told| subject::is_vague(told));
    match whole {
        Some(whole) if is_all_there_is || !whole.contains("\n- ") => Some(whole),
        // Beside a subject that says it all, a list of files and parts is only more to get wrong.
        Some(whole) => gist().or(are_vague.then_some(whole)),
        None if are_vague => gist().or_else(|| gist::outline(work, turns)),
        None if subjects.iter().all(|told| subject::says_little(told)) => gist::outline(work, turns),
        None => None,
    }
}

/// Much was changed after its text was written, and more than upkeep was committed.
fn is_outgrown(work: &Work, opened: &PullRequest) -> bool {
    let total = work.changed_lines();
    let later_runs = work.steps.iter().filter(|step| step.at > opened.at).filter_map(Step::run);
    (total - work.changed_lines_before(opened.at)) * SHARE_OF_OTHER_TURNS > total
        && commits::standing_subjects(later_runs).into_iter().any(|later| subject::kind(later) < Kind::Upkeep)
}

/// The reply to the turn that made most of the changes. Even one line changed after it may have made it untrue, so
/// an earlier reply is taken only if nothing else tells of the work.
fn main_reply<'w>(work: &'w Work, turns: &[Turn], is_all_there_is: bool) -> Option<&'w str> {
    let total: u64 = turns.iter().map(|turn| turn.size).sum();
    let share_of_others = if is_all_there_is { 2 } else { SHARE_OF_OTHER_TURNS };
    let place = turns.iter().rposition(|turn| turn.size > 0 && (total - turn.size) * share_of_others <= total)?;
    let is_last = turns[place + 1..].iter().all(|later| later.size == 0);
    let reply = work.closings.get(place).filter(|_| is_last || (is_all_there_is && !turns[place].is_overtaken))?;
    // A request may have broken into the turn, and the reply then answers only that.
    let asked = work.requests.iter().rfind(|asked| asked.at < reply.at && request::has_content(&asked.text));
    let untold = asked.map_or(0, |asked| work.changed_lines_before(asked.at));
    (untold * SHARE_OF_OTHER_TURNS <= work.changed_lines()).then_some(&reply.text)
}
