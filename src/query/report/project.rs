//! One project in a report: its sessions' parts, joined with its repository.

use jiff::Timestamp;
use providers::{Order, Window};
use rustc_hash::FxHashMap;

use super::part::{self, Part};
use super::repository::{self, GitFacts};
use super::standing::Standings;
use super::{abroad, commit_size, work};
use crate::answer::report::{Commit, PartialSession, ProjectReport};
use crate::answer::{Cost, OpenItem, OpenKind, SessionId};
use crate::extract::activity::Activity;
use crate::extract::changes::Changes;
use crate::extract::requests;
use crate::extract::spend::Spend;
use crate::extract::steps::Step;
use crate::git::Repository;
use crate::history::Project;
use crate::query::Context;
use crate::query::commits::{Authored, Witnesses};
use crate::query::edit_evidence::Edits;
use crate::query::pieces::{self, Member};
use crate::sentences::UnknownProject;

/// What ties commits to the window's sessions, in whichever project those started.
pub struct Evidence {
    pub witnesses: Witnesses,
    pub edits: Edits,
}

/// `None` for a project with no session and no work of the person's in the window.
pub fn report(
    context: &Context,
    project: &Project,
    mut parts: Vec<Part>,
    partial: Vec<PartialSession>,
    evidence: &Evidence,
    window: Window,
) -> Option<ProjectReport> {
    let read =
        |repository: &Repository| GitFacts::read(context, repository, project, evidence, window, !parts.is_empty());
    let git = context.ask_git(project, read).unwrap_or_default();
    if parts.is_empty() && partial.is_empty() && git.commits.is_empty() && git.own_merged_routes.is_empty() {
        return None;
    }
    part::link(&mut parts);
    let members: Vec<&Member> = parts.iter().map(|part| &part.member).collect();
    let repository = project.location.as_ref().and_then(|location| Repository::open(location).ok());
    let mut files: FxHashMap<String, Vec<String>> = FxHashMap::default();
    let mut files_of = |hash: &str| {
        let read = || repository.as_ref()?.files(hash).ok();
        files.entry(hash.to_owned()).or_insert_with(|| read().unwrap_or_default()).clone()
    };
    let mut pieces = pieces::group(&members, &git.commits, &git.routes, &git.own_merged_routes, &mut files_of);
    if let Some(repository) = &repository {
        for piece in &mut pieces {
            piece.weigh(window.until, |commit| commit_size::lines(repository, commit, &files_of(&commit.hash)));
        }
    }

    let mut steps: Vec<&Step> = parts.iter().flat_map(|part| &part.steps).collect();
    steps.order_by_key(|step| step.order);
    let standings = Standings::of(context, &parts, &pieces, &git, window);
    let tests = context.tests(&steps, &|path| path);
    let uncommitted = repository::uncommitted(context, &parts);
    let mut open_items = standings.open_items(&parts);
    open_items.extend(OpenItem::listing(OpenKind::Uncommitted, &uncommitted));
    // Whoever commits a change is content with how it was tested.
    let last_change = steps.iter().rfind(|step| step.touch().is_some()).map(|step| step.at);
    if !uncommitted.is_empty() || (repository.is_none() && last_change.is_some()) {
        open_items.extend(tests.as_ref().and_then(OpenItem::untested));
    }
    open_items.extend(unpushed(context, &git));
    open_items.order_by_key(|item| item.kind);

    let mut work = work::answers(context, &members, &pieces, &standings, &git, repository.as_ref());
    let done = work.iter().take_while(|piece| piece.is_own() && piece.commit_count > 0).count();
    work.splice(done..done, abroad::pieces(context, &parts, &git));

    let mut activity = Activity::default();
    let mut spend = Spend::default();
    for part in &parts {
        activity.join(&part.member.activity);
        spend.add(&part.spending.total);
    }
    Some(ProjectReport {
        project: project.root.clone(),
        project_name: if project.root.is_empty() { context.say(&UnknownProject) } else { project.name.clone() },
        active_minutes: activity.minutes(),
        tokens: spend.tokens,
        cost: Cost::from(&spend),
        work,
        partial,
        files: Changes::of(steps, |path| path).by_kind(),
        commits: git.commits.iter().map(|authored| commit(context, authored)).collect(),
        other_commits: Some(git.other_commits).filter(|count| *count > 0),
        decisions: decisions(&parts),
        tests,
        open_items,
        sessions: parts.into_iter().map(|part| part.line).collect(),
    })
}

fn commit(context: &Context, Authored { commit, author }: &Authored) -> Commit {
    Commit {
        hash: commit.hash.clone(),
        message: commit.subject.clone(),
        date: context.time(commit.authored),
        session: author.as_ref().map(|author| SessionId::new(&author.session.id)),
        evidence: author.as_ref().map(|author| author.evidence),
        authored: commit.authored,
    }
}

fn unpushed(context: &Context, git: &GitFacts) -> Option<OpenItem> {
    let local =
        git.commits.iter().map(|authored| &authored.commit).filter(|commit| git.unpushed.contains(&commit.hash));
    let subjects: Vec<_> = local.map(|commit| context.settings.redactor.apply(&commit.subject)).collect();
    OpenItem::listing(OpenKind::Unpushed, &subjects.iter().map(|subject| &**subject).collect::<Vec<_>>())
}

fn decisions(parts: &[Part]) -> Vec<String> {
    let mut decisions: Vec<&(Timestamp, String)> = parts.iter().flat_map(|part| &part.decisions).collect();
    decisions.order_by_key(|(at, _)| *at);
    requests::distinct(decisions, |(_, text)| text).into_iter().map(|(_, text)| text.clone()).collect()
}
