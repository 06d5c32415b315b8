//! Where an agent's history is, and how to read it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use crate::{Client, Event, Needle, Scan, Window};

/// Looks up an environment variable; an empty one counts as unset.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// Takes events, and may end the read early.
pub type Sink<'a> = &'a mut dyn FnMut(&Event) -> ControlFlow<()>;

pub trait Provider: Client {
    /// The value of `source`.
    fn name(&self) -> &'static str;
    /// The agent's name as its makers write it.
    fn label(&self) -> &'static str;
    /// Where the agent keeps its history for the user with this home.
    fn roots(&self, home: &Path, variables: Variables) -> Vec<PathBuf>;
    /// Lists transcripts by name, reading as little as it can. One session may be found more than once.
    fn discover(&self, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>>;
    /// Parts of a path that mark the agent's own working files, which are never project work.
    fn own_folders(&self) -> &'static [&'static str];
    /// What the person typed in a window of time, from a list that the agent keeps longer than its transcripts.
    fn typed_requests(&self, _roots: &[PathBuf], _window: Window, _scan: &Scan) -> Vec<TypedRequest> {
        Vec::new()
    }
    /// The folders of sessions whose transcripts are gone, by id, where the agent still has them on record.
    fn former_folders(&self, _roots: &[PathBuf], _scan: &Scan) -> HashMap<String, String> {
        HashMap::new()
    }
    /// Markdown lists in which the agent keeps its own memory of a repository.
    fn memory_files(&self, _roots: &[PathBuf], _repository: &str) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// One session's stored history.
pub trait Transcript: Send + Sync {
    fn id(&self) -> &str;
    /// The file or database that holds it.
    fn path(&self) -> &Path;
    /// Its size in bytes, or an estimate; it orders work.
    fn size(&self) -> u64;
    /// False when the name alone shows that it has no parent.
    fn may_have_parent(&self) -> bool {
        true
    }
    /// Subagents that are stored beneath this session and so were not discovered with it.
    fn nested(&self) -> Vec<Box<dyn Transcript>> {
        Vec::new()
    }
    /// What the head says. `None` for a file that holds no session.
    fn outline(&self) -> Option<&Outline>;
    /// The folder to which the agent moved the session for good, if that is not below the one where it started.
    fn moved_to(&self) -> Option<&str> {
        None
    }
    /// The URL of the repository in which it started, where the agent records that.
    fn remote(&self) -> Option<String> {
        None
    }
    /// The newest time in the tail.
    fn last_active(&self) -> Option<Timestamp>;
    /// When the file system says that it was last written: never proof that it is old.
    fn modified(&self) -> Option<Timestamp> {
        None
    }
    /// False if the store keeps only the calls, so that errors and exit codes cannot be known.
    fn has_results(&self) -> bool {
        true
    }
    /// False for a session of a desktop application, which the agent's command line cannot continue.
    fn can_resume(&self) -> bool {
        true
    }
    fn details(&self) -> Details;
    /// For a subagent, the agent's name for its kind, such as `Explore`.
    fn agent_kind(&self) -> Option<String> {
        None
    }

    fn starter(&self) -> Starter {
        Starter::Person
    }
    /// For each needle, whether the stored bytes may hold it. Never false for text that an event holds.
    fn mentions(&self, needles: &[&Needle]) -> Vec<bool>;
    /// Emits the session's own events: at least those in focus, and perhaps others.
    fn read(&self, focus: &Focus, sink: Sink);
}

pub struct TypedRequest {
    pub at: Timestamp,
    pub text: String,
    pub session_id: Option<String>,
    pub folder: Option<String>,
}

pub struct Outline {
    /// The folder where the session started, as recorded.
    pub folder: String,
    /// Not after the session's first event, though it may be that of copied history.
    pub opened: Timestamp,
    pub parent_id: Option<String>,
}

/// Who started a session, as its records say.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Starter {
    #[default]
    Person,
    /// A script or another agent, as with a headless run or an SDK.
    Program,
    /// A program, to have changes reviewed.
    Reviewer,
    /// The agent itself, for its own ends: to judge an approval, or to tidy its memory.
    Upkeep,
}

#[derive(Default)]
pub struct Details {
    /// The person's name for the session, else the agent's.
    pub title: Option<String>,
    pub branch: Option<String>,
    pub forked_from: Option<String>,
}

/// The part of a session that a reader needs, so that the rest can be passed over without being parsed.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    pub window: Window,
    pub only: Option<Wanted<'a>>,
    /// Only how the session ends matters; indexes may then be wrong.
    pub ending_only: bool,
    /// Only tokens and recorded costs matter.
    pub usage_only: bool,
}

/// The only events that a reader needs.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub requests: bool,
    /// Calls whose name or arguments hold this.
    pub calls: Option<&'a Needle>,
}
