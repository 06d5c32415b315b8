//! Fills in the shapes that several answers share.

use providers::{Order, Tokens, paths};

use super::{Context, keys, titles};
use crate::answer::{Error, SessionId, SessionInfo, Table, TestResult, Tests};
use crate::extract::Work;
use crate::extract::errors::ErrorHistory;
use crate::extract::fixes::{self, Name};
use crate::extract::spend::Spend;
use crate::extract::steps::{Step, StepKind};
use crate::extract::test_status::test_status;
use crate::history::{Facts, Session};
use crate::sentences::BadValue;
use crate::shell;

impl Context<'_> {
    /// `None` for a session in which nothing happened.
    pub fn describe(&self, session: &Session) -> Option<SessionInfo> {
        Some(self.describe_with(session, session.facts()?))
    }

    pub fn describe_with(&self, session: &Session, facts: Facts) -> SessionInfo {
        SessionInfo {
            id: SessionId::new(&session.id),
            source: session.source().to_owned(),
            project: session.folder().to_owned(),
            project_name: self.history().project_of(session).name.clone(),
            title: self.title(session, &facts),
            automated: titles::is_automated(session, &facts),
            branch: facts.details.branch,
            started_at: self.time(facts.started),
            ended_at: self.time(facts.ended),
            parent_id: session.parent_id().cloned(),
            forked_from: facts.details.forked_from,
        }
    }

    /// As [`Self::describe`], for a session that was asked for by id.
    pub fn describe_asked(&self, session: &Session) -> Result<SessionInfo, String> {
        self.describe(session).ok_or_else(|| self.refuse(&keys::SESSION_ID, BadValue::EmptySession(session.id.clone())))
    }

    pub fn error(&self, error: &ErrorHistory, steps: &[&Step], name: Name) -> Error {
        let run = error.last.run();
        let trigger = match &error.last.kind {
            StepKind::Failed(failure) => failure.trigger.clone(),
            _ => run.map(|run| run.tool.to_string()).unwrap_or_default(),
        };
        Error {
            message: error.diagnosis.message.clone(),
            trigger,
            command: run.map(|run| run.command.clone()),
            related_file: error.diagnosis.related_file.as_deref().map(|file| name(&paths::normalize(file)).to_owned()),
            exit_code: run.and_then(|run| run.exit_code),
            at: self.time(error.first.at),
            count: error.count,
            fingerprint: error.diagnosis.fingerprint.clone(),
            resolved: error.is_resolved,
            fix: if error.is_resolved { fixes::fix(error, steps, name) } else { None },
        }
    }

    pub fn tests(&self, steps: &[&Step], name: Name) -> Option<Tests> {
        let status = test_status(steps)?;
        let mut edited_since: Vec<String> = status.edited_since.into_iter().map(|path| name(path).to_owned()).collect();
        edited_since.sort();
        edited_since.dedup();
        let result = if status.has_passed { TestResult::Passed } else { TestResult::Failed };
        let still_failing = status.still_failing.map(str::to_owned);
        Some(Tests {
            command: status.command.to_owned(),
            result,
            at: self.time(status.at),
            edited_since,
            still_failing,
        })
    }

    /// A subagent cannot be resumed, so its command is that of its session.
    pub fn resume_command(&self, session: &Session) -> String {
        let session = self.history().root_of(session);
        if !session.can_resume() {
            return String::new();
        }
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
pub fn tool_stats(work: &Work) -> Table<usize> {
    let mut counts: Vec<(&String, &usize)> = work.tool_counts.iter().collect();
    counts.order_by_key(|(_, count)| std::cmp::Reverse(**count));
    counts.into_iter().map(|(tool, count)| (tool.clone(), *count)).collect()
}

/// The models that an estimate leaves out, the most used first.
pub fn unpriced(spend: &Spend) -> Table<Tokens> {
    let mut models: Vec<(String, Tokens)> = spend.unpriced.clone().into_iter().collect();
    models.order_by_key(|(_, tokens)| std::cmp::Reverse(tokens.total()));
    Table(models)
}
