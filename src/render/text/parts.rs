//! Pieces that several subcommands draw.

use anstyle::{AnsiColor, Style as Ink};
use providers::{Order, Todo, TodoStatus, Tokens};

use super::screen::Overflow::{Cut, Keep, Wrap};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Row, Screen, Span, YELLOW, span};
use crate::answer::{Cost, Error, OpenItem, Remainder, SessionInfo, Table, Tests};
use crate::extract::changes::Net;
use crate::extract::ending::Status;
use crate::extract::fixes::Fix;
use crate::render::figures::{dotted, joined, short_hash, stretch};
use crate::render::foreign::one_line;
use crate::render::phrases::Clock;
use crate::render::standing::Standing;
use crate::render::terms::Term;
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
pub fn state(words: &Words, value: impl Term + Into<Standing>) -> Span {
    span(ink(value.into()), words.term(value))
}

/// A name keeps its colour from one answer to the next.
pub fn source(name: &str) -> Span {
    let hash: usize = name.bytes().map(usize::from).sum();
    span(SOURCE_COLOURS[hash % SOURCE_COLOURS.len()].on_default(), name)
}

pub fn change_mark(change: Net) -> Span {
    match change {
        Net::Created => span(GREEN, "+"),
        Net::Modified => span(YELLOW, "~"),
        Net::Deleted => span(RED, "-"),
    }
}

/// `length` follows its times, and says how long it was.
pub fn session_header(screen: &mut Screen, session: &SessionInfo, status: Status, length: &str) {
    let words = screen.words;
    screen.row(Wrap, vec![span(BOLD, &session.title)]);
    let identity = vec![source(&session.source), span(PLAIN, session.id.short()), state(words, status)];
    screen.field(words.session, Wrap, [identity]);
    screen.text_field(words.project, dotted([&session.project, session.branch.as_deref().unwrap_or("")]));
    screen.text_field(words.time, dotted([&stretch(&session.started_at, &session.ended_at), length]));
    screen.optional_field(words.parent, &session.parent_id);
    screen.optional_field(words.forked_from, &session.forked_from);
}

pub fn spending(screen: &mut Screen, tokens: Tokens, cost: &Cost, without_price: &Table<Tokens>) {
    let words = screen.words;
    screen.text_field(words.cost, dotted([words.estimated(cost), words.recorded(cost)]));
    screen.text_field(words.tokens, words.token_split(tokens));
    unpriced(screen, without_price);
}

pub fn unpriced(screen: &mut Screen, models: &Table<Tokens>) {
    let words = screen.words;
    let row = |(model, tokens): &(String, Tokens)| vec![span(YELLOW, model), span(PLAIN, words.token_split(*tokens))];
    screen.field(words.unpriced, Wrap, models.0.iter().map(row));
}

pub fn copyable(screen: &mut Screen, label: &str, line: &str) {
    screen.field(label, Keep, [vec![span(CYAN, line.replace(['\n', '\t'], " "))]]);
}

pub fn tests(screen: &mut Screen, tests: &Tests, clock: Clock) {
    let status = screen.words.test_status(tests, clock);
    let command = screen.narrowed(&one_line(&tests.command), 60);
    screen.field(screen.words.tests, Wrap, [vec![span(PLAIN, command), span(ink(Standing::of_tests(tests)), status)]]);
}

pub fn commit_row(hash: &str, message: &str) -> Row {
    vec![span(YELLOW, short_hash(hash)), span(PLAIN, message)]
}

pub fn open_item_row(words: &Words, item: &OpenItem) -> Row {
    vec![state(words, item.kind), span(PLAIN, words.open_item(item))]
}

pub fn todo_row(todo: &Todo) -> Row {
    let (mark, ink) = match todo.status {
        TodoStatus::Completed => (span(GREEN, "[x]"), DIM),
        TodoStatus::InProgress => (span(YELLOW, "[~]"), PLAIN),
        TodoStatus::Cancelled => (span(DIM, "[-]"), DIM),
        TodoStatus::Pending => (span(PLAIN, "[ ]"), PLAIN),
    };
    vec![mark, span(ink, &todo.content)]
}

pub fn resolution(words: &Words, error: &Error) -> Span {
    if error.resolved { span(GREEN, words.resolved) } else { span(RED, words.unresolved) }
}

/// The message, and under it what caused it.
pub fn error_rows(words: &Words, error: &Error) -> [Row; 2] {
    let cause = one_line(error.command.as_ref().unwrap_or(&error.trigger));
    let detail = dotted([&cause, error.related_file.as_deref().unwrap_or(""), &exit_code_and_repeats(words, error)]);
    let indent = if detail.is_empty() { "" } else { " " };
    [vec![resolution(words, error), span(PLAIN, &error.message)], vec![span(DIM, indent), span(DIM, detail)]]
}

pub fn exit_code_and_repeats(words: &Words, error: &Error) -> String {
    let mut facts = Vec::new();
    if let Some(code) = error.exit_code {
        facts.push(fill(words.exit_code, &[&code.to_string()]));
    }
    if error.count > 1 {
        facts.push(counted(words.n_times, error.count));
    }
    dotted(facts)
}

pub fn fix(screen: &mut Screen, fix: &Fix) {
    let words = screen.words;
    let mut rows = Vec::new();
    for file in &fix.files {
        rows.push(vec![span(BOLD, &file.path)]);
        rows.extend(file.diff.lines().map(|line| vec![span(diff_ink(line), line)]));
    }
    rows.extend(fix.commands.iter().map(|command| vec![span(CYAN, format!("$ {command}"))]));
    screen.field(words.fix, Wrap, rows);
    match &fix.instead_of {
        Some(wrong) => screen.text_field(words.instead_of, wrong),
        None => copyable(screen, words.verified_by, &fix.verified_by),
    }
}

fn diff_ink(line: &str) -> Ink {
    match line.chars().next() {
        Some('+') => GREEN,
        Some('-') => RED,
        _ => DIM,
    }
}

/// `name 12, other 3`, the most frequent first.
pub fn tally(words: &Words, counts: &Table<usize>) -> String {
    let mut counts: Vec<&(String, usize)> = counts.0.iter().collect();
    counts.order_by_key(|(_, count)| std::cmp::Reverse(*count));
    joined(counts.into_iter().map(|(name, count)| format!("{name} {count}")), words.comma)
}

pub fn remainder(screen: &mut Screen, remainder: &Remainder) {
    screen.row(Cut, vec![span(DIM, screen.words.remainder(remainder))]);
}
