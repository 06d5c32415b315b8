//! What an answer may lack, and why.

use super::Sentence;

pub enum Warning {
    DatabaseKeptChanging,
    Unreadable { path: String, reason: String },
    SkippedLines { count: u64, path: String },
    SkippedRows { count: u64, path: String, session: String },
    UnknownKinds,
    More(usize),
    ProjectsDidNotFit(usize),
    RepositoryUnreadable { cause: String },
    CommitFilesUnreadable { cause: String },
    NoteNotKept { agents: Vec<&'static str>, client: String },
    NoteExcluded,
}

impl Sentence for Warning {
    fn english(&self) -> String {
        let plural = |count: &u64| if *count == 1 { "" } else { "s" };
        match self {
            Self::DatabaseKeptChanging => {
                "A database kept changing while it was read; its newest rows may be missing.".into()
            }
            Self::Unreadable { path, reason } => format!("Could not read {path}: {reason}"),
            Self::SkippedLines { count, path } => {
                format!("Skipped {count} damaged or oversized line{} in {path}", plural(count))
            }
            Self::SkippedRows { count, path, session } => {
                format!("Skipped {count} damaged or oversized row{} in {path} {session}", plural(count))
            }
            Self::UnknownKinds => "Passed over records of an unknown kind; `session-insight doctor` lists them.".into(),
            Self::More(count) => format!("And {count} more; `session-insight doctor` lists them."),
            Self::ProjectsDidNotFit(count) => {
                format!("{count} more projects did not fit; ask for one with `project`, or raise `max_bytes`.")
            }
            Self::RepositoryUnreadable { cause } => format!("Could not read the repository: {cause}"),
            Self::CommitFilesUnreadable { cause } => format!("Could not list the files of some commits: {cause}"),
            Self::NoteNotKept { agents, client } => format!(
                "This note will not be kept: notes are read back from the transcripts of {}, and this client is \
                 {client:?}.",
                agents.join(", ")
            ),
            Self::NoteExcluded => "This note will not be found: this project is excluded.".into(),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::DatabaseKeptChanging => "数据库在读取期间不断变化，最新的记录可能缺失。".into(),
            Self::Unreadable { path, reason } => format!("无法读取 {path}：{reason}"),
            Self::SkippedLines { count, path } => format!("已跳过 {count} 行损坏或过长的记录：{path}"),
            Self::SkippedRows { count, path, session } => {
                format!("已跳过 {count} 行损坏或过长的记录：{path} {session}")
            }
            Self::UnknownKinds => "已略过未知类型的记录，详见 `session-insight doctor`。".into(),
            Self::More(count) => format!("另有 {count} 项，详见 `session-insight doctor`。"),
            Self::ProjectsDidNotFit(count) => {
                format!("另有 {count} 个项目放不下；可用 `project` 指定一个，或调大 `max_bytes`。")
            }
            Self::RepositoryUnreadable { cause } => format!("无法读取仓库：{cause}"),
            Self::CommitFilesUnreadable { cause } => format!("无法列出部分提交的文件：{cause}"),
            Self::NoteNotKept { agents, client } => {
                format!("这条笔记不会保留：笔记从 {} 的会话记录中读回，而当前客户端是 {client:?}。", agents.join("、"))
            }
            Self::NoteExcluded => "这条笔记将无法查到：当前项目已被排除。".into(),
        }
    }
}
