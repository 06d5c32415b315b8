//! The document that was all of a session's work, such as a plan or a design.

use crate::extract::Work;
use crate::extract::prose::{self, request};
use crate::extract::steps::{Touch, TouchKind};
use crate::shell::is_among;

pub struct Document {
    pub title: String,
    /// The paragraph with which it opens.
    pub purpose: String,
    pub is_a_plan: bool,
}

/// The last that it wrote. `None` if it also changed anything but Markdown, or if the document does not say what it is for.
pub fn main(work: &Work) -> Option<Document> {
    if !work.has_only_markdown() {
        return None;
    }
    let is_kept =
        |written: &Touch| !work.touches().any(|touch| touch.kind == TouchKind::Deleted && touch.path == written.path);
    let written = work.touches().rfind(|touch| touch.kind == TouchKind::Written).filter(|written| is_kept(written))?;
    let lines: Vec<&str> = written.diff.as_deref()?.lines().filter_map(|line| line.strip_prefix('+')).collect();
    let text = Some(lines.join("\n")).filter(|text| text.starts_with("# "))?;
    let is_a_plan = written.path.to_lowercase().split(['/', '.', '-', '_']).any(|word| is_among(word, "plan plans"));
    Some(Document { title: request::plan_title(&text)?, purpose: prose::document_purpose(&text)?, is_a_plan })
}
