//! From what a query found to what the caller gets: remarks worded, secrets hidden, the budget kept.

use serde_json::Value;

use super::{Context, warnings};
use crate::answer::{Answer, Json};
use crate::reply::{self, Paging};
use crate::sentences::{Sentence, Warning};
use crate::text::clip_bytes;

/// An array leaves this share of the budget for saying what did not fit, and as much again if it has remarks.
const ASIDE_SHARE: usize = 8;

/// What a query returns: whole, and not yet redacted.
pub struct Draft {
    answer: Answer,
    paging: Paging,
    next_offset: Option<usize>,
    hint: Option<Box<dyn Sentence>>,
}

pub struct Reply {
    pub json: Json,
    /// The hint and warnings of an answer that is an array, and so has no place for them.
    pub aside: Vec<String>,
}

impl Draft {
    pub fn new(answer: Answer) -> Self {
        Self { answer, paging: Paging::NONE, next_offset: None, hint: None }
    }

    pub fn paged(self, paging: Paging, next_offset: Option<usize>) -> Self {
        Self { paging, next_offset, ..self }
    }

    /// Says why the answer is empty, if it is.
    pub fn hint_if<S: Sentence + 'static>(mut self, is_empty: bool, hint: impl FnOnce() -> S) -> Self {
        if is_empty {
            self.hint = Some(Box::new(hint()));
        }
        self
    }

    pub fn finish(self, context: &Context) -> Reply {
        let hint = self.hint.map(|hint| hint.worded(context.caller.language));
        let warnings: Vec<String> = warnings::of(&context.tally()).iter().map(|warning| context.say(warning)).collect();
        let mut json = Json::from(self.answer);
        if context.is_for_a_person() {
            add_short_ids(&mut json.value, &context.history().id_shortener());
        }
        if json.value.is_array() {
            return finish_array(json, self.paging, hint.into_iter().chain(warnings).collect(), context);
        }
        if let Some(next_offset) = self.next_offset {
            json.value["nextOffset"] = next_offset.into();
        }
        if let Some(hint) = hint {
            json.value["hint"] = hint.into();
        }
        if !warnings.is_empty() {
            json.value["warnings"] = warnings.into();
        }
        reply::redact_all(&mut json.value, context.settings.redactor);
        if let Some(offset) = self.paging.pieces_from {
            json.value = reply::fit_report(json.value, offset, context.budget);
        }
        if let Some(budget) = context.budget {
            json.value = reply::fit(json.value, self.paging, budget);
        }
        Reply { json, aside: Vec::new() }
    }
}

fn finish_array(mut json: Json, paging: Paging, mut aside: Vec<String>, context: &Context) -> Reply {
    let redactor = context.settings.redactor;
    reply::redact_all(&mut json.value, redactor);
    for remark in &mut aside {
        *remark = redactor.apply(remark).into_owned();
    }
    let Some(budget) = context.budget else { return Reply { json, aside } };

    let shares = if aside.is_empty() { 1 } else { 2 };
    let aside_budget = budget / ASIDE_SHARE * shares;
    let length = |value: &Value| value.as_array().map_or(0, Vec::len);
    let whole = length(&json.value);
    json.value = reply::fit(json.value, paging, budget - aside_budget);
    if length(&json.value) < whole {
        aside.insert(0, context.say(&Warning::ProjectsDidNotFit(whole - length(&json.value))));
    }
    if !aside.is_empty() {
        aside = vec![clip_bytes(&aside.join("\n"), aside_budget).into_owned()];
    }
    Reply { json, aside }
}

/// Fills in [`crate::answer::SessionId::short_id`], wherever one stands.
fn add_short_ids(value: &mut Value, shorten: &impl Fn(&str) -> String) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| add_short_ids(item, shorten)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| add_short_ids(member, shorten));
            if let Some(id) = members.get("sessionId").and_then(Value::as_str) {
                members.insert("shortId".into(), shorten(id).into());
            }
        }
        _ => {}
    }
}
