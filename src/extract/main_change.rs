//! Names changes that no commit names, after the turn that made them. A first request is often a question, or is
//! overturned, and a last one is about a detail.

use super::prose::{deed, request};
use super::stints::Stint;

/// A later turn leads only if it is more than this many times as large.
const LEAD_OF_THE_EARLIER: u64 = 2;

pub struct MainChange {
    pub title: String,
    /// It stands for at least half of the changes.
    pub is_most: bool,
    /// No turn before it changed anything.
    pub is_first: bool,
}

/// `stints` are in order.
pub fn of(stints: &[&Stint]) -> Option<MainChange> {
    let largest = stints.iter().map(|stint| stint.size).max().filter(|size| *size > 0)?;
    let main = stints.iter().position(|stint| stint.size * LEAD_OF_THE_EARLIER >= largest)?;
    let Stint { request, reply, size, .. } = stints[main];
    let whole = deed::title(request.as_deref(), reply.as_deref()).or_else(|| document_title(stints[main]));
    Some(MainChange {
        is_most: whole.is_some() && size * 2 >= stints.iter().map(|stint| stint.size).sum(),
        is_first: !stints[..main].iter().any(|stint| stint.has_changes()),
        title: whole.or_else(|| deed::first_part(reply.as_ref()?))?,
    })
}

/// `2026-03-10-coupon-design.md` as "Coupon design", if that is all that the turn wrote.
fn document_title(stint: &Stint) -> Option<String> {
    let files: Vec<&String> = stint.files.iter().filter(|file| !file.starts_with('.')).collect();
    let [only] = files[..] else { return None };
    let title = request::branch_title(only.strip_suffix(".md")?)?;
    (stint.lines_added > stint.lines_removed && request::has_content(&title)).then_some(title)
}
