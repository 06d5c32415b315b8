//! A line of `history.jsonl`, which names no folder, and the table of threads, which does.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::sqlite::Database;
use crate::{Scan, TypedRequest};

record!(Entry { session_id, ts, text });

pub fn parse(line: &str) -> Option<TypedRequest> {
    let entry: Entry = json::object(line)?;
    Some(TypedRequest {
        at: Timestamp::from_second(entry.ts.number()?).ok()?,
        text: entry.text.string()?.trim().to_owned(),
        session_id: entry.session_id.non_empty(),
        folder: None,
    })
}

/// By thread, from `state_N.sqlite`. A row stays when its rollout's file is removed.
pub fn folders(roots: &[PathBuf], scan: &Scan) -> HashMap<String, String> {
    let mut folders = HashMap::new();
    let databases = roots.iter().flat_map(|root| files::list_files(root, 1, ".sqlite", scan));
    for path in databases.filter(|path| files::stem(path).starts_with("state_")) {
        let Ok(database) = Database::open(&path, scan).map_err(|error| scan.unreadable(&path, error)) else { continue };
        let rows: Option<Vec<(String, String)>> = database.with(scan, |sql| {
            sql.prepare("SELECT id, cwd FROM threads")?.query_map([], |row| row.try_into())?.collect()
        });
        folders.extend(rows.into_iter().flatten());
    }
    folders
}
