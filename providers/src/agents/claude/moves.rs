//! `/cd` moves a session's whole file to the store of another folder.

use std::ops::ControlFlow;

use memchr::memmem::Finder;

use super::store::{SessionFile, slug};
use crate::kit::json::{self, record};
use crate::kit::jsonl::Extent;
use crate::paths;
use crate::text::decode;

/// Longer slugs are cut, and given a hash.
const MAX_SLUG_BYTES: usize = 200;

record!(Relocation in camelCase { relocated_cwd });

/// Only a file that lies under neither its first folder's slug nor that of a worktree in it is searched.
pub fn destination(session: &SessionFile, stored_under: &str) -> Option<String> {
    let first = &session.head().outline.as_ref()?.folder;
    let first_slug = slug(first);
    let rest = stored_under.strip_prefix(&first_slug[..first_slug.len().min(MAX_SLUG_BYTES)]);
    let has_stayed =
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("--") || first_slug.len() > MAX_SLUG_BYTES);
    if has_stayed || session.is_subagent() {
        return None;
    }
    let mark = Finder::new("\"relocatedCwd\"");
    let mut last = None;
    session.log.file().lines(Extent::Whole, &session.log.scan, |line| {
        if mark.find(line.bytes).is_some()
            && let Some(relocation) = json::object::<Relocation>(&decode(line.bytes))
        {
            last = relocation.relocated_cwd.non_empty().or(last.take());
        }
        ControlFlow::Continue(())
    });
    last.filter(|last| paths::below(&paths::normalize(first), &paths::normalize(last)).is_none())
}
