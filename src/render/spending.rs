//! How costs and tokens are worded. Cost and output lead: most tokens are cache reads, and their sum says little.

use providers::Tokens;

use super::figures::{compact, dollars, dotted};
use super::words::{Words, fill};
use crate::answer::Cost;

/// `$12.30`, or `$12.30+` if some responses have no price.
pub fn estimate(cost: &Cost) -> Option<String> {
    Some(dollars(cost.estimated_cost_usd?) + if cost.estimate_is_partial { "+" } else { "" })
}

/// `96%`: the share of all input that was read from the cache.
pub fn cache_share(tokens: Tokens) -> Option<String> {
    let read = tokens.cache_read?;
    let percent = u128::from(read) * 100 / u128::from(tokens.context().max(1));
    Some(format!("{percent}%"))
}

impl Words {
    /// "$12.30 estimated at API list prices · 1.2M output tokens"
    pub fn spending(&self, cost: &Cost, tokens: Tokens) -> String {
        dotted([self.estimated(cost), self.output_sum(tokens)])
    }

    pub fn estimated(&self, cost: &Cost) -> String {
        estimate(cost).map(|amount| fill(self.estimated_cost, &[&amount])).unwrap_or_default()
    }

    /// What the agents themselves recorded, and whether that is all.
    pub fn recorded(&self, cost: &Cost) -> String {
        let pattern = if cost.cost_is_partial { self.partly_recorded } else { self.fully_recorded };
        cost.cost_usd.map(|usd| fill(pattern, &[&dollars(usd)])).unwrap_or_default()
    }

    pub fn output_sum(&self, tokens: Tokens) -> String {
        match tokens.output {
            None | Some(0) => String::new(),
            Some(count) => fill(self.n_output_tokens, &[&compact(count)]),
        }
    }
}
