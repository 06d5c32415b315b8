//! A forgiving view of an answer: what is absent or of another type reads as empty, and text comes out clean.

use serde_json::Value;

use super::foreign::{one_line, plain};

const SHORT_HASH: usize = 7;

#[derive(Clone, Copy)]
pub struct Node<'a>(&'a Value);

impl<'a> Node<'a> {
    pub fn new(value: &'a Value) -> Self {
        Node(value)
    }

    pub fn get(self, key: &str) -> Node<'a> {
        Node(&self.0[key])
    }

    pub fn has(self, key: &str) -> bool {
        !self.0[key].is_null()
    }

    pub fn elements(self) -> Vec<Node<'a>> {
        self.0.as_array().into_iter().flatten().map(Node).collect()
    }

    pub fn items(self, key: &str) -> Vec<Node<'a>> {
        self.get(key).elements()
    }

    pub fn entries(self, key: &str) -> Vec<(String, Node<'a>)> {
        self.0[key].as_object().into_iter().flatten().map(|(name, value)| (one_line(name), Node(value))).collect()
    }

    pub fn as_text(self) -> String {
        match self.0 {
            Value::String(text) => plain(text).trim_start_matches('\n').trim_end().to_owned(),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        }
    }

    pub fn as_line(self) -> String {
        one_line(&self.as_text())
    }

    /// Keeps line breaks.
    pub fn text(self, key: &str) -> String {
        self.get(key).as_text()
    }

    pub fn line(self, key: &str) -> String {
        self.get(key).as_line()
    }

    /// A list of strings, each on one line.
    pub fn lines(self, key: &str) -> Vec<String> {
        self.items(key).into_iter().map(Node::as_line).collect()
    }

    pub fn as_count(self) -> u64 {
        self.0.as_u64().or_else(|| self.0.as_f64().map(|number| number.round() as u64)).unwrap_or(0)
    }

    pub fn count(self, key: &str) -> u64 {
        self.get(key).as_count()
    }

    /// The size of a list, or the number that stands in for it.
    pub fn size(self, key: &str) -> u64 {
        self.0[key].as_array().map_or_else(|| self.count(key), |list| list.len() as u64)
    }

    pub fn decimal(self, key: &str) -> Option<f64> {
        self.0[key].as_f64()
    }

    pub fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    /// Only the query knows how short an id can be and stay unique.
    pub fn session_id(self) -> String {
        self.line(if self.has("shortId") { "shortId" } else { "sessionId" })
    }

    pub fn short_hash(self, key: &str) -> String {
        self.line(key).chars().take(SHORT_HASH).collect()
    }

    pub fn project_name(self) -> String {
        if self.has("projectName") {
            return self.line("projectName");
        }
        let path = self.line("project");
        path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(&path).to_owned()
    }
}
