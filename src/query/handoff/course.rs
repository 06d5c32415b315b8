//! What was asked and answered, where no commit tells of it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use providers::Order;

use super::turns::Turn;
use crate::answer::handoff::Exchange;
use crate::extract::prose::{self, asked, remarks, request};
use crate::extract::steps::Step;
use crate::extract::{Said, Work, changes};
use crate::sentences::NextStep;

const MAX_EXCHANGES: usize = 3;
/// For all replies together.
const MAX_CHARS: usize = 2_600;
const MAX_REQUEST_CHARS: usize = 400;
/// One that got no reply is what is left to do.
const MAX_OPEN_REQUEST_CHARS: usize = 600;
const MIN_REQUEST_WORDS: usize = 5;
/// With less, a reply would say too little to be worth its request.
const MIN_REPLY_CHARS: usize = 300;
const MAX_EDITED: usize = 12;
const MAX_REMARKS: usize = 2;
const MAX_REMARK_CHARS: usize = 900;
const MAX_FINDING_CHARS: usize = 600;
/// A shorter reply to a change is often only "It should work now".
const THIN_REPLY_BYTES: usize = 130;
/// A reply that changed nothing, and is at least this long, tells of something that was found out.
const FINDING_BYTES: usize = 700;
/// A turn that changed less than one part in this many only touched the work up.
const SHARE_OF_A_TOUCH: u64 = 20;

/// How much of the room each kind of turn gets. A turn that made all of the changes gets `ALL_CHANGES`.
const ALL_CHANGES: f64 = 6.0;
const LAST_FINDING: f64 = 4.5;
const REVIEW: f64 = 3.5;
const ASIDE: f64 = 2.0;
const LAST_TOUCH: f64 = 1.5;

struct Course<'w> {
    work: &'w Work,
    turns: &'w [Turn],
    /// When each edit was made, in order.
    edits: Vec<Timestamp>,
}

/// A turn that is told, with how much of the room it gets.
#[derive(Clone, Copy)]
struct Chosen {
    place: usize,
    weight: f64,
}

/// Oldest first. `told_until` is when the last commit was made, which tells of what came before it.
pub fn of(work: &Work, turns: &[Turn], told_until: Option<Timestamp>) -> Vec<Exchange> {
    let mut edits: Vec<Timestamp> =
        work.steps.iter().filter(|step| step.touch().is_some()).map(|step| step.at).collect();
    edits.sort_unstable();
    let course = Course { work, turns, edits };
    let unfinished = course.unfinished();
    let room = MAX_CHARS.saturating_sub(unfinished.as_ref().map_or(0, |last| last.reply.chars().count()));
    course.told(course.chosen(told_until), room).into_iter().chain(unfinished).collect()
}

/// Whether a step only quotes the request or the question of the last exchange.
pub fn ends_on(course: &[Exchange], step: &NextStep) -> bool {
    course.last().is_some_and(|last| match step {
        NextStep::Finish { .. } => last.is_unfinished && last.request.is_some(),
        NextStep::GetAnswer { question } => last.reply.contains(question),
        _ => false,
    })
}

impl Course<'_> {
    /// The last turn, and the weightiest before it.
    fn chosen(&self, told_until: Option<Timestamp>) -> Vec<Chosen> {
        let is_untold = |place: &usize| {
            let edited = &self.edits[..self.edits.partition_point(|at| *at <= self.work.closings[*place].at)];
            edited.last().copied().max(self.began(*place)) >= told_until
        };
        let untold: Vec<usize> = (0..self.work.closings.len()).filter(is_untold).collect();
        let total = untold.iter().map(|place| self.turns[*place].size).sum();
        let weighed = |place| Some(Chosen { place, weight: self.weight(place, total)? });
        let mut chosen: Vec<Chosen> = untold.into_iter().filter_map(weighed).collect();
        let last = chosen.pop();
        chosen.order_by(|a, b| b.weight.total_cmp(&a.weight).then(b.place.cmp(&a.place)));
        chosen.into_iter().take(MAX_EXCHANGES - 1).chain(last).collect()
    }

    /// `total` is the size of all changes. Earlier talk is mostly left out, as later turns often overturn it.
    fn weight(&self, place: usize, total: u64) -> Option<f64> {
        let turn = &self.turns[place];
        let later_turns = self.work.closings.len() - place - 1;
        if turn.size > 0 {
            let weight = (turn.size as f64 / total as f64).sqrt() * ALL_CHANGES;
            let still_counts = turn.size * SHARE_OF_A_TOUCH >= total && !turn.is_overtaken;
            return if later_turns == 0 { Some(weight.max(LAST_TOUCH)) } else { still_counts.then_some(weight) };
        }
        let is_a_finding = self.work.closings[place].text.len() >= FINDING_BYTES;
        match later_turns {
            0 if is_a_finding || total == 0 => Some(LAST_FINDING),
            0 => Some(ASIDE),
            _ if !is_a_finding || total > 0 => None,
            _ if self.requests(place).into_iter().any(request::speaks_of_a_review) => Some(REVIEW),
            1 => Some(ASIDE),
            _ => None,
        }
    }

    /// Each gets its share of the room. Those that need least are cut first, as what they leave goes to the others.
    fn told(&self, mut chosen: Vec<Chosen>, mut room: usize) -> Vec<Exchange> {
        let replies = &self.work.closings;
        let need = |turn: &Chosen| replies[turn.place].text.len() as f64 / turn.weight;
        chosen.order_by(|a, b| need(a).total_cmp(&need(b)));
        let mut weight_left: f64 = chosen.iter().map(|turn| turn.weight).sum();
        let mut told = BTreeMap::new();
        for Chosen { place, weight } in chosen {
            let share = (room as f64 * weight / weight_left) as usize;
            let is_answered = place + 1 < replies.len();
            let mut reply = prose::abridged(&replies[place].text, share.max(MIN_REPLY_CHARS), is_answered);
            if reply.len() < THIN_REPLY_BYTES
                && let Some(finding) = self.finding(place)
            {
                reply = format!("{finding}\n\n{reply}");
            }
            // Of a very long reply, only the opening was kept.
            let is_clipped = !is_answered && replies[place].text.ends_with('…');
            reply.extend(self.work.ending.question().filter(|_| is_clipped).map(|question| format!("\n…\n{question}")));
            room = room.saturating_sub(reply.chars().count());
            weight_left -= weight;
            let mut requests = self.requests(place);
            // The reply tells what was agreed to.
            requests.retain(|asked| !asked::only_agrees(asked));
            told.insert(
                place,
                Exchange {
                    request: in_brief(&requests, MAX_REQUEST_CHARS),
                    reply,
                    is_unfinished: false,
                    edited: Vec::new(),
                },
            );
        }
        told.into_values().filter(|exchange| !exchange.reply.is_empty()).collect()
    }

    /// A turn that has no reply yet is told by what the agent said as it worked.
    fn unfinished(&self) -> Option<Exchange> {
        let requests = self.requests(self.work.closings.len());
        // What it saw before an edit may since have been mended.
        let current = self.work.remarks.iter().filter(|(at, _)| Some(at) >= self.edits.last());
        let told =
            current.map(|(_, remark)| prose::abridged(&remarks::without_announcements(remark), MAX_REMARK_CHARS, true));
        let news: Vec<String> = told.filter(|remark| !remark.is_empty()).collect();
        let latest = news[news.len().saturating_sub(MAX_REMARKS)..].iter().cloned();
        let reply = self.finding(self.work.closings.len()).into_iter().chain(latest).collect::<Vec<_>>().join("\n\n");
        let began = self.began(self.work.closings.len());
        let touched = self.work.steps.iter().filter(|step| Some(step.at) > began).filter_map(Step::touch);
        let names = changes::file_names(touched.map(|touch| touch.path.as_str()));
        let edited: Vec<String> = names.into_iter().take(MAX_EDITED).map(str::to_owned).collect();
        let is_told = !edited.is_empty() || !requests.is_empty() || !reply.is_empty();
        is_told.then(|| Exchange {
            request: in_brief(&requests, MAX_OPEN_REQUEST_CHARS),
            reply,
            is_unfinished: true,
            edited,
        })
    }

    /// Why a turn made its edits, unless a plan says so.
    fn finding(&self, place: usize) -> Option<String> {
        let (_, said) = self.work.findings.iter().find(|(at, _)| self.work.turn_at(*at) == place)?;
        let told = prose::abridged(&remarks::finding_and_intent(said), MAX_FINDING_CHARS, true);
        (!told.is_empty() && !self.requests(place).into_iter().any(request::is_plan)).then_some(told)
    }

    /// When the turn before it ended.
    fn began(&self, place: usize) -> Option<Timestamp> {
        Some(self.work.closings[place.checked_sub(1)?].at)
    }

    /// A turn has several where the person broke in. Of those, the one that began its edits and the last are told.
    fn requests(&self, place: usize) -> Vec<&str> {
        let (began, ended) =
            (self.began(place), self.work.closings.get(place).map_or(Timestamp::MAX, |reply| reply.at));
        let requests = &self.work.requests;
        let later = &requests[requests.partition_point(|asked| Some(asked.at) <= began)..];
        let own: Vec<&Said> =
            later.iter().take_while(|asked| asked.at <= ended).filter(|asked| says_something(&asked.text)).collect();
        let first_edit = self.edits.get(self.edits.partition_point(|at| Some(*at) <= began));
        let leading = own.iter().rfind(|asked| first_edit.is_none_or(|edit| asked.at <= *edit));
        let mut told: Vec<&str> = leading.into_iter().chain(own.last()).map(|asked| asked.text.as_str()).collect();
        told.dedup();
        told
    }
}

/// "2" and "commit this" mean nothing without what they answer.
fn says_something(asked: &str) -> bool {
    asked.split_whitespace().count() >= MIN_REQUEST_WORDS
        || request::has_content(asked)
        || request::speaks_of_a_review(asked)
}

/// Without a plan or a template, which the title stands for.
fn in_brief(requests: &[&str], max: usize) -> Option<String> {
    let typed = requests.iter().filter(|asked| !request::is_plan(asked) && !request::is_template(asked));
    let told: Vec<String> = typed.map(|asked| asked::in_brief(asked, max)).filter(|words| !words.is_empty()).collect();
    (!told.is_empty()).then(|| told.join(" → "))
}
