//! Which sessions there are, and which of them need to be read.

mod calendar;
mod deleted;
mod exclusion;
mod filter;
mod lookup;
mod problems;
mod progress;
mod project;
mod relay;
mod scan;
mod session;
mod settings;
pub mod time;
mod worktrees;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use providers::{Order, Provider, Scan, Starter, Window};

pub use exclusion::Exclusion;
pub use filter::{Filter, ProjectFilter};
pub use progress::Progress;
pub use project::Project;
use project::Projects;
pub use scan::recency;
pub use session::{Facts, InlineSubagents, Session};
pub use settings::{Settings, Source};

use crate::parallel;

/// A damaged store can name parents in a circle.
const MAX_SUBAGENT_DEPTH: usize = 16;

/// The history as one call sees it. Nothing here outlives the call.
pub struct History {
    pub settings: Arc<Settings>,
    pub scan: Arc<Scan>,
    progress: Arc<Progress>,
    sources: Vec<SourceSessions>,
    projects: Projects,
    /// That of the first selection, which is what the call is about.
    asked_window: OnceLock<Window>,
}

/// One source's sessions, apart from the subagents that are stored beneath theirs.
struct SourceSessions {
    provider: &'static dyn Provider,
    sessions: Vec<Session>,
    /// By id, the index in `sessions`.
    positions: HashMap<String, usize>,
    children: OnceLock<HashMap<String, Vec<Session>>>,
}

impl History {
    /// Lists the files of one source, or of all. Nothing is read yet.
    pub fn open(settings: &Arc<Settings>, only: Option<&dyn Provider>, progress: &Arc<Progress>) -> Self {
        let scan = Scan::new(progress.stop.clone());
        let sources = parallel::filter_map(&settings.sources, |source| {
            let is_wanted = only.is_none_or(|only| only.name() == source.provider.name());
            is_wanted.then(|| SourceSessions::new(source, settings, &scan))
        });
        Self {
            settings: settings.clone(),
            scan,
            progress: progress.clone(),
            sources,
            projects: Projects::default(),
            asked_window: OnceLock::new(),
        }
    }

    /// The top-level sessions that pass the filter, as far as their heads and tails tell, in no order.
    pub fn select(&self, filter: &Filter) -> Vec<Session> {
        self.asked_window.get_or_init(|| filter.window);
        let near = self.of_listed(|session| session.may_overlap(filter.window).then(|| self.root_of(session)));
        let mut seen = HashSet::new();
        let distinct: Vec<Session> = near.into_iter().filter(|session| seen.insert(session.key())).collect();
        parallel::filter_map(&distinct, |session| self.is_in_project(session, filter).then(|| session.clone()))
    }

    /// As [`Self::select`], last active first, and without an agent's own upkeep. Heads are read only as far as the caller goes.
    pub fn newest_first(&self, filter: &Filter) -> impl Iterator<Item = Session> {
        let is_narrow = filter.project.is_some() || !filter.window.is_open();
        let mut sessions = if is_narrow { self.select(filter) } else { self.listed().cloned().collect() };
        // The sort needs every tail, and would read them one by one.
        parallel::map(&sessions, Session::last_active);
        sessions.order_by(Session::newer_first);
        sessions
            .into_iter()
            .filter(move |session| is_narrow || (self.parent_of(session).is_none() && self.is_visible(session)))
            .filter(|session| session.starter() != Starter::Upkeep)
    }

    /// The session, and then its subagents at every depth.
    pub fn family(&self, session: &Session) -> Vec<Session> {
        let root = self.root_of(session);
        let nested = root.nested();
        let mut beneath: HashMap<&str, Vec<&Session>> = HashMap::new();
        for child in &nested {
            // Whatever is stored beneath a session belongs to it, even when the subagent between them is gone.
            let parent = if root.key() == session.key() { Some(&root.id) } else { child.parent_id() };
            beneath.entry(parent.map_or("", String::as_str)).or_default().push(child);
        }
        let mut family = vec![session.clone()];
        let mut seen = HashSet::from([session.id.clone()]);
        let mut next = 0;
        while let Some(parent) = family.get(next).cloned() {
            let apart =
                self.source_of(&parent).and_then(|source| source.children().get(&parent.id)).into_iter().flatten();
            let mut children: Vec<&Session> = beneath.remove(&*parent.id).into_iter().flatten().chain(apart).collect();
            children.retain(|child| self.is_visible(child) && seen.insert(child.id.clone()));
            children.order_by_key(|child| (child.opened(), &child.id));
            family.extend(children.into_iter().cloned());
            next += 1;
        }
        family
    }

    pub fn project_of(&self, session: &Session) -> Arc<Project> {
        self.project_at(session.folder())
    }

    pub fn project_at(&self, folder: &str) -> Arc<Project> {
        self.projects.at(folder, self)
    }

    /// Every project that has a session, once however many folders it has, by path.
    pub fn projects(&self, filter: Option<&ProjectFilter>) -> Vec<Arc<Project>> {
        let mut all = self.every_folder();
        all.retain(|project| !self.settings.excludes(project) && filter.is_none_or(|filter| filter.matches(project)));
        all.order_by(|a, b| (&a.root, &a.path).cmp(&(&b.root, &b.path)));
        all.dedup_by(|a, b| a.root == b.root);
        all
    }

    /// The projects that are hidden, for stores that know a project by a name or a slug that others may share.
    pub fn excluded(&self) -> Vec<Arc<Project>> {
        let mut all = if self.settings.has_exclusions() { self.every_folder() } else { Vec::new() };
        all.retain(|project| self.settings.excludes(project));
        all
    }

    fn every_folder(&self) -> Vec<Arc<Project>> {
        parallel::map(&self.folders(), |folder| self.project_at(folder))
    }

    /// Each once.
    fn folders(&self) -> Vec<&str> {
        let all = self.of_listed(|session| Some(session.folders())).into_iter().flatten();
        Vec::from_iter(all.filter(|folder| !folder.is_empty()).collect::<HashSet<_>>())
    }

    fn remote_at(&self, folder: &str) -> Option<String> {
        self.listed().filter(|session| session.folder() == folder).find_map(Session::remote)
    }

    /// More than one if the session moved.
    fn projects_of(&self, session: &Session) -> impl Iterator<Item = Arc<Project>> {
        session.folders().map(|folder| self.project_at(folder))
    }

    fn listed(&self) -> impl Iterator<Item = &Session> {
        self.sources.iter().flat_map(|source| &source.sessions)
    }

    fn of_listed<'h, T: Send>(&'h self, read: impl Fn(&'h Session) -> Option<T> + Sync) -> Vec<T> {
        let listed: Vec<&Session> = self.listed().collect();
        parallel::filter_map(&listed, |session| if self.scan.is_stopped() { None } else { read(session) })
    }

    fn source_of(&self, session: &Session) -> Option<&SourceSessions> {
        self.sources.iter().find(|source| source.provider.name() == session.source())
    }

    /// A subagent whose parent is gone has none, and stands as a session of its own.
    fn parent_of(&self, session: &Session) -> Option<&Session> {
        let source = self.source_of(session)?;
        let parent = session.owner_id().or(session.parent_id()).filter(|parent| **parent != session.id)?;
        source.positions.get(parent).map(|position| &source.sessions[*position])
    }

    /// The top-level session that a subagent serves; any other session is its own.
    pub fn root_of(&self, session: &Session) -> Session {
        std::iter::successors(Some(session), |child| self.parent_of(child))
            .take(MAX_SUBAGENT_DEPTH)
            .last()
            .unwrap_or(session)
            .clone()
    }

    fn is_visible(&self, session: &Session) -> bool {
        // A subagent may work elsewhere, but it is part of its session's work.
        let is_hidden = || {
            let root = self.root_of(session);
            self.projects_of(session).chain(self.projects_of(&root)).any(|project| self.settings.excludes(&project))
        };
        session.opened().is_some() && !(self.settings.has_exclusions() && is_hidden())
    }

    fn is_in_project(&self, session: &Session, filter: &Filter) -> bool {
        let is_in = |wanted: &ProjectFilter| self.projects_of(session).any(|project| wanted.matches(&project));
        self.is_visible(session) && filter.project.as_ref().is_none_or(is_in)
    }
}

impl SourceSessions {
    /// A session that is found twice counts once: the copy that goes furthest.
    fn new(source: &Source, settings: &Settings, scan: &Arc<Scan>) -> Self {
        let found = source.provider.discover(&source.roots, scan);
        let mut sessions = Vec::<Session>::with_capacity(found.len());
        let mut positions = HashMap::with_capacity(found.len());
        for session in
            found.into_iter().map(|transcript| Session::new(source.provider, transcript, None, settings.redactor))
        {
            let position = *positions.entry(session.id.clone()).or_insert(sessions.len());
            match sessions.get_mut(position) {
                Some(twin) if (session.last_active(), session.size()) > (twin.last_active(), twin.size()) => {
                    *twin = session
                }
                Some(_) => {}
                None => sessions.push(session),
            }
        }
        Self { provider: source.provider, sessions, positions, children: OnceLock::new() }
    }

    fn children(&self) -> &HashMap<String, Vec<Session>> {
        if let Some(children) = self.children.get() {
            return children;
        }
        // Heads are read before the cell is locked: a thread that waits on rayon may steal work that needs the cell.
        let pairs = parallel::filter_map(&self.sessions, |child| Some((child.parent_id()?, child)));
        self.children.get_or_init(|| {
            let mut children: HashMap<String, Vec<Session>> = HashMap::new();
            for (parent, child) in pairs {
                children.entry(parent.clone()).or_default().push(child.clone());
            }
            children
        })
    }
}
