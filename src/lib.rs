//! What happened in your coding agents' sessions, over MCP and on the command line. See `docs/architecture.md`.
//!
//! This is a library only so that cargo can start on it while the providers are still being compiled. It has no stable API.

mod answer;
mod cli;
mod demo;
mod extract;
mod git;
mod history;
mod hook;
mod mcp;
mod memory;
mod parallel;
mod prices;
mod query;
mod ranking;
mod redact;
mod render;
mod reply;
mod sentences;
mod shell;
mod text;

const WANTED_DESCRIPTORS: u64 = 16_384;

#[doc(hidden)]
pub fn run() -> std::process::ExitCode {
    // libgit2 keeps every pack open, and macOS starts a process with 256 descriptors.
    _ = rlimit::increase_nofile_limit(WANTED_DESCRIPTORS);
    let code = cli::run();
    providers::Scratch::remove_all();
    code
}
