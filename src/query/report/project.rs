//! One project in a report: its sessions' parts, joined with its repository.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::Timestamp;
use providers::{Tokens, Window, paths};

use super::part::Part;
use crate::answer::report::{Commit, ProjectReport};
use crate::answer::{OpenItem, OpenKind, SessionId};
use crate::extract::activity::Activity;
use crate::extract::changes::Changes;
use crate::extract::steps::Step;
use crate::extract::{errors, requests};
use crate::git::{FileState, Repository};
use crate::history::Project;
use crate::query::commits::{self, Witnesses};
use crate::query::{Context, keys};

/// `None` for a project with no session and no commit in the window.
pub fn report(
    context: &Context,
    project: &Project,
    mut parts: Vec<Part>,
    witnesses: &Witnesses,
    window: Window,
) -> Option<ProjectReport> {
    let (commits, unpushed) = context
        .ask_git(project, |repository| own_commits(context, repository, project, witnesses, window))
        .unwrap_or_default();
    if parts.is_empty() && commits.is_empty() {
        return None;
    }
    let mut open_items: Vec<OpenItem> =
        parts.iter_mut().rev().flat_map(|part| std::mem::take(&mut part.open_items)).collect();
    let mut owned: Vec<(&Step, &Part)> =
        parts.iter().flat_map(|part| part.steps.iter().map(move |step| (step, part))).collect();
    owned.sort_by_key(|(step, _)| step.order);
    let steps: Vec<&Step> = owned.iter().map(|(step, _)| *step).collect();
    for error in errors::histories(&steps).iter().rev().filter(|error| error.is_open()) {
        let from = owned.partition_point(|(step, _)| step.order < error.last.order);
        let owner = owned[from..].iter().find(|(step, _)| std::ptr::eq(*step, error.last));
        open_items.push(OpenItem::error(error, owner.map(|(_, part)| &part.session)));
    }
    let tests = context.tests(&steps, &|path| path);
    open_items.extend(OpenItem::listing(OpenKind::Uncommitted, &uncommitted(context, &parts)));
    open_items.extend(tests.as_ref().and_then(OpenItem::untested));
    open_items.extend(unpushed);
    open_items.sort_by_key(|item| item.kind);

    let mut activity = Activity::default();
    let mut tokens = Tokens::default();
    for part in &parts {
        activity.join(&part.activity);
        tokens += part.usage.tokens();
    }
    let mut decisions: Vec<&(Timestamp, String)> = parts.iter().flat_map(|part| &part.decisions).collect();
    decisions.sort_by_key(|(at, _)| *at);
    Some(ProjectReport {
        project: project.root.clone(),
        project_name: project.name.clone(),
        active_minutes: activity.minutes(),
        tokens,
        files: Changes::of(steps, |path| path).by_kind(),
        commits,
        decisions: requests::distinct(decisions, |(_, text)| text).into_iter().map(|(_, text)| text.clone()).collect(),
        tests,
        open_items,
        sessions: parts.into_iter().map(|part| part.line).collect(),
    })
}

/// The user's commits, oldest first, and those of them that no remote has.
fn own_commits(
    context: &Context,
    repository: &Repository,
    project: &Project,
    witnesses: &Witnesses,
    window: Window,
) -> Result<(Vec<Commit>, Option<OpenItem>), String> {
    let all = repository.commits(window.since, window.until)?;
    if all.is_empty() {
        return Ok(Default::default());
    }
    let made = witnesses.attribute(&all, &project.root);
    let identity = repository.identity();
    let author = context.arguments.get(&keys::AUTHOR);
    let mut entries = Vec::new();
    for commit in all.iter().rev() {
        let session = made.get(&*commit.hash).map(|(witness, _)| SessionId::new(&witness.session.id));
        let is_wanted = match &author {
            Some(author) => commits::is_by(commit, author),
            None => session.is_some() || identity.owns(commit),
        };
        if is_wanted {
            entries.push(Commit {
                hash: commit.hash.clone(),
                message: commit.subject.clone(),
                date: context.time(commit.authored),
                session,
                authored: commit.authored,
            });
        }
    }
    let unpushed: HashSet<String> = repository.unpushed()?.into_iter().collect();
    let local = entries.iter().filter(|entry| unpushed.contains(&entry.hash));
    let subjects: Vec<_> = local.map(|entry| context.settings.redactor.apply(&entry.message)).collect();
    let item = OpenItem::listing(OpenKind::Unpushed, &subjects.iter().map(|subject| &**subject).collect::<Vec<_>>());
    Ok((entries, item))
}

/// The files that the agents changed and that differ from HEAD now, each looked at in the checkout where it was changed.
fn uncommitted<'p>(context: &Context, parts: &'p [Part]) -> Vec<&'p str> {
    let mut by_checkout: BTreeMap<&str, (&Project, BTreeSet<&str>)> = BTreeMap::new();
    for part in parts.iter().filter(|part| part.project.is_checked_out()) {
        let touched = part
            .steps
            .iter()
            .filter_map(Step::touch)
            .map(|touch| touch.path.as_str())
            .filter(|path| !paths::is_absolute(path));
        by_checkout.entry(&part.project.checkout).or_insert_with(|| (&part.project, BTreeSet::new())).1.extend(touched);
    }
    let mut dirty = BTreeSet::new();
    for (project, touched) in by_checkout.into_values().filter(|(_, touched)| !touched.is_empty()) {
        let asked: Vec<String> = touched.iter().map(|path| (*path).to_owned()).collect();
        let states = context.ask_git(project, |repository| repository.file_states(&asked)).unwrap_or_default();
        dirty.extend(
            touched
                .into_iter()
                .zip(states)
                .filter(|(_, state)| matches!(state, FileState::Dirty | FileState::Removed))
                .map(|(path, _)| path),
        );
    }
    dirty.into_iter().collect()
}
