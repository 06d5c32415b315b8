//! A change that was traced to its session, and the reasons that can be given for it.

use std::ops::ControlFlow;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use providers::{Focus, Kind, Window};

use crate::answer::SessionId;
use crate::answer::trace::{Evidence, Match};
use crate::extract::prose::outcome;
use crate::git::Commit;
use crate::history::{InlineSubagents, Project, Session};
use crate::query::Context;
use crate::text::one_line;

const MAX_REQUEST_CHARS: usize = 400;
/// What was said earlier than this was about something else.
const JUST_BEFORE: SignedDuration = SignedDuration::from_mins(2);

pub struct Found {
    pub session: Session,
    pub at: Timestamp,
    pub request: String,
    pub file: Option<String>,
    pub commit: Option<(Commit, Arc<Project>)>,
    pub evidence: Evidence,
}

impl Found {
    pub fn new(session: &Session, at: Timestamp, request: Option<&str>, evidence: Evidence) -> Self {
        let request = one_line(request.unwrap_or(""), MAX_REQUEST_CHARS);
        Self { session: session.clone(), at, request, file: None, commit: None, evidence }
    }

    /// This reads more, so it is done only for what is shown.
    pub fn explained(self, context: &Context) -> Match {
        let session_title = || context.describe(&self.session).map(|info| info.title);
        Match {
            session: SessionId::new(&self.session.id),
            source: self.session.source().to_owned(),
            project: self.session.folder().to_owned(),
            at: context.time(self.at),
            title: self.pull_request_title(context).or_else(session_title).unwrap_or_default(),
            said: if self.evidence == Evidence::Edit { self.said_before(context) } else { None },
            commit: self.commit.as_ref().map(|(commit, _)| commit.hash.clone()),
            subject: self.commit.map(|(commit, _)| commit.subject),
            request: self.request,
            file: self.file,
            evidence: self.evidence,
        }
    }

    fn pull_request_title(&self, context: &Context) -> Option<String> {
        let (commit, project) = self.commit.as_ref()?;
        let routes = context.ask_git(project, |repository| repository.routes(Some(commit.authored)))?;
        let route = routes.route_of(commit)?;
        Some(format!("#{} {}", route.pull_request?, route.title.as_ref()?))
    }

    fn said_before(&self, context: &Context) -> Option<String> {
        let window = Window {
            since: self.at.checked_sub(JUST_BEFORE).ok(),
            until: self.at.checked_add(SignedDuration::from_nanos(1)).ok(),
        };
        let mut said = None;
        self.session.read(&Focus { window, ..Focus::default() }, InlineSubagents::LeftOut, |event| {
            match &event.kind {
                Kind::Message { text, .. } => {
                    said = outcome::announcement(&context.settings.redactor.apply(&text.get()))
                }
                Kind::Request(_) => said = None,
                _ => {}
            }
            ControlFlow::Continue(())
        });
        said
    }
}
