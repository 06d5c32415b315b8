//! Finding sessions: `list`, `show`, `search`, `collect` and `trace`.

use super::parts::{self, copyable, session_header, source, state};
use super::screen::Overflow::{Cut, Keep, Wrap};
use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW, blank, span};
use crate::render::figures::{dotted, joined, moment};
use crate::render::node::Node;
use crate::render::phrases::{CHANGES, cost};

pub fn list(screen: &mut Screen, answer: Node) {
    let row = |session: Node| {
        let branch_off = if session.has("parentId") { "↳ " } else { "" };
        vec![
            span(YELLOW, session.session_id()),
            span(DIM, moment(&session.line("endedAt"))),
            source(session),
            span(BOLD, screen.narrowed(session.project_name(), 90)),
            span(PLAIN, format!("{branch_off}{}", session.line("title"))),
        ]
    };
    let rows: Vec<_> = answer.items("sessions").into_iter().map(row).collect();
    screen.table(Cut, rows);
}

pub fn show(screen: &mut Screen, session: Node) {
    let words = screen.words;
    session_header(screen, session);
    screen.text_field(words.models, session.lines("models").join(words.comma));
    screen.text_field(words.tokens, dotted([words.token_split(session.get("tokens")), cost(session)]));
    screen.list_field(words.subagents, session.lines("subagents"));
    screen.field(words.stored_in, Keep, [vec![span(PLAIN, session.line("path"))]]);
    copyable(screen, words.resume, [session.line("resumeCommand")]);
}

pub fn search(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    for session in answer.items("matches") {
        card(screen, session, session.line("title"), "endedAt");
        let row = |hit: Node| {
            let place = if hit.has("index") { format!("@{}", hit.line("index")) } else { String::new() };
            let snippet = joined([hit.line("snippet"), hit.line("sessionId")], " ↳ ");
            vec![blank(1), span(DIM, words.term(&hit.line("role"))), span(DIM, place), span(PLAIN, snippet)]
        };
        screen.table(Wrap, session.items("hits").into_iter().map(row));
    }
}

pub fn collect(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    let sessions = answer.items("sessions");
    if !sessions.is_empty() {
        screen.heading(words.sessions.to_owned(), parts::tally(words, answer, "sourceCounts"));
    }
    for session in sessions {
        card(screen, session, session.line("title"), "endedAt");
        screen.field(words.requests, Cut, session.lines("requests").into_iter().map(|text| vec![span(PLAIN, text)]));
        let files = session.get("files");
        let changes = CHANGES.into_iter().filter(|change| files.size(change) > 0).map(|change| {
            let paths = files.lines(change).join(words.comma);
            vec![parts::change_mark(change), span(PLAIN, if paths.is_empty() { files.line(change) } else { paths })]
        });
        screen.field(words.files, Wrap, changes);
        screen.text_field(words.tools, parts::tally(words, session, "toolStats"));
    }
}

pub fn trace(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    for found in answer.items("matches") {
        card(screen, found, found.line("request"), "at");
        screen.text_field(words.file, found.line("file"));
        screen.field(words.commit, Cut, [vec![span(YELLOW, found.short_hash("commit"))]]);
        screen.text_field(words.evidence, words.term(&found.line("evidence")));
    }
}

fn card(screen: &mut Screen, session: Node, title: String, time_key: &str) {
    screen.gap();
    screen.row(Wrap, vec![span(BOLD, title)]);
    let place = span(DIM, dotted([session.project_name(), moment(&session.line(time_key))]));
    let status = state(screen.words, &session.line("status"));
    screen.row(Wrap, vec![span(YELLOW, session.session_id()), source(session), status, place]);
}
