//! What sessions spent, in the sums that a report shows.

use std::collections::BTreeMap;

use jiff::civil::Date;
use providers::{Order, Tokens};

use crate::answer::{Cost, Table};
use crate::extract::ledger::{Ledger, shown_name};
use crate::extract::spend::Spend;
use crate::query::Context;

/// Far smaller than the ledgers that it is made of.
#[derive(Default)]
pub struct Spending {
    pub total: Spend,
    pub by_day: BTreeMap<Date, Spend>,
    by_model: BTreeMap<String, Spend>,
    /// For a document: each day's estimate by model.
    daily_estimates: BTreeMap<Date, BTreeMap<String, f64>>,
}

impl Spending {
    pub fn of(context: &Context, ledger: &Ledger) -> Self {
        let prices = &context.settings.prices;
        let date = |at| context.zone().to_datetime(at).date();
        let by_model = ledger.by(prices, |_, model| shown_name(model));
        let mut spending = Self {
            total: ledger.total(prices),
            by_day: ledger.by(prices, |at, _| date(at)),
            by_model: by_model.into_iter().map(|(model, spend)| (model.to_owned(), spend)).collect(),
            daily_estimates: BTreeMap::new(),
        };
        if context.wants_document() {
            for ((day, model), spend) in ledger.by(prices, |at, model| (date(at), shown_name(model))) {
                if let Some(usd) = spend.estimated_usd {
                    spending.add_estimate(day, model, usd);
                }
            }
        }
        spending
    }

    pub fn add(&mut self, other: &Self) {
        self.total.add(&other.total);
        for (day, spend) in &other.by_day {
            self.by_day.entry(*day).or_default().add(spend);
        }
        for (model, spend) in &other.by_model {
            self.by_model.entry(model.clone()).or_default().add(spend);
        }
        for (day, estimates) in &other.daily_estimates {
            for (model, usd) in estimates {
                self.add_estimate(*day, model, *usd);
            }
        }
    }

    fn add_estimate(&mut self, day: Date, model: &str, usd: f64) {
        *self.daily_estimates.entry(day).or_default().entry(model.to_owned()).or_default() += usd;
    }

    /// The most used first.
    pub fn tokens_by_model(&self) -> Table<Tokens> {
        let mut models: Vec<_> = self.by_model.iter().map(|(model, spend)| (model.clone(), spend.tokens)).collect();
        models.order_by_key(|(_, tokens)| std::cmp::Reverse(tokens.total()));
        Table(models)
    }

    /// The dearest first.
    pub fn cost_by_model(&self) -> Table<f64> {
        let priced = self.by_model.iter().filter_map(|(model, spend)| Some((model.clone(), spend.estimated_usd?)));
        let mut models: Vec<_> = priced.map(|(model, usd)| (model, Cost::rounded(usd))).collect();
        models.order_by(|(_, a), (_, b)| b.total_cmp(a));
        Table(models)
    }

    pub fn cost_by_model_on(&self, day: Date) -> Table<f64> {
        let estimates = self.daily_estimates.get(&day).into_iter().flatten();
        estimates.map(|(model, usd)| (model.clone(), Cost::rounded(*usd))).collect()
    }
}
