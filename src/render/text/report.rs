//! Work by project: `report` and `git-log`.

use super::parts::{self, commit_row, mark, open_item_row, source};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, LABEL_COLUMNS, PLAIN, Row, Screen, YELLOW, aligned, blank, padded, span};
use crate::render::figures::{clock, dotted, moment, month_and_day, wall_clock};
use crate::render::node::Node;
use crate::render::phrases::{Clock, Standing, changed_files, cost, open_items, outcome, report_clock};
use crate::render::words::{counted, fill};

const BAR_COLUMNS: f64 = 20.0;

pub fn report(screen: &mut Screen, report: Node) {
    let words = screen.words;
    let projects = report.items("projects");
    if projects.is_empty() {
        return;
    }
    let totals = report.get("totals");
    screen.heading(words.period(report), report.line("timezone"));
    // Few agents record a cost, so the sum is not what the tokens beside it cost.
    let spent = if totals.has("costUsd") { fill(words.partial_cost, &[&cost(totals)]) } else { String::new() };
    screen.row(Wrap, vec![span(PLAIN, dotted([words.totals(totals), words.token_sum(totals), spent]))]);
    screen.gap();
    days(screen, report.items("days"));
    for project in projects {
        project_section(screen, project, report);
    }
    screen.gap();
}

fn days(screen: &mut Screen, days: Vec<Node>) {
    let words = screen.words;
    let longest = days.iter().map(|day| day.count("activeMinutes")).max().unwrap_or(0).max(1);
    let row = |day: Node| {
        let minutes = day.count("activeMinutes");
        let weekday = wall_clock(&day.line("date")).map_or("", |time| words.weekday(time.date()));
        let bar = "▇".repeat((minutes as f64 / longest as f64 * BAR_COLUMNS).ceil() as usize);
        let counts = [counted(words.n_sessions, day.count("sessions")), counted(words.n_commits, day.count("commits"))];
        vec![
            span(DIM, format!("{} {weekday}", day.line("date"))),
            span(CYAN, bar),
            span(PLAIN, if minutes > 0 { words.duration(minutes) } else { String::new() }),
            span(DIM, dotted(counts)),
        ]
    };
    screen.table(Cut, days.into_iter().map(row));
}

fn project_section(screen: &mut Screen, project: Node, report: Node) {
    let words = screen.words;
    let files = counted(words.n_files, changed_files(project.get("files")).len() as u64);
    screen.gap();
    let figures = dotted([words.active(project), files, words.token_sum(project)]);
    screen.row(Cut, vec![span(BOLD.underline(), project.project_name()), span(DIM, figures)]);
    sessions(screen, project, if report.has("days") { month_and_day } else { clock });
    screen.field(words.commits, Cut, project.items("commits").into_iter().map(commit_row));
    screen.list_field(words.decisions, project.lines("decisions"));
    parts::tests(screen, project.get("tests"), report_clock(report));
    screen.field(words.open, Wrap, open_items(project).into_iter().map(|item| open_item_row(words, item)));
    parts::remainder(screen, project);
}

/// The mark and the time stand in the margin, so that titles line up with the fields below.
fn sessions(screen: &mut Screen, project: Node, clock: Clock) {
    const MARK_COLUMNS: usize = 3;
    const GAP_COLUMNS: usize = 6;
    let sessions = project.items("sessions");
    let longest = |text: fn(&Node) -> String| sessions.iter().map(|session| text(session).len()).max().unwrap_or(0);
    let trailing = longest(|session| session.line("source")) + longest(|session| session.session_id());
    let row = |session: &Node| {
        vec![
            mark(Standing::of_session(*session, project)),
            span(DIM, padded(&clock(&session.line("startedAt")), LABEL_COLUMNS - MARK_COLUMNS)),
            span(BOLD, screen.narrowed(session.line("title"), LABEL_COLUMNS + GAP_COLUMNS + trailing)),
            source(*session),
            span(DIM, session.session_id()),
        ]
    };
    for (session, row) in sessions.iter().zip(aligned(sessions.iter().map(row))) {
        screen.row(Cut, row);
        screen.text_field("", outcome(*session, project));
    }
}

pub fn git_log(screen: &mut Screen, answer: Node) {
    for project in answer.elements() {
        let commits = project.items("commits");
        if commits.is_empty() {
            continue;
        }
        screen.heading(project.project_name(), project.line("project"));
        let row = |commit: &Node| -> Row {
            vec![
                span(YELLOW, commit.short_hash("hash")),
                span(DIM, moment(&commit.line("date"))),
                span(CYAN, commit.line("author")),
                span(PLAIN, commit.line("message")),
            ]
        };
        for (commit, row) in commits.iter().zip(aligned(commits.iter().map(row))) {
            screen.row(Cut, row);
            if commit.has("sessionId") {
                let session = format!("↳ {}", commit.session_id());
                screen.row(Wrap, vec![blank(commit.short_hash("hash").len()), span(DIM, session)]);
            }
        }
        parts::remainder(screen, project);
    }
}
