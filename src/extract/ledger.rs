//! What a session's responses used, kept one by one: a price belongs to a response, never to a sum.

use jiff::Timestamp;
use providers::{Billing, Event, Kind, Order, Speed, Tokens};

use super::spend::{Spend, add_dollars};
use crate::prices::{Prices, Tariff};

#[derive(Default)]
pub struct Ledger {
    /// In the order of their first use. A name is empty where the store has none.
    models: Vec<String>,
    responses: Vec<Response>,
    recorded: Vec<Recorded>,
}

/// An amount that the agent itself recorded, for the responses in a time that no earlier amount is for.
#[derive(Clone, Copy)]
struct Recorded {
    since: Timestamp,
    at: Timestamp,
    usd: f64,
}

#[derive(Clone, Copy)]
struct Response {
    at: Timestamp,
    /// A place in [`Ledger::models`].
    model: usize,
    tokens: Tokens,
    billing: Billing,
}

impl Ledger {
    /// Takes an event if it tells of usage.
    pub fn add(&mut self, event: &Event) {
        match event.kind {
            Kind::Usage { model, tokens, billing } => {
                let model = self.place_of(model);
                self.responses.push(Response { at: event.at, model, tokens, billing });
            }
            Kind::Cost { usd, since } => self.recorded.push(Recorded { since: since.min(event.at), at: event.at, usd }),
            _ => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let places: Vec<usize> = other.models.iter().map(|model| self.place_of(model)).collect();
        let renumbered = |response: &Response| Response { model: places[response.model], ..*response };
        self.responses.extend(other.responses.iter().map(renumbered));
        self.recorded.extend(&other.recorded);
    }

    fn place_of(&mut self, model: &str) -> usize {
        self.models.iter().rposition(|known| known == model).unwrap_or_else(|| {
            self.models.push(model.to_owned());
            self.models.len() - 1
        })
    }

    pub fn models(&self) -> &[String] {
        &self.models
    }

    pub fn total(&self, prices: &Prices) -> Spend {
        let ((), mut total) = self.by(prices, |_, _| ()).pop().unwrap_or_default();
        // Also an amount that is for no response that we know of.
        total.recorded_usd = self.recorded.iter().map(|recorded| recorded.usd).reduce(|sum, usd| sum + usd);
        total
    }

    /// Sums the responses by a key that is made of each one's time and model.
    ///
    /// A recorded amount cannot be split, so a sum has it only if it has all the responses that the amount is for.
    pub fn by<'l, K: Ord>(&'l self, prices: &Prices, key: impl Fn(Timestamp, &'l str) -> K) -> Vec<(K, Spend)> {
        let tariffs: Vec<Option<Tariff>> = self.models.iter().map(|model| prices.tariff(model)).collect();
        let key_of = |response: &Response| key(response.at, &self.models[response.model]);
        let mut sums = Vec::new();
        for (responses, recorded) in self.by_record() {
            let first_key = key_of(responses[0]);
            let is_whole = recorded.is_some() && responses.iter().all(|response| key_of(response) == first_key);
            for response in responses {
                let sum = sum_for(&mut sums, key_of(response));
                self.count(response, tariffs[response.model].as_ref(), sum);
                sum.has_unrecorded |= !is_whole && response.tokens.total() > 0;
            }
            if is_whole {
                add_dollars(&mut sum_for(&mut sums, first_key).recorded_usd, recorded);
            }
        }
        sums.shrink_to_fit();
        sums
    }

    fn count(&self, response: &Response, tariff: Option<&Tariff>, sum: &mut Spend) {
        let Response { at, model, tokens, billing } = *response;
        sum.tokens += tokens;
        if tokens.total() == 0 {
            return;
        }
        let dollars = tariff.and_then(|tariff| tariff.dollars(at, tokens, billing));
        add_dollars(&mut sum.estimated_usd, dollars);
        if dollars.is_none() {
            let speed = match billing.speed {
                Speed::Fast if tariff.is_some() => " (fast)",
                Speed::Flex if tariff.is_some() => " (flex)",
                _ => "",
            };
            *sum.unpriced.entry(format!("{}{speed}", shown_name(&self.models[model]))).or_default() += tokens;
        }
    }

    /// The responses in order, in runs that are never empty, each with the amount that was recorded for it.
    fn by_record(&self) -> Vec<(Vec<&Response>, Option<f64>)> {
        let mut responses: Vec<&Response> = self.responses.iter().collect();
        responses.order_by_key(|response| response.at);
        let mut recorded = self.recorded.clone();
        recorded.order_by_key(|recorded| recorded.at);
        let mut runs: Vec<(Vec<&Response>, Option<f64>)> = Vec::new();
        let mut rest = &responses[..];
        for Recorded { since, at, usd } in recorded {
            let (earlier, later) = rest.split_at(rest.partition_point(|response| response.at <= at));
            let (unrecorded, run) = earlier.split_at(earlier.partition_point(|response| response.at < since));
            rest = later;
            if !unrecorded.is_empty() {
                runs.push((unrecorded.to_vec(), None));
            }
            if !run.is_empty() {
                runs.push((run.to_vec(), Some(usd)));
            } else if let Some((_, Some(amount))) = runs.last_mut() {
                // Such as a compaction, which no transcript has a response for.
                *amount += usd;
            }
        }
        if !rest.is_empty() {
            runs.push((rest.to_vec(), None));
        }
        runs
    }
}

/// A model's name in an answer.
pub fn shown_name(model: &str) -> &str {
    if model.is_empty() { "unknown" } else { model }
}

/// `sums` stay in the order of their keys.
fn sum_for<K: Ord>(sums: &mut Vec<(K, Spend)>, key: K) -> &mut Spend {
    let place = sums.partition_point(|(known, _)| *known < key);
    if sums.get(place).is_none_or(|(known, _)| *known != key) {
        sums.insert(place, (key, Spend::default()));
    }
    &mut sums[place].1
}
