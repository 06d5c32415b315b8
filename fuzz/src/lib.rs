//! The parsers that we wrote, included from the product, which has no library to link to. `run.sh` fuzzes them.

#[path = "../../src/extract/cues/mod.rs"]
pub mod cues;
#[path = "../../src/extract/diagnosis/mod.rs"]
pub mod diagnosis;
#[path = "../../src/redact/mod.rs"]
pub mod redact;
#[path = "../../providers/src/agents/codex/script.rs"]
pub mod script;
#[path = "../../src/shell/mod.rs"]
pub mod shell;
pub mod transcript;
