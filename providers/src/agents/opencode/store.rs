//! Finds the sessions of every generation, and presents each once as a transcript.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::{SignedDuration, Timestamp};

use super::Edition;
use super::record::Message;
use super::rows::{self, Schema};
use super::translate::{Standing, Translator};
use super::tree;
use crate::kit::files;
use crate::kit::json;
use crate::kit::out::Out;
use crate::kit::sqlite::Database;
use crate::text::decode;
use crate::{Details, Focus, Needle, Outline, Scan, Sink, Transcript};

/// A message's parts are taken to begin within this long of it.
pub const MAX_MESSAGE_SPAN: SignedDuration = SignedDuration::from_hours(6);
const ENDING_MESSAGES: usize = 8;
/// Counting a session's bytes would mean reading them.
const TYPICAL_MESSAGE_BYTES: u64 = 8 << 10;
const PLACEHOLDER_TITLES: &[&str] = &["New session - ", "Child session - "];

pub struct Header {
    pub id: String,
    pub parent_id: Option<String>,
    pub directory: String,
    pub title: Option<String>,
    pub version: String,
    /// This message and all later ones were undone.
    pub reverted_from: Option<String>,
    pub created: i64,
    pub fork_of: Option<String>,
    pub is_second_generation: bool,
}

pub struct ListedMessage {
    pub id: String,
    pub created: i64,
    pub layout: Layout,
}

pub enum Layout {
    /// A 1.x message, whose parts are kept apart.
    Message,
    /// A 2.x row of this type, which holds its parts.
    Row(String),
}

/// What to fetch of a message.
#[derive(Clone, Copy)]
pub enum Piece {
    Record,
    Parts,
}

enum Backend {
    Tables(Box<Database>, Schema),
    Tree(PathBuf),
}

/// One database or tree.
struct Store {
    edition: &'static Edition,
    scan: Arc<Scan>,
    backend: Backend,
    headers: Vec<Header>,
}

pub type Visit<'v> = &'v mut dyn FnMut(&[u8]) -> ControlFlow<()>;

pub fn discover(edition: &'static Edition, roots: &[PathBuf], scan: &Arc<Scan>) -> Vec<Box<dyn Transcript>> {
    let mut transcripts: Vec<Box<dyn Transcript>> = Vec::new();
    let mut seen_databases = HashSet::new();
    for root in roots {
        let mut databases = if root.is_file() { vec![root.clone()] } else { databases_in(root, edition, scan) };
        databases.retain(|path| seen_databases.insert(path.clone()));
        let mut stores: Vec<Store> =
            databases.iter().filter_map(|path| Store::of_database(path, edition, scan)).collect();
        // A tree that was imported stays behind, stale.
        let imported: HashSet<&str> =
            stores.iter().flat_map(|store| &store.headers).map(|header| &*header.id).collect();
        let storage = root.join("storage");
        let mut headers = if storage.is_dir() { tree::headers(&storage, scan) } else { Vec::new() };
        headers.retain(|header| !imported.contains(&*header.id));
        stores.push(Store { edition, scan: scan.clone(), backend: Backend::Tree(storage), headers });
        for store in stores.into_iter().map(Arc::new) {
            transcripts.extend((0..store.headers.len()).map(|place| OpenCodeSession::boxed(&store, place)));
        }
    }
    transcripts
}

fn databases_in(folder: &Path, edition: &Edition, scan: &Scan) -> Vec<PathBuf> {
    let is_database = |found: &files::Found| {
        !found.is_folder
            && edition.file_stems().any(|stem| found.name().starts_with(stem))
            && found.name().ends_with(".db")
    };
    files::list(folder, 1, scan).into_iter().filter(is_database).map(|found| found.path).collect()
}

impl Store {
    fn of_database(path: &Path, edition: &'static Edition, scan: &Arc<Scan>) -> Option<Self> {
        let database = Database::open(path, scan).map_err(|error| scan.unreadable(path, error)).ok()?;
        let Some((schema, mut headers)) = database.with(scan, rows::headers)? else {
            scan.unreadable(path, "it has none of the tables that we know");
            return None;
        };
        let mut seen = HashSet::new();
        headers.retain(|header| seen.insert(header.id.clone()));
        Some(Self { edition, scan: scan.clone(), backend: Backend::Tables(Box::new(database), schema), headers })
    }

    fn messages(&self, header: &Header) -> Vec<ListedMessage> {
        match &self.backend {
            Backend::Tables(database, schema) => {
                database.with(&self.scan, |sql| rows::messages(sql, *schema, header)).unwrap_or_default()
            }
            Backend::Tree(storage) => tree::messages(storage, header, &self.scan),
        }
    }

    fn has_message_at(&self, header: &Header, created: i64) -> bool {
        match &self.backend {
            Backend::Tables(database, schema) => {
                database.with(&self.scan, |sql| rows::has_message_at(sql, *schema, &header.id, created)) == Some(true)
            }
            Backend::Tree(_) => self.messages(header).iter().any(|message| message.created == created),
        }
    }
}

struct OpenCodeSession {
    store: Arc<Store>,
    place: usize,
    outline: Outline,
    extent: OnceLock<(Option<i64>, u64)>,
}

impl OpenCodeSession {
    fn boxed(store: &Arc<Store>, place: usize) -> Box<dyn Transcript> {
        Box::new(Self::new(store, place))
    }

    fn new(store: &Arc<Store>, place: usize) -> Self {
        let header = &store.headers[place];
        let opened = Timestamp::from_millisecond(header.created).unwrap_or_default();
        let outline = Outline { folder: header.directory.clone(), opened, parent_id: header.parent_id.clone() };
        Self { store: store.clone(), place, outline, extent: OnceLock::new() }
    }

    fn header(&self) -> &Header {
        &self.store.headers[self.place]
    }

    fn extent(&self) -> (Option<i64>, u64) {
        *self.extent.get_or_init(|| match &self.store.backend {
            Backend::Tables(database, schema) => {
                database.with(&self.store.scan, |sql| rows::extent(sql, *schema, self.id())).unwrap_or_default()
            }
            Backend::Tree(_) => {
                let messages = self.store.messages(self.header());
                (messages.last().map(|message| message.created), messages.len() as u64)
            }
        })
    }

    /// How many messages a fork copied, and from where. Copies keep their times, so they are older than their session,
    /// and the origin is the session that holds the last of them as its own.
    fn inheritance(&self, messages: &[ListedMessage]) -> (usize, Option<String>) {
        let header = self.header();
        let older = &messages[..messages.iter().take_while(|message| message.created < header.created).count()];
        let owner = |message: &ListedMessage| {
            let could_own = |other: &&Header| other.created <= message.created && other.directory == header.directory;
            self.store.headers.iter().filter(could_own).find(|other| self.store.has_message_at(other, message.created))
        };
        let origin = header
            .fork_of
            .clone()
            .or_else(|| Some(older.last().and_then(owner).or_else(|| older.first().and_then(owner))?.id.clone()));
        let is_marked = header.title.as_ref().is_some_and(|title| title.contains("(fork #"));
        (if origin.is_some() || is_marked { older.len() } else { 0 }, origin)
    }

    /// For each message, the part of its cost that is its subagents', and is counted with them.
    fn delegated_costs(&self, messages: &[ListedMessage]) -> Vec<f64> {
        let mut costs = vec![0.0; messages.len()];
        let headers = if self.store.edition.cost_includes_subagents { &self.store.headers[..] } else { &[] };
        for (place, header) in
            headers.iter().enumerate().filter(|(_, other)| other.parent_id.as_deref() == Some(self.id()))
        {
            let child_messages = self.store.messages(header);
            Self::new(&self.store, place).fetching(|fetch| {
                for message in &child_messages {
                    let Some(caller) = messages.iter().rposition(|own| own.created <= message.created) else {
                        continue;
                    };
                    fetch(message, Piece::Record, &mut |bytes| {
                        costs[caller] += json::object::<Message>(&decode(bytes))
                            .and_then(|record| record.cost.number())
                            .unwrap_or(0.0);
                        ControlFlow::Break(())
                    });
                }
            });
        }
        costs
    }

    /// Gives `work` a way to fetch a piece of a message.
    fn fetching(&self, work: impl FnOnce(&mut dyn FnMut(&ListedMessage, Piece, Visit))) {
        let scan = &*self.store.scan;
        match &self.store.backend {
            Backend::Tree(storage) => work(&mut |message, piece, visit| {
                if let Piece::Parts = piece {
                    tree::each_part(storage, &message.id, scan, visit);
                } else if let Some(text) = tree::message(storage, self.id(), &message.id, scan) {
                    let _ = visit(text.as_bytes());
                }
            }),
            Backend::Tables(database, _) => drop(database.with(scan, |sql| {
                let mut result = Ok(());
                work(&mut |message, piece, visit| {
                    let query = match (&message.layout, piece) {
                        (Layout::Row(_), _) => rows::ROW,
                        (Layout::Message, Piece::Parts) => rows::PARTS_OF_MESSAGE,
                        (Layout::Message, Piece::Record) => rows::MESSAGE,
                    };
                    if result.is_ok() {
                        result = rows::each(sql, query, &message.id, visit);
                    }
                });
                result
            })),
        }
    }
}

impl Transcript for OpenCodeSession {
    fn id(&self) -> &str {
        &self.header().id
    }

    fn path(&self) -> &Path {
        match &self.store.backend {
            Backend::Tables(database, _) => &database.path,
            Backend::Tree(storage) => storage,
        }
    }

    fn size(&self) -> u64 {
        self.extent().1 * TYPICAL_MESSAGE_BYTES
    }

    fn may_have_parent(&self) -> bool {
        self.outline.parent_id.is_some()
    }

    fn outline(&self) -> Option<&Outline> {
        Some(&self.outline)
    }

    fn last_active(&self) -> Option<Timestamp> {
        Timestamp::from_millisecond(self.extent().0?).ok()
    }

    fn details(&self) -> Details {
        let title = self
            .header()
            .title
            .clone()
            .filter(|title| !PLACEHOLDER_TITLES.iter().any(|start| title.starts_with(start)));
        Details { title, branch: None, forked_from: self.inheritance(&self.store.messages(self.header())).1 }
    }

    /// The task tool ends a subagent's title with `(@explore subagent)`.
    fn agent_kind(&self) -> Option<String> {
        let (_, kind) = self.header().title.as_deref()?.strip_suffix(" subagent)")?.rsplit_once("(@")?;
        Some(kind.to_owned())
    }

    fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        let scan = &*self.store.scan;
        let mut found = vec![false; needles.len()];
        let mut look = |bytes: &[u8]| {
            if Needle::mark(needles, bytes, &mut found) || scan.is_stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let _ = look(self.header().title.as_deref().unwrap_or("").as_bytes());
        match &self.store.backend {
            Backend::Tables(database, schema) => {
                database.with(scan, |sql| {
                    rows::all_text(*schema).try_for_each(|query| rows::each(sql, query, self.id(), &mut look))
                });
            }
            Backend::Tree(storage) => {
                self.store
                    .messages(self.header())
                    .iter()
                    .for_each(|message| tree::each_part(storage, &message.id, scan, &mut look));
            }
        }
        found
    }

    fn read(&self, focus: &Focus, sink: Sink) {
        let scan = &*self.store.scan;
        let header = self.header();
        let messages = self.store.messages(header);
        let reverted = messages
            .iter()
            .position(|message| Some(&message.id) == header.reverted_from.as_ref())
            .unwrap_or(messages.len());
        let (copied, _) = self.inheritance(&messages);
        let first = if focus.ending_only { copied.max(reverted.saturating_sub(ENDING_MESSAGES)) } else { copied };
        let window = focus.window.widened(MAX_MESSAGE_SPAN);
        let mut translator =
            Translator::new(self.store.edition, header, focus.only, Out::new(&self.outline, scan, sink));
        let delegated_costs = self.delegated_costs(&messages);
        self.fetching(|fetch| {
            for (number, message) in messages.iter().enumerate().skip(first) {
                let at = Timestamp::from_millisecond(message.created).unwrap_or(self.outline.opened);
                if translator.out.is_done() || scan.is_stopped() {
                    break;
                }
                if window.contains(at) {
                    translator.delegated_cost = delegated_costs[number];
                    let standing = if number < reverted { Standing::Kept } else { Standing::Reverted };
                    translator.message(message, number as u64, at, standing, &mut |piece, visit| {
                        fetch(message, piece, visit)
                    });
                }
            }
        });
        scan.skipped(self.path(), self.id(), translator.damaged);
    }
}
