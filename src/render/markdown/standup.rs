//! The report as a stand-up note: done, in progress, blocked.

use super::escape::inline;
use super::{Page, bullet, commit, open_item};
use crate::answer::OpenItem;
use crate::answer::report::{Commit, ProjectReport, Report, SessionLine};
use crate::extract::ending::Status;
use crate::render::figures::joined;
use crate::render::phrases::{Clock, open_items, outcome, report_clock};
use crate::render::standing::Standing;
use crate::render::words::{Words, fill};

pub fn report(report: &Report, words: &Words) -> Page {
    let mut page = Page::default();
    if report.projects.is_empty() {
        return page;
    }
    page.heading(1, &words.labelled(words.report_title(report), &words.period(&report.since, &report.until)));
    page.add(words.totals(&report.totals));
    for standing in [Standing::Done, Standing::InProgress, Standing::Blocked] {
        let lists = report.projects.iter().map(|project| project_list(project, standing, report_clock(report), words));
        let body = joined(lists, "\n");
        page.section(words.standing(standing), if body.is_empty() { words.nothing.to_owned() } else { body });
    }
    let decisions = report.projects.iter().map(|project| {
        under_project(project, project.decisions.iter().map(|text| bullet(&inline(text), [])).collect())
    });
    page.section(words.decisions, joined(decisions, "\n"));
    page
}

/// A session takes its open items with it into its section, unless it is done. Commits are always done.
fn project_list(project: &ProjectReport, section: Standing, clock: Clock, words: &Words) -> String {
    let standing = |session| Standing::of_session(session, project);
    let open_items = open_items(project);
    let commit_bullet = |made: &Commit| bullet(&commit(&made.hash, &made.message), []);
    let item_bullet = |item: &&OpenItem| bullet(&open_item(item, words), []);

    let mut lines = Vec::new();
    let listed: Vec<&SessionLine> = project.sessions.iter().filter(|session| standing(session) == section).collect();
    for session in &listed {
        let details: Vec<String> = if section == Standing::Done {
            project.commits.iter().filter(|made| session.owns(&made.session)).map(commit_bullet).collect()
        } else {
            open_items.iter().filter(|item| session.owns(&item.session)).map(item_bullet).collect()
        };
        lines.push(bullet(&session_line(session, project, words), details));
    }
    if section == Standing::Done {
        let is_unlisted = |made: &&Commit| !listed.iter().any(|session| session.owns(&made.session));
        lines.extend(project.commits.iter().filter(is_unlisted).map(commit_bullet));
    }
    for item in open_items.iter().filter(|item| Standing::from(item.kind) == section) {
        let is_with_session =
            project.sessions.iter().any(|session| session.owns(&item.session) && standing(session) != Standing::Done);
        if !is_with_session {
            lines.push(item_bullet(item));
        }
    }
    if let Some(tests) = &project.tests
        && Standing::of_tests(tests) == section
    {
        lines.push(bullet(&inline(&words.labelled(words.tests, &words.test_status(tests, clock))), []));
    }
    under_project(project, lines)
}

fn session_line(session: &SessionLine, project: &ProjectReport, words: &Words) -> String {
    // An API failure has no open item to explain why the session is blocked.
    let title = if session.status == Status::Failed {
        fill(words.aside, &[&session.title, words.term(session.status)])
    } else {
        session.title.clone()
    };
    inline(&words.labelled(title.trim_end_matches(['.', '。']), &outcome(session, project)))
}

fn under_project(project: &ProjectReport, lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { bullet(&format!("**{}**", inline(&project.project_name)), lines) }
}
