//! Finds the sessions.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::translate::Translator;
use crate::kit::files;
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::{Details, Focus, Outline, Scan, Transcript};

/// A project's folder, and those in which extensions keep their children's sessions.
const DEPTH: usize = 4;

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let mut sessions: Vec<Box<dyn Transcript>> = Vec::new();
    for root in roots {
        let below = root.join("sessions");
        for path in files::list_files(if below.is_dir() { &below } else { root }, DEPTH, ".jsonl", scan) {
            let Some(id) = id_in(&files::stem(&path)) else { continue };
            sessions.push(Box::new(PiSession { id, log: Log::new(path, scan), head: OnceLock::new() }));
        }
    }
    sessions
}

/// From `TIME_ID`.
fn id_in(name: &str) -> Option<String> {
    Some(name.split_once("Z_")?.1.to_owned())
}

struct PiSession {
    id: String,
    log: Log,
    head: OnceLock<Option<Head>>,
}

struct Head {
    outline: Outline,
    origin: Option<String>,
    copied_lines: u64,
}

impl PiSession {
    fn head(&self) -> Option<&Head> {
        self.head.get_or_init(|| self.read_head()).as_ref()
    }

    /// A fork's copies keep their times, so they are older than its header.
    fn read_head(&self) -> Option<Head> {
        let mut head: Option<Head> = None;
        let damaged = self.log.each_record::<Translator>(|entry, number| {
            let Some(at) = entry.timestamp.time() else { return ControlFlow::Continue(()) };
            match &mut head {
                Some(head) if at < head.outline.opened => head.copied_lines = number,
                Some(_) => return ControlFlow::Break(()),
                None => {
                    // The origin is named by its path, which may be another machine's.
                    let origin = entry
                        .parent_session
                        .string()
                        .and_then(|path| id_in(path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?));
                    let outline = Outline { folder: entry.cwd.str().into(), opened: at, parent_id: None };
                    head = Some(Head { outline, origin, copied_lines: 0 });
                    if !entry.parent_session.is_present() {
                        return ControlFlow::Break(());
                    }
                }
            }
            ControlFlow::Continue(())
        });
        if head.is_none() {
            self.log.report_damage(damaged);
        }
        head
    }
}

impl LoggedSession for PiSession {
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
        let mut title = None;
        self.log.each_marked_record::<Translator>("\"session_info\"", |entry, _| {
            if entry.kind.str() == "session_info" {
                title = entry.name.non_empty();
            }
        });
        // Extensions name a parent for sessions that copy nothing from it.
        let fork = self.head().filter(|head| head.copied_lines > 0);
        Details { title, branch: None, forked_from: fork.and_then(|head| head.origin.clone()) }
    }

    fn translate(&self, focus: &Focus, out: &mut Out) {
        self.log.read(Translator::default(), self.head().map_or(0, |head| head.copied_lines), focus, out);
    }
}
