//! Pieces that several subcommands draw.

use anstyle::{AnsiColor, Style as Ink};

use super::screen::Overflow::{Cut, Keep, Wrap};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Row, Screen, Span, YELLOW, span};
use crate::render::figures::{dotted, joined, stretch};
use crate::render::node::Node;
use crate::render::phrases::{Clock, Standing};
use crate::render::words::{Words, counted, fill};

/// Green, yellow and red are kept for how things stand.
const SOURCE_COLOURS: [AnsiColor; 3] = [AnsiColor::Magenta, AnsiColor::Cyan, AnsiColor::Blue];

pub fn ink(standing: Standing) -> Ink {
    match standing {
        Standing::Done => GREEN,
        Standing::InProgress => YELLOW,
        Standing::Blocked => RED,
    }
}

pub fn mark(standing: Standing) -> Span {
    let symbol = match standing {
        Standing::Done => "✓",
        Standing::InProgress => "◐",
        Standing::Blocked => "!",
    };
    span(ink(standing), symbol)
}

/// A status or kind in the reader's language and in the colour of its standing.
pub fn state(words: &Words, value: &str) -> Span {
    span(ink(Standing::of(value)), words.term(value))
}

/// A name keeps its colour from one answer to the next.
pub fn source(session: Node) -> Span {
    let name = session.line("source");
    let hash: usize = name.bytes().map(usize::from).sum();
    span(SOURCE_COLOURS[hash % SOURCE_COLOURS.len()].on_default(), name)
}

pub fn change_mark(change: &str) -> Span {
    match change {
        "created" => span(GREEN, "+"),
        "deleted" => span(RED, "-"),
        _ => span(YELLOW, "~"),
    }
}

pub fn session_header(screen: &mut Screen, session: Node) {
    let words = screen.words;
    screen.row(Wrap, vec![span(BOLD, session.line("title"))]);
    let identity = vec![source(session), span(PLAIN, session.session_id()), state(words, &session.line("status"))];
    screen.field(words.session, Wrap, [identity]);
    screen.text_field(words.project, dotted([session.line("project"), session.line("branch")]));
    let time = stretch(&session.line("startedAt"), &session.line("endedAt"));
    let messages = counted(words.n_messages, session.count("messageCount"));
    screen.text_field(words.time, dotted([time, words.active(session), messages]));
    screen.text_field(words.parent, session.line("parentId"));
    screen.text_field(words.forked_from, session.line("forkedFrom"));
}

pub fn copyable(screen: &mut Screen, label: &str, lines: impl IntoIterator<Item = String>) {
    screen.field(label, Keep, lines.into_iter().map(|line| vec![span(CYAN, line)]));
}

pub fn tests(screen: &mut Screen, tests: Node, clock: Clock) {
    let status = screen.words.test_status(tests, clock);
    let command = screen.narrowed(tests.line("command"), 60);
    screen.field(screen.words.tests, Wrap, [vec![span(PLAIN, command), span(ink(Standing::of_tests(tests)), status)]]);
}

pub fn commit_row(commit: Node) -> Row {
    vec![span(YELLOW, commit.short_hash("hash")), span(PLAIN, commit.line("message"))]
}

pub fn open_item_row(words: &Words, item: Node) -> Row {
    vec![state(words, &item.line("kind")), span(PLAIN, words.open_item(item))]
}

pub fn todo_row(todo: Node) -> Row {
    let (mark, ink) = match todo.line("status").as_str() {
        "completed" => (span(GREEN, "[x]"), DIM),
        "in_progress" => (span(YELLOW, "[~]"), PLAIN),
        "cancelled" => (span(DIM, "[-]"), DIM),
        _ => (span(PLAIN, "[ ]"), PLAIN),
    };
    vec![mark, span(ink, todo.line("content"))]
}

pub fn resolution(words: &Words, error: Node) -> Span {
    if error.flag("resolved") { span(GREEN, words.resolved) } else { span(RED, words.unresolved) }
}

/// The message, and under it what caused it.
pub fn error_rows(words: &Words, error: Node) -> [Row; 2] {
    let cause = error.line(if error.has("command") { "command" } else { "trigger" });
    let detail = dotted([cause, error.line("relatedFile"), exit_code(words, error), repeats(words, error)]);
    let indent = if detail.is_empty() { "" } else { " " };
    [vec![resolution(words, error), span(PLAIN, error.line("message"))], vec![span(DIM, indent), span(DIM, detail)]]
}

pub fn exit_code(words: &Words, run: Node) -> String {
    if run.has("exitCode") { fill(words.exit_code, &[&run.line("exitCode")]) } else { String::new() }
}

pub fn repeats(words: &Words, error: Node) -> String {
    if error.count("count") > 1 { counted(words.n_times, error.count("count")) } else { String::new() }
}

pub fn fix(screen: &mut Screen, fix: Node) {
    let words = screen.words;
    let mut rows = Vec::new();
    for file in fix.items("files") {
        rows.push(vec![span(BOLD, file.line("path"))]);
        rows.extend(file.text("diff").lines().map(|line| vec![span(diff_ink(line), line)]));
    }
    rows.extend(fix.lines("commands").iter().map(|command| vec![span(CYAN, format!("$ {command}"))]));
    screen.field(words.fix, Wrap, rows);
    copyable(screen, words.verified_by, [fix.line("verifiedBy")]);
}

fn diff_ink(line: &str) -> Ink {
    match line.chars().next() {
        Some('+') => GREEN,
        Some('-') => RED,
        _ => DIM,
    }
}

/// `name 12, other 3`, the most frequent first.
pub fn tally(words: &Words, holder: Node, key: &str) -> String {
    let mut entries = holder.entries(key);
    entries.sort_by_key(|(_, count)| std::cmp::Reverse(count.as_count()));
    joined(entries.into_iter().map(|(name, count)| format!("{name} {}", count.as_count())), words.comma)
}

pub fn remainder(screen: &mut Screen, answer: Node) {
    screen.row(Cut, vec![span(DIM, screen.words.remainder(answer))]);
}
