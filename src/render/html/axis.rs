//! The timeline's scale, which all projects share. Positions are percentages, so that the page can have any width.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::answer::report::Report;
use crate::render::figures::wall_clock;
use crate::render::words::Words;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// As many as have room for a label on a phone.
const MAX_CELLS: i64 = 7;
/// Over more days than this, a cell is labelled with its month.
const MAX_DATED_DAYS: i64 = 366;

/// Equal cells of whole hours or days around all the work, in wall-clock seconds.
pub struct Axis {
    start: i64,
    cell: i64,
    cells: i64,
}

#[derive(Clone, Copy)]
pub struct Extent {
    start: f64,
    end: f64,
}

/// As CSS.
impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "left:{:.2}%;width:{:.2}%", self.start, self.end - self.start)
    }
}

impl Axis {
    pub fn of(report: &Report) -> Self {
        let work = report.projects.iter().flat_map(|project| &project.work);
        let times = work.flat_map(|piece| [&piece.first_at, &piece.last_at]).filter_map(|time| seconds(time));
        let unit = if report.days.is_some() { DAY } else { HOUR };
        Self::around(times.clone().min().unwrap_or(0), times.max().unwrap_or(0), unit)
    }

    fn around(first: i64, last: i64, unit: i64) -> Self {
        let units = last / unit - first / unit + 1;
        let units_in_cell = (units + MAX_CELLS - 1) / MAX_CELLS;
        let cells = (units + units_in_cell - 1) / units_in_cell;
        Self { start: first / unit * unit, cell: units_in_cell * unit, cells }
    }

    /// One for each cell, which names its start.
    pub fn labels(&self, words: &Words) -> Vec<String> {
        let label = |cell: i64| {
            let time = DateTime::MIN.saturating_add(SignedDuration::from_secs(self.start + cell * self.cell));
            match self.cell {
                ..DAY => time.strftime("%H:%M").to_string(),
                DAY => format!("{} {}", words.weekday(time.date()), time.day()),
                _ if self.cell * self.cells > MAX_DATED_DAYS * DAY => time.strftime("%Y-%m").to_string(),
                _ => time.strftime(words.short_date_pattern).to_string(),
            }
        };
        (0..self.cells).map(label).collect()
    }

    pub fn position(&self, time: &str) -> Option<f64> {
        let share = (seconds(time)? - self.start) as f64 / (self.cell * self.cells) as f64;
        Some(share.clamp(0.0, 1.0) * 100.0)
    }

    pub fn extent(&self, start: &str, end: &str) -> Option<Extent> {
        let start = self.position(start)?;
        Some(Extent { start, end: self.position(end)?.max(start) })
    }
}

fn seconds(time: &str) -> Option<i64> {
    wall_clock(time).map(|time| time.duration_since(DateTime::MIN).as_secs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sentences::Language;

    fn labels(first: &str, last: &str, unit: i64) -> String {
        let axis = Axis::around(seconds(first).unwrap(), seconds(last).unwrap(), unit);
        axis.labels(Words::of(Language::English)).join(", ")
    }

    #[test]
    fn labels_suit_the_length() {
        assert_eq!(labels("2026-06-10T09:10", "2026-06-10T11:00", HOUR), "09:00, 10:00, 11:00");
        assert_eq!(labels("2026-06-10T09:10", "2026-06-10T17:30", HOUR), "09:00, 11:00, 13:00, 15:00, 17:00");
        assert_eq!(labels("2026-06-08T09:10", "2026-06-10T08:00", DAY), "Mon 8, Tue 9, Wed 10");
        assert_eq!(labels("2026-06-01T09:10", "2026-06-30T08:00", DAY), "1 Jun, 6 Jun, 11 Jun, 16 Jun, 21 Jun, 26 Jun");
    }

    #[test]
    fn a_few_cells_hold_any_length() {
        let mut random = fastrand::Rng::with_seed(6);
        for unit in [HOUR, DAY].repeat(500) {
            let first = random.i64(0..1000 * unit);
            let last = first + random.i64(0..100 * unit);
            let axis = Axis::around(first, last, unit);
            assert!(axis.cells <= MAX_CELLS);
            assert!(axis.start <= first && last < axis.start + axis.cell * axis.cells);
        }
    }
}
