//! What places a session's work: its branches, pull requests, plans and recaps.

use std::sync::LazyLock;

use jiff::Timestamp;
use providers::{Action, Call, Event, Kind, Order, Outcome};
use regex::Regex;
use serde_json::Value;

use super::commits;
use super::prose::{description, request};
use crate::shell::{Script, ViewedPullRequest};
use crate::text::{Redactor, one_line};

const MAX_RECAP_CHARS: usize = 600;
const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Default)]
pub struct PullRequest {
    pub at: Timestamp,
    pub number: Option<u32>,
    pub url: Option<String>,
    pub title: Option<String>,
    /// The opening of its text.
    pub description: Option<String>,
    pub branch: Option<String>,
    /// The session opened it, and was not only linked to it.
    pub is_opened: bool,
    /// It is one of another repository.
    pub is_elsewhere: bool,
}

impl PullRequest {
    /// Its name, as the address gives it.
    pub fn repository(&self) -> Option<&str> {
        self.url.as_deref()?.rsplit('/').skip(2).find(|part| *part != "-")
    }
}

/// Each list is in the order of time, once [`Self::sort`] was called.
#[derive(Default)]
pub struct Landmarks {
    /// When it came to be on each branch.
    pub branches: Vec<(Timestamp, String)>,
    pub pull_requests: Vec<PullRequest>,
    /// The headings of the plans that were approved.
    pub plans: Vec<(Timestamp, String)>,
    /// The agent's own latest account of the goal, the state and the next step.
    pub recap: Option<(Timestamp, String)>,
    /// The branch that the store last named. Some name it only once, so commands are followed too.
    recorded_branch: String,
}

impl Landmarks {
    /// A subagent may work on a branch of its own, so only its pull requests count.
    pub fn take_delegated(&mut self, event: &Event, redactor: Redactor) {
        if let Kind::Call(call) = &event.kind {
            self.note_opening(call, event.at, redactor);
        }
    }

    pub fn take(&mut self, event: &Event, redactor: Redactor) {
        match &event.kind {
            Kind::Request(_) | Kind::Brief(_) | Kind::Message { .. } => self.note_recorded_branch(event),
            Kind::Call(call) => {
                self.note_recorded_branch(event);
                self.note_switch(call, event.at);
                self.note_opening(call, event.at, redactor);
                self.note_lookup(call, event.at, redactor);
            }
            Kind::PullRequest { number, url } => self.add(PullRequest {
                at: event.at,
                number: Some(*number),
                url: Some((*url).to_owned()).filter(|url| !url.is_empty()),
                ..PullRequest::default()
            }),
            Kind::Plan(plan) => {
                self.plans.extend(request::plan_title(&redactor.apply(plan)).map(|title| (event.at, title)))
            }
            Kind::Recap(recap) => self.recap = Some((event.at, one_line(&redactor.apply(recap), MAX_RECAP_CHARS))),
            _ => {}
        }
    }

    pub fn append(&mut self, more: Self) {
        self.branches.extend(more.branches);
        self.plans.extend(more.plans);
        self.recap = more.recap.or(self.recap.take());
        for pull_request in more.pull_requests {
            self.add(pull_request);
        }
        self.sort();
    }

    pub fn sort(&mut self) {
        self.branches.order_by_key(|(at, _)| *at);
        self.pull_requests.order_by_key(|pull_request| pull_request.at);
    }

    /// For a command that ran outside the project. A pull request's address may still show that it is the project's.
    pub fn set_apart(&mut self, at: Timestamp, project_name: &str) {
        let first = self.branches.first().map(|(since, _)| *since);
        self.branches.retain(|(since, _)| *since != at || Some(*since) == first);
        for told in self.pull_requests.iter_mut().filter(|told| told.at == at) {
            told.is_elsewhere = told.repository().is_some_and(|name| !name.eq_ignore_ascii_case(project_name));
        }
    }

    pub fn own_pull_requests(&self) -> impl DoubleEndedIterator<Item = &PullRequest> {
        self.pull_requests.iter().filter(|told| !told.is_elsewhere)
    }

    pub fn branch_at(&self, at: Timestamp) -> Option<&str> {
        let passed = self.branches.partition_point(|(since, _)| *since <= at);
        self.branches.get(passed.saturating_sub(1)).map(|(_, branch)| branch.as_str())
    }

    fn note_recorded_branch(&mut self, event: &Event) {
        // `HEAD` is a rebase in mid-course, not a place.
        if let Some(branch) = event.branch.filter(|branch| *branch != self.recorded_branch && *branch != "HEAD") {
            self.recorded_branch = branch.to_owned();
            self.move_to(branch, event.at);
        }
    }

    fn note_switch(&mut self, call: &Call, at: Timestamp) {
        let Action::Shell { command, .. } = &call.action else { return };
        if !command.contains("git ") || !matches!(call.outcome, Outcome::Exited(0) | Outcome::Unknown) {
            return;
        }
        let committed_on = || commits::announced_branch(&call.output.get());
        let committed_on = if command.contains(" commit") { committed_on() } else { None };
        let may_switch = command.contains(" checkout ") || command.contains(" switch ");
        let switched_to = if may_switch { Script::parse(command).switches_to() } else { None };
        if let Some(branch) = committed_on.or(switched_to) {
            self.move_to(&branch, at);
        }
    }

    fn move_to(&mut self, branch: &str, at: Timestamp) {
        if self.branches.last().is_none_or(|(_, last)| last != branch) {
            self.branches.push((at, branch.to_owned()));
        }
    }

    fn note_opening(&mut self, call: &Call, at: Timestamp, redactor: Redactor) {
        if !matches!(call.outcome, Outcome::Exited(0) | Outcome::Succeeded | Outcome::Unknown) {
            return;
        }
        let (title, body, branch) = match &call.action {
            Action::Shell { command, .. } if command.contains("r create") => {
                let Some(draft) = Script::parse(command).opens_pull_request() else { return };
                (draft.title, draft.body, draft.branch)
            }
            Action::Other { arguments } if call.tool.ends_with("create_pull_request") => {
                let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
                let text = |name: &str| arguments.get(name)?.as_str().map(str::to_owned);
                (text("title"), text("body"), text("head"))
            }
            _ => return,
        };
        let output = call.output.get();
        let page = pull_request_page(&output);
        self.add(PullRequest {
            at,
            number: page.map(|(_, number)| number),
            url: page.map(|(url, _)| url.to_owned()),
            title: title.map(|title| one_line(&redactor.apply(&title), MAX_TITLE_CHARS)),
            description: body.and_then(|body| description::of_message(&redactor.apply(&body))),
            branch,
            is_opened: page.is_some() && !output.contains("already exists"),
            is_elsewhere: false,
        });
    }

    /// A pull request that was only looked at counts if it is that of the session's branch.
    fn note_lookup(&mut self, call: &Call, at: Timestamp, redactor: Redactor) {
        let Action::Shell { command, .. } = &call.action else { return };
        if !command.contains("r view") || !matches!(call.outcome, Outcome::Exited(0) | Outcome::Unknown) {
            return;
        }
        let Some(viewed) = Script::parse(command).views_pull_request() else { return };
        let output = call.output.get();
        let first_value = serde_json::Deserializer::from_str(&output).into_iter::<Value>().next();
        let told = first_value.and_then(Result::ok).unwrap_or_default();
        let text = |name: &str| told.get(name)?.as_str();
        let number = match viewed {
            ViewedPullRequest::OfOwnBranch => {
                // With `--jq .number`, it prints the bare number.
                let number = told.get("number").or(command.contains(".number").then_some(&told));
                number.and_then(|number| u32::try_from(number.as_u64()?).ok())
            }
            ViewedPullRequest::Numbered(number) => {
                let is_known = self.pull_requests.iter().any(|known| known.number == Some(number));
                let is_on_its_branch = text("headRefName").is_some_and(|head| self.branch_at(at) == Some(head));
                (is_known || is_on_its_branch).then_some(number)
            }
        };
        if number.is_some() {
            let url = text("url").and_then(pull_request_page).map(|(url, _)| url.to_owned());
            let title = text("title").map(|title| one_line(&redactor.apply(title), MAX_TITLE_CHARS));
            self.add(PullRequest { at, number, url, title, ..PullRequest::default() });
        }
    }

    /// The store links a pull request again and again, also just before the command that opened it is reported.
    fn add(&mut self, new: PullRequest) {
        match self.pull_requests.iter_mut().rfind(|known| known.number.is_some() && known.number == new.number) {
            Some(known) if new.is_opened => *known = new,
            Some(known) => known.title = known.title.take().or(new.title),
            None => self.pull_requests.push(new),
        }
    }
}

/// The last address of a pull request in a text, and its number.
fn pull_request_page(text: &str) -> Option<(&str, u32)> {
    static PAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"https://[^ \n"'<>()]+/(?:pull|pulls|merge_requests)/([0-9]+)"#).expect("it is a constant")
    });
    let found = PAGE.captures_iter(text).last()?;
    Some((found.get(0)?.as_str(), found[1].parse().ok()?))
}
