//! The fields that we read of a session, a message and a part, in the shapes of all three generations at once.

use crate::kit::json::{Object, record};

record!(Session { #[serde(rename = "parentID")] parent_id, directory, title, version, revert, time: Object<Time<'a>> });
record!(Project { worktree });
record!(Revert {
    #[serde(rename = "messageID")]
    message_id
});
record!(Time { created, start });

record!(Message {
    role, summary, finish, cost, text, content, outcome,
    #[serde(rename = "modelID")] model_id,
    #[serde(rename = "rawFinish")] raw_finish,
    model: Object<Model<'a>>,
    time: Object<Time<'a>>,
    tokens: Object<Counts<'a>>,
    error: Object<Failure<'a>>,
});
record!(Model { id });
record!(Counts { total, input, output, reasoning, cache: Object<Cache<'a>> });
record!(Cache { read, write });
record!(Failure { name, #[serde(rename = "type")] kind, message, data: Object<Cause<'a>> });
record!(Cause { message });

record!(Part {
    #[serde(rename = "type")] kind,
    text, synthetic, ignored, command, tool, name,
    time: Object<Time<'a>>,
    state: Object<State<'a>>,
});
record!(State {
    status, input, output, content, error,
    metadata: Object<Metadata<'a>>,
    structured: Object<Metadata<'a>>,
    time: Object<Time<'a>>,
});
record!(Metadata {
    exit,
    timeout,
    exists,
    existed,
    diff,
    answers,
    error,
    interrupted,
    #[serde(rename = "toolCalls")]
    tool_calls
});

/// Kinds of part and of 2.x row that hold nothing of a session's story, or only copies of it.
pub const BOOKKEEPING: &[&str] = &[
    "agent",
    "agent-switched",
    "file",
    "location-switched",
    "model-switched",
    "patch",
    "retry",
    "shell",
    "skill",
    "snapshot",
    "step-finish",
    "step-start",
    "synthetic",
    "system",
];
