//! Events with a copy of what they borrow, so that another thread can take them.

use std::borrow::Cow;

use crate::{Action, Call, Change, Event, Kind, Todo};

/// Gives each text that an event borrows a stand-in. It meets them in the same order every time.
pub(crate) type Swap<'s, 'new> = &'s mut dyn FnMut(&str) -> &'new str;

#[derive(Default)]
pub struct Batch {
    /// With empty texts, and with their todos beside them.
    blanks: Vec<(Event<'static>, Vec<Todo>)>,
    /// Those texts, one after another.
    texts: String,
    lengths: Vec<usize>,
}

impl Batch {
    pub fn push(&mut self, event: &Event) {
        let todos = if let Kind::Todos(todos) = event.kind { todos.to_vec() } else { Vec::new() };
        let blank = swapped(event, &[], &mut |text| {
            self.texts.push_str(text);
            self.lengths.push(text.len());
            ""
        });
        self.blanks.push((blank, todos));
    }

    pub fn bytes(&self) -> usize {
        self.texts.len() + size_of_val(&self.blanks[..])
    }

    pub fn replay(&self, mut sink: impl FnMut(&Event)) {
        let mut rest = self.texts.as_str();
        let mut lengths = self.lengths.iter();
        let mut next_text = |_: &str| {
            let (text, after) = rest.split_at(lengths.next().copied().unwrap_or(0));
            rest = after;
            text
        };
        for (blank, todos) in &self.blanks {
            sink(&swapped(blank, todos, &mut next_text));
        }
    }
}

fn swapped<'new>(event: &Event, todos: &'new [Todo], swap: Swap<'_, 'new>) -> Event<'new> {
    let kind = match &event.kind {
        Kind::Request(text) => Kind::Request(swap(text)),
        Kind::Brief(text) => Kind::Brief(swap(text)),
        Kind::Message { text, interim } => Kind::Message { text: text.swapped(swap), interim: *interim },
        Kind::Reasoning(text) => Kind::Reasoning(text.swapped(swap)),
        Kind::Call(call) => Kind::Call(swapped_call(call, swap)),
        Kind::Todos(_) => Kind::Todos(todos),
        Kind::Answer { question, answer } => Kind::Answer { question: swap(question), answer: swap(answer) },
        Kind::Plan(text) => Kind::Plan(swap(text)),
        Kind::PullRequest { number, url } => Kind::PullRequest { number: *number, url: swap(url) },
        Kind::Recap(text) => Kind::Recap(swap(text)),
        Kind::Hint(text) => Kind::Hint(swap(text)),
        Kind::Compaction => Kind::Compaction,
        Kind::Usage { model, tokens, billing } => {
            Kind::Usage { model: swap(model), tokens: *tokens, billing: *billing }
        }
        Kind::Cost { usd, since } => Kind::Cost { usd: *usd, since: *since },
        Kind::ApiError(text) => Kind::ApiError(swap(text)),
        Kind::TurnEnd => Kind::TurnEnd,
        Kind::Interrupt => Kind::Interrupt,
    };
    Event {
        index: event.index,
        at: event.at,
        record: swap(event.record),
        inline_agent: event.inline_agent.map(&mut *swap),
        branch: event.branch.map(swap),
        kind,
    }
}

fn swapped_call<'new>(call: &Call, swap: Swap<'_, 'new>) -> Call<'new> {
    let action = match &call.action {
        Action::Shell { command, folder } => {
            Action::Shell { command: Cow::Borrowed(swap(command)), folder: Cow::Borrowed(swap(folder)) }
        }
        Action::Read { path } => Action::Read { path: path.clone() },
        Action::Edit => Action::Edit,
        Action::Question { arguments } => Action::Question { arguments: swap(arguments) },
        Action::Other { arguments } => Action::Other { arguments: swap(arguments) },
    };
    let change =
        |change: &Change| Change { path: change.path.clone(), kind: change.kind, diff: change.diff.swapped(swap) };
    let changes = call.changes.iter().map(change).collect();
    Call { tool: swap(call.tool), action, outcome: call.outcome, output: call.output.swapped(swap), changes }
}
