//! Fits a report into its budget. The pieces of work are the report, so all that is only evidence for them goes first.

use std::collections::BTreeMap;

use providers::Order;
use serde_json::{Value, json};

use super::budget::{fits, highest};

/// What goes, in this order, until the rest fits.
const CUTS: &[Cut] = &[
    Cut::ProjectList("decisions"),
    Cut::Requests,
    Cut::Files,
    Cut::ProjectList("commits"),
    Cut::ProjectList("sessions"),
    Cut::PieceList("commits"),
    Cut::PieceList("sessionIds"),
    Cut::PieceFields(&["outcome", "lines", "issues", "onlyFile", "costUsd", "costIsPartial"]),
    Cut::DayTokens,
    Cut::OpenItems,
    Cut::PieceFields(&["highlights", "branch", "firstAt", "commits", "sessionIds"]),
    Cut::PullRequestDetails,
    Cut::PieceFields(&["next", "activeMinutes", "estimatedCostUsd", "estimateIsPartial"]),
];
/// The most urgent of each project's stay.
const KEPT_OPEN_ITEMS: usize = 3;

enum Cut {
    ProjectList(&'static str),
    Requests,
    Files,
    OpenItems,
    DayTokens,
    /// All but the first of a piece's list.
    PieceList(&'static str),
    PieceFields(&'static [&'static str]),
    PullRequestDetails,
}

/// By field, how many items were left out.
type Omitted = BTreeMap<&'static str, usize>;

/// The pieces from `offset` on, as many as fit. The answer may still be too large, if it has very many projects.
pub fn fit(mut report: Value, offset: usize, max_bytes: Option<usize>) -> Value {
    let order = order_of_pieces(&report);
    let mut omitted = Omitted::new();
    let page = |report: &Value, omitted: &Omitted, count: usize| {
        let end = offset.saturating_add(count).min(order.len());
        let mut page = with_pieces(report, &order[offset.min(end)..end]);
        let mut omitted = omitted.clone();
        if end < order.len() {
            page["nextOffset"] = end.into();
            omitted.insert("work", order.len() - end);
        }
        omitted.retain(|_, count| *count > 0);
        if !omitted.is_empty() {
            page["omitted"] = json!(omitted);
        }
        page
    };
    let Some(max_bytes) = max_bytes else {
        return if offset == 0 { report } else { page(&report, &omitted, usize::MAX) };
    };
    for cut in CUTS {
        let whole = page(&report, &omitted, usize::MAX);
        if fits(&whole, max_bytes) {
            return whole;
        }
        cut.apply(&mut report, &mut omitted);
    }
    let count = highest(1, order.len(), |count| fits(&page(&report, &omitted, count), max_bytes));
    page(&report, &omitted, count)
}

/// The place of each piece's project, and its own. The latest leads, so that it is never left out; then come the first
/// pieces of all projects, their second ones, and so on.
fn order_of_pieces(report: &Value) -> Vec<(usize, usize)> {
    let mut all: Vec<(usize, usize, &Value)> = Vec::new();
    for (project, members) in items(&report["projects"]).iter().enumerate() {
        all.extend(items(&members["work"]).iter().enumerate().map(|(place, piece)| (project, place, piece)));
    }
    all.order_by_key(|(project, place, _)| (*place, *project));
    let time = |piece: &Value| piece["lastAt"].as_str().and_then(|at| at.parse::<jiff::Timestamp>().ok());
    if let Some(latest) = (0..all.len()).max_by_key(|place| time(all[*place].2)) {
        all[..=latest].rotate_right(1);
    }
    all.into_iter().map(|(project, place, _)| (project, place)).collect()
}

/// A project goes with the last of its pieces.
fn with_pieces(report: &Value, kept: &[(usize, usize)]) -> Value {
    let kept: rustc_hash::FxHashSet<_> = kept.iter().copied().collect();
    let mut page = report.clone();
    for (project, members) in items_mut(&mut page["projects"]).enumerate() {
        if let Some(work) = members["work"].as_array_mut() {
            let mut places = 0..;
            work.retain(|_| places.next().is_some_and(|place| kept.contains(&(project, place))));
        }
    }
    if let Some(projects) = page["projects"].as_array_mut() {
        projects.retain(|project| !items(&project["work"]).is_empty());
    }
    page
}

impl Cut {
    fn apply(&self, report: &mut Value, omitted: &mut Omitted) {
        if let Self::DayTokens = self {
            return report.get_mut("days").into_iter().flat_map(items_mut).for_each(|day| remove(day, &["tokens"]));
        }
        let mut cut = |name: &'static str, list: &mut Value, kept: usize| {
            if let Some(list) = list.as_array_mut() {
                *omitted.entry(name).or_default() += list.len().saturating_sub(kept);
                list.truncate(kept);
            }
        };
        for project in items_mut(&mut report["projects"]) {
            match self {
                Self::ProjectList(name) => cut(name, &mut project[name], 0),
                Self::OpenItems => cut("openItems", &mut project["openItems"], KEPT_OPEN_ITEMS),
                Self::Requests => {
                    for session in items_mut(&mut project["sessions"]) {
                        cut("requests", &mut session["requests"], 0);
                    }
                }
                Self::Files => {
                    for name in ["created", "modified", "deleted"] {
                        cut(name, &mut project["files"][name], 0);
                    }
                }
                Self::PieceList(name) => {
                    for list in items_mut(&mut project["work"]).filter_map(|piece| piece[name].as_array_mut()) {
                        list.truncate(1);
                    }
                }
                Self::PieceFields(names) => items_mut(&mut project["work"]).for_each(|piece| remove(piece, names)),
                Self::PullRequestDetails => {
                    for pull_request in items_mut(&mut project["work"]).filter_map(|piece| piece.get_mut("pullRequest"))
                    {
                        remove(pull_request, &["url"]);
                    }
                }
                Self::DayTokens => {}
            }
        }
    }
}

fn remove(object: &mut Value, names: &[&str]) {
    if let Some(members) = object.as_object_mut() {
        members.retain(|name, _| !names.contains(&name.as_str()));
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn items_mut(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}
