//! What must hold whatever is in the stores: nothing is written, no secret comes out, text stays text, and damage
//! costs only what is damaged. Every test drives the real binary.

#[path = "../support/mod.rs"]
mod support;

mod everything;
mod process;
mod story;

mod damage;
mod exclusion;
mod foreign_text;
#[cfg(unix)]
mod interruptions;
mod limits;
#[cfg(target_os = "linux")]
mod load;
mod mutation;
mod read_only;
mod repositories;
mod resaved;
mod secrets;
mod serving;
