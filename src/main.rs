//! What happened in your coding agents' sessions, over MCP and on the command line. See `docs/architecture.md`.

mod answer;
mod cli;
mod demo;
mod extract;
mod git;
mod history;
mod hook;
mod mcp;
mod memory;
mod prices;
mod query;
mod ranking;
mod redact;
mod render;
mod reply;
mod sentences;
mod shell;
mod text;

/// For the static Linux binaries, as musl's own allocator is slow.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WANTED_DESCRIPTORS: u64 = 16_384;

fn main() -> std::process::ExitCode {
    // libgit2 keeps every pack open, and macOS starts a process with 256 descriptors.
    _ = rlimit::increase_nofile_limit(WANTED_DESCRIPTORS);
    let code = cli::run();
    providers::Scratch::remove_all();
    code
}
