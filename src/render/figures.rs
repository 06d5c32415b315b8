//! Times and numbers. A time is already in the reader's zone, so its offset is dropped, never applied.

use jiff::civil::DateTime;

const SHORT_HASH_CHARS: usize = 7;

pub fn wall_clock(time: &str) -> Option<DateTime> {
    time.get(..19).unwrap_or(time).parse().ok()
}

/// `15:02`
pub fn clock(time: &str) -> String {
    formatted(time, "%H:%M")
}

/// `12-25`
pub fn month_and_day(time: &str) -> String {
    formatted(time, "%m-%d")
}

/// `12-25 15:02`
pub fn day_and_clock(time: &str) -> String {
    formatted(time, "%m-%d %H:%M")
}

/// `2026-12-25 15:02`
pub fn moment(time: &str) -> String {
    formatted(time, "%Y-%m-%d %H:%M")
}

/// `2026-12-25`
pub fn date(time: &str) -> String {
    formatted(time, "%Y-%m-%d")
}

/// `2026-12-25 09:10–15:02`, with the second date only if it differs.
pub fn stretch(start: &str, end: &str) -> String {
    if date(start) == date(end) && !start.is_empty() {
        format!("{}–{}", moment(start), clock(end))
    } else {
        joined([moment(start), moment(end)], " – ")
    }
}

fn formatted(time: &str, pattern: &str) -> String {
    wall_clock(time).map_or_else(|| time.to_owned(), |time| time.strftime(pattern).to_string())
}

/// `950`, `1.2k`, `34M`
pub fn compact(number: u64) -> String {
    scaled(number, ["", "k", "M", "B"])
}

pub fn bytes(number: u64) -> String {
    scaled(number, [" B", " kB", " MB", " GB"])
}

fn scaled(number: u64, units: [&str; 4]) -> String {
    let mut value = number as f64;
    let mut step = 0;
    while value >= 999.5 && step + 1 < units.len() {
        value /= 1000.0;
        step += 1;
    }
    let decimals = usize::from(step > 0 && value < 9.95);
    format!("{value:.decimals$}{}", units[step])
}

/// `$1,234.50`. An amount that would round to nothing is not shown as free.
pub fn dollars(usd: f64) -> String {
    if usd > 0.0 && usd < 0.005 {
        return "<$0.01".into();
    }
    let mut digits = format!("{usd:.2}");
    let mut end = digits.len().saturating_sub(".00".len());
    while end > 3 {
        end -= 3;
        digits.insert(end, ',');
    }
    format!("${digits}")
}

pub fn short_hash(hash: &str) -> String {
    hash.chars().take(SHORT_HASH_CHARS).collect()
}

/// The last part of a path.
pub fn folder_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

/// Joins the parts that are not empty.
pub fn joined(parts: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    let mut text = String::new();
    for part in parts {
        if !text.is_empty() && !part.as_ref().is_empty() {
            text.push_str(separator);
        }
        text.push_str(part.as_ref());
    }
    text
}

pub fn dotted(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(parts, " · ")
}

#[cfg(test)]
mod tests {
    use super::dollars;

    #[test]
    fn dollars_are_grouped_and_never_rounded_to_free() {
        let written = [0.0, 0.004, 0.127, 999.999, 1_234_567.5].map(dollars);
        assert_eq!(written, ["$0.00", "<$0.01", "$0.13", "$1,000.00", "$1,234,567.50"]);
    }
}
