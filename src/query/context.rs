//! One call: its shared arguments resolved, and the reading that most tools need.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use providers::{Focus, Provider, REGISTRY, Tally, Window};

use super::{Answer, Arguments, Caller};
use crate::extract::ending::{Ending, Status};
use crate::extract::steps::{Diffs, StepKind};
use crate::extract::{Gatherer, Wants, Work, changes};
use crate::history::time::{self, Period};
use crate::history::{Filter, History, ProjectFilter, Session, Settings};
use crate::reply::Paging;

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

/// The part of a list that was asked for.
#[derive(Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: usize,
}

impl<'a> Context<'a> {
    pub fn new(
        arguments: &'a Arguments,
        settings: &'a Arc<Settings>,
        caller: &'a Caller,
        default_budget: usize,
    ) -> Result<Self, String> {
        let source = arguments.text("source").map(|name| {
            let known: Vec<&str> = REGISTRY.iter().map(|provider| provider.name()).collect();
            providers::named(name).ok_or_else(|| format!("source: expected one of {}, not {name:?}.", known.join(", ")))
        });
        let budget = arguments.count("max_bytes").or(caller.client.as_ref().map(|_| default_budget));
        if let Some(budget) = budget.filter(|budget| !(MIN_BUDGET..=MAX_BUDGET).contains(budget)) {
            return Err(format!("max_bytes: expected {MIN_BUDGET} to {MAX_BUDGET}, not {budget}."));
        }
        let zone = arguments
            .text("timezone")
            .map(|zone| time::zone(zone.trim()).map_err(|problem| format!("timezone: {problem}.")))
            .transpose()?;
        let zone = zone.map_or_else(OnceLock::new, OnceLock::from);
        Ok(Self {
            arguments,
            settings,
            caller,
            budget,
            now: Timestamp::now(),
            source: source.transpose()?,
            zone,
            history: OnceLock::new(),
        })
    }

    /// Must first be called from outside rayon's work, as every query does.
    pub fn history(&self) -> &History {
        self.history.get_or_init(|| History::open(self.settings, self.source, &self.caller.progress))
    }

    pub fn tally(&self) -> Tally {
        self.history.get().map(History::tally).unwrap_or_default()
    }

    pub fn zone(&self) -> &TimeZone {
        self.zone.get_or_init(TimeZone::system)
    }

    pub fn zoned(&self, at: Timestamp) -> ZonedDateTime {
        at.to_zoned_datetime(self.zone().clone())
    }

    pub fn time(&self, at: Timestamp) -> String {
        format!("{:.0}", at.display_with_offset(self.zone().to_offset(at)))
    }

    pub fn period(&self, name: &str) -> Result<Option<Period>, String> {
        let parse = |text| Period::parse(text, &self.zoned(self.now)).map_err(|problem| format!("{name}: {problem}."));
        self.arguments.text(name).map(parse).transpose()
    }

    pub fn window(&self) -> Result<Window, String> {
        let window = Window {
            since: self.period("since")?.map(|period| period.start),
            until: self.period("until")?.map(|period| period.end),
        };
        match (window.since, window.until) {
            (Some(since), Some(until)) if since >= until => {
                Err(format!("since ({}) must be before until ({}).", self.time(since), self.time(until)))
            }
            _ => Ok(window),
        }
    }

    /// Without `since`: today, or the day that `until` names.
    pub fn window_or_today(&self) -> Result<Window, String> {
        let window = self.window()?;
        let last = window
            .until
            .and_then(|until| until.checked_sub(jiff::SignedDuration::from_nanos(1)).ok())
            .unwrap_or(self.now)
            .min(self.now);
        Ok(Window { since: window.since.or(self.day_of(last).map(|day| day.start)), ..window })
    }

    pub fn day_of(&self, at: Timestamp) -> Option<Period> {
        Period::of_days(self.zoned(at).date(), 1, self.zone())
    }

    pub fn filter(&self, window: Window) -> Result<Filter, String> {
        let parse = |text: &str| {
            ProjectFilter::parse(text.trim(), self.history()).map_err(|problem| format!("project: {problem}."))
        };
        Ok(Filter { project: self.arguments.text("project").map(parse).transpose()?, window })
    }

    pub fn page(&self, default_limit: usize) -> Page {
        Page {
            offset: self.arguments.count("offset").unwrap_or(0),
            limit: self.arguments.count("limit").unwrap_or(default_limit),
        }
    }

    /// As [`Self::page`], without more items than could fit the budget if each took only `item_bytes`.
    pub fn affordable_page(&self, default_limit: usize, item_bytes: usize) -> Page {
        let page = self.page(default_limit);
        Page { limit: page.limit.min(self.budget.map_or(usize::MAX, |budget| budget / item_bytes)), ..page }
    }

    pub fn session(&self) -> Result<Session, String> {
        self.history().find(self.arguments.text("session_id").unwrap_or(""))
    }

    pub fn wants<'d>(&self, diffs: Diffs<'d>) -> Wants<'d> {
        Wants { diffs, redactor: self.settings.redactor }
    }

    /// A session's work for a tool that takes `session_id` and `include_subagents`.
    pub fn work_of(&self, session: &Session, window: Window, diffs: Diffs) -> Work {
        let focus = Focus { window, ..Focus::default() };
        match self.arguments.flag("include_subagents") {
            Some(false) => self.gather(std::slice::from_ref(session), false, &focus, diffs),
            _ => self.family_work(session, &focus, diffs),
        }
    }

    pub fn family_work(&self, session: &Session, focus: &Focus, diffs: Diffs) -> Work {
        self.gather(&self.history().family(session), true, focus, diffs)
    }

    /// The first member leads; the others are its subagents.
    pub fn gather(&self, members: &[Session], rolls_in: bool, focus: &Focus, diffs: Diffs) -> Work {
        let mut gatherer = Gatherer::new(self.wants(diffs));
        for (place, member) in
            members.iter().enumerate().filter(|(place, member)| *place == 0 || member.may_overlap(focus.window))
        {
            member.read(focus, rolls_in, |event| {
                gatherer.take(event, place > 0 || member.inline_id(event).is_some());
                ControlFlow::Continue(())
            });
            gatherer.end_transcript();
        }
        let mut work = gatherer.finish();
        if let Some(lead) = members.first() {
            work.steps.retain(|step| self.counts(lead, &step.kind));
        }
        work
    }

    /// False for a file that is no one's work.
    pub fn counts(&self, session: &Session, kind: &StepKind) -> bool {
        let path = match kind {
            StepKind::Touched(touch) => &touch.path,
            StepKind::Read(path) => path,
            _ => return true,
        };
        let project = self.history().project_of(session);
        changes::is_work(path, [&project.checkout, &project.root], session.provider.own_folders())
    }

    /// The status of the whole session, also when `ending` saw only the part in a window.
    pub fn status(&self, session: &Session, ending: &Ending, window: Window) -> Status {
        if ending.is_known() && session.ends_within(window, self.now) {
            return ending.status(self.last_written(session, ending), self.now);
        }
        let ending = self.ending_of(session);
        ending.status(self.last_written(session, &ending), self.now)
    }

    /// A session that waits for a subagent writes nothing itself.
    fn last_written(&self, session: &Session, ending: &Ending) -> Option<Timestamp> {
        let members =
            if ending.unfinished_call.is_some() { self.history().family(session) } else { vec![session.clone()] };
        members.iter().filter_map(Session::last_active).max()
    }

    pub fn ending_of(&self, session: &Session) -> Ending {
        let read = |ending_only| {
            let mut ending = Ending::default();
            session.read(&Focus { ending_only, ..Focus::default() }, false, |event| {
                ending.take(event, self.settings.redactor);
                ControlFlow::Continue(())
            });
            ending
        };
        Some(read(true)).filter(Ending::is_known).unwrap_or_else(|| read(false))
    }

    /// Why an answer is empty: where we looked, and the newest activity that we know of.
    pub fn nothing_found(&self, what: &str) -> String {
        let history = self.history();
        let newest =
            history.newest_first(&Filter::default()).next().and_then(|session| Some((session.last_active()?, session)));
        let known = match newest {
            Some((at, session)) => format!(
                "The newest activity is {} in {} ({}).",
                self.time(at),
                history.project_of(&session).name,
                session.source()
            ),
            None => "There is no history there. --home DIR reads another home, and --demo shows a sample.".to_owned(),
        };
        format!("{what} {} {known}", self.settings.places())
    }
}

impl Page {
    /// How many items to find, so that it is also known whether more follow.
    pub fn wanted(self) -> usize {
        self.offset.saturating_add(self.limit).saturating_add(1)
    }

    /// The page's items, and the offset of the next page.
    pub fn cut<T>(self, items: impl IntoIterator<Item = T>) -> (Vec<T>, Option<usize>) {
        let mut rest = items.into_iter().skip(self.offset);
        let page: Vec<T> = rest.by_ref().take(self.limit).collect();
        let next = (page.len() == self.limit && rest.next().is_some()).then(|| self.offset + page.len());
        (page, next)
    }

    /// An answer that is one list under `field[0]`.
    pub fn answer<T: serde::Serialize>(
        self,
        field: &'static [&'static str; 1],
        items: impl IntoIterator<Item = T>,
        hint: impl FnOnce() -> String,
    ) -> Answer {
        let (items, next) = self.cut(items);
        let is_empty = items.is_empty();
        let hint = || if self.offset > 0 { format!("There is nothing at offset {}.", self.offset) } else { hint() };
        Answer::new(std::collections::BTreeMap::from([(field[0], items)]))
            .paged(Paging::of(field, self.offset), next)
            .hint_if(is_empty, hint)
    }
}
