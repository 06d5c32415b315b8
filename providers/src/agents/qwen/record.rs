//! The fields of a line that we read.

use crate::kit::json::{Object, StringOrList, record};

record!(#[serde(rename_all = "camelCase")] Record {
    #[serde(rename = "type")] kind,
    subtype, uuid, timestamp, cwd, git_branch, model,
    message: Object<Message<'a>>,
    usage_metadata: Object<Usage<'a>>,
    tool_call_result: Object<CallResult<'a>>,
    system_payload: Object<SystemPayload<'a>>,
    forked_from: Object<Fork<'a>>,
});
record!(Message { parts: StringOrList<'a, Part<'a>> });
record!(#[serde(rename_all = "camelCase")] Part {
    text, thought, function_call: Object<Function<'a>>, function_response: Object<Function<'a>>,
});
record!(Function { id, name, args, response: Object<Response<'a>> });
record!(Response { output, error });
record!(
    /// The arguments of `tool_call`, which stands in for tools that the model had to search for.
    Wrapped { name, arguments }
);
record!(
    #[serde(rename_all = "camelCase")]
    Usage {
        prompt_token_count,
        cached_content_token_count,
        candidates_token_count,
        thoughts_token_count,
        total_token_count,
    }
);
record!(#[serde(rename_all = "camelCase")] CallResult { result_display: Object<Display<'a>> });
record!(
    #[serde(rename_all = "camelCase")]
    Display { file_diff }
);
record!(#[serde(rename_all = "camelCase")] SystemPayload {
    display_text, raw_command, sent_to_model, custom_title, ui_event: Object<Telemetry<'a>>,
});
record!(Telemetry {
    #[serde(rename = "event.name")]
    name,
    prompt_id,
    subagent_id,
    model,
    error_message,
    input_token_count,
    cached_content_token_count,
    output_token_count,
});
record!(
    #[serde(rename_all = "camelCase")]
    Fork { session_id }
);
record!(
    /// A subagent's `.meta.json`.
    #[serde(rename_all = "camelCase")]
    AgentMeta { agent_type, description, parent_agent_id }
);
