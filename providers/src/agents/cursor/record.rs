//! The fields that we read of a transcript's line.

use crate::kit::json::{StringOrList, record};

record!(Record { kind = "type", role, status, error, message: Message<'a> });
record!(Message { content: StringOrList<'a, Block<'a>> });
record!(Block { kind = "type", text, name, input });
record!(
    /// A subagent's `prompt`, or the tool for which a call only stands in.
    Input in camelCase { prompt, namespace, server, tool_name, arguments }
);

impl Record<'_> {
    /// `None` if the words are not text.
    pub fn text(&self) -> Option<String> {
        let content = &self.message.content;
        let blocks = content.list.iter().filter(|block| block.kind.str() == "text");
        let mut texts: Vec<_> = blocks.map(|block| block.text.string()).collect::<Option<_>>()?;
        texts.extend(content.string.clone());
        Some(texts.join("\n"))
    }

    pub fn calls(&self) -> impl Iterator<Item = &Block<'_>> {
        self.message.content.list.iter().filter(|block| block.kind.str() == "tool_use")
    }
}
