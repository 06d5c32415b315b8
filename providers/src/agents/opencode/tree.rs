//! The first generation's tree: one JSON file for each session, message and part.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::record::{Message, Project, Revert, Session};
use super::store::{Header, Layout, ListedMessage};
use crate::kit::{files, json};
use crate::{Order, Scan};

fn json_files(folder: &Path, depth: usize, scan: &Scan) -> Vec<PathBuf> {
    files::list_files(folder, depth, ".json", scan)
}

/// Ids come from file names and never from contents, as they are joined to paths.
fn id_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(path: &Path, scan: &Scan) -> Option<String> {
    files::read_small(path).map_err(|error| scan.unreadable(path, error)).ok()
}

pub fn headers(storage: &Path, scan: &Scan) -> Vec<Header> {
    let header = |path: PathBuf| {
        let text = read(&path, scan)?;
        let Some(session) = json::object::<Session>(&text) else {
            scan.unreadable(&path, "not a JSON object");
            return None;
        };
        Some(Header {
            id: id_of(&path),
            parent_id: session.parent_id.non_empty(),
            directory: session.directory.non_empty().or_else(|| project_folder(storage, &path)).unwrap_or_default(),
            title: session.title.non_empty(),
            version: session.version.str().into(),
            reverted_from: session.revert.object::<Revert>().message_id.non_empty(),
            created: session.time.created.number().unwrap_or(0),
            fork_of: None,
            is_second_generation: false,
        })
    };
    json_files(&storage.join("session"), 2, scan).into_iter().filter_map(header).collect()
}

/// The earliest sessions name no folder, but are filed under their project's id.
fn project_folder(storage: &Path, session: &Path) -> Option<String> {
    let project = storage.join("project").join(session.parent()?.file_name()?).with_added_extension("json");
    json::object::<Project>(&files::read_small(&project).ok()?)?.worktree.non_empty().filter(|folder| folder != "/")
}

pub fn messages(storage: &Path, header: &Header, scan: &Scan) -> Vec<ListedMessage> {
    let listed = |path: PathBuf| {
        let text = read(&path, scan)?;
        let created = json::object::<Message>(&text).and_then(|message| message.time.created.number());
        Some(ListedMessage { id: id_of(&path), created: created.unwrap_or(header.created), layout: Layout::Message })
    };
    let mut all: Vec<ListedMessage> =
        json_files(&storage.join("message").join(&header.id), 1, scan).into_iter().filter_map(listed).collect();
    all.order_by_key(|message| message.created);
    all
}

pub fn message(storage: &Path, session: &str, id: &str, scan: &Scan) -> Option<String> {
    read(&storage.join("message").join(session).join(format!("{id}.json")), scan)
}

pub fn each_part(storage: &Path, message: &str, scan: &Scan, visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) {
    let mut parts =
        json_files(&storage.join("part").join(message), 1, scan).into_iter().filter_map(|path| read(&path, scan));
    let _ = parts.try_for_each(|part| visit(part.as_bytes()));
}
