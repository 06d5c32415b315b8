//! The chart of active time: a column for each day.

use crate::answer::report::{Day, Report};
use crate::render::figures::{dotted, wall_clock};
use crate::render::words::{Words, counted};

/// As many weekdays and figures as fit side by side on a phone.
const MAX_LABELS: usize = 7;
/// More days show their peak and this many dates, which are wider.
const MAX_DATES: usize = 6;

/// Labels are empty where there is no room for them.
pub struct Column {
    /// In percent of the busiest day's.
    pub height: f64,
    pub figure: String,
    pub date: String,
    pub commits: String,
    pub tooltip: String,
}

pub fn columns(report: &Report, words: &Words) -> Vec<Column> {
    let days = report.days.as_deref().unwrap_or_default();
    let Some(peak) = peak(days, |day| day.active_minutes as f64) else { return Vec::new() };
    let is_roomy = is_roomy(days);
    let column = |(position, day): (usize, &Day)| {
        let minutes = day.active_minutes;
        let commits = counted(words.n_commits, day.commits);
        let has_figure = minutes > 0 && (is_roomy || position == peak);
        Column {
            height: minutes as f64 / days[peak].active_minutes as f64 * 100.0,
            figure: if has_figure { words.duration(minutes) } else { String::new() },
            date: label(days, position, words),
            tooltip: dotted([&day.date, &words.active(minutes), &counted(words.n_sessions, day.sessions), &commits]),
            commits: if is_roomy { commits } else { String::new() },
        }
    };
    days.iter().enumerate().map(column).collect()
}

/// Whether each day has room for its own labels.
pub fn is_roomy(days: &[Day]) -> bool {
    days.len() <= MAX_LABELS
}

/// The position of the day with the most, unless all have nothing.
pub fn peak(days: &[Day], amount: impl Fn(&Day) -> f64) -> Option<usize> {
    let positions = (0..days.len()).filter(|position| amount(&days[*position]) > 0.0);
    positions.max_by(|a, b| amount(&days[*a]).total_cmp(&amount(&days[*b])))
}

/// What stands below a column.
pub fn label(days: &[Day], position: usize, words: &Words) -> String {
    let apart = days.len().div_ceil(MAX_DATES);
    match wall_clock(&days[position].date) {
        Some(time) if is_roomy(days) => format!("{} {}", words.weekday(time.date()), time.day()),
        // From the middle of its group of columns, a date cannot reach past the chart's edge.
        Some(time) if position % apart == (apart - 1) / 2 => time.strftime(words.short_date_pattern).to_string(),
        _ => String::new(),
    }
}
