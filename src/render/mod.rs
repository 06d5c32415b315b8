//! Turns an answer into something a person reads: terminal text, Markdown or HTML. No I/O, no clock.
//!
//! Transcripts are untrusted. Every string of an answer is cleaned once, before a renderer sees it, and each format
//! escapes what would be markup in it.

mod figures;
mod foreign;
mod handoff_phrases;
mod html;
mod markdown;
mod partial;
mod phrases;
mod pieces;
mod screenful;
mod spending;
mod standing;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod words;

pub use foreign::plain;
use text::Screen;
use words::Words;

use crate::answer::{Answer, Json, Remainder};
use crate::sentences::Language;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Text,
    Markdown,
    Html,
}

pub struct Style {
    pub language: Language,
    /// `None` when piped: nothing is cut or wrapped.
    pub width: Option<usize>,
    pub colour: bool,
    /// Everything, where the usual form is short.
    pub is_full: bool,
}

/// The formats that a subcommand offers.
pub fn formats(command: &str) -> &'static [Format] {
    match command {
        "report" => &[Format::Text, Format::Markdown, Format::Html],
        "conversation" | "handoff" | "lessons" => &[Format::Text, Format::Markdown],
        _ => &[Format::Text],
    }
}

/// An empty answer gives an empty string, and a format that the answer does not have gives text.
pub fn render(mut json: Json, format: Format, style: &Style) -> String {
    foreign::clean(&mut json.value, "");
    let remainder = json.remainder();
    // If the budget left nothing of the answer, the remainder says so.
    let mut answer = json.typed().ok();
    if let Some(Answer::Handoff(handoff)) = &mut answer {
        if style.is_full {
            // It stands in for the plan, which only the full form has.
            handoff.purpose = None;
        } else {
            screenful::shorten(handoff);
        }
    }
    if let Some(document) = answer.as_ref().and_then(|answer| document(answer, format, &remainder, style)) {
        return document;
    }
    let mut screen = Screen::new(style);
    if let Some(answer) = &answer {
        text::draw(&mut screen, answer);
    }
    text::remainder(&mut screen, &remainder);
    screen.finish()
}

fn document(answer: &Answer, format: Format, remainder: &Remainder, style: &Style) -> Option<String> {
    let words = Words::of(style.language);
    let page = match (format, answer) {
        (Format::Html, Answer::Report(report)) => return Some(html::report(report, remainder, words)),
        (Format::Markdown, Answer::Report(report)) if style.is_full => markdown::full_report(report, words),
        (Format::Markdown, Answer::Report(report)) => markdown::note(report, words),
        (Format::Markdown, Answer::Conversation(conversation)) => markdown::conversation(conversation, words),
        (Format::Markdown, Answer::Handoff(handoff)) => markdown::handoff(handoff, words),
        (Format::Markdown, Answer::Lessons(list)) => markdown::lessons(&list.lessons, words),
        _ => return None,
    };
    Some(page.finish(remainder, words))
}
