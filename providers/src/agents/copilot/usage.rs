//! Counts each token once. Versions store them for each response, only as totals at a run's end, or partly in each way.

use std::collections::BTreeMap;

use super::record::{Data, ModelMetrics, Usage};
use crate::Tokens;

#[derive(Default)]
pub struct Meter {
    /// By model, the totals of the last shutdown.
    totals: BTreeMap<String, Tokens>,
    /// The count of requests in those.
    requests: u64,
    run: Run,
}

/// What has been seen since the last shutdown, of the session and its subagents alike.
#[derive(Default)]
struct Run {
    responses: u64,
    has_output: bool,
    /// Its totals would repeat what is counted elsewhere: in usage records, or in the session that it was copied from.
    is_counted: bool,
}

impl Meter {
    pub fn note_response(&mut self, data: &Data) {
        self.run.responses += 1;
        self.run.has_output |= data.output_tokens.is_present();
    }

    pub fn note_counted(&mut self) {
        self.run.is_counted = true;
    }

    /// By model, the tokens that only this shutdown tells of.
    pub fn shut_down(&mut self, data: &Data) -> Vec<(String, Tokens)> {
        let run = std::mem::take(&mut self.run);
        let mut totals = BTreeMap::new();
        let mut requests = 0_u64;
        for (model, metrics) in data.model_metrics.members() {
            let metrics: ModelMetrics = metrics.object();
            requests = requests.saturating_add(metrics.requests.count.number().unwrap_or(0));
            totals.insert(model, tokens(&metrics.usage));
        }
        // Early versions count each run apart, later ones the session so far. The number of requests tells which.
        let so_far = self.requests.saturating_add(run.responses);
        let is_running_total = requests.abs_diff(so_far) < requests.abs_diff(run.responses);
        let mut spent = Vec::new();
        for (model, total) in &totals {
            let before = if is_running_total { self.totals.get(model).copied() } else { None };
            let mut tokens = total.combine(before.unwrap_or_default(), u64::saturating_sub);
            if run.has_output {
                tokens.output = None;
            }
            if !run.is_counted && tokens.total() > 0 {
                spent.push((model.clone(), tokens));
            }
        }
        self.totals = totals;
        self.requests = requests;
        spent
    }
}

/// `inputTokens` includes what was read from the cache and written to it.
pub fn tokens(usage: &Usage) -> Tokens {
    let cache_read = usage.cache_read_tokens.number();
    let cache_write = usage.cache_write_tokens.number();
    let cached = u64::saturating_add(cache_read.unwrap_or(0), cache_write.unwrap_or(0));
    let input = usage.input_tokens.number().map(|all: u64| all.saturating_sub(cached));
    Tokens { input, cache_read, cache_write, output: usage.output_tokens.number() }
}
