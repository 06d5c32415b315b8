//! The fields of an entry that we read.

use crate::kit::json::{StringOrList, record};

record!(Entry in camelCase {
    kind = "type", id, timestamp, cwd, parent_session, name, model, model_id, message: Message<'a>,
    usage: Usage<'a>,
});
record!(Message in camelCase {
    role, timestamp, model, stop_reason, error_message, tool_call_id, is_error,
    content: StringOrList<'a, Part<'a>>,
    usage: Usage<'a>,
    details: ResultDetails<'a>,
    nested_calls: NestedCalls<'a>,
});
record!(Part { kind = "type", text, thinking, id, name, arguments });
record!(Usage in camelCase { input, output, cache_read, cache_write, cache_write_1h, cost: Cost<'a> });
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
