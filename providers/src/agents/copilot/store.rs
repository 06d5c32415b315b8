//! Finds the sessions, and the subagents inside each.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde::Deserialize;

use super::translate::Translator;
use crate::kit::files;
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::{Details, Focus, Needle, Outline, Scan, Transcript};

/// A session that has had no request by now is no fork, and has named its folder if it ever will.
const MAX_HEAD_RECORDS: u64 = 50;

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let mut sessions: Vec<Box<dyn Transcript>> = Vec::new();
    for folder in roots.iter().flat_map(|root| files::list_folders(&root.join("session-state"), scan)) {
        let path = folder.join("events.jsonl");
        if path.is_file() {
            let log = Arc::new(Log::new(path, scan));
            sessions.push(Box::new(CopilotSession { id: files::stem(&folder), log, head: OnceLock::new() }));
        }
    }
    sessions
}

struct CopilotSession {
    id: String,
    log: Arc<Log>,
    head: OnceLock<Option<Head>>,
}

struct Head {
    outline: Outline,
    branch: Option<String>,
    first_request: String,
    /// A fork copies its origin's events up to this line.
    copied_lines: u64,
    origin: Option<String>,
}

/// `workspace.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    cwd: Option<String>,
    name: Option<String>,
    user_named: bool,
}

impl CopilotSession {
    fn head(&self) -> Option<&Head> {
        self.head.get_or_init(|| self.read_head()).as_ref()
    }

    fn read_head(&self) -> Option<Head> {
        let mut opened = None;
        let mut folder = None;
        let mut branch = None;
        let mut first_request = String::new();
        let mut has_older_events = false;
        let damaged = self.log.each_record::<Translator>(|record, number| {
            let at = record.timestamp.time();
            opened = opened.or(at);
            has_older_events |= at.is_some() && at < opened;
            folder = folder.take().or_else(|| record.data.context.cwd.non_empty());
            branch = branch.take().or_else(|| record.data.context.branch.non_empty());
            if record.kind.str() == "user.message" {
                first_request = record.data.content.str().into();
                return ControlFlow::Break(());
            }
            if number < MAX_HEAD_RECORDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let Some(opened) = opened else {
            self.log.report_damage(damaged);
            return None;
        };
        let folder = folder.or_else(|| self.workspace().cwd).unwrap_or_default();
        let outline = Outline { folder, opened, parent_id: None };
        let mut head = Head { outline, branch, first_request, copied_lines: 0, origin: None };
        // Copies keep their times.
        if has_older_events {
            self.log.each_marked_record::<Translator>("Forked from", |record, number| {
                if record.data.info_type.str() == "fork" {
                    head.copied_lines = number;
                    head.origin = origin_in(&record.data.message.str());
                }
            });
        }
        Some(head)
    }

    fn workspace(&self) -> Workspace {
        let text = files::read_small(&self.log.file().path.with_file_name("workspace.yaml")).unwrap_or_default();
        serde_saphyr::from_str(&text).unwrap_or_default()
    }
}

/// From `Forked from "NAME" (ID) as "NAME" (ID).`
fn origin_in(message: &str) -> Option<String> {
    let (before, _) = message.split_once(") as \"")?;
    Some(before.rsplit_once('(')?.1.to_owned())
}

impl LoggedSession for CopilotSession {
    fn log(&self) -> &Log {
        &self.log
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn may_have_parent(&self) -> bool {
        false
    }

    fn outline(&self) -> Option<&Outline> {
        Some(&self.head()?.outline)
    }

    fn details(&self) -> Details {
        let Some(head) = self.head() else { return Details::default() };
        let workspace = self.workspace();
        // Until it is given one, a session's name is the start of its first request.
        let is_given =
            |name: &String| workspace.user_named || !head.first_request.starts_with(name.trim_end_matches(['.', '…']));
        Details {
            title: workspace.name.clone().filter(is_given),
            branch: head.branch.clone(),
            forked_from: head.origin.clone(),
        }
    }

    fn mark_elsewhere(&self, needles: &[&Needle], found: &mut [bool]) {
        Needle::mark(needles, self.workspace().name.unwrap_or_default().as_bytes(), found);
    }

    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        let Some(head) = self.head() else { return Vec::new() };
        let mut subagents: Vec<Subagent> = Vec::new();
        self.log.each_marked_record::<Translator>("\"subagent.", |record, number| {
            let Some(id) = record.agent_id.non_empty() else { return };
            let at = record.timestamp.time();
            if let Some(known) = subagents.iter_mut().rfind(|known| known.id == id) {
                known.ended = at;
            } else if number > head.copied_lines && record.kind.str() == "subagent.started" {
                let opened = at.unwrap_or(head.outline.opened);
                let outline = Outline { folder: head.outline.folder.clone(), opened, parent_id: Some(self.id.clone()) };
                let description = record.data.agent_description.non_empty();
                subagents.push(Subagent {
                    id,
                    log: self.log.clone(),
                    outline,
                    kind: record.data.agent_name.non_empty(),
                    description,
                    ended: None,
                });
            }
        });
        subagents.into_iter().map(|subagent| Box::new(subagent) as Box<dyn Transcript>).collect()
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        let copied_lines = self.head().map_or(0, |head| head.copied_lines);
        self.log.read(Translator::new(&self.log, None), copied_lines, focus, out);
    }
}

/// Its events lie among its session's, marked with its id.
struct Subagent {
    id: String,
    log: Arc<Log>,
    outline: Outline,
    kind: Option<String>,
    description: Option<String>,
    ended: Option<Timestamp>,
}

impl LoggedSession for Subagent {
    fn log(&self) -> &Log {
        &self.log
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn may_have_parent(&self) -> bool {
        true
    }

    fn outline(&self) -> Option<&Outline> {
        Some(&self.outline)
    }

    fn agent_kind(&self) -> Option<String> {
        self.kind.clone()
    }

    fn last_active(&self) -> Option<Timestamp> {
        self.ended.or_else(|| self.log.last_time())
    }

    fn details(&self) -> Details {
        Details { title: self.description.clone(), ..Details::default() }
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        // Its end need not be near the file's.
        let focus = Focus { ending_only: false, ..*focus };
        self.log.read(Translator::new(&self.log, Some(&self.id)), 0, &focus, out);
    }
}
