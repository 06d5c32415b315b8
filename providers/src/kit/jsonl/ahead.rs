//! Reads and parses a large file's lines on other threads, ahead of the one that takes them in order.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::{Extent, JsonlFile, Line};
use crate::Scan;
use crate::kit::log::Format;
use crate::text::decode;

/// Batches double from the first size to the last, so that little is read for a caller who soon has enough.
const FIRST_BATCH_BYTES: usize = 16 << 10;
const MAX_BATCH_BYTES: usize = 1 << 20;
/// Records change threads in groups, as each handover may have to wake one.
const LINES_PER_GROUP: usize = 64;
const MAX_WAITING_GROUPS: usize = 16;

#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    lines: Vec<StoredLine>,
}

struct StoredLine {
    range: Range<usize>,
    number: u64,
    is_ended: bool,
}

/// As [`JsonlFile::lines`], with each line's record unless the line is damaged.
///
/// The threads are not rayon's: one of those that waits takes on other work, and would hold up this file.
pub fn records<F: Format>(
    file: &JsonlFile,
    scan: &Scan,
    mut visit: impl FnMut(Line, Option<&F::Record<'_>>) -> ControlFlow<()>,
) -> u64 {
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(1);
        let reader = scope.spawn(move || send_batches(file, scan, &sender));
        let _ = batches.into_iter().try_for_each(|batch| batch.visit::<F>(&mut visit));
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Returns how many lines were lost.
fn send_batches(file: &JsonlFile, scan: &Scan, sender: &SyncSender<Batch>) -> u64 {
    let mut batch = Batch::default();
    let mut wanted_bytes = FIRST_BATCH_BYTES;
    let lost = file.lines(Extent::Whole, scan, |Line { bytes, number, is_ended }| {
        if batch.bytes.len() + bytes.len() > wanted_bytes {
            wanted_bytes = MAX_BATCH_BYTES.min(2 * wanted_bytes);
            let next = Batch { bytes: Vec::with_capacity(wanted_bytes), lines: Vec::new() };
            if sender.send(std::mem::replace(&mut batch, next)).is_err() {
                return ControlFlow::Break(());
            }
        }
        let start = batch.bytes.len();
        batch.bytes.extend_from_slice(bytes);
        batch.lines.push(StoredLine { range: start..batch.bytes.len(), number, is_ended });
        ControlFlow::Continue(())
    });
    let _ = sender.send(batch);
    lost
}

impl Batch {
    fn visit<F: Format>(
        &self,
        mut visit: impl FnMut(Line, Option<&F::Record<'_>>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let parse = |stored: &StoredLine| match decode(self.line(stored).bytes) {
            Cow::Borrowed(text) => F::parse(text),
            Cow::Owned(_) => None,
        };
        let groups = || self.lines.chunks(LINES_PER_GROUP);
        thread::scope(|scope| {
            let (sender, parsed) = mpsc::sync_channel::<Vec<_>>(MAX_WAITING_GROUPS);
            scope.spawn(move || groups().all(|group| sender.send(group.iter().map(parse).collect()).is_ok()));
            for (group, records) in groups().zip(parsed) {
                for (stored, record) in group.iter().zip(&records) {
                    visit(self.line(stored), record.as_ref())?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    fn line(&self, stored: &StoredLine) -> Line<'_> {
        Line { bytes: &self.bytes[stored.range.clone()], number: stored.number, is_ended: stored.is_ended }
    }
}
