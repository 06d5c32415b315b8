//! Cursor's tools, under their names in transcripts and in the editor's database.

use std::borrow::Cow;

use super::record::{Block, Input};
use crate::kit::json::Raw;
use crate::kit::tools::{Role, Vocabulary};

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        ("Shell", Role::Shell),
        ("Read", Role::Read),
        ("ReadFile", Role::Read),
        ("Write", Role::Write),
        ("StrReplace", Role::Edit),
        ("Delete", Role::Delete),
        ("ApplyPatch", Role::Patch),
        ("TodoWrite", Role::Todos),
        ("run_terminal_cmd", Role::Shell),
        ("run_terminal_command_v2", Role::Shell),
        ("read_file", Role::Read),
        ("read_file_v2", Role::Read),
        ("write", Role::Write),
        ("search_replace", Role::Edit),
        ("edit_file_v2", Role::Edit),
        ("delete_file", Role::Delete),
        ("apply_patch", Role::Patch),
        ("todo_write", Role::Todos),
    ],
    path: &["path", "file_path", "target_file", "targetFile", "relativeWorkspacePath"],
    folder: &["working_directory"],
    content: &["contents"],
    old: &["old_string"],
    new: &["new_string"],
};
/// Tools through which others are called.
const STAND_INS: &[&str] = &["CallDynamicTool", "CallMcpTool"];

/// The name and arguments of the tool that a block really calls.
pub fn called<'a>(block: &Block<'a>) -> (Cow<'a, str>, Raw<'a>) {
    let name = block.name.str();
    if !STAND_INS.contains(&&*name) {
        return (name, block.input);
    }
    let input: Input = block.input.object();
    let tool = input.tool_name.str();
    match &*input.namespace.string().unwrap_or_else(|| input.server.str()) {
        "cursor" => (tool, input.arguments),
        server => (format!("mcp__{server}__{tool}").into(), input.arguments),
    }
}
