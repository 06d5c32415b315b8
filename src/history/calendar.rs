//! Days, weeks, months and years as people write them, in English and Chinese.

use jiff::civil::{Date, ISOWeekDate, Weekday};
use jiff::{Span, ToSpan};

#[derive(Clone, Copy)]
enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// The words for a unit, and how many of them back from the present one.
const NAMED: &[(&[&str], Unit, i32)] = &[
    (&["today", "今天", "今日"], Unit::Day, 0),
    (&["yesterday", "昨天", "昨日"], Unit::Day, 1),
    (&["day before yesterday", "the day before yesterday", "前天"], Unit::Day, 2),
    (&["大前天"], Unit::Day, 3),
    (&["week", "this week", "本周", "这周", "本星期", "这星期", "这个星期"], Unit::Week, 0),
    (&["last week", "previous week", "上周", "上星期", "上个星期", "上礼拜"], Unit::Week, 1),
    (&["上上周"], Unit::Week, 2),
    (&["month", "this month", "本月", "这个月", "这月"], Unit::Month, 0),
    (&["last month", "previous month", "上月", "上个月"], Unit::Month, 1),
    (&["year", "this year", "今年"], Unit::Year, 0),
    (&["last year", "previous year", "去年"], Unit::Year, 1),
];
const LAST_WORKDAY: &[&str] = &[
    "last workday",
    "last work day",
    "last working day",
    "last business day",
    "previous workday",
    "上个工作日",
    "上一个工作日",
    "上一工作日",
];
const UNITS: &[(&[&str], Unit)] = &[
    (&["day", "days", "天", "日"], Unit::Day),
    (&["week", "weeks", "周", "星期", "个星期"], Unit::Week),
    (&["month", "months", "个月"], Unit::Month),
    (&["year", "years", "年"], Unit::Year),
];
#[rustfmt::skip]
const COUNTS: [&[&str]; 10] = [
    &["a", "one", "一"], &["two", "两", "二"], &["three", "三"], &["four", "四"], &["five", "五"], &["six", "六"],
    &["seven", "七"], &["eight", "八"], &["nine", "九"], &["ten", "十"],
];
const WEEKDAYS: &[&str] = &["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const CHINESE_WEEKDAYS: &[&str] = &["一", "二", "三", "四", "五", "六", "日天"];
#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];

/// A run of whole days.
#[derive(Clone, Copy, PartialEq)]
pub struct Days {
    pub first: Date,
    pub after: Date,
}

/// A date that reads as two, such as `03/04/2026`.
pub struct Ambiguous;

pub fn parse(text: &str, today: Date) -> Result<Option<Days>, Ambiguous> {
    let text = text.to_lowercase();
    let parts: Vec<&str> = text.split([' ', '-', '_', ',']).filter(|part| !part.is_empty()).collect();
    let words = parts.join(" ");
    let relative = named(&words, today).or_else(|| weekday(&words, today)).or_else(|| counted(&words, today));
    match relative {
        Some(days) => Ok(Some(days)),
        None => written(&text, today),
    }
}

impl Unit {
    fn times(self, count: i32) -> Option<Span> {
        let span = match self {
            Self::Day => Span::new().try_days(count),
            Self::Week => Span::new().try_weeks(count),
            Self::Month => Span::new().try_months(count),
            Self::Year => Span::new().try_years(count),
        };
        span.ok()
    }

    /// The whole unit that lies `back` before the one that holds `date`.
    fn around(self, date: Date, back: i32) -> Option<Days> {
        let start = match self {
            Self::Day => date,
            Self::Week => date.checked_sub(date.weekday().since(Weekday::Monday).days()).ok()?,
            Self::Month => date.first_of_month(),
            Self::Year => date.first_of_year(),
        };
        let first = start.checked_sub(self.times(back)?).ok()?;
        Some(Days { first, after: first.checked_add(self.times(1)?).ok()? })
    }
}

fn named(words: &str, today: Date) -> Option<Days> {
    if LAST_WORKDAY.contains(&words) {
        let back = match today.weekday() {
            Weekday::Monday => 3,
            Weekday::Sunday => 2,
            _ => 1,
        };
        return Unit::Day.around(today, back);
    }
    let (_, unit, back) = NAMED.iter().find(|(names, ..)| names.contains(&words))?;
    unit.around(today, *back)
}

/// "Friday" may be today, "last Friday" is before today, and 上周五 is in last week.
fn weekday(words: &str, today: Date) -> Option<Days> {
    let (qualifier, day) = match words.rsplit_once(' ') {
        Some((qualifier, day)) => (qualifier, abbreviated(day, WEEKDAYS)?),
        None if words.is_ascii() => ("", abbreviated(words, WEEKDAYS)?),
        None => {
            let (qualifier, day) = ["周", "星期", "礼拜"].iter().find_map(|week| words.split_once(week))?;
            let day = day.parse::<char>().ok()?;
            (qualifier, CHINESE_WEEKDAYS.iter().position(|names| names.contains(day))?)
        }
    };
    let back_in_this_week = i32::from(today.weekday().since(Weekday::Monday)) - i32::try_from(day).ok()?;
    let back = match qualifier {
        "" => back_in_this_week.rem_euclid(7),
        "last" | "previous" => (back_in_this_week - 1).rem_euclid(7) + 1,
        "this" | "本" | "这" | "这个" => back_in_this_week,
        "last week" | "上" | "上个" => back_in_this_week + 7,
        "上上" => back_in_this_week + 14,
        _ => return None,
    };
    Unit::Day.around(today, back)
}

/// The place of the name that begins with `word`.
fn abbreviated(word: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

/// "2 days ago" is that day, and "last 7 days" ends with today.
fn counted(words: &str, today: Date) -> Option<Days> {
    if let Some(amount) = [" ago", "以前", "前"].iter().find_map(|ending| words.strip_suffix(ending)) {
        let (count, unit) = amount_of(amount)?;
        return unit.around(today, count);
    }
    let starts = ["last ", "past ", "the last ", "the past ", "最近", "过去", "近"];
    let (count, unit) = amount_of(starts.iter().find_map(|start| words.strip_prefix(start))?)?;
    let first = today.checked_sub(unit.times(count)?).ok()?.tomorrow().ok()?;
    (count > 0).then_some(Days { first, after: today.tomorrow().ok()? })
}

/// Such as "3 days", "week" or 两周.
fn amount_of(text: &str) -> Option<(i32, Unit)> {
    let mut names = UNITS.iter().flat_map(|(names, unit)| names.iter().map(move |name| (name, *unit)));
    names.find_map(|(name, unit)| {
        let count = match text.strip_suffix(name)?.trim() {
            "" => 1,
            word => match COUNTS.iter().zip(1..).find(|(names, _)| names.contains(&word)) {
                Some((_, count)) => count,
                None => word.parse().ok()?,
            },
        };
        Some((count, unit))
    })
}

/// One part of a written date.
#[derive(Clone, Copy)]
enum Part {
    Year(i16),
    Month(i8),
    Week(i8),
    /// A day or a month.
    Number(i8),
}

fn part(word: &str) -> Option<Part> {
    if let Some(month) = abbreviated(word, MONTHS) {
        return Some(Part::Month(i8::try_from(month).ok()? + 1));
    }
    if let Some(month) = word.strip_suffix('月') {
        return month.parse().ok().map(Part::Month);
    }
    if let Some(week) = word.strip_prefix('w') {
        return week.parse().ok().map(Part::Week);
    }
    let endings = ["st", "nd", "rd", "th", "年", "日", "号"];
    let digits = endings.iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    match digits.len() {
        4 => digits.parse().ok().map(Part::Year),
        1 | 2 => digits.parse().ok().map(Part::Number),
        _ => None,
    }
}

fn written(text: &str, today: Date) -> Result<Option<Days>, Ambiguous> {
    use Part::{Month, Number, Week, Year};
    let words: Vec<&str> = if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        vec![&text[..4], &text[4..6], &text[6..]]
    } else {
        let words = text.split([' ', ',', '-', '/', '.']).flat_map(|word| word.split_inclusive(['年', '月']));
        words.collect()
    };
    let Some(parts) = words.into_iter().map(part).collect::<Option<Vec<Part>>>() else { return Ok(None) };
    let whole = |unit: Unit, year, month, day| unit.around(Date::new(year, month, day).ok()?, 0);
    // Without a year it is the latest that has begun. 29 February can lie eight years back.
    let latest = |unit, month, day| {
        (0..=8).filter_map(|back| whole(unit, today.year() - back, month, day)).find(|days| days.first <= today)
    };
    let either = |one: Option<Days>, other: Option<Days>| match (one, other) {
        (Some(one), Some(other)) if one != other => Err(Ambiguous),
        _ => Ok(one.or(other)),
    };
    Ok(match parts[..] {
        [Year(year), Month(month) | Number(month), Number(day)]
        | [Month(month), Number(day), Year(year)]
        | [Number(day), Month(month), Year(year)] => whole(Unit::Day, year, month, day),
        [Year(year), Month(month) | Number(month)] | [Month(month) | Number(month), Year(year)] => {
            whole(Unit::Month, year, month, 1)
        }
        [Year(year), Week(week)] => {
            ISOWeekDate::new(year, week, Weekday::Monday).ok().and_then(|monday| Unit::Week.around(monday.date(), 0))
        }
        [Year(year)] => whole(Unit::Year, year, 1, 1),
        [Month(month), Number(day)] | [Number(day), Month(month)] => latest(Unit::Day, month, day),
        [Month(month)] => latest(Unit::Month, month, 1),
        [Number(a), Number(b), Year(year)] => either(whole(Unit::Day, year, a, b), whole(Unit::Day, year, b, a))?,
        [Number(a), Number(b)] => either(latest(Unit::Day, a, b), latest(Unit::Day, b, a))?,
        [Number(_), Number(_), Number(_)] => return Err(Ambiguous),
        _ => None,
    })
}
