//! Finding sessions: `list`, `search`, `collect` and `trace`.

use super::parts::{self, source, state};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW, blank, span};
use crate::answer::search::{self, Hit};
use crate::answer::sessions::Collection;
use crate::answer::{SessionInfo, trace};
use crate::extract::ending::Status;
use crate::render::figures::{dotted, folder_name, joined, moment, short_hash};
use crate::render::phrases::by_change;

pub fn list(screen: &mut Screen, sessions: &[SessionInfo]) {
    let row = |session: &SessionInfo| {
        let branch_off = if session.parent_id.is_some() { "↳ " } else { "" };
        vec![
            span(YELLOW, session.id.short()),
            span(DIM, moment(&session.ended_at)),
            source(&session.source),
            span(BOLD, screen.narrowed(&session.project_name, 90)),
            span(PLAIN, format!("{branch_off}{}", session.title)),
        ]
    };
    let rows: Vec<_> = sessions.iter().map(row).collect();
    screen.table(Cut, rows);
}

pub fn search(screen: &mut Screen, found: &search::Matches) {
    let words = screen.words;
    for found in found.matches.iter().chain(&found.partial) {
        card(screen, &found.session, None);
        screen.text_field(words.missing_words, found.missing.join(words.comma));
        let row = |hit: &Hit| {
            let subagent = hit.subagent.as_ref().map_or("", |subagent| &subagent.session_id);
            let snippet = span(PLAIN, joined([&hit.snippet, subagent], " ↳ "));
            vec![blank(1), span(DIM, words.term(hit.role)), span(DIM, format!("@{}", hit.index)), snippet]
        };
        screen.table(Wrap, found.hits.iter().map(row));
    }
}

pub fn collect(screen: &mut Screen, collection: &Collection) {
    let words = screen.words;
    if !collection.sessions.is_empty() {
        screen.heading(words.sessions, &parts::tally(words, &collection.source_counts));
    }
    for collected in &collection.sessions {
        card(screen, &collected.session, Some(collected.status));
        screen.field(words.requests, Cut, collected.requests.iter().map(|text| vec![span(PLAIN, text)]));
        let changes = by_change(&collected.files)
            .into_iter()
            .filter(|(_, paths)| !paths.is_empty())
            .map(|(change, paths)| vec![parts::change_mark(change), span(PLAIN, paths.join(words.comma))]);
        screen.field(words.files, Wrap, changes);
        screen.text_field(words.tools, parts::tally(words, &collected.tool_stats));
    }
}

pub fn trace(screen: &mut Screen, matches: &[trace::Match]) {
    let words = screen.words;
    for found in matches {
        screen.gap();
        screen.row(Wrap, vec![span(BOLD, &found.title)]);
        let place = span(DIM, dotted([folder_name(&found.project), &moment(&found.at)]));
        screen.row(Wrap, vec![span(YELLOW, found.session.short()), source(&found.source), place]);
        screen.text_field(words.request, &found.request);
        screen.optional_field(words.said, &found.said);
        screen.optional_field(words.file, &found.file);
        screen.field(
            words.commit,
            Cut,
            found
                .commit
                .iter()
                .map(|hash| vec![span(YELLOW, short_hash(hash)), span(PLAIN, found.subject.as_deref().unwrap_or(""))]),
        );
        screen.text_field(words.evidence, words.term(found.evidence));
    }
}

fn card(screen: &mut Screen, session: &SessionInfo, status: Option<Status>) {
    screen.gap();
    screen.row(Wrap, vec![span(BOLD, &session.title)]);
    let mut facts = vec![span(YELLOW, session.id.short()), source(&session.source)];
    facts.extend(status.map(|status| state(screen.words, status)));
    facts.push(span(DIM, dotted([&session.project_name, &moment(&session.ended_at)])));
    screen.row(Wrap, facts);
}
