//! `doctor`: what was found for each agent, and what to do about it.

use super::parts::tally;
use super::screen::Overflow::{Keep, Wrap};
use super::screen::{DIM, GREEN, PLAIN, RED, Screen, YELLOW, span};
use crate::render::figures::{bytes, date, dotted, joined};
use crate::render::node::Node;
use crate::render::words::counted;

pub fn doctor(screen: &mut Screen, answer: Node) {
    screen.heading("session-insight".to_owned(), answer.line("version"));
    for source in answer.items("sources") {
        source_section(screen, source);
    }
    screen.gap();
    screen.list_field(screen.words.advice, answer.lines("advice"));
}

fn source_section(screen: &mut Screen, source: Node) {
    let words = screen.words;
    screen.heading(source.line("label"), String::new());
    let root = |root: Node| match root.flag("exists") {
        true => vec![span(PLAIN, root.line("path"))],
        false => vec![span(DIM, dotted([root.line("path"), words.not_found.to_owned()]))],
    };
    screen.field(words.looked_in, Keep, source.items("roots").into_iter().map(root));
    if source.count("sessions") > 0 {
        let history = [
            counted(words.n_sessions, source.count("sessions")),
            counted(words.n_subagents, source.count("subagents")),
            bytes(source.count("bytes")),
            joined(["oldest", "newest"].map(|end| date(&source.line(end))), " – "),
        ];
        screen.text_field(words.history, dotted(history));
    }
    let skipped = counted(words.n_skipped, source.count("skippedLines"));
    let problems = [skipped].into_iter().chain(source.lines("problems"));
    screen.field(words.problems, Wrap, problems.map(|problem| vec![span(RED, problem)]));
    screen.text_field(words.unknown_kinds, tally(words, source, "unknownKinds"));
    let switch = |key, on, off| if source.flag(key) { span(GREEN, on) } else { span(YELLOW, off) };
    let mut setup = vec![switch("registered", words.registered, words.not_registered)];
    setup.extend(source.has("hooks").then(|| switch("hooks", words.hooks_on, words.hooks_off)));
    screen.field(words.setup, Wrap, [setup]);
    screen.list_field(words.advice, source.lines("advice"));
}
