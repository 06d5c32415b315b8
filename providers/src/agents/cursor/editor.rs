//! The editor's `state.vscdb`. Only keys of conversations are read, in `cursorDiskKV`: the other table holds the login.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use rusqlite::types::ValueRef;

use super::tools::VOCABULARY;
use crate::kit::json::{self, record};
use crate::kit::out::{Out, Place};
use crate::kit::sqlite::Database;
use crate::kit::tools::{ToolCall, ToolResult};
use crate::text::decode;
use crate::{Details, Focus, Kind, Needle, Outcome, Outline, Scan, Sink, Text, Transcript};

/// Below a system's folder for applications.
pub const DATABASE: &str = "Cursor/User/globalStorage/state.vscdb";
/// Counting a conversation's bytes would mean reading them.
const TYPICAL_MESSAGE_BYTES: u64 = 8 << 10;
const FROM_PERSON: &str = "1";

record!(Composer in camelCase {
    name, created_at, last_updated_at, full_conversation_headers_only, workspace_identifier: Workspace<'a>,
});
record!(Workspace { uri: Uri<'a> });
record!(Uri in camelCase { fs_path });
record!(Bubble in camelCase {
    kind = "type", bubble_id, created_at, text, thinking: Thinking<'a>, tool_former_data: StoredCall<'a>,
});
record!(Thinking { text });
record!(StoredCall in camelCase { name, status, raw_args, params, result, error, user_decision });
record!(ShellResult in camelCase { output, exit_code });

record!(RequestContext in camelCase { project_layouts });
record!(Layout in camelCase { list_dir_v2_result: Listing<'a> });
record!(Listing in camelCase { directory_tree_root: TreeRoot<'a> });
record!(TreeRoot in camelCase { abs_path });

struct Store {
    database: Database,
    scan: Arc<Scan>,
}

impl Store {
    /// The value of one key.
    fn value(&self, key: &str) -> Option<String> {
        self.first("SELECT value FROM cursorDiskKV WHERE key = ?", key)
    }

    /// The first value whose key begins with `start` and a colon.
    fn value_below(&self, start: &str) -> Option<String> {
        self.first("SELECT value FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';' LIMIT 1", start)
    }

    fn first(&self, query: &str, key: &str) -> Option<String> {
        self.database.with(&self.scan, |sql| {
            let mut statement = sql.prepare_cached(query)?;
            let mut rows = statement.query([key])?;
            Ok(match rows.next()?.map(|row| row.get_ref(0)).transpose()? {
                Some(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => Some(decode(bytes).into_owned()),
                _ => None,
            })
        })?
    }
}

pub fn conversations(path: &Path, scan: &Arc<Scan>) -> Vec<Conversation> {
    let Ok(database) = Database::open(path, scan).map_err(|error| scan.unreadable(path, error)) else {
        return Vec::new();
    };
    let keys: Option<Vec<String>> = database.with(scan, |sql| {
        let query = "SELECT key FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'";
        sql.prepare(query)?.query_map([], |row| row.get(0))?.collect()
    });
    let store = Arc::new(Store { database, scan: scan.clone() });
    let ids = keys.iter().flatten().filter_map(|key| key.strip_prefix("composerData:"));
    ids.map(|id| Conversation {
        id: id.to_owned(),
        store: store.clone(),
        header: OnceLock::new(),
        outline: OnceLock::new(),
    })
    .collect()
}

pub struct Conversation {
    pub id: String,
    store: Arc<Store>,
    header: OnceLock<Option<Header>>,
    outline: OnceLock<Outline>,
}

struct Header {
    title: Option<String>,
    folder: Option<String>,
    created: Timestamp,
    updated: Option<Timestamp>,
    /// The ids of its messages, in order. Never empty.
    messages: Vec<String>,
}

impl Conversation {
    /// `None` for a draft.
    fn header(&self) -> Option<&Header> {
        let read = || {
            let text = self.store.value(&format!("composerData:{}", self.id))?;
            let Some(composer) = json::object::<Composer>(&text) else {
                self.store.scan.skipped(self.path(), &self.id, 1);
                return None;
            };
            let listed: Vec<Bubble> = composer.full_conversation_headers_only.list();
            let header = Header {
                title: composer.name.non_empty(),
                folder: composer.workspace_identifier.uri.fs_path.non_empty(),
                created: composer.created_at.time()?,
                updated: composer.last_updated_at.time(),
                messages: listed.iter().filter_map(|bubble| bubble.bubble_id.non_empty()).collect(),
            };
            if header.messages.is_empty() { None } else { Some(header) }
        };
        self.header.get_or_init(read).as_ref()
    }

    fn message(&self, id: &str) -> Option<String> {
        self.store.value(&format!("bubbleId:{}:{id}", self.id))
    }

    fn time_of(&self, message: Option<&String>) -> Option<Timestamp> {
        json::object::<Bubble>(&self.message(message?)?)?.created_at.time()
    }

    /// Older conversations name their folder only in the file tree that was sent with a request.
    fn folder_sent(&self) -> Option<String> {
        let context = self.store.value_below(&format!("messageRequestContext:{}", self.id))?;
        let layout = json::object::<RequestContext>(&context)?.project_layouts.items().first()?.key();
        json::object::<Layout>(&layout)?.list_dir_v2_result.directory_tree_root.abs_path.non_empty()
    }
}

impl Transcript for Conversation {
    fn id(&self) -> &str {
        &self.id
    }

    fn path(&self) -> &Path {
        &self.store.database.path
    }

    fn size(&self) -> u64 {
        self.header().map_or(0, |header| header.messages.len() as u64 * TYPICAL_MESSAGE_BYTES)
    }

    fn may_have_parent(&self) -> bool {
        false
    }

    fn outline(&self) -> Option<&Outline> {
        let header = self.header()?;
        Some(self.outline.get_or_init(|| Outline {
            folder: header.folder.clone().or_else(|| self.folder_sent()).unwrap_or_default(),
            // The conversation's own time can be days off.
            opened: self.time_of(header.messages.first()).unwrap_or(header.created),
            parent_id: None,
        }))
    }

    fn last_active(&self) -> Option<Timestamp> {
        let header = self.header()?;
        self.time_of(header.messages.last()).or(header.updated)
    }

    fn can_resume(&self) -> bool {
        false
    }

    fn details(&self) -> Details {
        Details { title: self.header().and_then(|header| header.title.clone()), ..Details::default() }
    }

    fn mentions(&self, needles: &[&Needle]) -> Vec<bool> {
        let mut found = vec![false; needles.len()];
        if let Some(header) = self.header() {
            let mut texts =
                header.title.clone().into_iter().chain(header.messages.iter().filter_map(|id| self.message(id)));
            texts.any(|text| Needle::mark(needles, text.as_bytes(), &mut found) || self.store.scan.is_stopped());
        }
        found
    }

    fn read(&self, _: &Focus, sink: Sink) {
        let Some((header, outline)) = self.header().zip(self.outline()) else { return };
        let scan = &*self.store.scan;
        let mut out = Out::new(outline, scan, sink);
        let mut damaged = 0;
        for id in &header.messages {
            if out.is_done() || scan.is_stopped() {
                break;
            }
            out.index += 1;
            // Cursor lists messages that it has not stored.
            let Some(text) = self.message(id) else { continue };
            match json::object::<Bubble>(&text) {
                Some(bubble) => translate(&bubble, &out.place(id.into(), bubble.created_at.time()), &mut out),
                None => damaged += 1,
            }
        }
        scan.skipped(self.path(), &self.id, damaged);
    }
}

/// Token counts are left out: they are stored for few messages, and not in full.
fn translate(bubble: &Bubble, place: &Place, out: &mut Out) {
    let stored = &bubble.tool_former_data;
    if bubble.thinking.text.has_text() {
        out.emit(place, Kind::Reasoning(Text::stored(bubble.thinking.text)));
    }
    if let Some(text) = bubble.text.non_empty() {
        if bubble.kind.json() == FROM_PERSON {
            out.ask(place, text.trim());
        } else {
            out.emit(place, Kind::Message { text: Text::plain(text), interim: stored.name.is_present() });
        }
    }
    if let Some(name) = stored.name.string() {
        let arguments = if stored.raw_args.has_text() { stored.raw_args } else { stored.params };
        settle(&VOCABULARY.call(&name, &arguments.key(), place, out), stored, out);
    }
}

fn settle(call: &ToolCall, stored: &StoredCall, out: &mut Out) {
    let text = stored.result.key();
    let result = match &*stored.status.str() {
        _ if stored.user_decision.str() == "rejected" => ToolResult::silent(Outcome::Refused),
        "completed" if call.is_shell() => {
            let shell: ShellResult = json::object(&text).unwrap_or_default();
            ToolResult::new(
                shell.exit_code.number().map_or(Outcome::Unknown, Outcome::Exited),
                Text::stored(shell.output),
            )
        }
        "completed" => ToolResult::new(Outcome::Succeeded, Text::plain(&*text)),
        "error" => ToolResult::new(Outcome::Failed, Text::plain(stored.error.key())),
        "cancelled" => ToolResult::silent(Outcome::Stopped),
        _ => ToolResult::silent(Outcome::Unanswered),
    };
    call.emit(result, out);
}
