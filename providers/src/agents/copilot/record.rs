//! The fields of an event that we read.

use crate::kit::json::record;

record!(Record in camelCase { kind = "type", id, timestamp, agent_id, data: Data<'a> });

record!(
    /// The members of every kind of event, in one flat shape.
    Data in camelCase {
        context: Context<'a>,
        cwd, branch, selected_model, new_model, model,
        content, source, is_autopilot_continuation, reasoning_text, tool_requests, phase, output_tokens, summary,
        tool_call_id, tool_name, arguments, mcp_server_name, mcp_tool_name, success,
        result: Returned<'a>,
        error: Failure<'a>,
        shell_execution: ShellEnd<'a>,
        kind: ShellEnd<'a>,
        usage: Usage<'a>,
        compaction_tokens_used: Usage<'a>,
        model_metrics, output, info_type, message, agent_name, agent_description,
    }
);
record!(Context { cwd, branch });
record!(
    /// A tool's result, or the answer to a request for permission.
    Returned { content, kind, feedback }
);
record!(Failure { message, code });
record!(ShellEnd in camelCase { shell_id, exit_code });
record!(Usage in camelCase { model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens });
record!(ModelMetrics { requests: Requests<'a>, usage: Usage<'a> });
record!(Requests { count });

/// The first parts of kinds that we know. There are dozens of kinds, mostly bookkeeping, and each release adds some.
pub const FAMILIES: &[&str] =
    &["assistant", "external_tool", "hook", "model", "permission", "session", "skill", "subagent", "system", "tool"];
