//! What a session's work is, in words that were written about it.

use std::cmp::Reverse;

use providers::Order;

use super::delivery::Delivery;
use super::headline::{has_moved_on, opened, subjects};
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
const MAX_TURNS_LISTED: usize = 5;

/// Pull requests and commits are written for those who were not there, so their words come before a reply's.
pub fn of(work: &Work, delivery: &Delivery, is_automated: bool) -> Option<String> {
    // Of two tasks, it would be taken for the wrong one's.
    if has_moved_on(work) || opened(work).count() > 1 {
        return None;
    }
    let subjects = subjects(work, delivery);
    let of_pull_request = || opened(work).next().filter(|opened| !is_outgrown(work, opened))?.description.clone();
    let explained = delivery.descriptions.iter().flatten().count();
    let of_commit = || {
        let is_all_of_it = |commit: &Commit| delivery.commits.len() == 1 || subjects == [commit.subject.as_str()];
        let place = delivery.commits.iter().position(is_all_of_it)?;
        delivery.descriptions.get(place)?.clone().filter(|_| explained == 1)
    };
    let of_replies = || {
        if is_automated {
            return description::of_automated_reply(main_reply(work)?);
        }
        let told = turn_by_turn(work).or_else(|| description::of_reply(main_reply(work)?));
        told.filter(|_| subjects.len() <= MAX_COMMITS_TOLD_BY_REPLIES)
    };
    of_pull_request().or_else(of_commit).or_else(|| of_replies().filter(|_| explained <= 1))
}

/// Much was changed after its text was written, and more than upkeep was committed.
fn is_outgrown(work: &Work, opened: &PullRequest) -> bool {
    let total = work.changed_lines();
    let later_runs = work.steps.iter().filter(|step| step.at > opened.at).filter_map(Step::run);
    (total - work.changed_lines_before(opened.at)) * SHARE_OF_OTHER_TURNS > total
        && commits::standing_subjects(later_runs).into_iter().any(|later| subject::kind(later) < Kind::Upkeep)
}

/// The reply to the turn that made most of the changes. Even one line changed after it may have made it untrue.
fn main_reply(work: &Work) -> Option<&str> {
    let changed = work.changed_lines_by_turn();
    let turn = (0..changed.len()).max_by_key(|turn| changed[*turn]).filter(|turn| changed[*turn] > 0)?;
    let total: u64 = changed.iter().sum();
    let reply = work.closings.get(turn).filter(|_| changed[turn + 1..].iter().all(|later| *later == 0))?;
    // A request may have broken into the turn, and the reply then answers only that.
    let asked = work.requests.iter().rfind(|asked| asked.at < reply.at && request::has_content(&asked.text));
    let untold = (total - changed[turn]).max(asked.map_or(0, |asked| work.changed_lines_before(asked.at)));
    (untold * SHARE_OF_OTHER_TURNS <= total).then_some(&reply.text)
}

/// A sentence for each of the largest turns, in order, so that a later one is seen to correct an earlier.
fn turn_by_turn(work: &Work) -> Option<String> {
    let changed = work.changed_lines_by_turn();
    let turns = work.closings.iter().enumerate().filter(|(turn, _)| changed[*turn] > 0);
    let mut told: Vec<(usize, String)> =
        turns.filter_map(|(turn, reply)| Some((turn, description::in_a_sentence(&reply.text)?))).collect();
    told.order_by_key(|(turn, _)| Reverse(changed[*turn]));
    told.truncate(MAX_TURNS_LISTED);
    told.order_by_key(|(turn, _)| *turn);
    let lines_told: u64 = told.iter().map(|(turn, _)| changed[*turn]).sum();
    let lines: Vec<String> = told.into_iter().map(|(_, sentence)| format!("- {sentence}")).collect();
    (lines.len() > 1 && lines_told * 2 > changed.iter().sum()).then(|| lines.join("\n"))
}
