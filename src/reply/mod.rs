//! The last step of every answer: secrets out, then the byte budget.

mod budget;
mod priorities;
mod report;

use serde_json::Value;

pub use budget::{Keep, Paging, fit};
pub use report::fit as fit_report;

use crate::text::Redactor;

/// Hides secrets in every string of an answer, keys included.
pub fn redact_all(value: &mut Value, redactor: Redactor) {
    match value {
        Value::String(text) => {
            if let Some(redacted) = redactor.changed(text) {
                *text = redacted;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| redact_all(item, redactor)),
        Value::Object(members) => {
            if members.keys().any(|key| redactor.changed(key).is_some()) {
                *members = std::mem::take(members)
                    .into_iter()
                    .map(|(key, member)| (redactor.apply(&key).into_owned(), member))
                    .collect();
            }
            members.values_mut().for_each(|member| redact_all(member, redactor));
        }
        _ => {}
    }
}
