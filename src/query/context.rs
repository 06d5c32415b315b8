//! One call: who asks, with which arguments, of which history. Its times, pages and reading have files of their own.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use providers::{Provider, Tally, Window};

use super::arguments::Key;
use super::{Arguments, Caller, Purpose, keys};
use crate::history::{Filter, History, ProjectFilter, Session, Settings, time};
use crate::sentences::{BadValue, Empty, Expected, NewestActivity, NothingFound, Sentence};

pub const MIN_BUDGET: usize = 2_000;
const MAX_BUDGET: usize = 36_000;

pub struct Context<'a> {
    pub arguments: &'a Arguments,
    pub settings: &'a Arc<Settings>,
    pub caller: &'a Caller,
    pub budget: Option<usize>,
    pub now: Timestamp,
    source: Option<&'static dyn Provider>,
    zone: OnceLock<TimeZone>,
    history: OnceLock<History>,
}

impl<'a> Context<'a> {
    pub fn new(
        arguments: &'a Arguments,
        settings: &'a Arc<Settings>,
        caller: &'a Caller,
        default_budget: usize,
    ) -> Result<Self, String> {
        let refuse = |name, problem: BadValue| problem.of(name).worded(caller.language);
        let mut budget = arguments.get(&keys::MAX_BYTES);
        if caller.client.is_some() {
            budget.get_or_insert(default_budget);
        }
        if let Some(budget) = budget.filter(|budget| !(MIN_BUDGET..=MAX_BUDGET).contains(budget)) {
            let expected = Expected::Between(MIN_BUDGET, MAX_BUDGET);
            return Err(refuse(keys::MAX_BYTES.name, BadValue::Unexpected { expected, given: budget.to_string() }));
        }
        if let Some(limit) = caller.client.as_deref().and_then(providers::max_result_bytes) {
            budget = budget.min(Some(limit));
        }
        let zone = match arguments.get(&keys::TIMEZONE) {
            Some(name) => time::zone(name.trim()).map_err(|problem| refuse(keys::TIMEZONE.name, problem))?.into(),
            None => OnceLock::new(),
        };
        let source = match arguments.get(&keys::SOURCE) {
            Some(name) => {
                Some(providers::named(&name).ok_or_else(|| refuse(keys::SOURCE.name, BadValue::not_an_agent(&name)))?)
            }
            None => None,
        };
        Ok(Self { arguments, settings, caller, budget, now: Timestamp::now(), source, zone, history: OnceLock::new() })
    }

    /// Must first be called from outside rayon's work, as every query does.
    pub fn history(&self) -> &History {
        self.history.get_or_init(|| History::open(self.settings, self.source, &self.caller.progress))
    }

    pub fn tally(&self) -> Tally {
        self.history.get().map(History::tally).unwrap_or_default()
    }

    pub fn zone(&self) -> &TimeZone {
        self.zone.get_or_init(time::system_zone)
    }

    /// In a terminal or a document.
    pub fn is_for_a_person(&self) -> bool {
        self.caller.purpose != Purpose::Json
    }

    pub fn wants_document(&self) -> bool {
        self.caller.purpose == Purpose::Document
    }

    /// One of our sentences in the reader's language.
    pub fn say(&self, sentence: &impl Sentence) -> String {
        sentence.worded(self.caller.language)
    }

    /// Why an argument's value will not do, in the reader's language.
    pub fn refuse<T>(&self, key: &Key<T>, problem: BadValue) -> String {
        self.say(&problem.of(key.name))
    }

    /// The sessions in a window, and in the project that was asked for.
    pub fn filter(&self, window: Window) -> Result<Filter, String> {
        let Some(text) = self.arguments.get(&keys::PROJECT) else { return Ok(Filter { project: None, window }) };
        let project = ProjectFilter::parse(text.trim(), self.history())
            .map_err(|problem| self.refuse(&keys::PROJECT, problem))?;
        Ok(Filter { project: Some(project), window })
    }

    /// The project that a folder belongs to.
    pub fn current_project(&self, folder: &str) -> ProjectFilter {
        ProjectFilter::Root(self.history().project_at(&self.settings.resolve(folder)).root.clone())
    }

    /// The session that was asked for.
    pub fn session(&self) -> Result<Session, String> {
        let id = self.arguments.get(&keys::SESSION_ID).unwrap_or_default();
        self.history().find(&id).map_err(|problem| self.refuse(&keys::SESSION_ID, problem))
    }

    pub fn nothing_found(&self, what: Empty) -> NothingFound {
        NothingFound { what, folders: self.settings.folders(), newest: self.newest_activity() }
    }

    fn newest_activity(&self) -> Option<NewestActivity> {
        let history = self.history();
        let session = history.newest_first(&Filter::default()).next()?;
        Some(NewestActivity {
            at: self.time(session.last_active()?),
            project: history.project_of(&session).name.clone(),
            source: session.source(),
        })
    }
}
