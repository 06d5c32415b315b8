//! A session's title: the person's name for it, else the generated one.

use std::ops::ControlFlow;

use memchr::memmem::Finder;

use super::record::Record;
use super::store::{SessionFile, Store};
use crate::kit::json;
use crate::kit::jsonl::{Extent, Line};
use crate::text::decode;

/// Claude Code writes its title lines again as a session grows, so a large file is looked at only near its two ends.
const END_BYTES: u64 = 512 << 10;

pub fn find(store: &Store, session: &SessionFile) -> Option<String> {
    let folder = &store.folders[session.folder];
    let summaries = folder
        .summaries
        .get_or_init(|| folder.sessions.iter().flat_map(|other| other.head().summaries.clone()).collect());
    let title_mark = Finder::new("-title\"");
    let id_key = Finder::new("\"uuid\"");
    let mut named = None;
    let mut generated = None;
    let mut summarised = None;
    let mut look = |line: &Line| {
        let is_summarised = || ids(line.bytes, &id_key).any(|id| summaries.contains_key(id));
        if title_mark.find(line.bytes).is_none() && (summaries.is_empty() || !is_summarised()) {
            return;
        }
        if let Some(record) = json::object::<Record>(&decode(line.bytes)) {
            named = record.custom_title.non_empty().or(named.take());
            generated = record.ai_title.non_empty().or(generated.take());
            summarised = summaries.get(&*record.uuid.str()).or(summarised);
        }
    };
    let file = session.log.file();
    let is_large = file.size() > 2 * END_BYTES;
    let mut seen = 0;
    file.lines(Extent::Whole, &session.log.scan, |line| {
        look(&line);
        seen += line.bytes.len() as u64;
        if is_large && seen > END_BYTES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if is_large {
        file.lines(Extent::Last(END_BYTES), &session.log.scan, |line| {
            look(&line);
            ControlFlow::Continue(())
        });
    }
    named.or(generated).or(summarised.cloned())
}

/// The strings that follow the key, at any depth.
fn ids<'l>(line: &'l [u8], key: &'l Finder) -> impl Iterator<Item = &'l str> {
    let value = move |start: usize| line[start + key.needle().len()..].split(|byte| *byte == b'"').nth(1);
    key.find_iter(line).filter_map(move |start| str::from_utf8(value(start)?).ok())
}
