//! The shapes that several answers share. These, and not the event model, are the contract.

use providers::paths;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Context;
use crate::extract::Work;
use crate::extract::errors::ErrorHistory;
use crate::extract::fixes::{self, Fix, Name};
use crate::extract::steps::{Step, StepKind};
use crate::extract::test_status::test_status;
use crate::history::Session;
use crate::shell;
use crate::text::one_line;

const MAX_TITLE_CHARS: usize = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionInfo {
    pub session_id: String,
    pub source: &'static str,
    pub project: String,
    pub project_name: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
    pub started_at: String,
    pub ended_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forked_from: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Error {
    message: String,
    trigger: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    related_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
    at: String,
    count: usize,
    fingerprint: String,
    resolved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tests {
    pub command: String,
    pub result: &'static str,
    at: String,
    pub edited_since: Vec<String>,
}

#[derive(Serialize)]
pub struct Timed<'t> {
    pub text: &'t str,
    pub at: String,
}

impl Context<'_> {
    /// `None` for a session in which nothing happened.
    pub fn describe(&self, session: &Session) -> Option<SessionInfo> {
        let facts = session.facts()?;
        let title = facts.details.title.or(facts.opening).unwrap_or_default();
        Some(SessionInfo {
            session_id: session.id.clone(),
            source: session.source(),
            project: session.folder().to_owned(),
            project_name: self.history().project_of(session).name.clone(),
            title: one_line(&self.settings.redactor.apply(&title), MAX_TITLE_CHARS),
            branch: facts.details.branch,
            started_at: self.time(facts.started),
            ended_at: self.time(facts.ended),
            parent_id: session.parent_id().cloned(),
            forked_from: facts.details.forked_from,
        })
    }

    /// As [`Self::describe`], for a session that was asked for by id.
    pub fn describe_asked(&self, session: &Session) -> Result<SessionInfo, String> {
        self.describe(session)
            .ok_or_else(|| format!("session_id: {} is empty: it holds no request and no work of its own.", session.id))
    }

    pub fn error(&self, error: &ErrorHistory, steps: &[&Step], name: Name) -> Error {
        let run = error.last.run();
        Error {
            message: error.diagnosis.message.clone(),
            trigger: if let StepKind::Failed(failure) = &error.last.kind {
                failure.trigger.clone()
            } else {
                run.map(|run| run.tool.to_string()).unwrap_or_default()
            },
            command: run.map(|run| run.command.clone()),
            related_file: error.diagnosis.related_file.as_deref().map(|file| name(&paths::normalize(file)).to_owned()),
            exit_code: run.and_then(|run| run.exit_code),
            at: self.time(error.first.at),
            count: error.count,
            fingerprint: error.diagnosis.fingerprint.clone(),
            resolved: error.is_resolved,
            fix: error.is_resolved.then(|| fixes::fix(error, steps, name)).flatten(),
        }
    }

    pub fn tests(&self, steps: &[&Step], name: Name) -> Option<Tests> {
        let status = test_status(steps)?;
        let mut edited_since: Vec<String> = status.edited_since.into_iter().map(|path| name(path).to_owned()).collect();
        edited_since.sort();
        edited_since.dedup();
        let result = if status.has_passed { "passed" } else { "failed" };
        Some(Tests { command: status.command.to_owned(), result, at: self.time(status.at), edited_since })
    }

    /// A subagent cannot be resumed, so its command is that of its session.
    pub fn resume_command(&self, session: &Session) -> String {
        let session = self.history().root_of(session);
        let resume = session.provider.resume_command();
        // An id is foreign text: quoting keeps it from the shell, and one that looks like an option is left out.
        let resume = if session.id.starts_with('-') {
            resume.to_owned()
        } else {
            format!("{resume} {}", shell::quote(&session.id))
        };
        if paths::is_absolute(session.folder()) {
            format!("cd {} && {resume}", shell::quote(session.folder()))
        } else {
            resume
        }
    }
}

/// The most used first.
pub fn tool_stats(work: &Work) -> Map<String, Value> {
    let mut counts: Vec<(&String, &usize)> = work.tool_counts.iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    counts.into_iter().map(|(tool, count)| (tool.clone(), (*count).into())).collect()
}

/// Sums of prices are inexact, and the noise is not worth a model's bytes.
pub fn dollars(cost: Option<f64>) -> Option<f64> {
    cost.map(|usd| (usd * 1e7).round() / 1e7)
}
