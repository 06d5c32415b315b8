//! The times of one call: the window that was asked for, and moments in the caller's zone.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use providers::Window;

use super::arguments::Key;
use super::{Context, keys};
use crate::history::time::Period;
use crate::sentences::BadArgument;

impl Context<'_> {
    pub fn zoned(&self, at: Timestamp) -> ZonedDateTime {
        at.to_zoned_datetime(self.zone().clone())
    }

    /// A moment as answers write it.
    pub fn time(&self, at: Timestamp) -> String {
        format!("{:.0}", at.display_with_offset(self.zone().to_offset(at)))
    }

    pub fn period(&self, key: &Key<String>) -> Result<Option<Period>, String> {
        let Some(text) = self.arguments.get(key) else { return Ok(None) };
        Period::parse(&text, &self.zoned(self.now)).map(Some).map_err(|problem| self.refuse(key, problem))
    }

    pub fn window(&self) -> Result<Window, String> {
        let since = self.period(&keys::SINCE)?.map(|period| period.start);
        let until = self.period(&keys::UNTIL)?.map(|period| period.end);
        if let (Some(since), Some(until)) = (since, until)
            && since >= until
        {
            return Err(self.say(&BadArgument::EmptyWindow { since: self.time(since), until: self.time(until) }));
        }
        Ok(Window { since, until })
    }

    /// Without `since`: today, or the day that `until` names.
    pub fn window_or_today(&self) -> Result<Window, String> {
        let mut window = self.window()?;
        if window.since.is_none() {
            window.since = self.day_of(self.last_moment(window)).map(|day| day.start);
        }
        Ok(window)
    }

    /// The last moment of a window that is not in the future.
    fn last_moment(&self, window: Window) -> Timestamp {
        let last = window.until.and_then(|until| until.checked_sub(SignedDuration::from_nanos(1)).ok());
        last.unwrap_or(self.now).min(self.now)
    }

    pub fn day_of(&self, at: Timestamp) -> Option<Period> {
        Period::of_days(self.zoned(at).date(), 1, self.zone())
    }
}
