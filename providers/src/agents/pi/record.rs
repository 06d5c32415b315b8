//! The fields of an entry that we read.

use crate::kit::json::{Object, StringOrList, record};

record!(#[serde(rename_all = "camelCase")] Entry {
    #[serde(rename = "type")] kind,
    id, timestamp, cwd, parent_session, name, model, model_id,
    message: Object<Message<'a>>,
    usage: Object<Usage<'a>>,
});
record!(#[serde(rename_all = "camelCase")] Message {
    role, timestamp, model, stop_reason, error_message, tool_call_id, is_error,
    content: StringOrList<'a, Part<'a>>,
    usage: Object<Usage<'a>>,
    details: Object<ResultDetails<'a>>,
    nested_calls: Object<NestedCalls<'a>>,
});
record!(Part {
    #[serde(rename = "type")]
    kind,
    text,
    thinking,
    id,
    name,
    arguments
});
record!(#[serde(rename_all = "camelCase")] Usage {
    input, output, cache_read, cache_write, cache_write_1h, cost: Object<Cost<'a>>,
});
record!(Cost { total });
record!(ResultDetails { results });
record!(
    /// A run of the subagent extension that comes with pi.
    Child { messages }
);
record!(NestedCalls { calls });
record!(NestedCall { name, arguments, status, error });

/// Kinds of entry and roles of message that hold nothing of the agent's work. `bashExecution` is the person's own `!`.
pub const BOOKKEEPING: &[&str] = &[
    "bashExecution",
    "branchSummary",
    "compactionSummary",
    "context_edit",
    "custom",
    "custom_message",
    "hookMessage",
    "label",
    "session",
    "session_info",
    "system",
    "thinking_level_change",
];
