//! One call: who asks, with which arguments, of which history. Its times, pages and reading have files of their own.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use providers::{Provider, REGISTRY, Tally, Window};

use super::{Arguments, Caller, Purpose, keys};
use crate::history::{Filter, History, ProjectFilter, Session, Settings, time};
use crate::sentences::{Empty, NewestActivity, NothingFound, Sentence};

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
        let mut budget = arguments.get(&keys::MAX_BYTES);
        if caller.client.is_some() {
            budget.get_or_insert(default_budget);
        }
        if let Some(budget) = budget.filter(|budget| !(MIN_BUDGET..=MAX_BUDGET).contains(budget)) {
            return Err(format!("max_bytes: expected {MIN_BUDGET} to {MAX_BUDGET}, not {budget}."));
        }
        if let Some(limit) = caller.client.as_deref().and_then(providers::max_result_bytes) {
            budget = budget.min(Some(limit));
        }
        let zone = match arguments.get(&keys::TIMEZONE) {
            Some(name) => time::zone(name.trim()).map_err(|problem| format!("timezone: {problem}."))?.into(),
            None => OnceLock::new(),
        };
        let source = match arguments.get(&keys::SOURCE) {
            Some(name) => Some(source_named(&name)?),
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

    pub fn wants_document(&self) -> bool {
        self.caller.purpose == Purpose::Document
    }

    /// One of our sentences in the reader's language.
    pub fn say(&self, sentence: &impl Sentence) -> String {
        sentence.worded(self.caller.language)
    }

    /// The sessions in a window, and in the project that was asked for.
    pub fn filter(&self, window: Window) -> Result<Filter, String> {
        let Some(text) = self.arguments.get(&keys::PROJECT) else { return Ok(Filter { project: None, window }) };
        let project =
            ProjectFilter::parse(text.trim(), self.history()).map_err(|problem| format!("project: {problem}."))?;
        Ok(Filter { project: Some(project), window })
    }

    /// The project that a folder belongs to.
    pub fn current_project(&self, folder: &str) -> ProjectFilter {
        ProjectFilter::Root(self.history().project_at(&self.settings.resolve(folder)).root.clone())
    }

    /// The session that was asked for.
    pub fn session(&self) -> Result<Session, String> {
        self.history().find(&self.arguments.get(&keys::SESSION_ID).unwrap_or_default())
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

fn source_named(name: &str) -> Result<&'static dyn Provider, String> {
    let known: Vec<&str> = REGISTRY.iter().map(|provider| provider.name()).collect();
    providers::named(name).ok_or_else(|| format!("source: expected one of {}, not {name:?}.", known.join(", ")))
}
