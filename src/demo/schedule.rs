//! Places the story in time. Today's part must lie between midnight and now, whatever the hour.

use jiff::{SignedDuration, ToSpan, ZonedDateTime};

use super::Outcome;
use super::story::Story;

/// Long enough ago that a crashed turn no longer counts as running, in seconds.
const QUIET_BEFORE_NOW: f64 = 20.0 * 60.0;
/// Just after midnight the quiet gets this share of the day so far.
const MAX_QUIET_SHARE: f64 = 0.9;
/// The story moves on only this often, in seconds, so that a hash or an id from one run still holds in the next.
const STEP: f64 = 60.0 * 60.0;
const PROJECT_AGE_DAYS: i64 = 30;

pub struct Schedule {
    midnight: ZonedDateTime,
    /// Today's times are moved this many seconds earlier,
    shift: f64,
    /// and then squeezed towards midnight if that was not enough.
    scale: f64,
}

impl Schedule {
    pub fn new(story: &Story, now: &ZonedDateTime) -> Outcome<Schedule> {
        let midnight = now.start_of_day()?;
        let today = || story.projects.iter().flat_map(|seed| &seed.scenes).filter(|scene| scene.days_ago == 0);
        let first = today().map(|scene| scene.start_second()).min().unwrap_or(0) as f64;
        let last = today().map(|scene| scene.end_second()).max().unwrap_or(0) as f64;
        let elapsed = now.duration_since(&midnight).as_secs_f64();
        let elapsed = if elapsed < STEP { elapsed } else { elapsed - elapsed % STEP };
        let room = elapsed - QUIET_BEFORE_NOW.min(elapsed * MAX_QUIET_SHARE);
        let shift = (last - room).clamp(0.0, first);
        Ok(Schedule { midnight, shift, scale: (room / (last - shift)).min(1.0) })
    }

    /// When the projects were started.
    pub fn beginning(&self) -> Outcome<ZonedDateTime> {
        self.at(PROJECT_AGE_DAYS, 0)
    }

    pub fn at(&self, days_ago: i64, second: i64) -> Outcome<ZonedDateTime> {
        let second = if days_ago == 0 { (second as f64 - self.shift) * self.scale } else { second as f64 };
        let midnight = self.midnight.checked_sub(days_ago.days())?;
        Ok(midnight.checked_add(SignedDuration::from_millis((second * 1000.0) as i64))?)
    }
}
