//! Markdown that reads well both raw and rendered.

mod documents;
mod escape;
mod full_report;
mod handoff;
mod note;

pub use documents::{conversation, lessons};
pub use full_report::full_report;
pub use handoff::handoff;
pub use note::note;

use super::figures::short_hash;
use super::words::{Words, capitalised};
use crate::answer::{OpenItem, Remainder};

/// Blocks of finished Markdown. Empty ones, and sections without a body, are left out.
#[derive(Default)]
pub struct Page(Vec<String>);

impl Page {
    fn add(&mut self, block: String) {
        if !block.is_empty() {
            self.0.push(block);
        }
    }

    fn heading(&mut self, level: usize, title: &str) {
        self.add(format!("{} {title}", "#".repeat(level)));
    }

    fn section(&mut self, title: &str, body: String) {
        if !body.is_empty() {
            self.heading(2, title);
            self.add(body);
        }
    }

    pub fn finish(mut self, remainder: &Remainder, words: &Words) -> String {
        if self.0.is_empty() {
            return String::new();
        }
        self.add(escape::inline(&words.remainder(remainder)));
        self.0.join("\n\n") + "\n"
    }
}

fn bullet(text: &str, children: impl IntoIterator<Item = String>) -> String {
    let nested: Vec<String> = children.into_iter().collect();
    let lines = nested.iter().flat_map(|child| child.lines());
    lines.fold(format!("- {text}"), |list, line| list + if line.is_empty() { "\n" } else { "\n  " } + line)
}

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| bullet(&item, [])).collect::<Vec<_>>().join("\n")
}

fn commit(hash: &str, message: &str) -> String {
    format!("{} {}", escape::code(&short_hash(hash)), escape::inline(message))
}

fn open_item(item: &OpenItem, words: &Words) -> String {
    escape::inline(&words.labelled(&capitalised(words.term(item.kind)), &words.open_item(item)))
}
