//! `search_sessions`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use providers::{Action, Call, Event, Focus, Kind, Order, Outcome};

use super::gathering::Subagents;
use super::keys::{self, Scope};
use super::{Context, Draft};
use crate::answer::search::{Hit, HitRole, Match, Matches};
use crate::answer::{Answer, SessionId};
use crate::extract::own;
use crate::history::{InlineSubagents, Project, Session, recency};
use crate::ranking::{Query, Snippets, Syntax, Tally, Voice, with_recency};
use crate::sentences::Empty;

struct Search<'c> {
    context: &'c Context<'c>,
    query: Query,
    focus: Focus<'c>,
    reads_tools: bool,
    /// The time that recency counts back from.
    present: Timestamp,
}

/// A session with its subagents, or one of them alone, before it is read.
#[derive(Clone)]
struct Candidate {
    members: Vec<Session>,
    /// For each member and each term, whether the stored bytes or the id may hold it.
    stored: Vec<Vec<bool>>,
}

struct Found {
    session: Session,
    hits: Vec<Hit>,
    missing: Vec<String>,
}

/// What is kept of the sessions that lack a word, in case the others do not fill the page.
#[derive(Default)]
struct Rest {
    found: Vec<(f64, Found)>,
    /// By the key of their session.
    unread: HashMap<usize, Vec<Candidate>>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let history = context.history();
    let filter = context.filter(context.window()?)?;
    let page = context.affordable_page(10, 200);
    let keyword = context.arguments.get(&keys::KEYWORD).unwrap_or_default();
    let syntax = if context.arguments.get(&keys::REGEX) == Some(true) { Syntax::Regex } else { Syntax::Words };
    let sessions = history.select(&filter);
    let search = Search {
        context,
        query: Query::parse(&keyword, syntax).map_err(|problem| context.refuse(&keys::KEYWORD, problem))?,
        focus: Focus { window: filter.window, ..Focus::default() },
        reads_tools: context.arguments.get(&keys::SCOPE) != Some(Scope::Conversation),
        present: history.present(&sessions),
    };
    let (mut found, rest) = search.with_all_words(sessions.clone(), page.wanted());
    if found.len() < page.wanted() {
        found.extend(search.with_some_words(sessions, rest, page.wanted() - found.len()));
    }
    let answer = |found: Vec<Found>| {
        let described =
            |Found { session, hits, missing }| Some(Match { session: context.describe(&session)?, hits, missing });
        let (matches, partial) = found.into_iter().filter_map(described).partition(|found| found.missing.is_empty());
        Answer::Search(Matches { matches, partial })
    };
    Ok(page.draft(&["matches", "partial"], found, answer, || context.nothing_found(Empty::Search)))
}

impl Search<'_> {
    fn with_all_words(&self, sessions: Vec<Session>, wanted: usize) -> (Vec<Found>, Rest) {
        let rest = Mutex::new(Rest::default());
        let lock = || rest.lock().unwrap_or_else(PoisonError::into_inner);
        let ceiling = |session: &Session| self.rank(1.0, session);
        let found = self.context.history().best(sessions, wanted, ceiling, |session| {
            let mut whole = Vec::new();
            for candidate in self.candidates(session) {
                if !self.query.missing(&candidate.terms()).is_empty() {
                    lock().unread.entry(session.key()).or_default().push(candidate);
                } else if let Some((score, found)) = self.read(&candidate) {
                    let ranked = (self.rank(score, session), found);
                    if ranked.1.missing.is_empty() { whole.push(ranked) } else { lock().found.push(ranked) }
                }
            }
            whole
        });
        (found.into_iter().map(|(_, found)| found).collect(), std::mem::take(&mut *lock()))
    }

    fn with_some_words(&self, mut sessions: Vec<Session>, rest: Rest, wanted: usize) -> Vec<Found> {
        sessions.retain(|session| rest.unread.contains_key(&session.key()));
        let ceiling = |session: &Session| {
            let ceilings = rest.unread[&session.key()].iter().map(|candidate| self.query.ceiling(&candidate.terms()));
            self.rank(ceilings.fold(0.0, f64::max), session)
        };
        let mut found = self.context.history().best(sessions, wanted, ceiling, |session| {
            let read = rest.unread[&session.key()].iter().filter_map(|candidate| self.read(candidate));
            read.map(|(score, found)| (self.rank(score, session), found)).collect()
        });
        found.extend(rest.found);
        found.order_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.session.newer_first(&b.1.session)));
        found.into_iter().take(wanted).map(|(_, found)| found).collect()
    }

    fn rank(&self, score: f64, session: &Session) -> f64 {
        with_recency(score, recency(session.last_active(), self.present))
    }

    /// Those that may hold a whole word of the query.
    fn candidates(&self, session: &Session) -> Vec<Candidate> {
        let family = self.context.history().family(session);
        let needles = self.query.needles();
        let stored = |member: &Session| {
            let in_id = self.query.terms_in_id(&member.id);
            member.mentions(&needles).into_iter().zip(in_id).map(|(in_bytes, in_id)| in_bytes || in_id).collect()
        };
        let size = if self.context.subagents_in_list() == Subagents::Listed { 1 } else { family.len().max(1) };
        let candidates = family
            .chunks(size)
            .map(|members| Candidate { members: members.to_vec(), stored: members.iter().map(stored).collect() });
        candidates.filter(|candidate| self.query.has_a_word(&candidate.terms())).collect()
    }

    fn read(&self, candidate: &Candidate) -> Option<(f64, Found)> {
        let lead = candidate.members.first()?;
        let facts = lead.facts()?;
        let project = self.context.history().project_of(lead);
        let mut reading = Reading {
            tally: Tally::new(&self.query, &candidate.terms(), self.context.settings.redactor),
            snippets: Snippets::default(),
            project: &project,
            reads_tools: self.reads_tools,
        };
        if let Some(title) = &facts.details.title {
            reading.take(title, Voice::Title, &|| (0, None));
        }
        let mut is_in_window = self.focus.window.is_open();
        for (member, stored) in candidate.members.iter().zip(&candidate.stored) {
            let subagent = || (member.id != lead.id).then(|| member.id.clone());
            if self.query.terms_in_id(&member.id).contains(&true) {
                reading.take(&member.id, Voice::Id, &|| (0, subagent()));
            }
            if is_in_window && !stored.contains(&true) {
                continue;
            }
            member.read(&self.focus, InlineSubagents::Included, |event| {
                is_in_window = true;
                reading.take_event(event, &|| (event.index, member.inline_id(event).or_else(subagent)));
                ControlFlow::Continue(())
            });
            reading.tally.end_transcript();
        }
        let present = reading.tally.present();
        if !is_in_window || !self.query.has_a_word(&present) {
            return None;
        }
        let hit = |(snippet, (voice, (index, subagent))): (String, (Voice, Place))| Hit {
            index,
            role: role_of(voice),
            snippet,
            subagent: subagent.as_deref().map(SessionId::new),
        };
        let hits = reading.snippets.best_first().map(hit).collect();
        let missing = self.query.missing(&present).into_iter().map(str::to_owned).collect();
        Some((reading.tally.score(), Found { session: lead.clone(), hits, missing }))
    }
}

impl Candidate {
    /// For each term, whether any member may hold it.
    fn terms(&self) -> Vec<bool> {
        let count = self.stored.first().map_or(0, Vec::len);
        (0..count).map(|term| self.stored.iter().any(|stored| stored[term])).collect()
    }
}

/// An event's index, and the subagent that it belongs to.
type Place = (u64, Option<String>);

struct Reading<'r> {
    tally: Tally<'r>,
    snippets: Snippets<(Voice, Place)>,
    project: &'r Project,
    reads_tools: bool,
}

impl Reading<'_> {
    fn take_event(&mut self, event: &Event, place: &dyn Fn() -> Place) {
        match &event.kind {
            Kind::Request(text) => self.take(text, Voice::Person, place),
            Kind::Answer { question, answer } => self.take(&format!("{question} → {answer}"), Voice::Person, place),
            Kind::Brief(text) | Kind::Plan(text) => self.take(text, Voice::Agent, place),
            Kind::Message { text, .. } => self.take(&text.get(), Voice::Agent, place),
            Kind::ApiError(text) if self.reads_tools => self.take(text, Voice::Tool, place),
            Kind::Call(call) if self.reads_tools => self.take_call(call, place),
            _ => {}
        }
    }

    fn take_call(&mut self, call: &Call, place: &dyn Fn() -> Place) {
        if self.tally.sought_in_tools().next().is_none() || own::is_call(call) {
            return;
        }
        let project = self.project;
        match &call.action {
            Action::Shell { command, .. } => self.take(command, Voice::Tool, place),
            Action::Read { path } => self.take(project.in_folder(path), Voice::Tool, place),
            _ => {}
        }
        for change in &call.changes {
            self.take(project.in_folder(&change.path), Voice::Tool, place);
        }
        // An edit that worked only repeats its path.
        let is_echo = matches!(call.action, Action::Edit) && call.outcome == Outcome::Succeeded;
        if !is_echo && self.tally.sought_in_tools().any(|needle| call.output.may_hold(needle)) {
            self.take(&call.output.get(), Voice::Tool, place);
        }
    }

    fn take(&mut self, text: &str, voice: Voice, place: &dyn Fn() -> Place) {
        if let Some(passage) = self.tally.take(own::without_hint(text), voice) {
            self.snippets.offer(passage, || (voice, place()));
        }
    }
}

fn role_of(voice: Voice) -> HitRole {
    match voice {
        Voice::Id => HitRole::Id,
        Voice::Title => HitRole::Title,
        Voice::Person => HitRole::User,
        Voice::Agent => HitRole::Assistant,
        Voice::Tool => HitRole::Tool,
    }
}
