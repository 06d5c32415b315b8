//! The grammar half of the splitter: lists, pipelines and compound commands become a flat list of commands.
//!
//! Every loop consumes input and nesting is capped, so the time is linear in the length of the line.

use std::sync::Arc;

use super::category::{self, Category, Weight};
use super::command::{SimpleCommand, Word, operands, resolve, short_flags};
use super::words::{PendingHeredoc, ends_word};
use super::{is_among, launchers};

/// A line is left unread from the point where it nests deeper, or has more commands, than this.
const MAX_DEPTH: usize = 24;
const MAX_COMMANDS: usize = 2048;

/// Programs that are asked a question, so that what follows their `&&` is conditional.
const GUARDS: &str = "test [ [[ grep rg which command type diff cmp pgrep";

/// Longest first, so that the first match is the right one.
const REDIRECTS: &[&str] = &["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Block {
    Line,
    Subshell,
    Group,
    If,
    Loop,
    Case,
}

const OPENERS: &[(&str, Block)] = &[
    ("{", Block::Group),
    ("if", Block::If),
    ("for", Block::Loop),
    ("while", Block::Loop),
    ("until", Block::Loop),
    ("case", Block::Case),
];

pub(super) struct Splitter<'a> {
    pub rest: &'a str,
    pub commands: Vec<SimpleCommand>,
    pub heredocs: Vec<PendingHeredoc>,
    pub depth: usize,
    folder: Option<Arc<str>>,
    exits_on_error: bool,
    has_pipefail: bool,
}

pub(super) fn split(line: &str) -> Vec<SimpleCommand> {
    Splitter::new(line, Some(Arc::default()), 0).finish()
}

impl<'a> Splitter<'a> {
    fn new(rest: &'a str, folder: Option<Arc<str>>, depth: usize) -> Self {
        Splitter {
            rest,
            commands: Vec::new(),
            heredocs: Vec::new(),
            depth,
            folder,
            exits_on_error: false,
            has_pipefail: false,
        }
    }

    fn finish(mut self) -> Vec<SimpleCommand> {
        self.list(Block::Line);
        self.commands
    }

    /// Adds the commands of a script that another shell runs.
    pub(super) fn split_nested(&mut self, script: &str) {
        if self.depth < MAX_DEPTH {
            self.commands.extend(Splitter::new(script, self.folder.clone(), self.depth + 1).finish());
        }
    }

    /// Reads a compound command whose opening token is already consumed.
    pub(super) fn block(&mut self, block: Block) {
        if self.depth >= MAX_DEPTH {
            self.rest = "";
            return;
        }
        let first = self.commands.len();
        let folder = self.folder.clone();
        self.depth += 1;
        self.list(block);
        self.depth -= 1;
        match block {
            Block::Subshell => self.folder = folder,
            Block::If | Block::Loop | Block::Case => self.mark_conditional(first, &folder),
            Block::Line | Block::Group => {}
        }
    }

    fn mark_conditional(&mut self, first: usize, folder_before: &Option<Arc<str>>) {
        for command in &mut self.commands[first..] {
            command.is_unsure = true;
        }
        if self.folder != *folder_before {
            self.folder = None;
        }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
            && self.eat(keyword)
    }

    fn eat_end_of(&mut self, block: Block) -> bool {
        match block {
            Block::Line => false,
            Block::Subshell => self.eat(")"),
            Block::Group => self.eat_keyword("}"),
            Block::If => self.eat_keyword("fi"),
            Block::Loop => self.eat_keyword("done"),
            Block::Case => self.eat_keyword("esac"),
        }
    }

    fn list(&mut self, block: Block) {
        let mut expects_pattern = block == Block::Case;
        let mut previous = 0..0;
        loop {
            self.skip_blank_lines();
            if self.rest.is_empty() || self.eat_end_of(block) {
                return;
            }
            if std::mem::take(&mut expects_pattern) {
                self.take_through(")");
            } else if self.eat(";;") {
                expects_pattern = block == Block::Case;
            } else if self.eat(";") || self.eat(")") || self.eat("|") {
                // A separator, or a stray token that is best stepped over.
            } else if !self.rest.starts_with("&>") && self.eat("&") {
                for command in &mut self.commands[std::mem::take(&mut previous)] {
                    command.is_masked = true;
                    command.is_unsure = true;
                }
            } else if !["then", "elif", "else", "do"].iter().any(|keyword| self.eat_keyword(keyword)) {
                self.mark_followed(previous);
                let first = self.commands.len();
                self.and_or();
                previous = first..self.commands.len();
            }
        }
    }

    /// Another command follows these commands after `;` or a line end, and it sets the exit code.
    fn mark_followed(&mut self, commands: std::ops::Range<usize>) {
        let mut is_guarded = false;
        for command in &mut self.commands[commands] {
            command.is_masked |= !self.exits_on_error;
            command.is_unsure |= is_guarded;
            is_guarded |=
                !command.is_captured && command.redirected_to.is_empty() && is_among(&command.program, GUARDS);
        }
    }

    fn and_or(&mut self) {
        let mut unmarked = self.commands.len();
        self.pipeline();
        loop {
            let is_or = self.eat("||");
            if !is_or && !self.eat("&&") {
                return;
            }
            self.skip_blank_lines();
            let right = self.commands.len();
            let folder = self.folder.clone();
            self.pipeline();
            if !is_or {
                continue;
            }
            self.mark_conditional(right, &folder);
            let gives_up = self.commands[right..].last().is_some_and(|command| {
                command.program == "exit" && command.args.first().is_none_or(|code| code.text != "0")
            });
            if !gives_up {
                for command in &mut self.commands[unmarked..right] {
                    command.has_fallback = true;
                    command.is_masked = true;
                    command.is_unsure = true;
                }
            }
            unmarked = right;
        }
    }

    fn pipeline(&mut self) {
        let mut first = self.commands.len();
        let mut source_works = false;
        self.command();
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            for command in &mut self.commands[first..] {
                command.is_masked |= !self.has_pipefail;
                source_works |= command.purpose.weight > Weight::Chore || command.purpose.category == Category::Git;
            }
            first = self.commands.len();
            self.skip_blank_lines();
            self.command();
            for command in &mut self.commands[first..] {
                command.is_piped = true;
                if command.purpose.category == Category::Run {
                    // It may be inline code that picks a field out of an earlier command's answer.
                    command.purpose.weight = Weight::Inspect;
                }
                command.is_filter |= command.purpose.only_looks || (source_works && category::can_filter(command));
            }
        }
    }

    fn command(&mut self) {
        self.skip_blanks();
        let first = self.commands.len();
        let folder = self.folder.clone();
        let is_negated = self.eat_keyword("!");
        self.skip_blanks();
        if self.eat_keyword("time") {
            self.skip_blanks();
            self.eat_keyword("-p");
            self.skip_blanks();
        }
        let is_function = self.eat_function_head();
        if self.eat("((") {
            self.skip_parentheses(2);
        } else if self.eat("(") {
            self.block(Block::Subshell);
        } else if self.eat_keyword("[[") {
            self.take_through("]]");
            self.push(vec![Word { text: "[[".to_owned(), expands: false }], SimpleCommand::default());
        } else if let Some(&(keyword, block)) = OPENERS.iter().find(|(keyword, _)| self.eat_keyword(keyword)) {
            if keyword == "for" {
                self.words_and_redirects();
            }
            self.block(block);
        }
        // After a compound command, this finds its redirects.
        self.simple_command();
        if is_negated || is_function {
            self.mark_conditional(first, &folder);
        }
    }

    /// Consumes `name()` or `function name`.
    fn eat_function_head(&mut self) -> bool {
        let has_keyword = self.eat_keyword("function");
        let after_name =
            self.rest.trim_start_matches(' ').trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let body = after_name.trim_start_matches(' ').strip_prefix("()").or(has_keyword.then_some(after_name));
        if let Some(body) = body {
            self.rest = body;
            self.skip_blank_lines();
        }
        body.is_some()
    }

    fn simple_command(&mut self) {
        let (words, command) = self.words_and_redirects();
        if !words.is_empty() || !command.redirected_to.is_empty() || !command.redirected_from.is_empty() {
            self.push(words, command);
        }
    }

    fn words_and_redirects(&mut self) -> (Vec<Word>, SimpleCommand) {
        let mut words = Vec::new();
        let mut command = SimpleCommand::default();
        loop {
            self.skip_blanks();
            if self.eat("<(") || self.eat(">(") {
                let mut word = Word::default();
                self.substitution(&mut word);
                words.push(word);
            } else if self.redirect(&mut command) {
                continue;
            } else if self.eat("(") {
                self.skip_parentheses(1); // not POSIX: a PowerShell expression or a zsh glob qualifier
            } else if self.peek().is_none_or(ends_word) {
                return (words, command);
            } else {
                words.push(self.word());
            }
        }
    }

    fn redirect(&mut self, command: &mut SimpleCommand) -> bool {
        let after_descriptor = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if !after_descriptor.starts_with(['<', '>', '&']) {
            return false;
        }
        let Some(&operator) = REDIRECTS.iter().find(|operator| after_descriptor.starts_with(**operator)) else {
            return false;
        };
        self.rest = &after_descriptor[operator.len()..];
        self.skip_blanks();
        let is_quoted = self.rest.starts_with(['\'', '"', '\\']);
        let target = self.word();
        match operator {
            "<<" | "<<-" => self.heredocs.push(PendingHeredoc { delimiter: target.text, is_quoted, command: None }),
            "<<<" => command.heredoc = Some(target),
            "<" => command.redirected_from.push(target),
            ">&" | "<&" | "<>" => {}
            _ if target.text.starts_with("/dev/") || is_among(&target.text, "$null nul NUL") => {}
            _ => command.redirected_to.push(target),
        }
        true
    }

    fn push(&mut self, words: Vec<Word>, mut command: SimpleCommand) {
        launchers::see_through(words, &mut command);
        command.folder = self.folder.clone();
        if let Some(script) = launchers::inline_script(&command.program, &command.args) {
            self.split_nested(&script);
            command.program.clear();
            command.args.clear();
        }
        command.purpose = category::purpose(&command);
        self.follow_builtin(&command);
        for heredoc in self.heredocs.iter_mut().rev().take_while(|heredoc| heredoc.command.is_none()) {
            heredoc.command = Some(self.commands.len());
        }
        self.commands.push(command);
        if self.commands.len() >= MAX_COMMANDS {
            self.rest = "";
        }
    }

    fn follow_builtin(&mut self, command: &SimpleCommand) {
        match command.program.as_str() {
            "cd" | "pushd" | "popd" | "set-location" => {
                let target = operands(&command.args, "").first().and_then(|path| resolve(self.folder.as_deref(), path));
                self.folder = target.map(Arc::from);
            }
            "set" if command.args.first().is_some_and(|arg| arg.text.starts_with('-')) => {
                self.exits_on_error |= command.args.iter().any(|arg| short_flags(&arg.text).contains('e'));
                self.has_pipefail |= command.args.iter().any(|arg| arg.text == "pipefail");
            }
            "set" => self.exits_on_error &= !command.args.iter().any(|arg| arg.text == "+e"),
            _ => {}
        }
    }
}
