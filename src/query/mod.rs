//! The tools. Each is defined once, in `catalog`, and answered by one file here; both doors call [`ask`].

mod arguments;
mod catalog;
mod commits;
mod context;
mod conversation;
pub mod doctor;
pub mod export;
mod git_log;
mod handoff;
pub mod hints;
mod lessons;
mod open_items;
mod parts;
mod recall;
mod report;
mod retractions;
mod search;
mod sessions;
mod shapes;
mod summary;
mod trace;

use std::sync::Arc;

use providers::Tally;
use serde::Serialize;
use serde_json::{Map, Value};

pub use arguments::{Arguments, Parameter, Shape};
pub use catalog::{EXPORT_PARAMETERS, TOOLS, Tool};
use context::Context;

use crate::history::{Progress, Settings};
use crate::reply::{self, Paging};

/// A database that changes under a read is read again, this many times at most.
const MAX_ATTEMPTS: usize = 3;
const MAX_WARNINGS: usize = 20;

/// Who is asking, and for what use.
#[derive(Clone, Default)]
pub struct Caller {
    /// An MCP client's name. `None` on the command line, which has no budget unless it asks for one.
    pub client: Option<String>,
    pub session_id: Option<String>,
    /// The answer is to be rendered, so it gains short ids.
    pub is_person: bool,
    /// The answer is to become a page or a file, so it gains what would only cost a model bytes.
    pub wants_document: bool,
    pub progress: Arc<Progress>,
}

/// What a query returns: whole, and not yet redacted.
pub struct Answer {
    value: Value,
    paging: Paging,
    hint: Option<String>,
}

pub struct Reply {
    pub value: Value,
    /// The hint and warnings of an answer that is an array, and so has no place for them.
    pub aside: Vec<String>,
}

impl Answer {
    fn new(value: impl Serialize) -> Self {
        Self { value: serde_json::to_value(value).unwrap_or_default(), paging: Paging::NONE, hint: None }
    }

    fn paged(mut self, paging: Paging, next_offset: Option<usize>) -> Self {
        if let Some((members, next)) = self.value.as_object_mut().zip(next_offset) {
            members.insert("nextOffset".into(), next.into());
        }
        Self { paging, ..self }
    }

    fn hint_if(self, is_empty: bool, hint: impl FnOnce() -> String) -> Self {
        Self { hint: is_empty.then(hint), ..self }
    }
}

/// The error is a bad argument, in words that let the caller correct it.
pub fn ask(tool: &Tool, given: Map<String, Value>, settings: &Arc<Settings>, caller: &Caller) -> Result<Reply, String> {
    let attempt = |arguments: &Arguments| {
        let context = Context::new(arguments, settings, caller, tool.budget)?;
        let mut answer = (tool.answer)(&context);
        if let (Ok(answer), true) = (&mut answer, caller.is_person) {
            add_short_ids(&mut answer.value, &context.history().id_shortener());
        }
        Ok::<_, String>((answer, context.tally(), context.budget))
    };
    let answered = || {
        let arguments = Arguments::check(tool.parameters, given)?;
        let mut result = attempt(&arguments)?;
        for _ in 1..MAX_ATTEMPTS {
            if result.1.is_stale {
                result = attempt(&arguments)?;
            }
        }
        let (answer, tally, budget) = result;
        let answer =
            answer.map_err(|message| [message].into_iter().chain(warnings(&tally)).collect::<Vec<_>>().join("\n"))?;
        Ok(finish(answer, &tally, budget, settings))
    };
    answered().map_err(|message: String| {
        let message = format!("{}{message}", tool.refusal.map_or(String::new(), |refusal| format!("{refusal} ")));
        crate::text::clip_bytes(&settings.redactor.apply(&message), context::MIN_BUDGET).into_owned()
    })
}

fn finish(answer: Answer, tally: &Tally, budget: Option<usize>, settings: &Arc<Settings>) -> Reply {
    let Answer { mut value, paging, hint } = answer;
    let (warnings, mut aside) = (warnings(tally), Vec::new());
    match value.as_object_mut() {
        Some(members) => {
            members.extend(hint.map(|hint| ("hint".into(), hint.into())));
            members.extend((!warnings.is_empty()).then(|| ("warnings".into(), warnings.into())));
        }
        None => {
            aside = hint.into_iter().chain(warnings).map(|text| settings.redactor.apply(&text).into_owned()).collect()
        }
    }
    reply::redact_all(&mut value, settings.redactor);
    let Some(budget) = budget else { return Reply { value, aside } };
    let length = |value: &Value| value.as_array().map_or(0, Vec::len);
    let (whole, aside_budget) =
        (length(&value), if value.is_array() { budget / 8 + aside.len().min(1) * budget / 8 } else { 0 });
    let value = reply::fit(value, paging, budget - aside_budget);
    if length(&value) < whole {
        aside.insert(
            0,
            format!(
                "{} more projects did not fit; ask for one with `project`, or raise `max_bytes`.",
                whole - length(&value)
            ),
        );
    }
    let aside = Some(aside.join("\n"))
        .filter(|text| !text.is_empty())
        .map(|text| crate::text::clip_bytes(&text, aside_budget).into_owned());
    Reply { value, aside: aside.into_iter().collect() }
}

fn warnings(tally: &Tally) -> Vec<String> {
    let stale = tally
        .is_stale
        .then(|| "A database kept changing while it was read; its newest rows may be missing.".to_owned());
    let unknown = (!tally.unknown_kinds.is_empty())
        .then(|| "Passed over records of an unknown kind; `session-insight doctor` lists them.".to_owned());
    let mut all: Vec<String> = stale.into_iter().chain(problems(tally)).chain(unknown).collect();
    if all.len() > MAX_WARNINGS {
        let more = all.drain(MAX_WARNINGS..).count();
        all.push(format!("And {more} more; `session-insight doctor` lists them."));
    }
    all
}

fn problems(tally: &Tally) -> impl Iterator<Item = String> {
    let unreadable =
        tally.unreadable.iter().map(|(path, reason)| format!("Could not read {}: {reason}", path.display()));
    let skipped = tally.skipped.iter().map(|((path, session), count)| {
        let unit = if session.is_empty() { "line" } else { "row" };
        let place = format!("{} {session}", path.display());
        format!(
            "Skipped {count} damaged or oversized {unit}{} in {}",
            if *count == 1 { "" } else { "s" },
            place.trim_end()
        )
    });
    unreadable.chain(skipped)
}

fn add_short_ids(value: &mut Value, shorten: &impl Fn(&str) -> String) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| add_short_ids(item, shorten)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| add_short_ids(member, shorten));
            let short = members.get("sessionId").and_then(Value::as_str).map(shorten);
            members.extend(short.map(|short| ("shortId".to_owned(), short.into())));
        }
        _ => {}
    }
}
