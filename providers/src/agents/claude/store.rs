//! Finds the files, and presents each as a transcript.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{self, Inheritance};
use super::family::{Families, Groups};
use super::head::Head;
use super::record::Record;
use super::tools::Surroundings;
use super::trace::Trace;
use super::translate::Translator;
use super::{cowork, moves, settings, titles};
use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::jsonl::JsonlFile;
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::{Details, Focus, Needle, Outline, Scan, Starter, Transcript};

/// Deep enough for `subagents/workflows/ID/agent-ID.jsonl`.
const SUBAGENT_DEPTH: usize = 4;

pub struct Store {
    pub folders: Vec<Folder>,
    /// By their session, the ids of the subagents whose files do not lie beside it.
    strays: FxHashMap<String, Vec<String>>,
    pub families: Families,
    by_id: Groups,
}

/// One folder under `projects/`.
pub struct Folder {
    pub slug: String,
    /// The top-level sessions.
    pub sessions: Vec<Arc<SessionFile>>,
    /// By the `uuid` of their first line of conversation.
    pub by_opening: Groups,
    /// By the id of their first reply.
    pub by_response: Groups,
    /// Generated titles of old versions, by the `uuid` of a line in the session that they name.
    pub summaries: OnceLock<FxHashMap<String, String>>,
    plans: OnceLock<Option<String>>,
}

impl Store {
    /// Of one that is stored twice, the copy in the folder `near`.
    pub fn session(&self, id: &str, near: usize) -> Option<&Arc<SessionFile>> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id: FxHashMap<String, Vec<Arc<SessionFile>>> = FxHashMap::default();
            for session in self.folders.iter().flat_map(|folder| &folder.sessions) {
                by_id.entry(session.id.clone()).or_default().push(session.clone());
            }
            by_id
        });
        let copies = by_id.get(id)?;
        copies.iter().find(|copy| copy.folder == near).or(copies.first())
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
    pub log: Log,
    pub role: Role,
    /// A place in [`Store::folders`].
    pub folder: usize,
    /// The folder of the same name, which may hold subagents.
    companion: Option<PathBuf>,
    head: OnceLock<Head>,
    moved_to: OnceLock<Option<String>>,
    pub inheritance: OnceLock<Inheritance>,
    pub trace: OnceLock<Trace>,
}

pub enum Role {
    TopLevel,
    /// With its session, where the folder tells it.
    Subagent(Option<String>),
}

record!(AgentMeta in camelCase { agent_type, description, parent_agent_id, tool_use_id });

/// What `agent-ID.meta.json` says.
#[derive(Default)]
pub struct Spawn {
    pub kind: Option<String>,
    pub description: Option<String>,
    pub parent_agent: Option<String>,
    pub has_call: bool,
}

impl SessionFile {
    fn new(path: PathBuf, folder: usize, session: Option<&str>, scan: &Arc<Scan>) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(".jsonl")?;
        let (id, role) = match name.strip_prefix("agent-") {
            Some(id) => (id, Role::Subagent(session.map(str::to_owned))),
            None if session.is_none() => (name, Role::TopLevel),
            None => return None,
        };
        Some(Self {
            id: id.to_owned(),
            role,
            log: Log::new(path, scan),
            folder,
            companion: None,
            head: OnceLock::new(),
            moved_to: OnceLock::new(),
            inheritance: OnceLock::new(),
            trace: OnceLock::new(),
        })
    }

    pub fn is_subagent(&self) -> bool {
        matches!(self.role, Role::Subagent(_))
    }

    pub fn head(&self) -> &Head {
        self.head.get_or_init(|| Head::read(self))
    }

    pub fn each_record(&self, visit: impl FnMut(&Record, u64) -> ControlFlow<()>) -> u64 {
        self.log.each_record::<Translator>(visit)
    }

    pub fn spawn(&self) -> Spawn {
        let text = files::read_small(&self.log.file().path.with_extension("meta.json")).unwrap_or_default();
        let meta: AgentMeta = json::object(&text).unwrap_or_default();
        Spawn {
            kind: meta.agent_type.non_empty(),
            description: meta.description.non_empty(),
            parent_agent: meta.parent_agent_id.non_empty(),
            has_call: meta.tool_use_id.is_present(),
        }
    }
}

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let stores = roots.iter().flat_map(|root| cowork::stores(root, scan));
    let folders =
        stores.flat_map(|store| files::list(&store.join("projects"), 1, scan)).filter(|found| found.is_folder);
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
        by_response: OnceLock::new(),
        summaries: OnceLock::new(),
        plans: OnceLock::new(),
    };
    let mut strays: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for subagent in listed.iter().flat_map(|(_, all)| all) {
        if let Role::Subagent(owner) = &subagent.role {
            strays.entry(owner.clone().unwrap_or_default()).or_default().push(subagent.id.clone());
        }
    }
    let store = Arc::new(Store {
        folders: listed.iter().map(folder).collect(),
        strays,
        families: Families::default(),
        by_id: OnceLock::new(),
    });
    listed.into_iter().flat_map(|(_, all)| all).map(|session| ClaudeSession::boxed(&store, session)).collect()
}

fn in_project(folder: &Path, place: usize, scan: &Arc<Scan>) -> Vec<SessionFile> {
    let (folders, plain): (Vec<_>, Vec<_>) =
        files::list(folder, 1, scan).into_iter().partition(|found| found.is_folder);
    let mut companions: HashMap<String, PathBuf> =
        folders.into_iter().map(|found| (found.name().to_owned(), found.path)).collect();
    let mut sessions: Vec<_> =
        plain.into_iter().filter_map(|found| SessionFile::new(found.path, place, None, scan)).collect();
    for session in &mut sessions {
        session.companion = companions.remove(&session.id);
    }
    // What is left are subagents whose session was deleted, or moved with a worktree.
    sessions.extend(companions.iter().flat_map(|(session, folder)| subagents_in(folder, place, session, scan)));
    sessions
}

fn subagents_in(companion: &Path, place: usize, session: &str, scan: &Arc<Scan>) -> Vec<SessionFile> {
    let found =
        files::list(&companion.join("subagents"), SUBAGENT_DEPTH, scan).into_iter().filter(|found| !found.is_folder);
    found.filter_map(|found| SessionFile::new(found.path, place, Some(session), scan)).collect()
}

struct ClaudeSession {
    store: Arc<Store>,
    session: Arc<SessionFile>,
}

impl ClaudeSession {
    fn title(&self) -> Option<String> {
        let of_task = cowork::task(&self.session.log.file().path).and_then(|task| task.title);
        of_task.or_else(|| titles::find(&self.store, &self.session))
    }

    fn saved_outputs(&self) -> Option<PathBuf> {
        Some(self.session.companion.as_ref()?.join("tool-results"))
    }

    fn plans_folder(&self) -> Option<&String> {
        let root = self.session.log.file().path.ancestors().nth(3).filter(|_| !self.session.is_subagent())?;
        let project = &self.session.head().outline.as_ref()?.folder;
        self.store.folders[self.session.folder].plans.get_or_init(|| settings::plans_folder(root, project)).as_ref()
    }

    fn boxed(store: &Arc<Store>, session: Arc<SessionFile>) -> Box<dyn Transcript> {
        Box::new(Self { store: store.clone(), session })
    }

    fn subagents_beside(&self) -> Vec<SessionFile> {
        let session = &*self.session;
        let Some(companion) = &session.companion else { return Vec::new() };
        subagents_in(companion, session.folder, &session.id, &session.log.scan)
    }

    /// The ids of the subagents that may be its own and have a file. The oldest layout does not tell whose one is.
    fn filed_subagents(&self) -> FxHashSet<String> {
        let strays = [self.session.id.as_str(), ""].into_iter().filter_map(|owner| self.store.strays.get(owner));
        self.subagents_beside().into_iter().map(|subagent| subagent.id).chain(strays.flatten().cloned()).collect()
    }
}

impl LoggedSession for ClaudeSession {
    fn log(&self) -> &Log {
        &self.session.log
    }

    fn id(&self) -> &str {
        &self.session.id
    }

    fn may_have_parent(&self) -> bool {
        self.session.is_subagent()
    }

    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        self.subagents_beside().into_iter().map(|subagent| Self::boxed(&self.store, Arc::new(subagent))).collect()
    }

    fn outline(&self) -> Option<&Outline> {
        self.session.head().outline.as_ref()
    }

    fn moved_to(&self) -> Option<&str> {
        let stored_under = &self.store.folders[self.session.folder].slug;
        self.session.moved_to.get_or_init(|| moves::destination(&self.session, stored_under)).as_deref()
    }

    fn details(&self) -> Details {
        let session = &*self.session;
        Details {
            title: if session.is_subagent() { session.spawn().description } else { self.title() },
            branch: session.head().branch.clone(),
            forked_from: copies::inheritance(&self.store, session).origin.clone(),
        }
    }

    fn can_resume(&self) -> bool {
        cowork::task_folder(&self.session.log.file().path).is_none()
    }

    fn agent_kind(&self) -> Option<String> {
        if self.session.is_subagent() { self.session.spawn().kind } else { None }
    }

    fn mark_elsewhere(&self, needles: &[&Needle], found: &mut [bool]) {
        let scan = &self.session.log.scan;
        if let Some(title) = cowork::task(&self.session.log.file().path).and_then(|task| task.title) {
            Needle::mark(needles, title.as_bytes(), found);
        }
        for path in self.saved_outputs().iter().flat_map(|folder| files::list_files(folder, 1, "", scan)) {
            JsonlFile { path }.mark(needles, found, scan);
        }
    }

    fn starter(&self) -> Starter {
        self.session.head().starter
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        let inheritance = copies::inheritance(&self.store, &self.session);
        let surroundings = Surroundings { saved_outputs: self.saved_outputs(), plans: self.plans_folder().cloned() };
        let translator = Translator::new(inheritance.cost, surroundings, Box::new(|| self.filed_subagents()));
        self.session.log.read(translator, inheritance.last_line, focus, out);
    }
}
