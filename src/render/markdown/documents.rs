//! A transcript, a handoff note, and a team's file of lessons.

use super::escape::{code, fenced, inline, message};
use super::{Page, bullet, bullets, commit, open_item};
use crate::render::figures::{date, dotted, joined, moment, stretch};
use crate::render::node::Node;
use crate::render::words::{Words, capitalised};

pub fn conversation(answer: Node, words: &Words) -> String {
    let messages = answer.items("messages");
    if messages.is_empty() {
        return String::new();
    }
    let mut page = Page::default();
    let title = inline(&answer.line("title"));
    page.heading(1, if title.is_empty() { words.conversation } else { &title });
    let mut speaker = String::new();
    for entry in messages {
        let role = entry.line("role");
        let is_tool = role == "tool";
        // An assistant's remarks and tool calls read as one turn.
        let side = if is_tool { "assistant" } else { &role };
        if side != speaker || side == "user" {
            page.heading(2, &inline(&dotted([capitalised(&words.term(side)), moment(&entry.line("at"))])));
            speaker = side.to_owned();
        }
        page.add(if is_tool { fenced(&entry.text("text"), "text") } else { message(&entry.text("text")) });
    }
    page.finish(answer, words)
}

pub fn handoff(handoff: Node, words: &Words) -> String {
    if !handoff.has("session") {
        return String::new();
    }
    let session = handoff.get("session");
    let list = |key| bullets(handoff.lines(key).iter().map(|item| inline(item)));
    let mut page = Page::default();
    page.heading(1, &inline(&words.labelled(words.handoff, &session.line("title"))));
    page.add(dotted([
        inline(&dotted([session.project_name(), session.line("branch"), session.line("source")])),
        code(&session.session_id()),
        inline(&stretch(&session.line("startedAt"), &session.line("endedAt"))),
        inline(&words.term(&session.line("status"))),
    ]));
    page.section(words.goal, message(&handoff.text("goal")));
    if handoff.text("lastRequest") != handoff.text("goal") {
        page.section(words.last_request, message(&handoff.text("lastRequest")));
    }
    page.section(words.phase, inline(&handoff.line("phase")));
    page.section(words.left_off, message(&handoff.text("leftOff")));
    page.section(words.next_steps, list("nextSteps"));
    page.section(words.plan, message(&handoff.text("plan")));
    page.section(words.decisions, list("decisions"));
    page.section(words.dead_ends, list("deadEnds"));
    page.section(words.preferences, list("preferences"));
    let error = |error: Node| dotted([inline(&error.line("message")), code(&error.line("command"))]);
    page.section(words.open_errors, bullets(handoff.items("openErrors").into_iter().map(error)));
    let tests = handoff.get("tests");
    page.section(words.tests, joined([code(&tests.line("command")), inline(&words.test_status(tests, moment))], " "));
    let file = |file: Node| {
        let state = joined(["change", "state"].map(|key| words.term(&file.line(key))), words.comma);
        words.labelled(&code(&file.line("path")), &inline(&state))
    };
    page.section(words.files, bullets(handoff.items("files").into_iter().map(file)));
    page.section(words.commits_since, bullets(handoff.items("commitsSince").into_iter().map(commit)));
    let earlier = handoff.items("earlier").into_iter().map(|session| earlier_session(session, words));
    page.section(words.earlier, joined(earlier, "\n"));
    page.section(words.resume, fenced(&handoff.text("resumeCommand"), "sh"));
    page.finish(handoff, words)
}

fn earlier_session(session: Node, words: &Words) -> String {
    let facts = dotted([session.line("title"), moment(&session.line("endedAt")), words.term(&session.line("status"))]);
    let open = session.items("openItems").into_iter().map(|item| bullet(&open_item(item, words), []));
    bullet(&dotted([inline(&facts), code(&session.session_id())]), open)
}

pub fn lessons(answer: Node, words: &Words) -> String {
    let mut remaining = answer.items("lessons");
    if remaining.is_empty() {
        return String::new();
    }
    let groups = [
        (Some("preference"), words.preferences),
        (Some("decision"), words.decisions),
        (Some("fix"), words.fixes),
        (Some("dead_end"), words.dead_ends),
        (Some("checkpoint"), words.checkpoints),
        (Some("journal"), words.journal),
        (None, words.other),
    ];
    let mut page = Page::default();
    page.heading(1, words.lessons);
    for (kind, title) in groups {
        let group = remaining.extract_if(.., |entry| kind.is_none_or(|kind| entry.line("kind") == kind));
        page.section(title, joined(group.map(|entry| lesson(entry, words)), "\n\n"));
    }
    page.finish(answer, words)
}

/// Names the project but not its path, which means nothing on a teammate's machine.
fn lesson(lesson: Node, words: &Words) -> String {
    let codes = |label, key| match joined(lesson.lines(key).iter().map(|item| code(item)), " ") {
        none if none.is_empty() => none,
        items => words.labelled(label, &items),
    };
    let origin = dotted([
        inline(&dotted([lesson.project_name(), date(&lesson.line("at"))])),
        code(&lesson.line("id")),
        codes(words.tags, "tags"),
        codes(words.related, "related"),
    ]);
    // A derived lesson's body is output, commands and diffs. A note's is prose.
    let is_verbatim = lesson.line("origin") == "derived" && ["fix", "dead_end"].contains(&lesson.line("kind").as_str());
    let body = match lesson.text("body") {
        _ if lesson.line("body") == lesson.line("title") => String::new(),
        body if is_verbatim => fenced(&body, "text"),
        body => message(&body),
    };
    let steps = bullets(lesson.lines("nextSteps").iter().map(|step| inline(&words.labelled(words.next_step, step))));
    let details = [body, steps].into_iter().filter(|block| !block.is_empty()).map(|block| format!("\n{block}"));
    bullet(&dotted([inline(&lesson.line("title")), origin]), details)
}
