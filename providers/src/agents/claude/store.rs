//! Finds the files, and presents each as a transcript.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::copies::{self, Inheritance};
use super::head::Head;
use super::record::Record;
use super::titles;
use super::trace::Trace;
use super::translate::{self, Translator};
use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::jsonl::{ENDING_BYTES, Gate, JsonlFile};
use crate::{Details, Focus, Needle, Outline, Scan, Sink, Transcript};

/// Deep enough for `subagents/workflows/ID/agent-ID.jsonl`.
const SUBAGENT_DEPTH: usize = 4;

pub struct Store {
    pub scan: Arc<Scan>,
    pub folders: Vec<Folder>,
}

/// One folder under `projects/`.
pub struct Folder {
    pub slug: String,
    /// The top-level sessions.
    pub sessions: Vec<Arc<SessionFile>>,
    /// Places in `sessions`, by the `uuid` of their first line of conversation.
    pub by_opening: OnceLock<FxHashMap<String, Vec<usize>>>,
    /// Generated titles of old versions, by the `uuid` of a line in the session that they name.
    pub summaries: OnceLock<FxHashMap<String, String>>,
}

impl Store {
    /// Looks first in the folder where it most likely is.
    pub fn session(&self, id: &str, near: usize) -> Option<&SessionFile> {
        let all = self.folders.get(near).into_iter().chain(&self.folders).flat_map(|folder| &folder.sessions);
        all.map(|session| &**session).find(|session| session.id == id)
    }
}

/// The name of a project's folder. Each UTF-16 unit is replaced, as JavaScript counts them.
pub fn slug(folder: &str) -> String {
    folder
        .encode_utf16()
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from))
        .collect()
}

pub struct SessionFile {
    pub id: String,
    pub file: JsonlFile,
    pub role: Role,
    /// A place in [`Store::folders`].
    pub folder: usize,
    /// The folder of the same name, which may hold subagents.
    companion: Option<PathBuf>,
    head: OnceLock<Head>,
    pub inheritance: OnceLock<Inheritance>,
    pub first_response: OnceLock<String>,
    pub trace: OnceLock<Trace>,
}

pub enum Role {
    TopLevel,
    /// With its session, where the folder tells it.
    Subagent(Option<String>),
}

record!(
    #[serde(rename_all = "camelCase")]
    AgentMeta { description, parent_agent_id, tool_use_id }
);

/// What `agent-ID.meta.json` says.
#[derive(Default)]
pub struct Spawn {
    pub description: Option<String>,
    pub parent_agent: Option<String>,
    pub has_call: bool,
}

impl SessionFile {
    fn new(path: PathBuf, folder: usize, session: Option<&str>) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(".jsonl")?;
        let (id, role) = match name.strip_prefix("agent-") {
            Some(id) => (id, Role::Subagent(session.map(str::to_owned))),
            None if session.is_none() => (name, Role::TopLevel),
            None => return None,
        };
        let (head, inheritance, first_response, trace) = Default::default();
        Some(Self {
            id: id.to_owned(),
            role,
            file: JsonlFile { path },
            companion: None,
            head,
            inheritance,
            first_response,
            trace,
            folder,
        })
    }

    pub fn is_subagent(&self) -> bool {
        matches!(self.role, Role::Subagent(_))
    }

    pub fn head(&self, scan: &Scan) -> &Head {
        self.head.get_or_init(|| Head::read(self, scan))
    }

    /// The parsed records, with their numbers.
    pub fn each_record(&self, scan: &Scan, mut visit: impl FnMut(&Record, u64) -> ControlFlow<()>) {
        self.file.lines(scan, |line| {
            let flow = json::with_text(line.bytes, |text| json::object(text).map(|record| visit(&record, line.number)));
            flow.unwrap_or(ControlFlow::Continue(()))
        });
    }

    pub fn spawn(&self) -> Spawn {
        let text = files::read_small(&self.file.path.with_extension("meta.json")).unwrap_or_default();
        let meta: AgentMeta = json::object(&text).unwrap_or_default();
        Spawn {
            description: meta.description.non_empty(),
            parent_agent: meta.parent_agent_id.non_empty(),
            has_call: meta.tool_use_id.is_present(),
        }
    }
}

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let folders =
        roots.iter().flat_map(|root| files::list(&root.join("projects"), 1, scan)).filter(|found| found.is_folder);
    let listed: Vec<(String, Vec<Arc<SessionFile>>)> = folders
        .collect::<Vec<_>>()
        .par_iter()
        .enumerate()
        .map(|(place, found)| {
            (found.name().to_owned(), in_project(&found.path, place, scan).into_iter().map(Arc::new).collect())
        })
        .collect();
    let folder = |(slug, all): &(String, Vec<Arc<SessionFile>>)| Folder {
        slug: slug.clone(),
        sessions: all.iter().filter(|session| !session.is_subagent()).cloned().collect(),
        by_opening: OnceLock::new(),
        summaries: OnceLock::new(),
    };
    let store = Arc::new(Store { scan: scan.clone(), folders: listed.iter().map(folder).collect() });
    listed.into_iter().flat_map(|(_, all)| all).map(|session| Stored::boxed(&store, session)).collect()
}

fn in_project(folder: &Path, place: usize, scan: &Scan) -> Vec<SessionFile> {
    let (folders, plain): (Vec<_>, Vec<_>) =
        files::list(folder, 1, scan).into_iter().partition(|found| found.is_folder);
    let mut companions: HashMap<String, PathBuf> =
        folders.into_iter().map(|found| (found.name().to_owned(), found.path)).collect();
    let mut sessions: Vec<_> =
        plain.into_iter().filter_map(|found| SessionFile::new(found.path, place, None)).collect();
    for session in &mut sessions {
        session.companion = companions.remove(&session.id);
    }
    // What is left are subagents whose session was deleted, or moved with a worktree.
    sessions.extend(companions.iter().flat_map(|(session, folder)| subagents_in(folder, place, session, scan)));
    sessions
}

fn subagents_in(companion: &Path, place: usize, session: &str, scan: &Scan) -> Vec<SessionFile> {
    let found =
        files::list(&companion.join("subagents"), SUBAGENT_DEPTH, scan).into_iter().filter(|found| !found.is_folder);
    found.filter_map(|found| SessionFile::new(found.path, place, Some(session))).collect()
}

struct Stored {
    store: Arc<Store>,
    session: Arc<SessionFile>,
}

impl Stored {
    fn boxed(store: &Arc<Store>, session: Arc<SessionFile>) -> Box<dyn Transcript> {
        Box::new(Self { store: store.clone(), session })
    }
}

impl Transcript for Stored {
    fn id(&self) -> &str {
        &self.session.id
    }

    fn path(&self) -> &Path {
        &self.session.file.path
    }

    fn size(&self) -> u64 {
        self.session.file.size()
    }

    fn may_have_parent(&self) -> bool {
        self.session.is_subagent()
    }

    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        let found = self
            .session
            .companion
            .iter()
            .flat_map(|folder| subagents_in(folder, self.session.folder, self.id(), &self.store.scan));
        found.map(|session| Self::boxed(&self.store, Arc::new(session))).collect()
    }

    fn outline(&self) -> Option<&Outline> {
        self.session.head(&self.store.scan).outline.as_ref()
    }

    fn last_active(&self) -> Option<Timestamp> {
        self.session.file.last_time(&self.store.scan)
    }

    fn modified(&self) -> Option<Timestamp> {
        self.session.file.modified()
    }

    fn details(&self) -> Details {
        let (store, session) = (&*self.store, &*self.session);
        Details {
            title: if session.is_subagent() { session.spawn().description } else { titles::find(store, session) },
            branch: session.head(&store.scan).branch.clone(),
            forked_from: copies::inheritance(store, session).origin.clone(),
        }
    }

    fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        let mut found = vec![false; needles.len()];
        self.session.file.mark(needles, &mut found, &self.store.scan);
        found
    }

    fn read(&self, focus: &Focus, sink: Sink) {
        let (scan, file) = (&*self.store.scan, &self.session.file);
        let Some(outline) = self.outline() else { return };
        let inheritance = copies::inheritance(&self.store, &self.session);
        let is_cut = focus.ending_only && inheritance.last_line == 0;
        let mut translator = Translator::new(outline, self.session.is_subagent(), inheritance.cost, scan, sink);
        let mut gate = Gate::new(focus, &translate::MARKS);
        let mut damaged = 0;
        let lost = file.last_lines(if is_cut { ENDING_BYTES } else { u64::MAX }, scan, |line| {
            if line.number > inheritance.last_line && gate.admits(line.bytes, translator.is_waiting()) {
                translator.advance(gate.passed_time.take());
                let taken = json::with_text(line.bytes, |text| translator.take(&json::object(text)?, line.number));
                damaged += u64::from(taken.is_none() && line.is_ended);
            }
            if translator.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        translator.finish();
        scan.skipped(&file.path, "", lost + damaged);
    }
}
