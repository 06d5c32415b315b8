//! `trace_change`: from a commit, a file or a line to the session and the request behind it.

mod file;
mod found;
mod likeness;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Focus, Wanted, Window};

use self::file::Target;
use self::found::Found;
use super::commits::{Author, Authored, MAX_DELAY, Witnesses};
use super::{Context, Draft, keys};
use crate::answer::Answer;
use crate::answer::trace::Trace;
use crate::extract::steps::Diffs;
use crate::git::Commit;
use crate::history::{Project, ProjectFilter};
use crate::sentences::{BadArgument, BadValue, Empty};

pub fn answer(context: &Context) -> Result<Draft, String> {
    let page = context.page(10);
    let file = context.arguments.get(&keys::FILE);
    let commit = context.arguments.get(&keys::COMMIT);
    let (matches, why_empty) = match (file.as_deref().map(str::trim), commit.as_deref().map(str::trim)) {
        (None, Some(revision)) => (of_revision(context, revision)?, Empty::TraceOfCommit),
        (Some(text), None) if looks_like_revision(text) && !Path::new(&context.settings.resolve(text)).exists() => {
            (of_revision(context, text)?, Empty::TraceOfCommit)
        }
        (Some(text), None) => {
            let written = text.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
            let (file, line) = written.map_or((text, None), |(file, line)| (file, Some(line)));
            let target = Target::find(context, file)?;
            match context.arguments.get(&keys::LINE).or(line) {
                Some(line) => (target.of_line(line)?, Empty::TraceOfLine),
                None => (target.of_file(page.wanted()), Empty::TraceOfFile),
            }
        }
        _ => return Err(context.say(&BadArgument::FileOrCommit)),
    };
    let answer = |shown: Vec<Found>| {
        Answer::Trace(Trace { matches: shown.into_iter().map(|found| found.explained(context)).collect() })
    };
    Ok(page.draft(&["matches"], matches, answer, || context.nothing_found(why_empty)))
}

fn looks_like_revision(text: &str) -> bool {
    text.starts_with("HEAD") || (text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The projects to look in, likeliest first: those that `project` names, or else the working folder's and then all.
fn candidates(context: &Context) -> Result<Vec<Arc<Project>>, String> {
    let history = context.history();
    let filter = context.filter(Window::default())?.project;
    let asked = context.arguments.get(&keys::PROJECT);
    let folder = match (&filter, asked.as_deref()) {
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

fn of_revision(context: &Context, revision: &str) -> Result<Vec<Found>, String> {
    let mut projects = candidates(context)?;
    projects.retain(|project| project.location.is_some());
    // A name such as HEAD means something in every repository, so only the likeliest is asked.
    let is_hash = revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut asked = projects.iter().take(if is_hash { usize::MAX } else { 1 });
    let found =
        asked.find_map(|project| Some((context.ask_git(project, |repository| repository.commit(revision))??, project)));
    let (commit, project) =
        found.ok_or_else(|| context.refuse(&keys::COMMIT, BadValue::NoSuchCommit(revision.into())))?;
    Ok(of_commit(context, &commit, project).into_iter().collect())
}

fn of_commit(context: &Context, commit: &Commit, project: &Arc<Project>) -> Option<Found> {
    let mut moments = vec![commit.committed, commit.authored];
    moments.dedup();
    let by_command = moments.into_iter().find_map(|at| author_by_command(context, commit, project, at));
    let author = by_command.or_else(|| {
        let mut commits = [Authored { commit: commit.clone(), author: None }];
        context.ask_git(project, |repository| {
            context.attribute_by_edits(project, repository, &mut commits, None);
            Ok(commits[0].author.take())
        })?
    })?;
    let focus = Focus { only: Some(Wanted { requests: true, ..Wanted::default() }), ..Focus::default() };
    let work = context.own_work(&author.session, &focus, Diffs::None);
    let found = Found::new(&author.session, author.at, work.request_at(author.at), author.evidence);
    Some(Found { commit: Some((commit.clone(), project.clone())), ..found })
}

/// The session whose command made a commit at about this time.
fn author_by_command(context: &Context, commit: &Commit, project: &Project, at: Timestamp) -> Option<Author> {
    let window = Window { since: Some(at), until: Some(at) };
    // Its neighbours are needed, as a command that made one of them did not also make this one.
    let near = window.widened(MAX_DELAY * 2);
    let mut commits =
        context.ask_git(project, |repository| repository.commits(near.since, near.until)).unwrap_or_default();
    commits.retain(|other| {
        other.hash != commit.hash && (other.authored, &other.subject) != (commit.authored, &commit.subject)
    });
    commits.push(commit.clone());
    Witnesses::find(context, window).attribute(commits, &project.root).pop()?.author
}
