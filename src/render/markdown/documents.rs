//! A transcript, and a team's file of lessons.

use super::escape::{code, fenced, inline, message};
use super::{Page, bullet, bullets};
use crate::answer::lessons::{Details, Entry};
use crate::answer::session::{Conversation, Role};
use crate::extract::notes::LessonKind;
use crate::memory::Origin;
use crate::render::figures::{date, dotted, folder_name, joined, moment};
use crate::render::foreign::one_line;
use crate::render::words::{Words, capitalised};

pub fn conversation(conversation: &Conversation, words: &Words) -> Page {
    let mut page = Page::default();
    if conversation.messages.is_empty() {
        return page;
    }
    let title = inline(&conversation.title);
    page.heading(1, if title.is_empty() { words.conversation } else { &title });
    let mut speaker = None;
    for entry in &conversation.messages {
        let is_tool = entry.role == Role::Tool;
        // An assistant's remarks and tool calls read as one turn.
        let side = if is_tool { Role::Assistant } else { entry.role };
        if speaker != Some(side) || side == Role::User {
            page.heading(2, &inline(&dotted([capitalised(words.term(side)), moment(&entry.at)])));
            speaker = Some(side);
        }
        page.add(if is_tool { fenced(&entry.text, "text") } else { message(&entry.text) });
    }
    page
}

pub fn lessons(lessons: &[Entry], words: &Words) -> Page {
    let mut page = Page::default();
    if lessons.is_empty() {
        return page;
    }
    let groups = [
        (LessonKind::Preference, words.preferences),
        (LessonKind::Decision, words.decisions),
        (LessonKind::Fix, words.fixes),
        (LessonKind::DeadEnd, words.dead_ends),
        (LessonKind::Checkpoint, words.checkpoints),
        (LessonKind::Journal, words.journal),
    ];
    page.heading(1, words.lessons);
    for (kind, title) in groups {
        let group = lessons.iter().filter(|entry| entry.kind == kind);
        page.section(title, joined(group.map(|entry| lesson(entry, words)), "\n\n"));
    }
    page
}

/// Names the project but not its path, which means nothing on a teammate's machine.
fn lesson(lesson: &Entry, words: &Words) -> String {
    let no_details = Details::default();
    let details = lesson.details.as_ref().unwrap_or(&no_details);
    let codes = |label, items: &[String]| {
        let items = joined(items.iter().map(|item| code(item)), " ");
        if items.is_empty() { items } else { words.labelled(label, &items) }
    };
    let heading = dotted([
        inline(&lesson.title),
        inline(&dotted([lesson.project.as_deref().map_or("", folder_name), &date(&lesson.at)])),
        code(&lesson.id),
        codes(words.tags, &details.tags),
        codes(words.related, &details.related),
    ]);
    // A derived lesson's body is output, commands and diffs. A note's is prose.
    let is_verbatim = lesson.origin == Origin::Derived && matches!(lesson.kind, LessonKind::Fix | LessonKind::DeadEnd);
    let body = if one_line(&details.body) == lesson.title {
        String::new()
    } else if is_verbatim {
        fenced(&details.body, "text")
    } else {
        message(&details.body)
    };
    let steps = bullets(details.next_steps.iter().map(|step| inline(&words.labelled(words.next_step, step))));
    bullet(&heading, [body, steps].into_iter().filter(|block| !block.is_empty()).map(|block| format!("\n{block}")))
}
