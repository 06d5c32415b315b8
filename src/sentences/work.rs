//! What the report says of pieces of work.

use super::Sentence;
use crate::extract::stage::Stage;

/// The title of the automated sessions that changed nothing.
pub enum Automated {
    Reviews(usize),
    Sessions(usize),
}

impl Sentence for Automated {
    fn english(&self) -> String {
        match self {
            Self::Reviews(1) => "1 automated review".into(),
            Self::Reviews(count) => format!("{count} automated reviews"),
            Self::Sessions(1) => "1 automated session".into(),
            Self::Sessions(count) => format!("{count} automated sessions"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Reviews(count) => format!("{count} 次自动审查"),
            Self::Sessions(count) => format!("{count} 个自动会话"),
        }
    }
}

/// The title of work that nothing else names.
pub struct ChangedFiles(pub Vec<String>);

impl Sentence for ChangedFiles {
    fn english(&self) -> String {
        match &self.0[..] {
            [first, second, _, _, ..] => format!("Changes to {first}, {second} and {} more files", self.0.len() - 2),
            names => format!("Changes to {}", names.join(", ")),
        }
    }

    fn chinese(&self) -> String {
        match &self.0[..] {
            [first, second, _, _, ..] => format!("修改 {first}、{second} 等 {} 个文件", self.0.len()),
            names => format!("修改 {}", names.join("、")),
        }
    }
}

pub enum Outcome {
    /// The titles of a reviewer's findings.
    Findings(Vec<String>),
    /// Each pull request's number and title.
    Opened(Vec<String>),
    Committed(Vec<String>),
    /// The agent's own words.
    Said(String),
}

impl Sentence for Outcome {
    fn english(&self) -> String {
        match self {
            Self::Findings(titles) if titles.is_empty() => "No findings.".into(),
            Self::Findings(titles) if titles.len() == 1 => format!("1 finding: {}", titles[0]),
            Self::Findings(titles) => format!("{} findings: {}", titles.len(), titles.join("; ")),
            Self::Opened(titles) if titles.len() > 2 => {
                format!("Opened {} pull requests: {}", titles.len(), titles.join("; "))
            }
            Self::Opened(titles) => format!("Opened {}", titles.join("; ")),
            Self::Committed(subjects) => subjects.join("; "),
            Self::Said(words) => words.clone(),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Findings(titles) if titles.is_empty() => "未发现问题。".into(),
            Self::Findings(titles) => format!("发现 {} 个问题：{}", titles.len(), titles.join("；")),
            Self::Opened(titles) if titles.len() > 2 => format!("发起 {} 个 PR：{}", titles.len(), titles.join("；")),
            Self::Opened(titles) => format!("发起 {}", titles.join("；")),
            Self::Committed(subjects) => subjects.join("；"),
            Self::Said(words) => words.clone(),
        }
    }
}

pub enum Blocker {
    Failing { stage: Stage, message: String },
    Question(String),
}

impl Sentence for Blocker {
    fn english(&self) -> String {
        match self {
            Self::Failing { stage: Stage::Build, message } => format!("build or lint fails: {message}"),
            Self::Failing { stage: Stage::Test, message } => format!("tests fail: {message}"),
            Self::Failing { stage: Stage::Commit, message } => format!("commit failed: {message}"),
            Self::Failing { stage: Stage::Push, message } => format!("push failed: {message}"),
            Self::Question(question) => format!("needs a decision: {question}"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Failing { stage: Stage::Build, message } => format!("构建或检查未通过：{message}"),
            Self::Failing { stage: Stage::Test, message } => format!("测试未通过：{message}"),
            Self::Failing { stage: Stage::Commit, message } => format!("提交失败：{message}"),
            Self::Failing { stage: Stage::Push, message } => format!("推送失败：{message}"),
            Self::Question(question) => format!("待决定：{question}"),
        }
    }
}
