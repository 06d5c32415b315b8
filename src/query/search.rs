//! `search_sessions`.

use std::ops::ControlFlow;

use providers::{Action, Event, Focus, Kind, Needle};
use regex::{Regex, RegexBuilder};

use super::gathering::Subagents;
use super::keys::{self, Scope};
use super::{Context, Draft};
use crate::answer::search::{Hit, HitRole, Match, Matches};
use crate::answer::{Answer, SessionId};
use crate::extract::own;
use crate::history::{Project, Session, recency};
use crate::sentences::Empty;
use crate::text::one_line;

const MAX_KEYWORD_CHARS: usize = 1_000;
const MAX_REGEX_BYTES: usize = 4 << 20;
const MAX_HITS: usize = 3;
const SNIPPET_BYTES_BEFORE: usize = 60;
const SNIPPET_CHARS: usize = 180;
/// A session with so many points is as relevant as one can be.
const FULL_POINTS: u32 = 12;
const LEAST_RELEVANCE: f64 = 0.3;

#[derive(PartialEq)]
enum Syntax {
    Words,
    Regex,
}

struct Term {
    pattern: Regex,
    needle: Needle,
    /// The words as given, to be compared with ids. Empty for a pattern.
    text: String,
}

struct Search<'c> {
    context: &'c Context<'c>,
    terms: Vec<Term>,
    focus: Focus<'c>,
    reads_tools: bool,
}

/// What one session has shown so far.
struct Findings {
    found: Vec<bool>,
    points: u32,
    /// The best few, each with its worth.
    hits: Vec<(u32, Hit)>,
}

pub fn answer(context: &Context) -> Result<Draft, String> {
    let history = context.history();
    let filter = context.filter(context.window()?)?;
    let page = context.affordable_page(10, 200);
    let keyword = context.arguments.get(&keys::KEYWORD).unwrap_or_default();
    let syntax = if context.arguments.get(&keys::REGEX) == Some(true) { Syntax::Regex } else { Syntax::Words };
    let terms = terms(&keyword, syntax).map_err(|problem| format!("keyword: {problem}"))?;
    let focus = Focus { window: filter.window, ..Focus::default() };
    let reads_tools = context.arguments.get(&keys::SCOPE) != Some(Scope::Conversation);
    let search = Search { context, terms, focus, reads_tools };
    let sessions = history.select(&filter);
    let present = history.present(&sessions);
    let ceiling = |session: &Session| recency(session.last_active(), present);
    let found = history.best(sessions, page.wanted(), ceiling, |session| {
        let family = history.family(session);
        let groups: Vec<&[Session]> =
            if context.subagents_in_list() == Subagents::Listed { family.chunks(1).collect() } else { vec![&family] };
        groups
            .into_iter()
            .filter_map(|group| search.among(group))
            .map(|(relevance, found)| (relevance * ceiling(session), found))
            .collect()
    });
    let matches = found.into_iter().map(|(_, found)| found);
    let answer = |matches| Answer::Search(Matches { matches });
    Ok(page.draft(&["matches"], matches, answer, || context.nothing_found(Empty::Search)))
}

fn points_of(role: HitRole) -> u32 {
    match role {
        HitRole::Id => 12,
        HitRole::Title => 6,
        HitRole::User => 4,
        HitRole::Assistant => 2,
        HitRole::Tool => 1,
    }
}

fn terms(keyword: &str, syntax: Syntax) -> Result<Vec<Term>, String> {
    if keyword.chars().count() > MAX_KEYWORD_CHARS {
        return Err(format!("at most {MAX_KEYWORD_CHARS} characters."));
    }
    let term = |pattern: &str, text: &str| {
        let pattern =
            RegexBuilder::new(pattern).case_insensitive(true).multi_line(true).size_limit(MAX_REGEX_BYTES).build();
        Ok(Term {
            pattern: pattern.map_err(|error| error.to_string())?,
            needle: Needle::any_of([text]),
            text: text.to_lowercase(),
        })
    };
    if syntax == Syntax::Regex {
        return term(keyword, if regex::escape(keyword) == keyword { keyword } else { "" }).map(|term| vec![term]);
    }
    let parts = keyword.split(['"', '“', '”']).enumerate();
    let texts = parts
        .flat_map(|(place, part)| if place % 2 == 1 { vec![part.trim()] } else { part.split_whitespace().collect() });
    let phrase = |text: &str| text.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
    let terms: Vec<Term> =
        texts.filter(|text| !text.is_empty()).map(|text| term(&phrase(text), text)).collect::<Result<_, String>>()?;
    if terms.is_empty() { Err("give at least one word.".into()) } else { Ok(terms) }
}

impl Search<'_> {
    /// Searches a session and its subagents as one.
    fn among(&self, members: &[Session]) -> Option<(f64, Match)> {
        let lead = members.first()?;
        // A short word is in some id by chance.
        let names =
            |term: &Term, member: &Session| term.text.len() >= 6 && member.id.to_lowercase().contains(&term.text);
        let needles: Vec<&Needle> = self.terms.iter().map(|term| &term.needle).collect();
        let mentions: Vec<Vec<bool>> = members.iter().map(|member| member.mentions(&needles)).collect();
        let is_possible =
            |(place, term)| mentions.iter().any(|held| held[place]) || members.iter().any(|member| names(term, member));
        if !self.terms.iter().enumerate().all(is_possible) {
            return None;
        }
        let info = self.context.describe(lead)?;
        let project = self.context.history().project_of(lead);
        let mut findings = Findings { found: vec![false; self.terms.len()], points: 0, hits: Vec::new() };
        let mut is_in_window = self.focus.window.is_open();
        for (member, mentioned) in members.iter().zip(mentions) {
            let child = || (member.id != lead.id).then(|| member.id.clone());
            if self.terms.iter().any(|term| names(term, member)) {
                self.look(&member.id, HitRole::Id, 0, &child, &mut findings);
            }
            if is_in_window && (!mentioned.contains(&true) || findings.is_full()) {
                continue;
            }
            member.read(&self.focus, true, |event| {
                is_in_window = true;
                self.look_at_event(event, &project, &|| member.inline_id(event).or_else(child), &mut findings);
                if findings.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        // A title that is only the first request has been counted as that.
        if !findings.hits.iter().any(|(_, hit)| hit.snippet.starts_with(info.title.trim_end_matches('…'))) {
            self.look(&info.title, HitRole::Title, 0, &|| None, &mut findings);
        }
        let mut hits: Vec<Hit> = findings.hits.into_iter().map(|(_, hit)| hit).collect();
        hits.sort_by_key(|hit| (hit.subagent.as_ref().map(|subagent| subagent.session_id.clone()), hit.index));
        let share = f64::from(findings.points.min(FULL_POINTS)) / f64::from(FULL_POINTS);
        if !is_in_window || findings.found.contains(&false) {
            return None;
        }
        Some((LEAST_RELEVANCE + (1.0 - LEAST_RELEVANCE) * share, Match { session: info, hits }))
    }

    fn look_at_event(
        &self,
        event: &Event,
        project: &Project,
        child: &dyn Fn() -> Option<String>,
        findings: &mut Findings,
    ) {
        let mut look = |text: &str, role| self.look(own::without_hint(text), role, event.index, child, findings);
        match &event.kind {
            Kind::Request(text) => look(text, HitRole::User),
            Kind::Answer { question, answer } => look(&format!("{question} → {answer}"), HitRole::User),
            Kind::Brief(text) | Kind::Plan(text) => look(text, HitRole::Assistant),
            Kind::Message { text, .. } => look(&text.get(), HitRole::Assistant),
            Kind::ApiError(text) if self.reads_tools => look(text, HitRole::Tool),
            Kind::Call(call) if self.reads_tools && !own::is_call(call) => {
                match &call.action {
                    Action::Shell { command, .. } => look(command, HitRole::Tool),
                    Action::Read { path } => look(project.in_folder(path), HitRole::Tool),
                    _ => {}
                }
                call.changes.iter().for_each(|change| look(project.in_folder(&change.path), HitRole::Tool));
                // An edit that worked only repeats its path.
                if !matches!(call.action, Action::Edit) || call.outcome != providers::Outcome::Succeeded {
                    look(&call.output.get(), HitRole::Tool);
                }
            }
            _ => {}
        }
    }

    fn look(&self, text: &str, role: HitRole, index: u64, child: &dyn Fn() -> Option<String>, findings: &mut Findings) {
        // Only a match in what may be shown counts, or a search could confirm a guess at a secret. Words are tried on the
        // stored text first, which is quicker; a pattern is not, as it could match there by one branch and here by another.
        let is_stored: Vec<bool> =
            self.terms.iter().map(|term| term.text.is_empty() || term.pattern.is_match(text)).collect();
        if !is_stored.contains(&true) {
            return;
        }
        let text = self.context.settings.redactor.apply(text);
        let start_of = |(term, is_stored): (&Term, bool)| {
            term.pattern.find(&text).filter(|_| is_stored).map(|found| found.start())
        };
        let starts: Vec<Option<usize>> = self.terms.iter().zip(is_stored).map(start_of).collect();
        let Some(start) = starts.iter().flatten().min().copied() else { return };
        let points = points_of(role);
        let mut has_new_term = false;
        for (found, start) in findings.found.iter_mut().zip(&starts) {
            if start.is_some() && !*found {
                *found = true;
                has_new_term = true;
            }
        }
        findings.points += points;
        let from = text.floor_char_boundary(start.saturating_sub(SNIPPET_BYTES_BEFORE));
        let shown = &text[from..text.floor_char_boundary(start + 8 * SNIPPET_CHARS)];
        let snippet = format!("{}{}", if from > 0 { "…" } else { "" }, one_line(shown, SNIPPET_CHARS));
        if !findings.hits.iter().any(|(_, hit)| hit.snippet == snippet) {
            let worth = points * starts.iter().flatten().count() as u32
                + FULL_POINTS * u32::from(has_new_term && self.terms.len() > 1);
            let subagent = child().as_deref().map(SessionId::new);
            findings.hits.push((worth, Hit { index, role, snippet, subagent }));
            findings.hits.sort_by_key(|(worth, _)| std::cmp::Reverse(*worth));
            findings.hits.truncate(MAX_HITS);
        }
    }
}

impl Findings {
    fn is_full(&self) -> bool {
        self.points >= FULL_POINTS && !self.found.contains(&false)
    }
}
