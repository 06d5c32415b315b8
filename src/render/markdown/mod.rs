//! Markdown that reads well both raw and rendered.

mod documents;
mod escape;
mod standup;

pub use documents::{conversation, handoff, lessons};
pub use standup::report;

use super::node::Node;
use super::words::Words;

/// Blocks of finished Markdown. Empty ones, and sections without a body, are left out.
#[derive(Default)]
struct Page(Vec<String>);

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

    fn finish(mut self, answer: Node, words: &Words) -> String {
        self.add(escape::inline(&words.remainder(answer)));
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

fn commit(commit: Node) -> String {
    format!("{} {}", escape::code(&commit.short_hash("hash")), escape::inline(&commit.line("message")))
}

fn open_item(item: Node, words: &Words) -> String {
    let label = super::words::capitalised(&words.term(&item.line("kind")));
    escape::inline(&words.labelled(&label, &words.open_item(item)))
}
