//! What `session-insight` does, seen through the real binary. Expected values come from the stories, not from its output.

#[path = "../support/mod.rs"]
mod support;

mod answers;
mod arguments;
mod claude_copies;
mod claude_tools;
mod claude_words;
mod codex_copies;
mod codex_records;
mod commands;
mod commits;
mod expect;
mod failures;
mod fixes;
mod handoff;
mod hooks;
mod imported;
mod installation;
mod lessons;
mod manual;
mod newer_records;
mod notes;
mod opencode;
mod own_commits;
mod paging;
mod prices;
mod projects;
mod protocol;
mod ranking;
mod recall;
mod report;
mod roots;
mod sample;
mod search;
mod server_input;
mod settled;
mod time_and_place;
mod trace;
mod usage;
