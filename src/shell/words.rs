//! The lexical half of the splitter: words, quotes, substitutions and heredoc bodies.

use super::command::Word;
use super::split::{Block, Splitter};

pub(super) struct PendingHeredoc {
    pub delimiter: String,
    pub is_quoted: bool,
    /// The command that it feeds, once that command is complete.
    pub command: Option<usize>,
}

pub(super) fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl<'a> Splitter<'a> {
    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    /// Consumes through `end`, or everything if it never comes, and returns what stood before it.
    pub(super) fn take_through(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stops).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips blanks, line continuations and a comment, but no line end.
    pub(super) fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            if !self.eat("\\\n") && !self.eat("\\\r\n") {
                break;
            }
        }
        if self.rest.starts_with('#') {
            self.take_until(|c| c == '\n');
        }
    }

    pub(super) fn skip_blank_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs();
            self.skip_blanks();
        }
    }

    pub(super) fn word(&mut self) -> Word {
        let mut word = Word { text: String::new(), expands: self.rest.starts_with('~') };
        loop {
            let plain = self.take_until(|c| ends_word(c) || matches!(c, '\'' | '"' | '\\' | '$' | '`'));
            word.expands |= plain.contains(['*', '?', '[', '{']);
            word.text.push_str(plain);
            if word.text.ends_with('=') && self.eat("(") {
                self.take_through(")"); // the elements of an array
                word.expands = true;
            }
            if self.peek().is_none_or(ends_word) {
                return word;
            }
            if self.eat("'") {
                word.text.push_str(self.take_through("'"));
            } else if self.eat("$'") {
                self.c_quoted(&mut word);
            } else if self.eat("\"") {
                self.double_quoted(&mut word);
            } else if self.eat("\\") {
                self.escaped(&mut word);
            } else if self.rest.starts_with(['$', '`']) {
                self.expansion(&mut word);
            }
        }
    }

    fn escaped(&mut self, word: &mut Word) {
        match self.bump() {
            None | Some('\n') => {}
            // Nobody escapes a letter in mid-word: this is a Windows path.
            Some(c) if c.is_alphanumeric() && !word.text.is_empty() => {
                word.text.extend(['\\', c]);
                word.expands = true;
            }
            Some(c) => word.text.push(c),
        }
    }

    fn c_quoted(&mut self, word: &mut Word) {
        while let Some(c) = self.bump().filter(|&c| c != '\'') {
            let escaped = if c == '\\' { self.bump() } else { None };
            word.text.push(match escaped {
                Some('n') => '\n',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(c),
            });
        }
    }

    fn double_quoted(&mut self, word: &mut Word) {
        loop {
            word.text.push_str(self.take_until(|c| matches!(c, '"' | '\\' | '$' | '`')));
            if self.rest.is_empty() || self.eat("\"") {
                return;
            }
            if !self.eat("\\") {
                self.expansion(word);
                continue;
            }
            match self.bump() {
                None | Some('\n') => {}
                Some(c @ ('"' | '\\' | '$' | '`')) => word.text.push(c),
                Some(c) => word.text.extend(['\\', c]),
            }
        }
    }

    /// Reads what starts with `$` or a backtick.
    fn expansion(&mut self, word: &mut Word) {
        if self.eat("$((") {
            self.skip_parentheses(2);
        } else if self.eat("$(") {
            return self.substitution(word);
        } else if self.eat("`") {
            let first = self.commands.len();
            let inner = self.take_through("`");
            self.split_nested(inner);
            self.mark_captured(first);
        } else if self.eat("${") {
            word.text.extend(["${", self.take_through("}"), "}"]);
            word.expands = true;
            return;
        } else {
            word.text.extend(self.bump());
            word.expands |= self.peek().is_some_and(|c| c.is_ascii_alphanumeric() || "_@*#?!$".contains(c));
            return;
        }
        word.text.push_str("$()");
        word.expands = true;
    }

    pub(super) fn skip_parentheses(&mut self, mut open: usize) {
        while open > 0 {
            match self.bump() {
                None => return,
                Some('(') => open += 1,
                Some(')') => open -= 1,
                Some(_) => {}
            }
        }
    }

    /// Reads up to the `)` of `$(` or `<(`. A lone `cat` of a heredoc is only a way to write a long string.
    pub(super) fn substitution(&mut self, word: &mut Word) {
        let first = self.commands.len();
        self.block(Block::Subshell);
        if let [command] = &mut self.commands[first..]
            && command.program == "cat"
            && command.args.is_empty()
            && command.redirected_to.is_empty()
            && let Some(body) = command.heredoc.take()
        {
            word.text.push_str(body.text.trim_end());
            word.expands |= body.expands;
            self.commands.pop();
        } else {
            word.text.push_str("$()");
            word.expands = true;
            self.mark_captured(first);
        }
    }

    fn mark_captured(&mut self, first: usize) {
        for command in &mut self.commands[first..] {
            command.is_captured = true;
            command.is_masked = true;
        }
    }

    /// Reads the bodies that the line just ended has announced.
    fn read_heredocs(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let start = self.rest;
            let mut length = 0;
            while !self.rest.is_empty() {
                let line_start = self.rest;
                let line = self.take_through("\n");
                match line.trim_start_matches('\t').strip_prefix(&heredoc.delimiter) {
                    Some("" | "\r") => break,
                    // Bash lets `EOF)` end both the body and the substitution around it.
                    Some(after) if after.starts_with(')') && self.depth > 0 => {
                        self.rest = &line_start[line.len() - after.len()..];
                        break;
                    }
                    _ => length = start.len() - self.rest.len(),
                }
            }
            if let Some(command) = heredoc.command.and_then(|index| self.commands.get_mut(index)) {
                let text = start[..length].to_owned();
                command.heredoc = Some(Word { expands: !heredoc.is_quoted && text.contains(['$', '`']), text });
            }
        }
    }
}
