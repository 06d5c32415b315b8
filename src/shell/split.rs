//! The grammar half of the splitter: lists, pipelines and compound commands become a flat list of steps.
//!
//! Every loop consumes input and nesting is capped, so the time is linear in the length of the line.

use std::sync::Arc;

use super::category::{self, Category, Weight};
use super::step::{Step, Word, operands, resolve, short_flags};
use super::words::{PendingHeredoc, ends_word};
use super::{is_among, launchers};

/// A line is left unread from the point where it nests deeper, or has more steps, than this.
const MAX_DEPTH: usize = 24;
const MAX_STEPS: usize = 2048;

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
    pub steps: Vec<Step>,
    pub heredocs: Vec<PendingHeredoc>,
    pub depth: usize,
    folder: Option<Arc<str>>,
    exits_on_error: bool,
    has_pipefail: bool,
}

pub(super) fn split(line: &str) -> Vec<Step> {
    Splitter::new(line, Some(Arc::default()), 0).finish()
}

impl<'a> Splitter<'a> {
    fn new(rest: &'a str, folder: Option<Arc<str>>, depth: usize) -> Self {
        let (steps, heredocs) = (Vec::new(), Vec::new());
        Splitter { rest, steps, heredocs, depth, folder, exits_on_error: false, has_pipefail: false }
    }

    fn finish(mut self) -> Vec<Step> {
        self.list(Block::Line);
        self.steps
    }

    /// Adds the steps of a script that another shell runs.
    pub(super) fn split_nested(&mut self, script: &str) {
        if self.depth < MAX_DEPTH {
            self.steps.extend(Splitter::new(script, self.folder.clone(), self.depth + 1).finish());
        }
    }

    /// Reads a compound command whose opening token is already consumed.
    pub(super) fn block(&mut self, block: Block) {
        if self.depth >= MAX_DEPTH {
            self.rest = "";
            return;
        }
        let (first, folder) = (self.steps.len(), self.folder.clone());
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
        self.steps[first..].iter_mut().for_each(|step| step.is_unsure = true);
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
                for step in &mut self.steps[std::mem::take(&mut previous)] {
                    (step.is_masked, step.is_unsure) = (true, true);
                }
            } else if !["then", "elif", "else", "do"].iter().any(|keyword| self.eat_keyword(keyword)) {
                self.mark_followed(previous);
                let first = self.steps.len();
                self.and_or();
                previous = first..self.steps.len();
            }
        }
    }

    /// Another command follows these steps after `;` or a line end, and it sets the exit code.
    fn mark_followed(&mut self, steps: std::ops::Range<usize>) {
        let mut is_guarded = false;
        for step in &mut self.steps[steps] {
            step.is_masked |= !self.exits_on_error;
            step.is_unsure |= is_guarded;
            is_guarded |= !step.is_captured && step.redirected_to.is_empty() && is_among(&step.program, GUARDS);
        }
    }

    fn and_or(&mut self) {
        let mut unmarked = self.steps.len();
        self.pipeline();
        loop {
            let is_or = self.eat("||");
            if !is_or && !self.eat("&&") {
                return;
            }
            self.skip_blank_lines();
            let (right, folder) = (self.steps.len(), self.folder.clone());
            self.pipeline();
            if !is_or {
                continue;
            }
            self.mark_conditional(right, &folder);
            let gives_up = self.steps[right..]
                .last()
                .is_some_and(|step| step.program == "exit" && step.args.first().is_none_or(|code| code.text != "0"));
            if !gives_up {
                for step in &mut self.steps[unmarked..right] {
                    (step.is_masked, step.is_unsure) = (true, true);
                }
            }
            unmarked = right;
        }
    }

    fn pipeline(&mut self) {
        let mut first = self.steps.len();
        let mut source_works = false;
        self.command();
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            for step in &mut self.steps[first..] {
                step.is_masked |= !self.has_pipefail;
                source_works |= step.purpose.weight > Weight::Chore || step.purpose.category == Category::Git;
            }
            first = self.steps.len();
            self.skip_blank_lines();
            self.command();
            for step in &mut self.steps[first..] {
                step.is_piped = true;
                if step.purpose.category == Category::Run {
                    // It may be inline code that picks a field out of an earlier step's answer.
                    step.purpose.weight = Weight::Inspect;
                }
                step.is_filter |= step.purpose.only_looks || (source_works && category::can_filter(step));
            }
        }
    }

    fn command(&mut self) {
        self.skip_blanks();
        let (first, folder) = (self.steps.len(), self.folder.clone());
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
            self.push(vec![Word { text: "[[".to_owned(), expands: false }], Step::default());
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
        let (words, step) = self.words_and_redirects();
        if !words.is_empty() || !step.redirected_to.is_empty() || !step.redirected_from.is_empty() {
            self.push(words, step);
        }
    }

    fn words_and_redirects(&mut self) -> (Vec<Word>, Step) {
        let (mut words, mut step) = (Vec::new(), Step::default());
        loop {
            self.skip_blanks();
            if self.eat("<(") || self.eat(">(") {
                let mut word = Word::default();
                self.substitution(&mut word);
                words.push(word);
            } else if self.redirect(&mut step) {
                continue;
            } else if self.eat("(") {
                self.skip_parentheses(1); // not POSIX: a PowerShell expression or a zsh glob qualifier
            } else if self.peek().is_none_or(ends_word) {
                return (words, step);
            } else {
                words.push(self.word());
            }
        }
    }

    fn redirect(&mut self, step: &mut Step) -> bool {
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
            "<<" | "<<-" => self.heredocs.push(PendingHeredoc { delimiter: target.text, is_quoted, step: None }),
            "<<<" => step.heredoc = Some(target),
            "<" => step.redirected_from.push(target),
            ">&" | "<&" | "<>" => {}
            _ if target.text.starts_with("/dev/") || is_among(&target.text, "$null nul NUL") => {}
            _ => step.redirected_to.push(target),
        }
        true
    }

    fn push(&mut self, words: Vec<Word>, mut step: Step) {
        launchers::see_through(words, &mut step);
        step.folder = self.folder.clone();
        if let Some(script) = launchers::inline_script(&step.program, &step.args) {
            self.split_nested(&script);
            step.program.clear();
            step.args.clear();
        }
        step.purpose = category::purpose(&step);
        self.follow_builtin(&step);
        for heredoc in self.heredocs.iter_mut().rev().take_while(|heredoc| heredoc.step.is_none()) {
            heredoc.step = Some(self.steps.len());
        }
        self.steps.push(step);
        if self.steps.len() >= MAX_STEPS {
            self.rest = "";
        }
    }

    fn follow_builtin(&mut self, step: &Step) {
        match step.program.as_str() {
            "cd" | "pushd" | "popd" | "set-location" => {
                let target = operands(&step.args, "").first().and_then(|path| resolve(self.folder.as_deref(), path));
                self.folder = target.map(Arc::from);
            }
            "set" if step.args.first().is_some_and(|arg| arg.text.starts_with('-')) => {
                self.exits_on_error |= step.args.iter().any(|arg| short_flags(&arg.text).contains('e'));
                self.has_pipefail |= step.args.iter().any(|arg| arg.text == "pipefail");
            }
            "set" => self.exits_on_error &= !step.args.iter().any(|arg| arg.text == "+e"),
            _ => {}
        }
    }
}
