//! `usage`: a table with a bar for each row.

use super::fit::columns;
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, PLAIN, Row, Screen, YELLOW, span};
use crate::answer::usage::{self, Grouping, Usage};
use crate::render::figures::{compact, dotted, wall_clock};
use crate::render::spending::{cache_share, estimate};
use crate::render::words::{Words, counted, fill};

const BAR_COLUMNS: f64 = 16.0;
/// Room for the bar and the figures after a row's name.
const FIGURES_COLUMNS: usize = 56;

pub fn usage(screen: &mut Screen, usage: &Usage) {
    let words = screen.words;
    if usage.rows.is_empty() {
        return;
    }
    let totals = &usage.totals;
    screen.heading(&words.period(&usage.since, &usage.until), "");
    let cached = cache_share(totals.tokens).map(|share| fill(words.from_cache, &[&share])).unwrap_or_default();
    let summary = [words.spending(&totals.cost, totals.tokens), cached, counted(words.n_sessions, totals.sessions)];
    screen.row(Wrap, vec![span(PLAIN, dotted(summary))]);
    screen.gap();
    table(screen, usage);
    screen.gap();
    super::parts::unpriced(screen, &usage.unpriced);
    if !usage.unpriced.is_empty() {
        screen.text_field("", words.add_prices);
    }
    screen.row(Wrap, vec![span(DIM, words.recorded(&totals.cost))]);
    screen.row(Wrap, vec![span(DIM, fill(words.prices_as_of, &[&usage.prices_as_of]))]);
}

fn table(screen: &mut Screen, usage: &Usage) {
    let words = screen.words;
    let mut rows: Vec<&usage::Row> = usage.rows.iter().collect();
    if usage.by.is_time() {
        rows.reverse();
    }
    // With no price at all, the bars show the output.
    let size = |row: &usage::Row| match usage.totals.cost.estimated_cost_usd {
        Some(_) => row.cost.estimated_cost_usd.unwrap_or(0.0),
        None => row.tokens.output.unwrap_or(0) as f64,
    };
    let largest = rows.iter().map(|row| size(row)).fold(f64::MIN_POSITIVE, f64::max);
    let costs = column(words.estimate, rows.iter().map(|row| estimate(&row.cost).unwrap_or("?".into())));
    let outputs = column(words.output, rows.iter().map(|row| row.tokens.output.map_or("?".into(), compact)));
    let shares = column(words.cached, rows.iter().map(|row| cache_share(row.tokens).unwrap_or_default()));
    let sessions = column(words.sessions, rows.iter().map(|row| row.sessions.to_string()));

    let has_titles = matches!(usage.by, Grouping::Session | Grouping::Work);
    let bar_columns = if has_titles { BAR_COLUMNS / 2.0 } else { BAR_COLUMNS };
    let headings = ["", &costs[0], "", &outputs[0], &shares[0], &sessions[0]];
    let mut lines: Vec<Row> = vec![headings.map(|heading| span(DIM, heading)).to_vec()];
    for (row, line) in rows.iter().zip(1..) {
        let name = screen.narrowed(&name(row, usage.by, words), if has_titles { usize::MAX } else { FIGURES_COLUMNS });
        let bar = "▇".repeat((size(row) / largest * bar_columns).ceil() as usize);
        lines.push(vec![
            span(if has_titles { YELLOW } else { PLAIN }, name),
            span(BOLD, &costs[line]),
            span(CYAN, bar),
            span(PLAIN, &outputs[line]),
            span(DIM, &shares[line]),
            span(DIM, &sessions[line]),
        ]);
    }
    // A title says more than the count of sessions.
    if has_titles {
        lines[0].pop();
        for (row, line) in rows.iter().zip(&mut lines[1..]) {
            line.pop();
            line.push(span(PLAIN, row.title.as_deref().unwrap_or("")));
        }
    }
    screen.table(Cut, lines);
}

fn name(row: &usage::Row, by: Grouping, words: &Words) -> String {
    if let Some(session) = &row.session {
        return session.short().to_owned();
    }
    match wall_clock(&row.key) {
        Some(day) if by == Grouping::Day => format!("{} {}", row.key, words.weekday(day.date())),
        _ if by == Grouping::Project => row.title.as_ref().unwrap_or(&row.key).clone(),
        _ => row.key.clone(),
    }
}

/// The heading and then the figures, set to the right.
fn column(heading: &str, figures: impl Iterator<Item = String>) -> Vec<String> {
    let cells: Vec<String> = [heading.to_owned()].into_iter().chain(figures).collect();
    let width = cells.iter().map(|cell| columns(cell)).max().unwrap_or(0);
    cells.iter().map(|cell| " ".repeat(width - columns(cell)) + cell).collect()
}
