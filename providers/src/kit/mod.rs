//! What the agents' readers share. Nothing here knows of any one agent.

pub mod files;
pub mod json;
pub mod jsonl;
pub mod patch;
pub mod sqlite;
