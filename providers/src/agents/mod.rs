//! One folder for each agent.

pub mod claude;
pub mod codex;
pub mod opencode;
