//! The few sentences of a session's replies that tell most of its work.

use providers::Order;

use super::delivery::{Delivery, claimed};
use super::turns::{Turn, has_only_tests};
use crate::extract::Work;
use crate::extract::prose::{request, statements, subject};

const MAX_STATEMENTS: usize = 3;
/// A statement gains one for each thing that it names with the commits or the branch, up to this.
const MAX_TOPIC_WEIGHT: usize = 3;
/// It gains this much if its turn made all of the changes.
const WEIGHT_OF_ALL_CHANGES: f64 = 3.0;
const MIN_WEIGHT: f64 = 5.0;
/// A turn that changed less than one part in this many only touched the work up.
const SHARE_OF_SMALL_TURN: u64 = 8;

struct Candidate {
    place: usize,
    weight: f64,
    text: String,
}

/// In the order in which they were said.
pub fn of(work: &Work, turns: &[Turn], delivery: &Delivery) -> Option<String> {
    let mut candidates = candidates(work, turns, delivery);
    candidates.order_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates.into_iter().take_while(|candidate| candidate.weight >= MIN_WEIGHT) {
        let is_new = !chosen.iter().any(|better| subject::repeats(&candidate.text, &better.text));
        if is_new && chosen.len() < MAX_STATEMENTS {
            chosen.push(candidate);
        }
    }
    chosen.order_by_key(|candidate| candidate.place);
    let mark = if chosen.len() > 1 { "- " } else { "" };
    let lines: Vec<String> = chosen.iter().map(|candidate| format!("{mark}{}", candidate.text)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn candidates(work: &Work, turns: &[Turn], delivery: &Delivery) -> Vec<Candidate> {
    let branch = work.landmarks.branches.last().and_then(|(_, branch)| request::branch_title(branch));
    let subjects: Vec<&str> =
        delivery.commits.iter().map(|commit| commit.subject.as_str()).chain(claimed(work)).collect();
    let topic = format!("{} {}", subjects.join(" "), branch.unwrap_or_default());
    let total: u64 = turns.iter().map(|turn| turn.size).sum();
    let still_counts = |turn: &Turn| turn.size > 0 && turn.size * SHARE_OF_SMALL_TURN >= total && !turn.is_overtaken;
    let is_about_tests = has_only_tests(work);
    let mut candidates = Vec::new();
    for (reply, turn) in work.closings.iter().zip(turns).filter(|(_, turn)| still_counts(turn)) {
        let by_size = (turn.size as f64 / total as f64).sqrt() * WEIGHT_OF_ALL_CHANGES;
        for told in statements::of_reply(&reply.text).into_iter().filter(|told| is_about_tests || !told.is_aside) {
            let by_topic = subject::things_in_common(&told.text, &topic).min(MAX_TOPIC_WEIGHT);
            let weight = f64::from(told.weight) + by_topic as f64 + by_size;
            candidates.push(Candidate { place: candidates.len(), weight, text: told.text });
        }
    }
    candidates
}
