//! Every argument's name and type. The catalog gives them to tools, and queries read them by these keys.

use serde::Deserialize;

use super::arguments::Key;
use crate::answer::usage::Grouping;
use crate::extract::notes::LessonKind;

pub const SESSION_ID: Key<String> = Key::text("session_id");
pub const PROJECT: Key<String> = Key::text("project");
pub const SOURCE: Key<String> = Key::text("source");
pub const AUTHOR: Key<String> = Key::text("author");
/// For a tool about one session: whether its subagents' work counts as its own.
pub const ROLL_IN_SUBAGENTS: Key<bool> = Key::flag("include_subagents");
/// For a tool that lists sessions: whether subagents are listed apart, instead of rolled in.
pub const LIST_SUBAGENTS: Key<bool> = Key::flag("include_subagents");

pub const DATE: Key<String> = Key::text("date");
pub const SINCE: Key<String> = Key::text("since");
pub const UNTIL: Key<String> = Key::text("until");
pub const TIMEZONE: Key<String> = Key::text("timezone");

pub const LIMIT: Key<usize> = Key::count_from("limit", 1);
pub const OFFSET: Key<usize> = Key::count_from("offset", 0);
pub const MAX_BYTES: Key<usize> = Key::count_from("max_bytes", 0);

pub const BY: Key<Grouping> = Key::choice("by", Grouping::NAMES);

pub const FILE: Key<String> = Key::text("file");
pub const LINE: Key<usize> = Key::count_from("line", 1);
pub const COMMIT: Key<String> = Key::text("commit");

pub const OUTPUT: Key<String> = Key::text("output");
pub const COMMAND: Key<String> = Key::text("command");

pub const QUERY: Key<String> = Key::text("query");
pub const ID: Key<String> = Key::text("id");
pub const KIND: Key<LessonKind> = Key::choice("kind", LessonKind::NAMES);
pub const TAGS: Key<Vec<String>> = Key::list("tags");
pub const MODE: Key<Operator> = Key::choice("mode", &["and", "or"]);

pub const TITLE: Key<String> = Key::text("title");
pub const BODY: Key<String> = Key::text("body");
pub const NEXT_STEPS: Key<Vec<String>> = Key::list("next_steps");
pub const RELATED: Key<Vec<String>> = Key::list("related");
pub const RETRACTS: Key<String> = Key::text("retracts");

pub const KEYWORD: Key<String> = Key::text("keyword");
pub const SCOPE: Key<Scope> = Key::choice("scope", &["all", "conversation"]);
pub const REGEX: Key<bool> = Key::flag("regex");

pub const ROLE: Key<Speaker> = Key::choice("role", &["user", "assistant", "all"]);
pub const AROUND: Key<usize> = Key::count_from("around", 0);
pub const INCLUDE_TOOLS: Key<bool> = Key::flag("include_tools");

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operator {
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    All,
    Conversation,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    User,
    Assistant,
    All,
}
