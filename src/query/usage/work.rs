//! Usage by piece of work. The pieces are the report's, which takes a full read of the window and of git.

use std::collections::HashMap;

use providers::Starter;

use super::{Share, Sum};
use crate::answer::Cost;
use crate::answer::usage::Row;
use crate::answer::work::Piece;
use crate::history::time::Period;
use crate::query::{Context, report};

/// For an agent's own housekeeping, which is no one's work.
const UPKEEP: &str = "upkeep";

/// Work that no response went into, such as a commit by hand, has no row.
pub fn rows(context: &Context, period: Period, shares: &[Share]) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for project in report::report(context, period)?.projects {
        for piece in project.work.into_iter().filter(|piece| !piece.spend.tokens.is_unknown()) {
            let key = key(&project.project_name, &piece);
            let count = uses.entry(key.clone()).or_default();
            *count += 1;
            rows.push(Row {
                key: if *count > 1 { format!("{key}/{count}") } else { key },
                title: Some(piece.title),
                session: None,
                sessions: piece.session_count,
                tokens: piece.spend.tokens,
                cost: Cost::from(&piece.spend),
            });
        }
    }
    let mut upkeep = Sum::default();
    for share in shares.iter().filter(|share| share.session.starter() == Starter::Upkeep) {
        upkeep.add(&share.total);
    }
    if upkeep.sessions > 0 {
        rows.push(upkeep.row(UPKEEP.into()));
    }
    Ok(rows)
}

/// `shop#74`, else `shop:fix-tax`, else `shop:2026-12-25`.
fn key(project: &str, piece: &Piece) -> String {
    match (&piece.pull_request, &piece.branch) {
        (Some(pull_request), _) => format!("{project}#{}", pull_request.number),
        (None, Some(branch)) => format!("{project}:{branch}"),
        (None, None) => format!("{project}:{}", piece.first_at.split('T').next().unwrap_or_default()),
    }
}
