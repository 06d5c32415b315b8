//! What `doctor` advises. `agent` is an agent's name as its makers write it, and `source` is ours for it.

use super::Sentence;

pub enum Advice {
    NoHistory,
    ProjectsHidden,
    NoSessions { agent: &'static str, source: &'static str },
    CheckPermissions,
    DamagedLines,
    UnknownKinds { agent: &'static str },
    NotRegistered { agent: &'static str, source: &'static str },
    DeletesTranscripts { agent: &'static str, days: u64, setting: &'static str, example: &'static str },
}

impl Sentence for Advice {
    fn english(&self) -> String {
        match self {
            Self::NoHistory => "No history was found. --demo shows what the answers look like.".into(),
            Self::ProjectsHidden => {
                "Some projects are hidden by --exclude or SESSION_INSIGHT_EXCLUDE, and are not counted here.".into()
            }
            Self::NoSessions { agent, source } => format!(
                "No sessions here. If {agent} keeps them elsewhere, pass --{source}-dir DIR; `setup` carries it into \
                 an agent's settings."
            ),
            Self::CheckPermissions => {
                "Check the permissions of what could not be read; a database that is locked or damaged is named above."
                    .into()
            }
            Self::DamagedLines => {
                "Damaged lines are lost, usually to a crash or a full disk. The rest of each session is read.".into()
            }
            Self::UnknownKinds { agent } => format!(
                "{agent} writes records that this version does not know. Update session-insight, or report the kinds."
            ),
            Self::NotRegistered { agent, source } => {
                format!("Not registered with {agent}: `session-insight setup {source}` prints the settings.")
            }
            Self::DeletesTranscripts { agent, days, setting, example } => format!(
                "{agent} deletes transcripts, and the notes in them, after {days} days. To keep them, raise \
                 \"{setting}\" in its settings.json, for example to {example}."
            ),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::NoHistory => "没有找到历史记录。可用 --demo 查看示例。".into(),
            Self::ProjectsHidden => "部分项目已被 --exclude 或 SESSION_INSIGHT_EXCLUDE 隐藏，未计入此处。".into(),
            Self::NoSessions { agent, source } => format!(
                "这里没有会话。如果 {agent} 把会话存在别处，请加上 --{source}-dir DIR；`setup` 会把它带入生成的配置。"
            ),
            Self::CheckPermissions => "请检查无法读取的文件的权限；被锁定或已损坏的数据库已在上面列出。".into(),
            Self::DamagedLines => "损坏的行无法恢复，通常由崩溃或磁盘写满造成。会话的其余部分已正常读取。".into(),
            Self::UnknownKinds { agent } => {
                format!("{agent} 写入了此版本无法识别的记录。请升级 session-insight，或反馈这些类型。")
            }
            Self::NotRegistered { agent, source } => {
                format!("尚未在 {agent} 中注册：运行 `session-insight setup {source}` 可获得配置。")
            }
            Self::DeletesTranscripts { agent, days, setting, example } => format!(
                "{agent} 会在 {days} 天后删除会话记录及其中的笔记。如需保留，请调大其 settings.json 中的 \
                 \"{setting}\"，例如设为 {example}。"
            ),
        }
    }
}
