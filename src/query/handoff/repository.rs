//! A session's work held against its repository as it is now.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use providers::{Order, paths};
use rustc_hash::FxHashSet;

use super::delivery::Delivery;
use super::destination::Destination;
use crate::answer::handoff::{ChangeState, File};
use crate::extract::Work;
use crate::extract::changes::{Changes, Net};
use crate::extract::test_status::{is_source, is_test_file};
use crate::git::FileState;
use crate::history::Project;
use crate::query::Context;

/// What needs attention first, and then the most changed.
pub fn files(
    context: &Context,
    project: &Project,
    work: &Work,
    delivery: &Delivery,
    destination: &Destination,
) -> Vec<File> {
    let changes = Changes::of(&work.steps, |path| path);
    let changed: Vec<(&str, Net)> = changes.net().map(|(path, net, _)| (path, net)).collect();
    let is_in_a_commit = |path: &str| delivery.files.contains(project.in_repository(path));
    let is_delivered = delivery.is_complete && changed.iter().any(|(path, _)| is_in_a_commit(path));
    // A session can move into a worktree, so each file is asked of the checkout that holds it.
    let holder = |path: &str| context.history().project_at(path.rsplit_once('/').map_or("", |(folder, _)| folder));
    let mut sizes: HashMap<&str, u64> = HashMap::new();
    for touch in work.touches() {
        *sizes.entry(project.in_folder(&touch.path)).or_default() += touch.changed_lines();
    }
    let mut files = Vec::new();
    for group in changed.chunk_by(|a, b| holder(a.0).checkout == holder(b.0).checkout) {
        let holder = holder(group[0].0);
        let inside: Vec<String> =
            group.iter().map(|(path, _)| paths::below(&holder.checkout, path).unwrap_or(path).to_owned()).collect();
        let is_nested = paths::below(&project.checkout, &holder.checkout).is_some();
        let is_ours = (holder.root == project.root || is_nested) && holder.is_checked_out();
        let mut states = Vec::new();
        if is_ours {
            states = context.ask_git(&holder, |repository| repository.file_states(&inside)).unwrap_or_default();
        }
        for (place, (path, change)) in group.iter().enumerate() {
            let is_gone = || {
                !project.path.starts_with("//")
                    && Path::new(&project.path).is_dir()
                    && !path.starts_with("//")
                    && Path::new(path).try_exists().is_ok_and(|exists| !exists)
            };
            let state = match (states.get(place), change) {
                (Some(FileState::Clean), Net::Deleted) | (Some(FileState::Ignored | FileState::Unknown), _) => None,
                (Some(FileState::Clean), _) | (Some(FileState::Absent), Net::Deleted) => Some(ChangeState::Committed),
                (Some(FileState::Dirty), _) | (Some(FileState::Removed), Net::Deleted) => {
                    Some(ChangeState::Uncommitted)
                }
                // Another branch is checked out.
                (Some(FileState::Absent), _) if destination.unmerged_branch.is_some() && is_in_a_commit(path) => {
                    Some(ChangeState::Committed)
                }
                (Some(FileState::Removed | FileState::Absent), _) => Some(ChangeState::Missing),
                (None, _) => (*change != Net::Deleted && is_gone()).then_some(ChangeState::Missing),
            };
            let left_out = is_delivered && is_ours && !is_in_a_commit(path) && state != Some(ChangeState::Uncommitted);
            let is_kept = state == Some(ChangeState::Committed) || is_in_a_commit(path);
            let kept_lines =
                sizes.get(project.in_folder(path)).copied().filter(|_| is_kept && context.is_for_a_person());
            files.push(File { path: project.in_folder(path).to_owned(), change: *change, state, left_out, kept_lines });
        }
    }
    // So many were no scratch files: they were stashed or dropped.
    if is_mostly_gone(&files, |file| file.left_out) {
        files.iter_mut().filter(|file| is_gone_code(file)).for_each(|file| file.left_out = false);
    }
    files.order_by_key(|file| (file.state, Reverse(sizes.get(file.path.as_str()).copied())));
    // A clean file has not always got the edit: that may have been taken back. It still needs no attention.
    for file in files.iter_mut().filter(|file| file.left_out || delivery.is_in_no_commit) {
        file.state.take_if(|state| *state == ChangeState::Committed);
    }
    files
}

/// Whether most of its files are new code that no commit of it has, and that is gone.
pub fn has_lost_most(project: &Project, delivery: &Delivery, files: &[File]) -> bool {
    let is_left_out =
        |file: &File| !delivery.files.contains(project.in_repository(&paths::resolve(&project.path, &file.path)));
    !delivery.commits.is_empty() && is_mostly_gone(files, is_left_out)
}

fn is_mostly_gone(files: &[File], is_left_out: impl Fn(&File) -> bool) -> bool {
    files.iter().filter(|file| is_gone_code(file) && is_left_out(file)).count() * 2 > files.len()
}

fn is_gone_code(file: &File) -> bool {
    let is_code = is_source(&file.path) && !is_test_file(&file.path) && !paths::is_absolute(&file.path);
    is_code && file.change == Net::Created && file.state == Some(ChangeState::Missing)
}

/// Of `files`, those in the project that git does not ignore. One that is gone was most often a note, unless it is code.
pub fn edited_after_commit(project: &Project, work: &Work, delivery: &Delivery, files: &[File]) -> Vec<String> {
    let edited: FxHashSet<&str> = delivery.edited_after(work).map(|path| project.in_folder(path)).collect();
    let is_tracked = |file: &&File| {
        let counts = |state| state != ChangeState::Missing || is_source(&file.path);
        file.change != Net::Deleted && file.state.is_some_and(counts)
    };
    files.iter().filter(is_tracked).map(|file| file.path.clone()).filter(|path| edited.contains(&**path)).collect()
}

/// The files from which it took the marks of a merge conflict, each once.
pub fn resolved_conflicts(project: &Project, work: &Work) -> Vec<String> {
    let resolving = work.touches().filter(|touch| touch.resolves_a_conflict());
    let paths = resolving.map(|touch| project.in_folder(&touch.path));
    paths.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}
