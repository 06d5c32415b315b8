//! What happened in one session.

use providers::TodoStatus;

use super::parts::{self, change_mark, copyable, session_header, todo_row};
use super::screen::Overflow::{Cut, Keep, Wrap};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Row, Screen, span};
use crate::answer::session::{
    ChangedFiles, Command, Conversation, ErrorInContext, FileGroup, Overview, Role, Summary, TimedText, TodoSnapshot,
    Todos,
};
use crate::extract::changes::Net;
use crate::render::figures::{dotted, joined, moment};
use crate::render::foreign::{gist, one_line};
use crate::render::phrases::changed_files;
use crate::render::words::{capitalised, counted, fill};

/// Room for `+120  -45` after a path.
const LINE_COUNT_COLUMNS: usize = 18;

pub fn show(screen: &mut Screen, overview: &Overview) {
    let words = screen.words;
    session_header(screen, &overview.session, overview.status, &counted(words.n_messages, overview.message_count));
    screen.text_field(words.models, overview.models.join(words.comma));
    parts::spending(screen, overview.tokens, &overview.cost, &overview.unpriced);
    screen.list_field(words.subagents, &overview.subagents);
    screen.field(words.stored_in, Keep, [vec![span(PLAIN, &overview.path)]]);
    copyable(screen, words.resume, &overview.resume_command);
}

pub fn summary(screen: &mut Screen, summary: &Summary) {
    let words = screen.words;
    session_header(screen, &summary.session, summary.status, &words.active(summary.active_minutes));
    parts::spending(screen, summary.tokens, &summary.cost, &summary.unpriced);
    screen.text_field(words.tools, parts::tally(words, &summary.tool_stats));
    screen.gap();
    screen.list_field(words.requests, &summary.deduped_requests);
    let mut outcomes: Vec<String> = summary.deduped_summaries.iter().map(|message| gist(message)).collect();
    outcomes.retain(|outcome| !outcome.is_empty());
    screen.list_field(words.outcomes, &outcomes);
    screen.list_field(words.decisions, &summary.decisions);
    screen.field(words.todos, Wrap, summary.todo_final_state.iter().map(todo_row));
    screen.gap();
    screen.field(words.files, Wrap, summary.file_change_groups.iter().flat_map(file_group));
    let command = |command: &Command| {
        let outcome = match command.exit_code {
            // No tick for 0: a failure can hide behind `| tail`.
            None | Some(0) => span(DIM, "$"),
            Some(_) => span(RED, "✗"),
        };
        vec![outcome, span(DIM, words.term(command.category)), span(PLAIN, &command.cmd)]
    };
    screen.field(words.commands, Cut, summary.classified_bash.iter().map(command));
    screen.field(words.git, Cut, summary.git_actions.iter().map(|action| vec![span(PLAIN, action)]));
    screen.field(
        words.errors,
        Cut,
        summary.errors_with_context.iter().flat_map(|error| parts::error_rows(words, error)),
    );
    if let Some(tests) = &summary.tests {
        parts::tests(screen, tests, moment);
    }
}

fn file_group(group: &FileGroup) -> Vec<Row> {
    let directory = if group.directory == "." { "" } else { group.directory.trim_end_matches('/') };
    let row = |change, name: &str| vec![change_mark(change), span(PLAIN, joined([directory, name], "/"))];
    let mut rows: Vec<Row> = group.created.iter().map(|name| row(Net::Created, name)).collect();
    for modified in &group.modified {
        let edits = if modified.count > 1 { format!(" ×{}", modified.count) } else { String::new() };
        rows.push(row(Net::Modified, &format!("{}{edits}", modified.file)));
    }
    rows.extend(group.deleted.iter().map(|name| row(Net::Deleted, name)));
    rows
}

pub fn changes(screen: &mut Screen, changes: &ChangedFiles) {
    let signed = |sign, count: u32| if count > 0 { format!("{sign}{count}") } else { String::new() };
    let row = |(change, path): (Net, &str)| {
        let lines = changes.lines.get(path).copied().unwrap_or_default();
        vec![
            change_mark(change),
            span(PLAIN, screen.narrowed(path, LINE_COUNT_COLUMNS)),
            span(GREEN, signed('+', lines.added)),
            span(RED, signed('-', lines.removed)),
        ]
    };
    let rows: Vec<Row> = changed_files(&changes.files).into_iter().map(row).collect();
    screen.table(Cut, rows);
    screen.gap();
    screen.field(screen.words.read, Wrap, changes.read.iter().map(|path| vec![span(PLAIN, path)]));
}

pub fn timed_texts(screen: &mut Screen, items: &[TimedText]) {
    screen.table(Wrap, items.iter().map(|item| vec![span(DIM, moment(&item.at)), span(PLAIN, &item.text)]));
}

pub fn todos(screen: &mut Screen, todos: &Todos) {
    let words = screen.words;
    screen.table(Wrap, todos.r#final.iter().map(todo_row));
    screen.gap();
    let row = |snapshot: &TodoSnapshot| {
        let done = snapshot.todos.iter().filter(|todo| todo.status == TodoStatus::Completed).count();
        let progress = fill(words.progress, &[&done.to_string(), &snapshot.todos.len().to_string()]);
        let current = snapshot.todos.iter().filter(|todo| todo.status == TodoStatus::InProgress);
        let current = joined(current.map(|todo| &todo.content), words.semicolon);
        vec![span(DIM, moment(&snapshot.at)), span(PLAIN, progress), span(DIM, current)]
    };
    screen.field(words.history, Cut, todos.snapshots.iter().map(row));
}

pub fn errors(screen: &mut Screen, errors: &[ErrorInContext]) {
    let words = screen.words;
    for ErrorInContext { error, context } in errors {
        screen.gap();
        screen.row(Wrap, vec![span(BOLD, &error.message)]);
        let facts = dotted([&moment(&error.at), &error.trigger, &parts::exit_code_and_repeats(words, error)]);
        screen.row(Wrap, vec![parts::resolution(words, error), span(DIM, facts)]);
        screen.field(words.command, Wrap, error.command.iter().map(|command| vec![span(CYAN, command)]));
        screen.optional_field(words.file, &error.related_file);
        if one_line(context) != error.message {
            screen.text_field(words.output, context);
        }
        if let Some(fix) = &error.fix {
            parts::fix(screen, fix);
        }
    }
}

pub fn conversation(screen: &mut Screen, conversation: &Conversation) {
    if !conversation.messages.is_empty() {
        screen.row(Wrap, vec![span(BOLD, &conversation.title)]);
    }
    for message in &conversation.messages {
        let (role_ink, text_ink) = match message.role {
            Role::User => (GREEN.bold(), PLAIN),
            Role::Assistant => (CYAN.bold(), PLAIN),
            Role::Tool => (DIM, DIM),
        };
        let place = format!("{}  @{}", moment(&message.at), message.index);
        screen.gap();
        screen.row(Cut, vec![span(role_ink, capitalised(screen.words.term(message.role))), span(DIM, place)]);
        screen.row(Wrap, vec![span(text_ink, &message.text)]);
    }
    screen.gap();
}
