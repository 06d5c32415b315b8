//! A line of `history.jsonl`.

use super::words;
use crate::TypedRequest;
use crate::kit::json::{self, record};

record!(Entry in camelCase { display, timestamp, project, session_id });

pub fn parse(line: &str) -> Option<TypedRequest> {
    let entry: Entry = json::object(line)?;
    Some(TypedRequest {
        at: entry.timestamp.time()?,
        text: words::without_paste_marks(&entry.display.string()?),
        session_id: entry.session_id.non_empty(),
        folder: entry.project.non_empty(),
    })
}
