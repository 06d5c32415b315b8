//! What is still open after a piece of work.

use crate::answer::{OpenItem, OpenKind, SessionId, Tests};
use crate::extract::Work;
use crate::extract::ending::Status;
use crate::extract::errors::ErrorHistory;
use crate::history::Session;
use crate::text::one_line;

const MAX_TEXT_CHARS: usize = 200;
/// Editing these does not call for tests.
const PROSE_ENDINGS: &[&str] = &[".md", ".markdown", ".rst", ".adoc", "/LICENSE", ".gitignore"];

impl OpenItem {
    fn new(kind: OpenKind, text: &str, session: Option<&Session>) -> Self {
        Self {
            kind,
            text: one_line(text, MAX_TEXT_CHARS),
            count: None,
            session: session.map(|session| SessionId::new(&session.id)),
        }
    }

    /// `None` for an empty list.
    pub fn listing(kind: OpenKind, names: &[&str]) -> Option<Self> {
        if names.is_empty() {
            return None;
        }
        let text = names[..names.len().min(MAX_TEXT_CHARS)].join(", ");
        Some(Self { count: Some(names.len()), ..Self::new(kind, &text, None) })
    }

    pub fn error(error: &ErrorHistory, session: Option<&Session>) -> Self {
        Self::new(OpenKind::Error, &error.diagnosis.message, session)
    }

    pub fn untested(tests: &Tests) -> Option<Self> {
        Self::listing(OpenKind::Untested, &untested_files(tests))
    }

    /// Its open todos and, if `status` is given, how it ended.
    pub fn left_by(work: &Work, status: Option<Status>, session: Option<&Session>) -> Vec<Self> {
        let last_request =
            work.requests.last().map(|request| &*request.text).or(work.ending.unfinished_call.as_deref()).unwrap_or("");
        let ending = match status {
            Some(Status::Waiting) => {
                work.ending.question().map(|question| Self::new(OpenKind::Question, question, session))
            }
            Some(Status::Interrupted | Status::Failed) => Some(Self::new(OpenKind::Interrupted, last_request, session)),
            _ => None,
        };
        let todos = work.final_todos().iter().filter(|todo| todo.status.is_open());
        ending.into_iter().chain(todos.map(|todo| Self::new(OpenKind::Todo, &todo.content, session))).collect()
    }
}

pub fn untested_files(tests: &Tests) -> Vec<&str> {
    tests
        .edited_since
        .iter()
        .map(String::as_str)
        .filter(|path| !PROSE_ENDINGS.iter().any(|ending| path.ends_with(ending)))
        .collect()
}
