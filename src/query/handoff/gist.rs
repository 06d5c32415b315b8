//! The few sentences of a session's replies that tell most of its work.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use providers::Order;

use super::delivery::{Delivery, claimed};
use super::turns::{Turn, has_only_tests};
use crate::extract::Work;
use crate::extract::prose::statements::{self, Statement};
use crate::extract::prose::{request, subject};
use crate::extract::requests::distinct;
use crate::extract::steps::Step;
use crate::extract::test_status::is_test_file;

const MAX_STATEMENTS: usize = 3;
/// A statement gains one for each thing that it names with the commits or the branch, up to this.
const MAX_TOPIC_WEIGHT: usize = 3;
/// It gains this much if its turn made all of the changes.
const WEIGHT_OF_ALL_CHANGES: f64 = 3.0;
const MIN_WEIGHT: f64 = 5.0;
/// A turn that changed less than one part in this many only touched the work up.
const SHARE_OF_SMALL_TURN: u64 = 8;

const PARTS_OF_AN_OUTLINE: RangeInclusive<usize> = 2..=8;
/// A shorter name is in many lines by chance.
const MIN_NAME_CHARS: usize = 9;

struct Candidate {
    place: usize,
    weight: f64,
    text: String,
    is_a_part: bool,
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
    // Alone, a line about one file or function would be taken for all of the work.
    if matches!(&chosen[..], [only] if only.is_a_part) {
        return None;
    }
    chosen.order_by_key(|candidate| candidate.place);
    let mark = if chosen.len() > 1 { "- " } else { "" };
    let lines: Vec<String> = chosen.iter().map(|candidate| format!("{mark}{}", candidate.text)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The headings under which the replies told of several changes. Later touches seldom make a heading untrue.
pub fn outline(work: &Work, turns: &[Turn]) -> Option<String> {
    let total: u64 = turns.iter().map(|turn| turn.size).sum();
    let told = work.closings.iter().zip(turns).filter(|(_, turn)| still_counts(turn, total));
    let (mut parts, mut covered) = (Vec::new(), 0);
    for (reply, turn) in told {
        let own = statements::parts(&reply.text);
        covered += if own.is_empty() { 0 } else { turn.size };
        parts.extend(own);
    }
    let lines: Vec<String> = distinct(parts, |part| part).iter().map(|part| format!("- {part}")).collect();
    (PARTS_OF_AN_OUTLINE.contains(&lines.len()) && covered * 2 > total).then(|| lines.join("\n"))
}

fn still_counts(turn: &Turn, total: u64) -> bool {
    turn.size > 0 && turn.size * SHARE_OF_SMALL_TURN >= total && !turn.is_overtaken
}

/// A later turn changed lines of source that have a name which it quotes, so it may no longer be true.
fn is_reworked(work: &Work, statement: &str, said: Timestamp) -> bool {
    let later = work.steps.iter().filter(|step| step.at > said).filter_map(Step::touch);
    let mut diffs = later.filter(|touch| !is_test_file(&touch.path)).filter_map(|touch| touch.diff.as_deref());
    let quoted =
        statement.split('`').skip(1).step_by(2).flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let names: Vec<&str> = quoted.filter(|name| name.len() >= MIN_NAME_CHARS).collect();
    diffs.any(|diff| names.iter().any(|name| diff.contains(name)))
}

fn candidates(work: &Work, turns: &[Turn], delivery: &Delivery) -> Vec<Candidate> {
    let branch = work.landmarks.branches.last().and_then(|(_, branch)| request::branch_title(branch));
    let subjects: Vec<&str> =
        delivery.commits.iter().map(|commit| commit.subject.as_str()).chain(claimed(work)).collect();
    let topic = format!("{} {}", subjects.join(" "), branch.unwrap_or_default());
    let total: u64 = turns.iter().map(|turn| turn.size).sum();
    let is_about_tests = has_only_tests(work);
    let mut candidates = Vec::new();
    for (reply, turn) in work.closings.iter().zip(turns).filter(|(_, turn)| still_counts(turn, total)) {
        let by_size = (turn.size as f64 / total as f64).sqrt() * WEIGHT_OF_ALL_CHANGES;
        let holds = |told: &Statement| (is_about_tests || !told.is_aside) && !is_reworked(work, &told.text, reply.at);
        for told in statements::of_reply(&reply.text).into_iter().filter(holds) {
            let by_topic = subject::things_in_common(&told.text, &topic).min(MAX_TOPIC_WEIGHT);
            let weight = f64::from(told.weight) + by_topic as f64 + by_size;
            candidates.push(Candidate { place: candidates.len(), weight, text: told.text, is_a_part: told.is_a_part });
        }
    }
    candidates
}
