//! Finds the sessions and their subagents.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::record::AgentMeta;
use super::translate::Translator;
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::kit::{files, json};
use crate::{Details, Focus, Outline, Scan, Transcript};

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let mut sessions: Vec<Box<dyn Transcript>> = Vec::new();
    for project in roots.iter().flat_map(|root| files::list_folders(&root.join("projects"), scan)) {
        // Archived sessions lie one folder down.
        for path in files::list_files(&project.join("chats"), 2, ".jsonl", scan) {
            sessions.push(Box::new(QwenSession::new(path, None, scan)));
        }
    }
    sessions
}

struct QwenSession {
    id: String,
    log: Log,
    /// For a subagent, the session that it serves.
    owner: Option<String>,
    head: OnceLock<Option<Head>>,
}

struct Head {
    outline: Outline,
    branch: Option<String>,
    forked_from: Option<String>,
}

impl QwenSession {
    fn new(path: PathBuf, owner: Option<String>, scan: &Arc<Scan>) -> Self {
        let name = files::stem(&path);
        let id = name.strip_prefix("agent-").unwrap_or(&name).to_owned();
        Self { id, log: Log::new(path, scan), owner, head: OnceLock::new() }
    }

    fn head(&self) -> Option<&Head> {
        self.head.get_or_init(|| self.read_head()).as_ref()
    }

    fn read_head(&self) -> Option<Head> {
        let mut head = None;
        let damaged = self.log.each_record::<Translator>(|record, _| {
            let Some((opened, folder)) = record.timestamp.time().zip(record.cwd.non_empty()) else {
                return ControlFlow::Continue(());
            };
            let parent_id =
                self.owner.clone().map(|owner| self.meta(|meta| meta.parent_agent_id.non_empty()).unwrap_or(owner));
            let opened = head.as_ref().map_or(opened, |earlier: &Head| opened.min(earlier.outline.opened));
            head = Some(Head {
                outline: Outline { folder, opened, parent_id },
                branch: record.git_branch.non_empty(),
                forked_from: record.forked_from.session_id.non_empty(),
            });
            // Bookkeeping can come before what a fork copied.
            if record.kind.str() == "system" { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if head.is_none() {
            self.log.report_damage(damaged);
        }
        head
    }

    fn meta(&self, field: impl Fn(&AgentMeta) -> Option<String>) -> Option<String> {
        field(&json::object(&files::read_small(&self.log.file().path.with_extension("meta.json")).ok()?)?)
    }

    fn title(&self) -> Option<String> {
        let mut title = None;
        self.log.each_marked_record::<Translator>("\"custom_title\"", |record, _| {
            title = record.system_payload.custom_title.non_empty().or(title.take());
        });
        title
    }
}

impl LoggedSession for QwenSession {
    fn log(&self) -> &Log {
        &self.log
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn may_have_parent(&self) -> bool {
        self.owner.is_some()
    }

    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        let chats = self.log.file().path.ancestors().take(3).find(|folder| folder.ends_with("chats"));
        let Some(chats) = chats else { return Vec::new() };
        let paths = files::list_files(&chats.with_file_name("subagents").join(&self.id), 1, ".jsonl", &self.log.scan);
        let subagent = |path| Box::new(Self::new(path, Some(self.id.clone()), &self.log.scan)) as Box<dyn Transcript>;
        paths.into_iter().map(subagent).collect()
    }

    fn outline(&self) -> Option<&Outline> {
        Some(&self.head()?.outline)
    }

    fn agent_kind(&self) -> Option<String> {
        self.meta(|meta| meta.agent_type.non_empty())
    }

    fn details(&self) -> Details {
        let Some(head) = self.head() else { return Details::default() };
        Details {
            title: if self.owner.is_some() { self.meta(|meta| meta.description.non_empty()) } else { self.title() },
            branch: head.branch.clone(),
            forked_from: head.forked_from.clone(),
        }
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        self.log.read(Translator::default(), 0, focus, out);
    }
}
