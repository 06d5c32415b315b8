//! What one session leaves for the next: `handoff`, `recall` and `lessons`.

use super::parts::{self, change_mark, commit_row, copyable, open_item_row, session_header, source, state};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, PLAIN, Screen, YELLOW, span};
use crate::render::figures::{date, dotted, moment};
use crate::render::node::Node;

pub fn handoff(screen: &mut Screen, handoff: Node) {
    let words = screen.words;
    session_header(screen, handoff.get("session"));
    screen.gap();
    screen.text_field(words.goal, handoff.text("goal"));
    if handoff.text("lastRequest") != handoff.text("goal") {
        screen.text_field(words.last_request, handoff.text("lastRequest"));
    }
    screen.text_field(words.phase, handoff.line("phase"));
    screen.text_field(words.left_off, handoff.text("leftOff"));
    screen.list_field(words.next_steps, handoff.lines("nextSteps"));
    screen.gap();
    screen.text_field(words.plan, handoff.text("plan"));
    screen.gap();
    screen.list_field(words.decisions, handoff.lines("decisions"));
    screen.list_field(words.dead_ends, handoff.lines("deadEnds"));
    screen.list_field(words.preferences, handoff.lines("preferences"));
    screen.gap();
    let errors = handoff.items("openErrors").into_iter().flat_map(|error| parts::error_rows(words, error));
    screen.field(words.open_errors, Wrap, errors);
    parts::tests(screen, handoff.get("tests"), moment);
    let file = |file: Node| {
        vec![change_mark(&file.line("change")), state(words, &file.line("state")), span(PLAIN, file.line("path"))]
    };
    screen.field(words.files, Wrap, handoff.items("files").into_iter().map(file));
    screen.field(words.commits_since, Cut, handoff.items("commitsSince").into_iter().map(commit_row));
    screen.gap();
    earlier_sessions(screen, handoff.items("earlier"));
    screen.gap();
    copyable(screen, words.resume, [handoff.line("resumeCommand")]);
}

fn earlier_sessions(screen: &mut Screen, sessions: Vec<Node>) {
    let words = screen.words;
    let mut label = words.earlier;
    for session in sessions {
        screen.field(std::mem::take(&mut label), Cut, [vec![span(BOLD, session.line("title"))]]);
        let (id, ended) = (span(YELLOW, session.session_id()), span(DIM, moment(&session.line("endedAt"))));
        screen.field("", Wrap, [vec![id, ended, state(words, &session.line("status"))]]);
        screen.field("", Wrap, session.items("openItems").into_iter().map(|item| open_item_row(words, item)));
    }
}

pub fn recall(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    let matches = answer.items("matches");
    if !matches.is_empty() {
        screen.row(Wrap, vec![span(BOLD, answer.line("headline"))]);
    }
    for found in matches {
        screen.gap();
        let place = span(PLAIN, dotted([found.project_name(), moment(&found.line("at"))]));
        screen.row(Wrap, vec![parts::resolution(words, found), place, source(found), span(DIM, found.session_id())]);
        screen.text_field(words.note, found.text("note"));
        parts::fix(screen, found.get("fix"));
        screen.list_field(words.dead_ends, found.lines("deadEnds"));
    }
}

pub fn lessons(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    let lessons = answer.items("lessons");
    if let [lesson] = lessons[..]
        && lesson.has("tags")
    {
        return lesson_in_full(screen, lesson);
    }
    for lesson in lessons {
        screen.gap();
        screen.row(Wrap, vec![span(PLAIN, lesson.line("title"))]);
        let kind = span(CYAN, words.term(&lesson.line("kind")));
        let place = dotted([lesson.project_name(), date(&lesson.line("at"))]);
        screen.row(Cut, vec![span(YELLOW, lesson.line("id")), kind, span(DIM, place)]);
    }
    screen.gap();
}

fn lesson_in_full(screen: &mut Screen, lesson: Node) {
    let words = screen.words;
    screen.row(Wrap, vec![span(BOLD, lesson.line("title"))]);
    let facts = dotted([words.term(&lesson.line("origin")), moment(&lesson.line("at"))]);
    let kind = span(CYAN, words.term(&lesson.line("kind")));
    screen.row(Cut, vec![span(YELLOW, lesson.line("id")), kind, span(DIM, facts)]);
    screen.gap();
    screen.row(Wrap, vec![span(PLAIN, lesson.text("body"))]);
    screen.gap();
    screen.list_field(words.next_steps, lesson.lines("nextSteps"));
    screen.text_field(words.tags, lesson.lines("tags").join(words.comma));
    screen.text_field(words.related, lesson.lines("related").join(words.comma));
    screen.text_field(words.project, lesson.line("project"));
    screen.text_field(words.session, lesson.session_id());
}
