//! What a model response consumed.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Token counts; a member that the store does not hold is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Without cached tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<u64>,
    /// With reasoning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<u64>,
}

impl Tokens {
    pub const ZERO: Self = Self { input: Some(0), cache_read: Some(0), cache_write: Some(0), output: Some(0) };

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    pub fn total(&self) -> u64 {
        [self.input, self.cache_read, self.cache_write, self.output].into_iter().flatten().fold(0, u64::saturating_add)
    }

    /// All that the model was given, cached or not.
    pub fn context(&self) -> u64 {
        Self { output: None, ..*self }.total()
    }

    pub(crate) fn combine(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        let member = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(join);
        Self {
            input: member(self.input, other.input),
            cache_read: member(self.cache_read, other.cache_read),
            cache_write: member(self.cache_write, other.cache_write),
            output: member(self.output, other.output),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_add);
    }
}

/// What a response's price depends on, besides its model, its time and its tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Billing {
    /// How many of the cache writes are kept for an hour.
    pub hour_cache_write: u64,
    pub web_searches: u32,
    pub speed: Speed,
    /// It had to be served within one region.
    pub is_regional: bool,
    /// The store keeps only a total of several responses, so the size of their contexts is unknown.
    pub is_sum: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speed {
    #[default]
    Standard,
    Flex,
    Fast,
}

impl Billing {
    /// Joins two records of one response, either of which may be incomplete.
    pub(crate) fn most(self, other: Self) -> Self {
        Self {
            hour_cache_write: self.hour_cache_write.max(other.hour_cache_write),
            web_searches: self.web_searches.max(other.web_searches),
            speed: self.speed.max(other.speed),
            is_regional: self.is_regional || other.is_regional,
            is_sum: self.is_sum || other.is_sum,
        }
    }
}

impl Speed {
    /// From an API's name for a speed or a service tier.
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "fast" | "priority" => Self::Fast,
            "flex" => Self::Flex,
            _ => Self::Standard,
        }
    }
}
