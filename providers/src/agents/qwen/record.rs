//! The fields of a line that we read.

use crate::kit::json::{StringOrList, record};

record!(Record in camelCase {
    kind = "type",
    subtype, uuid, timestamp, cwd, git_branch, model,
    message: Message<'a>,
    usage_metadata: Usage<'a>,
    tool_call_result: CallResult<'a>,
    system_payload: SystemPayload<'a>,
    forked_from: Fork<'a>,
});
record!(Message { parts: StringOrList<'a, Part<'a>> });
record!(Part in camelCase { text, thought, function_call: Function<'a>, function_response: Function<'a> });
record!(Function { id, name, args, response: Response<'a> });
record!(Response { output, error });
record!(
    /// The arguments of `tool_call`, which stands in for tools that the model had to search for.
    Wrapped { name, arguments }
);
record!(Usage in camelCase {
    prompt_token_count, cached_content_token_count, candidates_token_count, thoughts_token_count,
    total_token_count,
});
record!(CallResult in camelCase { result_display: Display<'a> });
record!(Display in camelCase { file_diff });
record!(SystemPayload in camelCase { display_text, raw_command, sent_to_model, custom_title, ui_event: Telemetry<'a> });
record!(Telemetry {
    name = "event.name", prompt_id, subagent_id, model, error_message, input_token_count,
    cached_content_token_count, output_token_count,
});
record!(Fork in camelCase { session_id });
record!(
    /// A subagent's `.meta.json`.
    AgentMeta in camelCase { agent_type, description, parent_agent_id }
);
