//! Counts each response once, from two kinds of record that overlap and repeat.

use super::record::{Counts, Usage};
use crate::Tokens;

#[derive(Default)]
pub struct Meter {
    total: Option<Tokens>,
    /// A `token_usage_record` whose `token_count` has not come yet.
    recorded: Option<Tokens>,
}

impl Meter {
    pub fn record(&mut self, usage: &Usage) -> Tokens {
        *self.recorded.insert(tokens(usage))
    }

    /// The response that a `token_count` tells of, unless it is a repeat or an estimate.
    pub fn count(&mut self, counts: &Counts) -> Option<Tokens> {
        let total = tokens(&counts.total_token_usage);
        let last = tokens(&counts.last_token_usage);
        if total.is_unknown() && last.is_unknown() {
            return None;
        }
        let before = self.total.replace(total);
        if before == Some(total) && !total.is_unknown() {
            return None;
        }
        let spent =
            if last.is_unknown() { total.combine(before.unwrap_or_default(), u64::saturating_sub) } else { last };
        let is_repeat = self.recorded.take() == Some(spent);
        if is_repeat || spent.total() == 0 { None } else { Some(spent) }
    }
}

fn tokens(usage: &Usage) -> Tokens {
    let cache_read = usage.cached_input_tokens.number();
    let cache_write = usage.cache_write_input_tokens.number();
    let cached = u64::saturating_add(cache_read.unwrap_or(0), cache_write.unwrap_or(0));
    let input = usage.input_tokens.number().map(|all: u64| all.saturating_sub(cached));
    // Versions that have no such field used an API with no cache writes.
    let cache_write = cache_write.or(input.map(|_| 0));
    Tokens { input, cache_read, cache_write, output: usage.output_tokens.number() }
}
