//! The folder that a project's store stands for. No session names it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::record::StoredCall;
use super::translate::{Translator, VOCABULARY};
use crate::kit::files;
use crate::kit::json::{self, record};
use crate::kit::log::Log;
use crate::{Scan, paths};

record!(Registry { projects });

/// One folder under `tmp/`. Its name is a slug or, in early versions, the SHA-256 of the project's path.
pub struct Project {
    store: PathBuf,
    /// Its sessions' files.
    pub chats: Vec<PathBuf>,
    folder: OnceLock<String>,
}

impl Project {
    pub fn new(store: PathBuf, scan: &Scan) -> Self {
        let is_chat = |found: &files::Found| {
            !found.is_folder && (found.name().ends_with(".json") || found.name().ends_with(".jsonl"))
        };
        let chats = files::list(&store.join("chats"), 2, scan).into_iter().filter(is_chat).map(|found| found.path);
        Self { chats: chats.collect(), store, folder: OnceLock::new() }
    }

    pub fn is_named_by_hash(&self) -> bool {
        let name = self.name();
        name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Empty if nothing tells.
    pub fn folder(&self, scan: &Arc<Scan>) -> &str {
        self.folder.get_or_init(|| {
            let marked = files::read_small(&self.store.join(".project_root")).ok().map(|text| text.trim().to_owned());
            marked.or_else(|| self.registered()).or_else(|| self.above_a_file(scan)).unwrap_or_default()
        })
    }

    fn name(&self) -> &str {
        self.store.file_name().and_then(|name| name.to_str()).unwrap_or("")
    }

    fn is_hash_of(&self, folder: &str) -> bool {
        Sha256::digest(folder).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == self.name()
    }

    fn registered(&self) -> Option<String> {
        let text = files::read_small(&self.store.parent()?.with_file_name("projects.json")).ok()?;
        let mut projects = json::object::<Registry>(&text)?.projects.members().into_iter();
        projects.find(|(folder, slug)| slug.str() == self.name() || self.is_hash_of(folder)).map(|(folder, _)| folder)
    }

    /// Tries the hash on the folders above each file that a tool was given.
    fn above_a_file(&self, scan: &Arc<Scan>) -> Option<String> {
        if self.is_named_by_hash() { self.chats.iter().find_map(|chat| self.above_a_file_of(chat, scan)) } else { None }
    }

    fn above_a_file_of(&self, chat: &Path, scan: &Arc<Scan>) -> Option<String> {
        let mut found = None;
        Log::new(chat.to_owned(), scan).each_record::<Translator>(|record, _| {
            for call in record.tool_calls.list::<StoredCall>() {
                let Some(file) = call.result_display.file_path.non_empty().or(VOCABULARY.path_in(call.args)) else {
                    continue;
                };
                found = paths::ancestors(&file).find(|folder| self.is_hash_of(folder)).map(str::to_owned);
                if found.is_some() {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
        found
    }
}
