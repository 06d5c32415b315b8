//! Facts from events: pure folds, with no I/O, no clock and no knowledge of sources.

pub mod activity;
pub mod changes;
pub mod commits;
pub mod cues;
mod decisions;
pub mod diagnosis;
pub mod ending;
pub mod errors;
mod filed_issues;
pub mod fixes;
pub mod landmarks;
pub mod ledger;
pub mod main_change;
pub mod marks;
pub mod notes;
pub mod own;
pub mod prose;
pub mod requests;
pub mod spend;
pub mod stage;
pub mod steps;
pub mod stints;
pub mod test_status;
mod work;

pub use work::{Gatherer, Said, Wants, Work, Worker};
