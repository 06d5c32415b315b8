//! Finds the rollouts, and presents each thread as a transcript.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::copies::{self, Inheritance};
use super::head::{self, Head};
use super::record::Envelope;
use super::translate::{self, Translator};
use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::jsonl::{ENDING_BYTES, Gate, JsonlFile, Line};
use crate::{Details, Focus, Needle, Outline, Scan, Sink, Transcript};

/// `YYYY/MM/DD/FILE`.
const DEPTH: usize = 4;
const UUID_CHARS: usize = 36;
/// The indexes of a thread's second file start here.
const INDEXES_PER_FILE: u64 = 1_000_000_000;

pub struct Store {
    pub scan: Arc<Scan>,
    roots: Vec<PathBuf>,
    pub threads: Vec<Thread>,
    names: OnceLock<HashMap<String, String>>,
}

pub struct Thread {
    pub id: String,
    /// Never empty. A thread goes on in another file after a revert.
    pub files: Vec<JsonlFile>,
    pub outline: OnceLock<Option<Outline>>,
    head: OnceLock<Head>,
    pub inheritance: OnceLock<Inheritance>,
    pub first_step: OnceLock<Option<u64>>,
}

record!(Name { id, thread_name });
record!(Document { session, items });

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    // By thread and then by name, so that the twins of a file meet: archived, compressed, or in another home.
    let mut by_thread: BTreeMap<String, BTreeMap<String, JsonlFile>> = BTreeMap::new();
    let folders = roots.iter().flat_map(|root| [root.join("sessions"), root.join("archived_sessions")]);
    for found in folders.flat_map(|folder| files::list(&folder, DEPTH, scan)).filter(|found| !found.is_folder) {
        let Some(stem) = [".jsonl", ".jsonl.zst", ".json"].iter().find_map(|ending| found.name().strip_suffix(ending))
        else {
            continue;
        };
        let (id, stem) = (thread_id(stem).to_owned(), stem.to_owned());
        let (file, thread) = (JsonlFile { path: found.path }, by_thread.entry(id).or_default());
        let worth = |file: &JsonlFile| (file.path.extension().is_some_and(|ending| ending != "zst"), file.size());
        if thread.get(&stem).is_none_or(|twin| worth(&file) > worth(twin)) {
            thread.insert(stem, file);
        }
    }
    let thread = |(id, files): (String, BTreeMap<_, _>)| {
        let (outline, head, inheritance, first_step) = Default::default();
        Thread { id, files: files.into_values().collect(), outline, head, inheritance, first_step }
    };
    let threads = by_thread.into_iter().map(thread).collect();
    let store = Arc::new(Store { scan: scan.clone(), roots: roots.to_vec(), threads, names: OnceLock::new() });
    (0..store.threads.len())
        .map(|place| Box::new(Stored { store: store.clone(), place }) as Box<dyn Transcript>)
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
    pub fn head(&self, scan: &Scan) -> &Head {
        self.head.get_or_init(|| Head::read(self, scan))
    }

    /// The parsed records of the first file, with their numbers.
    pub fn each_record(&self, scan: &Scan, mut visit: impl FnMut(&Envelope, u64) -> ControlFlow<()>) {
        lines(&self.files[0], u64::MAX, scan, |line| {
            let flow =
                json::with_text(line.bytes, |text| Envelope::parse(text).map(|record| visit(&record, line.number)));
            flow.unwrap_or(ControlFlow::Continue(()))
        });
    }
}

/// A rollout's records. The earliest are one JSON document, whose header and items stand for lines.
fn lines(file: &JsonlFile, last_bytes: u64, scan: &Scan, mut visit: impl FnMut(Line) -> ControlFlow<()>) -> u64 {
    if file.path.extension().is_none_or(|ending| ending != "json") {
        return file.last_lines(last_bytes, scan, visit);
    }
    let text = files::read_small(&file.path).map_err(|error| scan.unreadable(&file.path, error)).unwrap_or_default();
    let Some(document) = json::object::<Document>(&text) else { return 1 };
    let mut records = [document.session].into_iter().chain(document.items.items()).zip(1..);
    let _ = records
        .try_for_each(|(record, number)| visit(Line { bytes: record.json().as_bytes(), number, is_ended: true }));
    0
}

struct Stored {
    store: Arc<Store>,
    place: usize,
}

impl Stored {
    fn thread(&self) -> &Thread {
        &self.store.threads[self.place]
    }

    fn names(&self) -> &HashMap<String, String> {
        self.store.names.get_or_init(|| {
            let mut names = HashMap::new();
            let indexes =
                self.store.roots.iter().map(|root| root.join("session_index.jsonl")).filter(|path| path.is_file());
            for path in indexes {
                JsonlFile { path }.lines(&self.store.scan, |line| {
                    names.extend(json::with_text(line.bytes, |text| {
                        json::object::<Name>(text)
                            .and_then(|name| name.id.non_empty().zip(name.thread_name.non_empty()))
                    }));
                    ControlFlow::Continue(())
                });
            }
            names
        })
    }
}

impl Transcript for Stored {
    fn id(&self) -> &str {
        &self.thread().id
    }

    fn path(&self) -> &Path {
        &self.thread().files[0].path
    }

    fn size(&self) -> u64 {
        self.thread().files.iter().map(JsonlFile::size).sum()
    }

    fn outline(&self) -> Option<&Outline> {
        self.thread().outline.get_or_init(|| head::outline(self.thread(), &self.store.scan)).as_ref()
    }

    fn last_active(&self) -> Option<Timestamp> {
        let newest = self.thread().files.iter().filter_map(|file| file.last_time(&self.store.scan)).max();
        newest.or_else(|| Some(self.outline()?.opened))
    }

    fn modified(&self) -> Option<Timestamp> {
        self.thread().files.iter().filter_map(JsonlFile::modified).max()
    }

    fn details(&self) -> Details {
        let head = self.thread().head(&self.store.scan);
        let origin =
            head.forked_from.clone().or_else(|| copies::inheritance(&self.store, self.thread()).origin.clone());
        Details {
            title: self.names().get(self.id()).or(head.task_name.as_ref()).cloned(),
            branch: head.branch.clone(),
            forked_from: origin.filter(|_| !head.is_subagent),
        }
    }

    fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        let name = self.names().get(self.id()).map_or("", String::as_str);
        let mut found = vec![false; needles.len()];
        Needle::mark(needles, name.as_bytes(), &mut found);
        self.thread().files.iter().for_each(|file| file.mark(needles, &mut found, &self.store.scan));
        found
    }

    fn read(&self, focus: &Focus, sink: Sink) {
        let (scan, thread) = (&*self.store.scan, self.thread());
        let Some(outline) = self.outline() else { return };
        let copied = copies::inheritance(&self.store, thread).last_line;
        let mut translator = Translator::new(outline, thread.head(scan), scan, sink);
        let last_bytes = if focus.ending_only && copied == 0 { ENDING_BYTES } else { u64::MAX };
        for (file, first_index) in thread.files.iter().zip((0..).map(|number| number * INDEXES_PER_FILE)) {
            let mut gate = Gate::new(focus, &translate::MARKS);
            let mut damaged = 0;
            let lost = lines(file, last_bytes, scan, |line| {
                let index = first_index + line.number;
                if index <= copied {
                    translator.inherit(line.bytes);
                } else if gate.admits(line.bytes, translator.is_waiting()) {
                    let taken = json::with_text(line.bytes, |text| translator.take(text, index));
                    damaged += u64::from(taken.is_none() && line.is_ended);
                }
                if translator.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            scan.skipped(&file.path, "", lost + damaged);
        }
        translator.finish();
    }
}
