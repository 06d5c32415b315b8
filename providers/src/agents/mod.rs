//! One folder for each agent.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod gemini;
pub mod kilo;
pub mod opencode;
pub mod pi;
pub mod qwen;
