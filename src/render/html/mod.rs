//! The report as one page with no script and no request. The template escapes every value.

mod charts;
mod costs;

use askama::Template;

use super::figures::{clock, compact, date, dotted, short_hash};
use super::foreign::one_line;
use super::phrases::{Clock, changed_files, open_items, outcome, report_clock};
use super::spending::estimate;
use super::standing::Standing;
use super::words::{Words, counted};
use crate::answer::report::{Commit, ProjectReport, Report, SessionLine};
use crate::answer::{OpenItem, Remainder};
use charts::{Day, Timeline};
use costs::Costs;

/// As many as `report.css` has `.source-N` classes.
const SOURCE_COLOURS: usize = 5;
/// A longer list folds its rest away.
const UNFOLDED: usize = 6;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    words: &'a Words,
    report: &'a Report,
    remainder: &'a Remainder,
    clock: Clock,
    /// In the order of their colours.
    sources: Vec<String>,
    timeline: Option<Timeline>,
    days: Vec<Day>,
    costs: Costs<'a>,
}

pub fn report(report: &Report, remainder: &Remainder, words: &Words) -> String {
    if report.projects.is_empty() {
        return String::new();
    }
    let sessions = report.projects.iter().flat_map(|project| &project.sessions);
    let mut sources: Vec<String> = sessions.map(|session| session.source.clone()).collect();
    sources.sort();
    sources.dedup();
    let days = charts::days(report.days.as_deref().unwrap_or_default(), words);
    let timeline = if days.is_empty() { Timeline::of(&report.projects) } else { None };
    Page {
        words,
        report,
        remainder,
        clock: report_clock(report),
        sources,
        timeline,
        days,
        costs: Costs::of(report, words),
    }
    .to_string()
        + "\n"
}

impl Page<'_> {
    fn period(&self) -> String {
        self.words.period(&self.report.since, &self.report.until)
    }

    /// `(figure, label)`
    fn tiles(&self) -> Vec<(String, &'static str)> {
        let words = self.words;
        let totals = &self.report.totals;
        let mut tiles = vec![
            (words.duration(totals.active_minutes), words.active_time),
            (totals.projects.to_string(), words.projects),
            (totals.sessions.to_string(), words.sessions),
            (totals.commits.to_string(), words.commits),
            (totals.files_changed.to_string(), words.files_changed),
        ];
        if let Some(estimate) = estimate(&totals.cost) {
            tiles.push((estimate, words.at_list_prices));
        }
        if let Some(output) = totals.tokens.output.filter(|output| *output > 0) {
            tiles.push((compact(output), words.output_tokens_tile));
        }
        tiles
    }

    fn colour(&self, source: &str) -> usize {
        self.sources.iter().position(|known| known == source).unwrap_or(0) % SOURCE_COLOURS
    }

    /// The short hash and the time.
    fn commit(&self, commit: &Commit) -> (String, String) {
        (short_hash(&commit.hash), (self.clock)(&commit.date))
    }

    fn hours(&self, session: &SessionLine) -> String {
        let end_clock = if date(&session.started_at) == date(&session.ended_at) { clock } else { self.clock };
        format!("{} – {}", (self.clock)(&session.started_at), end_clock(&session.ended_at))
    }

    fn figures(&self, project: &ProjectReport) -> String {
        dotted([self.words.active(project.active_minutes), estimate(&project.cost).unwrap_or_default()])
    }

    fn outcome(&self, session: &SessionLine, project: &ProjectReport) -> String {
        outcome(session, project)
    }

    /// The class and the name of a session's standing.
    fn standing(&self, session: &SessionLine, project: &ProjectReport) -> (&'static str, &'static str) {
        let standing = Standing::of_session(session, project);
        (class(standing), self.words.standing(standing))
    }

    /// The class, the label and the text of each open item.
    fn open_items(&self, project: &ProjectReport) -> Vec<(&'static str, &'static str, String)> {
        let described =
            |item: &OpenItem| (class(item.kind.into()), self.words.term(item.kind), self.words.open_item(item));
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

    /// The label of the fold that opens before a list's item at this position, if one does.
    fn fold(&self, position: &usize, length: usize) -> Option<String> {
        (*position == UNFOLDED).then(|| counted(self.words.n_more, length - UNFOLDED))
    }
}

fn class(standing: Standing) -> &'static str {
    match standing {
        Standing::Done => "done",
        Standing::InProgress => "going",
        Standing::Blocked => "blocked",
    }
}
