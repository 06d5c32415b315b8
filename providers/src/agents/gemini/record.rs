//! The fields that we read of a header, a message and a change to the header, in one shape.

use crate::kit::json::record;

record!(Record in camelCase {
    session_id, start_time, last_updated, summary, messages,
    kind = "type",
    id, timestamp, content, display_content, thoughts, model, tool_calls,
    tokens: Counts<'a>,
    set = "$set",
    patch = "$patch",
    rewind_to = "$rewindTo";
    line: &'a str,
});
record!(Counts { input, output, cached, thoughts, tool });
record!(Thought { subject, description });
record!(Part { text, thought, function_response = "functionResponse": FunctionResponse<'a> });
record!(FunctionResponse { response: Response<'a> });
record!(Response { output, error });
record!(StoredCall in camelCase { id, name, args, status, result, result_display: Display<'a> });
record!(Display in camelCase { file_path, file_diff, is_new_file });
