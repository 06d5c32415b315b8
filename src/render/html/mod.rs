//! The report as one page with no script and no request. The template escapes every value.

mod charts;

use askama::Template;

use super::figures::{clock, compact, date, dotted, token_total};
use super::node::Node;
use super::phrases::{Clock, Standing, changed_files, cost, open_items, outcome, report_clock};
use super::words::{Words, counted};
use charts::{Day, Timeline};

/// As many as `report.css` has `.source-N` classes.
const SOURCE_COLOURS: usize = 5;
/// A longer list folds its rest away.
const UNFOLDED: usize = 6;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    words: &'a Words,
    report: Node<'a>,
    clock: Clock,
    /// In the order of their colours.
    sources: Vec<String>,
    timeline: Option<Timeline>,
    days: Vec<Day>,
}

pub fn report(report: Node, words: &Words) -> String {
    let projects = report.items("projects");
    if projects.is_empty() {
        return String::new();
    }
    let sessions = projects.iter().flat_map(|project| project.items("sessions"));
    let mut sources: Vec<String> = sessions.map(|session| session.line("source")).collect();
    sources.sort();
    sources.dedup();
    let days = charts::days(&report.items("days"), words);
    let timeline = if days.is_empty() { Timeline::of(&projects) } else { None };
    Page { words, report, clock: report_clock(report), sources, timeline, days }.to_string() + "\n"
}

impl Page<'_> {
    /// `(figure, label)`
    fn tiles(&self) -> Vec<(String, &'static str)> {
        let (words, totals) = (self.words, self.report.get("totals"));
        let tokens = Some(token_total(totals.get("tokens"))).filter(|total| *total > 0);
        let tiles = [
            (words.duration(totals.count("activeMinutes")), words.active_time),
            (totals.line("projects"), words.projects),
            (totals.line("sessions"), words.sessions),
            (totals.line("commits"), words.commits),
            (totals.line("filesChanged"), words.files_changed),
            (tokens.map(compact).unwrap_or_default(), words.tokens),
            (cost(totals), words.recorded_cost),
        ];
        tiles.into_iter().filter(|(figure, _)| !figure.is_empty()).collect()
    }

    fn colour(&self, source: &str) -> usize {
        self.sources.iter().position(|known| known == source).unwrap_or(0) % SOURCE_COLOURS
    }

    fn time(&self, holder: &Node, key: &str) -> String {
        (self.clock)(&holder.line(key))
    }

    fn hours(&self, session: &Node) -> String {
        let (start, end) = (session.line("startedAt"), session.line("endedAt"));
        let end_clock = if date(&start) == date(&end) { clock } else { self.clock };
        format!("{} – {}", (self.clock)(&start), end_clock(&end))
    }

    fn figures(&self, project: &Node) -> String {
        dotted([self.words.active(*project), self.words.token_sum(*project)])
    }

    fn outcome(&self, session: &Node, project: &Node) -> String {
        outcome(*session, *project)
    }

    /// The class and the name of a session's standing.
    fn standing(&self, session: &Node, project: &Node) -> (&'static str, &'static str) {
        let standing = Standing::of_session(*session, *project);
        (class(standing), self.words.standing(standing))
    }

    /// The class, the label and the text of each open item.
    fn open_items(&self, project: &Node) -> Vec<(&'static str, String, String)> {
        let described = |item: Node| {
            let kind = item.line("kind");
            (class(Standing::of(&kind)), self.words.term(&kind), self.words.open_item(item))
        };
        open_items(*project).into_iter().map(described).collect()
    }

    fn tests(&self, project: &Node) -> Option<(&'static str, String)> {
        let tests = project.get("tests");
        tests.has("result").then(|| (class(Standing::of_tests(tests)), self.words.test_status(tests, self.clock)))
    }

    fn files(&self, project: &Node) -> Vec<(&'static str, String)> {
        changed_files(project.get("files"))
    }

    /// The label of the fold that opens before a list's item at this position, if one does.
    fn fold(&self, position: &usize, length: usize) -> Option<String> {
        (*position == UNFOLDED).then(|| counted(self.words.n_more, (length - UNFOLDED) as u64))
    }

    /// `(name, split)`, the most used first.
    fn models(&self) -> Vec<(String, String)> {
        let mut models = self.report.entries("models");
        models.sort_by_key(|(_, tokens)| std::cmp::Reverse(token_total(*tokens)));
        models.into_iter().map(|(name, tokens)| (name, self.words.token_split(tokens))).collect()
    }
}

fn class(standing: Standing) -> &'static str {
    match standing {
        Standing::Done => "done",
        Standing::InProgress => "going",
        Standing::Blocked => "blocked",
    }
}
