//! The edits of one file, in every session.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::SignedDuration;
use providers::{Focus, Needle, Order, Wanted, Window, paths};

use super::likeness::likeness;
use super::{Context, Found, candidates, of_commit};
use crate::answer::trace::Evidence;
use crate::extract::steps::{Diffs, Step, TouchKind};
use crate::git::Repository;
use crate::history::{Filter, Project, recency};
use crate::query::keys;
use crate::sentences::BadValue;

/// How many renames a line is followed through.
const MAX_MOVES: usize = 3;
/// Below any edit, however old: a move matters only if no edit under the new name wrote the line.
const MOVE_RANK: f64 = 1e-9;

pub(super) struct Target<'c> {
    context: &'c Context<'c>,
    /// Absolute.
    path: String,
    project: Arc<Project>,
}

struct Edit {
    found: Found,
    rank: f64,
    /// The path that the file had before, if this step moved it here.
    moved_from: Option<String>,
}

impl<'c> Target<'c> {
    pub(super) fn find(context: &'c Context<'c>, file: &str) -> Result<Self, String> {
        let no_project = || context.refuse(&keys::PROJECT, BadValue::NoSuchProject);
        let path = if paths::is_absolute(file) || file.starts_with('~') {
            context.settings.resolve(file)
        } else {
            let places: Vec<String> = candidates(context)?
                .iter()
                .flat_map(|project| [&project.path, &project.checkout].map(|folder| paths::resolve(folder, file)))
                .collect();
            // Without `project`, a file that is not here is not looked for in other projects.
            let mut near = places.iter().take(if context.arguments.has(&keys::PROJECT) { usize::MAX } else { 2 });
            near.find(|path| Path::new(path).exists()).or(places.first()).cloned().ok_or_else(no_project)?
        };
        let project = context.history().project_at(folder_of(&path));
        if context.settings.excludes(&project) {
            return Err(no_project());
        }
        Ok(Self { context, path, project })
    }

    /// Ranks each edit of the file in every session that could have made one, and gives the best.
    fn best_edits(
        &self,
        wanted: usize,
        window: Window,
        diffs: Diffs,
        worth: impl Fn(&Step, Option<&str>) -> Option<f64> + Sync,
    ) -> Vec<Edit> {
        let context = self.context;
        let history = self.context.history();
        let needle = Needle::any_of([paths::name(&self.path)]);
        let focus = Focus { only: Some(Wanted { requests: true, calls: Some(&needle) }), ..Focus::default() };
        let inside = self.project.in_repository(&self.path);
        let sessions = history.select(&Filter { project: None, window });
        let present = history.present(&sessions);
        let found = history.best(
            sessions,
            wanted,
            |session| recency(session.last_active(), present),
            |session| {
                let project = history.project_of(session);
                let family = history.family(session);
                if !family.iter().any(|member| member.mentions(&[&needle])[0]) {
                    return Vec::new();
                }
                let is_target = |path: &str| {
                    path == self.path || (project.root == self.project.root && project.in_repository(path) == inside)
                };
                let work = context.gather(&family, &focus, diffs);
                let edits = work.steps.iter().enumerate().rev().filter(|(_, step)| {
                    window.contains(step.at) && step.touch().is_some_and(|touch| is_target(&touch.path))
                });
                let rank = |(place, step)| {
                    let from = moved_from(&work.steps[..=place]);
                    Some((worth(step, from)? * recency(Some(step.at), present), step, from))
                };
                let mut ranked: Vec<(f64, &Step, Option<&str>)> = edits.filter_map(rank).collect();
                ranked.order_by(|a, b| b.0.total_cmp(&a.0));
                let mut requests = HashSet::new();
                ranked.retain(|(_, step, _)| requests.insert(work.request_at(step.at)));
                let file = if project.root == self.project.root { inside } else { project.in_folder(&self.path) };
                let matched = |step: &Step| Found {
                    file: Some(file.to_owned()),
                    ..Found::new(session, step.at, work.request_at(step.at), Evidence::Edit)
                };
                let edit = |(rank, step, from): (f64, &Step, Option<&str>)| {
                    (rank, Edit { found: matched(step), rank, moved_from: from.map(str::to_owned) })
                };
                ranked.into_iter().take(wanted).map(edit).collect()
            },
        );
        found.into_iter().map(|(_, found)| found).collect()
    }

    pub(super) fn of_file(&self, wanted: usize) -> Vec<Found> {
        self.best_edits(wanted, Window::default(), Diffs::None, |_, _| Some(1.0))
            .into_iter()
            .map(|edit| edit.found)
            .collect()
    }

    /// The edit that wrote a line, under the file's present name or an earlier one.
    fn writer(&self, lines: &[&str], place: usize, window: Window, moves_left: usize) -> Option<Found> {
        let worth = |step: &Step, from: Option<&str>| {
            let written = step.touch()?.diff.as_deref().and_then(|diff| likeness(diff, lines, place));
            written.or(from.map(|_| MOVE_RANK))
        };
        let edit = self.best_edits(1, window, Diffs::Of(paths::name(&self.path)), worth).pop()?;
        match edit.moved_from {
            Some(path) if edit.rank <= MOVE_RANK => {
                let earlier =
                    Self { context: self.context, project: self.context.history().project_at(folder_of(&path)), path };
                earlier.writer(lines, place, window, moves_left.checked_sub(1)?)
            }
            _ => Some(edit.found),
        }
    }

    /// An argument must not make us open just any file: the agents keep credentials beside their histories.
    fn may_be_opened(&self) -> bool {
        let stores = self.context.settings.sources.iter().flat_map(|source| &source.roots);
        let is_in_store = |store: &PathBuf| Path::new(&self.path).starts_with(store);
        let is_versioned = self.project.location.is_some()
            && stores
                .filter(|store| is_in_store(store))
                .all(|store| Path::new(&self.project.checkout).starts_with(store));
        is_versioned || !self.of_file(1).is_empty()
    }

    pub(super) fn of_line(&self, number: usize) -> Result<Vec<Found>, String> {
        if !self.may_be_opened() {
            return Ok(Vec::new());
        }
        let text = providers::read_small(Path::new(&self.path)).map_err(|error| {
            self.context
                .refuse(&keys::FILE, BadValue::UnreadableLine { path: self.path.clone(), cause: error.to_string() })
        })?;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let place = number
            .checked_sub(1)
            .filter(|place| *place < lines.len())
            .ok_or_else(|| self.context.refuse(&keys::LINE, BadValue::NoSuchLine { lines: lines.len() }))?;
        let blame = |repository: &Repository| repository.blame_line(self.project.in_repository(&self.path), number);
        let commit = self.context.ask_git(&self.project, blame).flatten();
        // An edit that came after the line's commit did not write it.
        let window = Window { since: None, until: commit.as_ref().map(|commit| commit.committed.max(commit.authored)) }
            .widened(SignedDuration::from_mins(1));
        let found = self
            .writer(&lines, place, window, MAX_MOVES)
            .or_else(|| of_commit(self.context, commit.as_ref()?, &self.project));
        let file = Some(self.project.in_repository(&self.path).to_owned());
        let commit = commit.map(|commit| (commit, self.project.clone()));
        Ok(found.map(|found| Found { file, commit, ..found }).into_iter().collect())
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A move is recorded as one call that deletes a path and then writes another.
fn moved_from(steps: &[Step]) -> Option<&str> {
    let [.., before, last] = steps else { return None };
    let gone = before.touch()?;
    let written = last.touch()?;
    let is_move = before.index == last.index && (gone.kind, written.kind) == (TouchKind::Deleted, TouchKind::Written);
    is_move.then_some(&gone.path)
}
