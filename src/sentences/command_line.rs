//! The fixed words of the command line: `--help`, and the labels on stderr. A parameter's own help is in the catalog.

use super::Phrase;

macro_rules! phrases {
    ($($name:ident: $english:expr, $chinese:literal;)*) => {
        $(pub const $name: Phrase = Phrase::new($english, $chinese);)*
    };
}

phrases! {
    ERROR: "error: ", "错误：";
    WARNING: "warning: ", "警告：";
    NOTE: "note: ", "说明：";
    HINT: "hint: ", "提示：";

    ABOUT: env!("CARGO_PKG_DESCRIPTION"), "查看 Claude Code、Codex 等九种编程助手的会话里发生了什么，可通过 MCP 或命令行使用";
    PLACES: "Where and what to read (each also a SESSION_INSIGHT_* variable)", "读取的位置和范围（也可用 SESSION_INSIGHT_* 环境变量设置）";
    EXAMPLES: "Examples:", "示例：";
    WITH_DETAIL: "{} ({})", "{}（{}）";

    LANG: "Default: from the locale", "语言，默认跟随系统区域设置";
    JSON: "Print the JSON that MCP returns", "输出与 MCP 相同的 JSON";
    FULL: "Show everything, not the short form", "显示全部内容，而不是简版";
    ERROR_FILE: "Read the output from a file, or - for stdin", "从文件读取命令的输出，- 表示标准输入";
    AGENT: "{}", "编程助手：{}";

    HOME: "Read this home instead of yours; repeat for several", "改为读取这个主目录；可多次指定";
    AGENT_FOLDER: "{}'s folder", "{} 的数据目录";
    EXCLUDE: "Hide the projects with this name or path", "隐藏名称或路径与之匹配的项目";
    PRICES: "Add or override models' prices, from JSON", "用 JSON 文件补充或覆盖模型价格";
    NO_REDACT: "Show secrets", "不隐藏密钥等敏感信息";
    DEMO: "Use a built-in sample history", "使用内置的示例历史";

    FLAGS_ARE: "The flags of `{}` are: {}.", "`{}` 的选项有：{}。";
    RUN_FROM_CACHE:
        "This copy is in the cache of npx or uvx, and these settings stop working when that is cleared. Install \
         session-insight, and run `setup` again.",
        "当前程序位于 npx 或 uvx 的缓存中，缓存清理后这些配置就会失效。请先安装 session-insight，再重新运行 `setup`。";
}

/// By subcommand: what it does, for a person, and examples.
pub const SUBCOMMANDS: &[(&str, Phrase, &[&str])] = &[
    (
        "report",
        Phrase::new("What happened in a day, a week or any range", "一天、一周或任意时段内做了什么"),
        &["", "yesterday --format markdown", "--since monday --format html > week.html"],
    ),
    (
        "handoff",
        Phrase::new("Where a session left off, and what is next", "会话停在了哪里，下一步做什么"),
        &["", "--project shop --source codex --since yesterday"],
    ),
    (
        "trace",
        Phrase::new(
            "The session and request behind a commit, a file or a line",
            "某次提交、某个文件或某一行出自哪个会话和请求",
        ),
        &["src/tax.py:12", "--commit HEAD"],
    ),
    (
        "recall",
        Phrase::new("Whether an error was met before, and what fixed it", "某个错误以前是否遇到过，当时是怎么修好的"),
        &["--command 'cargo test' --error-file log.txt"],
    ),
    (
        "lessons",
        Phrase::new("Past decisions, dead ends, fixes, preferences and notes", "以往的决策、弯路、修复、偏好和笔记"),
        &["rounding", "--project . --format markdown > LESSONS.md"],
    ),
    (
        "usage",
        Phrase::new("Tokens, and their cost estimated at API list prices", "token 用量，以及按 API 标价估算的费用"),
        &["", "model --since 7d", "work --project shop", "project --since 2026-11-01 --until 2026-11-30"],
    ),
    ("git-log", Phrase::new("Commits across all projects", "所有项目的提交"), &["--since 7d --author dev@example.com"]),
    ("list", Phrase::new("Sessions, last active first", "列出会话，最近活跃的在前"), &["--project shop --since 7d"]),
    (
        "search",
        Phrase::new("Sessions that mention words", "搜索提到某些词的会话"),
        &["'\"rate limit\" redis'", "--regex 'E0\\d{3}'"],
    ),
    (
        "collect",
        Phrase::new("Each session in a window, with its requests and files", "某段时间内的每个会话及其请求和文件"),
        &["--since yesterday --until yesterday"],
    ),
    (
        "show",
        Phrase::new("One session's status, tokens and resume command", "会话的状态、token 用量和恢复命令"),
        &["4f2a91c0"],
    ),
    ("summary", Phrase::new("Everything about one session", "一个会话的全貌"), &["4f2a91c0 --since today"]),
    (
        "changes",
        Phrase::new("The files that a session changed and read", "会话修改和读取过的文件"),
        &["4f2a91c0 --include-subagents=false"],
    ),
    ("requests", Phrase::new("What was asked in a session", "会话中提出过的请求"), &["4f2a91c0"]),
    ("todos", Phrase::new("A session's todo list over time", "会话中待办清单的变化"), &["4f2a91c0"]),
    (
        "errors",
        Phrase::new("What went wrong in a session, and what fixed it", "会话中出过什么错，是怎么修好的"),
        &["4f2a91c0"],
    ),
    ("decisions", Phrase::new("The choices made in a session", "会话中做出的决策"), &["4f2a91c0"]),
    (
        "conversation",
        Phrase::new("A session's messages", "会话中的消息"),
        &["4f2a91c0 --around 120 --include-tools", "4f2a91c0 --format markdown > transcript.md"],
    ),
    (
        "export",
        Phrase::new("The history as JSON Lines of flat rows", "把历史导出为扁平的 JSON Lines"),
        &["--since 30d > laptop.jsonl"],
    ),
    (
        "serve",
        Phrase::new(
            "The MCP server on stdio; also the default when stdin is not a terminal",
            "通过 stdio 提供 MCP 服务；标准输入不是终端时默认如此",
        ),
        &[],
    ),
    (
        "setup",
        Phrase::new(
            "Print the settings that register the server and its hooks with an agent",
            "输出在编程助手中注册服务和钩子所需的配置",
        ),
        &["claude"],
    ),
    (
        "doctor",
        Phrase::new(
            "Where history is looked for, what was found, and why a session may be missing",
            "在哪里查找历史、找到了什么，以及会话为何可能缺失",
        ),
        &[""],
    ),
    (
        "hook",
        Phrase::new("Answer an agent's hook, whose payload is on stdin", "响应编程助手的钩子，事件内容从标准输入读取"),
        &[],
    ),
    (
        "completions",
        Phrase::new("Print shell completions", "输出 shell 补全脚本"),
        &["zsh > ~/.zfunc/_session-insight"],
    ),
];

/// For parameters whose name is enough for a model.
pub const PARAMETERS: &[(&str, Phrase)] = &[
    ("limit", Phrase::new("The most items to show", "最多显示多少项")),
    ("offset", Phrase::new("Items to pass over", "跳过多少项")),
    (
        "max_bytes",
        Phrase::new(
            "Fit the JSON into 2000 to 36000 bytes, as over MCP",
            "像 MCP 那样限制 JSON 的大小：2000 到 36000 字节",
        ),
    ),
    ("include_subagents", Phrase::new("Take in subagents", "包含子代理")),
    ("include_tools", Phrase::new("Show tool calls too", "同时显示工具调用")),
    ("regex", Phrase::new("The keyword is a regular expression", "把关键词当作正则表达式")),
    ("line", Phrase::new("A line of the file as it is now", "文件当前内容中的行号")),
    ("id", Phrase::new("One lesson in full", "完整显示这一条经验")),
    ("tags", Phrase::new("Tags, separated by commas", "标签，用英文逗号分隔")),
];
