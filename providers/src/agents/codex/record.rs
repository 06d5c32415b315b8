//! The fields of a line that we read.

use crate::kit::json::{self, record};

record!(Envelope {
    timestamp, ordinal, kind = "type", record_type,
    payload: Payload<'a>;
    /// It is from before the envelope, and is its own payload.
    is_bare: bool,
    /// The few kinds whose payload has another shape are parsed again from this.
    line: &'a str,
});
record!(Document { session, items });

record!(
    /// Every kind of payload in one flat shape, which parses faster than a choice among shapes.
    Payload {
        kind = "type",
        id, timestamp, cwd, source, git, forked_from_id, parent_thread_id, history_mode, subagent_history_start_ordinal,
        model, thread_settings, turn_id, goal, error,
        role, content, phase, summary, message,
        name, namespace, arguments, input, action, call_id, output,
        item: Item<'a>,
        usage: Usage<'a>,
        info: Counts<'a>,
    }
);

record!(
    /// A finished step, as an `item_completed` holds it or as one of the older `…_end` events is.
    Item {
        kind = "type",
        id, call_id, content, phase, text,
        command, cwd, source, status, exit_code, aggregated_output, changes, success, stderr,
        invocation, server, tool, arguments, result, error,
    }
);
record!(EndEvent { payload: Item<'a> });

record!(Counts { total_token_usage: Usage<'a>, last_token_usage: Usage<'a> });
record!(Usage { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens });

/// Kinds of record, payload and item that hold nothing of a session's story, or only copies of it.
pub const BOOKKEEPING: &[&str] = &[
    "CollabAgentToolCall",
    "ContextCompaction",
    "DynamicToolCall",
    "Extension",
    "FunctionCallOutput",
    "HookPrompt",
    "ImageGeneration",
    "ImageView",
    "Reasoning",
    "SubAgentActivity",
    "additional_tools",
    "agent_reasoning",
    "agent_reasoning_raw_content",
    "collab_agent_interaction_end",
    "collab_agent_spawn_end",
    "collab_close_end",
    "collab_waiting_end",
    "compaction",
    "configuration_update",
    "context_compacted",
    "context_compaction",
    "dynamic_tool_call_request",
    "dynamic_tool_call_response",
    "dynamic_tools_updated",
    "ghost_snapshot",
    "guardian_assessment",
    "image_generation_call",
    "image_generation_end",
    "inter_agent_communication",
    "inter_agent_communication_metadata",
    "realtime_item",
    "retained_context",
    "security_risk_score",
    "session_meta",
    "state",
    "sub_agent_activity",
    "thread_name_updated",
    "thread_rolled_back",
    "tool_search_call",
    "tool_search_output",
    "undo_completed",
    "view_image_tool_call",
    "web_search_end",
    "WebSearch",
    "world_state",
];

impl<'a> Envelope<'a> {
    /// Parses a line, and gives an item from before the envelope one.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut envelope: Self = json::object(text)?;
        envelope.line = text;
        let is_bare =
            !envelope.kind.is_present() || (!envelope.timestamp.is_present() && !envelope.payload.kind.is_present());
        if is_bare && !ENVELOPES.contains(&&*envelope.kind.str()) {
            envelope.payload = json::object(text)?;
            envelope.is_bare = true;
        }
        Some(envelope)
    }

    /// The kind of record, as the envelope would name it.
    pub fn kind(&self) -> std::borrow::Cow<'a, str> {
        match self.record_type.string() {
            Some(kind) => kind,
            None if self.is_bare && self.kind.is_present() => "response_item".into(),
            None if self.is_bare && self.payload.id.is_present() => "session_meta".into(),
            None => self.kind.str(),
        }
    }
}

const ENVELOPES: &[&str] = &["session_meta", "turn_context", "compacted", "token_usage_record", "world_state"];
