//! `doctor`: what was found for each agent, and what to do about it.

use super::parts::tally;
use super::screen::Overflow::{Keep, Wrap};
use super::screen::{DIM, GREEN, PLAIN, RED, Screen, YELLOW, span};
use crate::answer::doctor::{Examination, Findings, Root};
use crate::render::figures::{bytes, date, dotted, joined};
use crate::render::words::{counted, fill};

pub fn doctor(screen: &mut Screen, examination: &Examination) {
    screen.heading("session-insight", &examination.version);
    let is_there = |source: &&Findings| source.registered || source.roots.iter().any(|root| root.exists);
    let (present, absent): (Vec<_>, Vec<_>) = examination.sources.iter().partition(is_there);
    for source in present {
        source_section(screen, source);
    }
    screen.gap();
    // An agent that is not installed gets one line, which says where we looked and how to look elsewhere.
    let place = |source: &&Findings| {
        let paths = source.roots.iter().map(|root| root.path.as_str());
        let flag = format!("--{}-dir", source.source);
        vec![span(DIM, dotted([source.label.as_str()].into_iter().chain(paths).chain([flag.as_str()])))]
    };
    screen.field(screen.words.not_installed, Keep, absent.iter().map(place));
    screen.list_field(screen.words.advice, &examination.advice);
}

fn source_section(screen: &mut Screen, source: &Findings) {
    let words = screen.words;
    screen.heading(&source.label, "");
    let root = |root: &Root| {
        if root.exists { vec![span(PLAIN, &root.path)] } else { vec![span(DIM, dotted([&root.path, words.not_found]))] }
    };
    screen.field(words.looked_in, Keep, source.roots.iter().map(root));
    if source.sessions > 0 {
        let history = [
            counted(words.n_sessions, source.sessions),
            counted(words.n_subagents, source.subagents),
            bytes(source.bytes),
            joined(source.oldest.iter().chain(&source.newest).map(|time| date(time)), " – "),
        ];
        screen.text_field(words.history, dotted(history));
    }
    let skipped = counted(words.n_skipped, source.skipped_lines as usize);
    let problems = [&skipped].into_iter().chain(&source.problems);
    screen.field(words.problems, Wrap, problems.map(|problem| vec![span(RED, problem)]));
    screen.text_field(words.unknown_kinds, tally(words, &source.unknown_kinds));
    let mut setup =
        vec![if source.registered { span(GREEN, words.registered) } else { span(YELLOW, words.not_registered) }];
    match source.hooks {
        Some(true) => setup.push(span(GREEN, words.hooks_on)),
        Some(false) => setup.push(span(YELLOW, words.hooks_off)),
        None => {}
    }
    screen.field(words.setup, Wrap, [setup]);
    if let Some(hints) = &source.hints {
        let after_failure =
            fill(words.n_hints_after_failure, &[&hints.after_failure.to_string(), &hints.then_passed.to_string()]);
        screen.text_field(words.hints, dotted([counted(words.n_hints_at_start, hints.at_start), after_failure]));
    }
    screen.list_field(words.advice, &source.advice);
}
