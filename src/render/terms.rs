//! The words for an answer's fixed values.

use super::words::Words;
use crate::answer::OpenKind;
use crate::answer::handoff::ChangeState;
use crate::answer::search::HitRole;
use crate::answer::session::Role;
use crate::answer::trace::Evidence;
use crate::answer::work::PieceState;
use crate::extract::changes::Net;
use crate::extract::ending::Status;
use crate::extract::notes::LessonKind;
use crate::memory::Origin;
use crate::sentences::Language;
use crate::shell::Category;

pub trait Term: Copy {
    /// In English and in Chinese.
    fn names(self) -> (&'static str, &'static str);
}

impl Words {
    pub fn term(&self, value: impl Term) -> &'static str {
        let (english, chinese) = value.names();
        match self.language {
            Language::English => english,
            Language::Chinese => chinese,
        }
    }
}

impl Term for Status {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Completed => ("completed", "已完成"),
            Self::Waiting => ("waiting", "等待回复"),
            Self::Failed => ("failed", "失败"),
            Self::Active => ("active", "进行中"),
            Self::Interrupted => ("interrupted", "已中断"),
        }
    }
}

impl Term for PieceState {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Merged => ("merged", "已合并"),
            Self::Committed => ("committed", "已提交"),
            Self::InProgress => ("in progress", "进行中"),
            Self::Blocked => ("blocked", "受阻"),
            Self::Explored => ("looked into", "调研"),
        }
    }
}

impl Term for OpenKind {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Question => ("needs an answer", "待回答"),
            Self::Error => ("failing", "报错"),
            Self::Interrupted => ("interrupted", "已中断"),
            Self::Todo => ("to do", "待办"),
            Self::Uncommitted => ("not committed", "未提交"),
            Self::Untested => ("not tested", "未测试"),
            Self::Unpushed => ("not pushed", "未推送"),
        }
    }
}

impl Term for Net {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Created => ("created", "新建"),
            Self::Modified => ("modified", "修改"),
            Self::Deleted => ("deleted", "删除"),
        }
    }
}

impl Term for ChangeState {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Uncommitted => ("not committed", "未提交"),
            Self::Missing => ("missing", "已不存在"),
            Self::Committed => ("committed", "已提交"),
        }
    }
}

impl Term for Role {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::User => ("user", "用户"),
            Self::Assistant => ("assistant", "助手"),
            Self::Tool => ("tool", "工具"),
        }
    }
}

impl Term for HitRole {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Id => ("id", "id"),
            Self::Title => ("title", "标题"),
            Self::User => ("user", "用户"),
            Self::Assistant => ("assistant", "助手"),
            Self::Tool => ("tool", "工具"),
        }
    }
}

impl Term for Evidence {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Hash => ("the session's output has the commit's hash", "会话的输出中有该提交的哈希"),
            Self::Message => {
                ("the session's commit command has this message and time", "会话中提交命令的说明和时间与之相符")
            }
            Self::Edit => ("the session made this edit", "该会话做了这处改动"),
            Self::FollowUp => (
                "it follows the session's commit, on the same files; no transcript has its lines",
                "它接在该会话的提交之后，改动相同的文件；会话记录中没有这些改动",
            ),
        }
    }
}

impl Term for LessonKind {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Decision => ("decision", "决定"),
            Self::DeadEnd => ("dead end", "无效尝试"),
            Self::Fix => ("fix", "修复"),
            Self::Preference => ("preference", "偏好"),
            Self::Journal => ("journal", "日志"),
            Self::Checkpoint => ("checkpoint", "检查点"),
        }
    }
}

impl Term for Origin {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Derived => ("derived", "自动提取"),
            Self::Noted => ("noted", "主动记录"),
            Self::Imported => ("imported", "导入"),
        }
    }
}

impl Term for Category {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Build => ("build", "构建"),
            Self::Test => ("test", "测试"),
            Self::Deploy => ("deploy", "部署"),
            Self::Network => ("network", "网络"),
            Self::Debug => ("debug", "调试"),
            Self::Git => ("git", "git"),
            Self::Run => ("run", "运行"),
            Self::Explore => ("explore", "查看"),
            Self::Other => ("other", "其他"),
        }
    }
}
