//! What a status or an open item means for the reader. Each format has a colour or a section for it.

use crate::answer::handoff::ChangeState;
use crate::answer::report::{ProjectReport, SessionLine};
use crate::answer::{OpenKind, TestResult, Tests};
use crate::extract::ending::Status;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Done,
    InProgress,
    Blocked,
}

impl Standing {
    /// A session that ended normally is not done while it has a todo or a failure open.
    pub fn of_session(session: &SessionLine, project: &ProjectReport) -> Self {
        let open = project.open_items.iter().filter(|item| session.owns(&item.session));
        open.filter(|item| matches!(item.kind, OpenKind::Todo | OpenKind::Error))
            .map(|item| Self::from(item.kind))
            .fold(session.status.into(), Self::max)
    }

    /// A pass says nothing about what was edited after it.
    pub fn of_tests(tests: &Tests) -> Self {
        match tests.result {
            TestResult::Failed => Self::Blocked,
            TestResult::Passed if tests.edited_since.is_empty() => Self::Done,
            TestResult::Passed => Self::InProgress,
        }
    }
}

impl From<Status> for Standing {
    fn from(status: Status) -> Self {
        match status {
            Status::Completed => Self::Done,
            Status::Active | Status::Interrupted => Self::InProgress,
            Status::Waiting | Status::Failed => Self::Blocked,
        }
    }
}

impl From<OpenKind> for Standing {
    fn from(kind: OpenKind) -> Self {
        match kind {
            OpenKind::Question | OpenKind::Error => Self::Blocked,
            OpenKind::Interrupted
            | OpenKind::Todo
            | OpenKind::Uncommitted
            | OpenKind::Untested
            | OpenKind::Unpushed => Self::InProgress,
        }
    }
}

impl From<ChangeState> for Standing {
    fn from(state: ChangeState) -> Self {
        match state {
            ChangeState::Committed => Self::Done,
            ChangeState::Uncommitted => Self::InProgress,
            ChangeState::Missing => Self::Blocked,
        }
    }
}
