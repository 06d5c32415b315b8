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
mod redact;
mod render;
mod reply;
mod sentences;
mod shell;
mod text;

fn main() -> std::process::ExitCode {
    cli::run()
}
