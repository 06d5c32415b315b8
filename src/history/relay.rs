//! Reads a large transcript on one core while another takes its events.

use std::ops::ControlFlow;
use std::sync::mpsc;

use providers::{Batch, Event, Focus};

use super::{InlineSubagents, Session};

/// A smaller one is read in a few hundredths of a second.
const MIN_RELAYED_BYTES: u64 = 16 << 20;
const BATCH_BYTES: usize = 256 << 10;
const MAX_WAITING_BATCHES: usize = 16;

impl Session {
    /// As [`Self::read`], for a sink that wants every event and has much to do with them.
    pub fn read_all(&self, focus: &Focus, inline: InlineSubagents, sink: &mut (dyn FnMut(&Event) + Send)) {
        if self.size() < MIN_RELAYED_BYTES {
            return self.read(focus, inline, |event| {
                sink(event);
                ControlFlow::Continue(())
            });
        }
        let (sender, batches) = mpsc::sync_channel::<Batch>(MAX_WAITING_BATCHES);
        // Not a task of the pool, whose threads may all be readers that wait for their takers.
        std::thread::scope(|scope| {
            scope.spawn(move || batches.iter().for_each(|batch| batch.replay(&mut *sink)));
            let mut batch = Batch::default();
            self.read(focus, inline, |event| {
                batch.push(event);
                let is_taker_gone = batch.bytes() >= BATCH_BYTES && sender.send(std::mem::take(&mut batch)).is_err();
                if is_taker_gone { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            // If the taker is gone it has panicked, and the scope passes that on.
            _ = sender.send(batch);
            drop(sender);
        });
    }
}
