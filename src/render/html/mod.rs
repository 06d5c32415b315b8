//! The report as one page with no script and no request. The templates escape every value.

mod axis;
mod costs;
mod days;
mod prose;
mod work;

use askama::Template;
use providers::Order;

use super::figures::{clock, compact, date, dotted, short_hash};
use super::foreign::one_line;
use super::partial;
use super::phrases::{Clock, changed_files, open_items, outcome, report_clock};
use super::pieces::Span;
use super::spending::estimate;
use super::standing::Standing;
use super::words::{Words, counted};
use crate::answer::report::{Commit, PartialSession, ProjectReport, Report, SessionLine, Totals};
use crate::answer::{OpenItem, Remainder};
use axis::Axis;
use costs::Costs;
use prose::Prose;
use work::{Group, Rows};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    words: &'a Words,
    report: &'a Report,
    remainder: &'a Remainder,
    span: Span,
    clock: Clock,
    axis: Axis,
    days: Vec<days::Column>,
    costs: Costs<'a>,
}

/// One of the totals at the top.
struct Tile {
    figure: String,
    label: &'static str,
    /// The same figure for the period before, or nothing.
    before: String,
}

pub fn report(report: &Report, remainder: &Remainder, words: &Words) -> String {
    if report.projects.is_empty() {
        return String::new();
    }
    let page = Page {
        words,
        report,
        remainder,
        span: Span::of(report),
        clock: report_clock(report),
        axis: Axis::of(report),
        days: days::columns(report, words),
        costs: Costs::of(report, words),
    };
    format!("{page}\n")
}

impl Page<'_> {
    fn title(&self) -> &'static str {
        match self.span {
            Span::Week => self.words.weekly_report,
            Span::Month => self.words.monthly_report,
            Span::Day | Span::Other => self.words.report_title(self.report),
        }
    }

    fn period(&self) -> String {
        match self.span {
            Span::Month => self.span.period(self.report, self.words),
            _ => self.words.period(&self.report.since, &self.report.until),
        }
    }

    /// What was delivered comes first. A figure of nothing gets no tile.
    fn tiles(&self) -> Vec<Tile> {
        let words = self.words;
        let count = |count: usize| (count > 0).then(|| count.to_string());
        let figures = |totals: &Totals| {
            [
                (words.pull_requests_merged, count(totals.merged)),
                (words.commits, count(totals.commits)),
                (words.active_time, (totals.active_minutes > 0).then(|| words.duration(totals.active_minutes))),
                (words.sessions, count(totals.sessions)),
                (words.at_list_prices, estimate(&totals.cost)),
                (words.output_tokens_tile, totals.tokens.output.filter(|output| *output > 0).map(compact)),
            ]
        };
        let previous = self.report.previous.as_ref().map(figures);
        let mut tiles = Vec::new();
        for (place, (label, figure)) in figures(&self.report.totals).into_iter().enumerate() {
            let Some(figure) = figure else { continue };
            let before = previous.as_ref().and_then(|previous| previous[place].1.as_ref());
            let before = before.map(|before| words.labelled(self.span.before(words), before)).unwrap_or_default();
            tiles.push(Tile { figure, label, before });
        }
        tiles
    }

    fn groups<'p>(&'p self, project: &'p ProjectReport) -> Vec<Group<'p>> {
        Rows::new(project, self.span, &self.axis, self.words).groups()
    }

    /// The person's own first.
    fn sessions<'p>(&self, project: &'p ProjectReport) -> Vec<&'p SessionLine> {
        let mut sessions: Vec<&SessionLine> = project.sessions.iter().collect();
        sessions.order_by_key(|session| session.automated);
        sessions
    }

    fn prose(&self, markdown: &str) -> Prose {
        Prose::new(markdown)
    }

    /// The short hash and the time.
    fn commit(&self, commit: &Commit) -> (String, String) {
        (short_hash(&commit.hash), (self.clock)(&commit.date))
    }

    fn started(&self, session: &PartialSession) -> String {
        (self.clock)(&session.started_at)
    }

    fn hours(&self, session: &SessionLine) -> String {
        let end_clock = if date(&session.started_at) == date(&session.ended_at) { clock } else { self.clock };
        format!("{} – {}", (self.clock)(&session.started_at), end_clock(&session.ended_at))
    }

    fn figures(&self, project: &ProjectReport) -> String {
        dotted([self.words.active(project.active_minutes), estimate(&project.cost).unwrap_or_default()])
    }

    fn outcome(&self, session: &SessionLine, project: &ProjectReport) -> Prose {
        Prose::new(&outcome(session, project))
    }

    fn other_commits(&self, project: &ProjectReport) -> String {
        counted(self.words.n_by_others, project.other_commits.unwrap_or(0))
    }

    /// The class, the label and the text of each open item.
    fn open_items(&self, project: &ProjectReport) -> Vec<(&'static str, &'static str, Prose)> {
        let words = self.words;
        let described =
            |item: &OpenItem| (class(item.kind.into()), words.term(item.kind), Prose::new(&words.open_item(item)));
        open_items(project).into_iter().map(described).collect()
    }

    /// The command, the class and the status.
    fn tests(&self, project: &ProjectReport) -> Option<(String, &'static str, String)> {
        let tests = project.tests.as_ref()?;
        Some((one_line(&tests.command), class(Standing::of_tests(tests)), self.words.test_status(tests, self.clock)))
    }

    /// `(change, path)`
    fn files<'p>(&self, project: &'p ProjectReport) -> Vec<(&'static str, &'p str)> {
        changed_files(&project.files).into_iter().map(|(change, path)| (self.words.term(change), path)).collect()
    }
}

fn class(standing: Standing) -> &'static str {
    match standing {
        Standing::Done => "done",
        Standing::InProgress => "going",
        Standing::Blocked => "blocked",
    }
}
