//! The terminal: one function for each answer, drawing on a `Screen`.

mod doctor;
mod fit;
mod git_log;
mod handoff;
mod memory;
mod parts;
mod report;
mod screen;
mod session;
mod sessions;
mod usage;

pub use parts::remainder;
pub use screen::Screen;

use crate::answer::Answer;

pub fn draw(screen: &mut Screen, answer: &Answer) {
    match answer {
        Answer::Report(report) => report::report(screen, report),
        Answer::Handoff(handoff) => handoff::handoff(screen, handoff),
        Answer::Trace(trace) => sessions::trace(screen, &trace.matches),
        Answer::Recall(recalled) => memory::recall(screen, recalled),
        Answer::Usage(usage) => usage::usage(screen, usage),
        Answer::Lessons(list) => memory::lessons(screen, list),
        Answer::GitLog(logs) => git_log::git_log(screen, logs),
        Answer::List(list) => sessions::list(screen, &list.sessions),
        Answer::Search(found) => sessions::search(screen, found),
        Answer::Collect(collection) => sessions::collect(screen, collection),
        Answer::Show(overview) => session::show(screen, overview),
        Answer::Summary(summary) => session::summary(screen, summary),
        Answer::Changes(changes) => session::changes(screen, changes),
        Answer::Requests(list) => session::timed_texts(screen, &list.requests),
        Answer::Todos(todos) => session::todos(screen, todos),
        Answer::Errors(list) => session::errors(screen, &list.errors),
        Answer::Decisions(list) => session::timed_texts(screen, &list.decisions),
        Answer::Conversation(conversation) => session::conversation(screen, conversation),
        Answer::Doctor(examination) => doctor::doctor(screen, examination),
        // The first has only its hint, and the second has no subcommand.
        Answer::NoHandoff(_) | Answer::Note(_) => {}
    }
}
