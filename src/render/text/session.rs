//! What happened in one session.

use super::parts::{self, change_mark, session_header, todo_row};
use super::screen::Overflow::{Cut, Wrap};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Row, Screen, span};
use crate::render::figures::{dotted, joined, moment};
use crate::render::foreign::gist;
use crate::render::node::Node;
use crate::render::phrases::{CHANGES, changed_files, cost};
use crate::render::words::{capitalised, fill};

/// Room for `+120  -45` after a path.
const LINE_COUNT_COLUMNS: usize = 18;

pub fn summary(screen: &mut Screen, summary: Node) {
    let words = screen.words;
    session_header(screen, summary);
    screen.text_field(words.tokens, dotted([words.token_split(summary.get("tokens")), cost(summary)]));
    screen.text_field(words.tools, parts::tally(words, summary, "toolStats"));
    screen.gap();
    screen.list_field(words.requests, summary.lines("dedupedRequests"));
    let outcomes = summary.items("dedupedSummaries").into_iter().map(|message| gist(&message.as_text()));
    screen.list_field(words.outcomes, outcomes.filter(|outcome| !outcome.is_empty()).collect());
    screen.list_field(words.decisions, summary.lines("decisions"));
    screen.field(words.todos, Wrap, summary.items("todoFinalState").into_iter().map(todo_row));
    screen.gap();
    screen.field(words.files, Wrap, summary.items("fileChangeGroups").into_iter().flat_map(file_group));
    let command = |run: Node| {
        let outcome = match run.line("exitCode").as_str() {
            // No tick for 0: a failure can hide behind `| tail`.
            "" | "0" => span(DIM, "$"),
            _ => span(RED, "✗"),
        };
        vec![outcome, span(DIM, run.line("category")), span(PLAIN, run.line("cmd"))]
    };
    screen.field(words.commands, Cut, summary.items("classifiedBash").into_iter().map(command));
    screen.field(words.git, Cut, summary.lines("gitActions").into_iter().map(|action| vec![span(PLAIN, action)]));
    let errors = summary.items("errorsWithContext").into_iter().flat_map(|error| parts::error_rows(words, error));
    screen.field(words.errors, Cut, errors);
    parts::tests(screen, summary.get("tests"), moment);
}

fn file_group(group: Node) -> Vec<Row> {
    let directory = group.line("directory");
    let directory = if directory == "." { "" } else { directory.trim_end_matches('/') };
    let row = |change, file: Node| {
        let name = if file.has("file") { file.line("file") } else { file.as_line() };
        let edits = if file.count("count") > 1 { format!(" ×{}", file.count("count")) } else { String::new() };
        vec![change_mark(change), span(PLAIN, joined([directory.to_owned(), name], "/") + &edits)]
    };
    CHANGES.into_iter().flat_map(|change| group.items(change).into_iter().map(move |file| row(change, file))).collect()
}

pub fn changes(screen: &mut Screen, answer: Node) {
    let row = |(change, path): (&str, String)| {
        let lines = answer.get("lines").get(&path);
        let count =
            |sign, key| if lines.count(key) > 0 { format!("{sign}{}", lines.count(key)) } else { String::new() };
        let (added, removed) = (span(GREEN, count('+', "added")), span(RED, count('-', "removed")));
        let path = span(PLAIN, screen.narrowed(path, LINE_COUNT_COLUMNS));
        vec![change_mark(change), path, added, removed]
    };
    let rows: Vec<Row> = changed_files(answer).into_iter().map(row).collect();
    screen.table(Cut, rows);
    screen.gap();
    screen.field(screen.words.read, Wrap, answer.lines("read").into_iter().map(|path| vec![span(PLAIN, path)]));
}

pub fn requests(screen: &mut Screen, answer: Node) {
    dated_texts(screen, answer.items("requests"));
}

pub fn decisions(screen: &mut Screen, answer: Node) {
    dated_texts(screen, answer.items("decisions"));
}

fn dated_texts(screen: &mut Screen, items: Vec<Node>) {
    let row = |item: Node| vec![span(DIM, moment(&item.line("at"))), span(PLAIN, item.text("text"))];
    screen.table(Wrap, items.into_iter().map(row));
}

pub fn todos(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    screen.table(Wrap, answer.items("final").into_iter().map(todo_row));
    screen.gap();
    let row = |snapshot: Node| {
        let todos = snapshot.items("todos");
        let with_status = |status| todos.iter().filter(move |todo| todo.line("status") == status);
        let progress = fill(words.progress, &[&with_status("completed").count().to_string(), &todos.len().to_string()]);
        let current = joined(with_status("in_progress").map(|todo| todo.line("content")), words.semicolon);
        vec![span(DIM, moment(&snapshot.line("at"))), span(PLAIN, progress), span(DIM, current)]
    };
    screen.field(words.history, Cut, answer.items("snapshots").into_iter().map(row));
}

pub fn errors(screen: &mut Screen, answer: Node) {
    let words = screen.words;
    for error in answer.items("errors") {
        screen.gap();
        screen.row(Wrap, vec![span(BOLD, error.line("message"))]);
        let at = moment(&error.line("at"));
        let facts = [at, error.line("trigger"), parts::exit_code(words, error), parts::repeats(words, error)];
        screen.row(Wrap, vec![parts::resolution(words, error), span(DIM, dotted(facts))]);
        screen.field(words.command, Wrap, [vec![span(CYAN, error.text("command"))]]);
        screen.text_field(words.file, error.line("relatedFile"));
        if error.line("context") != error.line("message") {
            screen.text_field(words.output, error.text("context"));
        }
        parts::fix(screen, error.get("fix"));
    }
}

pub fn conversation(screen: &mut Screen, answer: Node) {
    let messages = answer.items("messages");
    if !messages.is_empty() {
        screen.row(Wrap, vec![span(BOLD, answer.line("title"))]);
    }
    for message in messages {
        let role = message.line("role");
        let (role_ink, text_ink) = match role.as_str() {
            "user" => (GREEN.bold(), PLAIN),
            "assistant" => (CYAN.bold(), PLAIN),
            _ => (DIM, DIM),
        };
        let place = joined([moment(&message.line("at")), message.line("index")], "  @");
        screen.gap();
        screen.row(Cut, vec![span(role_ink, capitalised(&screen.words.term(&role))), span(DIM, place)]);
        screen.row(Wrap, vec![span(text_ink, message.text("text"))]);
    }
    screen.gap();
}
