//! The whole report as Markdown: each project's pieces of work, and then all the evidence for them.

use super::escape::{code, inline};
use super::{Page, bullet, bullets, commit, open_item};
use crate::answer::report::{PartialSession, ProjectReport, Report, SessionLine};
use crate::answer::work::Piece;
use crate::render::figures::{dotted, joined};
use crate::render::phrases::{Clock, changed_files, open_items, report_clock};
use crate::render::words::Words;
use crate::render::{partial, pieces};

pub fn full_report(report: &Report, words: &Words) -> Page {
    let mut page = Page::default();
    if report.projects.is_empty() {
        return page;
    }
    page.heading(1, &words.labelled(words.report_title(report), &words.period(&report.since, &report.until)));
    page.add(words.totals(&report.totals));
    page.add(partial::notice(report, words));
    for project in &report.projects {
        page.heading(2, &inline(&project.project_name));
        for (title, body) in sections(project, report_clock(report), words) {
            if !body.is_empty() {
                page.heading(3, title);
                page.add(body);
            }
        }
    }
    page
}

fn sections(project: &ProjectReport, clock: Clock, words: &Words) -> [(&'static str, String); 8] {
    let tests = project
        .tests
        .as_ref()
        .map(|tests| joined([code(&tests.command), inline(&words.test_status(tests, clock))], " "));
    let file = |(change, path)| dotted([code(path), inline(words.term(change))]);
    [
        (words.work, joined(project.work.iter().map(|work| piece(work, words)), "\n")),
        (words.open, bullets(open_items(project).into_iter().map(|item| open_item(item, words)))),
        (words.tests, tests.unwrap_or_default()),
        (words.sessions, joined(project.sessions.iter().map(|line| session(line, clock, words)), "\n")),
        (words.asked_for, joined(project.partial.iter().map(|session| asked_for(session, clock)), "\n")),
        (words.commits, bullets(project.commits.iter().map(|made| commit(&made.hash, &made.message)))),
        (words.decisions, bullets(project.decisions.iter().map(|text| inline(text)))),
        (words.files, bullets(changed_files(&project.files).into_iter().map(file))),
    ]
}

fn piece(piece: &Piece, words: &Words) -> String {
    let facts = dotted([&pieces::name(piece, words), words.term(piece.state), &pieces::figures(piece, words)]);
    let next = piece.next.iter().map(|step| words.labelled(words.next_step, step));
    let details = piece.outcome.iter().chain(&piece.highlights).chain(&piece.blocker).cloned().chain(next);
    bullet(&inline(&facts), details.map(|detail| bullet(&inline(&detail), [])))
}

fn session(session: &SessionLine, clock: Clock, words: &Words) -> String {
    let facts = dotted([&clock(&session.started_at), &session.title, &session.source, words.term(session.status)]);
    let outcome = session.outcome.iter().map(|outcome| words.labelled(words.outcome, outcome));
    let details = session.requests.iter().cloned().chain(outcome).map(|detail| bullet(&inline(&detail), []));
    bullet(&dotted([inline(&facts), code(session.id.short())]), details)
}

fn asked_for(session: &PartialSession, clock: Clock) -> String {
    let requests = session.requests.iter().map(|request| bullet(&inline(request), []));
    bullet(&inline(&dotted([&clock(&session.started_at), &session.source])), requests)
}
