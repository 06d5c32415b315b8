//! A sum of responses: their tokens, what they would cost at list prices, and what the agents recorded.

use std::collections::BTreeMap;

use providers::Tokens;

#[derive(Clone, Default)]
pub struct Spend {
    pub tokens: Tokens,
    /// For the responses that have a price.
    pub estimated_usd: Option<f64>,
    /// By model, the tokens of those that have none.
    pub unpriced: BTreeMap<String, Tokens>,
    pub recorded_usd: Option<f64>,
    /// The recorded cost leaves out some of the responses.
    pub has_unrecorded: bool,
}

impl Spend {
    pub fn add(&mut self, other: &Self) {
        self.tokens += other.tokens;
        add_dollars(&mut self.estimated_usd, other.estimated_usd);
        for (model, tokens) in &other.unpriced {
            *self.unpriced.entry(model.clone()).or_default() += *tokens;
        }
        add_dollars(&mut self.recorded_usd, other.recorded_usd);
        self.has_unrecorded |= other.has_unrecorded;
    }
}

/// A sum stays unknown until an amount is known.
pub(super) fn add_dollars(sum: &mut Option<f64>, amount: Option<f64>) {
    if let Some(amount) = amount {
        *sum.get_or_insert(0.0) += amount;
    }
}
