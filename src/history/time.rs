//! Days, times and zones as people write them.

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

pub const FORMS: &str = "today, yesterday, 今天, 昨天, a weekday, this week, last week, 7d, 12h, 2026-12-25, 2026/12/25, 20261225 or RFC 3339";

const DAYS_AGO: &[(&str, i32)] =
    &[("today", 0), ("今天", 0), ("今日", 0), ("yesterday", 1), ("昨天", 1), ("昨日", 1), ("前天", 2)];
const WEEKS_AGO: &[(&str, i32)] =
    &[("week", 0), ("this week", 0), ("本周", 0), ("这周", 0), ("last week", 1), ("上周", 1)];
const WEEKDAYS: [(&str, &str); 7] = [
    ("monday", "一"),
    ("tuesday", "二"),
    ("wednesday", "三"),
    ("thursday", "四"),
    ("friday", "五"),
    ("saturday", "六"),
    ("sunday", "日天"),
];

/// What a word stands for: a day or a week, or a moment, whose start is its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Period {
    /// A day is bounded by two starts: it may have no midnight, or 25 hours.
    pub fn of_days(first: Date, days: i32, zone: &TimeZone) -> Option<Self> {
        let start_of = |date: Date| Some(date.to_zoned_datetime(zone.clone()).ok()?.timestamp());
        Some(Self { start: start_of(first)?, end: start_of(first.checked_add(days.days()).ok()?)? })
    }

    pub fn parse(text: &str, now: &ZonedDateTime) -> Result<Self, String> {
        let text = text.trim();
        let word = text.to_lowercase();
        let numbers: Vec<&str> = text.split(['-', '/', '.']).collect();
        if matches!(numbers[..], [first, _, _] if first.len() <= 2)
            && numbers.iter().all(|number| number.parse::<u16>().is_ok())
        {
            return Err(format!("{text:?} is ambiguous; put the year first, as in 2026-12-25"));
        }
        let days = named_days(&word, now.date()).or_else(|| Some((written_date(&word)?, 1)));
        let period = days.and_then(|(first, days)| Self::of_days(first, days, now.time_zone()));
        period
            .or_else(|| moment(text, now).map(|at| Self { start: at, end: at }))
            .ok_or_else(|| format!("{text:?} is not a time; use {FORMS}"))
    }
}

/// The first day and the number of days.
fn named_days(word: &str, today: Date) -> Option<(Date, i32)> {
    let lookup = |table: &[(&str, i32)]| {
        table.iter().find(|(name, _)| *name == word.replace(['-', '_'], " ")).map(|(_, count)| *count)
    };
    let since_monday = i32::from(today.weekday().since(Weekday::Monday));
    let chinese_day =
        ["周", "星期", "礼拜"].iter().find_map(|start| word.strip_prefix(start)).filter(|day| day.chars().count() == 1);
    let names_day = |(english, chinese): &(&str, &str)| {
        (word.len() >= 3 && english.starts_with(word)) || chinese_day.is_some_and(|day| chinese.contains(day))
    };
    let weekday =
        WEEKDAYS.iter().zip(0..).find(|(names, _)| names_day(names)).map(|(_, day)| (since_monday - day).rem_euclid(7));
    let (back, days) = lookup(DAYS_AGO)
        .or(weekday)
        .map(|back| (back, 1))
        .or(lookup(WEEKS_AGO).map(|weeks| (since_monday + 7 * weeks, 7)))?;
    Some((today.checked_sub(back.days()).ok()?, days))
}

fn written_date(word: &str) -> Option<Date> {
    let parts: Vec<&str> = match word.len() {
        8 if word.bytes().all(|byte| byte.is_ascii_digit()) => vec![&word[..4], &word[4..6], &word[6..]],
        _ => word.trim_end_matches('日').split(['-', '/', '.', '年', '月']).collect(),
    };
    let [year, month, day] = parts[..] else { return None };
    Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month.parse().ok()?, day.parse().ok()?).ok()
}

fn moment(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok();
    let ago = || now.checked_sub(text.parse::<Span>().ok()?.abs()).ok();
    let present = || text.eq_ignore_ascii_case("now").then(|| now.clone());
    text.parse().ok().or_else(|| local().or_else(ago).or_else(present).map(|zoned| zoned.timestamp()))
}

/// An IANA name, or an offset such as `+08:00`, `-0530` or `UTC+8`.
pub fn zone(text: &str) -> Result<TimeZone, String> {
    let offset = || {
        let signed = ["UTC", "GMT", "utc", "gmt"].iter().find_map(|start| text.strip_prefix(start)).unwrap_or(text);
        let digits = signed
            .strip_prefix(['+', '-'])
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b':'))?;
        let (hours, minutes) = digits
            .split_once(':')
            .unwrap_or_else(|| if digits.len() > 2 { digits.split_at(digits.len() - 2) } else { (digits, "0") });
        let seconds = i32::from(hours.parse::<u8>().ok()?) * 3600
            + i32::from(minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?) * 60;
        Offset::from_seconds(if signed.starts_with('-') { -seconds } else { seconds }).ok()
    };
    let named = || if text.eq_ignore_ascii_case("z") { Some(TimeZone::UTC) } else { TimeZone::get(text).ok() };
    offset().map(TimeZone::fixed).or_else(named).ok_or_else(|| {
        format!("{text:?} is not a zone; use an IANA name such as Asia/Shanghai, or an offset such as +08:00")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(text: &str, now: &str) -> (String, String) {
        let Period { start, end } = Period::parse(text, &now.parse().unwrap()).unwrap();
        (start.to_string(), end.to_string())
    }

    #[test]
    fn every_spelling_of_a_day_is_that_day_in_the_zone() {
        for text in
            ["yesterday", "昨天", "Tuesday", "tue", "周二", "2026-03-03", "2026/3/3", "20260303", "2026年3月3日"]
        {
            let wanted = ("2026-03-02T16:00:00Z".to_owned(), "2026-03-03T16:00:00Z".to_owned());
            assert_eq!(period(text, "2026-03-04T01:00[Asia/Shanghai]"), wanted, "{text}");
        }
    }

    #[test]
    fn a_day_may_lack_its_midnight_or_have_25_hours() {
        let now = "2024-12-01T12:00[America/Havana]";
        assert_eq!(period("2024-03-10", now), ("2024-03-10T05:00:00Z".into(), "2024-03-11T04:00:00Z".into()));
        assert_eq!(period("2024-11-03", now), ("2024-11-03T04:00:00Z".into(), "2024-11-04T05:00:00Z".into()));
    }

    #[test]
    fn spans_count_back_and_nonsense_is_refused() {
        let now = "2026-03-04T12:00[UTC]";
        assert_eq!(period("12h", now).0, "2026-03-04T00:00:00Z");
        assert_eq!(period("last week", now), ("2026-02-23T00:00:00Z".into(), "2026-03-02T00:00:00Z".into()));
        for text in ["03/04/2026", "99999999999d", "2026-02-30", "soon"] {
            assert!(Period::parse(text, &now.parse().unwrap()).is_err(), "{text}");
        }
    }
}
