//! Reads the coding agents' private stores into one event model.
//!
//! This crate is internal to `session-insight` and offers no stable API. It is the only code that knows an agent's
//! record shapes, tool names or quirks. Reading never fails: what cannot be read is noted in the [`Scan`].

mod agents;
mod diff;
mod event;
mod hook;
mod kit;
mod needle;
pub mod paths;
mod provider;
mod scan;
mod text;
mod window;

pub use diff::Diff;
pub use event::{Action, Call, Change, ChangeKind, Event, Kind, Outcome, Todo, TodoStatus, Tokens};
pub use hook::{HookEvent, HookPayload};
pub use kit::files::{list_files, read_small};
pub use needle::Needle;
pub use provider::{Details, Focus, Installation, Launch, Outline, Provider, Sink, Transcript, Variables, Wanted};
pub use scan::{Scan, Tally};
pub use text::Text;
pub use window::Window;

/// Every agent that we can read.
pub static REGISTRY: &[&dyn Provider] = &[&agents::claude::Claude, &agents::codex::Codex, &agents::opencode::OpenCode];

/// The provider with this name or alias, in any letter case.
pub fn named(name: &str) -> Option<&'static dyn Provider> {
    let answers_to = |known: &str| known.eq_ignore_ascii_case(name.trim());
    REGISTRY
        .iter()
        .copied()
        .find(|provider| answers_to(provider.name()) || answers_to(&provider.label().replace(' ', "-")))
}
