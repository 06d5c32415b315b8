//! What a file's first lines say.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::cowork;
use super::record::Record;
use super::store::{Role, SessionFile};
use crate::{Outline, Starter};

/// Briefs of helpers that the agent starts for its own ends. They do no one's work.
const HELPER_BRIEFS: &[&str] = &["Your task is to create a detailed summary", "[SUGGESTION MODE"];

#[derive(Default)]
pub struct Head {
    pub outline: Option<Outline>,
    pub branch: Option<String>,
    pub starter: Starter,
    /// The `uuid` of the first line of conversation.
    pub opening: String,
    /// The session that this line names: for a subagent, the one that it serves.
    pub session_id: String,
    /// The time of the first line that has one. In a headless fork it is later than the copied lines that follow.
    pub first_time: Option<Timestamp>,
    /// `summary` lines: a `uuid` in some session, and that session's title.
    pub summaries: Vec<(String, String)>,
}

impl Head {
    pub fn read(session: &SessionFile) -> Self {
        let mut head = Self::default();
        let mut folder = None;
        let mut opened = None;
        let mut has_conversation = false;
        let mut is_helper = false;
        let mut is_lone_reply = false;
        let damaged = session.each_record(|record, _| {
            head.first_time = head.first_time.or(record.timestamp.time());
            folder = folder.take().or_else(|| record.cwd.non_empty());
            head.branch = head.branch.take().or_else(|| record.git_branch.non_empty());
            head.summaries.extend(record.leaf_uuid.non_empty().zip(record.summary.non_empty()));
            if record.is_conversation() {
                opened = opened.or(record.timestamp.time());
                is_lone_reply = session.is_subagent() && !has_conversation && record.kind.str() == "assistant";
                if !has_conversation {
                    head.opening = record.uuid.str().into();
                    head.session_id = record.session_id.str().into();
                    let is_headless = record.entrypoint.str().starts_with("sdk-") && !session.is_subagent();
                    head.starter = if is_headless { Starter::Program } else { Starter::Person };
                    is_helper = session.is_subagent() && is_helper_brief(record);
                }
                has_conversation = true;
            }
            // A warm-up that lacks its brief shows only in that nothing follows the reply.
            let is_enough = opened.is_some() && folder.is_some() && !is_lone_reply;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if !has_conversation {
            session.log.report_damage(damaged);
        } else if !is_helper && !is_lone_reply {
            let parent_id = match &session.role {
                Role::TopLevel => None,
                Role::Subagent(owner) => {
                    session.spawn().parent_agent.or(owner.clone()).or(Some(head.session_id.clone()))
                }
            };
            if let Some(task) = cowork::task(&session.log.file().path) {
                folder = task.folder.or(folder);
                head.starter = Starter::Person;
            }
            let opened = opened.or(head.first_time).or_else(|| session.log.file().modified()).unwrap_or_default();
            head.outline = Some(Outline { folder: folder.unwrap_or_default(), opened, parent_id });
        }
        head
    }
}

fn is_helper_brief(record: &Record) -> bool {
    let content = &record.message.content;
    let text = content.string.clone().or_else(|| content.list.first()?.text.string()).unwrap_or_default();
    text.trim() == "Warmup" || HELPER_BRIEFS.iter().any(|brief| text.starts_with(brief))
}
