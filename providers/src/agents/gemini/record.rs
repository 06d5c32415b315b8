//! The fields that we read of a header, a message and a change to the header, in one shape.

use crate::kit::json::{Object, record};

record!(#[serde(rename_all = "camelCase")] Record {
    session_id, start_time, last_updated, summary, messages,
    #[serde(rename = "type")] kind,
    id, timestamp, content, display_content, thoughts, model, tool_calls,
    tokens: Object<Counts<'a>>,
    #[serde(rename = "$set")] set,
    #[serde(rename = "$patch")] patch,
    #[serde(rename = "$rewindTo")] rewind_to,
    #[serde(skip)] line: &'a str,
});
record!(Counts { input, output, cached, thoughts, tool });
record!(Thought { subject, description });
record!(Part { text, thought, #[serde(rename = "functionResponse")] function_response: Object<FunctionResponse<'a>> });
record!(FunctionResponse { response: Object<Response<'a>> });
record!(Response { output, error });
record!(#[serde(rename_all = "camelCase")] StoredCall {
    id, name, args, status, result, result_display: Object<Display<'a>>,
});
record!(
    #[serde(rename_all = "camelCase")]
    Display { file_path, file_diff, is_new_file }
);
