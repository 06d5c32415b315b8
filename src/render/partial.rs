//! What a report says of days whose transcripts are gone.

use providers::Order;

use super::figures::joined;
use super::words::{Words, counted};
use crate::answer::report::{PartialSession, ProjectReport, Report};

/// Empty if no day is partial.
pub fn notice(report: &Report, words: &Words) -> String {
    counted(words.n_partial_days, report.partial_days.len())
}

/// The request that a session opened with, and how many followed.
pub fn line(session: &PartialSession, words: &Words) -> String {
    let first = session.requests.first().map_or("", String::as_str);
    joined([first, &counted(words.n_more_requests, session.requests.len().saturating_sub(1))], " ")
}

/// At most so many, those with the most requests, in the order of their times.
pub fn longest(project: &ProjectReport, most: usize) -> Vec<&PartialSession> {
    let mut places: Vec<usize> = (0..project.partial.len()).collect();
    places.order_by_key(|place| std::cmp::Reverse(project.partial[*place].requests.len()));
    places.truncate(most);
    places.sort_unstable();
    places.into_iter().map(|place| &project.partial[place]).collect()
}
