//! A handoff note.

use super::escape::{code, fenced, inline, message};
use super::{Page, bullet, bullets, commit, open_item};
use crate::answer::Error;
use crate::answer::handoff::{Earlier, Exchange, File, Handoff};
use crate::render::figures::{dotted, joined, moment, stretch};
use crate::render::foreign::one_line;
use crate::render::words::{Words, counted};

pub fn handoff(handoff: &Handoff, words: &Words) -> Page {
    let session = &handoff.session.info;
    let list = |items: &[String]| bullets(items.iter().map(|item| inline(item)));
    let mut page = Page::default();
    page.heading(1, &inline(&words.labelled(words.handoff, &handoff.title)));
    page.add(dotted([
        inline(&dotted([&session.project_name, session.branch.as_deref().unwrap_or(""), &session.source])),
        code(session.id.short()),
        inline(&stretch(&session.started_at, &session.ended_at)),
        inline(words.term(handoff.session.status)),
    ]));
    page.add(inline(&words.delivery(handoff)));
    page.section(words.continued_in, code(handoff.continued_in.as_deref().unwrap_or("")));
    page.section(words.goal, message(&handoff.goal));
    if handoff.last_request != handoff.goal {
        page.section(words.last_request, message(&handoff.last_request));
    }
    page.section(words.phase, inline(handoff.phase.as_deref().unwrap_or("")));
    page.section(words.purpose, message(handoff.purpose.as_deref().unwrap_or("")));
    page.section(words.description, message(handoff.description.as_deref().unwrap_or("")));
    // Pull requests make one sentence, and the subjects of commits a list.
    let most = |told: &str| if told.contains('#') { 1 } else { usize::MAX };
    let delivered = handoff.delivered.iter().flat_map(|told| told.splitn(most(told), words.semicolon)).map(inline);
    let own = handoff.commits.iter().map(|made| {
        let told = words.commit_details(made).into_iter().map(|line| inline(&line));
        bullet(&commit(&made.hash, &made.message), [bullets(told)])
    });
    let more = Some(counted(words.n_more, handoff.more_commits)).filter(|more| !more.is_empty());
    page.section(words.delivered, joined([bullets(delivered), joined(own, "\n"), bullets(more)], "\n"));
    page.section(words.commits_elsewhere, list(&words.commit_lines_elsewhere(handoff)));
    page.section(words.not_in_clone, list(&handoff.lost_commits));
    page.section(words.outcome, message(handoff.outcome.as_deref().unwrap_or("")));
    page.section(words.course, joined(handoff.course.iter().map(|told| exchange(told, words)), "\n\n"));
    page.section(words.tasks_done, list(&handoff.tasks_done));
    page.section(words.left_off, message(&words.where_it_left_off(handoff)));
    page.section(words.last_reply, message(&handoff.last_reply));
    page.section(words.standing, inline(&words.standing(handoff)));
    let later = handoff.followed_by.iter();
    page.section(words.followed_by, bullets(later.map(|made| commit(&made.hash, &words.follower(made, handoff)))));
    page.section(words.next_steps, list(&words.step_lines(handoff)));
    page.section(words.tasks_not_begun, list(&words.task_lines(handoff)));
    page.section(words.left_for_later, list(&handoff.left_for_later));
    page.section(words.filed_issues, list(&handoff.filed_issues));
    page.section(words.plan, message(handoff.plan.as_deref().unwrap_or("")));
    page.section(words.decisions, list(&handoff.decisions));
    page.section(words.dead_ends, list(&handoff.dead_ends));
    page.section(words.preferences, list(&handoff.preferences));
    page.section(words.open_errors, bullets(handoff.open_errors.iter().map(error)));
    if let Some(tests) = &handoff.tests {
        let status = inline(&words.test_status(tests, moment));
        page.section(words.tests, joined([code(&one_line(&tests.command)), status], " "));
    }
    let listed = || {
        joined([bullets(handoff.files.iter().map(|changed| file(changed, words))), words.more_files(handoff)], "\n\n")
    };
    let files = words.file_names(handoff).map_or_else(listed, |line| inline(&line));
    if handoff.is_short {
        page.section(words.files, joined([files, words.later_commits(handoff)], "\n\n"));
    } else {
        page.section(words.files, files);
        let commits = handoff.commits_since.iter().map(|made| commit(&made.hash, &made.message));
        page.section(words.commits_since, joined([bullets(commits), words.later_commits(handoff)], "\n\n"));
    }
    page.section(words.earlier, joined(handoff.earlier.iter().map(|session| earlier_session(session, words)), "\n"));
    page.section(words.resume, fenced(&handoff.resume_command, "sh"));
    page
}

fn exchange(exchange: &Exchange, words: &Words) -> String {
    let label = |label: &str| format!("**{label}{}**", words.colon.trim_end());
    let asked = exchange.request.iter().map(|request| format!("{} {}", label(words.asked), inline(request)));
    let speaker = if exchange.is_unfinished { words.remarked } else { words.replied };
    let reply = Some(&exchange.reply).filter(|reply| !reply.is_empty());
    joined(asked.chain(reply.map(|reply| format!("{}\n{}", label(speaker), message(reply)))), "\n\n")
}

fn error(error: &Error) -> String {
    dotted([inline(&error.message), code(&one_line(error.command.as_deref().unwrap_or("")))])
}

fn file(file: &File, words: &Words) -> String {
    let state = joined([words.term(file.change), file.state.map_or("", |state| words.term(state))], words.comma);
    words.labelled(&code(&file.path), &inline(&state))
}

fn earlier_session(session: &Earlier, words: &Words) -> String {
    let facts = dotted([&session.title, &moment(&session.ended_at), words.term(session.status)]);
    let open = session.open_items.iter().map(|item| bullet(&open_item(item, words), []));
    bullet(&dotted([inline(&facts), code(session.id.short())]), open)
}
