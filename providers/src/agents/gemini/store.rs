//! Finds the sessions. An upgrade leaves up to three files of one.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use rayon::prelude::*;

use super::project::Project;
use super::record::Record;
use super::translate::Translator;
use crate::kit::files;
use crate::kit::log::{Format, Log, LoggedSession};
use crate::kit::out::Out;
use crate::text::decode;
use crate::{Details, Focus, Order, Outline, Scan, Transcript};

/// Enough for the members that come before a document's messages.
const DOCUMENT_HEAD_BYTES: u64 = 1 << 10;

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let stores = roots.iter().flat_map(|root| files::list_folders(&root.join("tmp"), scan));
    let projects: Vec<Arc<Project>> = stores.map(|store| Arc::new(Project::new(store, scan))).collect();
    // A file's name holds only the start of its session's id, so each head is read.
    let mut sessions: Vec<GeminiSession> = projects
        .par_iter()
        .flat_map(|project| {
            project.chats.par_iter().filter_map(|path| GeminiSession::open(path.clone(), project, scan))
        })
        .collect();
    sessions.order_by_key(|session| (is_document(&session.log), session.project.is_named_by_hash()));
    // Two files of one name are copies. Others with one id are left for the caller to choose from.
    let mut seen = HashSet::new();
    sessions.retain(|session| seen.insert((session.header.id.clone(), files::stem(&session.log.file().path))));
    sessions.into_iter().map(|session| Box::new(session) as Box<dyn Transcript>).collect()
}

fn is_document(log: &Log) -> bool {
    log.file().path.extension().is_some_and(|ending| ending == "json")
}

struct Header {
    id: String,
    started: Timestamp,
    /// Current only in a document.
    updated: Option<Timestamp>,
}

impl Header {
    /// Without its own line, the id is what the file's name has of it.
    fn of(record: &Record, log: &Log) -> Option<Self> {
        let named = || files::stem(&log.file().path).rsplit('-').next().unwrap_or("").to_owned();
        Some(Self {
            id: record.session_id.non_empty().unwrap_or_else(named),
            started: record.start_time.time().or(record.timestamp.time())?,
            updated: record.last_updated.time(),
        })
    }

    /// Spares reading a whole document.
    fn before_messages(log: &Log) -> Option<Self> {
        let opening = log.file().opening(DOCUMENT_HEAD_BYTES);
        let closed = format!("{}\"messages\":[]}}", decode(&opening).split_once("\"messages\"")?.0);
        Self::of(&Translator::parse(&closed).filter(|record| record.session_id.is_present())?, log)
    }

    fn read(log: &Log) -> Option<Self> {
        let mut header = if is_document(log) { Self::before_messages(log) } else { None };
        if header.is_none() {
            let damaged = log.each_record::<Translator>(|record, _| {
                header = Self::of(record, log);
                if header.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if header.is_none() {
                log.report_damage(damaged);
            }
        }
        header
    }
}

struct GeminiSession {
    log: Log,
    header: Header,
    parent_id: Option<String>,
    project: Arc<Project>,
    outline: OnceLock<Outline>,
}

impl GeminiSession {
    fn open(path: PathBuf, project: &Arc<Project>, scan: &Arc<Scan>) -> Option<Self> {
        // A subagent lies in a folder that is named for its session.
        let parent_id = path.parent().map(files::stem).filter(|folder| folder != "chats");
        let log = Log::new(path, scan);
        Some(Self { header: Header::read(&log)?, log, parent_id, project: project.clone(), outline: OnceLock::new() })
    }
}

impl LoggedSession for GeminiSession {
    fn log(&self) -> &Log {
        &self.log
    }

    fn id(&self) -> &str {
        &self.header.id
    }

    fn may_have_parent(&self) -> bool {
        self.parent_id.is_some()
    }

    fn outline(&self) -> Option<&Outline> {
        Some(self.outline.get_or_init(|| Outline {
            folder: self.project.folder(&self.log.scan).to_owned(),
            opened: self.header.started,
            parent_id: self.parent_id.clone(),
        }))
    }

    fn last_active(&self) -> Option<Timestamp> {
        if is_document(&self.log) { self.header.updated } else { self.log.last_time() }
    }

    fn details(&self) -> Details {
        let mut title = None;
        // A subagent's summary is its answer.
        if self.parent_id.is_none() {
            self.log.each_marked_record::<Translator>("\"summary\"", |record, _| {
                title =
                    record.summary.non_empty().or(record.set.object::<Record>().summary.non_empty()).or(title.take());
            });
        }
        Details { title, ..Details::default() }
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        // A tail can be all one `$patch`.
        let focus = Focus { ending_only: false, ..*focus };
        self.log.read(Translator::default(), 0, &focus, out);
    }
}
