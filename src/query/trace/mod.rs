//! `trace_change`: from a commit, a file or a line to the session and the request behind it.

mod file;
mod likeness;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use providers::{Focus, Wanted, Window};
use serde::Serialize;

use self::file::Target;
use super::commits::{Evidence, MAX_DELAY, Witnesses};
use super::{Answer, Context};
use crate::extract::steps::Diffs;
use crate::git::Commit;
use crate::history::{Project, ProjectFilter, Session};
use crate::text::one_line;

const MAX_REQUEST_CHARS: usize = 400;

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
        let focus = Focus { only: Some(Wanted { requests: true, calls: None }), ..Focus::default() };
        let work = context.gather(std::slice::from_ref(&witness.session), false, &focus, Diffs::None);
        Some(Match {
            commit: Some(commit.hash.clone()),
            ..Match::new(context, &witness.session, witness.at, work.request_at(witness.at), evidence)
        })
    })
}
