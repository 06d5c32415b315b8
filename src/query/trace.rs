//! `trace_change`: from a commit, a file or a line to the session and the request behind it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Focus, Leads, Needle, Window, paths};
use serde::Serialize;

use super::commits::{Evidence, MAX_DELAY, Witnesses};
use super::{Answer, Context};
use crate::extract::steps::{Diffs, Step};
use crate::git::{Commit, Repository};
use crate::history::{Filter, Project, ProjectFilter, Session, recency};
use crate::text::one_line;

const MAX_REQUEST_CHARS: usize = 400;
/// A line with fewer letters and digits, such as `}`, is traced only together with a neighbour.
const MIN_TELLING_CHARS: usize = 6;
const NEIGHBOURS: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Match {
    session_id: String,
    source: &'static str,
    project: String,
    at: String,
    request: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    evidence: Evidence,
}

impl Match {
    fn new(context: &Context, session: &Session, at: Timestamp, request: Option<&str>, evidence: Evidence) -> Self {
        let (project, request) = (session.folder().to_owned(), one_line(request.unwrap_or(""), MAX_REQUEST_CHARS));
        Self {
            session_id: session.id.clone(),
            source: session.source(),
            project,
            at: context.time(at),
            request,
            file: None,
            commit: None,
            evidence,
        }
    }
}

pub fn answer(context: &Context) -> Result<Answer, String> {
    let (arguments, page) = (context.arguments, context.page(10));
    let (matches, what) = match (arguments.text("file").map(str::trim), arguments.text("commit").map(str::trim)) {
        (None, Some(revision)) => {
            (of_revision(context, revision)?, "No session is known to have made this commit; it may be a hand commit.")
        }
        (Some(text), None) if looks_like_revision(text) && !Path::new(&context.settings.resolve(text)).exists() => {
            (of_revision(context, text)?, "No session is known to have made this commit; it may be a hand commit.")
        }
        (Some(text), None) => {
            let written = text.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
            let (file, line) = written.map_or((text, None), |(file, line)| (file, Some(line)));
            let target = Target::find(context, file)?;
            match arguments.count("line").or(line) {
                Some(line) => (target.of_line(line)?, "No session is known to have written this line."),
                None => (target.of_file(page.wanted()), "No session is known to have changed this file."),
            }
        }
        _ => return Err("Give either file (with an optional line) or commit.".into()),
    };
    Ok(page.answer(&["matches"], matches, || context.nothing_found(what)))
}

fn looks_like_revision(text: &str) -> bool {
    text.starts_with("HEAD") || (text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The projects to look in, likeliest first: those that `project` names, or else the working folder's and then all.
fn candidates(context: &Context) -> Result<Vec<Arc<Project>>, String> {
    let (history, filter) = (context.history(), context.filter(Window::default())?.project);
    let folder = match (&filter, context.arguments.text("project")) {
        (Some(ProjectFilter::Path { .. }), Some(path)) => Some(path),
        (Some(_), _) => None,
        (None, _) => Some("."),
    };
    let named = folder.map(|folder| history.project_at(&context.settings.resolve(folder)));
    Ok(named
        .into_iter()
        .chain(history.projects(filter.as_ref()))
        .filter(|project| !context.settings.excludes(project))
        .collect())
}

fn of_revision(context: &Context, revision: &str) -> Result<Vec<Match>, String> {
    let mut projects = candidates(context)?;
    projects.retain(|project| project.location.is_some());
    // A name such as HEAD means something in every repository, so only the likeliest is asked.
    let is_hash = revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut asked = projects.iter().take(if is_hash { usize::MAX } else { 1 });
    let found =
        asked.find_map(|project| Some((context.ask_git(project, |repository| repository.commit(revision))??, project)));
    let (commit, project) = found.ok_or_else(|| {
        format!("commit: {revision:?} is in no repository that was looked at. Give a hash or ref, and its project.")
    })?;
    Ok(of_commit(context, &commit, project).into_iter().collect())
}

fn of_commit(context: &Context, commit: &Commit, project: &Project) -> Option<Match> {
    let mut moments = vec![commit.committed, commit.authored];
    moments.dedup();
    moments.into_iter().find_map(|at| {
        let window = Window { since: Some(at), until: Some(at) };
        let witnesses = Witnesses::find(context, window);
        // Its neighbours are needed, as a command that made one of them did not also make this one.
        let near = window.widened(MAX_DELAY * 2);
        let mut commits =
            context.ask_git(project, |repository| repository.commits(near.since, near.until)).unwrap_or_default();
        commits.retain(|other| {
            other.hash != commit.hash && (other.authored, &other.subject) != (commit.authored, &commit.subject)
        });
        commits.push(commit.clone());
        let (witness, evidence) = *witnesses.attribute(&commits, &project.root).get(&*commit.hash)?;
        let focus = Focus { leads: Some(Leads { requests: true, calls: None }), ..Focus::default() };
        let work = context.gather(std::slice::from_ref(&witness.session), false, &focus, Diffs::None);
        Some(Match {
            commit: Some(commit.hash.clone()),
            ..Match::new(context, &witness.session, witness.at, work.request_at(witness.at), evidence)
        })
    })
}

struct Target<'c> {
    context: &'c Context<'c>,
    /// Absolute.
    path: String,
    project: Arc<Project>,
}

impl<'c> Target<'c> {
    fn find(context: &'c Context<'c>, file: &str) -> Result<Self, String> {
        let path = if paths::is_absolute(file) || file.starts_with('~') {
            context.settings.resolve(file)
        } else {
            let places: Vec<String> = candidates(context)?
                .iter()
                .flat_map(|project| [&project.path, &project.checkout].map(|folder| paths::resolve(folder, file)))
                .collect();
            // Without `project`, a file that is not here is not looked for in other projects.
            let mut near = places.iter().take(if context.arguments.text("project").is_some() { usize::MAX } else { 2 });
            near.find(|path| Path::new(path).exists())
                .or(places.first())
                .cloned()
                .ok_or("project: no project matches.")?
        };
        let project = context.history().project_at(path.rsplit_once('/').map_or("", |(folder, _)| folder));
        if context.settings.excludes(&project) {
            return Err("project: no project matches.".into());
        }
        Ok(Self { context, path, project })
    }

    /// Ranks each edit of the file in every session that could have made one, and gives the best.
    fn best_edits(
        &self,
        wanted: usize,
        window: Window,
        diffs: Diffs,
        worth: impl Fn(&Step) -> Option<f64> + Sync,
    ) -> Vec<Match> {
        let (context, history) = (self.context, self.context.history());
        let needle = Needle::any_of([paths::name(&self.path)]);
        let focus = Focus { leads: Some(Leads { requests: true, calls: Some(&needle) }), ..Focus::default() };
        let inside = self.project.in_repository(&self.path);
        let sessions = history.select(&Filter { project: None, window });
        let present = history.present(&sessions);
        let found = history.best(
            sessions,
            wanted,
            |session| recency(session.last_active(), present),
            |session| {
                let (project, family) = (history.project_of(session), history.family(session));
                if !family.iter().any(|member| member.mentions(&[&needle])[0]) {
                    return Vec::new();
                }
                let is_target = |path: &str| {
                    path == self.path || (project.root == self.project.root && project.in_repository(path) == inside)
                };
                let work = context.gather(&family, true, &focus, diffs);
                let edits = work.steps.iter().rev().filter(|step| {
                    window.contains(step.at) && step.touch().is_some_and(|touch| is_target(&touch.path))
                });
                let mut ranked: Vec<(f64, &Step)> =
                    edits.filter_map(|step| Some((worth(step)? * recency(Some(step.at), present), step))).collect();
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                let mut requests = HashSet::new();
                ranked.retain(|(_, step)| requests.insert(work.request_at(step.at)));
                let file = if project.root == self.project.root { inside } else { project.in_folder(&self.path) };
                let matched = |step: &Step| Match {
                    file: Some(file.to_owned()),
                    ..Match::new(context, session, step.at, work.request_at(step.at), Evidence::Edit)
                };
                ranked.into_iter().take(wanted).map(|(rank, step)| (rank, matched(step))).collect()
            },
        );
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn of_file(&self, wanted: usize) -> Vec<Match> {
        self.best_edits(wanted, Window::default(), Diffs::None, |_| Some(1.0))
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

    fn of_line(&self, number: usize) -> Result<Vec<Match>, String> {
        if !self.may_be_opened() {
            return Ok(Vec::new());
        }
        let text = providers::read_small(Path::new(&self.path))
            .map_err(|error| format!("file: cannot read {} to see that line: {error}.", self.path))?;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let place = number
            .checked_sub(1)
            .filter(|place| *place < lines.len())
            .ok_or_else(|| format!("line: the file has lines 1 to {}.", lines.len()))?;
        let blame = |repository: &Repository| repository.blame_line(self.project.in_repository(&self.path), number);
        let commit = self.context.ask_git(&self.project, blame).flatten();
        // An edit that came after the line's commit did not write it.
        let window = Window { since: None, until: commit.as_ref().map(|commit| commit.committed.max(commit.authored)) }
            .widened(jiff::SignedDuration::from_mins(1));
        let worth = |step: &Step| likeness(step.touch()?.diff.as_deref()?, &lines, place);
        let mut found = self.best_edits(1, window, Diffs::Of(paths::name(&self.path)), worth).pop();
        found = found.or_else(|| of_commit(self.context, commit.as_ref()?, &self.project));
        let (file, commit) =
            (Some(self.project.in_repository(&self.path).to_owned()), commit.map(|commit| commit.hash));
        Ok(found.map(|found| Match { file, commit, ..found }).into_iter().collect())
    }
}

/// How sure it is that a diff added the line at `place`: 1 with a neighbour, far less alone.
fn likeness(diff: &str, lines: &[&str], place: usize) -> Option<f64> {
    let signed = |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).map(str::trim).collect::<Vec<_>>();
    let (added, removed, line) = (signed('+'), signed('-'), lines[place]);
    let count = |among: &[&str]| among.iter().filter(|other| **other == line).count();
    let weight = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let telling_beside = |at: usize| {
        let before =
            added[..at].iter().rev().zip(lines[..place].iter().rev()).take(NEIGHBOURS).take_while(|(a, b)| a == b);
        let after = added[at + 1..].iter().zip(&lines[place + 1..]).take(NEIGHBOURS).take_while(|(a, b)| a == b);
        before.chain(after).map(|(text, _)| weight(text)).sum::<usize>()
    };
    // An edit can also replace a part of a line, and then its diff holds only that part.
    let holds_part =
        || added.iter().any(|part| weight(part) >= MIN_TELLING_CHARS && line.contains(part) && !lines.contains(part));
    let beside = (0..added.len())
        .filter(|at| added[*at] == line)
        .map(telling_beside)
        .max()
        .filter(|_| count(&added) > count(&removed));
    let is_unique = weight(line) >= MIN_TELLING_CHARS && count(lines) == 1;
    match beside {
        Some(beside) if is_unique || beside >= MIN_TELLING_CHARS => Some(1.0),
        Some(_) if weight(line) >= MIN_TELLING_CHARS => Some(0.05),
        _ => holds_part().then_some(0.9),
    }
}
