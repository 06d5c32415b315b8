//! The fields of a line that we read.

use crate::kit::json::{StringOrList, record};

record!(Record in camelCase {
    kind = "type",
    subtype, uuid, parent_uuid, timestamp, cwd, git_branch, session_id, is_sidechain, is_meta, is_compact_summary,
    message: Message<'a>,
    origin: Origin<'a>,
    request_id, request_session_id,
    forked_from: Fork<'a>,
    is_api_error_message,
    tool_use_result: Detail<'a>,
    tool_denial_kind, tool_call_ended, tool_result_write_kind, user_feedback,
    attachment: Attachment<'a>,
    operation, content,
    custom_title, ai_title, summary, leaf_uuid,
    total_cost_usd = "totalCostUSD",
    start_time,
    entrypoint, pr_number, pr_url,
    data: Progress<'a>,
});

record!(Progress in camelCase { kind = "type", agent_id, message });

record!(Message { id, model, stop_reason, content: StringOrList<'a, Block<'a>>, usage: Usage<'a> });
record!(
    /// Of a response, or of one of its `iterations`, which also have a kind and a model.
    Usage {
        kind = "type",
        model, input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens,
        speed, inference_geo, iterations,
        cache_creation: CacheWrites<'a>,
        server_tool_use: ServerTools<'a>,
    }
);
record!(CacheWrites { ephemeral_1h_input_tokens });
record!(ServerTools { web_search_requests });
record!(Block { kind = "type", text, thinking, id, name, input, tool_use_id, content, is_error });
record!(Origin { kind });
record!(Fork in camelCase { session_id });
record!(Attachment in camelCase { kind = "type", command_mode, prompt, content, is_meta });

record!(
    /// `toolUseResult`: a second copy of the result, with a few facts that the first lacks.
    Detail in camelCase {
        kind = "type",
        stdout, interrupted, return_code_interpretation, background_task_id, persisted_output_path, bash_edit_diff,
        structured_patch, answers, plan, task, success,
    }
);

/// Record kinds that hold nothing of a session's story, or only copies of it.
pub const BOOKKEEPING: &[&str] = &[
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "attribution-snapshot",
    "bridge-session",
    "call-started",
    "content-replacement",
    "custom-title",
    "declined-call",
    "file-history-delta",
    "file-history-snapshot",
    "fork-context-ref",
    "last-prompt",
    "mode",
    "permission-mode",
    "relocated",
    "summary",
    "tag",
    "tools-used",
    "worktree-state",
];

/// Kinds of content block that give no event.
pub const WORDLESS_BLOCKS: &[&str] = &["document", "image", "redacted_thinking", "server_tool_use", "thinking"];

impl Record<'_> {
    pub fn is_conversation(&self) -> bool {
        matches!(&*self.kind.str(), "user" | "assistant")
    }

    /// The other sessions that this line names as its source.
    pub fn origins(&self, own_id: &str) -> impl Iterator<Item = String> {
        let named = [self.forked_from.session_id, self.request_session_id, self.session_id];
        named.into_iter().filter_map(|id| id.non_empty()).filter(move |id| id != own_id)
    }

    /// What the line shares with its copies, even where a copy is given a new `uuid`.
    pub fn identity(&self) -> std::borrow::Cow<'_, str> {
        let call = self.message.content.list.iter().find_map(|block| block.tool_use_id.string());
        self.message.id.string().or(call).unwrap_or_else(|| self.uuid.str())
    }
}
