//! Finds the conversations. One that has a transcript is read from that, and takes only its title from the editor.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::editor::{self, Conversation};
use super::record::Input;
use super::tools::{self, VOCABULARY};
use super::translate::Translator;
use super::{project, words};
use crate::kit::files;
use crate::kit::log::{Log, LoggedSession};
use crate::kit::out::Out;
use crate::{Details, Focus, Needle, Outline, Scan, Transcript};

/// `PARENT/subagents/ID.jsonl`.
const DEPTH: usize = 3;

pub fn discover(roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let (databases, folders): (Vec<_>, Vec<_>) = roots.iter().partition(|root| root.is_file());
    let conversations = databases.into_iter().flat_map(|path| editor::conversations(path, scan));
    let mut in_editor: HashMap<String, Conversation> = conversations.map(|found| (found.id.clone(), found)).collect();
    let mut sessions: Vec<Box<dyn Transcript>> = Vec::new();
    for store in folders.into_iter().flat_map(|root| files::list_folders(&root.join("projects"), scan)) {
        let project = Arc::new(Project::new(&store, scan));
        for (place, file) in project.files.iter().enumerate() {
            let twin = in_editor.remove(&file.id);
            sessions.push(Box::new(CursorSession { project: project.clone(), place, twin, outline: OnceLock::new() }));
        }
    }
    sessions.extend(in_editor.into_values().map(|conversation| Box::new(conversation) as Box<dyn Transcript>));
    sessions
}

/// One folder under `projects/`.
struct Project {
    slug: String,
    files: Vec<TranscriptFile>,
    folder: OnceLock<String>,
}

struct TranscriptFile {
    id: String,
    log: Log,
    survey: OnceLock<Survey>,
}

/// What other agents have in a head or a tail is spread over the whole file. Without results, that is small.
#[derive(Default)]
struct Survey {
    first_query: Option<String>,
    first_time: Option<Timestamp>,
    last_time: Option<Timestamp>,
    folder: Option<String>,
    /// The prompts that it gave to subagents.
    briefs: Vec<String>,
}

impl Project {
    fn new(store: &Path, scan: &Arc<Scan>) -> Self {
        let paths = files::list_files(&store.join("agent-transcripts"), DEPTH, ".jsonl", scan);
        let file = |path: PathBuf| TranscriptFile {
            id: files::stem(&path),
            log: Log::new(path, scan),
            survey: OnceLock::new(),
        };
        Self { slug: files::stem(store), files: paths.into_iter().map(file).collect(), folder: OnceLock::new() }
    }

    fn folder(&self) -> &str {
        self.folder.get_or_init(|| {
            let named = self.files.iter().find_map(|file| self.survey(file).folder.clone());
            named.unwrap_or_else(|| project::guess(&self.slug))
        })
    }

    fn survey<'f>(&self, file: &'f TranscriptFile) -> &'f Survey {
        file.survey.get_or_init(|| {
            let mut survey = Survey::default();
            let damaged = file.log.each_record::<Translator>(|record, _| {
                if record.role.str() == "user" {
                    let text = record.text().unwrap_or_default();
                    let time = words::time(&text);
                    survey.first_time = survey.first_time.or(time);
                    survey.last_time = survey.last_time.max(time);
                    survey.first_query = survey.first_query.take().or_else(|| words::typed(&text).map(str::to_owned));
                }
                for (name, arguments) in record.calls().map(tools::called) {
                    if matches!(&*name, "Task" | "Subagent") {
                        survey.briefs.push(arguments.object::<Input>().prompt.str().trim().to_owned());
                    } else if survey.folder.is_none() {
                        survey.folder =
                            VOCABULARY.path_in(arguments).and_then(|path| project::above(&path, &self.slug));
                    }
                }
                ControlFlow::Continue(())
            });
            if survey.first_query.is_none() {
                file.log.report_damage(damaged);
            }
            survey
        })
    }

    /// A subagent lies beneath its session, or beside it with nothing but its brief to show whose it is.
    fn parent_of(&self, file: &TranscriptFile) -> Option<String> {
        let folder = file.log.file().path.parent()?;
        if folder.ends_with("subagents") {
            return folder.parent().map(files::stem);
        }
        let own = self.survey(file);
        let query = own.first_query.as_ref()?;
        let is_parent = |other: &&TranscriptFile| {
            let survey = self.survey(other);
            survey.briefs.contains(query)
                && survey.first_query != own.first_query
                && survey.first_time <= own.first_time
        };
        let parent = self.files.iter().filter(is_parent).max_by_key(|other| self.survey(other).first_time)?;
        Some(parent.id.clone())
    }
}

struct CursorSession {
    project: Arc<Project>,
    place: usize,
    /// The same conversation in the editor's database.
    twin: Option<Conversation>,
    outline: OnceLock<Option<Outline>>,
}

impl CursorSession {
    fn file(&self) -> &TranscriptFile {
        &self.project.files[self.place]
    }

    fn title(&self) -> Option<String> {
        self.twin.as_ref()?.details().title
    }

    /// Older transcripts hold no time at all, and then have that of their file.
    fn time_or_modified(&self, time: Option<Timestamp>) -> Option<Timestamp> {
        time.or_else(|| self.file().log.file().modified())
    }
}

impl LoggedSession for CursorSession {
    fn log(&self) -> &Log {
        &self.file().log
    }

    fn id(&self) -> &str {
        &self.file().id
    }

    fn may_have_parent(&self) -> bool {
        true
    }

    fn outline(&self) -> Option<&Outline> {
        let read = || {
            let survey = self.project.survey(self.file());
            survey.first_query.as_ref()?;
            let opened = self.time_or_modified(survey.first_time)?;
            Some(Outline {
                folder: self.project.folder().to_owned(),
                opened,
                parent_id: self.project.parent_of(self.file()),
            })
        };
        self.outline.get_or_init(read).as_ref()
    }

    fn last_active(&self) -> Option<Timestamp> {
        self.time_or_modified(self.project.survey(self.file()).last_time)
    }

    fn has_results(&self) -> bool {
        false
    }

    fn can_resume(&self) -> bool {
        self.twin.is_none()
    }

    fn details(&self) -> Details {
        Details { title: self.title(), ..Details::default() }
    }

    fn mark_elsewhere(&self, needles: &[&Needle], found: &mut [bool]) {
        Needle::mark(needles, self.title().unwrap_or_default().as_bytes(), found);
    }

    fn translate(&self, _: &Focus, out: &mut Out) {
        // The time of any line is that of a request before it, so none is passed over.
        self.file().log.read(Translator::default(), 0, &Focus::default(), out);
    }
}
