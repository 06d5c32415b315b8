//! Reads a record's time.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// RFC 3339.
pub fn parse(text: &str) -> Option<Timestamp> {
    as_javascript_writes(text).or_else(|| text.parse().ok())
}

/// Nearly every line has a time in this one form, which is read several times faster than any form can be.
fn as_javascript_writes(text: &str) -> Option<Timestamp> {
    const FORM: &[u8; 24] = b"0000-00-00T00:00:00.000Z";
    let text: &[u8; 24] = text.as_bytes().try_into().ok()?;
    let fits = |(byte, form): (&u8, &u8)| if *form == b'0' { byte.is_ascii_digit() } else { byte == form };
    if !text.iter().zip(FORM).all(fits) {
        return None;
    }
    let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| 10 * number + i16::from(digit - b'0'));
    let [month, day, hour, minute, second] = [5, 8, 11, 14, 17].map(|at| number(&text[at..at + 2]) as i8);
    let nanoseconds = i32::from(number(&text[20..23])) * 1_000_000;
    Offset::UTC
        .to_timestamp(DateTime::new(number(&text[..4]), month, day, hour, minute, second, nanoseconds).ok()?)
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_form_is_read_as_any_other() {
        let random = &mut fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let [month, day, hour, minute, second] = [14, 33, 25, 62, 62].map(|end| random.u8(..end));
            let (year, part) = (random.u16(..10_000), random.u16(..1_000));
            let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{part:03}Z");
            assert_eq!(parse(&text), text.parse().ok(), "{text}");
        }
        assert!(as_javascript_writes("2026-03-10T09:00:00.250Z").is_some());
    }
}
