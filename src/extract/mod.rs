//! Facts from events: pure folds, with no I/O, no clock and no knowledge of sources.

pub mod activity;
pub mod changes;
pub mod commits;
pub mod cues;
pub mod diagnosis;
pub mod ending;
pub mod errors;
pub mod fixes;
pub mod ledger;
pub mod notes;
pub mod own;
pub mod requests;
pub mod spend;
pub mod steps;
pub mod test_status;
mod work;

pub use work::{Gatherer, Wants, Work, Worker};
