//! What one response of one model costs.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use providers::{Billing, Speed, Tokens};
use serde::Deserialize;
use serde_json::Value;

/// Keeps every sum finite.
const MAX_AMOUNT: f64 = 1e9;
const DOLLARS_PER_WEB_SEARCH: f64 = 0.01;
const USUAL_REGIONAL_FACTOR: f64 = 1.1;
/// A write that is kept for an hour costs so many times the input.
const USUAL_HOUR_WRITE_FACTOR: f64 = 2.0;

/// Rates are US dollars per million tokens.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "an object with \"input\" and \"output\"")]
pub struct Price {
    input: Amount,
    output: Amount,
    cache_read: Option<Amount>,
    cache_write: Option<Amount>,
    cache_write_1h: Option<Amount>,

    /// Factors on all the rates. An exception that gives none has those of its model.
    fast: Option<Amount>,
    flex: Option<Amount>,
    regional: Option<Amount>,

    /// When these rates hold: from a day in UTC, above so many tokens of context, and between two times of day.
    from: Option<Written<Date>>,
    above: Option<Amount>,
    hours_utc: Option<[Written<Time>; 2]>,
    /// The last of these that holds is used instead.
    #[serde(default)]
    except: Vec<Price>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
struct Amount(f64);

impl TryFrom<Value> for Amount {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()) {
            Some(number) if (0.0..=MAX_AMOUNT).contains(&number) => Ok(Self(number)),
            _ => Err(format!("expected a number such as 2.5, from 0 to {MAX_AMOUNT}, not {value}")),
        }
    }
}

/// A date or a time of day, from a string.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr")]
pub struct Written<T>(pub T);

impl<T: FromStr> TryFrom<String> for Written<T> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("write a day as 2026-12-25 and a time as 22:00, not as {text:?}"))
    }
}

impl Price {
    pub fn dollars(&self, at: Timestamp, tokens: Tokens, billing: Billing) -> Option<f64> {
        let context = if billing.is_sum { 0 } else { tokens.context() };
        let rates = self.in_force(TimeZone::UTC.to_datetime(at), context)?;
        let mut factor = match billing.speed {
            Speed::Standard => 1.0,
            Speed::Fast => rates.fast.or(self.fast)?.0,
            Speed::Flex => rates.flex.or(self.flex)?.0,
        };
        if billing.is_regional {
            factor *= rates.regional.or(self.regional).map_or(USUAL_REGIONAL_FACTOR, |regional| regional.0);
        }
        let searches = f64::from(billing.web_searches) * DOLLARS_PER_WEB_SEARCH;
        Some(rates.of_tokens(tokens, billing.hour_cache_write) * factor + searches)
    }

    fn in_force(&self, at: DateTime, context: u64) -> Option<&Self> {
        let is_within = |[Written(start), Written(end)]: [Written<Time>; 2]| {
            if start <= end { (start..end).contains(&at.time()) } else { !(end..start).contains(&at.time()) }
        };
        let holds = self.from.is_none_or(|from| from.0 <= at.date())
            && self.above.is_none_or(|above| context as f64 > above.0)
            && self.hours_utc.is_none_or(is_within);
        if !holds {
            return None;
        }
        self.except.iter().rev().find_map(|exception| exception.in_force(at, context)).or(Some(self))
    }

    /// Cached tokens that have no rate of their own cost as much as input.
    fn of_tokens(&self, tokens: Tokens, hour_writes: u64) -> f64 {
        let writes = tokens.cache_write.unwrap_or(0);
        let hour_writes = hour_writes.min(writes);
        let items = [
            (tokens.input.unwrap_or(0), self.input),
            (tokens.output.unwrap_or(0), self.output),
            (tokens.cache_read.unwrap_or(0), self.cache_read.unwrap_or(self.input)),
            (writes - hour_writes, self.cache_write.unwrap_or(self.input)),
            (hour_writes, self.cache_write_1h.unwrap_or(Amount(self.input.0 * USUAL_HOUR_WRITE_FACTOR))),
        ];
        items.iter().map(|(count, rate)| *count as f64 * rate.0).sum::<f64>() / 1e6
    }
}
