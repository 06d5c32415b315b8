//! What the agents' readers share. Nothing here knows of any one agent.

pub mod files;
pub mod hooks;
pub mod json;
pub mod jsonl;
pub mod log;
pub mod out;
pub mod patch;
pub mod pending;
pub mod sqlite;
pub mod tools;
pub mod typed;
pub mod wrappers;
