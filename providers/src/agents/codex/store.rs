//! Finds the rollouts, and presents each thread as a transcript.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::copies::{self, Inheritance};
use super::head::{self, Head};
use super::record::Envelope;
use super::translate::Translator;
use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::jsonl::{Extent, JsonlFile};
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::text::decode;
use crate::{Details, Focus, Needle, Outline, Scan, Starter, Transcript};

/// `YYYY/MM/DD/FILE`.
const DEPTH: usize = 4;
const UUID_CHARS: usize = 36;

pub struct Store {
    scan: Arc<Scan>,
    roots: Vec<PathBuf>,
    /// By id.
    pub threads: Vec<Thread>,
    names: OnceLock<HashMap<String, String>>,
}

pub struct Thread {
    pub id: String,
    /// A thread goes on in another file after a revert.
    pub log: Log,
    pub outline: OnceLock<Option<Outline>>,
    head: OnceLock<Head>,
    pub inheritance: OnceLock<Inheritance>,
    pub first_action: OnceLock<Option<u64>>,
}

record!(Name { id, thread_name });

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    // By thread and then by name, so that the twins of a file meet: archived, compressed, or in another home.
    let mut by_thread: BTreeMap<String, BTreeMap<String, JsonlFile>> = BTreeMap::new();
    let folders = roots.iter().flat_map(|root| [root.join("sessions"), root.join("archived_sessions")]);
    for found in folders.flat_map(|folder| files::list(&folder, DEPTH, scan)).filter(|found| !found.is_folder) {
        let Some(stem) = [".jsonl", ".jsonl.zst", ".json"].iter().find_map(|ending| found.name().strip_suffix(ending))
        else {
            continue;
        };
        let stem = stem.to_owned();
        let file = JsonlFile { path: found.path };
        let thread = by_thread.entry(thread_id(&stem).to_owned()).or_default();
        let worth = |file: &JsonlFile| (file.path.extension().is_some_and(|ending| ending != "zst"), file.size());
        if thread.get(&stem).is_none_or(|twin| worth(&file) > worth(twin)) {
            thread.insert(stem, file);
        }
    }
    let threads = by_thread.into_iter().filter_map(|(id, files)| Thread::new(id, files.into_values(), scan)).collect();
    let store = Arc::new(Store { scan: scan.clone(), roots: roots.to_vec(), threads, names: OnceLock::new() });
    (0..store.threads.len())
        .map(|place| Box::new(CodexSession { store: store.clone(), place }) as Box<dyn Transcript>)
        .collect()
}

/// From `rollout-TIME-THREAD` or `rollout-TIME-THREAD_ROLLOUT`.
fn thread_id(stem: &str) -> &str {
    let name = stem.split('_').next().unwrap_or(stem);
    let uuid =
        name.get(name.len().saturating_sub(UUID_CHARS)..).filter(|id| id.split('-').map(str::len).eq([8, 4, 4, 4, 12]));
    uuid.or_else(|| stem.get("rollout-YYYY-MM-DDThh-mm-ss-".len()..).filter(|id| !id.is_empty())).unwrap_or(stem)
}

impl Thread {
    fn new(id: String, mut files: impl Iterator<Item = JsonlFile>, scan: &Arc<Scan>) -> Option<Self> {
        let mut log = Log::new(files.next()?.path, scan);
        files.for_each(|file| log.continue_in(file.path));
        Some(Self {
            id,
            log,
            outline: OnceLock::new(),
            head: OnceLock::new(),
            inheritance: OnceLock::new(),
            first_action: OnceLock::new(),
        })
    }

    pub fn head(&self) -> &Head {
        self.head.get_or_init(|| Head::read(self))
    }

    pub fn each_record(&self, visit: impl FnMut(&Envelope, u64) -> ControlFlow<()>) {
        self.log.each_record::<Translator>(visit);
    }
}

struct CodexSession {
    store: Arc<Store>,
    place: usize,
}

impl CodexSession {
    fn thread(&self) -> &Thread {
        &self.store.threads[self.place]
    }

    fn names(&self) -> &HashMap<String, String> {
        self.store.names.get_or_init(|| {
            let mut names = HashMap::new();
            let indexes =
                self.store.roots.iter().map(|root| root.join("session_index.jsonl")).filter(|path| path.is_file());
            for path in indexes {
                JsonlFile { path }.lines(Extent::Whole, &self.store.scan, |line| {
                    if let Some(name) = json::object::<Name>(&decode(line.bytes)) {
                        names.extend(name.id.non_empty().zip(name.thread_name.non_empty()));
                    }
                    ControlFlow::Continue(())
                });
            }
            names
        })
    }
}

impl LoggedSession for CodexSession {
    fn log(&self) -> &Log {
        &self.thread().log
    }

    fn id(&self) -> &str {
        &self.thread().id
    }

    fn may_have_parent(&self) -> bool {
        true
    }

    fn outline(&self) -> Option<&Outline> {
        self.thread().outline.get_or_init(|| head::outline(self.thread())).as_ref()
    }

    fn remote(&self) -> Option<String> {
        self.thread().head().remote.clone()
    }

    fn details(&self) -> Details {
        let thread = self.thread();
        let head = thread.head();
        let origin = || head.forked_from.clone().or_else(|| copies::inheritance(&self.store, thread).origin.clone());
        Details {
            title: self.names().get(&thread.id).or(head.task_name.as_ref()).cloned(),
            branch: head.branch.clone(),
            forked_from: if head.is_subagent { None } else { origin() },
        }
    }

    fn agent_kind(&self) -> Option<String> {
        self.thread().head().agent_kind.clone()
    }

    fn starter(&self) -> Starter {
        self.thread().head().starter
    }

    fn mark_elsewhere(&self, needles: &[&Needle], found: &mut [bool]) {
        if let Some(name) = self.names().get(&self.thread().id) {
            Needle::mark(needles, name.as_bytes(), found);
        }
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        let thread = self.thread();
        // Not every subagent names its parent.
        out.is_subagent = thread.head().is_subagent;
        out.branch = thread.head().branch.clone().unwrap_or_default();
        let copied_lines = copies::inheritance(&self.store, thread).last_line;
        thread.log.read(Translator::new(thread.head()), copied_lines, focus, out);
    }
}
