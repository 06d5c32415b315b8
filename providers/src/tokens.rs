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
