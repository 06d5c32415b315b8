//! Every tool's name, words and parameters. A model pays for each byte here in every conversation.

use super::arguments::Shape::{Choice, Count, Flag, List, Text};
use super::{
    Answer, Context, Parameter, conversation, git_log, handoff, lessons, parts, recall, report, search, sessions,
    summary, trace,
};
use crate::extract::notes::{self, LessonKind};

pub struct Tool {
    pub name: &'static str,
    /// The subcommand, if the tool has one.
    pub command: Option<&'static str>,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    /// The default of `max_bytes` over MCP.
    pub budget: usize,
    /// Opens every error.
    pub(super) refusal: Option<&'static str>,
    pub(super) answer: fn(&Context) -> Result<Answer, String>,
}

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    const fn new(
        (name, command): (&'static str, &'static str),
        description: &'static str,
        parameters: &'static [Parameter],
        answer: fn(&Context) -> Result<Answer, String>,
    ) -> Self {
        Self { name, command: Some(command), description, parameters, budget: 16_000, refusal: None, answer }
    }
}

const SESSION: Parameter = Parameter::new("session_id", Text, "id or unique prefix").required().main();
const PROJECT: Parameter = Parameter::new("project", Text, "path, part of a name, or glob");
const SOURCE: Parameter = Parameter::new("source", Text, "claude, codex or opencode");
const SINCE: Parameter = Parameter::new("since", Text, "today, yesterday, monday, 7d, 12h, 2026-12-25");
const SINCE_TODAY: Parameter = Parameter::new("since", Text, "today (default), yesterday, monday, 7d, 2026-12-25");
const UNTIL: Parameter = Parameter::new("until", Text, "as since; inclusive");
const ZONE: Parameter = Parameter::new("timezone", Text, "IANA or +08:00");
const ROLLED_IN: Parameter = Parameter::new("include_subagents", Flag, "default true");
const LISTED: Parameter = Parameter::new("include_subagents", Flag, "default false");
const LIMIT: Parameter = Parameter::new("limit", Count(1), "");
const OFFSET: Parameter = Parameter::new("offset", Count(0), "");
const BYTES: Parameter = Parameter::new("max_bytes", Count(0), "2000-36000");
const KINDS: Parameter =
    Parameter::new("kind", Choice(LessonKind::NAMES), "decision, dead_end, fix, preference, journal or checkpoint");
const TAGS: Parameter = Parameter::new("tags", List, "");
const ONE_LIST: &[Parameter] = &[SESSION, ROLLED_IN, LIMIT, OFFSET, BYTES];

const fn limit(default: &'static str) -> Parameter {
    Parameter { help: default, ..LIMIT }
}

pub static TOOLS: &[Tool] = &[
    Tool {
        budget: 12_000,
        ..Tool::new(
            ("get_activity_report", "report"),
            "What did I do today or this week? Daily or weekly report over all agents and git, by project: requests, outcomes, files, commits, tests, open items.",
            &[
                Parameter::new("date", Text, "today (default), yesterday, this week, last week, 2026-12-25").main(),
                SINCE,
                UNTIL,
                PROJECT,
                SOURCE,
                Parameter::new("author", Text, "default: the user; * for all"),
                ZONE,
                BYTES,
            ],
            report::answer,
        )
    },
    Tool {
        budget: 6_000,
        ..Tool::new(
            ("get_handoff", "handoff"),
            "Continue earlier work of any agent: goal, where it left off, next steps, decisions, open errors, file states. Without an id: the latest session that matches, in the working folder's project.",
            &[Parameter { is_required: false, ..SESSION }, PROJECT, SOURCE, SINCE, UNTIL, ZONE, BYTES],
            handoff::answer,
        )
    },
    Tool::new(
        ("trace_change", "trace"),
        "Why is this line, file or commit here? The session and request behind it. Give file or commit.",
        &[
            Parameter::new("file", Text, "path, or path:line").main(),
            Parameter::new("line", Count(1), ""),
            Parameter::new("commit", Text, "hash or ref"),
            PROJECT,
            limit("default 10"),
            OFFSET,
            BYTES,
        ],
        trace::answer,
    ),
    Tool::new(
        ("recall_error", "recall"),
        "Have I seen this error before? From a failed command's output: the verified fix and dead ends, from any past session.",
        &[
            Parameter::new("output", Text, "what the failed command printed").required().main(),
            Parameter::new("command", Text, "the command that failed"),
            PROJECT,
            limit("default 5"),
            OFFSET,
            BYTES,
        ],
        recall::answer,
    ),
    Tool::new(
        ("search_lessons", "lessons"),
        "Search past decisions, dead ends, fixes, preferences and notes. Gives titles; pass id for one in full.",
        &[
            Parameter::new("query", Text, "words").main(),
            Parameter::new("id", Text, ""),
            KINDS,
            PROJECT,
            TAGS,
            Parameter::new("mode", Choice(&["and", "or"]), "and (default), or"),
            SINCE,
            UNTIL,
            ZONE,
            limit("default 20"),
            OFFSET,
            BYTES,
        ],
        lessons::answer,
    ),
    Tool {
        command: None,
        refusal: Some(notes::REFUSAL),
        ..Tool::new(
            ("record_note", ""),
            "Leave a note for later sessions. It lasts as long as this transcript does.",
            &[
                KINDS.required(),
                Parameter::new("title", Text, "the point, in one line").required(),
                Parameter::new("body", Text, ""),
                TAGS,
                Parameter::new("next_steps", List, "for a checkpoint"),
                Parameter::new("related", List, "lesson ids"),
                Parameter::new("retracts", Text, "id of a lesson to hide"),
            ],
            lessons::record_note,
        )
    },
    Tool::new(
        ("get_git_logs", "git-log"),
        "What was committed across my projects? Commits with their files and sessions; limit and offset are per project.",
        &[
            SINCE_TODAY,
            UNTIL,
            PROJECT,
            Parameter::new("author", Text, "part of a name or address"),
            ZONE,
            LIMIT,
            OFFSET,
            BYTES,
        ],
        git_log::answer,
    ),
    Tool::new(
        ("list_sessions", "list"),
        "List sessions and their ids, last active first.",
        &[PROJECT, SOURCE, SINCE, UNTIL, ZONE, LISTED, limit("default 20"), OFFSET, BYTES],
        sessions::list,
    ),
    Tool::new(
        ("search_sessions", "search"),
        "Find sessions that mention words.",
        &[
            Parameter::new("keyword", Text, "all words must occur; \"quote\" a phrase").required().main(),
            Parameter::new(
                "scope",
                Choice(&["all", "conversation"]),
                "all (default: with commands and output), conversation",
            ),
            Parameter::new("regex", Flag, "default false"),
            PROJECT,
            SOURCE,
            SINCE,
            UNTIL,
            ZONE,
            LISTED,
            limit("default 10"),
            OFFSET,
            BYTES,
        ],
        search::answer,
    ),
    Tool::new(
        ("collect_project_sessions", "collect"),
        "Each session in a window, with its requests, files and tool counts. No git.",
        &[PROJECT, SOURCE, SINCE_TODAY, UNTIL, ZONE, LISTED, LIMIT, OFFSET, BYTES],
        sessions::collect,
    ),
    Tool::new(
        ("show_session", "show"),
        "One session's status, models, tokens, subagents and resume command.",
        &[SESSION, ROLLED_IN, BYTES],
        sessions::show,
    ),
    Tool::new(
        ("get_session_summary", "summary"),
        "What happened in one session: requests, commands, errors, changes, decisions, todos.",
        &[SESSION, SINCE, UNTIL, ZONE, ROLLED_IN, BYTES],
        summary::answer,
    ),
    Tool::new(("get_session_changes", "changes"), "Files that a session changed and read.", ONE_LIST, parts::changes),
    Tool::new(("get_session_requests", "requests"), "What the person asked in a session.", ONE_LIST, parts::requests),
    Tool::new(("get_session_todos", "todos"), "A session's todo list over time.", ONE_LIST, parts::todos),
    Tool::new(
        ("get_session_errors", "errors"),
        "What went wrong in a session, and what fixed it.",
        ONE_LIST,
        parts::errors,
    ),
    Tool::new(("get_session_decisions", "decisions"), "Choices made in a session.", ONE_LIST, parts::decisions),
    Tool::new(
        ("get_session_conversation", "conversation"),
        "A session's messages: the last ones, or those around a search hit.",
        &[
            SESSION,
            Parameter::new("role", Choice(&["user", "assistant", "all"]), "user, assistant, all (default)"),
            Parameter::new("around", Count(0), "an index"),
            Parameter::new("include_tools", Flag, "default false"),
            Parameter { help: "no effect", ..ROLLED_IN },
            limit("default 50"),
            Parameter { help: "from the end", ..OFFSET },
            BYTES,
        ],
        conversation::answer,
    ),
];

/// `export` is no tool, but takes the same filters.
pub static EXPORT_PARAMETERS: &[Parameter] = &[PROJECT, SOURCE, SINCE, UNTIL, ZONE, ROLLED_IN];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::own;

    #[test]
    fn extraction_knows_every_tool_as_ours() {
        let mut names: Vec<&str> = TOOLS.iter().map(|tool| tool.name).collect();
        names.sort_unstable();
        assert_eq!(names, own::TOOLS);
    }
}
