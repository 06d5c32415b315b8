//! Fits an answer into a number of bytes, as whole JSON, and says what went.
//!
//! Two dials shrink an answer. The level of detail shortens every text and inner list evenly. The count shortens the
//! answer's main list. The count is the highest that fits at a level still worth reading; the level then takes up
//! the room that is left.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value, json};

use super::priorities;
use crate::text::clip;

/// Levels rise by this factor, from one at which lists are empty to one at which nothing that could fit is cut.
const LEVEL_STEP: f64 = 1.15;
const LOWEST_LEVEL: f64 = 0.1;
const LEVELS: usize = 90;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    First,
    Last,
    /// The first, and then the last.
    Ends,
    /// Those nearest to this place.
    Around(usize),
}

/// An answer's main list.
#[derive(Clone, Copy)]
pub struct Paging {
    /// The fields that hold it, one after another.
    pub fields: &'static [&'static str],
    /// `None` for a list that cannot be paged: it is then cut last, and the loss shows in `omitted` alone.
    pub offset: Option<usize>,
    pub keep: Keep,
    /// The level below which it is better to show fewer items.
    pub readable_level: f64,
    /// An object that is keyed by the list's items.
    pub keyed: Option<&'static str>,
    /// For a report, which is paged by its pieces of work: how many to pass over.
    pub pieces_from: Option<usize>,
}

impl Paging {
    pub const NONE: Self =
        Self { fields: &[], offset: None, keep: Keep::First, readable_level: 0.0, keyed: None, pieces_from: None };

    pub fn of(fields: &'static [&'static str], offset: usize) -> Self {
        Self { fields, offset: Some(offset), readable_level: 8.0, ..Self::NONE }
    }

    fn length(&self, answer: &Value) -> usize {
        self.fields.iter().filter_map(|field| answer.get(field)?.as_array()).map(Vec::len).sum()
    }
}

/// An answer that is an array has a main list in each element; if even one item of each is too much, elements go.
pub fn fit(answer: Value, paging: Paging, max_bytes: usize) -> Value {
    if fits(&answer, max_bytes) {
        return answer;
    }
    let parts = answer.as_array().map_or(std::slice::from_ref(&answer), Vec::as_slice);
    let trimmed = |shown: usize, count: usize, level: f64| {
        let mut parts =
            parts[..shown].iter().map(|part| Trimmer { paging, count, level, omitted: BTreeMap::new() }.answer(part));
        if answer.is_array() { parts.collect() } else { parts.next().unwrap_or_default() }
    };
    let works = |shown, count, level| fits(&trimmed(shown, count, level), max_bytes);
    let shown = highest(1, parts.len(), |shown| works(shown, 1, 0.0));
    let longest = parts.iter().map(|part| paging.length(part)).max().unwrap_or(0);
    let count = highest(1, longest.min(max_bytes), |count| works(shown, count, paging.readable_level));
    let level = |step: usize| if step == 0 { 0.0 } else { LOWEST_LEVEL * LEVEL_STEP.powi(step as i32) };
    let step = highest(0, LEVELS, |step| works(shown, count, level(step)));
    let last_resorts =
        [(count, level(step)), (count, -1.0), (0, -1.0)].into_iter().map(|(count, level)| trimmed(shown, count, level));
    let nothing = || if answer.is_array() { json!([]) } else { json!({"omitted": {"answer": 1}}) };
    last_resorts.into_iter().find(|value| fits(value, max_bytes)).unwrap_or_else(nothing)
}

/// The highest number that works, or the lowest if none does.
pub(super) fn highest(mut low: usize, mut high: usize, works: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        if works(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

pub(super) fn fits(value: &Value, max_bytes: usize) -> bool {
    serde_json::to_writer(vec![0; max_bytes].as_mut_slice(), value).is_ok()
}

struct Trimmer<'v> {
    paging: Paging,
    count: usize,
    level: f64,
    omitted: BTreeMap<&'v str, usize>,
}

impl<'v> Trimmer<'v> {
    fn answer(mut self, answer: &'v Value) -> Value {
        let Some(members) = answer.as_object() else { return self.value("", answer) };
        let paging = self.paging;
        let length = self.paging.length(answer);
        let kept = kept_range(length, self.count, paging.keep);
        let mut trimmed = Map::new();
        let mut passed = 0;
        let mut listed = HashSet::new();
        for (field, member) in members {
            let value = match member {
                Value::Array(items) if paging.fields.contains(&field.as_str()) => {
                    let page = &items[kept.start.saturating_sub(passed).min(items.len())
                        ..kept.end.saturating_sub(passed).min(items.len())];
                    passed += items.len();
                    listed.extend(page.iter().filter_map(Value::as_str));
                    self.omit(field, items.len() - page.len());
                    page.iter().map(|item| self.value(field, item)).collect()
                }
                Value::Object(table) if paging.keyed == Some(field) => table
                    .iter()
                    .filter(|(key, _)| listed.contains(key.as_str()))
                    .map(|(key, row)| (self.text(field, key), row.clone()))
                    .collect(),
                _ => self.value(field, member),
            };
            trimmed.insert(field.clone(), value);
        }
        let advance = if paging.keep == Keep::First { kept.end } else { length - kept.start };
        if let Some(offset) = paging.offset.filter(|_| advance < length) {
            // A page moves on even past an item that is too large to show.
            trimmed.insert("nextOffset".into(), offset.saturating_add(advance.max(1)).into());
        }
        if !self.omitted.is_empty() {
            trimmed.insert("omitted".into(), json!(self.omitted));
        }
        trimmed.into()
    }

    fn value(&mut self, field: &'v str, value: &'v Value) -> Value {
        let (count, keep) = priorities::items(field, self.level);
        match value {
            Value::String(text) => self.text(field, text).into(),
            Value::Array(items) => {
                let has_both_ends = keep == Keep::Ends && (1..items.len()).contains(&count);
                let (first, rest) = items.split_at(has_both_ends.into());
                let kept = &rest[kept_range(rest.len(), count - first.len(), keep)];
                self.omit(field, rest.len() - kept.len());
                first.iter().chain(kept).map(|item| self.value(field, item)).collect()
            }
            Value::Object(table) if priorities::TABLES.contains(&field) => {
                self.omit(field, table.len().saturating_sub(count));
                table.iter().take(count).map(|(key, row)| (self.text(field, key), row.clone())).collect()
            }
            Value::Object(members) => {
                members.iter().map(|(field, member)| (field.clone(), self.value(field, member))).collect()
            }
            _ => value.clone(),
        }
    }

    fn text(&self, field: &str, text: &str) -> String {
        clip(text, priorities::characters(field, self.level)).into_owned()
    }

    fn omit(&mut self, field: &'v str, count: usize) {
        if count > 0 {
            *self.omitted.entry(field).or_default() += count;
        }
    }
}

fn kept_range(length: usize, count: usize, keep: Keep) -> std::ops::Range<usize> {
    let count = count.min(length);
    let start = match keep {
        Keep::First => 0,
        Keep::Last | Keep::Ends => length - count,
        Keep::Around(place) => place.saturating_sub(count / 2).min(length - count),
    };
    start..start + count
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELDS: &[&str] = &["sessions", "text", "path", "toolStats", "requests", "plan", "created"];

    fn any_value(random: &mut fastrand::Rng, depth: usize) -> Value {
        match random.u8(..if depth == 0 { 2 } else { 4 }) {
            0 => random.u32(..).into(),
            1 => ["a", "税", "😀", "\"\u{1}"][random.usize(..4)].repeat(random.usize(..600)).into(),
            2 => (0..random.usize(..12)).map(|_| any_value(random, depth - 1)).collect(),
            _ => (0..random.usize(..6))
                .map(|_| (FIELDS[random.usize(..FIELDS.len())], any_value(random, depth - 1)))
                .collect(),
        }
    }

    #[test]
    fn the_budget_always_holds() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..200 {
            let part = json!({"sessions": any_value(&mut random, 3), "plan": any_value(&mut random, 2)});
            let answer = if random.bool() { part } else { json!([part, any_value(&mut random, 2)]) };
            let keep = [Keep::First, Keep::Last, Keep::Around(3)][random.usize(..3)];
            let max_bytes = random.usize(2_000..6_000);
            assert!(
                fit(answer, Paging { keep, ..Paging::of(&["sessions"], 0) }, max_bytes).to_string().len() <= max_bytes
            );
        }
    }

    #[test]
    fn pages_follow_each_other_without_a_gap() {
        let all: Vec<Value> =
            (0..300).map(|number| json!({"number": number, "text": "word ".repeat(number)})).collect();
        let mut offset = Some(0);
        let mut seen = Vec::new();
        while let Some(start) = offset {
            let page = fit(json!({"sessions": all[start..]}), Paging::of(&["sessions"], start), 2_000);
            seen.extend(page["sessions"].as_array().unwrap().iter().map(|item| item["number"].as_u64().unwrap()));
            offset = page["nextOffset"].as_u64().map(|next| next as usize);
        }
        assert_eq!(seen, (0..300).collect::<Vec<_>>());
    }
}
