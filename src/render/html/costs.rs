//! The page's section on cost: a column for each day, stacked by model, and a line for each model.

use askama::Template;
use providers::Order;

use super::days;
use crate::answer::report::{Day, Report};
use crate::render::figures::{dollars, dotted};
use crate::render::words::Words;

/// The dearest models each get a colour, and the rest share the one after them.
const COLOURED_MODELS: usize = 5;

#[derive(Template)]
#[template(path = "costs.html")]
pub struct Costs<'a> {
    words: &'a Words,
    /// The estimate, and what was recorded.
    summary: String,
    columns: Vec<Column>,
    models: Vec<Model<'a>>,
}

struct Column {
    /// In percent of the dearest day's.
    height: f64,
    /// Each model's colour and its share of the day in percent, the dearest model first.
    layers: Vec<(usize, f64)>,
    figure: String,
    date: String,
    tooltip: String,
}

struct Model<'a> {
    name: &'a str,
    colour: usize,
    cost: String,
    tokens: String,
}

impl<'a> Costs<'a> {
    pub fn of(report: &'a Report, words: &'a Words) -> Self {
        let cost = &report.totals.cost;
        Self {
            words,
            summary: dotted([words.estimated(cost), words.recorded(cost)]),
            columns: columns(report, words),
            models: models(report, words),
        }
    }
}

/// Those with a price, the dearest first, and then those without.
fn models<'a>(report: &'a Report, words: &Words) -> Vec<Model<'a>> {
    let mut models = Vec::new();
    for (name, tokens) in &report.models.0 {
        let rank = rank(report, name);
        let cost = report.cost_by_model.0.get(rank).map_or(words.unpriced.to_owned(), |(_, usd)| dollars(*usd));
        let model = Model { name, colour: rank.min(COLOURED_MODELS), cost, tokens: words.token_split(*tokens) };
        models.push((rank, model));
    }
    models.order_by_key(|(rank, _)| *rank);
    models.into_iter().map(|(_, model)| model).collect()
}

/// A model's place by cost. One with no price comes last.
fn rank(report: &Report, model: &str) -> usize {
    report.cost_by_model.0.iter().position(|(name, _)| name == model).unwrap_or(usize::MAX)
}

fn columns(report: &Report, words: &Words) -> Vec<Column> {
    let days = report.days.as_deref().unwrap_or_default();
    let cost = |day: &Day| day.cost.estimated_cost_usd.unwrap_or(0.0);
    let Some(dearest) = days::peak(days, cost) else { return Vec::new() };
    let mut columns = Vec::new();
    for (position, day) in days.iter().enumerate() {
        let mut models: Vec<_> = day.cost_by_model.0.iter().filter(|(_, usd)| *usd > 0.0).collect();
        models.order_by_key(|(model, _)| rank(report, model));
        let layer = |(model, usd): &&(String, f64)| (rank(report, model).min(COLOURED_MODELS), usd / cost(day) * 100.0);
        let amounts = models.iter().map(|(model, usd)| format!("{model} {}", dollars(*usd)));
        let has_figure = cost(day) > 0.0 && (days::is_roomy(days) || position == dearest);
        columns.push(Column {
            height: cost(day) / cost(&days[dearest]) * 100.0,
            layers: models.iter().map(layer).collect(),
            figure: if has_figure { dollars(cost(day)) } else { String::new() },
            date: days::label(days, position, words),
            tooltip: dotted([day.date.clone()].into_iter().chain(amounts)),
        });
    }
    columns
}
