//! API list prices: a dated table that is built in, and a person's own on top of it. See `docs/costs.md`.

mod names;
mod price;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use providers::{Billing, Tokens};
use serde::Deserialize;
use serde::de::IgnoredAny;

use price::{Price, Written};

use crate::sentences::BadValue;

static BUILT_IN: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("prices.json")).expect("the built-in prices are valid"));

#[derive(Default)]
pub struct Prices {
    /// The file that `own` was read from.
    pub file: Option<PathBuf>,
    own: Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object with \"models\"")]
struct Table {
    as_of: Option<Written<Date>>,
    #[serde(rename = "comment")]
    _comment: IgnoredAny,
    models: BTreeMap<String, Price>,
    aliases: BTreeMap<String, String>,
}

/// The price list of one model, under the name by which it was called.
pub struct Tariff<'p> {
    price: &'p Price,
    /// The name asks for one region.
    is_regional: bool,
}

impl Table {
    fn parse(text: &str) -> serde_json::Result<Self> {
        let mut table: Self = serde_json::from_str(text)?;
        table.models = table.models.into_iter().map(|(name, price)| (names::key(&name), price)).collect();
        table.aliases = table.aliases.into_iter().map(|(name, model)| (names::key(&name), model)).collect();
        Ok(table)
    }
}

impl Prices {
    /// The built-in prices, with those of a file added or put in their place.
    pub fn with_file(path: &Path) -> Result<Self, BadValue> {
        let shown = || path.display().to_string();
        let text = providers::read_small(path)
            .map_err(|error| BadValue::Unreadable { path: shown(), cause: error.to_string() })?;
        let own = Table::parse(&text).map_err(|error| {
            let (path, cause) = (shown(), error.to_string());
            if error.is_data() { BadValue::NotPrices { path, cause } } else { BadValue::NotJson { path, cause } }
        })?;
        let prices = Self { file: Some(path.to_owned()), own };
        if let Some(model) = prices.own.aliases.values().find(|model| prices.model(model).is_none()) {
            let line = text.lines().take_while(|line| !line.contains(&format!("\"{model}\""))).count() + 1;
            return Err(BadValue::UnpricedAlias { path: shown(), line, model: model.clone() });
        }
        Ok(prices)
    }

    pub fn as_of(&self) -> Date {
        self.own.as_of.or(BUILT_IN.as_of).map(|day| day.0).unwrap_or_default()
    }

    /// By the name as it stands, and else without what platforms add to it. Never by a part of the model's own name.
    pub fn tariff(&self, name: &str) -> Option<Tariff<'_>> {
        names::forms(name)
            .into_iter()
            .find_map(|form| Some(Tariff { price: self.named(&form.name)?, is_regional: form.is_regional }))
    }

    fn named(&self, name: &str) -> Option<&Price> {
        self.model(self.own.aliases.get(&names::key(name)).map_or(name, String::as_str))
    }

    /// Follows only the built-in aliases, so that a file's own cannot run in a circle.
    fn model(&self, name: &str) -> Option<&Price> {
        let listed = |key: &str| self.own.models.get(key).or(BUILT_IN.models.get(key));
        let key = names::key(name);
        listed(&key).or_else(|| listed(&names::key(BUILT_IN.aliases.get(&key)?)))
    }
}

impl Tariff<'_> {
    /// What one response costs in US dollars. `None` if the price of its speed is not known.
    pub fn dollars(&self, at: Timestamp, tokens: Tokens, mut billing: Billing) -> Option<f64> {
        billing.is_regional |= self.is_regional;
        self.price.dollars(at, tokens, billing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_name_has_a_price() {
        assert!(BUILT_IN.as_of.is_some() && !BUILT_IN.aliases.is_empty());
        for name in BUILT_IN.models.keys().chain(BUILT_IN.aliases.keys()) {
            assert!(Prices::default().tariff(name).is_some(), "{name}");
        }
    }
}
