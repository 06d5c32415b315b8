//! What the model's responses used, kept one by one so that it can be summed in any way.

use std::collections::BTreeMap;

use jiff::Timestamp;
use providers::Tokens;

#[derive(Default)]
pub struct Ledger {
    /// In the order of their first use. A name is empty where the store has none.
    models: Vec<String>,
    entries: Vec<Entry>,
    /// What the agents themselves recorded.
    recorded_usd: Option<f64>,
}

struct Entry {
    at: Timestamp,
    /// A place in [`Ledger::models`].
    model: usize,
    tokens: Tokens,
}

impl Ledger {
    pub fn add(&mut self, at: Timestamp, model: &str, tokens: Tokens) {
        let model = self.models.iter().rposition(|known| known == model).unwrap_or_else(|| {
            self.models.push(model.to_owned());
            self.models.len() - 1
        });
        self.entries.push(Entry { at, model, tokens });
    }

    pub fn add_recorded(&mut self, usd: f64) {
        *self.recorded_usd.get_or_insert(0.0) += usd;
    }

    pub fn merge(&mut self, other: &Self) {
        for entry in &other.entries {
            self.add(entry.at, &other.models[entry.model], entry.tokens);
        }
        if let Some(usd) = other.recorded_usd {
            self.add_recorded(usd);
        }
    }

    /// Sums the responses by a key that is made of each one's time and model.
    pub fn by<'l, K: Ord>(&'l self, key: impl Fn(Timestamp, &'l str) -> K) -> BTreeMap<K, Tokens> {
        let mut sums = BTreeMap::<K, Tokens>::new();
        for entry in &self.entries {
            *sums.entry(key(entry.at, &self.models[entry.model])).or_default() += entry.tokens;
        }
        sums
    }

    pub fn tokens(&self) -> Tokens {
        self.by(|_, _| ()).remove(&()).unwrap_or_default()
    }

    pub fn models(&self) -> &[String] {
        &self.models
    }

    /// Rounded, as sums of prices are inexact and the noise is not worth a model's bytes.
    pub fn recorded_usd(&self) -> Option<f64> {
        self.recorded_usd.map(|usd| (usd * 1e7).round() / 1e7)
    }
}
