//! Reads the coding agents' private stores into one event model.
//!
//! This crate is internal to `session-insight` and offers no stable API. It is the only code that knows an agent's
//! record shapes, tool names or quirks. Reading never fails: what cannot be read is noted in the [`Scan`].

mod agents;
mod batch;
mod client;
mod diff;
mod event;
mod kit;
mod needle;
mod order;
pub mod paths;
mod provider;
mod scan;
mod scratch;
mod text;
mod todo;
mod tokens;
mod window;

pub use batch::Batch;
pub use client::{Advice, Client, HINT_MARK, HookEvent, HookPayload, Hooks, Installation, Launch};
pub use diff::Diff;
pub use event::{Action, Call, Change, ChangeKind, Event, Kind, Outcome};
pub use kit::files::{list_files, read_small};
pub use needle::Needle;
pub use order::Order;
pub use provider::{Details, Focus, Outline, Provider, Sink, Starter, Transcript, TypedRequest, Variables, Wanted};
pub use scan::{Scan, Tally};
pub use scratch::Scratch;
pub use text::{Text, decode, lines};
pub use todo::{Todo, TodoStatus};
pub use tokens::{Billing, Speed, Tokens};
pub use window::Window;

/// Every agent that we can read.
pub static REGISTRY: &[&dyn Provider] = &[
    &agents::claude::Claude,
    &agents::codex::Codex,
    &agents::opencode::OpenCode,
    &agents::copilot::Copilot,
    &agents::gemini::Gemini,
    &agents::qwen::Qwen,
    &agents::pi::Pi,
    &agents::kilo::Kilo,
    &agents::cursor::Cursor,
];

/// The provider with this name or alias, in any letter case.
pub fn named(name: &str) -> Option<&'static dyn Provider> {
    let answers_to = |known: &str| known.eq_ignore_ascii_case(name.trim());
    REGISTRY
        .iter()
        .copied()
        .find(|provider| answers_to(provider.name()) || answers_to(&provider.label().replace(' ', "-")))
}

/// Every agent's name, for a description: "a, b or c".
pub fn names() -> String {
    let names: Vec<&str> = REGISTRY.iter().map(|provider| provider.name()).collect();
    let (last, others) = names.split_last().unwrap_or((&"", &[]));
    format!("{} or {last}", others.join(", "))
}

/// Every agent's label, for a description: "A, B, C".
pub fn labels() -> String {
    REGISTRY.iter().map(|provider| provider.label()).collect::<Vec<_>>().join(", ")
}

/// The hook format of the agent with this name. Any other name gets the format that many agents have taken up.
pub fn hooks_of(name: &str) -> &'static dyn Hooks {
    named(name).and_then(|provider| provider.hooks()).unwrap_or(&kit::hooks::CommonHooks)
}

/// The largest result that the MCP client with this name passes whole to its model, if it has such a limit.
pub fn max_result_bytes(client: &str) -> Option<usize> {
    REGISTRY.iter().find(|provider| provider.is_client(client))?.max_result_bytes()
}
