//! Wordings of pieces of work that the formats share. They return plain text, which the format then escapes.

use jiff::ToSpan;
use jiff::civil::{Date, Time};

use super::figures::{dotted, joined, wall_clock};
use super::words::{Words, counted, fill};
use crate::answer::report::{ProjectReport, Report};
use crate::answer::work::{Piece, PieceState};
use crate::extract::prose::{capitalized, request};

/// How many numbers or ranges of them are named.
const MAX_RANGES: usize = 12;
const BOT_BRANCHES: &[&str] = &["dependabot/", "renovate/"];
/// A session with this many commits on the main branch did more than one line tells.
const LONG_RUN_COMMITS: usize = 8;
/// With room for this many highlights, a piece is one of the day's very few.
const ROOM_FOR_ANY_WORK: usize = 4;
const MAX_BRIEF_TITLE_WORDS: usize = 3;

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
            // Nothing here can tell whether it was merged.
            PieceState::Committed if piece.repository.is_some() => self == Self::Day || piece.pull_request.is_some(),
            // Under a commit's subject, and with no "Worked on" before it, it would read as finished.
            PieceState::Committed if piece.goes_on && is_called_after_a_commit_on_a_branch(piece) => false,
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
}

/// The first day and the last.
fn days(report: &Report) -> Option<(Date, Date)> {
    Some((wall_clock(&report.since)?.date(), day_that_ends_at(&report.until)?))
}

/// Midnight ends the day before it.
pub fn day_that_ends_at(end: &str) -> Option<Date> {
    let end = wall_clock(end)?;
    Some(if end.time() == Time::midnight() { end.date().saturating_sub(1.day()) } else { end.date() })
}

/// Its title, after its number.
pub fn name(piece: &Piece, words: &Words) -> String {
    let title = piece.title.trim_end_matches(['.', '。']);
    let title = &if title.split(' ').next().is_some_and(|first| first.ends_with(':')) {
        title.to_owned()
    } else {
        capitalized(title)
    };
    let repository = piece.repository.as_deref().unwrap_or("");
    let numbered = match &piece.pull_request {
        Some(pull_request) if has_only_a_branch_name(piece) => format!("#{} {}", pull_request.number, branch(piece)),
        Some(pull_request) => format!("{repository}#{} {title}", pull_request.number),
        None if !repository.is_empty() => fill(words.aside, &[title, &fill(words.in_repository, &[repository])]),
        // The team knows a branch by its name, and not by the words in it.
        None if is_called_after_its_branch(piece) => branch(piece),
        None => title.to_owned(),
    };
    let numbered = match &piece.only_file {
        Some(file) => fill(words.aside, &[&numbered, &format!("`{file}`")]),
        None => numbered,
    };
    // Of several that came up, it is not known which the work was for.
    match &piece.issues[..] {
        [only] if !names_the_issue(title, only) && !title.contains('#') => {
            fill(words.aside, &[&numbered, &fill(words.issue, &[only])])
        }
        _ => numbered,
    }
}

/// A number counts as a word of its own, and not as a part of "v3" or "163".
fn names_the_issue(title: &str, issue: &str) -> bool {
    let is_a_word = |number| title.split(' ').any(|word| word.trim_matches(['(', ')', ',', ':']) == number);
    title.contains(issue) || issue.strip_prefix('#').is_some_and(is_a_word)
}

pub fn branch(piece: &Piece) -> String {
    format!("`{}`", piece.branch.as_deref().unwrap_or(&piece.title))
}

/// One such as `rewrite`, which makes no title.
fn has_only_a_branch_name(piece: &Piece) -> bool {
    piece.branch.as_ref() == Some(&piece.title)
}

pub fn is_called_after_its_branch(piece: &Piece) -> bool {
    let is_its_name =
        |branch: &str| branch == piece.title || request::branch_title(branch).as_ref() == Some(&piece.title);
    piece.branch.as_deref().is_some_and(is_its_name)
}

fn is_called_after_a_commit_on_a_branch(piece: &Piece) -> bool {
    piece.branch.is_some() && piece.pull_request.is_none() && !is_called_after_its_branch(piece)
}

/// A branch on which no session worked, and of whose commits none says what it did.
pub fn says_only_where(piece: &Piece) -> bool {
    is_called_after_its_branch(piece)
        && piece.pull_request.is_none()
        && piece.highlights.is_empty()
        && piece.session_count == 0
}

/// With its branch, unless its name shows where it is.
pub fn name_and_place(piece: &Piece, words: &Words) -> String {
    let name = name(piece, words);
    match piece.branch.as_ref().filter(|_| piece.pull_request.is_none() && !is_called_after_its_branch(piece)) {
        Some(branch) => fill(words.aside, &[&name, &fill(words.on_branch, &[branch])]),
        None => name,
    }
}

/// "Merged #74 Send an empty pack", or "Round each line (on `cart-totals`)".
pub fn line(piece: &Piece, span: Span, words: &Words) -> String {
    let name = name(piece, words);
    let is_a_place = piece.pull_request.is_some() || is_called_after_its_branch(piece);
    match (piece.state, &piece.branch) {
        (PieceState::Committed, Some(_)) if !is_a_place => name_and_place(piece, words),
        _ if (span != Span::Day && piece.repository.is_none()) || !is_a_place => name,
        (PieceState::Merged, _) => fill(words.merged_it, &[&name]),
        _ if is_opened(piece) => fill(words.opened_it, &[&name]),
        (PieceState::Committed | PieceState::Blocked, _) => fill(words.worked_on, &[&name]),
        _ => name,
    }
}

pub fn is_opened(piece: &Piece) -> bool {
    piece.pull_request.as_ref().is_some_and(|pull_request| pull_request.opened)
}

pub fn is_on_the_main_branch(piece: &Piece) -> bool {
    piece.branch.is_none() && piece.pull_request.is_none() && piece.repository.is_none()
}

pub fn is_a_long_run(piece: &Piece) -> bool {
    is_on_the_main_branch(piece) && piece.commit_count >= LONG_RUN_COMMITS
}

/// What stands below a piece's line. A pull request's title says enough, and its commits would add mostly small touches.
/// But a few words do not tell of a day's work on it, and a branch's name says too little.
pub fn details(piece: &Piece, span: Span, most: usize) -> &[String] {
    // One commit of many would be taken for all of the work.
    let is_a_days_work = most >= ROOM_FOR_ANY_WORK || most.min(piece.highlights.len()) > 1;
    let has_room = span == Span::Day || most >= ROOM_FOR_ANY_WORK;
    let is_under_way = has_room && piece.state != PieceState::Merged && !is_opened(piece) && is_a_days_work;
    let is_brief = piece.title.split_whitespace().count() <= MAX_BRIEF_TITLE_WORDS || is_called_after_its_branch(piece);
    let count = match piece.state {
        _ if has_only_a_branch_name(piece) => 2 * most.max(1),
        _ if piece.pull_request.is_some() && !(is_under_way && is_brief) => 0,
        // Its last commit is half done, so the earlier ones would tell of too much.
        PieceState::InProgress if !is_called_after_its_branch(piece) => 0,
        _ if is_called_after_its_branch(piece) && piece.pull_request.is_none() => 2 * most.max(1),
        _ if has_room && is_a_long_run(piece) => 2 * most,
        _ if has_room => most,
        _ => 0,
    };
    &piece.highlights[..count.min(piece.highlights.len())]
}

/// "and 8 more: #81–#85, #87". `untold` are the commits of other pieces that their lines do not stand for.
pub fn and_more(rest: &[&Piece], untold: usize, words: &Words) -> Option<String> {
    let here = rest.iter().filter(|piece| piece.repository.is_none());
    let numbers = number_ranges(here.filter_map(|piece| Some(piece.pull_request.as_ref()?.number)), words);
    let commits = untold + rest.iter().map(|piece| piece.commit_count).sum::<usize>();
    let more = counted(words.n_more, rest.len());
    match rest {
        [] if untold == 0 => None,
        _ if rest.iter().all(|piece| piece.minor) && numbers.is_empty() && untold == 0 => {
            Some(counted(words.n_small_changes, rest.len()))
        }
        _ if numbers.is_empty() && commits > 0 => Some(counted(words.n_more_commits, commits)),
        _ if numbers.is_empty() || numbers.ends_with('…') => Some(counted(words.n_other_changes, rest.len())),
        _ if rest.iter().all(|piece| piece.pull_request.is_some()) => Some(words.labelled(&more, &numbers)),
        _ => Some(fill(words.including, &[&more, &numbers])),
    }
}

/// "Also: merged #12 for others; 3 automated reviews"
pub fn also(project: &ProjectReport, words: &Words) -> String {
    let is_a_bots = |branch: &str| BOT_BRANCHES.iter().any(|start| branch.starts_with(start));
    let by_others =
        project.work.iter().filter(|piece| piece.by_others && !piece.branch.as_deref().is_some_and(is_a_bots));
    let numbers = number_ranges(by_others.filter_map(|piece| Some(piece.pull_request.as_ref()?.number)), words);
    let mut parts: Vec<String> = Vec::new();
    parts.extend((!numbers.is_empty()).then(|| fill(words.merged_for_others, &[&numbers])));
    let reviews = project.work.iter().filter(|piece| piece.automated && !piece.minor);
    parts.extend(reviews.map(|piece| piece.title.clone()));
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

/// "9 pull requests merged · 41 commits (the week before: …)". Time with an agent is not time at work, so it is left out.
pub fn totals_beside_previous(report: &Report, words: &Words) -> String {
    let figures = |merged, commits| dotted([counted(words.n_merged, merged), counted(words.n_commits, commits)]);
    let totals = figures(report.totals.merged, report.totals.commits);
    let previous = report.previous.as_ref().map(|before| figures(before.merged, before.commits));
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
