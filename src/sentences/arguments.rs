//! Why a call was refused, in words that let the caller correct it. A `cause` is the system's or a library's own text.

use super::Sentence;

#[derive(Debug)]
pub enum BadArgument {
    Value { name: &'static str, problem: BadValue },
    Unknown { name: String, known: Vec<&'static str> },
    Missing { name: &'static str, help: String },
    EmptyWindow { since: String, until: String },
    FileOrCommit,
    IncompleteNote,
    NoHome,
    NoOwnPath { cause: String },
    NoDemo { cause: String },
}

/// What is wrong with a value, whichever argument it was given for.
#[derive(Debug)]
pub enum BadValue {
    Unexpected { expected: Expected, given: String },
    AmbiguousDate(String),
    NotATime(String),
    NotAZone(String),
    DateWithWindow,
    NotAGlob { cause: String },
    NotARegex { cause: String },
    TooLong { most: usize },
    NoWords,
    NoSuchSession { id: String, folders: Vec<String> },
    AmbiguousSession { id: String, count: usize, newest: Vec<String> },
    EmptySession(String),
    NoSuchLesson(String),
    NoSuchProject,
    NoSuchCommit(String),
    NoSuchLine { lines: usize },
    UnreadableLine { path: String, cause: String },
    Unreadable { path: String, cause: String },
    NotJson { path: String, cause: String },
    NotPrices { path: String, cause: String },
    UnpricedAlias { path: String, line: usize, model: String },
}

#[derive(Debug)]
pub enum Expected {
    Text,
    CountFrom(usize),
    Between(usize, usize),
    Flag,
    List,
    OneOf(Vec<&'static str>),
    Milliseconds,
}

impl BadValue {
    pub fn of(self, name: &'static str) -> BadArgument {
        BadArgument::Value { name, problem: self }
    }

    pub fn not_an_agent(given: &str) -> Self {
        let names = providers::REGISTRY.iter().map(|provider| provider.name()).collect();
        Self::Unexpected { expected: Expected::OneOf(names), given: format!("{given:?}") }
    }
}

impl Sentence for BadArgument {
    fn english(&self) -> String {
        match self {
            // A full stop would read as part of the pattern or the id that these end in.
            Self::Value {
                name,
                problem: problem @ (BadValue::NotARegex { .. } | BadValue::AmbiguousSession { .. }),
            } => {
                format!("{name}: {}", problem.english())
            }
            Self::Value { name, problem } => format!("{name}: {}.", problem.english()),
            Self::Unknown { name, known } => format!("The arguments are {}; {name:?} is unknown.", known.join(", ")),
            Self::Missing { name, help } => format!("{name} is required: {help}"),
            Self::EmptyWindow { since, until } => format!("since ({since}) must be before until ({until})."),
            Self::FileOrCommit => "Give either file (with an optional line) or commit.".into(),
            Self::IncompleteNote => "kind and title are required.".into(),
            Self::NoHome => "There is no home folder; pass --home DIR.".into(),
            Self::NoOwnPath { cause } => format!("Cannot tell where this program is: {cause}."),
            Self::NoDemo { cause } => format!("cannot create the demo history: {cause}"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Value { name, problem } => format!("{name}：{}。", problem.chinese()),
            Self::Unknown { name, known } => format!("没有 {name:?} 这个参数；可用的有 {}。", known.join("、")),
            Self::Missing { name, help } => format!("缺少 {name}：{help}"),
            Self::EmptyWindow { since, until } => format!("since（{since}）必须早于 until（{until}）。"),
            Self::FileOrCommit => "请指定 file（可带行号）或 commit，二者选一。".into(),
            Self::IncompleteNote => "必须提供 kind 和 title。".into(),
            Self::NoHome => "找不到主目录，请用 --home DIR 指定。".into(),
            Self::NoOwnPath { cause } => format!("无法确定本程序所在的位置：{cause}。"),
            Self::NoDemo { cause } => format!("无法生成示例历史：{cause}。"),
        }
    }
}

impl Sentence for BadValue {
    fn english(&self) -> String {
        match self {
            Self::Unexpected { expected, given } => format!("expected {}, not {given}", expected.english()),
            Self::AmbiguousDate(text) => format!("{text:?} is ambiguous; put the year first, as in 2026-12-25"),
            Self::NotATime(text) => format!(
                "{text:?} is not a time; use today, yesterday, 昨天, last workday, a weekday, this week, last month, \
                 3 days ago, last 7 days, 12h, Dec 24, 2026-12-25, 2026-12 or RFC 3339"
            ),
            Self::NotAZone(text) => {
                format!("{text:?} is not a zone; use an IANA name such as Asia/Shanghai, or an offset such as +08:00")
            }
            Self::DateWithWindow => "give either date, or since and until".into(),
            Self::NotAGlob { cause } | Self::NotARegex { cause } => cause.clone(),
            Self::TooLong { most } => format!("at most {most} characters"),
            Self::NoWords => "give at least one word".into(),
            Self::NoSuchSession { id, folders } => format!(
                "no session's id begins with {id:?}. list_sessions (the `list` command) shows ids. Looked in {}",
                folders.join(", ")
            ),
            Self::AmbiguousSession { id, count, newest } => {
                format!("{id:?} begins {count} ids; give more of it. Newest: {}", newest.join(", "))
            }
            Self::EmptySession(id) => format!("{id} is empty: it holds no request and no work of its own"),
            Self::NoSuchLesson(id) => {
                format!("no lesson has the id {id:?}. It may have been retracted, or its transcript deleted")
            }
            Self::NoSuchProject => "no project matches".into(),
            Self::NoSuchCommit(revision) => {
                format!("{revision:?} is in no repository that was looked at. Give a hash or ref, and its project")
            }
            Self::NoSuchLine { lines } => format!("the file has lines 1 to {lines}"),
            Self::UnreadableLine { path, cause } => format!("cannot read {path} to see that line: {cause}"),
            Self::Unreadable { path, cause } => format!("cannot read {path}: {cause}"),
            Self::NotJson { path, cause } => format!("{path} is not plain JSON: {cause}"),
            Self::NotPrices { path, cause } => format!("{path}: {cause}"),
            Self::UnpricedAlias { path, line, model } => {
                format!("{path}: the alias at line {line} names {model:?}, which has no price")
            }
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Unexpected { expected, given } => format!("{}，而不是 {given}", expected.chinese()),
            Self::AmbiguousDate(text) => format!("{text:?} 有歧义，请把年份写在最前面，如 2026-12-25"),
            Self::NotATime(text) => format!(
                "无法识别时间 {text:?}；可以写今天、昨天、周一、本周、上个月、3天前、最近7天、12小时、12月24日、\
                 2026-12-25、2026-12，或 RFC 3339 格式的时间"
            ),
            Self::NotAZone(text) => {
                format!("无法识别时区 {text:?}；请用 IANA 名称（如 Asia/Shanghai）或时差（如 +08:00）")
            }
            Self::DateWithWindow => "不能与 since 或 until 同时使用".into(),
            Self::NotAGlob { cause } => format!("通配符模式有误（{cause}）"),
            Self::NotARegex { cause } => format!("正则表达式有误（{cause}）"),
            Self::TooLong { most } => format!("不能超过 {most} 个字符"),
            Self::NoWords => "请至少给出一个词".into(),
            Self::NoSuchSession { id, folders } => {
                format!("没有 ID 以 {id:?} 开头的会话，可用 `list` 命令查看 ID。已查找：{}", folders.join("、"))
            }
            Self::AmbiguousSession { id, count, newest } => {
                format!("有 {count} 个 ID 以 {id:?} 开头，请多写几位。最近的有：{}", newest.join("、"))
            }
            Self::EmptySession(id) => format!("{id} 是空会话，其中既没有请求，也没有它自己做的工作"),
            Self::NoSuchLesson(id) => format!("没有 ID 为 {id:?} 的经验；它可能已被撤回，或所在的会话记录已被删除"),
            Self::NoSuchProject => "没有匹配的项目".into(),
            Self::NoSuchCommit(revision) => {
                format!("查找过的仓库中都没有 {revision:?}。请给出提交哈希或引用，并指定所属项目")
            }
            Self::NoSuchLine { lines } => format!("行号应在 1 到 {lines} 之间"),
            Self::UnreadableLine { path, cause } => format!("无法读取 {path}，因此看不到该行（{cause}）"),
            Self::Unreadable { path, cause } => format!("无法读取 {path}（{cause}）"),
            Self::NotJson { path, cause } => format!("{path} 不是标准的 JSON（{cause}）"),
            Self::NotPrices { path, cause } => format!("{path} 不符合价格表的格式（{cause}）"),
            Self::UnpricedAlias { path, line, model } => {
                format!("{path} 第 {line} 行的别名指向 {model:?}，但该模型没有价格")
            }
        }
    }
}

impl Sentence for Expected {
    fn english(&self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::CountFrom(least) => format!("a whole number, {least} or more"),
            Self::Between(least, most) => format!("{least} to {most}"),
            Self::Flag => "true or false".into(),
            Self::List => "a list of strings".into(),
            Self::OneOf(choices) => format!("one of {}", choices.join(", ")),
            Self::Milliseconds => "milliseconds".into(),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Text => "应为字符串".into(),
            Self::CountFrom(least) => format!("应为不小于 {least} 的整数"),
            Self::Between(least, most) => format!("应在 {least} 到 {most} 之间"),
            Self::Flag => "应为 true 或 false".into(),
            Self::List => "应为字符串列表".into(),
            Self::OneOf(choices) => format!("应为 {} 之一", choices.join("、")),
            Self::Milliseconds => "应为毫秒数".into(),
        }
    }
}
