//! What was decided, and what was tried in vain.

use super::Sentence;

#[derive(Clone)]
pub enum Decision {
    /// A sentence of the agent's or the person's.
    Said(String),
    /// One that the agent stated in mid-turn, and then acted on.
    InPassing(String),
    /// The heading or the main points of a plan that the person approved.
    Plan(String),
    /// The person's answer to a question.
    Answered { question: String, answer: String },
}

impl Sentence for Decision {
    fn english(&self) -> String {
        match self {
            Self::Said(text) | Self::InPassing(text) => text.clone(),
            Self::Plan(points) => format!("Approved plan: {points}"),
            Self::Answered { question, answer } => format!("{question} → {answer}"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Plan(points) => format!("已批准的计划：{points}"),
            Self::Said(_) | Self::InPassing(_) | Self::Answered { .. } => self.english(),
        }
    }
}

/// One thing that a lesson says.
#[derive(Clone)]
pub enum Point {
    /// In a person's or an agent's own words.
    Written(String),
    Decision(Decision),
    DeadEnd {
        attempt: String,
        error: String,
    },
}

impl Sentence for Point {
    fn english(&self) -> String {
        match self {
            Self::Written(text) => text.clone(),
            Self::Decision(decision) => decision.english(),
            Self::DeadEnd { attempt, error } => format!("{attempt} did not fix: {error}"),
        }
    }

    fn chinese(&self) -> String {
        match self {
            Self::Written(text) => text.clone(),
            Self::Decision(decision) => decision.chinese(),
            Self::DeadEnd { attempt, error } => format!("{attempt} 未能解决：{error}"),
        }
    }
}
