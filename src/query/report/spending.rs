//! What sessions spent, in the sums that a report shows.

use std::collections::BTreeMap;

use jiff::civil::Date;
use providers::{Order, Tokens};

use crate::answer::{Cost, Table};
use crate::extract::ledger::{Ledger, shown_name};
use crate::extract::spend::Spend;
use crate::query::Context;

/// One session's. A long report keeps thousands, so these are lists: a map of one entry takes the room of eleven.
pub struct SessionSpending {
    pub total: Spend,
    pub by_day: Vec<(Date, Spend)>,
    by_model: Vec<(String, Spend)>,
    /// For a document: each day's estimate for each model.
    daily_estimates: Vec<(Date, String, f64)>,
}

#[derive(Default)]
pub struct Spending {
    pub total: Spend,
    pub by_day: BTreeMap<Date, Spend>,
    by_model: BTreeMap<String, Spend>,
    daily_estimates: BTreeMap<Date, BTreeMap<String, f64>>,
}

impl SessionSpending {
    pub fn of(context: &Context, ledger: &Ledger) -> Self {
        let prices = &context.settings.prices;
        let date = |at| context.zone().to_datetime(at).date();
        let mut daily_estimates = Vec::new();
        if context.wants_document() {
            for ((day, model), spend) in ledger.by(prices, |at, model| (date(at), shown_name(model))) {
                daily_estimates.extend(spend.estimated_usd.map(|usd| (day, model.to_owned(), usd)));
            }
        }
        let by_model = ledger.by(prices, |_, model| shown_name(model));
        Self {
            total: ledger.total(prices),
            by_day: ledger.by(prices, |at, _| date(at)),
            by_model: by_model.into_iter().map(|(model, spend)| (model.to_owned(), spend)).collect(),
            daily_estimates,
        }
    }
}

impl Spending {
    pub fn add(&mut self, session: &SessionSpending) {
        self.total.add(&session.total);
        for (day, spend) in &session.by_day {
            self.by_day.entry(*day).or_default().add(spend);
        }
        for (model, spend) in &session.by_model {
            self.by_model.entry(model.clone()).or_default().add(spend);
        }
        for (day, model, usd) in &session.daily_estimates {
            *self.daily_estimates.entry(*day).or_default().entry(model.clone()).or_default() += usd;
        }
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
