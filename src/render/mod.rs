//! Turns an answer's JSON into something a person reads: terminal text, Markdown or HTML. No I/O, no clock.
//!
//! Transcripts are untrusted. Every string leaves the JSON through `Node`, which removes control sequences, and
//! each format escapes what would be markup in it.

mod figures;
mod foreign;
mod html;
mod markdown;
mod node;
mod phrases;
mod sentences;
#[cfg(test)]
mod tests;
mod text;
mod words;

use serde_json::Value;

pub use foreign::plain;
use node::Node;
pub use sentences::translate;
use text::Screen;
use words::Words;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Text,
    Markdown,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    English,
    Chinese,
}

pub struct Style {
    pub language: Language,
    /// `None` when piped: nothing is cut or wrapped.
    pub width: Option<usize>,
    pub colour: bool,
}

type Draw = fn(&mut Screen, Node);
type Compose = fn(Node, &Words) -> String;

const TEXT: &[(&str, Draw)] = &[
    ("list", text::sessions::list),
    ("show", text::sessions::show),
    ("search", text::sessions::search),
    ("collect", text::sessions::collect),
    ("trace", text::sessions::trace),
    ("summary", text::session::summary),
    ("changes", text::session::changes),
    ("requests", text::session::requests),
    ("todos", text::session::todos),
    ("errors", text::session::errors),
    ("decisions", text::session::decisions),
    ("conversation", text::session::conversation),
    ("report", text::report::report),
    ("git-log", text::report::git_log),
    ("handoff", text::memory::handoff),
    ("recall", text::memory::recall),
    ("lessons", text::memory::lessons),
    ("doctor", text::doctor::doctor),
];

const DOCUMENTS: &[(&str, Format, Compose)] = &[
    ("report", Format::Markdown, markdown::report),
    ("report", Format::Html, html::report),
    ("conversation", Format::Markdown, markdown::conversation),
    ("handoff", Format::Markdown, markdown::handoff),
    ("lessons", Format::Markdown, markdown::lessons),
];

/// The formats that a subcommand offers.
pub fn formats(command: &str) -> &'static [Format] {
    let offers = |format| document(command, format).is_some();
    match (offers(Format::Markdown), offers(Format::Html)) {
        (true, true) => &[Format::Text, Format::Markdown, Format::Html],
        (true, false) => &[Format::Text, Format::Markdown],
        (false, true) => &[Format::Text, Format::Html],
        (false, false) => &[Format::Text],
    }
}

/// An empty answer gives an empty string, and a format that the command does not offer gives text.
pub fn render(command: &str, answer: &Value, format: Format, style: &Style) -> String {
    let answer = Node::new(answer);
    if let Some(compose) = document(command, format) {
        return compose(answer, Words::of(style.language));
    }
    let mut screen = Screen::new(style);
    if let Some((_, draw)) = TEXT.iter().find(|(name, _)| *name == command) {
        draw(&mut screen, answer);
        text::parts::remainder(&mut screen, answer);
    }
    screen.finish()
}

fn document(command: &str, format: Format) -> Option<Compose> {
    DOCUMENTS.iter().find(|(name, offered, _)| *name == command && *offered == format).map(|(.., compose)| *compose)
}
