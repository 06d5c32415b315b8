//! The fields that we read of a session, a message and a part, in the shapes of all three generations at once.

use crate::kit::json::record;

record!(Session { parent_id = "parentID", directory, title, version, revert, time: Time<'a> });
record!(Project { worktree });
record!(Revert { message_id = "messageID" });
record!(Time { created, start });

record!(Message {
    role, summary, finish, cost, text, content, outcome,
    model_id = "modelID",
    raw_finish = "rawFinish",
    model: Model<'a>,
    time: Time<'a>,
    tokens: Counts<'a>,
    error: Failure<'a>,
});
record!(Model { id });
record!(Counts { total, input, output, reasoning, cache: Cache<'a> });
record!(Cache { read, write });
record!(Failure { name, kind = "type", message, data: Cause<'a> });
record!(Cause { message });

record!(Part { kind = "type", text, synthetic, ignored, command, tool, name, time: Time<'a>, state: State<'a> });
record!(State {
    status, input, output, content, error, metadata: Metadata<'a>, structured: Metadata<'a>, time: Time<'a>,
});
record!(Metadata { exit, timeout, exists, existed, diff, answers, error, interrupted, tool_calls = "toolCalls" });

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
