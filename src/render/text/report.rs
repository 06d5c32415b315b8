//! `report`.

use super::parts::{self, commit_row, mark, open_item_row, source};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, LABEL_COLUMNS, PLAIN, RED, Screen, YELLOW, aligned, padded, span};
use crate::answer::report::{Day, ProjectReport, Report, SessionLine};
use crate::answer::work::{Piece, PieceState};
use crate::render::figures::{clock, dotted, joined, month_and_day, wall_clock};
use crate::render::phrases::{Clock, open_items, outcome, report_clock};
use crate::render::spending::estimate;
use crate::render::standing::Standing;
use crate::render::words::counted;
use crate::render::{partial, pieces};

const BAR_COLUMNS: f64 = 20.0;
const MARK_COLUMNS: usize = 3;
const PARTIAL_SESSIONS_SHOWN: usize = 8;

pub fn report(screen: &mut Screen, report: &Report) {
    let words = screen.words;
    if report.projects.is_empty() {
        return;
    }
    let totals = &report.totals;
    screen.heading(&words.period(&report.since, &report.until), &report.timezone);
    screen.row(Wrap, vec![span(PLAIN, words.totals(totals))]);
    let spent = dotted([words.spending(&totals.cost, totals.tokens), words.recorded(&totals.cost)]);
    screen.row(Wrap, vec![span(DIM, spent)]);
    parts::unpriced(screen, &report.unpriced);
    screen.row(Wrap, vec![span(YELLOW, partial::notice(report, words))]);
    screen.gap();
    if let Some(calendar) = &report.days {
        days(screen, calendar, &report.partial_days);
    }
    for project in &report.projects {
        project_section(screen, project, report);
    }
    screen.gap();
}

fn days(screen: &mut Screen, days: &[Day], partial_days: &[String]) {
    let words = screen.words;
    let longest = days.iter().map(|day| day.active_minutes).max().unwrap_or(0).max(1);
    let row = |day: &Day| {
        let minutes = day.active_minutes;
        let weekday = wall_clock(&day.date).map_or("", |time| words.weekday(time.date()));
        let partial = if partial_days.contains(&day.date) { words.partial.to_owned() } else { String::new() };
        let bar = "▇".repeat((minutes as f64 / longest as f64 * BAR_COLUMNS).ceil() as usize);
        vec![
            span(DIM, format!("{} {weekday}", day.date)),
            span(CYAN, bar),
            span(PLAIN, if minutes > 0 { words.duration(minutes) } else { String::new() }),
            span(PLAIN, estimate(&day.cost).unwrap_or_default()),
            span(
                DIM,
                dotted([counted(words.n_sessions, day.sessions), counted(words.n_commits, day.commits), partial]),
            ),
        ]
    };
    screen.table(Cut, days.iter().map(row));
}

fn project_section(screen: &mut Screen, project: &ProjectReport, report: &Report) {
    let words = screen.words;
    let files = counted(words.n_files, project.files_changed());
    screen.gap();
    let figures = dotted([words.active(project.active_minutes), files, estimate(&project.cost).unwrap_or_default()]);
    screen.row(Cut, vec![span(BOLD.underline(), &project.project_name), span(DIM, figures)]);
    for piece in &project.work {
        self::piece(screen, piece, if report.days.is_some() { month_and_day } else { clock });
    }
    asked_for(screen, project, report_clock(report));
    screen.field(words.open, Wrap, open_items(project).into_iter().map(|item| open_item_row(words, item)));
    if project.commits.is_empty() || screen.is_full {
        screen.row(Wrap, vec![span(DIM, counted(words.n_by_others, project.other_commits.unwrap_or(0)))]);
    }
    if !screen.is_full {
        return;
    }
    screen.gap();
    sessions(screen, project, if report.days.is_some() { month_and_day } else { clock });
    screen.field(words.commits, Cut, project.commits.iter().map(|commit| commit_row(&commit.hash, &commit.message)));
    screen.list_field(words.decisions, &project.decisions);
    if let Some(tests) = &project.tests {
        parts::tests(screen, tests, report_clock(report));
    }
}

fn asked_for(screen: &mut Screen, project: &ProjectReport, clock: Clock) {
    let words = screen.words;
    let shown = partial::longest(project, if screen.is_full { usize::MAX } else { PARTIAL_SESSIONS_SHOWN });
    let rest = vec![span(DIM, counted(words.n_more, project.partial.len() - shown.len()))];
    let rows = shown
        .iter()
        .map(|session| vec![span(DIM, clock(&session.started_at)), span(PLAIN, partial::line(session, words))]);
    screen.field(words.asked_for, Cut, rows.chain([rest]));
}

fn piece(screen: &mut Screen, piece: &Piece, clock: Clock) {
    const MAX_FIGURE_COLUMNS: usize = 35;
    const MAX_HIGHLIGHTS: usize = 4;
    let words = screen.words;
    let (mark, ink) = match piece.state {
        _ if piece.replaced => (span(DIM, "·"), PLAIN),
        PieceState::Merged | PieceState::Committed if !piece.by_others => (mark(Standing::Done), BOLD),
        PieceState::InProgress => (mark(Standing::InProgress), BOLD),
        PieceState::Blocked => (mark(Standing::Blocked), BOLD),
        _ => (span(DIM, "·"), PLAIN),
    };
    let state = match piece.state {
        _ if piece.automated => String::new(),
        _ if piece.replaced => words.replaced.to_owned(),
        state => dotted([if piece.helped { words.helped } else { "" }, words.term(state)]),
    };
    let minutes = if piece.active_minutes > 0 { words.duration(piece.active_minutes) } else { String::new() };
    let name = screen.narrowed(&pieces::name(piece, words), LABEL_COLUMNS + MAX_FIGURE_COLUMNS);
    let time = span(DIM, padded(&clock(&piece.last_at), LABEL_COLUMNS - MARK_COLUMNS));
    screen.row(
        Cut,
        vec![
            mark,
            time,
            span(ink, name),
            span(DIM, dotted([&state, &minutes, &estimate(&piece.cost).unwrap_or_default()])),
        ],
    );
    if screen.is_full {
        screen.optional_field("", &piece.outcome);
    }
    if screen.is_full || piece.state != PieceState::Merged {
        screen.text_field("", joined(piece.highlights.iter().take(MAX_HIGHLIGHTS), words.semicolon));
    }
    screen.field("", Wrap, piece.blocker.iter().map(|blocker| vec![span(RED, blocker)]));
    screen.text_field(
        "",
        words.labelled(if piece.next.is_empty() { "" } else { words.next_step }, &joined(&piece.next, words.semicolon)),
    );
}

/// The mark and the time stand in the margin, so that titles line up with the fields below.
fn sessions(screen: &mut Screen, project: &ProjectReport, clock: Clock) {
    const GAP_COLUMNS: usize = 6;
    let sessions = &project.sessions;
    let longest_source = sessions.iter().map(|session| session.source.len()).max().unwrap_or(0);
    let longest_id = sessions.iter().map(|session| session.id.short().len()).max().unwrap_or(0);
    let row = |session: &SessionLine| {
        vec![
            mark(Standing::of_session(session, project)),
            span(DIM, padded(&clock(&session.started_at), LABEL_COLUMNS - MARK_COLUMNS)),
            span(BOLD, screen.narrowed(&session.title, LABEL_COLUMNS + GAP_COLUMNS + longest_source + longest_id)),
            source(&session.source),
            span(DIM, session.id.short()),
        ]
    };
    for (session, row) in sessions.iter().zip(aligned(sessions.iter().map(row))) {
        screen.row(Cut, row);
        screen.text_field("", outcome(session, project));
    }
}
