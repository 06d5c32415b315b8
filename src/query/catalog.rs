//! Every tool's name, words and parameters. A model pays for each byte here in every conversation.

use super::{
    Context, Draft, Parameter, conversation, git_log, handoff, keys, lessons, parts, recall, report, search, sessions,
    summary, trace, usage,
};
use crate::extract::notes;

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
    pub(super) answer: fn(&Context) -> Result<Draft, String>,
}

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    const fn new(
        (name, command): (&'static str, &'static str),
        description: &'static str,
        parameters: &'static [Parameter],
        answer: fn(&Context) -> Result<Draft, String>,
    ) -> Self {
        Self { name, command: Some(command), description, parameters, budget: 16_000, refusal: None, answer }
    }
}

const ANY_SESSION: Parameter = keys::SESSION_ID.with_help("id or unique prefix", "会话 ID，或其唯一的前缀").main();
const SESSION: Parameter = ANY_SESSION.required();
const PROJECT: Parameter = keys::PROJECT.with_help("path, part of a name, or glob", "项目的路径、名称的一部分或通配符");
const SOURCE: Parameter = keys::SOURCE.with_help("{sources}", "只看一种助手：{sources}");
const SINCE: Parameter = keys::SINCE
    .with_help("today, yesterday, monday, 7d, 12h, 2026-12-25", "起始时间：今天、昨天、周一、7d、12h、2026-12-25");
const SINCE_TODAY: Parameter = keys::SINCE.with_help(
    "today (default), yesterday, monday, 7d, 2026-12-25",
    "起始时间：今天（默认）、昨天、周一、7d、2026-12-25",
);
const UNTIL: Parameter = keys::UNTIL.with_help("as since; inclusive", "截止时间（含），写法同 since");
const ZONE: Parameter = keys::TIMEZONE.with_help("IANA or +08:00", "时区：IANA 名称或 +08:00");
const ROLLED_IN: Parameter = keys::ROLL_IN_SUBAGENTS.with_help("default true", "默认 true");
const LISTED: Parameter = keys::LIST_SUBAGENTS.with_help("default false", "默认 false");
const LIMIT: Parameter = keys::LIMIT.bare();
const OFFSET: Parameter = keys::OFFSET.bare();
const BYTES: Parameter = keys::MAX_BYTES.with_help("2000-36000", "2000-36000");
const KINDS: Parameter = keys::KIND.with_help(
    "decision, dead_end, fix, preference, journal or checkpoint",
    "类型：decision, dead_end, fix, preference, journal, checkpoint",
);
const TAGS: Parameter = keys::TAGS.bare();
const ONE_LIST: &[Parameter] = &[SESSION, ROLLED_IN, LIMIT, OFFSET, BYTES];

pub static TOOLS: &[Tool] = &[
    Tool {
        budget: 12_000,
        ..Tool::new(
            ("get_activity_report", "report"),
            "What did I do today, this week or month? Over all agents and git. Write from each project's `work`: its pull requests, branches and tasks, most significant first, with state, next and blocker.",
            &[
                keys::DATE
                    .with_help(
                        "today (default), yesterday, last workday, this/last week or month, 2026-06, 2026-12-25",
                        "今天（默认）、昨天、上个工作日、本周、上个月、2026-06、2026-12-25",
                    )
                    .main(),
                SINCE,
                UNTIL,
                PROJECT,
                SOURCE,
                keys::AUTHOR.with_help("default: the user; * for all", "提交的作者：默认是你自己，* 表示所有人"),
                ZONE,
                OFFSET,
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
            &[ANY_SESSION, PROJECT, SOURCE, SINCE, UNTIL, ZONE, BYTES],
            handoff::answer,
        )
    },
    Tool::new(
        ("trace_change", "trace"),
        "Why is this line, file or commit here? The session and request behind it. Give file or commit.",
        &[
            keys::FILE.with_help("path, or path:line", "文件路径，或“路径:行号”").main(),
            keys::LINE.bare(),
            keys::COMMIT.with_help("hash or ref", "提交的哈希或引用"),
            PROJECT,
            keys::LIMIT.with_help("default 10", "默认 10"),
            OFFSET,
            BYTES,
        ],
        trace::answer,
    ),
    Tool::new(
        ("recall_error", "recall"),
        "Have I seen this error before? From a failed command's output: the verified fix and dead ends, from any past session.",
        &[
            keys::OUTPUT.with_help("what the failed command printed", "失败的命令输出的内容").required().main(),
            keys::COMMAND.with_help("the command that failed", "失败的命令"),
            PROJECT,
            keys::LIMIT.with_help("default 5", "默认 5"),
            OFFSET,
            BYTES,
        ],
        recall::answer,
    ),
    Tool::new(
        ("search_lessons", "lessons"),
        "Search past decisions, dead ends, fixes, preferences and notes. Gives titles; pass id for one in full.",
        &[
            keys::QUERY.with_help("words", "要查找的词").main(),
            keys::ID.bare(),
            KINDS,
            PROJECT,
            TAGS,
            keys::MODE.with_help("and (default), or", "and：包含所有词（默认）；or：包含任一词"),
            SINCE,
            UNTIL,
            ZONE,
            keys::LIMIT.with_help("default 20", "默认 20"),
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
                keys::TITLE.with_help("the point, in one line", "要点，限一行").required(),
                keys::BODY.bare(),
                TAGS,
                keys::NEXT_STEPS.with_help("for a checkpoint", "用于检查点"),
                keys::RELATED.with_help("lesson ids", "相关经验的 ID"),
                keys::RETRACTS.with_help("id of a lesson to hide", "要隐藏的经验的 ID"),
            ],
            lessons::record_note,
        )
    },
    Tool::new(
        ("get_usage", "usage"),
        "What did a day, a model or a pull request cost? Tokens, and an estimate at API list prices; costUsd is only what agents recorded.",
        &[
            keys::BY
                .with_help(
                    "day (default), week, month, model, project, source, session, work (pull requests), subagent",
                    "分组方式：day（默认）, week, month, model, project, source, session, work（拉取请求）, subagent",
                )
                .main(),
            keys::SINCE
                .with_help("30d (default), today, monday, 2026-12-25", "起始时间：30d（默认）、今天、周一、2026-12-25"),
            UNTIL,
            PROJECT,
            SOURCE,
            ZONE,
            LIMIT,
            OFFSET,
            BYTES,
        ],
        usage::answer,
    ),
    Tool::new(
        ("get_git_logs", "git-log"),
        "What was committed across my projects? Commits with their files and sessions; limit and offset are per project.",
        &[
            SINCE_TODAY,
            UNTIL,
            PROJECT,
            keys::AUTHOR.with_help("part of a name or address", "作者姓名或邮箱的一部分"),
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
        &[PROJECT, SOURCE, SINCE, UNTIL, ZONE, LISTED, keys::LIMIT.with_help("default 20", "默认 20"), OFFSET, BYTES],
        sessions::list,
    ),
    Tool::new(
        ("search_sessions", "search"),
        "Find sessions about some words, best first; `partial` has those that lack one.",
        &[
            keys::KEYWORD
                .with_help(
                    "words in any form; \"quote\" what must be exact",
                    "关键词，不限词形；要精确匹配的部分请加引号",
                )
                .required()
                .main(),
            keys::SCOPE.with_help(
                "all (default: with commands and output), conversation",
                "all：含命令及其输出（默认）；conversation：只搜对话",
            ),
            keys::REGEX.with_help("default false", "默认 false"),
            PROJECT,
            SOURCE,
            SINCE,
            UNTIL,
            ZONE,
            LISTED,
            keys::LIMIT.with_help("default 10", "默认 10"),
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
            keys::ROLE.with_help("user, assistant, all (default)", "只看某一方：user、assistant 或 all（默认）"),
            keys::AROUND.with_help("an index", "显示这个序号前后的消息"),
            keys::INCLUDE_TOOLS.with_help("default false", "默认 false"),
            keys::ROLL_IN_SUBAGENTS.with_help("no effect", "对此命令无效"),
            keys::LIMIT.with_help("default 50", "默认 50"),
            keys::OFFSET.with_help("from the end", "从末尾算起"),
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
