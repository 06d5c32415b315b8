//! What a line in the user's role holds: perhaps the person's words, and perhaps the time.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::text::element;

/// Opens the query that Cursor sends when a background task ends.
const FOLLOW_UP: &str = "Perform any necessary follow-up actions";

pub fn typed(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("<user_query>")?;
    let query = rest.rsplit_once("</user_query>").map_or(rest, |(query, _)| query).trim();
    if query.is_empty() || query.starts_with(FOLLOW_UP) { None } else { Some(query) }
}

/// From `<timestamp>Sunday, Nov 1, 2026, 1:42 PM (UTC+8)</timestamp>`.
pub fn time(text: &str) -> Option<Timestamp> {
    let stamp = element(text.split("<user_query>").next()?, "timestamp")?.trim();
    let Some((local, zone)) = stamp.strip_suffix(')').and_then(|stamp| stamp.split_once(" (UTC")) else {
        return stamp.parse().ok();
    };
    let (_weekday, local) = local.split_once(", ")?;
    let local = DateTime::strptime("%b %d, %Y, %I:%M %p", local.replace(char::is_whitespace, " ")).ok()?;
    let (hours, minutes) = zone.split_once(':').unwrap_or((zone, "0"));
    let hours: i8 = if hours.is_empty() { 0 } else { hours.parse().ok()? };
    let minutes = i32::from(minutes.parse::<u8>().ok()?) * if zone.starts_with('-') { -1 } else { 1 };
    Offset::from_seconds(3_600 * i32::from(hours) + 60 * minutes).ok()?.to_timestamp(local).ok()
}
