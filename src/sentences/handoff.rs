//! Where a session stopped, and what comes next.

use super::Sentence;
use crate::extract::stage::Stage;

/// A session that did not end on a closing message.
pub struct LeftOff {
    pub stop: Stop,
    pub last_words: Option<String>,
}

pub enum Stop {
    Waiting { question: String },
    ApiError,
    Committed { subject: String },
    Passed { command: String },
    HandedOver { plan: String, to: String },
    Unanswered,
    StillWorking(Underway),
    Interrupted(Underway),
}

/// What is known of the work in a turn that has not ended.
pub enum Underway {
    UnfinishedCall(String),
    LastCommand(String),
    Unknown,
}

impl Sentence for LeftOff {
    fn english(&self) -> String {
        let during = |underway: &Underway| match underway {
            Underway::UnfinishedCall(call) => format!(" during `{call}`, whose result is unknown"),
            Underway::LastCommand(command) => format!(", its last command being `{command}`"),
            Underway::Unknown => String::new(),
        };
        let stop = match &self.stop {
            Stop::Waiting { question } => format!("Waiting for an answer to: {question}"),
            Stop::Committed { subject } => format!("Its record ends at the commit “{subject}”."),
            Stop::Passed { command } => format!("Its record ends in mid-turn, after `{command}` succeeded."),
            Stop::HandedOver { plan, to } => format!("Its plan “{plan}” was approved, and session {to} took it over."),
            Stop::Unanswered => "Its record ends at the last request, with no answer.".into(),
            Stop::ApiError => "The last turn ended on an API error.".into(),
            Stop::StillWorking(underway) => format!("Still in mid-turn{}.", during(underway)),
            Stop::Interrupted(underway) => format!("Stopped in mid-turn{}.", during(underway)),
        };
        match &self.last_words {
            Some(words) => format!("{stop} Last said: {words}"),
            None => stop,
        }
    }

    fn chinese(&self) -> String {
        let during = |underway: &Underway, doing: &str| match underway {
            Underway::UnfinishedCall(call) => format!("，{doing} `{call}`"),
            Underway::LastCommand(command) => format!("，最后一条命令是 `{command}`"),
            Underway::Unknown => String::new(),
        };
        let stop = match &self.stop {
            Stop::Waiting { question } => format!("等待回答：{question}"),
            Stop::Committed { subject } => format!("记录止于提交“{subject}”。"),
            Stop::Passed { command } => format!("记录止于这一轮中途，此前 `{command}` 已成功。"),
            Stop::HandedOver { plan, to } => format!("计划“{plan}”已获批准，由会话 {to} 接手。"),
            Stop::Unanswered => "记录止于最后一个请求，尚无回复。".into(),
            Stop::ApiError => "最后一轮因 API 错误而中止。".into(),
            Stop::StillWorking(underway) => format!("这一轮仍在进行{}。", during(underway, "正在执行")),
            Stop::Interrupted(underway) => format!("这一轮中途停止{}。", during(underway, "当时正在执行")),
        };
        match &self.last_words {
            Some(words) => format!("{stop}最后的回复：{words}"),
            None => stop,
        }
    }
}

pub enum NextStep {
    /// A todo or a note, in its writer's words.
    Written(String),
    GetAnswer {
        question: String,
    },
    Finish {
        request: String,
    },
    FinishPlan(String),
    /// A todo for which edits were made, and which was not struck off.
    GoOn {
        task: String,
    },
    /// The agent's own idea, which no one has agreed to.
    Proposed(String),
    Fix {
        stage: Option<Stage>,
        error: String,
    },
    /// A failure that edits followed, and no run.
    Recheck {
        error: String,
    },
    Retest {
        command: String,
        files: String,
    },
}

impl Sentence for NextStep {
    fn english(&self) -> String {
        match self {
            Self::Written(text) => text.clone(),
            Self::GetAnswer { question } => format!("Get the person's answer: {question}"),
            Self::Finish { request } => format!("Finish the last request: {request}"),
            Self::FinishPlan(title) => format!("Finish the plan “{title}”"),
            Self::GoOn { task } => format!("{task} (begun; see how far its edits got)"),
            Self::Proposed(step) => format!("Proposed: {step}"),
            Self::Fix { stage: Some(Stage::Commit), error } => format!("Commit again; it failed with: {error}"),
            Self::Fix { stage: Some(Stage::Push), error } => format!("Push again; it failed with: {error}"),
            Self::Fix { error, .. } => format!("Fix: {error}"),
            Self::Recheck { error } => format!("Check whether the last edits fixed this: {error}"),
            Self::Retest { command, files } => {
                format!("Run `{command}` again; {files} changed after the last test run")
            }
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Written(text) => text.clone(),
            Self::GetAnswer { question } => format!("取得用户的答复：{question}"),
            Self::Finish { request } => format!("完成最后的请求：{request}"),
            Self::FinishPlan(title) => format!("完成计划“{title}”"),
            Self::GoOn { task } => format!("{task}（已开始，先看改到了哪里）"),
            Self::Proposed(step) => format!("建议：{step}"),
            Self::Fix { stage: Some(Stage::Commit), error } => format!("重新提交；上次失败：{error}"),
            Self::Fix { stage: Some(Stage::Push), error } => format!("重新推送；上次失败：{error}"),
            Self::Fix { error, .. } => format!("修复：{error}"),
            Self::Recheck { error } => format!("确认最后的改动是否已修复：{error}"),
            Self::Retest { command, files } => format!("重新运行 `{command}`；上次测试之后改动了 {files}"),
        }
    }
}

/// A title that the session's own words do not give.
pub enum Headline {
    /// One that it made for another session.
    Plan(String),
    /// Of a pull request or a branch.
    Review {
        of: String,
        has_changes: bool,
    },
    /// A part of this pull request.
    WorkOn(String),
    Tasks {
        first: String,
        others: usize,
    },
}

impl Sentence for Headline {
    fn english(&self) -> String {
        match self {
            Self::Plan(heading) => format!("Plan for “{heading}”"),
            Self::Review { of, has_changes: false } => format!("Review of {of}"),
            Self::Review { of, has_changes: true } => format!("Review and changes: {of}"),
            Self::WorkOn(pull_request) => format!("Work on {pull_request}"),
            Self::Tasks { first, others } => format!("{first}, and {others} more tasks"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Plan(heading) => format!("制定计划“{heading}”"),
            Self::Review { of, has_changes: false } => format!("审查 {of}"),
            Self::Review { of, has_changes: true } => format!("审查并修改 {of}"),
            Self::WorkOn(pull_request) => format!("推进 {pull_request}"),
            Self::Tasks { first, others } => format!("{first}，另有 {others} 项任务"),
        }
    }
}
