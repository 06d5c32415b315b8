//! Wordings of pieces of work that the formats share. They return plain text, which the format then escapes.

use jiff::ToSpan;
use jiff::civil::{Date, Time};

use super::figures::{dotted, joined, wall_clock};
use super::words::{Words, counted, fill};
use crate::answer::report::{ProjectReport, Report};
use crate::answer::work::{Piece, PieceState};

/// How many numbers or ranges of them are named.
const MAX_RANGES: usize = 12;

/// What kind of window a report has.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    Day,
    Week,
    Month,
    Other,
}

impl Span {
    pub fn of(report: &Report) -> Self {
        let Some((first, last)) = days(report).filter(|_| report.days.is_some()) else { return Self::Day };
        match (last - first).get_days() + 1 {
            ..=3 => Self::Day,
            _ if first.day() == 1 && last == first.last_of_month() => Self::Month,
            4..=7 => Self::Week,
            _ => Self::Other,
        }
    }

    pub fn name(self, words: &Words) -> &'static str {
        match self {
            Self::Day => words.day_note,
            Self::Week => words.week_note,
            Self::Month => words.month_note,
            Self::Other => words.period_note,
        }
    }

    pub fn done(self, words: &Words) -> &'static str {
        match self {
            Self::Day => words.done_today,
            Self::Week => words.done_this_week,
            Self::Month => words.done_this_month,
            Self::Other => words.done,
        }
    }

    pub fn counts_as_done(self, piece: &Piece) -> bool {
        match piece.state {
            PieceState::Merged => true,
            // A day's commits are done; a week's are not, until their branch is merged.
            PieceState::Committed => self == Self::Day || (piece.branch.is_none() && piece.pull_request.is_none()),
            PieceState::Blocked => self == Self::Day && piece.commit_count > 0,
            PieceState::InProgress | PieceState::Explored => false,
        }
    }

    /// "the week before"
    pub fn before(self, words: &Words) -> &'static str {
        match self {
            Self::Week => words.week_before,
            Self::Month => words.month_before,
            Self::Day | Self::Other => words.period_before,
        }
    }

    pub fn open(self, words: &Words) -> &'static str {
        if self == Self::Day { words.in_progress } else { words.still_open }
    }

    /// Without a year or times, as people write it at the top of a note.
    pub fn period(self, report: &Report, words: &Words) -> String {
        let Some((first, last)) = days(report) else { return String::new() };
        let date = |date: Date| date.strftime(words.short_date_pattern).to_string();
        match self {
            Self::Month => first.strftime(words.month_pattern).to_string(),
            _ if first == last => {
                words.dated.replace("{weekday}", words.weekday(first)).replace("{date}", &date(first))
            }
            _ if first.year() != last.year() || self == Self::Other => words.period(&report.since, &report.until),
            _ => format!("{} – {}", date(first), date(last)),
        }
    }

    pub fn day(self, date: Date, words: &Words) -> String {
        if self == Self::Week {
            words.weekday(date).to_owned()
        } else {
            date.strftime(words.short_date_pattern).to_string()
        }
    }
}

/// The first day and the last.
fn days(report: &Report) -> Option<(Date, Date)> {
    let until = wall_clock(&report.until)?;
    let last = if until.time() == Time::midnight() { until.date().saturating_sub(1.day()) } else { until.date() };
    Some((wall_clock(&report.since)?.date(), last))
}

/// Its title, after its number.
pub fn name(piece: &Piece, words: &Words) -> String {
    let title = piece.title.trim_end_matches(['.', '。']);
    let numbered = match &piece.pull_request {
        Some(pull_request) => format!("#{} {title}", pull_request.number),
        None => title.to_owned(),
    };
    let issues: Vec<&String> = piece.issues.iter().filter(|issue| !title.contains(issue.as_str())).collect();
    if issues.is_empty() {
        numbered
    } else {
        fill(words.aside, &[&numbered, &fill(words.issue, &[&joined(issues, words.comma)])])
    }
}

/// "Merged #74 Send an empty pack", or "Cart totals — round each line; show the tax".
pub fn line(piece: &Piece, span: Span, most_highlights: usize, words: &Words) -> String {
    let name = name(piece, words);
    let is_opened = piece.pull_request.as_ref().is_some_and(|pull_request| pull_request.opened);
    match piece.state {
        PieceState::Merged if piece.pull_request.is_some() && span == Span::Day => fill(words.merged_it, &[&name]),
        PieceState::Merged if piece.pull_request.is_some() => name,
        _ if is_opened && span == Span::Day => fill(words.opened_it, &[&name]),
        _ if is_opened => name,
        _ => {
            let is_under_way = piece.pull_request.is_some() && span == Span::Day && piece.commit_count > 0;
            let name = if is_under_way { fill(words.worked_on, &[&name]) } else { name };
            joined([name, joined(piece.highlights.iter().take(most_highlights), words.semicolon)], " — ")
        }
    }
}

/// "and 8 more: #81–#85, #87"
pub fn and_more(rest: &[&Piece], words: &Words) -> Option<String> {
    let numbers = number_ranges(rest.iter().filter_map(|piece| Some(piece.pull_request.as_ref()?.number)), words);
    match rest {
        [] => None,
        _ if rest.iter().all(|piece| piece.minor) && numbers.is_empty() => {
            Some(counted(words.n_small_changes, rest.len()))
        }
        _ => Some(words.labelled(&counted(words.n_more, rest.len()), &numbers)),
    }
}

/// "Also: merged #12 for others; 3 automated reviews"
pub fn also(project: &ProjectReport, words: &Words) -> String {
    let by_others = project.work.iter().filter(|piece| piece.by_others);
    let numbers = number_ranges(by_others.filter_map(|piece| Some(piece.pull_request.as_ref()?.number)), words);
    let mut parts: Vec<String> = Vec::new();
    parts.extend((!numbers.is_empty()).then(|| fill(words.merged_for_others, &[&numbers])));
    parts.extend(project.work.iter().filter(|piece| piece.automated).map(|piece| piece.title.clone()));
    let parts = joined(parts, words.semicolon);
    if parts.is_empty() { parts } else { words.labelled(words.also, &parts) }
}

pub fn number_ranges(numbers: impl Iterator<Item = u32>, words: &Words) -> String {
    let mut numbers: Vec<u32> = numbers.collect();
    numbers.sort_unstable();
    let mut ranges = Vec::new();
    for run in numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)) {
        match run {
            [first, _, .., last] => ranges.push(format!("#{first}–#{last}")),
            _ => ranges.extend(run.iter().map(|number| format!("#{number}"))),
        }
    }
    if ranges.len() > MAX_RANGES {
        ranges.truncate(MAX_RANGES);
        ranges.push("…".to_owned());
    }
    ranges.join(words.comma)
}

/// "9 pull requests merged · 41 commits · 12h active (the week before: …)"
pub fn totals_beside_previous(report: &Report, words: &Words) -> String {
    let figures = |merged: usize, commits: usize, minutes: u64| {
        dotted([counted(words.n_merged, merged), counted(words.n_commits, commits), words.active(minutes)])
    };
    let totals = figures(report.totals.merged, report.totals.commits, report.totals.active_minutes);
    let previous = report.previous.as_ref().map(|before| figures(before.merged, before.commits, before.active_minutes));
    let label = Span::of(report).before(words);
    match previous.filter(|previous| !previous.is_empty()) {
        Some(previous) => fill(words.aside, &[&totals, &words.labelled(label, &previous)]),
        None => totals,
    }
}

/// "46m active · 4 commits · +120 −8"
pub fn figures(piece: &Piece, words: &Words) -> String {
    let lines = piece.lines.as_ref().map(|lines| format!("+{} −{}", lines.added, lines.removed));
    dotted([
        words.active(piece.active_minutes),
        counted(words.n_commits, piece.commit_count),
        lines.unwrap_or_default(),
    ])
}
