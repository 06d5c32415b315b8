//! Why an answer is empty.

use super::Sentence;

pub enum Empty {
    AtOffset(usize),
    Report,
    Usage,
    Sessions,
    ActiveSessions,
    Search,
    Handoff,
    Commits { repositories: usize },
    Lessons,
    Recall,
    VagueError,
    TraceOfCommit,
    TraceOfLine,
    TraceOfFile,
    Summary,
    Decisions,
    Errors,
    ResultsNotStored,
    Requests,
    Changes,
    Todos,
    Messages { total: usize },
}

impl Sentence for Empty {
    fn english(&self) -> String {
        match self {
            Self::AtOffset(offset) => format!("There is nothing at offset {offset}."),
            Self::Report => "Nothing happened in this window.".into(),
            Self::Usage => "No tokens were counted in this window.".into(),
            Self::Sessions => "No session matches.".into(),
            Self::ActiveSessions => "No session was active in this window.".into(),
            Self::Search => "No session has any of those words.".into(),
            Self::Handoff => {
                "No earlier session matches; without `project`, only the working folder's project is looked at.".into()
            }
            Self::Commits { repositories } => {
                format!("No commit matches in the {repositories} repositories of the projects that have sessions.")
            }
            Self::Lessons => "No lesson matches; search_sessions looks in all that was said.".into(),
            Self::Recall => "This error has not been seen before.".into(),
            Self::VagueError => "This output says that something failed, but not why. Give more of it.".into(),
            Self::TraceOfCommit => "No session is known to have made this commit; it may be a hand commit.".into(),
            Self::TraceOfLine => "No session is known to have written this line.".into(),
            Self::TraceOfFile => "No session is known to have changed this file.".into(),
            Self::Summary => "The session did nothing in this window; see startedAt and endedAt.".into(),
            Self::Decisions => "No decision was found in this session.".into(),
            Self::Errors => "Nothing failed in this session.".into(),
            Self::ResultsNotStored => {
                "This transcript keeps no results, so errors, exit codes and tokens are unknown.".into()
            }
            Self::Requests => "The person asked nothing in this session.".into(),
            Self::Changes => "This session changed no file.".into(),
            Self::Todos => "This session kept no todo list.".into(),
            Self::Messages { total } => format!("The session has {total} such messages."),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::AtOffset(offset) => format!("偏移 {offset} 处没有内容。"),
            Self::Report => "这段时间没有任何活动。".into(),
            Self::Usage => "这段时间没有 token 用量。".into(),
            Self::Sessions => "没有符合条件的会话。".into(),
            Self::ActiveSessions => "这段时间没有活跃的会话。".into(),
            Self::Search => "没有会话包含这些词。".into(),
            Self::Handoff => "没有符合条件的更早会话；未指定 `project` 时，只查找当前目录所属的项目。".into(),
            Self::Commits { repositories } => format!("在有会话记录的 {repositories} 个仓库中，没有符合条件的提交。"),
            Self::Lessons => "没有符合条件的经验；可用 search 在全部对话中查找。".into(),
            Self::Recall => "以前没有出现过这个错误。".into(),
            Self::VagueError => "这段输出只说明失败了，没有说明原因。请提供更完整的输出。".into(),
            Self::TraceOfCommit => "没有找到做出这次提交的会话；它可能是手动提交的。".into(),
            Self::TraceOfLine => "没有找到写下这一行的会话。".into(),
            Self::TraceOfFile => "没有找到改动这个文件的会话。".into(),
            Self::Summary => "这个会话在这段时间没有活动，请看它的起止时间。".into(),
            Self::Decisions => "这个会话中没有找到决定。".into(),
            Self::Errors => "这个会话中没有出错。".into(),
            Self::ResultsNotStored => "这份会话记录不保存工具的结果，因此错误、退出码和 token 数均未知。".into(),
            Self::Requests => "这个会话中没有用户的请求。".into(),
            Self::Changes => "这个会话没有改动文件。".into(),
            Self::Todos => "这个会话没有待办列表。".into(),
            Self::Messages { total } => format!("这个会话共有 {total} 条这类消息。"),
        }
    }
}

/// An empty answer about the whole history: where we looked, and the newest activity that we know of.
pub struct NothingFound {
    pub what: Empty,
    pub folders: Vec<String>,
    pub newest: Option<NewestActivity>,
}

pub struct NewestActivity {
    pub at: String,
    pub project: String,
    pub source: &'static str,
}

impl Sentence for NothingFound {
    fn english(&self) -> String {
        let known = match &self.newest {
            Some(NewestActivity { at, project, source }) => {
                format!("The newest activity is {at} in {project} ({source}).")
            }
            None => "There is no history there. --home DIR reads another home, and --demo shows a sample.".into(),
        };
        format!("{} Looked in {}. {known}", self.what.english(), self.folders.join(", "))
    }

    fn chinese(&self) -> String {
        let known = match &self.newest {
            Some(NewestActivity { at, project, source }) => format!("最近的活动在 {at}，项目 {project}（{source}）。"),
            None => "这些位置没有历史记录。可用 --home DIR 读取其他主目录，或用 --demo 查看示例。".into(),
        };
        format!("{}已查找：{}。{known}", self.what.chinese(), self.folders.join(", "))
    }
}

/// Stands for the project's name where nothing on record names a folder.
pub struct UnknownProject;

impl Sentence for UnknownProject {
    fn english(&self) -> String {
        "Unknown project".into()
    }

    fn chinese(&self) -> String {
        "未知项目".into()
    }
}
