//! What earlier sessions have learnt: `recall` and `lessons`.

use super::parts::{self, source};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Screen, YELLOW, span};
use crate::answer::SessionId;
use crate::answer::lessons::{Details, Entry, LessonList};
use crate::answer::recall::Recalled;
use crate::render::figures::{date, dotted, folder_name, moment};

pub fn recall(screen: &mut Screen, recalled: &Recalled) {
    let words = screen.words;
    if !recalled.matches.is_empty() {
        screen.row(Wrap, vec![span(BOLD, &recalled.headline)]);
    }
    for found in &recalled.matches {
        screen.gap();
        let resolution = if found.resolved { span(GREEN, words.resolved) } else { span(RED, words.unresolved) };
        let place = span(PLAIN, dotted([folder_name(&found.project), &moment(&found.at)]));
        let session = span(DIM, found.session.as_ref().map_or("", SessionId::short));
        screen.row(Wrap, vec![resolution, place, source(&found.source), session]);
        screen.optional_field(words.note, &found.note);
        if let Some(fix) = &found.fix {
            parts::fix(screen, fix);
        }
        screen.list_field(words.dead_ends, &found.dead_ends);
    }
}

pub fn lessons(screen: &mut Screen, list: &LessonList) {
    let words = screen.words;
    if let [lesson] = list.lessons.as_slice()
        && let Some(details) = &lesson.details
    {
        return lesson_in_full(screen, lesson, details);
    }
    for lesson in list.lessons.iter().chain(&list.partial) {
        screen.gap();
        screen.row(Wrap, vec![span(PLAIN, &lesson.title)]);
        let place = dotted([lesson.project.as_deref().map_or("", folder_name), &date(&lesson.at)]);
        screen.row(Cut, vec![span(YELLOW, &lesson.id), span(CYAN, words.term(lesson.kind)), span(DIM, place)]);
        screen.text_field(words.missing_words, lesson.missing.join(words.comma));
    }
    screen.gap();
}

fn lesson_in_full(screen: &mut Screen, lesson: &Entry, details: &Details) {
    let words = screen.words;
    screen.row(Wrap, vec![span(BOLD, &lesson.title)]);
    let facts = dotted([words.term(lesson.origin), &moment(&lesson.at)]);
    screen.row(Cut, vec![span(YELLOW, &lesson.id), span(CYAN, words.term(lesson.kind)), span(DIM, facts)]);
    screen.gap();
    screen.row(Wrap, vec![span(PLAIN, &details.body)]);
    screen.gap();
    screen.list_field(words.next_steps, &details.next_steps);
    screen.text_field(words.tags, details.tags.join(words.comma));
    screen.text_field(words.related, details.related.join(words.comma));
    screen.optional_field(words.project, &lesson.project);
    screen.text_field(words.session, lesson.session.as_ref().map_or("", SessionId::short));
}
